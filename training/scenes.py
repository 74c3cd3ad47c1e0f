"""Garment pictures to learn from: pattern-made and real, on floors, beds, backdrops and shop pages."""

import string
from functools import lru_cache

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.masks import blurred, grown
from pipeline.networks.reader import SIDE
from pipeline.paint.fill import fill_holes
from pipeline.paint.sprites import blend
from pipeline.points import Category
from pipeline.research.data import PhotoRow
from studio.flats.cuts import pick, random_cut
from studio.flats.pattern import Material
from studio.flats.prints import PRINTS, swatch
from studio.flats.render import Finish, Flat, render
from training import augment

Random = np.random.Generator
SIZE = (SIDE, SIDE)
SWATCH_PIXELS = 224


def pattern_made(category: Category, real: list[PhotoRow], rng: Random) -> Flat:
    """A random garment in real or printed fabric, photographed at home or for a shop."""
    u = rng.uniform
    shop = rng.random() < 0.45
    on_form = shop and rng.random() < 0.7
    finish = Finish(
        _fabrics(real, rng, shop),
        wrinkles=u(0.1, 0.6) if shop else u(0.3, 1.4),
        roundness=u(0.05, 0.35),
        seams=u(0.3, 1.3),
        crumple=u(0.05, 0.35) if shop else u(0.3, 1.1),
        keystone=0 if shop else rng.normal(0.02, 0.06),
        degrees=rng.normal(0, 0.7 if shop else 3.5),
        fill=u(0.8, 0.95),
        hanger=not on_form and rng.random() < 0.25,
    )
    flat = render(random_cut(category, rng, on_form), finish, SIZE, rng)
    ground = augment.plain_backdrop(rng, SIZE) if shop else floor(real, rng)
    return Flat(laid_on(ground, flat.picture, flat.alpha, rng, shop), flat.alpha, flat.parts, flat.points)


def laid_on(ground: Array, picture: Array, alpha: Array, rng: Random, shop: bool) -> Array:
    """A garment on a background, with its shadow and, at home, uneven light."""
    shadow = np.roll(blurred(alpha, rng.uniform(1, 6)), rng.integers(-3, 5, 2), axis=(0, 1))
    strength = rng.choice([0, 0, 0.15]) if shop else rng.uniform(0.1, 0.6)
    scene = blend((ground * (1 - strength * shadow[..., None])).astype(np.uint8), picture, alpha)
    if shop:
        return scene
    light = cv2.resize(
        rng.normal(0.95, 0.08, (3, 3)).astype(np.float32), size_of(scene), interpolation=cv2.INTER_CUBIC
    )
    return (scene * light[..., None]).clip(0, 255).astype(np.uint8)


def floor(real: list[PhotoRow], rng: Random) -> Array:
    """The floor, bed or wall of a real photo, without its garment."""
    return np.ascontiguousarray(np.rot90(_floor(real[rng.integers(len(real))]), rng.integers(4)))


def shop_page(picture: Array, free: Array, rng: Random) -> Array:
    """Prices, buttons, bars and colour chips, drawn where `free`."""
    page = picture.copy()
    for _ in range(rng.integers(4, 12)):
        x, y = (int(value) for value in rng.integers(-20, SIDE - 10, 2))
        colour = [
            int(value) for value in rng.choice(np.array([rng.integers(0, 255, 3), [20] * 3, [235] * 3]))
        ]
        kind = pick(rng, text=4, button=2, bar=1, chips=1)
        if kind == "chips":
            for step in range(4):
                cv2.circle(page, (x + 16 * step, y), 6, rng.integers(0, 255, 3).tolist(), -1, cv2.LINE_AA)
        elif kind != "text":
            corners = (
                ((0, y), (SIDE, y + 16))
                if kind == "bar"
                else ((x, y), (x + int(rng.integers(40, 130)), y + 20))
            )
            cv2.rectangle(page, *corners, colour, -1)
        words = "".join(rng.choice(list(string.ascii_letters + "   $.0123456789"), rng.integers(4, 22)))
        ink = (255, 255, 255) if kind in ("button", "bar") and sum(colour) < 450 else (25, 25, 25)
        cv2.putText(
            page, words, (x + 4, y + 14), int(rng.integers(4)), rng.uniform(0.25, 0.55), ink, 1, cv2.LINE_AA
        )
    return np.where(free[..., None], page, picture)


@lru_cache(maxsize=2048)
def _floor(row: PhotoRow) -> Array:
    photo, hole = resize(row.photo(), SIZE), grown(resize(row.mask().view(np.uint8), SIZE) > 0, 7)
    return fill_holes(photo, ~hole, hole, reach=400)


@lru_cache(maxsize=2048)
def _real_fabric(row: PhotoRow) -> Array:
    """The largest square of a real garment."""
    room = cv2.distanceTransform(np.pad(row.mask(), 1).view(np.uint8), cv2.DIST_C, 3)[1:-1, 1:-1]
    y, x = np.unravel_index(room.argmax(), room.shape)
    reach = max(2, int(0.75 * room.max()))
    return row.photo()[y - reach : y + reach, x - reach : x + reach]


def _fabric(real: list[PhotoRow], rng: Random, shop: bool) -> Array:
    if rng.random() < (0.45 if shop else 0.8):
        inner = int(SWATCH_PIXELS * rng.uniform(0.2, 0.36)) * 2
        square = resize(_real_fabric(real[rng.integers(len(real))]), (inner, inner))
        return np.pad(square, [((SWATCH_PIXELS - inner) // 2,) * 2] * 2 + [(0, 0)], "symmetric")
    name = "plain" if rng.random() < 0.4 else str(rng.choice(list(PRINTS)))
    colours = np.array([_colour(rng) for _ in range(3)])
    return swatch(name, colours, SWATCH_PIXELS, rng, int(rng.integers(4, 9 if name == "leaves" else 16)))


def _colour(rng: Random) -> Array:
    return rng.choice(
        [rng.uniform(15, 245, 3), np.full(3, rng.uniform(232, 255)), np.full(3, rng.uniform(12, 45))],
        p=[0.5, 0.27, 0.23],
    )


def _fabrics(real: list[PhotoRow], rng: Random, shop: bool) -> dict[Material, Array]:
    def solid(colour: Array) -> Array:
        return np.full((4, 4, 3), colour, np.uint8)

    main = _fabric(real, rng, shop)
    mean = main.mean((0, 1))
    inside = {"same": main, "reverse": 0.35 * main + 0.65 * (0.7 * mean + 60), "other": solid(_colour(rng))}
    return {
        "main": main,
        "sleeve": np.roll(main, SWATCH_PIXELS // 2, axis=1) if rng.random() < 0.92 else solid(_colour(rng)),
        "trim": [main, solid(0.95 * mean), solid(_colour(rng))][rng.choice(3, p=[0.6, 0.25, 0.15])],
        "inside": (inside[pick(rng, same=5, reverse=3, other=1.5)] * rng.uniform(0.6, 1.0)).astype(np.uint8),
        "label": solid(_colour(rng) if rng.random() < 0.7 else 0.85 * mean),
        "button": solid(_colour(rng)),
        "hanger": solid(_colour(rng) if rng.random() < 0.6 else np.array([170, 120, 70])),
    }
