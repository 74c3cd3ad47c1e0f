"""Composites the layers, each with its contact shadow. What none touches stays exactly as it was."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.arrays import Array, Mask, Pixels, size_of
from pipeline.core.geometry import Box, mix, ramp
from pipeline.core.masks import blurred
from pipeline.core.tensors import to_picture, to_tensor
from pipeline.networks.generator import CONTEXT, Kind
from pipeline.networks.tryon import Networks
from pipeline.outfit.clearing import Cleared, clear, what_clears
from pipeline.outfit.drape import Sheet
from pipeline.outfit.finish import Draft, finish
from pipeline.outfit.layout import BODY_SHADOWS, Fabric, Occluder, lay_out
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.warper import Warped, warp
from pipeline.outfit.workings import Workings
from pipeline.paint.raster import FAR
from pipeline.paint.sprites import box_around
from pipeline.person import Person
from pipeline.points import CATEGORIES

SHADOW_DEPTH, SHADOW_WIDTH, SHADOW_DROP = 0.42, 0.9, 0.6
"""The share of light lost right under an edge; its spread and drop in centimetres."""
UNDER_THE_SKY = 1.8
"""How much further a shadow falls there than in a studio."""
SEAM_SHADOW, SEAM_DEPTH = 0.2, 1.2
PHOTO, BODY = 0, 255
"""In a map of owners, the background and the person. Garments are 1 + their place in `CATEGORIES`."""


@dataclass(frozen=True)
class Picture:
    canvas: Pixels
    owners: Array
    """uint8: whose pixel each is."""
    repainted: Mask
    arms: Array
    kinds: Array
    """uint8: the `Kind` of what lies under the new garments."""

    @property
    def skin(self) -> Mask:
        return (self.kinds == Kind.SKIN) & (self.owners == BODY)


def paint(outfit: Outfit, networks: Networks, device: torch.device, workings: Workings) -> Picture:
    person = outfit.person
    draft, cleared, owners = composite(outfit, device, workings)
    canvas = cleared.picture.copy()
    finished = finish(draft, cleared, person, networks.generator) if networks.generator else draft.picture
    canvas[draft.box.slices] = to_picture(finished[0])
    person.strands.within(cleared.gone | ((owners != PHOTO) & (owners != BODY))).paste(canvas)
    cv2.copyTo(person.figure.canvas, person.face.view(np.uint8), canvas)
    return Picture(canvas, owners, cleared.gone, cleared.arms["left"] | cleared.arms["right"], cleared.kinds)


def composite(
    outfit: Outfit, device: torch.device, workings: Workings | None = None
) -> tuple[Draft, Cleared, Array]:
    """The first guess at the part of the picture that changes, what it lies on, and each pixel's owner."""
    person, workings = outfit.person, workings or Workings()
    size = size_of(person.figure.canvas)
    names = {
        id(sheet): f"{category} {name}"
        for category, drape in outfit.drapes.items()
        for name, sheet in drape.sheets.items()
    }

    def warped(sheet: Sheet) -> Warped | None:
        return workings.of(names[id(sheet)], (sheet,), partial(warp, sheet, size, person.light, device))

    with ThreadPoolExecutor(1) as aside:
        clearing = aside.submit(workings.of, "cleared", what_clears(outfit), partial(clear, outfit))
        for drape in outfit.drapes.values():
            for name in drape.sheets.keys() & BODY_SHADOWS.keys():
                warped(drape.sheets[name])
    cleared = clearing.result()
    painter = _Painter(person, cleared, device)
    for layer in lay_out(outfit, cleared):
        if isinstance(layer, Fabric):
            painter.fabric(layer, warped(layer.sheet))
        else:
            painter.occluder(layer)
    owners = painter.owners.cpu().numpy()
    box = _frame(outfit, cleared.gone | ((owners != PHOTO) & (owners != BODY)))
    where = (slice(None), *box.slices)
    draft = Draft(box, painter.picture[where][None], *painter.planes[where][:, None, None])
    return draft, cleared, owners


def _frame(outfit: Outfit, changed: Array) -> Box:
    """Round what changed. Most edits leave it as it is, and with it the shading of the other garments."""
    cm, found = outfit.person.body.cm, Box.of_mask(changed)
    rest = [point for drape in outfit.drapes.values() for point in (drape.unedited or drape).points.values()]
    usual = Box.of_points(np.array(rest)).grown(2 * CONTEXT * cm, 2 * CONTEXT * cm)
    edges, step = np.array([astuple(usual), astuple(found.grown(2 * cm, 2 * cm))]), round(CONTEXT * cm) + 1
    low, high = edges[:, :2].min(0) // step, -(-edges[:, 2:].max(0) // step)
    return Box(*(step * np.append(low, high)).tolist()).within(size_of(changed))


