"""A blur that takes nothing from outside a mask."""

import numpy as np

from pipeline.core.arrays import Array, Mask
from pipeline.core.masks import blurred


def blurred_within(values: Array, mask: Mask, sigma: float) -> Array:
    """float32, of `(H, W)` or `(H, W, C)` values."""
    weight = blurred(mask, sigma) + np.float32(1e-4)
    if values.ndim == 3:
        mask, weight = mask[..., None], weight[..., None]
    return blurred(values * mask, sigma) / weight
