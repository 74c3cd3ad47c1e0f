"""Makes new hair look like the hair in the photo: lit from the same places, greying where it does, as crisp.

Their own hair is the best record of how hair looks in that light and through that lens.
"""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels, Size, resize, size_of
from pipeline.core.geometry import Box, ramp
from pipeline.core.masks import blurred, distance_to, grown
from pipeline.hair.blurring import blurred_within
from pipeline.paint.fill import spread
from pipeline.perception.light import LUMA

BREADTH = 1.3
"""Centimetres: the blur that leaves the light and drops the locks."""
REACH = (1.5, 9.0)
"""Centimetres from their own hair, over which it stops counting."""
LIGHT, TINT, MOST_GAIN = 0.65, 0.6, 0.55
"""How much of the difference in brightness and in colour is made up, and its greatest logarithm."""
FLOOR = 14
"""8-bit levels that are added before a logarithm, so that the noise of black hair counts for little."""
BANDS = (0.07, 0.3)
"""Centimetres: the blurs that take away strands, and locks."""
MOST_BOOST = (1.3, 0.5)
LEAST_HAIR = 12
"""Square centimetres."""


@dataclass(frozen=True, eq=False)
class Likeness:
    pattern: Array
    """The logarithm of their hair's broad colour over its mean, with a cell to a centimetre."""
    trust: Array
    contrasts: tuple[float, ...]
    """In each of the `BANDS`."""


def read_likeness(picture: Pixels, hair: Array, cm: float) -> Likeness | None:
    """`hair` is a mask of where it is solid. None if there is too little."""
    if hair.sum() < LEAST_HAIR * cm**2:
        return None
    size = _cells(size_of(picture), cm)
    pattern, known = _pattern(picture, hair, size)
    part = Box.of_mask(hair).slices
    grey = cv2.cvtColor(picture[part], cv2.COLOR_RGB2GRAY)
    contrasts = _contrasts(_details(grey, hair[part], cm), grey, hair[part])
    return Likeness(pattern, ramp(distance_to(known), *REACH[::-1]), contrasts)


def likened(
    pictures: list[Array], alpha: Array, box: Box, whole: Size, own: Likeness, cm: float, own_colour: bool
) -> list[Array]:
    """The opaque RGBA layers of a cut, in `box` of a picture of size `whole`. `alpha` is the first's."""
    solid = grown(alpha > 200, -1)
    if solid.sum() < LEAST_HAIR * cm**2:
        return pictures
    size = _cells(box.size, cm)
    wanted, trust = (resize(_within(values, box, whole), size) for values in (own.pattern, own.trust))
    pattern, known = _pattern(pictures[0], solid, size)
    change = (wanted - pattern) * trust[..., None]
    light = (change @ LUMA)[..., None]
    gain = LIGHT * light + TINT * own_colour * (change - light)
    gain -= 0.5 * gain[known].mean(0) if own_colour else gain[known].mean(0)
    gains = cv2.convertScaleAbs(
        np.exp(np.pad(gain.clip(-MOST_GAIN, MOST_GAIN), ((0, 0), (0, 0), (0, 1)))), alpha=128
    )
    gains = cv2.resize(gains, box.size)
    front, *others = (cv2.multiply(picture, gains, scale=1 / 128) for picture in pictures)
    return [_crisper(front, solid, alpha > 60, own, cm), *others]


def _crisper(picture: Array, solid: Array, seen: Array, own: Likeness, cm: float) -> Array:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY)
    details = _details(grey, seen, cm)
    boosts = np.clip(np.divide(own.contrasts, _contrasts(details, grey, solid)) - 1, 0, MOST_BOOST)
    added = sum(detail * np.float32(boost) for detail, boost in zip(details, boosts, strict=True))
    gain = cv2.convertScaleAbs((1 + added / (grey + np.float32(FLOOR))).clip(0.45), alpha=100)
    return cv2.multiply(picture, cv2.merge([gain, gain, gain, np.full_like(gain, 100)]), scale=1 / 100)


def _details(grey: Array, hair: Array, cm: float) -> list[Array]:
    """What each blur takes away. Only hair is averaged, so its edge is no detail."""
    levels = [grey.astype(np.float32)]
    for band in BANDS:
        levels.append(blurred_within(grey, hair, max(0.9, band * cm)))
    return [(finer - coarser) * hair for finer, coarser in pairwise(levels)]


def _contrasts(details: list[Array], grey: Array, hair: Array) -> tuple[float, ...]:
    level = grey[hair].mean() + FLOOR
    return tuple(float(np.abs(detail[hair]).mean() / level) + 1e-4 for detail in details)


def _pattern(picture: Pixels, hair: Array, size: Size) -> tuple[Array, Array]:
    """It goes on smoothly beyond the cells that hold hair, which are returned too."""
    cover = resize(hair.astype(np.float32), size)
    sums = resize(cv2.copyTo(picture, hair.view(np.uint8)), size)[..., :3]
    known = cover > min(0.25, cover.max() / 2)
    colours = np.log(blurred(sums, BREADTH) / (blurred(cover, BREADTH)[..., None] + 1e-4) + FLOOR)
    return blurred(spread(colours - colours[known].mean(0), known), 0.7), known


def _cells(size: Size, cm: float) -> Size:
    return max(2, round(size[0] / cm)), max(2, round(size[1] / cm))


def _within(values: Array, box: Box, whole: Size) -> Array:
    """The part of a small map of the whole picture that a box covers."""
    finer = cv2.resize(values, None, fx=4, fy=4)
    return finer[box.scaled(finer.shape[1] / whole[0]).grown(1, 1).within(size_of(finer)).slices]
