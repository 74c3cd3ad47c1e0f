"""The layout generator (the paper's G_L): which layer each pixel near the old clothes' edge belongs to.

The parser sees patches of about 3 centimetres. This sees pixels, and so decides what goes with the old
clothes, what stays, and which of the hair that the parser found really lies in front of them.
"""

from enum import IntEnum

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.core.arrays import Array, Labels, Pixels
from pipeline.core.tensors import boxed, resampled
from pipeline.networks.unet import UNet
from pipeline.perception.labels import CLOTHES, Label

FINEST = 9.0
"""The most pixels to a centimetre that it sees."""
REACHES = (0.5, 0.0, 0.3, 3.0)
"""The centimetres by which each `Stratum` may grow. Old clothes may most: a scrap of them shows at once."""
POOLED = 6
"""Pixels to each cell over which a layer's own colour is taken."""
TRUST, RULED_OUT = 2.0, 30.0
"""In logits: the head start of the parser's label, and the handicap of a layer that is nowhere near."""


class Stratum(IntEnum):
    """The layers of a photo that it tells apart."""

    BACKGROUND = 0
    HAIR = 1
    SKIN = 2
    CLOTHES = 3


CARRIED = len(Stratum)
"""Anything else, such as a bag or an earring. It stays as the parser has it."""
STRATUM_OF_LABEL = np.full(256, CARRIED, np.uint8)
STRATUM_OF_LABEL[[Label.BACKGROUND, Label.HAIR, Label.SKIN]] = Stratum.BACKGROUND, Stratum.HAIR, Stratum.SKIN
STRATUM_OF_LABEL[list(CLOTHES)] = Stratum.CLOTHES


class LayoutGenerator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(3 + 2 * len(Stratum), len(Stratum), (24, 40, 64, 80))

    def forward(self, planes: Tensor) -> Tensor:
        """`layout_planes` in 0..1, with even sides, to logits for each `Stratum`."""
        picture, parsed, near = planes.split([3, len(Stratum), len(Stratum)], dim=1)
        logits = self.unet(torch.cat([picture.sqrt() * 6 - 4, parsed, _unlikeness(picture, parsed)], dim=1))
        return logits.add_(parsed, alpha=TRUST).add_(near - 1, alpha=RULED_OUT)


def _unlikeness(picture: Tensor, parsed: Tensor) -> Tensor:
    """For each `Stratum`, how far each pixel is from its colour nearby, over how much that varies."""
    inside = boxed(F.avg_pool2d(parsed, POOLED, ceil_mode=True), 3).pow_(6)
    moments = F.avg_pool2d(torch.cat([picture, picture.square().sum(1, True)], 1), POOLED, ceil_mode=True)
    found = []
    for weight in inside.split(1, dim=1):
        sums = boxed(torch.cat([moments * weight, weight], dim=1), 5)
        sums += 0.01 * boxed(sums, 9)
        mean, squares = (sums[:, :4] / (sums[:, 4:] + 1e-9)).split([3, 1], dim=1)
        variance = (squares - mean.square().sum(1, True)).clamp_(min=0) + 0.002
        mean, variance = resampled(
            torch.cat([mean, variance], 1), (picture.shape[3], picture.shape[2])
        ).split([3, 1], 1)
        found.append(((picture - mean).square_().sum(1, True) / variance).log1p_())
    return 0.5 * torch.cat(found, dim=1)


def layout_planes(picture: Pixels, labels: Labels, cm: float) -> Array:
    """uint8: the photo; where the parser has each `Stratum`; and where each is within reach."""
    strata = cv2.LUT(labels, STRATUM_OF_LABEL)
    parsed = [(strata == stratum) * np.uint8(255) for stratum in Stratum]
    near = [within_reach(mask, reach * cm) for mask, reach in zip(parsed, REACHES, strict=True)]
    return cv2.merge([*cv2.split(picture), *parsed, *near])


def within_reach(values: Array, reach: float) -> Array:
    """The greatest of the uint8 values round each pixel."""
    return cv2.dilate(values, np.ones((2 * round(reach) + 1,) * 2, np.uint8))


def contested(planes: Array) -> Array:
    """The pixels that it decides: those within reach both of clothes and of another layer."""
    parsed, near = planes[..., 3 : 3 + len(Stratum)], planes[..., 3 + len(Stratum) :] > 0
    return near[..., Stratum.CLOTHES] & (near.sum(2, dtype=np.uint8) > 1) & parsed.any(2)
