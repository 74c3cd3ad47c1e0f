"""Names a garment's category from three opinions, which err on different garments.

The reader's own; a linear probe on the backbone's last layer, which the few real skirts and
dresses cannot overfit; and how far the hem lies below the armpits, which tells a dress from a top.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.core.arrays import Mask
from pipeline.core.geometry import Box, distance
from pipeline.networks.backbone import WIDTH
from pipeline.points import BOTTOMS, CATEGORIES, Category, Points

BANDS = (0.05, 0.5, 0.95)
"""Heights, as shares of the garment's, round which features are pooled."""
PROFILE_ROWS = 12
PROBE_WEIGHT, LENGTH_WEIGHT = 10.0, 12.0
WIDEST_BOTTOM = 2.1
"""Width over height. No skirt or pair of shorts among the training photos is wider."""
DRESS_LENGTH = 3.5
"""Neck to hem over neck to armpit, above which a dress is likelier than a top."""
SHORTEST_SHOP_DRESS = 2.3
"""Neck to hem over the chest's width, with some credit for flare. Shops show clothes on slim forms, which
makes a top as narrow as a dress that lies flat."""


def probe() -> nn.Linear:
    return nn.Linear(len(BANDS) * WIDTH + PROFILE_ROWS, len(CATEGORIES))


def describe(features: Tensor, mask: Tensor) -> Tensor:
    """The probe's input, from `(FEATURES, h, w)` and a boolean mask that covers the same square."""
    rows = mask.any(1).nonzero()[:, 0]
    top, height = int(rows[0]), int(rows[-1] - rows[0]) + 1
    cover = F.adaptive_avg_pool2d(mask[None].float(), features.shape[1])[0]
    heights = ((torch.arange(len(cover)) + 0.5) * len(mask) / len(cover) - top) / height
    weights = torch.stack(
        [cover * torch.exp(-(((heights - band) / 0.25) ** 2))[:, None] for band in BANDS]
    ).flatten(1)
    pooled = F.normalize(weights, p=1) @ features[-WIDTH:].float().flatten(1).T
    widths = F.adaptive_avg_pool1d(mask[top : top + height].sum(1)[None].float(), PROFILE_ROWS)[0]
    return torch.cat([pooled.flatten(), torch.log(widths / height + 0.05)])


def choose(reader_logits: Tensor, probe_scores: Tensor, points: Points, mask: Mask, shop: bool) -> Category:
    neck, armpit, hem = (
        (points[f"left_{name}"] + points[f"right_{name}"]) / 2 for name in ("neck", "armpit", "hem")
    )
    length = np.clip(
        np.log((distance(neck, hem) + 1) / (distance(neck, armpit) + 1) / DRESS_LENGTH), -0.35, 0.35
    )
    scores = reader_logits[: len(CATEGORIES)] + PROBE_WEIGHT * probe_scores
    width, height = Box.of_mask(mask).size
    if width > WIDEST_BOTTOM * height:
        scores[[CATEGORIES.index(name) for name in BOTTOMS]] = -torch.inf
    top, dress = CATEGORIES.index("top"), CATEGORIES.index("dress")
    if scores.argmax() in (top, dress):
        chest, skirt = (
            distance(points[f"left_{name}"], points[f"right_{name}"]) + 1 for name in ("armpit", "hem")
        )
        if shop and distance(neck, hem) / chest * np.sqrt(skirt / chest) < SHORTEST_SHOP_DRESS:
            return "top"
        return "dress" if scores[dress] - scores[top] + LENGTH_WEIGHT * length > 0 else "top"
    return CATEGORIES[int(scores.argmax())]
