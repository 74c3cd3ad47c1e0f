"""Cycles materials. Each takes its colour from the `colour` attribute of the shape."""

from typing import Any, Literal

import bpy

Material = Literal["skin", "eye", "hair", "coils", "fabric", "canvas", "backdrop", "shade"]

SURFACES: dict[Material, dict[str, Any]] = {
    "skin": {
        "Roughness": 0.45,
        "Specular IOR Level": 0.33,
        "Subsurface Weight": 1.0,
        "Subsurface Radius": (1.0, 0.45, 0.28),
        "Subsurface Scale": 0.0025,
    },
    "eye": {"Roughness": 0.08, "Specular IOR Level": 0.4},
    "hair": {"Roughness": 0.33, "Specular IOR Level": 0.35},
    "coils": {"Roughness": 0.6, "Specular IOR Level": 0.1},
    "fabric": {"Roughness": 0.9, "Specular IOR Level": 0.1, "Sheen Weight": 0.06, "Sheen Roughness": 0.5},
    "canvas": {"Roughness": 0.65, "Specular IOR Level": 0.25},
    "shade": {"Roughness": 1.0, "Specular IOR Level": 0.0},
    "backdrop": {"Roughness": 1.0, "Specular IOR Level": 0.0},
}


def make_material(name: Material) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    tree = material.node_tree
    shader = tree.nodes["Principled BSDF"]
    shader.subsurface_method = "BURLEY"
    for key, value in SURFACES[name].items():
        shader.inputs[key].default_value = value
    colour = tree.nodes.new("ShaderNodeAttribute")
    colour.attribute_name = "colour"
    tree.links.new(colour.outputs["Color"], shader.inputs["Base Color"])
    return material
