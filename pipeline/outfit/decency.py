"""The app never undresses anyone: chest and pelvis are always under fabric or an opaque base layer.

The base layer goes over all painted skin and under all garments, so no garment or edit can uncover them.
"""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.masks import blurred, distance_to
from pipeline.paint.sprites import Sprite, box_around
from pipeline.perception.garment import Garment
from pipeline.person import Person

CHARCOAL = np.array([52.0, 53.0, 60.0])


def base_layer(shape: Array, person: Person, over: Garment | None = None) -> Sprite:
    """Plain opaque fabric. It takes the colour of the garment `over` it, unless that could pass for skin."""
    if not shape.any():
        return Sprite.nothing()
    colour = CHARCOAL if over is None or _like_skin(over.colour) else 0.85 * over.colour
    box = box_around(shape, 3)
    shade = 1 - 0.25 * np.exp(distance_to(~shape[box.slices]) / np.float32(-3 * person.body.cm))
    alpha = np.maximum(blurred(shape[box.slices], 0.7), shape[box.slices])
    lit = (colour * person.light.white).astype(np.float32)
    return Sprite(box, (shade[..., None] * lit).astype(np.uint8), alpha)


def _like_skin(colour: Array) -> bool:
    red, green, blue = colour
    return bool(red > blue + 8 and red >= green > 0.4 * red and blue > 0.25 * red)
