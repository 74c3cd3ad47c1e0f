"""Hair where it meets the clothes: a matte of its edge, and more of it behind the shoulders."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels, Mask, Pixels, size_of
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.sprites import Sprite, blend, box_around
from pipeline.perception.labels import CLOTHES, any_of

INWARDS, OUTWARDS, BEHIND = 1.0, 1.6, 5.0
"""Centimetres: each way from the labels' edge, in which strands are looked for; and down behind clothes."""
TIPS, TIP_STEPS = 1.6, (0.4, 0.7, 1.0)
"""The centimetres of the longest made-up tip, and the shares of a tip at which it thins."""
DISTINCT = (1.5, 3.5)
"""Hair's distance from the clothes' colour, over their own variation, at which colour begins to count."""


def hair_edge(canvas: Pixels, hair: Mask, labels: Labels, hanging: Mask, cm: float) -> Sprite:
    """Its own colour and opacity. Each pixel is taken for a blend of the hair and the clothes nearby."""
    near = grown(hair, OUTWARDS * cm) & grown(any_of(labels, *CLOTHES), 2 * INWARDS * cm)
    if not near.any():
        return Sprite.nothing()
    box = box_around(near, 3 * cm)
    hair, near, picture = hair[box.slices], near[box.slices], canvas[box.slices].astype(np.float32)
    inside, outside = distance_to(~hair) / cm, distance_to(hair) / cm
    if inside.max() <= INWARDS or outside.max() <= OUTWARDS:
        return Sprite.nothing()
    step = max(1, round(cm / 3))
    own, behind = spread(picture, inside > INWARDS, step), spread(picture, outside > 0.6 * OUTWARDS, step)
    squares = np.square(picture - blurred(picture, 0.8 * cm)).sum(2)
    noise = np.sqrt(spread(squares, outside > OUTWARDS, step).clip(0)) + 12
    apart = own - behind
    contrast = np.sqrt(np.square(apart).sum(2)) + 1
    by_colour = ramp(((picture - behind) * apart).sum(2) / contrast**2, 0.12, 0.8)
    by_colour = np.maximum(by_colour * ramp(outside, OUTWARDS, 0.3), ramp(inside, 0.4, 1.5 * INWARDS))
    alpha = mix(ramp(inside - outside, -0.1, 0.45), by_colour, ramp(contrast / noise, *DISTINCT))
    colours = mix(own, picture, ramp(np.minimum(alpha, 0.6 + inside), 0.5, 1)[..., None])
    colours, alpha = _with_tips(
        colours.clip(0, 255).astype(np.uint8), alpha.astype(np.float32), hair & hanging[box.slices], cm
    )
    return Sprite(box, colours, alpha * near)


def _with_tips(colours: Pixels, alpha: Array, pure: Mask, cm: float) -> tuple[Pixels, Array]:
    """Straight hair goes on a little, strand by strand: on clothes of its own colour, no tips show."""
    grey = blurred(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), 0.1 * cm)
    by_x, by_y = (cv2.Sobel(grey, cv2.CV_32F, x, 1 - x) * grown(pure, -2) for x in (1, 0))
    sideways, mixed, upright = (blurred(product, 1.5 * cm) for product in (by_x**2, by_x * by_y, by_y**2))
    straight = ramp(sideways / (sideways + upright + 1e-3), 0.6, 0.8) * grown(pure, TIPS * cm)
    slant = (-mixed / (sideways + 1e-3)).clip(-0.6, 0.6)
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size_of(alpha)))
    noise = np.random.default_rng(0).standard_normal((1, alpha.shape[1]), np.float32)
    fine, locks = (blurred(noise, width) for width in (max(0.6, 0.07 * cm), 0.35 * cm))
    lengths = (
        TIPS * cm * straight * (0.4 + 0.2 * fine / fine.std() + 0.22 * locks / locks.std()).clip(0.03, 1)
    )
    own, tips = alpha, np.zeros_like(alpha)
    for share in TIP_STEPS:
        places = [(x - share * lengths * slant).astype(np.float32), (y - share * lengths).astype(np.float32)]
        tips += cv2.remap(own, places[0], places[1], cv2.INTER_LINEAR) / len(TIP_STEPS)
    above = cv2.remap(colours, places[0], places[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return blend(above, colours, ramp(own, 0.3, 0.9)), np.maximum(own, tips)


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
