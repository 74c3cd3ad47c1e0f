"""From the parser's coarse logits to labels that follow the photo's own colours and edges."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from pipeline.arrays import Array, resize, shrink_to, size_of
from pipeline.masks import blurred, grown, islands
from pipeline.perception.labels import CLOTHES, Label

REFINE_SIDE = 768
RIVALS = (
    (Label.DRESS, Label.TOP, Label.SKIRT),
    (Label.SKIRT, Label.TROUSERS),
    (Label.OUTERWEAR, Label.TOP, Label.DRESS),
)
"""Labels that the parser takes for each other. A little of one beside much of another is doubted."""
BINS = 20
SPECK = 0.0012
"""As a share of the picture."""


def label_pixels(canvas: Array, logits: Array) -> Array:
    chances = np.exp(logits - logits.max(0))
    chances = _settled(chances / chances.sum(0))
    guide = shrink_to(canvas, REFINE_SIDE)
    colours = _colour_bins(guide)
    coarse = cv2.resize(colours, size_of(chances[0]), interpolation=cv2.INTER_NEAREST_EXACT)
    clear_of_clothes = 1 - blurred(chances[list(CLOTHES)].sum(0), 7)
    labels, best = np.zeros(canvas.shape[:2], np.uint8), np.zeros(canvas.shape[:2], np.float32)
    for label in np.flatnonzero(chances.max((1, 2)) > 0.4):
        # Old clothes show between strands, so hair's colours are taken from the head.
        interior = blurred(chances[label], 3) * (clear_of_clothes if label == Label.HAIR else 1)
        typical = _likelihood(coarse, interior**8 + 0.002 * chances[label] ** 2)
        chance = resize(_despeckled(chances[label], label), size_of(guide)) * np.take(typical, colours)
        chance = resize(blurred(chance, 0.9), size_of(canvas))
        np.copyto(labels, np.uint8(label), where=chance > best)
        np.maximum(best, chance, out=best)
    return labels


def _despeckled(chance: Array, label: int) -> Array:
    """A garment is never a speck: rule it out away from its larger patches."""
    if label not in CLOTHES:
        return chance
    numbers, areas = islands(chance > 0.3)
    near = grown(np.take(areas > SPECK * chance.size, numbers), 4)
    return chance * near


def _settled(chances: Array) -> Array:
    """Shift each pixel's chance among rival labels towards those that the whole picture supports."""
    for rivals in RIVALS:
        group = chances[list(rivals)]
        support = (group * group * group).sum((1, 2))
        shifted = group * np.minimum(1, support / (0.3 * support.max() + 1e-6))[:, None, None] + 1e-9
        chances[list(rivals)] = shifted * (group.sum(0) / shifted.sum(0))
    return chances


def _colour_bins(picture: Array) -> Array:
    """Each pixel's cell in a grid over Lab, finer in hue than in lightness."""
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).astype(np.int32)
    light, a, b = (
        lab[..., 0] * BINS // 256,
        *(((lab[..., axis] - 128) // 5 + BINS // 2 - 1).clip(0, BINS - 1) for axis in (1, 2)),
    )
    return (light * BINS + a) * BINS + b


def _likelihood(colours: Array, weights: Array) -> Array:
    """How typical each colour is of the weighted pixels, from 0 to 1."""
    counts = np.bincount(colours.ravel(), weights.ravel(), BINS**3)
    density = gaussian_filter(counts.reshape(BINS, BINS, BINS), (1.2, 0.6, 0.6)).ravel() / counts.sum()
    return ((density + 1e-5) / (density + 3e-3)).astype(np.float32)
