"""What a cut leaves alone stays real: the crown and parting of loose hair, or the sides of a barber's cut.

The cut is bent sideways until its edges meet those of their own hair, and takes over across a band there.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size, size_of
from pipeline.core.geometry import ramp, smoothed
from pipeline.hair.mesh import FaceMesh
from pipeline.hair.reading import OwnHair
from pipeline.hair.style import Hairstyle
from pipeline.paint.overlay import to_bytes


@dataclass(frozen=True)
class Splice:
    """Face widths below the ears."""

    real: float
    """Beyond this the photo stays."""
    drawn: float
    """Beyond this, the other way, it is all restyled."""
    unbent: tuple[float, float, float, float]
    """Where each of the cut's edges is its own again: see `_edges`."""


CROWN, SIDES = Splice(-0.5, -0.12, (2.0, 0.5, 0.5, 2.0)), Splice(-0.42, -0.66, (-1.0,) * 4)
UNEVEN = 0.15
"""The share of the band by which its edge wanders from lock to lock."""
MOST_BEND, THINNEST = 3.4, 0.7
"""Centimetres: that an edge is moved, and of hair at each side of the face."""
FRINGE, CLIPPED, SAME_SIDES = 15, 1.5, 1.6
"""Centimetres: in front, under which a cut has a fringe; on top of a buzz; and by which sides may differ."""
STUBBLE = 1.1
"""Centimetres on top. Scalp shows through less, and longer hair would sit on it like a cap."""
OPEN, MOST_COVERED, CENTRED, LOPSIDED = 0.12, 0.3, 0.15, 0.5
"""Covered shares of the forehead; and by how much its sides differ, under two kinds of parting."""


def splice_for(style: Hairstyle, own: OwnHair) -> Splice | None:
    if style.notes is None or style.notes.least:
        return None
    return CROWN if _keeps_crown(style, own) else SIDES if _keeps_sides(style, own) else None


def _keeps_crown(style: Hairstyle, own: OwnHair) -> bool:
    theirs, cuts = (abs(forehead[0] - forehead[2]) for forehead in (own.forehead, style.lie.forehead))
    return (
        own.form == "hanging"
        and style.form in ("hanging", "grown out")
        and style.lie.jaw > 2 * THINNEST
        and style.lengths.front > FRINGE
        and max(min(style.lie.forehead[::2]), own.forehead[1]) < MOST_COVERED
        and (own.texture == style.texture or {own.texture, style.texture} == {"straight", "wavy"})
        and not (cuts < CENTRED and theirs > LOPSIDED)
    )


def _keeps_sides(style: Hairstyle, own: OwnHair) -> bool:
    return (
        own.form == style.form == "barbered"
        and own.hairline in style.hairlines
        and own.hairline != "bald"
        and (style.lengths.top > CLIPPED or own.lengths.top < 2 * CLIPPED)
        and (own.lengths.top > STUBBLE or style.lengths.top < CLIPPED)
        and abs(own.lengths.sides - style.lengths.sides) < SAME_SIDES
    )


def keeps_hairline(style: Hairstyle, own: OwnHair) -> bool:
    """Whether theirs is in view, and the cut would leave it so."""
    return max(*own.forehead, *style.lie.forehead) < OPEN and style.fringe != "blunt"


def bent(
    layers: list[Array], cut: Array, own: Array, splice: Splice, mesh: FaceMesh, corner: Array
) -> list[Array] | None:
    """The layers, with the mask `cut` bent onto the mask `own`. None if the two are too far apart."""
    middle, level = mesh.centre[:2] - corner
    rows, columns = np.arange(len(own)), np.arange(own.shape[1], dtype=np.float32)
    heights = (rows - level) / mesh.width
    band = (heights - splice.real) * (heights - splice.drawn) < 0
    theirs, cuts = _edges(own[band], middle, mesh.cm), _edges(cut[band], middle, mesh.cm)
    if theirs is None or cuts is None or np.abs(theirs - cuts).mean(0).max() > MOST_BEND * mesh.cm:
        return None
    nearest = (rows - band.argmax()).clip(0, len(cuts) - 1)
    starts, gaps = (smoothed(edges, 0.7 * mesh.cm)[nearest] for edges in (cuts, theirs - cuts))
    gaps *= ramp(heights[:, None], np.array(splice.unbent), splice.drawn)
    step = max(1, round(0.3 * mesh.cm))
    coarse = zip(starts[step // 2 :: step], gaps[step // 2 :: step], strict=True)
    moves = np.array([np.interp(columns[step // 2 :: step], np.sort(at + gap), -gap) for at, gap in coarse])
    moves = cv2.resize(cv2.GaussianBlur(moves.astype(np.float32), (0, 0), 0.8, sigmaY=2.7), size_of(own))
    places = cv2.merge([columns + moves, np.repeat(rows[:, None].astype(np.float32), len(columns), axis=1)])
    return [cv2.remap(layer, places, None, cv2.INTER_LINEAR) for layer in layers]  # type: ignore[call-overload]


def drawn_share(splice: Splice, size: Size, mesh: FaceMesh) -> Array:
    """A uint8 matte of where the picture is restyled."""
    heights = (np.arange(size[1], dtype=np.float32) - mesh.centre[1]) / mesh.width
    locks = smoothed(np.random.default_rng(0).normal(size=size[0]), 0.15 * mesh.cm + 0.5)
    across = (heights[:, None] - splice.real) / (splice.drawn - splice.real)
    return to_bytes(
        ramp(across + (UNEVEN * np.tanh(locks / locks.std())).astype(np.float32), UNEVEN, 1 - UNEVEN)
    )


def _edges(hair: Array, middle: float, cm: float) -> Array | None:
    """For each row, the outer and inner edge on the left, and the inner and outer on the right."""
    left, right = np.hsplit(hair, [max(int(middle), 0)])
    if len(hair) < 2 or min(left.sum(1).min(), right.sum(1).min()) < THINNEST * cm:
        return None
    start, end = left.argmax(1), hair.shape[1] - right[:, ::-1].argmax(1)
    return np.column_stack([start, start + left.sum(1), end - right.sum(1), end]).astype(float)
