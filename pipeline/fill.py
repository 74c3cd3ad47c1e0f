"""The one hole filler, for background, skin and fabric."""

import cv2
import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import Box
from pipeline.masks import blurred

ROW_PREFERENCE = 3.0
"""Kerbs, steps and stripes run across a picture, so a row is trusted this much further than a column."""


def fill_holes(picture: Array, known: Array, wanted: Array, reach: float) -> Array:
    """A copy of a uint8 picture whose `wanted` pixels continue its `known` ones.

    Texture is mirrored in across the nearest edge. About `reach` pixels in, it has faded to a
    smooth blend of the surrounding colours; with a `reach` of 0 that blend is all there is.
    """
    result = picture.copy()
    wanted = wanted & ~known
    if not wanted.any() or not known.any():
        return result
    box = Box.of_mask(wanted).grown(reach + 16, reach + 16).within(size_of(picture))
    if not known[box.slices].any():
        box = Box(0, 0, *size_of(picture))
    picture, known, wanted = picture[box.slices], known[box.slices], wanted[box.slices]
    colours = spread(picture, known)[wanted]
    if reach:
        mirrored, depth = _mirrored(picture, known, wanted)
        trust = 1 / (1 + (depth / reach) ** 2)
        colours += (mirrored - colours) * trust[:, None]
    result[box.slices][wanted] = (colours + 0.5).clip(0, 255)
    return result


def spread(values: Array, known: Array) -> Array:
    """`(H, W, C)` values, as float32, continued smoothly from `known` by push-pull (Gortler et al. 1996)."""
    weight = known.astype(np.float32)
    return _push_pull(cv2.copyTo(values, known.view(np.uint8)).astype(np.float32), weight)


def _push_pull(weighted: Array, weight: Array) -> Array:
    cover = np.maximum(weight, 1e-6)
    own = cv2.divide(weighted, cv2.merge([cover] * weighted.shape[2]))
    if max(weight.shape) <= 1:
        return own
    coarse = _push_pull(cv2.pyrDown(weighted), cv2.pyrDown(weight))
    trust = np.minimum(2.5 * weight, 1)
    return cv2.blendLinear(own, cv2.pyrUp(coarse, dstsize=size_of(weight)), trust, 1 - trust)


def _mirrored(picture: Array, known: Array, wanted: Array) -> tuple[Array, Array]:
    """For each wanted pixel, a blend of its reflections left, right, up and down, and its depth."""
    rows, columns = np.nonzero(wanted)
    total, weights = np.zeros((len(rows), 3), np.float32), np.full(len(rows), 1e-30, np.float32)
    nearest = np.full(len(rows), 1e4, np.float32)
    for turned in (False, True):
        y, x = (columns, rows) if turned else (rows, columns)
        pixels, mask = (picture.swapaxes(0, 1), known.T) if turned else (picture, known)
        for step in (1, -1):
            place = x if step == 1 else mask.shape[1] - 1 - x
            source, depth = _reflect(np.ascontiguousarray(mask[:, ::step]), y, place)
            weight = (depth * (ROW_PREFERENCE if turned else 1)) ** -4
            total += pixels[:, ::step][y, source] * weight[:, None]
            weights += weight
            nearest = np.minimum(nearest, depth)
    return total / weights[:, None], nearest


def _reflect(known: Array, y: Array, x: Array) -> tuple[Array, Array]:
    """Bounce back and forth within the run of known pixels to the left of each (x, y)."""
    index = np.arange(known.shape[1], dtype=np.int16)
    edge = np.maximum.accumulate(np.where(known, index, np.int16(-1)), axis=1)[y, x].astype(np.int32)
    start = np.maximum.accumulate(np.where(known, np.int16(-1), index), axis=1)[y, edge]
    run = np.maximum(edge - start, 1)
    phase = (x - edge - 1) % (2 * run)
    source = edge - np.minimum(phase, 2 * run - 1 - phase)
    return source, np.where(edge < 0, 1e4, x - edge).astype(np.float32)


def smooth_colours(picture: Array, known: Array, sigma: float) -> Array:
    """The colours of `known`, blurred and continued over the whole picture, as float32."""
    return blurred(spread(picture, known), sigma)
