"""Whether clothes or skin lie under the hair on the neck and shoulders.

Necklines are a family of curves. The one that agrees best with what is seen is bent onto the seen edges.
All lengths are in face widths, from between the ears.
"""

from functools import cache
from itertools import product

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.mesh import FaceMesh
from pipeline.paint.fill import spread

CELLS, WIDE, HIGHEST, LOWEST = 32, 1.7, 0.3, 2.5
SLEEVED = 9.0
CHOICES = {
    "half": np.array([0.36, 0.42, 0.48, 0.55, 0.63, 0.72, 0.82]),  # of the opening, at the shoulders
    "bottom": np.linspace(0.65, 2.35, 18),  # its lowest point
    "roundness": np.array([1.1, 1.8, 2.6, 5.0]),  # from a V to a square
    "strap": np.array([0.07, 0.22, 0.45, SLEEVED]),  # the width of what crosses each shoulder
}
SHIFTS = np.arange(-10, 11, 2)
"""Of its middle, in cells."""
SURPRISE = 6.0
"""One standard deviation from the usual neckline costs as much as this many cells on the wrong side."""
STRAP_COSTS = (3.0, 3.0, 2.5, 0.0)
ARMPIT, ARM = 1.95, 1.15
"""Where a sleeveless top meets the arm: down, and out."""
BUST, MOST_BARED = (1.65, 0.3, 0.95), 14
"""Its top, and its inner and outer edge; and the square centimetres of skin that may be made up on it."""
CHEST = 1.15
"""The same top, if too little is seen to tell where the clothes begin."""
VEST = (0.58, 1.55, 2.6, 0.25)
"""The top that is drawn otherwise, as in `CHOICES`."""
SNAP, SNAP_REACH = 0.16, 0.28
LEAST_CLOTHES = 25
"""Square centimetres. With less in view, nothing is known of the clothes."""


def hidden_clothes(mesh: FaceMesh, skin: Array, clothes: Array, hidden: Array, depth: Array) -> Array:
    """Which of the `hidden` trunk is clothed.

    `skin` and `clothes` are those that are surely seen, and `depth` is the body's.
    If hair was all that covered the bust, a vest crosses it, and the skin that was seen between.
    """
    size, width = size_of(skin), mesh.width
    rows, columns = np.ogrid[: size[1], : size[0]]
    x, y = (columns - mesh.centre[0]) / width, (rows - mesh.centre[1]) / width
    body = _on_grid(depth, mesh) > 0
    shoulders = _shoulder_heights(body)
    evidence = _on_grid((skin.astype(np.float32) - clothes) * (depth > -mesh.cm), mesh)
    shape = _likeliest(evidence, shoulders)
    dressed = hidden & _snapped(y > _upper_edge(shape[0], shape[1:], x, shoulders), skin, clothes, width)
    middle = _middle(body)
    aside = np.abs(x - middle)
    unknown = clothes.sum() < LEAST_CLOTHES * mesh.cm**2
    if unknown:
        dressed[:] = False
    bared = hidden & ~dressed & (y > (CHEST if unknown else BUST[0])) & (aside > BUST[1]) & (aside < BUST[2])
    if bared.sum() > MOST_BARED * mesh.cm**2:
        vest = y > _upper_edge(middle, np.array(VEST), x, shoulders)
        dressed |= vest & (hidden | (skin & (depth > 0) & (aside < BUST[2])))
    return dressed | (hidden & (y > ARMPIT) & (aside < BUST[2]))


def _on_grid(values: Array, mesh: FaceMesh) -> Array:
    step = mesh.width / CELLS
    grid = np.column_stack([step * np.eye(2), mesh.centre[:2] + np.multiply((-WIDE, HIGHEST), mesh.width)])
    size = (round(2 * WIDE * CELLS), round((LOWEST - HIGHEST) * CELLS))
    return cv2.warpAffine(
        blurred(values, step / 3), grid, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    )


