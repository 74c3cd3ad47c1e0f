"""Section 3: the six line segments of a face, the feature vector V, and the name of the shape."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pipeline.core.arrays import Array, Labels
from pipeline.core.geometry import mix, ramp, sampled
from pipeline.hair.mesh import BROWS, CHIN, LOWER_LIP, MOUTH, SIDES, TOP, UPPER_LIP, FaceMesh
from pipeline.perception.labels import Label

Shape = Literal["oval", "round", "triangle", "home base"]

USUAL_RISE = 0.17
"""From the top of the mesh to the hairline, in face widths: the median of the training portraits."""
FRINGE_RISE, BALD_RISE = (0.03, 0.10), (0.25, 0.33)
"""Across these ranges, what looks like the hairline becomes a fringe's edge, or a bare scalp's."""
UP_THE_FOREHEAD = np.array([0, -1, 0.4])
JAW_DROP, CHEEK_SPREAD, RESTING_MOUTH = 0.2, 0.25, 0.35
"""A smile lengthens h as the lips part, and widens w3 as the mouth passes this many face widths."""
USUAL = np.array([0.738, 0.887, 0.944, 0.313, 0.23, 0.352])
SPREAD = np.array([0.033, 0.023, 0.009, 0.021, 0.016, 0.019])
"""The mean and standard deviation of V over the training portraits."""
UNUSUAL = 0.7
"""In standard deviations: a face that is no further than this towards another shape is oval."""


@dataclass(frozen=True, eq=False)
class FaceOutline:
    """A face from chin to hairline."""

    mesh: FaceMesh
    rise: float = USUAL_RISE

    @cached_property
    def frontal(self) -> dict[str, Array]:
        """Both ends of each segment, `(2, 3)`, with the head's tilt and turn undone."""
        points = self.mesh.frontal(self.mesh.points)
        sides, top, chin = points[SIDES], points[TOP] + self.rise * UP_THE_FOREHEAD, points[CHIN]
        brows, mouth = points[BROWS].mean((0, 1)), points[[UPPER_LIP, LOWER_LIP]].mean(0)
        widest = sides[:, np.argmax(sides[1, :, 0] - sides[0, :, 0]), 1].mean()
        return {
            "h": np.array([top, chin]),
            "w1": _across(sides, brows[1]),
            "w2": _across(sides, widest),
            "w3": _across(sides, mouth[1]),
            "ht": np.array([top, brows]),
            "hb": np.array([mouth, chin]),
        }

    @cached_property
    def segments(self) -> dict[str, Array]:
        """Both ends of each, `(2, 2)`, in the mesh's pixels."""
        return {name: self.mesh.posed(ends)[:, :2] for name, ends in self.frontal.items()}

    @property
    def vector(self) -> Array:
        """w2/h, w3/w2, w1/w2, ht/h, hb/h and hb/w3, as they would be with the mouth at rest."""
        w1, w2, w3 = (np.ptp(self.frontal[name][:, 0]) for name in ("w1", "w2", "w3"))
        h, ht, hb = (np.ptp(self.frontal[name][:, 1]) for name in ("h", "ht", "hb"))
        gap = np.ptp(self.mesh.frontal(self.mesh.points[[UPPER_LIP, LOWER_LIP]])[:, 1])
        smile = max(0, np.ptp(self.mesh.frontal(self.mesh.points[MOUTH])[:, 0]) - RESTING_MOUTH)
        h, hb, w3 = h - JAW_DROP * gap, hb - gap / 2, w3 - CHEEK_SPREAD * smile
        return np.clip([w2 / h, w3 / w2, w1 / w2, ht / h, hb / h, hb / w3], 1e-3, 1)


def find_outline(mesh: FaceMesh, labels: Labels) -> FaceOutline:
    """The hairline is where the skin ends above the mesh. If it is hidden or gone, it is where most are."""
    rises = np.linspace(-0.1, 0.45, 111)
    starts = mesh.frontal(mesh.points[TOP]) + np.outer(np.linspace(-0.12, 0.12, 7), (1, 0, 0))
    seen = sampled(labels, mesh.posed(starts[:, None] + np.outer(rises, UP_THE_FOREHEAD)))
    ends = np.argmax(seen != Label.SKIN, axis=1)
    at_hair = seen[np.arange(len(ends)), ends] == Label.HAIR
    rise = float(np.median(np.where(at_hair, rises[ends], rises[-1])))
    return FaceOutline(
        mesh, float(mix(USUAL_RISE, rise, ramp(rise, *FRINGE_RISE) * ramp(rise, *BALD_RISE[::-1])))
    )


def shape_of(vector: Array) -> Shape:
    """Round is wide for its length; a triangle narrows to the jaw; home base stays wide down to it."""
    wide, jaw, *_ = (vector - USUAL) / SPREAD
    scores: dict[Shape, float] = {"oval": UNUSUAL, "round": wide, "triangle": -jaw, "home base": jaw}
    return max(scores, key=lambda shape: scores[shape])


def _across(sides: Array, height: float) -> Array:
    """Where each side of the face is at a height."""
    return np.array([[np.interp(height, side[:, 1], axis) for axis in side.T] for side in sides])
