"""The app never undresses anyone: chest and pelvis are always under fabric or an opaque base layer."""

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import polygon
from pipeline.masks import blurred, distance_to, grown
from pipeline.perception.body import CROTCH, HIP
from pipeline.perception.garment import Garment
from pipeline.perception.person import Person
from pipeline.sprites import Sprite, box_around

CHEST, PELVIS = (20.0, 33.0), (52.0, CROTCH + 4)
"""Levels."""
CHARCOAL = np.array([52.0, 53.0, 60.0])


def chest(person: Person) -> Array:
    body = person.body
    return polygon(body.trunk.outline(*CHEST, -1.2 * body.cm), size_of(person.face)) & ~person.face


def pelvis(person: Person) -> Array:
    return shorts(person, *PELVIS)


def shorts(person: Person, top: float, hem: float) -> Array:
    body, zones = person.body, person.zones
    seat = polygon(body.trunk.outline(top, CROTCH + 1), size_of(person.face))
    thighs = (zones.legs["left"] | zones.legs["right"]) & (zones.level > HIP) & (zones.level <= hem)
    return grown(seat | thighs, 1)


def base_layer(shape: Array, cm: float, over: Garment | None = None) -> Sprite:
    """Plain opaque fabric. It takes the colour of the garment `over` it, unless that could pass for skin."""
    colour = CHARCOAL
    if over is not None:
        pixels = over.outline.picture[::4, ::4][over.outline.parts[::4, ::4] > 0]
        red, green, blue = own = 0.85 * np.median(pixels, axis=0)
        colour = CHARCOAL if red > blue + 8 and red >= green > 0.4 * red and blue > 0.25 * red else own
    box = box_around(shape, 3)
    if box.empty or not shape.any():
        return Sprite.nothing()
    shade = 1 - 0.25 * np.exp(-distance_to(~shape[box.slices]) / (3 * cm))
    alpha = np.maximum(blurred(shape[box.slices], 0.7), shape[box.slices])
    return Sprite(box, (shade[..., None] * colour.astype(np.float32)).astype(np.uint8), alpha)