class _Painter:
    def __init__(self, person: Person, cleared: Cleared, device: torch.device) -> None:
        self.person, self.device, self.size = person, device, size_of(cleared.picture)
        self.base = to_tensor(cleared.picture, device)
        self.picture = self.base.clone()
        self.owners = torch.from_numpy(cleared.figure * np.uint8(BODY)).to(device)
        self.depth = torch.full_like(self.base[0], FAR)
        self.planes = torch.zeros_like(self.base)
        """The `fabric`, `unlit` and `shading` of a `Draft`."""
        self.planes[2] = 1
        self.fabric_cover = self.planes[0]

    def fabric(self, layer: Fabric, piece: Warped | None) -> None:
        if piece is not None:
            where, alpha = piece.box.slices, piece.alpha
            if layer.only is not None:
                alpha = alpha * torch.from_numpy(layer.only[where]).to(self.device)
            if layer.sheet.seam is not None:  # Near the armpit, the chest may be in front of a sleeve.
                alpha = alpha * (self.depth[where] - piece.depth).add_(SEAM_DEPTH).div_(
                    SEAM_DEPTH / 3
                ).clamp_(0, 1)
            elif layer.shadow:
                self.depth[where] = torch.where(alpha > 0.9, piece.depth, self.depth[where])
            else:  # The inside of a garment must not outline it.
                alpha = (4 * alpha - 3).clamp_(min=0)
            casting = alpha
            if layer.sewn_above is not None:
                below = (np.arange(piece.box.top, piece.box.bottom) - layer.sewn_above) / self.person.body.cm
                casting = alpha * to_tensor(mix(SEAM_SHADOW, 1, ramp(below, -7, 1))[:, None], self.device)[0]
            self._shadow(casting, piece.box, layer.shadow, on_fabric_only=False)
            self.picture[:, where[0], where[1]].lerp_(piece.colours, alpha)
            own = (1.0, 0.0, 1.0) if layer.sheet.lit else (1.0, 1.0, piece.shade)
            for plane, value in zip(self.planes, own, strict=True):
                plane[where].lerp_(torch.as_tensor(value, device=self.device), alpha)
            self.owners[where].masked_fill_(alpha > 0.5, 1 + CATEGORIES.index(layer.category))

    def occluder(self, layer: Occluder) -> None:
        """Its edge is drawn a little inside the mask, where the old clothes' colour has not bled in."""
        if not layer.mask.any():
            return
        box = box_around(layer.mask, 3)
        where = box.slices
        alpha = to_tensor(
            ramp(blurred(layer.mask[where], max(1.0, 0.16 * self.person.body.cm)), 0.3, 0.9), self.device
        )[0]
        self._shadow(alpha, box, layer.shadow, on_fabric_only=True)
        self.picture[:, where[0], where[1]].lerp_(self.base[:, where[0], where[1]], alpha)
        self.planes[:, where[0], where[1]].lerp_(alpha.new_tensor([0, 0, 1])[:, None, None], alpha)
        self.owners[where].masked_fill_(alpha > 0.5, BODY)

    def _shadow(self, alpha: Tensor, box: Box, strength: float, on_fabric_only: bool) -> None:
        """Darken the person, never the background, round and below an edge."""
        cm = self.person.body.cm * float(mix(UNDER_THE_SKY, 1, self.person.light.frontal))
        step = max(1, int(SHADOW_WIDTH * cm / 1.5))
        if not strength or min(alpha.shape) < step:
            return
        margin, sigma = round(3 * SHADOW_WIDTH * cm / step) + 1, SHADOW_WIDTH * cm / step
        small = F.pad(F.avg_pool2d(alpha[None, None], step, ceil_mode=True), (margin,) * 4)
        kernel = torch.exp(-0.5 * (torch.arange(-margin, margin + 1, device=self.device) / sigma) ** 2)
        kernel /= kernel.sum()
        small = F.conv2d(
            F.conv2d(small, kernel[None, None, None], padding="same"),
            kernel[None, None, :, None],
            padding="same",
        )
        shadow = F.interpolate(F.relu(small - 0.02), scale_factor=step, mode="bilinear")[0, 0]
        left = box.left - margin * step - round(0.6 * SHADOW_DROP * cm * self.person.light.side)
        top = box.top - margin * step + round(SHADOW_DROP * cm)
        placed = Box(left, top, left + shadow.shape[1], top + shadow.shape[0]).within(self.size)
        shadow = shadow[placed.top - top : placed.bottom - top, placed.left - left : placed.right - left]
        where = placed.slices
        takes = self.fabric_cover[where] if on_fabric_only else self.owners[where] != PHOTO
        self.picture[:, where[0], where[1]].mul_(shadow.mul_(takes).mul_(-SHADOW_DEPTH * strength).add_(1))
