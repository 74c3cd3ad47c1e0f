"""The layout generator (the paper's G_L): which layer each pixel near the old clothes' edge belongs to.

The parser sees patches of about 3 centimetres. This sees pixels, and so decides what goes with the old
clothes, what stays, and how much of each pixel is hair that lies in front.
"""

from enum import IntEnum

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from pipeline.core.arrays import Array, Labels, Pixels
from pipeline.networks.unet import UNet
from pipeline.perception.labels import Label

FINEST, REACH = 9.0, 2.5
"""The most pixels to a centimetre that it sees, and the centimetres by which it may move an edge."""
TRUST, RULED_OUT = 2.0, 30.0
"""In logits: the head start of the parser's label, and the handicap of a layer that is nowhere near."""


class Stratum(IntEnum):
    """The layers of a photo that it tells apart."""

    BACKGROUND = 0
    HAIR = 1
    SKIN = 2
    UPPER = 3
    LOWER = 4


CARRIED = len(Stratum)
"""Anything else, such as a bag or an earring. It stays as the parser has it."""
STRATUM_OF_LABEL = np.full(256, CARRIED, np.uint8)
STRATUM_OF_LABEL[[Label.BACKGROUND, Label.HAIR, Label.SKIN]] = Stratum.BACKGROUND, Stratum.HAIR, Stratum.SKIN
STRATUM_OF_LABEL[[Label.TOP, Label.OUTERWEAR, Label.DRESS]] = Stratum.UPPER
STRATUM_OF_LABEL[[Label.SKIRT, Label.TROUSERS]] = Stratum.LOWER


class LayoutGenerator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(3 + len(Stratum), len(Stratum), (24, 40, 64, 80))

    def forward(self, planes: Tensor) -> Tensor:
        """`layout_planes` in 0..1, with even sides, to logits for each `Stratum`."""
        picture, parsed, near = planes.split([3, len(Stratum), len(Stratum)], dim=1)
        logits = self.unet(torch.cat([picture.sqrt() * 6 - 4, parsed], dim=1))
        return logits.add_(parsed, alpha=TRUST).add_(near - 1, alpha=RULED_OUT)


def layout_planes(picture: Pixels, labels: Labels, cm: float) -> Array:
    """uint8: the photo; where the parser has each `Stratum`; and where each is within reach."""
    strata = cv2.LUT(labels, STRATUM_OF_LABEL)
    parsed = [(strata == stratum) * np.uint8(255) for stratum in Stratum]
    return cv2.merge([*cv2.split(picture), *parsed, *(within_reach(mask, cm) for mask in parsed)])


def within_reach(values: Array, cm: float) -> Array:
    """The greatest of the uint8 values round each pixel."""
    return cv2.dilate(values, np.ones((2 * round(REACH * cm) + 1,) * 2, np.uint8))


def contested(planes: Array) -> Array:
    """The pixels that it decides: those within reach both of clothes and of another layer."""
    parsed, near = planes[..., 3 : 3 + len(Stratum)], planes[..., 3 + len(Stratum) :] > 0
    clothes = near[..., Stratum.UPPER] | near[..., Stratum.LOWER]
    return clothes & (near.sum(2, dtype=np.uint8) > 1) & parsed.any(2)
