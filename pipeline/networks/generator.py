"""The image generator (the paper's G_I), for try-on and for hair.

It corrects a guess: the brightness of new fabric and of made-up skin, and the colours of whatever else was
made up. It works on a small copy. Each change reaches the full-size pixels through that layer's own matte, so
prints and edges stay sharp.
"""

from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from pipeline.core.arrays import Array, Labels, Mask, Size
from pipeline.core.geometry import Box
from pipeline.core.tensors import boxed, resampled, to_picture, to_tensor
from pipeline.networks.unet import UNet
from pipeline.paint.complexion import WARMTH
from pipeline.paint.sprites import box_around
from pipeline.perception.labels import Label

SHEEN = 0.07
"""Folds show even on black fabric, as if it were this much brighter."""
MOST_GAIN, BRIGHTEST_SKIN, DARKEST_SKIN = 0.25, 0.12, 0.25
"""The shares by which fabric may change its brightness, and by which skin may gain and lose."""
MOST_PIXELS, FINEST = 110_000, 4.2
"""The size of the small copy, and the most pixels to a centimetre in it."""
CONTEXT = 5.0
"""Centimetres round the changes that it sees."""
SHADING_RANGE = 1.2
"""The span of the natural logarithm of shading that its plane holds."""


class Kind(IntEnum):
    """The classes of a layout."""

    BACKGROUND = 0
    SKIN = 1
    HAIR = 2
    OTHER = 3


KIND_OF_LABEL = np.full(256, Kind.OTHER, np.uint8)
KIND_OF_LABEL[[Label.BACKGROUND, Label.SKIN, Label.HAIR]] = Kind.BACKGROUND, Kind.SKIN, Kind.HAIR


class Guess(NamedTuple):
    """Batches `(B, C, H, W)` in 0..1."""

    picture: Tensor
    fabric: Tensor
    """The warped garments' own alpha."""
    painted: Tensor
    layout: Tensor
    """Background, skin and hair. As in the paper, the garment's class is left out."""
    body: Tensor
    """The fitted body's `surface_map`."""
    shading: Tensor
    """Of the fabric, as its normals give it: a `shading_plane`."""


class Change(NamedTuple):
    fabric: Tensor
    skin: Tensor
    """The shares by which they are brightened."""
    colour: Tensor


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(13, 5, (32, 56, 80, 112, 128))

    def forward(self, guess: Guess) -> Change:
        folds = 8 * (guess.shading - boxed(guess.shading, 9))
        output = self.unet(torch.cat([guess.picture * 4 - 2, *guess[1:-1], folds], dim=1))
        fabric, skin, colour = output.split([1, 1, 3], dim=1)
        # Skin that is made much brighter glows, and turns yellow once its red is full.
        headroom = (1 / guess.picture[:, :1].clamp(min=0.5) - 1).clamp_(0.02, BRIGHTEST_SKIN)
        skin, most = 0.2 * boxed(skin, 3), torch.where(boxed(skin, 3) > 0, headroom, DARKEST_SKIN)
        return Change(MOST_GAIN * torch.tanh(fabric), most * torch.tanh(skin / most), 0.2 * colour)


def shading_plane(shading: Tensor) -> Tensor:
    """A factor on sRGB, in 0..1."""
    return shading.log().div_(SHADING_RANGE).add_(0.5).clamp_(0, 1)


def changed(picture: Tensor, change: Change, fabric: Tensor, skin: Tensor, rest: Tensor) -> Tensor:
    """With each part of a change, at the picture's size, let through its matte."""
    lighter = change.fabric * fabric
    gain = torch.addcmul(1 + lighter, change.skin * skin, picture.new_tensor(WARMTH)[:, None, None])
    return torch.addcmul(SHEEN * lighter, change.colour, rest).addcmul_(picture, gain)


def enlarged(change: Change, size: Size) -> Change:
    return Change(*resampled(torch.cat(change, dim=1), size).split([1, 1, 3], dim=1))


def working_size(box: Box, cm: float) -> Size:
    scale = min(1, FINEST / cm, np.sqrt(MOST_PIXELS / np.prod(box.size)))
    width, height = (max(16, 2 * round(side * scale / 2)) for side in box.size)
    return width, height


def one_hot(kinds: Array, size: Size, device: torch.device | str = "cpu") -> Tensor:
    """A map of `Kind`s as `(1, 3, H, W)` of `size`: background, skin and hair."""
    small = torch.from_numpy(cv2.resize(kinds, size, interpolation=cv2.INTER_NEAREST_EXACT)).to(device)
    return (small == torch.arange(Kind.OTHER, dtype=torch.uint8, device=device)[:, None, None]).float()[None]


@torch.no_grad()
def mend(network: Generator, guess: Array, holes: Mask, labels: Labels, cm: float) -> Array:
    """A copy of a uint8 picture whose filled-in `holes` are made to look real.

    `labels` say what the guess should show, and `cm` is its pixels to a centimetre.
    """
    result, device = guess.copy(), next(network.parameters()).device
    if not holes.any():
        return result
    box = box_around(holes, CONTEXT * cm)
    size, where = working_size(box, cm), box.slices
    picture = to_tensor(guess[where], device)[None]
    painted = to_tensor(holes[where], device)[None]
    kinds = cv2.LUT(labels[where], KIND_OF_LABEL)
    layout, nothing = one_hot(kinds, size, device), picture.new_zeros(1, 1, *size[::-1])
    small = (resampled(picture, size), nothing, resampled(painted, size), layout)
    change = enlarged(network(Guess(*small, nothing.expand(-1, 4, -1, -1), nothing + 0.5)), box.size)
    skin = to_tensor(kinds == Kind.SKIN, device)[None]
    mended = changed(picture, change, 0 * skin, skin, 1 - skin)
    cv2.copyTo(to_picture(mended[0]), holes[where].view(np.uint8), result[where])
    return result
