"""Loose hair that is only cut or grown keeps its crown: the real parting and hairline stay in the picture.

The cut is bent sideways until its edges meet those of their own hair, and takes over beside the eyes.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import ramp, smoothed
from pipeline.hair.choices import TEXTURES
from pipeline.hair.mesh import FaceMesh
from pipeline.hair.reading import OwnHair
from pipeline.hair.style import Hairstyle
from pipeline.paint.overlay import to_bytes

TAKEOVER, UNEVEN, UNBENT = (-0.5, -0.12), 0.06, np.array([2.0, 0.5, 0.5, 2.0])
"""Face widths below the ears: where the cut takes over, how unevenly, and where each of its edges is its own again."""
MOST_BEND, THINNEST = 3.4, 0.7
"""Centimetres: that an edge is moved, and of hair at each side of the face."""
FRINGE = 15
"""A cut with fewer centimetres in front has one."""
MOST_COVERED, CENTRED, LOPSIDED = 0.3, 0.15, 0.5
"""Shares of the forehead: of its middle; and by which its sides differ, under two kinds of parting."""


def keeps_crown(style: Hairstyle, own: OwnHair) -> bool:
    if own.form != "hanging" or own.texture is None or style.notes is None or style.notes.least:
        return False
    steps = {TEXTURES.index(own.texture), TEXTURES.index(style.texture)}
    theirs, cuts = (abs(forehead[0] - forehead[2]) for forehead in (own.forehead, style.lie.forehead))
    return (
        style.form in ("hanging", "grown out")
        and style.lie.jaw > 2 * THINNEST
        and style.lengths.front > FRINGE
        and max(style.lie.forehead[::2]) - cuts < MOST_COVERED
        and own.forehead[1] < MOST_COVERED
        and (len(steps) == 1 or steps == {0, 1})
        and not (cuts < CENTRED and theirs > LOPSIDED)
    )


def joined(
    layers: list[Array], person: Array, own: Array, mesh: FaceMesh, corner: Array
) -> list[Array] | None:
    """The cut's layers, bent to the `own` hair's mask. None if their outlines are too far apart."""
    middle, level = mesh.centre[:2] - corner
    heights = (np.arange(len(own)) - level) / mesh.width
    band = (heights > TAKEOVER[0]) & (heights < TAKEOVER[1])
    front, back = (layer[band, :, 3] > 127 for layer in layers)
    theirs, cuts = (
        _edges(own[band], middle, mesh.cm),
        _edges(front | (back & (person[band] < 127)), middle, mesh.cm),
    )
    if theirs is None or cuts is None or np.abs(theirs - cuts).mean(0).max() > MOST_BEND * mesh.cm:
        return None
    rows, columns = np.arange(len(own)), np.arange(own.shape[1], dtype=np.float32)
    nearest = (rows - band.argmax()).clip(0, len(cuts) - 1)
    starts, gaps = (smoothed(edges, 0.7 * mesh.cm)[nearest] for edges in (cuts, theirs - cuts))
    gaps *= ramp(heights[:, None], UNBENT, TAKEOVER[1])
    moved = [np.interp(columns, np.sort(start + gap), -gap) for start, gap in zip(starts, gaps, strict=True)]
    moves = cv2.GaussianBlur(np.array(moved), (0, 0), 0.25 * mesh.cm, sigmaY=0.8 * mesh.cm)
    places = np.dstack(np.broadcast_arrays(columns + moves, rows[:, None])).astype(np.float32)
    return [cv2.remap(layer, places, None, cv2.INTER_LINEAR) for layer in layers]  # type: ignore[call-overload]


def cuts_share(size: Size, mesh: FaceMesh) -> Array:
    """A uint8 matte of where the picture is restyled. Its upper edge is uneven, lock by lock."""
    heights = (np.arange(size[1], dtype=np.float32) - mesh.centre[1]) / mesh.width
    locks = smoothed(np.random.default_rng(0).normal(size=size[0]), 0.15 * mesh.cm + 0.5)
    uneven = (UNEVEN * np.tanh(locks / locks.std())).astype(np.float32)
    return to_bytes(ramp(heights[:, None] + uneven, TAKEOVER[0] + UNEVEN, TAKEOVER[1] - UNEVEN))


def _edges(hair: Array, middle: float, cm: float) -> Array | None:
    """For each row, the outer and inner edge on the left, and the inner and outer on the right."""
    split = int(middle)
    left, right = hair[:, : max(split, 0)], hair[:, max(split, 0) :]
    if not hair.size or min(left.sum(1).min(), right.sum(1).min()) < THINNEST * cm:
        return None
    start, end = left.argmax(1), hair.shape[1] - right[:, ::-1].argmax(1)
    return np.column_stack([start, start + left.sum(1), end - right.sum(1), end]).astype(float)
