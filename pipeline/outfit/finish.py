"""Runs the image generator on a composited guess, once for the whole outfit."""

from dataclasses import dataclass

import torch
from torch import Tensor

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import Box
from pipeline.core.tensors import resampled, to_tensor
from pipeline.networks.generator import (
    Generator,
    Guess,
    changed,
    enlarged,
    one_hot,
    shading_plane,
    working_size,
)
from pipeline.outfit.clearing import Cleared
from pipeline.person import Person


@dataclass(frozen=True)
class Draft:
    """The composited guess. Its tensors are `(1, C, H, W)`, and cover `box`."""

    box: Box
    picture: Tensor
    fabric: Tensor
    unlit: Tensor
    """Where the new garments show. The person's own are already in the photo's light."""
    shading: Tensor
    """Theirs, in linear light."""


@torch.no_grad()
def finish(draft: Draft, cleared: Cleared, person: Person, network: Generator) -> Tensor:
    box, device = draft.box, draft.picture.device
    size, bare = working_size(box, person.body.cm), 1 - draft.fabric
    skin, rest = (to_tensor(matte[box.slices], device)[None].mul_(bare) for matte in cleared.mendable)
    fabric = resampled(draft.fabric, size)
    guess = Guess(
        resampled(draft.picture, size),
        fabric,
        resampled(skin + rest, size),
        one_hot(cleared.kinds[box.slices], size, device).mul_(1 - fabric),
        _cut(person.skin.surface, box, size, device),
        shading_plane(resampled(draft.shading, size).sqrt_()),
    )
    return changed(draft.picture, enlarged(network(guess), box.size), draft.unlit, skin, rest)


def _cut(planes: Array, box: Box, size: Size, device: torch.device) -> Tensor:
    return to_tensor(box.cut(planes, size), device)[None]