def _middle(body: Array) -> float:
    """Of the neck and the top of the shoulders."""
    columns = np.nonzero(body[: round((CHEST - HIGHEST) * CELLS)])[1]
    return float(np.clip(columns.mean() / CELLS - WIDE, -0.3, 0.3)) if len(columns) else 0.0


def _shoulder_heights(body: Array) -> tuple[Array, Array]:
    """Half the body's width, rising, and the height at which it first has it."""
    heights = HIGHEST + np.arange(len(body)) / CELLS
    return np.maximum.accumulate(body.sum(1) / (2 * CELLS)) + 1e-6 * heights, heights


def _upper_edge(middle: float, shape: Array, x: Array, shoulders: tuple[Array, Array]) -> Array:
    """The y below which each x is clothed."""
    half, bottom, roundness, strap = shape
    aside, top = np.abs(x - middle), np.minimum(np.interp(half, *shoulders), bottom - 0.04)
    opening = bottom - (bottom - top) * np.minimum(aside / half, 1.3) ** roundness
    beyond = (aside - half - strap).clip(0) / np.maximum(ARM - half - strap, 0.02)
    armhole = np.where(beyond < 1, top + (ARMPIT - top) * beyond**0.35, np.inf)
    return np.where(beyond > 0, armhole, np.where(aside < half, opening, top - 2 * (aside - half)))


def _likeliest(evidence: Array, shoulders: tuple[Array, Array]) -> Array:
    """The middle and the `CHOICES`. `evidence` is 1 on skin and -1 on clothes."""
    shapes, surprises = _candidates()
    columns = np.arange(evidence.shape[1])
    edges = _upper_edge(0, shapes.T[..., None], (columns / CELLS - WIDE).astype(np.float32), shoulders)
    cells = ((edges - HIGHEST) * CELLS).clip(0, len(evidence)).astype(np.int32) * len(columns) + columns
    above = np.pad(evidence.cumsum(0), ((1, 0), (0, 0)))
    costs = np.array([surprises - np.roll(above, -shift, axis=1).take(cells).sum(1) for shift in SHIFTS])
    costs += SURPRISE * np.square(SHIFTS[:, None] / CELLS / 0.12) / 2
    shift, shape = np.unravel_index(costs.argmin(), costs.shape)
    return np.array([SHIFTS[shift] / CELLS, *shapes[shape]])


@cache
def _candidates() -> tuple[Array, Array]:
    """Every shape, and its cost for being unusual. Deep necklines are wide too."""
    shapes = np.array(list(product(*CHOICES.values())), np.float32)
    half, bottom, roundness, strap = shapes.T
    deviations = [(half - 0.28 - 0.17 * bottom) / 0.08, (bottom - 1.25) / 0.4, np.log(roundness / 2) / 0.5]
    costs = np.square(deviations).sum(0) / 2 + np.interp(strap, CHOICES["strap"], STRAP_COSTS)
    return shapes, SURPRISE * costs


def _snapped(dressed: Array, skin: Array, clothes: Array, width: float) -> Array:
    """The edge goes on from where it is seen, and never crosses what is seen to be one or the other."""
    size = size_of(skin)
    small = (max(1, round(size[0] * 2 * CELLS / width)), max(1, round(size[1] * 2 * CELLS / width)))
    dressed, skin, clothes = (
        resize(mask.astype(np.float32), small) > 0.5 for mask in (dressed, skin, clothes)
    )
    inside = (distance_to(~dressed) - distance_to(dressed)).clip(-99, 99) / (2 * CELLS)
    edge = grown(skin, 1) & grown(clothes, 1) & (np.abs(inside) < SNAP)
    if edge.any():
        nearness = np.exp(-np.square(distance_to(edge) / (2 * CELLS * SNAP_REACH)))
        inside -= blurred(spread(inside, edge), 2) * nearness
    pull = ramp(distance_to(clothes), 5, 0) - ramp(distance_to(skin), 5, 0)
    return resize(blurred(inside.clip(-0.08, 0.08) + 0.11 * pull, 1.6), size) > 0
