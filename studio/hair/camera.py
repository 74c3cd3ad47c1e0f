"""A level pinhole camera in front of the eyes."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Array

DISTANCE = 1.3


@dataclass(frozen=True)
class PortraitCamera:
    """`scale` is pixels a metre at the eyes, which lie midway across and `eye_row` pixels down."""

    size: tuple[int, int]
    scale: float
    eye_row: float

    def project(self, points: Array) -> Array:
        """Column, row and depth (N, 3) of `points` (N, 3)."""
        x, y, z = points.T
        scale = self.scale * DISTANCE / (DISTANCE + y)
        return np.stack([(self.size[0] - 1) / 2 + x * scale, self.eye_row - 0.5 - z * scale, y], axis=1)


FRAME = PortraitCamera((1024, 1536), 2750, 580)
