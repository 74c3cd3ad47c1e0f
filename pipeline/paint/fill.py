"""The one hole filler, for background, skin and fabric."""

from collections.abc import Iterator

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, resize, size_of
from pipeline.core.geometry import Box, mix
from pipeline.core.masks import blurred, grown

FAR = np.float32(1e4)
MOST_GRAIN = 7.0
"""Where lines run one way, a reflection along them is trusted up to this much further than one across."""
GRAIN, FABRIC_GRAIN = 4, 16
"""8-bit levels of fine detail that last however deep the hole."""
NOISE = 1.5
"""Differences between neighbours, in 8-bit levels, that are no sign of a line."""


def fill_holes(picture: Pixels, known: Mask, wanted: Mask, reach: float, weave: float = 0) -> Array:
    """A copy of a uint8 picture whose `wanted` pixels continue its `known` ones.

    Texture is mirrored in along rows or columns, whichever the lines nearby follow, so kerbs, posts
    and stripes go on. About `reach` pixels in, it has faded to its grain on a blend of the colours around.
    Fabric keeps all of its `weave`, a size in pixels.
    """
    result = picture.copy()
    wanted = wanted & ~known
    if not wanted.any() or not known.any():
        return result
    box = Box.of_mask(wanted).grown(reach + 16, reach + 16).within(size_of(picture))
    if not known[box.slices].any():
        box = Box(0, 0, *size_of(picture))
    picture, known, wanted = picture[box.slices], known[box.slices], wanted[box.slices]
    step = max(2, round(reach / 16))
    mirrored, depth = _mirrored(picture, known, wanted, _grain(picture, known, step)[wanted])
    smooth = spread(picture, known, step)[wanted]
    trust = 1 / (1 + (depth / reach) ** 2)
    filled = result[box.slices]
    filled[wanted] = mirrored
    grain = mirrored - cv2.blur(filled, (round(weave) | 1 if weave else step | 3,) * 2)[wanted]
    most = min(FABRIC_GRAIN, 2 * float(np.median(np.abs(grain)))) if weave else GRAIN
    grain = grain.clip(-most, most)
    filled[wanted] = (mix(smooth + grain, mirrored, trust[:, None]) + 0.5).clip(0, 255)
    return result


def spread(values: Array, known: Mask, step: int = 1) -> Array:
    """`(H, W)` or `(H, W, C)` values continued smoothly from `known`, by push-pull (Gortler et al. 1996)."""
    size = (max(1, known.shape[1] // step), max(1, known.shape[0] // step))
    weighted = resize(cv2.copyTo(values, known.view(np.uint8)).astype(np.float32), size)
    return resize(_push_pull(weighted, resize(known.astype(np.float32), size)), size_of(known))


def _push_pull(weighted: Array, weight: Array) -> Array:
    own = cv2.divide(weighted, cv2.merge([np.maximum(weight, 1e-9)] * (weighted.size // weight.size)))
    if max(weight.shape) <= 1:
        return own
    coarse = _push_pull(cv2.pyrDown(weighted), cv2.pyrDown(weight))
    trust = np.minimum(2.5 * weight, 1)
    return cv2.blendLinear(own, cv2.pyrUp(coarse, dstsize=size_of(weight)), trust, 1 - trust)


def _grain(picture: Pixels, known: Mask, step: int) -> Array:
    """How much more the picture changes down a column than along a row, around each pixel."""
    size = (max(1, known.shape[1] // step), max(1, known.shape[0] // step))
    grey = resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size)
    inner = grown(resize(known * np.uint8(255), size) == 255, -1.5)
    changes = cv2.merge([np.square(cv2.Sobel(grey, cv2.CV_32F, x, 1 - x, scale=1 / 8)) for x in (1, 0)])
    weight = blurred(inner, 3)
    along, down = cv2.split(_push_pull(blurred(changes * inner[..., None], 3), weight) + NOISE**2)
    return resize(np.clip((down / along) ** 0.8, 1 / MOST_GRAIN, MOST_GRAIN), size_of(known))


def _mirrored(picture: Pixels, known: Mask, wanted: Mask, grain: Array) -> tuple[Array, Array]:
    """For each wanted pixel, a blend of its reflections left, right, up and down, and its depth."""
    places = np.flatnonzero(wanted).astype(np.int32)
    height, width = known.shape
    rows, columns = np.divmod(places, width)
    pixels = picture.reshape(-1, 3)
    total, weights = np.zeros((len(places), 3), np.float32), np.full(len(places), 1e-30, np.float32)
    nearest, doubt = np.full(len(places), FAR), np.sqrt(grain)
    for lines, at, stride, cost in (
        (known, places, 1, 1 / doubt),
        (known.T, columns * height + rows, width, doubt),
    ):
        for shift, depth in _reflections(lines, at):
            weight = 1 / np.square(np.square(depth * cost))
            total += np.take(pixels, places + shift * stride, axis=0) * weight[:, None]
            weights += weight
            nearest = np.minimum(nearest, depth * cost)
    return total / weights[:, None], nearest


def _reflections(known: Mask, at: Array) -> Iterator[tuple[Array, Array]]:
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
