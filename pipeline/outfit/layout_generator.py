"""The layout generator (the paper's G_L): says what each made-up pixel should be, given the geometric layout.

Where it disagrees, the guess is repainted: skin that sticks out goes, and gaps in arms and fabric close.
It never takes fabric away.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.arrays import Array, Size, resampled, to_tensor
from pipeline.generator import Kind
from pipeline.geometry import Box
from pipeline.outfit.plots import nearness, skeleton
from pipeline.perception.body import Body
from pipeline.unet import UNet

SCALE = 1.6
"""Pixels to a centimetre."""
PLANES = len(Kind) + 4
TRUST = 3.0
"""The head start, in logits, of the geometric layout."""
DOUBT = (0.42, 0.25)
"""As the chance of a pixel's guessed class falls between these, it is repainted."""
DOT = 1.5
GAP_SHADE = 0.72
"""Fabric that fills a gap lies deep in a fold."""


class LayoutGenerator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.unet = UNet(PLANES, len(Kind), (24, 40, 64, 80))

    def forward(self, planes: Tensor) -> Tensor:
        """Logits for each `Kind`."""
        return self.unet(planes) + TRUST * planes[:, : len(Kind)]


def layout_planes(layout: Tensor, occluded: Tensor, points: Array, body: Body, box: Box) -> Tensor:
    """`(1, PLANES, H, W)`: the layout with its `occluded` part guessed, the pose and the plotted points."""
    width, height = (max(8, 2 * round(side * SCALE / body.cm / 2)) for side in box.size)
    size = width, height
    plots = np.dstack(
        [skeleton(body, box, size) / np.float32(255), nearness(points, box, size, DOT * body.cm)]
    )
    return torch.cat(
        [resampled(torch.cat([layout, occluded], dim=1), size), to_tensor(plots, layout.device)[None]], dim=1
    )


def relaid(
    logits: Tensor, guessed: Tensor, layout: Tensor, picture: Tensor, plate: Tensor, open_to_change: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The layout and picture with the generator's corrections, and the share of each pixel that changed.

    `guessed` is `layout` at the size of the `logits`.
    """
    size: Size = (layout.shape[3], layout.shape[2])
    allowed = _allowed(guessed)
    chances = logits.masked_fill(~allowed, -20).softmax(1)
    chances = resampled(F.avg_pool2d(chances, 3, 1, 1, count_include_pad=False).lerp_(chances, 0.4), size)
    doubted = ((DOUBT[0] - (chances * layout).sum(1, keepdim=True)) / (DOUBT[0] - DOUBT[1])).clamp_(0, 1)
    share = F.max_pool2d(doubted * open_to_change, 3, 1, 1).mul_(open_to_change)
    chosen = F.normalize(chances.square_().square_(), p=1, dim=1)
    colours = plate * chosen[:, [Kind.BACKGROUND]] + picture * chosen[:, [Kind.HAIR, Kind.OTHER]].sum(1, True)
    for kind, shade in ((Kind.SKIN, 1.0), (Kind.FABRIC, GAP_SHADE)):
        colours.addcmul_(_nearby(picture, layout[:, [kind]]), chosen[:, [kind]], value=shade)
    return layout.lerp(chosen, share), picture.lerp(colours, share), share


def _allowed(guessed: Tensor) -> Tensor:
    """A class can only grow a little from where it is; fabric only into gaps, and skin never over clothes."""
    near = F.avg_pool2d(guessed, 7, 1, 3, count_include_pad=False)
    allowed = guessed > 0.05
    allowed[:, Kind.BACKGROUND] |= near[:, Kind.BACKGROUND] > 0.02
    allowed[:, Kind.SKIN] |= (near[:, Kind.SKIN] > 0.15) & (guessed[:, Kind.OTHER] < 0.5)
    allowed[:, Kind.FABRIC] |= near[:, Kind.FABRIC] > 0.55
    return allowed


def _nearby(picture: Tensor, mask: Tensor) -> Tensor:
    """The mean colour of the masked pixels round each pixel."""
    sums = F.avg_pool2d(torch.cat([picture * mask, mask], dim=1), 4, ceil_mode=True)
    sums = F.avg_pool2d(sums, 3, 1, 1) + 1e-3 * F.avg_pool2d(sums, 9, 1, 4)
    return resampled(sums[:, :3] / (sums[:, 3:] + 1e-8), (mask.shape[3], mask.shape[2]))
