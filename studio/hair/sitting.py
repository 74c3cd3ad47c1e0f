"""Renders a sitter's bare head and shoulders with Cycles, through the camera that draws the hair."""

from dataclasses import replace

import bpy
import numpy as np
from PIL import Image

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from studio.figures.assembly import ScenePart, assemble
from studio.figures.cast import CastMember, Stance, linear
from studio.figures.mesh import Mesh, X, Y, Z, bump
from studio.figures.scene import render, stage
from studio.hair.camera import DISTANCE, PortraitCamera

UPRIGHT = Stance(weight=1, sway=0, feet_apart=0.2, turn_degrees=0, head_tilt_degrees=0)
WIDENING, NARROWING, DOME = 0.05, 0.09, 0.002
SAMPLES = 8


def seat(figure: CastMember) -> list[ScenePart]:
    """The figure, bald and square to the camera."""
    parts = assemble(replace(figure, stance=UPRIGHT, hair=replace(figure.hair, style="bald")))
    eyes = between_eyes(parts)
    return [_domed(part, eyes) if part.material == "skin" else part for part in parts]


def _domed(skin: ScenePart, eyes: Array) -> ScenePart:
    """Anny's skull is squarer than a real one: this fills out its sides and rounds its top."""
    x, y, z = (skin.shape.points - eyes).T
    wider = WIDENING * bump(z - 0.05, 0.035) * ramp(y, 0.01, 0.07)
    shift = np.outer(x * (wider - NARROWING * ramp(z, 0.03, 0.125)), X)
    shift += np.outer(DOME * bump(x, 0.035) * ramp(z, 0.07, 0.115), Z)
    return replace(skin, shape=replace(skin.shape, points=skin.shape.points + shift))


def between_eyes(parts: list[ScenePart]) -> Array:
    eyes = np.concatenate([part.shape.points for part in parts if part.material == "eye"])
    return (eyes.min(axis=0) + eyes.max(axis=0)) / 2


def surfaces(parts: list[ScenePart]) -> tuple[Mesh, Mesh]:
    """The skin and the top, with the origin between the eyes."""
    skin, top = (next(part.shape for part in parts if part.material == kind) for kind in ("skin", "fabric"))
    assert isinstance(skin, Mesh) and isinstance(top, Mesh)
    origin = between_eyes(parts)
    return skin.moved(skin.points - origin), top.moved(top.points - origin)


def cut_out(figure: CastMember, parts: list[ScenePart], camera: PortraitCamera) -> Image.Image:
    """RGBA, with no backdrop. Parts of the material `shade` only cast shadows."""
    stage(parts, linear(figure.backdrop), figure.seed)
    scene = bpy.context.scene
    scene.render.film_transparent = True
    for item in scene.objects:
        if item.active_material and item.active_material.name in ("backdrop", "shade"):
            item.visible_camera = False
    lens, longest = scene.camera.data, max(camera.size)
    lens.lens = lens.sensor_width * camera.scale * DISTANCE / longest
    lens.shift_y = (camera.eye_row - camera.size[1] / 2) / longest
    scene.camera.location = between_eyes(parts) - DISTANCE * Y
    scene.camera.rotation_euler = (np.pi / 2, 0, 0)
    return render(camera.size, SAMPLES)
