"""The small trained decoder that both readers put on the frozen backbone."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.networks.backbone import FEATURES

COARSE, MIDDLE, FINE = 192, 96, 16
"""Channels at 1, 2 and 8 cells a patch."""
CELLS = 8


class Decoded(NamedTuple):
    coarse: Tensor
    middle: Tensor
    fine: Tensor


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def doubled(features: Tensor) -> Tensor:
    return F.interpolate(features, scale_factor=2, mode="bilinear")


class Context(nn.Module):
    """Lets each patch see its neighbours, then the whole picture: a dress is not a top and a skirt."""

    def __init__(self) -> None:
        super().__init__()
        self.local = convolution(COARSE, COARSE)
        self.wide = nn.TransformerEncoderLayer(COARSE, 3, 2 * COARSE, 0.0, batch_first=True, norm_first=True)

    def forward(self, features: Tensor) -> Tensor:
        features = features + self.local(features)
        tokens = self.wide(features.flatten(2).transpose(1, 2))
        return tokens.transpose(1, 2).unflatten(2, features.shape[2:]).to(features.dtype)


class Decoder(nn.Module):
    """Meaning comes from the backbone's patches, edges from three skips out of the picture."""

    def __init__(self, depth: int) -> None:
        super().__init__()
        self.project = convolution(FEATURES, COARSE, kernel=1)
        self.place = nn.Conv2d(2, COARSE, 1)
        self.context = nn.Sequential(*(Context() for _ in range(depth)))
        self.skips = nn.ModuleList(
            [convolution(3, FINE), convolution(FINE, 32, 4, 2), convolution(32, MIDDLE, 4, 2)]
        )
        self.narrow = nn.ModuleList(
            [nn.Conv2d(COARSE, MIDDLE, 1), nn.Conv2d(MIDDLE, 32, 1), nn.Conv2d(32, FINE, 1)]
        )
        self.merge = nn.ModuleList([convolution(width, width) for width in (MIDDLE, 32, FINE)])

    def forward(self, features: Tensor, pictures: Tensor) -> Decoded:
        """`features` from the backbone; `pictures` in 0..1 with `CELLS` pixels a patch."""
        skips = [(pictures * 4 - 2).contiguous(memory_format=torch.channels_last)]
        for layer in self.skips:
            skips.append(layer(skips[-1]))
        ramps = (torch.linspace(-2, 2, length, device=features.device) for length in features.shape[2:])
        places = torch.stack(torch.meshgrid(*ramps, indexing="ij"))[None]
        levels = [self.context(self.project(features) + self.place(places))]
        for narrow, merge in zip(self.narrow, self.merge, strict=True):
            levels.append(merge(doubled(narrow(levels[-1])) + skips.pop()))
        return Decoded(levels[0], levels[1], levels[3])
