"""The U-Net that the layout generator, the warper and the image generator each are."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(width, width, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        return self.convolution(features).add_(features).relu_()


def halving(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, 2, 1)
    nn.init.kaiming_normal_(convolution.weight)
    return nn.Sequential(convolution, nn.ReLU(inplace=True), Residual(outputs))


class UNet(nn.Module):
    """Works from half size down, for speed. Its output starts at zero, so training begins at the guess.

    It has no normalisation: a pixel's result depends on its surroundings, not on the size of the crop.
    """

    def __init__(self, inputs: int, outputs: int, widths: Sequence[int]) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.down = nn.ModuleList([halving(inputs, widths[0], 4), *(halving(*step) for step in steps)])
        self.narrow = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for narrow, wide in reversed(steps))
        self.merge = nn.ModuleList(
            nn.Sequential(Residual(width), Residual(width)) for width in widths[-2::-1]
        )
        self.head = nn.Conv2d(widths[0], 4 * outputs, 3, padding=1)
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    def forward(self, planes: Tensor) -> Tensor:
        """`(B, inputs, H, W)` with even sides to float32 `(B, outputs, H, W)`."""
        skips = [planes.to(self.head.weight.dtype, memory_format=torch.channels_last)]
        for layer in self.down:
            skips.append(layer(skips[-1]))
        features = skips.pop()
        for narrow, merge in zip(self.narrow, self.merge, strict=True):
            skip = skips.pop()
            features = merge(F.interpolate(narrow(features), skip.shape[2:], mode="bilinear").add_(skip))
        return F.pixel_shuffle(
            self.head(features).to(torch.float32, memory_format=torch.contiguous_format), 2
        )
