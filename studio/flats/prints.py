"""Fabrics drawn from a few colours. Each is a square swatch, `SWATCH` centimetres wide, that tiles."""

from collections.abc import Callable

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import SUBPIXEL_BITS, fixed_point, ramp, transformed
from pipeline.core.masks import blurred
from studio.flats.pattern import oval

SWATCH = 60
Random = np.random.Generator


def swatch(name: str, colours: Array, pixels: int, rng: Random, repeats: int = 12) -> Array:
    """`colours` is `(3, 3)`: the ground and two inks. `repeats` is the motifs to a side."""
    canvas = np.full((pixels, pixels, 3), colours[0], np.uint8)
    PRINTS[name](canvas, colours, repeats, rng)
    yarn = blurred(rng.standard_normal((pixels, pixels), np.float32), 0.6)[..., None]
    return (canvas * (1 + 0.035 * yarn) + 2 * yarn).clip(0, 255).astype(np.uint8)


def _bands(pixels: int, repeats: int, start: float, width: float) -> Array:
    phase = (np.arange(pixels) * repeats / pixels - start) % 1
    edge = 0.8 * repeats / pixels
    return ramp(np.abs(phase - 0.5), width / 2 + edge, width / 2 - edge)


def _ink(canvas: Array, cover: Array, colour: Array) -> None:
    canvas[:] = canvas + (colour.astype(np.float32) - canvas) * cover[..., None]


def _shape(canvas: Array, outline: Array, colour: Array) -> None:
    for shift in np.stack(np.meshgrid(*[(-1, 0, 1)] * 2), axis=-1).reshape(-1, 2) * len(canvas):
        cv2.fillPoly(canvas, [fixed_point(outline + shift)], colour.tolist(), cv2.LINE_AA, SUBPIXEL_BITS)


def _scattered(pixels: int, repeats: int, jitter: float, rng: Random) -> Array:
    x, y = np.meshgrid(np.arange(repeats), np.arange(repeats))
    cells = np.stack([x + y % 2 / 2, y], axis=-1).reshape(-1, 2)
    return (cells + rng.normal(0, jitter, cells.shape)) * pixels / repeats


def _petal(centre: Array, size: float, slim: float, degrees: float) -> Array:
    turn = cv2.getRotationMatrix2D((0, 0), degrees, size)
    outline = oval(0.55, 0, 0.5, slim)
    outline[:, 1] *= np.sin(np.pi * np.clip(outline[:, 0] / 1.15, 0, 1)) ** 0.5
    return transformed(outline, turn) + centre


def _plain(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    _ink(canvas, 0.06 * rng.random(canvas.shape[:2]), colours[1])


def _stripes(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    _ink(canvas, _bands(len(canvas), repeats, 0, 0.42)[:, None], colours[1])
    _ink(canvas, _bands(len(canvas), repeats, 0, 0.12)[:, None], colours[2])


def _pinstripes(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    _ink(canvas, _bands(len(canvas), 2 * repeats, 0, 0.3)[None], colours[1])


def _check(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    for colour, start, width, strength in ((colours[1], 0, 0.46, 0.55), (colours[2], 0.5, 0.07, 0.65)):
        cover = strength * _bands(len(canvas), repeats, start, width)
        _ink(canvas, cover[:, None], colour)
        _ink(canvas, cover[None], colour)


def _denim(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    slubs = cv2.GaussianBlur(rng.standard_normal(canvas.shape[:2], np.float32), (0, 0), 0.5, sigmaY=3)
    wear = blurred(rng.standard_normal(canvas.shape[:2], np.float32), len(canvas) / 16)
    _ink(canvas, (0.2 + 0.35 * slubs + 0.035 * wear / wear.std()).clip(0, 1), colours[1])


def _dots(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    radius = 0.2 * len(canvas) / repeats
    for x, y in _scattered(len(canvas), repeats, 0, rng):
        _shape(canvas, oval(x, y, radius, radius), colours[1])


def _leaves(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    size = len(canvas) / repeats
    for index, root in enumerate(_scattered(len(canvas), repeats, 0.12, rng)):
        degrees = rng.uniform(0, 360)
        stem = np.array([np.cos(np.radians(degrees)), -np.sin(np.radians(degrees))]) * size
        for step in np.linspace(-0.45, 0.3, 5):
            for turn in (-42, 42):
                _shape(
                    canvas,
                    _petal(root + stem * step, size * (0.36 - 0.2 * step), 0.15, degrees + turn),
                    colours[1 + index % 2],
                )


def _flowers(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    cell = len(canvas) / repeats
    for centre in _scattered(len(canvas), repeats, 0.13, rng):
        size, start = cell * rng.uniform(0.24, 0.42), rng.uniform(0, 360)
        for degrees in (start, start + 150):
            _shape(canvas, _petal(centre, 1.7 * size, 0.14, degrees), (0.6 * colours[2] + 0.4 * colours[0]))
        for degrees in start + np.arange(6) * 60:
            _shape(canvas, _petal(centre, size, 0.3, degrees), colours[1])
        _shape(canvas, oval(centre[0], centre[1], 0.22 * size, 0.22 * size), colours[2])


def _sunset(canvas: Array, colours: Array, repeats: int, rng: Random) -> None:
    """One chest print: a banded sun above a word."""
    unit = len(canvas) / SWATCH
    y, x = np.mgrid[: len(canvas), : len(canvas)] / unit - np.array([26, SWATCH / 2])[:, None, None]
    disc = ramp(np.hypot(x, y), 9.1, 8.9) * np.where(y > 0, ramp(y % 2.2, 0.1 * y, 0.1 * y + 0.15), 1)
    _ink(canvas, disc, colours[1])
    _ink(canvas, disc * ramp(y, -6, 7), colours[2])
    word, font, weight = "SUNDAY", cv2.FONT_HERSHEY_DUPLEX, max(1, round(0.45 * unit))
    width = cv2.getTextSize(word, font, 0.16 * unit, weight)[0][0]
    corner = ((len(canvas) - width) // 2, round(41 * unit))
    cv2.putText(canvas, word, corner, font, 0.16 * unit, colours[2].tolist(), weight, cv2.LINE_AA)


PRINTS: dict[str, Callable[[Array, Array, int, Random], None]] = {
    "plain": _plain, "stripes": _stripes, "pinstripes": _pinstripes, "check": _check, "denim": _denim,
    "dots": _dots, "leaves": _leaves, "flowers": _flowers, "sunset": _sunset,
}  # fmt: skip
