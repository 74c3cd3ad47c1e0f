"""From the parser's coarse logits to labels that follow the photo's own colours and edges."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, Pixels, Size, resize, shrink_to, size_of
from pipeline.core.masks import blurred, grown, islands
from pipeline.perception.colours import colour_bins, interior, likelihood, likeness
from pipeline.perception.labels import CLOTHES, Label

REFINE_SIDE = 768
RIVALS = (
    (Label.DRESS, Label.TOP, Label.SKIRT),
    (Label.SKIRT, Label.TROUSERS),
    (Label.OUTERWEAR, Label.TOP, Label.DRESS),
)
"""Labels that the parser takes for each other. A little of one beside much of another is doubted."""
LOOKALIKES = ((Label.TOP, Label.OUTERWEAR), (Label.SKIRT, Label.TROUSERS), (Label.SKIRT, Label.DRESS))
SAME_FABRIC = 0.93
SPECK = 0.0012
"""As a share of the picture."""


def chances_of(logits: Array) -> Array:
    chances = np.exp((logits - logits.max(0)).clip(-20))
    return chances / chances.sum(0)


def likeliest(chances: dict[int, Array], size: Size) -> Array:
    """Each pixel's label, from the chance of each label at any size."""
    labels, best = np.zeros(size[::-1], np.uint8), np.zeros(size[::-1], np.float32)
    for label, coarse in chances.items():
        chance = resize(coarse, size)
        labels[chance > best] = label
        np.maximum(best, chance, out=best)
    return labels


def label_pixels(canvas: Pixels, logits: Array) -> Array:
    chances = _settled(chances_of(logits))
    guide = shrink_to(canvas, REFINE_SIDE)
    colours = colour_bins(guide)
    coarse = cv2.resize(colours, size_of(chances[0]), interpolation=cv2.INTER_NEAREST_EXACT)
    _merge_lookalikes(chances, coarse)
    clear_of_clothes = 1 - blurred(chances[list(CLOTHES)].sum(0), 7)
    sharpened = {}
    for label in np.flatnonzero(chances.max((1, 2)) > 0.4):
        # Old clothes show between strands, so hair's colours are taken from the head.
        whole = blurred(chances[label], 3) * (clear_of_clothes if label == Label.HAIR else 1)
        typical = likelihood(coarse, interior(whole) + 0.002 * chances[label].clip(1e-4) ** 2)
        chance = resize(_despeckled(chances[label], label), size_of(guide)) * np.take(typical, colours)
        sharpened[label] = blurred(chance, 0.9)
    return likeliest(sharpened, size_of(canvas))


def _merge_lookalikes(chances: Array, colours: Array) -> None:
    """Two rival labels with the very same colours are one garment: the larger takes both, in place."""
    for pair in LOOKALIKES:
        small, large = sorted(pair, key=lambda label: chances[label].sum())
        masks = chances[small] > 0.5, chances[large] > 0.5
        if masks[0].any() and masks[1].any() and likeness(colours, *masks) > SAME_FABRIC:
            chances[large] += chances[small]
            chances[small] = 0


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
