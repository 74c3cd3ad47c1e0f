"""Runs the layout generator and the image generator on a composited guess, once for the whole outfit."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from pipeline.body.zones import Zone
from pipeline.core.arrays import Array, Mask, Size
from pipeline.core.geometry import Box, ramp
from pipeline.core.masks import distance_to
from pipeline.core.tensors import boxed, resampled, to_tensor
from pipeline.networks.generator import Change, Guess, Kind, changed, enlarged, one_hot, working_size
from pipeline.networks.layout_generator import layout_planes, relaid
from pipeline.networks.plots import skeleton
from pipeline.networks.tryon import Networks
from pipeline.person import Person

REACH = 1.4
"""Centimetres past made-up pixels and new fabric within which colours may be mended."""
FOLD = 15
"""The widest fold, in pixels of the small copy: about 4 centimetres."""
BLANK = 2 / 255
"""Background with less detail than this needs no mending."""


@dataclass(frozen=True)
class Draft:
    """The composited guess. Its planes cover `box`; tensors are `(1, C, H, W)`."""

    box: Box
    picture: Tensor
    fabric: Tensor
    kinds: Array
    painted: Array
    unlit: Array
    """Where the new garments show. The person's own are already in the photo's light."""
    bare_arms: Array
    """However little of one shows, it is no sliver."""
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
    redrawn, plate = (
        torch.zeros_like(guess.fabric),
        to_tensor(cv2.resize(person.plate[box.slices], size), device)[None],
    )
    if networks.layout:
        planes = layout_planes(layout, guess.painted + guess.fabric, draft.points, person.body, box)
        open_to_change = guess.painted * ~guarded * (1 - _shrunk(draft.bare_arms, size, device))
        layout, picture, redrawn = relaid(
            networks.layout(planes), planes[:, : len(Kind)], layout, before, plate, open_to_change
        )
        guess = guess._replace(picture=picture, layout=layout[:, : Kind.OTHER])
    change = Change(torch.ones_like(redrawn), torch.zeros_like(before))
    if networks.generator:
        gain, colour = networks.generator(guess)
        free = _near(guess.painted + guess.fabric, REACH * cm * size[0] / box.size[0]) * ~guarded
        change = Change(
            _folds(gain, _shrunk(draft.unlit, size, device)),
            _calm(colour, guess, plate, box.size[0] / size[0]).mul_(free),
        )
    return changed(draft.picture, draft.fabric, *enlarged(change, guess.picture, redrawn, box.size))


def _folds(gain: Tensor, unlit: Tensor) -> Tensor:
    """Its fine part, and none at an edge, where it would draw a rim.

    The guess already has the body's broad shading. Doubling it looks less real, and shifts the colour.
    """
    inside = boxed(unlit, 5).sub_(0.7).div_(0.3).clamp_(0, 1)
    total, weight = boxed(torch.cat([gain * inside, inside], dim=1), FOLD).split(1, dim=1)
    return gain.sub_(total / (weight + 1e-4)).mul_(inside).add_(1)


def _calm(colour: Tensor, guess: Guess, plate: Tensor, zoom: float) -> Tensor:
    """A change without blotches of hue on skin, or haze on a blank backdrop.

    If it is to be enlarged, it also leaves the outline alone, which the guess draws more sharply.
    """
    skin, background = guess.layout[:, [Kind.SKIN]], guess.layout[:, [Kind.BACKGROUND]]
    hue = (colour - colour.mean(1, keepdim=True)).mul_(skin)
    colour = colour - hue + skin * hue.sum((2, 3), keepdim=True) / (skin.sum() + 1)
    grey = plate[:, [1]]
    busy = boxed((grey - boxed(grey, 5)).abs_().mul_(background), 5).div_(BLANK).clamp_(max=1)
    near = boxed(background, 3)
    outline = (near * (1 - near)).mul_(5 * float(ramp(zoom, 1.1, 1.6))).clamp_(max=1)
    return colour.mul_((1 - background * (1 - busy)) * (1 - outline))


def _guarded(person: Person, box: Box, size: Size, device: torch.device) -> Tensor:
    """Where no network may change a colour: the face, and the chest and pelvis behind the arms."""
    zones, where = person.zones, box.slices
    modest = (zones.chest[where] | zones.pelvis[where]) & (zones.zone[where] < Zone.LEFT_ARM)
    return boxed(_shrunk(modest | person.face[where], size, device), 3) > 0


def _shrunk(mask: Mask, size: Size, device: torch.device) -> Tensor:
    return to_tensor(cv2.resize(mask * np.uint8(255), size), device)[None]


def _near(mask: Tensor, reach: float) -> Tensor:
    gap = distance_to((mask[0, 0] > 0.5).cpu().numpy())
    return to_tensor(ramp(gap, reach, 0.5 * reach), mask.device)[None]
