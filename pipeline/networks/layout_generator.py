"""The layout generator (the paper's G_L): says what each made-up pixel should be, given the geometric layout.

Where it disagrees, the guess is repainted: skin that sticks out goes, and gaps in arms and fabric close.
It never takes fabric away.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pipeline.body.outline import Body
from pipeline.core.arrays import Array
from pipeline.core.geometry import Box
from pipeline.core.tensors import boxed, resampled, to_tensor
from pipeline.networks.generator import Kind
from pipeline.networks.plots import nearness, skeleton
from pipeline.networks.unet import UNet

SCALE = 1.6
"""Pixels to a centimetre."""
PLANES = len(Kind) + 4
TRUST = 3.0
"""The head start, in logits, of the geometric layout."""
DOUBT = (0.6, 0.35)
"""As the chance of a pixel's guessed class falls between these, it is repainted."""
GAP, SLIVER = 0.62, 0.4
"""Of the 4 centimetres round a pixel: the share of one class about a gap, and of its own about a sliver."""
CRACK = 0.84
"""The same share about a crack of background. A wider one, beside a sleeve or between the legs, is real."""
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
    allowed = _allowed(guessed)
    chances = logits.masked_fill(~allowed & (guessed < 0.05), -20).softmax(1)
    contested = boxed(allowed.any(1, keepdim=True).float(), 3).mul_(4).clamp_(max=1)
    open_to_change = open_to_change * resampled(contested, (layout.shape[3], layout.shape[2]))
    rows, columns = torch.nonzero(open_to_change[0, 0], as_tuple=True)
    places = torch.stack([(columns + 0.5) / layout.shape[3], (rows + 0.5) / layout.shape[2]], dim=1) * 2 - 1
    small = resampled(picture, (logits.shape[3], logits.shape[2]))
    planes = torch.cat(
        [chances, *(_nearby(small, guessed[:, [kind]]) for kind in (Kind.SKIN, Kind.FABRIC))], 1
    )
    sampled = F.grid_sample(planes, places[None, None], padding_mode="border", align_corners=False)[0, :, 0]
    chances, skin, fabric = sampled.split([len(Kind), 3, 3])
    at = 0, slice(None), rows, columns
    share = torch.zeros_like(open_to_change)
    share[at] = ((DOUBT[0] - (chances * layout[at]).sum(0, True)) / (DOUBT[0] - DOUBT[1])).clamp_(0, 1)
    share = boxed(share, 3).mul_(2.5).clamp_(max=1).mul_(open_to_change)
    chosen = chances.square().square_()
    chosen /= chosen.sum(0)
    colours = torch.stack([plate[at], skin, picture[at], picture[at], GAP_SHADE * fabric])
    layout, picture = layout.clone(), picture.clone()
    layout[at] = layout[at].lerp(chosen, share[at])
    picture[at] = picture[at].lerp((colours * chosen[:, None]).sum(0), share[at])
    return layout, picture, share


def _allowed(guessed: Tensor) -> Tensor:
    """The classes that may take each pixel: only gaps and slivers are open, and skin never takes clothes.

    A smooth edge is left alone: at this size the generator would draw it more raggedly than the guess.
    """
    near = boxed(guessed, 7)
    sliver = ((near * guessed).sum(1, keepdim=True) < SLIVER) & (guessed[:, [Kind.BACKGROUND]] < 0.3)
    crowding = torch.where(guessed[:, [Kind.BACKGROUND]] > 0.1, CRACK, GAP)
    allowed = ((near > crowding) | (sliver & (near > 0.25))) & (guessed < 0.7)
    allowed[:, Kind.SKIN] &= guessed[:, Kind.OTHER] < 0.5
    return allowed


def _nearby(picture: Tensor, mask: Tensor) -> Tensor:
    """The mean colour of the masked pixels round each pixel."""
    mask = mask.square()
    sums = boxed(torch.cat([picture * mask, mask], dim=1), 3)
    sums += 0.02 * boxed(sums, 9)
    return sums[:, :3] / (sums[:, 3:] + 1e-8)
