"""The one hole filler, for background, skin and fabric."""

from collections.abc import Iterator

import cv2
import numpy as np

from pipeline.arrays import Array, resize, size_of
from pipeline.geometry import Box

FAR = np.float32(1e4)
ROW_PREFERENCE = 3.0
"""Kerbs, steps and stripes run across a picture, so a row is trusted this much further than a column."""


def fill_holes(picture: Array, known: Array, wanted: Array, reach: float) -> Array:
    """A copy of a uint8 picture whose `wanted` pixels continue its `known` ones.

    Texture is mirrored in across the nearest edge. About `reach` pixels in, it has faded to a
    smooth blend of the surrounding colours.
    """
    result = picture.copy()
    wanted = wanted & ~known
    if not wanted.any() or not known.any():
        return result
    box = Box.of_mask(wanted).grown(reach + 16, reach + 16).within(size_of(picture))
    if not known[box.slices].any():
        box = Box(0, 0, *size_of(picture))
    picture, known, wanted = picture[box.slices], known[box.slices], wanted[box.slices]
    mirrored, depth = _mirrored(picture, known, wanted)
    smooth = _blend_of_surroundings(picture, known, max(1, round(reach / 20)))[wanted]
    trust = 1 / (1 + (depth / reach) ** 2)
    result[box.slices][wanted] = smooth + (mirrored - smooth) * trust[:, None] + 0.5
    return result


def _blend_of_surroundings(picture: Array, known: Array, step: int) -> Array:
    size = (max(1, picture.shape[1] // step), max(1, picture.shape[0] // step))
    weighted = resize(cv2.copyTo(picture, known.view(np.uint8)).astype(np.float32), size)
    colours = _push_pull(weighted, resize(known.astype(np.float32), size))
    return cv2.resize(cv2.convertScaleAbs(colours), size_of(picture))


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
    places = np.flatnonzero(wanted).astype(np.int32)
    height, width = known.shape
    rows, columns = np.divmod(places, width)
    pixels = picture.reshape(-1, 3)
    total, weights = np.zeros((len(places), 3), np.float32), np.full(len(places), 1e-30, np.float32)
    nearest = np.full(len(places), FAR)
    for lines, at, stride, doubt in (
        (known, places, 1, 1),
        (known.T, columns * height + rows, width, ROW_PREFERENCE),
    ):
        for shift, depth in _reflections(lines, at):
            weight = 1 / np.square(np.square(depth * doubt))
            total += np.take(pixels, places + shift * stride, axis=0) * weight[:, None]
            weights += weight
            nearest = np.minimum(nearest, depth)
    return total / weights[:, None], nearest


def _reflections(known: Array, at: Array) -> Iterator[tuple[Array, Array]]:
    """Along the rows, each way: the shift from each unknown flat index to its reflection, and its depth.

    A reflection bounces back and forth within the run of known pixels beside the hole.
    """
    flat, width = known.ravel(), known.shape[1]
    begins = np.append(True, flat[1:] != flat[:-1])
    begins[::width] = True
    edges = np.append(np.flatnonzero(begins), len(flat)).astype(np.int32)
    lengths = np.diff(edges)
    hole = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[at]
    for way, edge in ((-1, edges[hole]), (1, edges[hole + 1])):
        depth = at - edge + 1 if way < 0 else edge - at
        run, exists = np.take(lengths, hole + way, mode="clip"), edge % width != 0
        phase = (depth - 1) % (2 * run)
        yield (
            way * (depth + np.minimum(phase, 2 * run - 1 - phase)) * exists,
            np.where(exists, depth.astype(np.float32), FAR),
        )
