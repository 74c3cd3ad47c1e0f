"""The studio: a paper sweep, soft lights and a camera, rendered by Cycles."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector
from PIL import Image

from pipeline.core.arrays import Array
from studio.figures.assembly import ScenePart
from studio.figures.materials import make_material
from studio.figures.mesh import Mesh, Strands, X

SIZE = (768, 1024)
FILL = 0.9  # the figure's share of the picture's height
CAMERA_DISTANCE, CAMERA_HEIGHT = 5.2, 1.2
AMBIENT = 0.15
LIGHTS = (  # position, side of the square, watts, colour
    ((-2.6, -2.3, 2.8), 1.7, 130, (1.0, 0.98, 0.96)),
    ((1.4, -4.0, 1.7), 2.2, 30, (0.95, 0.97, 1.0)),
    ((1.9, 1.4, 2.5), 1.4, 28, (1.0, 1.0, 1.0)),
)
SWEEP_START, SWEEP_RADIUS = 1.0, 1.4
BACKDROP_GLOW = 0.24
OVERSAMPLING, SAMPLES = 1.5, 16


def photograph(parts: list[ScenePart], backdrop: Array, seed: int) -> Image.Image:
    """An RGB picture of `SIZE`, rendered larger so that denoising leaves the fine detail."""
    stage(parts, backdrop, seed)
    larger = (round(SIZE[0] * OVERSAMPLING), round(SIZE[1] * OVERSAMPLING))
    return render(larger, SAMPLES).convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)


def stage(parts: list[ScenePart], backdrop: Array, seed: int) -> None:
    """Start a new scene with the figure in it."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    _configure(seed)
    points = np.concatenate([part.shape.points.reshape(-1, 3) for part in parts])
    low, high = points.min(axis=0), points.max(axis=0)
    _camera(float(np.median(points[:, 0])), low[2], high[2])
    _lights()
    _sweep(low[2], backdrop)
    for part in parts:
        _add(part)


def render(size: tuple[int, int], samples: int) -> Image.Image:
    """The staged scene, as RGBA."""
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples = samples
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder) / "render.png")
        bpy.ops.render.render(write_still=True)
        with Image.open(scene.render.filepath) as image:
            return image.convert("RGBA")


def _configure(seed: int) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.threads_mode, scene.render.threads = "FIXED", 1
    scene.view_settings.view_transform = "Standard"
    cycles = scene.cycles
    cycles.seed, cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = seed, 3, 2, 1
    cycles.caustics_reflective = cycles.caustics_refractive = cycles.use_light_tree = False
    cycles.adaptive_threshold, cycles.adaptive_min_samples = 0.08, 4
    cycles.denoising_prefilter, cycles.denoising_quality = "FAST", "BALANCED"


def _link(data: bpy.types.ID) -> bpy.types.Object:
    item = bpy.data.objects.new(data.name, data)
    bpy.context.collection.objects.link(item)
    return item


def _camera(centre: float, bottom: float, top: float) -> None:
    """A level camera whose shifted lens centres the figure."""
    frame = (top - bottom) / FILL
    camera = bpy.data.cameras.new("camera")
    camera.lens = camera.sensor_width * (CAMERA_DISTANCE - 0.1) / frame
    camera.shift_y = ((top + bottom) / 2 - CAMERA_HEIGHT - 0.015) / frame
    item = bpy.context.scene.camera = _link(camera)
    item.location, item.rotation_euler = (centre, -CAMERA_DISTANCE, CAMERA_HEIGHT), (np.pi / 2, 0, 0)


def _lights() -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("ambient")
    world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (AMBIENT, AMBIENT, AMBIENT, 1)
    for position, size, watts, colour in LIGHTS:
        light = bpy.data.lights.new("softbox", "AREA")
        light.size, light.energy, light.color = size, watts, colour
        item = _link(light)
        item.location = position
        item.rotation_euler = (Vector((0, 0, 1)) - Vector(position)).to_track_quat("-Z", "Y").to_euler()


def _sweep(floor: float, colour: Array) -> None:
    """A floor that curves up into a wall. It glows a little, as if it had lights of its own."""
    angle = np.linspace(0, np.pi / 2, 24)
    y = np.r_[-6, SWEEP_START + SWEEP_RADIUS * np.sin(angle), SWEEP_START + SWEEP_RADIUS]
    z = floor + np.r_[0, SWEEP_RADIUS * (1 - np.cos(angle)), 4]
    profile = np.c_[np.zeros_like(y), y, z]
    points, row = np.r_[profile - 5 * X, profile + 5 * X], np.arange(len(y) - 1)
    faces = np.c_[row, row + len(y), row + len(y) + 1, row + 1]
    item = _add(ScenePart(Mesh(points, faces, {"colour": np.tile(colour, (len(points), 1))}), "backdrop"))
    material = item.active_material
    material.cycles.emission_sampling = "NONE"
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = BACKDROP_GLOW


def _add(part: ScenePart) -> bpy.types.Object:
    shape = part.shape
    data = _mesh(shape) if isinstance(shape, Mesh) else _curves(shape, tapered=part.material != "canvas")
    data.materials.append(make_material(part.material))
    return _link(data)


def _mesh(mesh: Mesh) -> bpy.types.Mesh:
    data = bpy.data.meshes.new("mesh")
    data.from_pydata(mesh.points.tolist(), [], mesh.faces.tolist(), shade_flat=False)
    colour = data.attributes.new("colour", "FLOAT_VECTOR", "POINT")
    colour.data.foreach_set("vector", mesh.fields["colour"].clip(0, 1).astype(np.float32).ravel())
    return data


def _curves(strands: Strands, tapered: bool) -> bpy.types.Curves:
    count, length, _ = strands.points.shape
    data = bpy.data.hair_curves.new("strands")
    data.add_curves([length] * count)
    data.attributes["position"].data.foreach_set("vector", strands.points.astype(np.float32).ravel())
    radii = np.tile(strands.radius * np.linspace(1, 0.5 if tapered else 1, length), count)
    data.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", radii.astype(np.float32))
    colour = data.attributes.new("colour", "FLOAT_VECTOR", "CURVE")
    colour.data.foreach_set("vector", strands.colour.astype(np.float32).ravel())
    return data
