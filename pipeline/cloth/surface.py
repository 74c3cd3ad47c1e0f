"""The draped cloth at the fineness at which it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.interpolate import BSpline

from pipeline.cloth.pattern import Pattern, Piece
from pipeline.cloth.sewing import Cloth
from pipeline.cloth.strain import strain_map
from pipeline.core.arrays import Array, Places
from pipeline.core.space import dot, unit, vertex_normals

FINENESS = 4
"""Each coarse cell is cut into this many, each way."""
HOLLOWS = 1.1
"""The share of the light that is lost for each centimetre down between folds."""
RISE = 0.6
"""Folds are shaded at their full height, but raised by this share of it: outlines stay calm."""

Folder = Callable[[Array], Array]
"""From a fine strain map to `(R, C, 3)` centimetres by which the cloth moves across, down and outwards."""


@dataclass(frozen=True)
class Surface:
    """One piece as fine grids."""

    piece: Piece
    points: Array
    normals: Array
    source: Places
    solid: Array
    carried: Array
    """Whatever else was known at the cloth's vertices."""
    hollows: Array
    """The share of the light that gets down between the folds."""


def surfaces(
    pattern: Pattern, cloth: Cloth, points: Array, carried: Array, wrinkling: Array, fold: Folder | None
) -> list[Surface]:
    """Each piece made fine and, given a way to `fold` it, folded."""
    moves = {}
    for band in _bands(cloth.numbers) if fold else ():
        maps = [_refined(strain_map(cloth, cloth.numbers[one], points, wrinkling)) for one in band]
        folded = fold(np.hstack([maps[0][:, :1], *(own[:, 1:] for own in maps)]))  # type: ignore[misc]
        raised = np.ascontiguousarray(folded[..., 2])
        folded = np.dstack([folded, *np.gradient(raised), raised - cv2.blur(raised, (9, 9))])
        ends = np.cumsum([own.shape[1] - 1 for own in maps])
        for one, own, end in zip(band, maps, ends, strict=True):
            moves[one] = folded[:, end + 1 - own.shape[1] : end + 1]
    shared = np.hstack([points, vertex_normals(points, cloth.quads), _loose(pattern, cloth), carried])
    return [
        _surface(piece, shared[numbers], moves.get(index))
        for index, (piece, numbers) in enumerate(zip(pattern.pieces, cloth.numbers, strict=True))
    ]


def _surface(piece: Piece, shared: Array, moves: Array | None) -> Surface:
    """`moves` are a `Folder`'s, then the slopes down and across, and the height above the cloth nearby."""
    fine = _refined(np.dstack([piece.source, piece.field("solid"), shared]))
    source, solid, smooth, normals, loose, carried = np.split(fine, np.cumsum([2, 1, 3, 3, 1]), 2)
    normals, solid = unit(normals), solid[..., 0]
    if moves is None:
        return Surface(piece, smooth, normals, source, solid, carried, np.ones_like(solid))
    down, across = np.gradient(smooth, axis=(0, 1))
    sideways, downwards, outwards, down_slope, across_slope, above = np.split(moves, 6, 2)
    tilt = sum(
        way * slope / (dot(way, way)[..., None] + 0.02)
        for way, slope in ((down, down_slope), (across, across_slope))
    )
    hollows = 1 + HOLLOWS * above[..., 0].clip(-0.5, 0.1)
    shift = unit(across) * sideways + unit(down) * downwards + normals * outwards
    return Surface(
        piece, smooth + RISE * loose * shift, unit(normals - tilt), source, solid, carried, hollows
    )


def _loose(pattern: Pattern, cloth: Cloth) -> Array:
    """`(N, 1)`: 0 on the seams between sheets, which folds must not pull apart."""
    sheets = np.zeros((len(cloth.start), 1))
    for name in {piece.sheet for piece in pattern.pieces}:
        own = [
            numbers
            for piece, numbers in zip(pattern.pieces, cloth.numbers, strict=True)
            if piece.sheet == name
        ]
        sheets[np.concatenate(own, axis=None)] += 1
    return sheets == 1


def _bands(grids: list[Array]) -> list[list[int]]:
    """Pieces that are sewn side by side, in order, so that folds run on over their seams.

    Patterns list fronts first, so a ring is cut at the back.
    """

    def sewn(first: int, second: int) -> bool:
        left, right = grids[first][:, -1], grids[second][:, 0]
        return len(left) == len(right) and bool((left == right).mean() > 0.3)

    bands, loose = [], list(range(len(grids)))
    while loose:
        band, grew = [loose.pop(0)], True
        while grew:
            before = [one for one in loose if sewn(one, band[0])][:1]
            after = [one for one in loose if sewn(band[-1], one) and one not in before][:1]
            band, grew = before + band + after, bool(before or after)
            loose = [one for one in loose if one not in band]
        bands.append(band)
    return bands


def _refined(grid: Array) -> Array:
    rows, columns = (_spline(count) for count in grid.shape[:2])
    return columns @ (rows @ grid.astype(np.float32).reshape(len(grid), -1)).reshape(-1, *grid.shape[1:])


@cache
def _spline(count: int) -> Array:
    """From `count` values to finer ones, by a quadratic B-spline that keeps both ends and straight lines."""
    mirrored = np.pad(np.eye(count), ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    spline = BSpline(np.arange(count + 5) - 2.5, mirrored, 2)
    return spline(np.linspace(0, count - 1, FINENESS * (count - 1) + 1)).astype(np.float32)
