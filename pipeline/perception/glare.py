"""Evens out the light that fell on a garment when it was photographed."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, resize, shrink_to, size_of
from pipeline.core.masks import grown

SIDE, ROUNDS = 48, 4
EDGE = 0.035
"""A step in log brightness between neighbours that is a seam, fold or print as likely as light."""
MOST_GAIN = 0.3
"""The natural logarithm of the most that any part is brightened or darkened."""


def evened(picture: Pixels, mask: Mask) -> Array:
    """Without the broad rise and fall of light across the garment. Its middle brightness stays.

    The light is a quadratic surface, fitted to the gentle slopes only, so that blocks of colour stay.
    """
    small = np.log(cv2.cvtColor(shrink_to(picture, SIDE), cv2.COLOR_RGB2GRAY) + 12.0)
    inside = grown(resize(mask.astype(np.float32), size_of(small)) > 0.99, -1)
    x, y = np.meshgrid(*(np.linspace(-1, 1, side) for side in size_of(small)))
    planes = np.dstack([x, y, x * x, x * y, y * y, small])
    pairs = inside[1:] & inside[:-1], inside[:, 1:] & inside[:, :-1]
    steps = np.vstack([np.diff(planes, axis=axis)[both] for axis, both in enumerate(pairs)])
    if len(steps) < 4 * SIDE:
        return picture
    terms, slopes, weights = steps[:, :-1], steps[:, -1], np.zeros(5)
    for _ in range(ROUNDS):
        trust = 1 / (1 + ((slopes - terms @ weights) / EDGE) ** 2) ** 2
        weights = np.linalg.solve((terms.T * trust) @ terms + 0.01 * np.eye(5), (terms.T * trust) @ slopes)
    light = planes[..., :-1] @ weights
    gain = np.exp((np.median(light[inside]) - light).clip(-MOST_GAIN, MOST_GAIN)).astype(np.float32)
    return cv2.multiply(picture, resize(cv2.merge([gain] * 3), size_of(picture)), dtype=cv2.CV_8U)
