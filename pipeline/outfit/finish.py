"""Runs the layout generator and the image generator on a composited guess, once for the whole outfit."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from pipeline.arrays import Array, Size, boxed, resampled, to_tensor
from pipeline.generator import Change, Guess, Kind, changed, enlarged, one_hot, working_size
from pipeline.geometry import Box, ramp
from pipeline.masks import distance_to
from pipeline.outfit.layout_generator import layout_planes, relaid
from pipeline.outfit.networks import Networks
from pipeline.outfit.plots import skeleton
from pipeline.perception.person import Person
from pipeline.perception.zones import Zone

REACH = 1.4
"""Centimetres past made-up pixels and new fabric within which colours may be mended."""


@dataclass(frozen=True)
class Draft:
    """The composited guess. Its planes cover `box`; tensors are `(1, C, H, W)`."""

    box: Box
    picture: Tensor
    fabric: Tensor
    kinds: Array
    painted: Array
    lit: Array
    """Fabric that is already in the photo's light: the person's own."""
    points: Array


def small_guess(draft: Draft, person: Person, size: Size) -> tuple[Guess, Tensor]:
    """What the image generator is given, and the whole layout, with the garments' class."""
    device = draft.picture.device
    fabric = resampled(draft.fabric, size)
    layout = one_hot(draft.kinds, size, device).mul_(1 - fabric)
    layout[:, [Kind.FABRIC]] = fabric
    painted = _shrunk(draft.painted, size, device).mul_(1 - fabric)
    bones = to_tensor(skeleton(person.body, draft.box, size), device)[None]
    return Guess(resampled(draft.picture, size), fabric, painted, layout[:, : Kind.OTHER], bones), layout


@torch.no_grad()
def finish(draft: Draft, person: Person, networks: Networks) -> Tensor:
    box, cm, device = draft.box, person.body.cm, draft.picture.device
    size = working_size(box, cm)
    guess, layout = small_guess(draft, person, size)
    before, guarded = guess.picture, _guarded(person, box, size, device)
    redrawn = torch.zeros_like(guess.fabric)
    if networks.layout:
        planes = layout_planes(layout, guess.painted + guess.fabric, draft.points, person.body, box)
        plate = to_tensor(cv2.resize(person.plate[box.slices], size), device)[None]
        layout, picture, redrawn = relaid(
            networks.layout(planes), planes[:, : len(Kind)], layout, before, plate, guess.painted * ~guarded
        )
        guess = guess._replace(picture=picture, layout=layout[:, : Kind.OTHER])
    change = Change(torch.ones_like(redrawn), torch.zeros_like(before))
    if networks.generator:
        gain, colour = networks.generator(guess)
        gain /= ((gain * guess.fabric).sum() + 1) / (
            guess.fabric.sum() + 1
        )  # The fabric's colour stays true.
        free = _near(guess.painted + guess.fabric, REACH * cm * size[0] / box.size[0]) * ~guarded
        change = Change(gain.masked_fill_(_shrunk(draft.lit, size, device) > 0, 1), colour.mul_(free))
    return changed(draft.picture, draft.fabric, *enlarged(change, guess.picture, redrawn, box.size))


def _guarded(person: Person, box: Box, size: Size, device: torch.device) -> Tensor:
    """Where no network may change a colour: the face, and the chest and pelvis behind the arms."""
    zones, where = person.zones, box.slices
    modest = (zones.chest[where] | zones.pelvis[where]) & (zones.zone[where] < Zone.LEFT_ARM)
    return boxed(_shrunk(modest | person.face[where], size, device), 3) > 0


def _shrunk(mask: Array, size: Size, device: torch.device) -> Tensor:
    return to_tensor(cv2.resize(mask * np.uint8(255), size), device)[None]


def _near(mask: Tensor, reach: float) -> Tensor:
    gap = distance_to((mask[0, 0] > 0.5).cpu().numpy())
    return to_tensor(ramp(gap, reach, 0.5 * reach), mask.device)[None]
