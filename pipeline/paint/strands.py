"""Hair where it meets the clothes: a matte of its edge, and more of it behind the shoulders."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels, Mask, Pixels, size_of
from pipeline.core.geometry import mix, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.sprites import Sprite, blend, box_around
from pipeline.perception.labels import CLOTHES, any_of
from pipeline.perception.light import LUMA

INWARDS, OUTWARDS, BEHIND = 2.4, 2.5, 5.0
"""Centimetres: in from the labels' edge, and out, in which there are strands; and down behind clothes."""
TIPS, TIP_STEPS = 2.2, (0.4, 0.7, 1.0)
"""The centimetres of the longest made-up tip, and the shares of a tip at which it thins."""
BRIGHTNESS = (0.35, 1.7)
"""The range of a strand's brightness, over that of the hair nearby."""
CLEAR = (0.12, 0.85)
"""The layout generator's shares between which hair goes from absent to opaque."""


def hair_edge(canvas: Pixels, hair: Mask, share: Array, labels: Labels, hanging: Mask, cm: float) -> Sprite:
    """Its own colour and opacity, given the `share` of each pixel that is hair. `hanging` hair gains tips."""
    clothes = any_of(labels, *CLOTHES)
    near = grown(hair, OUTWARDS * cm) & grown(clothes, INWARDS * cm)
    if not near.any():
        return Sprite.nothing()
    box = box_around(near, 3 * cm)
    near, picture, alpha = near[box.slices], canvas[box.slices], ramp(share[box.slices], *CLEAR)
    pure, gap = grown(hair[box.slices], -0.3 * cm) & (alpha == 1), distance_to(clothes[box.slices]) / cm
    if not pure.any():
        return Sprite.nothing()
    clean = pure & (gap >= min(INWARDS, 0.7 * gap[pure].max()))
    own = spread(picture, clean, max(1, round(cm / 3))) + 1
    # The old clothes tint the hair that lies on them. Its brightness is kept where it is opaque.
    brightness = ((picture @ LUMA + 1) / (own @ LUMA)).clip(*BRIGHTNESS)
    untinted = own * mix(1, brightness, ramp(blurred(alpha, 0.8), 0.6, 1))[..., None]
    colours = mix(untinted, picture, (ramp(gap, INWARDS / 2, INWARDS) * (alpha == 1))[..., None])
    colours, alpha = _with_tips(
        colours.clip(0, 255).astype(np.uint8), alpha.astype(np.float32), pure & hanging[box.slices], cm
    )
    return Sprite(box, colours, alpha * near)


def _with_tips(colours: Pixels, alpha: Array, pure: Mask, cm: float) -> tuple[Pixels, Array]:
    """Straight hair goes on for a little, strand by strand: against clothes of its own colour, no tips show."""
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
