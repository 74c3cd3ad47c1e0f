"""The image generator (the paper's G_I), for try-on and for hair.

It corrects a guess. Outside new fabric it may change colours; inside, only brightness. It works on a
small copy, and its change is applied to the full-size pixels, so prints stay sharp.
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
from pipeline.paint.sprites import box_around
from pipeline.perception.labels import Label

SHEEN = 0.07
"""Folds show even on black fabric, as if it were this much brighter."""
MOST_GAIN = 0.6
"""The natural logarithm of the most that fabric is brightened or darkened."""
MOST_PIXELS, FINEST = 110_000, 4.2
"""The size of the small copy, and the most pixels to a centimetre in it."""
CONTEXT = 5.0
"""Centimetres round the changes that it sees."""
REDRAWN = (0.08, 0.3)
"""Changes of colour between which the guess's own fine detail fades out."""


class Kind(IntEnum):
    """The classes of a layout."""

    BACKGROUND = 0
    SKIN = 1
    HAIR = 2
    OTHER = 3
    FABRIC = 4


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
    skeleton: Tensor


class Change(NamedTuple):
    gain: Tensor
    colour: Tensor


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(10, 5, (32, 64, 96, 128, 128))

    def forward(self, guess: Guess) -> Change:
        output = self.unet(torch.cat([guess.picture * 4 - 2, *guess[1:]], dim=1))
        gain, erased, colour = output.split([1, 1, 3], dim=1)
        around = boxed(guess.picture, 5)
        # Erasing a speck would otherwise take its exact negative, which half-size layers cannot draw.
        colour = 0.3 * colour + 1.5 * torch.tanh(erased) * (around - guess.picture)
        return Change(torch.exp(MOST_GAIN * torch.tanh(gain)), colour)


def changed(picture: Tensor, fabric: Tensor, gain: Tensor, colour: Tensor, kept: Tensor) -> Tensor:
    """Fabric times `gain`; elsewhere `kept` of the picture plus `colour`."""
    return torch.lerp(colour, SHEEN * (gain - 1), fabric).addcmul_(picture, torch.lerp(kept, gain, fabric))


def enlarged(change: Change, small: Tensor, redrawn: Tensor | float, size: Size) -> list[Tensor]:
    """The last arguments of `changed` at full size. `small` is what the change was worked out on.

    Where an edge has moved, the sharp old edge must not show through, so the small picture is used whole.
    """
    moved = (change.colour.abs().amax(1, keepdim=True) - REDRAWN[0]) / (REDRAWN[1] - REDRAWN[0])
    share = moved.clamp_(0, 1).clamp_(min=redrawn)
    planes = torch.cat([change.gain, change.colour.addcmul(small, share), 1 - share], dim=1)
    return list(resampled(planes, size).split([1, 3, 1], dim=1))


def working_size(box: Box, cm: float) -> Size:
    scale = min(1, FINEST / cm, np.sqrt(MOST_PIXELS / np.prod(box.size)))
    width, height = (max(16, 2 * round(side * scale / 2)) for side in box.size)
    return width, height


def one_hot(kinds: Array, size: Size, device: torch.device | str = "cpu") -> Tensor:
    """A map of `Kind`s as `(1, len(Kind), H, W)` of `size`."""
    small = torch.from_numpy(cv2.resize(kinds, size, interpolation=cv2.INTER_NEAREST_EXACT)).to(device)
    return (small == torch.arange(len(Kind), dtype=torch.uint8, device=device)[:, None, None]).float()[None]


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
    small, painted = resampled(picture, size), resampled(to_tensor(holes[where], device)[None], size)
    layout = one_hot(cv2.LUT(labels[where], KIND_OF_LABEL), size, device)[:, : Kind.OTHER]
    nothing = torch.zeros_like(painted)
    change = network(Guess(small, nothing, painted, layout, nothing.expand(-1, 2, -1, -1)))
    inside = (2 * boxed(painted, 3) - 1).clamp_(0, 1)
    _, colour, kept = enlarged(Change(change.gain, change.colour * inside), small, 0.0, box.size)
    cv2.copyTo(to_picture(colour.addcmul_(picture, kept)[0]), holes[where].view(np.uint8), result[where])
    return result
