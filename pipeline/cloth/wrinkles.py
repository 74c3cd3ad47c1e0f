"""Folds too fine to simulate. They run square to the way in which the cloth is squeezed."""

from functools import cache

import cv2
import numpy as np

from pipeline.cloth.sewing import Cloth, neighbours
from pipeline.core.arrays import Array
from pipeline.core.space import norm

WAYS = np.linspace(0, np.pi, 6, endpoint=False)
"""Directions of squeeze, as angles in the front view at rest."""
TILE, TEXEL = 512, 0.2
"""Pixels of the pattern of folds, and centimetres to each."""
SPACING, RUN = 5.0, 26.0
"""Centimetres from one fold to the next, and along one."""
FOLDS = {1.8: (0.0, 0.03, 0.35), 0.9: (0.015, 0.11, 0.75)}
"""Broad folds come first, and fine ones as the squeeze grows. For each size: the squeezes at which they
begin and are full, and their slope then."""


def squeezes(cloth: Cloth, points: Array) -> Array:
    """`(N, WAYS)`: the share by which it is squeezed in each way, at each vertex."""
    pairs = np.vstack([cloth.sides, cloth.quads[:, ::2], cloth.quads[:, 1::2]])
    first, second = pairs.T
    threads = cloth.unworn[first] - cloth.unworn[second]
    lengths = norm(threads) + 1e-6
    worn = 0.55 * norm(points[first] - points[second]) + 0.45 * norm(cloth.start[first] - cloth.start[second])
    downwards = (threads[:, 1] / lengths) ** 2
    squeeze = (
        1 - worn / lengths + cloth.extra[first] * downwards + 0.5 * cloth.gathered[first] * (1 - downwards)
    )
    aligned = np.cos(np.arctan2(threads[:, 1], threads[:, 0])[:, None] - WAYS).astype(np.float32) ** 2
    aligned *= aligned**2 * (lengths > 0.5)[:, None]
    values = np.hstack([aligned * squeeze[:, None].clip(-0.1, 0.4), aligned]).repeat(2, axis=0)
    sums = np.column_stack([np.bincount(pairs.ravel(), column, len(points)) for column in values.T])
    around = neighbours(cloth.sides, len(points))
    for _ in range(2):
        sums += around @ sums
    found = sums[:, : len(WAYS)] / (sums[:, len(WAYS) :] + 1e-3)
    found = (found - 0.3 * found.min(1, keepdims=True).clip(max=0)).clip(0)
    return found * (found / (found.max(1, keepdims=True) + 1e-6)) ** 3  # Folds seldom cross.


def heights(rest: Array, squeezed: Array) -> Array:
    """Centimetres above the smooth cloth, on a grid of `rest` places with their `squeezes`."""
    x, y = (rest[..., axis].astype(np.float32) / TEXEL for axis in (0, 1))
    total = np.zeros_like(x)
    for number, way in enumerate(WAYS.tolist()):
        cosine, sine = float(np.cos(way)), float(np.sin(way))
        over, along = x * cosine + y * sine + 41 * number, y * cosine - x * sine
        for size, (first, full, slope) in FOLDS.items():
            share = ((squeezed[..., number] - first) / (full - first)).clip(0, 1)
            if share.any():
                ridges = cv2.remap(_folds(), _wrapped(over / size), _wrapped(along / size), cv2.INTER_LINEAR)
                total += size * slope * share * (2 - share) * ridges
    return total


def _wrapped(places: Array) -> Array:
    return places - TILE * np.floor(places / TILE)


@cache
def _folds() -> Array:
    """A tile of ridges that run down it, with flat cloth between, and slopes of about 1."""
    waves = np.fft.fftfreq(TILE, TEXEL)
    over, along = np.abs(waves) * SPACING, waves[:, None] * RUN
    band = over / (1 + over**3) * np.exp(-((over / 2) ** 2) - along**2 / (1 + over**2))
    field = np.fft.ifft2(band * np.fft.fft2(np.random.default_rng(1).normal(size=(TILE, TILE)))).real
    ridges = np.logaddexp(0, 3 * (field / field.std() - 0.1))
    ridges = np.pad(ridges, (0, 2), "wrap")
    return (0.6 * (ridges - ridges.mean()) * TEXEL / np.diff(ridges).std()).astype(np.float32)
