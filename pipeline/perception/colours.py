"""Which colours are typical of a region of one photo. They place an edge more finely than a network does."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from pipeline.core.arrays import Array, Pixels

BINS = 20


def colour_bins(picture: Pixels) -> Array:
    """Each pixel's cell in a grid over Lab, finer in hue than in lightness."""
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.int32)
    light, a, b = (
        lab[..., 0] * BINS // 256,
        *(((lab[..., axis] - 128) // 5 + BINS // 2 - 1).clip(0, BINS - 1) for axis in (1, 2)),
    )
    return (light * BINS + a) * BINS + b


def likelihood(colours: Array, weights: Array) -> Array:
    """How typical each colour is of the weighted pixels, from 0 to 1."""
    density = _density(colours, weights)
    return ((density + 1e-5) / (density + 3e-3)).astype(np.float32)


def evidence(colours: Array, first: Array, second: Array) -> Array:
    """The logarithm of the odds, by its colour, that each pixel belongs with one region and not another."""
    odds = (_density(colours, first) + 1e-4) / (_density(colours, second) + 1e-4)
    return np.take(np.log(odds).astype(np.float32), colours)


def interior(share: Array) -> Array:
    """Weights that fall away sharply where a blurred mask is not whole."""
    return np.square(np.square(np.square(share.clip(0.05))))


def likeness(colours: Array, first: Array, second: Array) -> float:
    """The Bhattacharyya coefficient of two regions' colours: 1 if they are the same."""
    return float(np.sqrt(_density(colours, first) * _density(colours, second)).sum())


def unlikeness(picture: Pixels, sample: Array) -> Array:
    """How far each pixel's hue is from that of the sampled pixels as bright as it, in standard deviations."""
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.float32)
    known = lab[sample][:: max(1, int(sample.sum()) // 2000)]
    light, (darkest, lightest) = lab[..., 0], np.percentile(known[:, 0], [1, 99.5])
    squares = np.square(np.maximum(darkest - light, light - lightest).clip(0) / 8)
    for axis in (1, 2):
        trend = np.linalg.lstsq(np.vander(known[:, 0] / 255, 3), known[:, axis], rcond=1e-3)[0]
        expected = [np.polyval(trend, at.clip(darkest, lightest) / 255) for at in (light, known[:, 0])]
        squares += np.square((lab[..., axis] - expected[0]) / ((known[:, axis] - expected[1]).std() + 0.8))
    return np.sqrt(squares)


def _density(colours: Array, weights: Array) -> Array:
    counts = np.bincount(colours.ravel(), weights.ravel(), BINS**3)
    return gaussian_filter(counts.reshape(BINS, BINS, BINS), (1.2, 0.6, 0.6)).ravel() / counts.sum()
