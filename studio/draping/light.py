"""Light on each vertex, as a vector: a sky seen through shadow maps, and one soft lamp."""

from dataclasses import dataclass

import numpy as np

from studio.draping.raster import rasterise, unshadowed
from studio.figures.mesh import Array, Mesh, Z, unit
from studio.figures.poses import about, frame

SKY_LIGHTS, LAMP_LIGHTS = 22, 4
SKY_PIXEL, LAMP_PIXEL = 0.007, 0.004
"""Of a shadow map, in metres."""


@dataclass(frozen=True)
class Sky:
    """The share of each of the `directions` (D, 3) that each vertex sees, as `seen` (N, D)."""

    directions: Array
    seen: Array


def sky_over(mesh: Mesh) -> Sky:
    """Directions on a Fibonacci spiral, over the side of the sphere that cameras see lit."""
    steps = np.arange(SKY_LIGHTS) + 0.5
    y, turn = 1.3 * steps / SKY_LIGHTS - 1, steps * np.pi * (3 - np.sqrt(5))
    directions = np.c_[np.sqrt(1 - y**2) * np.cos(turn), y, np.sqrt(1 - y**2) * np.sin(turn)]
    return Sky(directions, np.stack([_seen(mesh, way, SKY_PIXEL) for way in directions], axis=1))


def lit(mesh: Mesh, facing: Array, sky: Sky, camera_degrees: float, rng: np.random.Generator) -> Array:
    """(N, 3): its dot product with the normal `facing` is the light on that side, about 1 in the open."""
    azimuth, height = np.radians(rng.uniform(-70, 70)), np.radians(rng.uniform(12, 55))
    lamp = np.array([np.sin(azimuth) * np.cos(height), -np.cos(azimuth) * np.cos(height), np.sin(height)])
    lamp = about(Z, camera_degrees) @ lamp
    glow = np.exp(rng.uniform(0.4, 1.0) * sky.directions[:, 2] + 0.6 * sky.directions @ lamp)
    light = (sky.seen * (facing @ sky.directions.T.astype(np.float32) > 0)) @ (
        sky.directions * (2.8 * glow / glow.sum())[:, None]
    ).astype(np.float32)
    strength, size = rng.uniform(0.3, 0.75), rng.uniform(0.08, 0.3)
    light *= 1 - strength
    for way in unit(lamp + rng.normal(0, size, (LAMP_LIGHTS, 3))):
        light += np.outer(
            _seen(mesh, way, LAMP_PIXEL) * (facing @ way > 0),
            (1.3 * strength / LAMP_LIGHTS * way).astype(np.float32),
        )
    return light


def _seen(mesh: Mesh, way: Array, pixel: float) -> Array:
    axes = (frame(-way, Z)[:, [2, 1, 0]] / (pixel, pixel, 1)).astype(np.float32)
    places, facing = mesh.points @ axes, mesh.fields["normal"]
    places[:, 2] -= mesh.fields["lead"]
    for k in range(2):
        places[:, k] -= places[:, k].min() - 2
    size = (int(places[:, k].max()) + 3 for k in range(2))
    depths = rasterise(places, mesh.fields["keep"], mesh.faces, *size)[0]
    lift = facing @ (0.7 * pixel * axes)
    return unshadowed(depths, places - lift * np.sign(lift[:, 2:]), 0.6 * pixel)
