"""Operations on boolean masks and soft mattes."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, resize, size_of

EDGE_SHARPNESS = 1.4
EXACT_BLUR = 3.0
"""A wider blur than this, in pixels, is done on a smaller copy."""


def grown(mask: Mask, radius: float) -> Array:
    """Dilate by a disc; a negative radius erodes."""
    if radius < 0:
        return ~grown(~mask, -radius)
    if radius > 8:
        return distance_to(mask) <= radius
    width = 2 * round(radius) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
    return cv2.dilate(mask.view(np.uint8), disc).view(bool)


def opened(mask: Mask, radius: float) -> Array:
    """The mask without whatever is thinner than a disc."""
    return grown(grown(mask, -radius), radius)


def closed(mask: Mask, radius: float) -> Array:
    """The mask with every gap that is thinner than a disc filled."""
    return grown(grown(mask, radius), -radius)


def distance_to(mask: Mask) -> Array:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def blurred(values: Array, sigma: float) -> Array:
    """Gaussian blur, as float32, in a time that does not grow with `sigma`."""
    values = values.astype(np.float32, copy=False)
    if sigma <= EXACT_BLUR:
        return cv2.GaussianBlur(values, (0, 0), sigma)
    width, height = size_of(values)
    step = int(sigma / 1.5)
    small = resize(values, (max(1, width // step), max(1, height // step)))
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), (width, height))


def smooth_edged(mask: Mask, sigma: float) -> Array:
    """A float32 matte whose edge is as sharp as a photo's, but runs straight over about `sigma` pixels."""
    return np.clip((blurred(mask, sigma) - 0.5) * (EDGE_SHARPNESS * sigma) + 0.5, 0, 1)


def islands(mask: Mask) -> tuple[Array, Array]:
    """Each pixel's island number, 0 outside the mask, and each island's area, 0 for number 0."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA].copy()
    areas[0] = 0
    return numbers, areas


def large_islands(mask: Mask, share: float = 1.0) -> Array:
    """The islands with at least `share` of the largest one's area."""
    numbers, areas = islands(mask)
    return np.take(areas >= max(1, share * areas.max()), numbers)


def touching(mask: Mask, seed: Array) -> Array:
    """The islands of `mask` that overlap `seed`."""
    numbers, areas = islands(mask)
    hit = np.zeros(len(areas), bool)
    hit[numbers[seed & mask]] = True
    return np.take(hit, numbers)


def holes(mask: Mask) -> Array:
    """What a mask wholly surrounds."""
    numbers = islands(np.pad(~mask, 1, constant_values=True))[0]
    return (numbers != numbers[0, 0])[1:-1, 1:-1] & ~mask


def refined(matte: Array, photo: Pixels, radius: int) -> Array:
    """Move a float32 matte's edges onto the photo's, by the guided filter (He et al. 2013)."""
    return cv2.ximgproc.guidedFilter(photo, matte, radius, 60.0)
