"""The garment reader's network: parts, control points, category and which way is up."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from pipeline.networks.backbone import FEATURES, PATCH
from pipeline.networks.decoder import COARSE, FINE, MIDDLE, Decoder, convolution, doubled
from pipeline.points import CATEGORIES, NAMES, Part

GRID = 22
SIDE = GRID * PATCH
"""It reads square pictures of this many pixels."""
KINDS = (*CATEGORIES, "nothing", "worn")
PEAK = 2.5
"""A point is the centre of mass of its heat map within this many cells of the hottest."""


class Reading(NamedTuple):
    parts: Tensor
    """Logits `(B, 8, H, W)`."""
    heat: Tensor
    """Logits `(B, 49, 2h, 2w)` of where each control point is."""
    kind: Tensor
    """Logits `(B, 7)`."""
    turns: Tensor
    """Logits `(B, 4)` of the quarter turns, anticlockwise, by which the garment lies off upright."""
    features: Tensor
    """The backbone's, handed on."""


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.decoder = Decoder(depth=2)
        self.rough = nn.Conv2d(MIDDLE, len(Part), 1)
        self.detail = nn.Conv2d(FINE, len(Part), 1)
        self.heat = nn.Sequential(convolution(MIDDLE, MIDDLE), nn.Conv2d(MIDDLE, len(NAMES), 1))
        self.whole = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(COARSE + FEATURES, 256), nn.GELU(), nn.Linear(256, len(KINDS) + 4)
        )

    def forward(self, features: Tensor, pictures: Tensor) -> Reading:
        decoded = self.decoder(features, pictures)
        rough = self.rough(decoded.middle)
        weights = nn.functional.avg_pool2d(garment_chance(rough.detach())[:, None], 2) + 0.02
        weights = (weights / weights.sum((2, 3), keepdim=True)).flatten(2).to(features.dtype)
        pooled = [(weights @ level.flatten(2).mT)[:, 0] for level in (decoded.coarse, features)]
        kind, turns = self.whole(torch.cat(pooled, dim=1)).split([len(KINDS), 4], dim=1)
        return Reading(
            doubled(doubled(rough)) + self.detail(decoded.fine),
            self.heat(decoded.middle),
            kind,
            turns,
            features,
        )


def garment_chance(parts: Tensor) -> Tensor:
    """From logits of parts, with classes third from last, the chance that a pixel is garment."""
    return parts.float().softmax(-3)[..., Part.TORSO : Part.HANGER, :, :].sum(-3)


def cell_centres(heat: Tensor) -> Tensor:
    """`(cells, 2)`: x and y in cells, for a flattened square heat map."""
    steps = torch.arange(heat.shape[-1], device=heat.device) + 0.5
    return torch.cartesian_prod(steps, steps).flip(1)


def locate(heat: Tensor) -> tuple[Tensor, Tensor]:
    """Each point as shares of the picture's side, `(..., 49, 2)`, and the chance that it is there."""
    chances, centres = heat.float().flatten(-2).softmax(-1), cell_centres(heat)
    peaks = centres[chances.argmax(-1)]
    near = chances * ((centres - peaks[..., None, :]).abs().amax(-1) < PEAK)
    mass = near.sum(-1)
    return near @ centres / mass[..., None] / heat.shape[-1], mass
