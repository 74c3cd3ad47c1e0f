"""Hair where it meets the clothes: a matte of its edge, and more of it behind the shoulders."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels, Mask, Pixels
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, grown
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.sprites import Sprite, box_around
from pipeline.perception.labels import CLOTHES, any_of

INWARDS, OUTWARDS, BEHIND = 1.0, 2.5, 5.0
"""Centimetres: in from the labels' edge, and out, in which there are strands; and down behind clothes."""
CLEAR = (0.12, 0.85)
"""The layout generator's shares between which hair goes from absent to opaque."""


def hair_edge(canvas: Pixels, hair: Mask, share: Array, labels: Labels, cm: float) -> Sprite:
    """Its own colour and opacity, given the `share` of each pixel that is hair."""
    near = grown(hair, OUTWARDS * cm) & grown(any_of(labels, *CLOTHES), 2 * INWARDS * cm)
    if not near.any():
        return Sprite.nothing()
    box = box_around(near, 3 * cm)
    near, picture, alpha = near[box.slices], canvas[box.slices], ramp(share[box.slices], *CLEAR)
    pure = grown(hair[box.slices], -0.3 * cm) & (alpha == 1)
    if not pure.any():
        return Sprite.nothing()
    own = spread(picture, pure, max(1, round(cm / 3)))
    colours = mix(own, picture, ramp(blurred(alpha, 0.8), 0.6, 1)[..., None])
    return Sprite(box, colours.clip(0, 255).astype(np.uint8), (alpha * near).astype(np.float32))


def hair_behind(canvas: Pixels, hair: Mask, labels: Labels, cm: float) -> Sprite:
    """Hair that ends at the old clothes goes on behind them, in case the new ones sit lower."""
    down = np.ones((round(BEHIND * cm) + 1, 1), np.uint8)
    thick = grown(hair, -0.4 * cm)
    hidden = cv2.dilate(thick.view(np.uint8), down, anchor=(0, len(down) - 1)).view(bool) & ~thick
    hidden &= any_of(labels, *CLOTHES) | hair
    if not hidden.any():
        return Sprite.nothing()
    box = box_around(hidden, BEHIND * cm)
    colours = fill_holes(canvas[box.slices], thick[box.slices], grown(hidden[box.slices], 3), BEHIND * cm)
    return Sprite(box, colours, blurred((hidden | thick)[box.slices], 0.15 * cm + 0.5))
