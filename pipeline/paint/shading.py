"""Light on a surface: a sky and one soft lamp, each shadowed by what a depth map shows in its way."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import mix, ramp
from pipeline.core.space import AWAY, DOWN, dot, unit
from pipeline.paint.raster import FAR, rasterise, signed_areas
from pipeline.perception.light import Light

PIXEL = 0.7
"""Centimetres, in a depth map."""
SKY_SAMPLES, SKY_REACH, LAMP_REACH = 14, 9.0, 16.0
"""How many places round a point are looked at, and the centimetres within which things shade it."""
LAMP_SHARES, LAMP_SIZES, WRAPS = (0.58, 0.76), (0.3, 0.12), (0.2, 0.0)
"""In soft light and in hard: its share of the light; its radius in radians; and how far round it reaches."""


@dataclass(frozen=True)
class DepthMap:
    """The nearest surface, seen straight along z."""

    corner: Array
    depths: Array

    @staticmethod
    def empty(points: Array, margin: float) -> "DepthMap":
        corner = points[:, :2].min(0) - margin
        width, height = ((points[:, :2].max(0) + margin - corner) / PIXEL).astype(int)
        return DepthMap(corner.astype(np.float32), np.full((height, width), FAR, np.float32))

    def showing(self, points: Array, triangles: Array) -> "DepthMap":
        """With another mesh in it."""
        corners = ((points[:, :2] - self.corner) / PIXEL)[triangles]
        facing, size = signed_areas(corners) > 0, self.size
        fragments = rasterise(corners[facing], points[triangles[facing], 2], size)
        return DepthMap(self.corner, np.minimum(self.depths, fragments.picture(fragments.depths, FAR)))

    @property
    def size(self) -> Size:
        return self.depths.shape[1], self.depths.shape[0]

    def surfaced(self, points: Array, shares: Array) -> Array:
        """Points brought that share of the way out from behind the surface, as a limb is when drawn."""
        return points - (shares * self.behind(points, np.zeros((1, 2)))[0].clip(0))[:, None] * AWAY

    def behind(self, points: Array, steps: Array) -> Array:
        """`(S, N)`: how far each point is behind the surface that lies `(S, 2)` steps beside it."""
        x, y = ((points[:, :2] - self.corner) / PIXEL + 0.5).astype(np.int32).T
        shifts = np.round(steps / PIXEL).astype(np.int32) @ (1, self.size[0])
        return points[:, 2].astype(np.float32) - self.depths.take(
            y * self.size[0] + x + shifts[:, None], mode="clip"
        )


def lamp_direction(light: Light) -> Array:
    return unit(np.array([np.copysign(0.4 + 0.6 * abs(light.side), light.side), -0.75, -1.0]))


def openness(points: Array, normals: Array, scene: DepthMap, light: Light) -> Array:
    """`(N, 2)`: the share of the sky, and of the lamp, that nothing hides from each point."""
    turns, reach = 2.4 * np.arange(SKY_SAMPLES), np.linspace(2 * PIXEL, SKY_REACH, SKY_SAMPLES)
    steps = (np.column_stack([np.cos(turns), np.sin(turns)]) * reach[:, None]).astype(np.float32)
    behind, normals = scene.behind(points, steps), normals.astype(np.float32)
    apart = np.sqrt(behind**2 + dot(steps, steps)[:, None])
    rises = (steps @ normals[:, :2].T - behind * normals[:, 2] - 0.3) / apart
    sky = 1 - (rises.clip(0, 1) / (1 + (apart / (1.4 * SKY_REACH)) ** 2)).mean(0) * 2
    reach = np.linspace(2 * PIXEL, LAMP_REACH, 5) ** 1.5 / np.sqrt(LAMP_REACH) + PIXEL
    lamp, lit, size = lamp_direction(light), [], float(mix(*LAMP_SIZES, light.hardness))
    for aside in size * np.array([[-1.0, 0.3, 0], [1, 0.3, 0], [0, -0.6, 0]]):
        steps = reach[:, None] * unit(lamp + aside)
        inside = scene.behind(points, steps[:, :2]) + steps[:, 2:].astype(np.float32) - 0.4
        softness = (0.5 + size * reach[:, None]).astype(np.float32)
        lit.append(1 - (ramp(inside / softness, -0.3, 1) * (inside < 14)).max(0))
    return np.column_stack([sky.clip(0.1, 1), np.mean(lit, axis=0)])


def brightness(normals: Array, unhidden: Array, light: Light) -> Array:
    """In linear light, given `openness`. It is 1 where a surface faces the camera in the open."""
    share, wrap = (float(mix(*ends, light.hardness)) for ends in (LAMP_SHARES, WRAPS))

    def lit(facing: Array, sky: Array | float, lamp: Array | float) -> Array:
        from_sky = 0.5 + 0.5 * facing @ unit(-AWAY - 0.5 * DOWN)
        from_lamp = ((facing @ lamp_direction(light) + wrap) / (1 + wrap)).clip(0)
        return (1 - share) * from_sky * sky + share * from_lamp * lamp

    return (lit(normals, *unhidden.T) / lit(-AWAY, 1, 1)).astype(np.float32)
