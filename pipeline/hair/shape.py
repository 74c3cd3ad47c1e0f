"""Section 3: the six line segments of a face, the feature vector V, and the name of the shape."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from pipeline.core.arrays import Array, Labels
from pipeline.core.geometry import mix, ramp, sampled
from pipeline.hair.mesh import BROWS, CHIN, LOWER_LIP, SIDES, TOP, UPPER_LIP, FaceMesh
from pipeline.hair.probes import probe
from pipeline.perception.labels import Label

Shape = Literal["oval", "round", "triangle", "home base"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

USUAL_RISE = 0.17
"""From the top of the mesh to the hairline, in face widths: the median of the training portraits."""
FRINGE_RISE, BALD_RISE = (0.03, 0.10), (0.25, 0.33)
"""Across these ranges, what looks like the hairline becomes a fringe's edge, or a bare scalp's."""
UP_THE_FOREHEAD = np.array([0, -1, 0.4])
USUAL = np.array([0.733, 0.888, 0.947, 0.309, 0.234, 0.36])
SPREAD = np.array([0.032, 0.017, 0.006, 0.019, 0.013, 0.013])
"""The mean and standard deviation of V over the training portraits."""
UNUSUAL, BETWEEN = 1.0, 0.25
"""In standard deviations: a face that is no further than the first towards another shape is oval, and one
that is within the second of a border is between two shapes. A smile moves a face by about that much."""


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
    def ratios(self) -> Array:
        """w2/h, w3/w2, w1/w2, ht/h, hb/h and hb/w3."""
        w1, w2, w3 = (np.ptp(self.frontal[name][:, 0]) for name in ("w1", "w2", "w3"))
        h, ht, hb = (np.ptp(self.frontal[name][:, 1]) for name in ("h", "ht", "hb"))
        return np.array([w2 / h, w3 / w2, w1 / w2, ht / h, hb / h, hb / w3])

    @property
    def vector(self) -> Array:
        """V: the ratios as they would be with the face at rest."""
        return np.clip(self.ratios - probe("expression")(self.mesh.evened), 1e-3, 1)


def find_outline(mesh: FaceMesh, labels: Labels) -> FaceOutline:
    """The hairline is where the skin ends above the mesh. If it is hidden or gone, it is where most are."""
    rises = np.linspace(-0.1, 0.45, 111)
    starts = mesh.frontal(mesh.points[TOP]) + np.outer(np.linspace(-0.12, 0.12, 15), (1, 0, 0))
    seen = sampled(labels, mesh.posed(starts[:, None] + np.outer(rises, UP_THE_FOREHEAD)))
    ends = np.argmax(seen != Label.SKIN, axis=1)
    at_hair = seen[np.arange(len(ends)), ends] == Label.HAIR
    rise = float(np.median(np.where(at_hair, rises[ends], rises[-1])))
    return FaceOutline(
        mesh, float(mix(USUAL_RISE, rise, ramp(rise, *FRINGE_RISE) * ramp(rise, *BALD_RISE[::-1])))
    )


def shapes_of(vector: Array) -> tuple[Shape, ...]:
    """The nearest shape, and a second if the face is between them.

    Round is wide for its length; a triangle narrows to the jaw; home base stays wide down to it.
    """
    wide, jaw, *_ = (vector - USUAL) / SPREAD
    scores: dict[Shape, float] = {"oval": UNUSUAL, "round": wide, "triangle": -jaw, "home base": jaw}
    first, second, *_ = sorted(scores, key=lambda shape: -scores[shape])
    return (first, second) if scores[first] - scores[second] < BETWEEN else (first,)


def shape_of(vector: Array) -> Shape:
    return shapes_of(vector)[0]


def shape_in_words(vector: Array) -> str:
    """Such as "round" or "between oval and round"."""
    shapes = sorted(shapes_of(vector), key=SHAPES.index)
    return shapes[0] if len(shapes) == 1 else f"between {shapes[0]} and {shapes[1]}"


def _across(sides: Array, height: float) -> Array:
    """Where each side of the face is at a height."""
    return np.array([[np.interp(height, side[:, 1], axis) for axis in side.T] for side in sides])
