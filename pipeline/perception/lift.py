"""Lifts garments off a model: cut out, with what hair and arms hid filled in, to be read as if flat."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels
from pipeline.core.geometry import Box
from pipeline.core.masks import blurred, closed
from pipeline.errors import InputError
from pipeline.perception.garment import Garment, cut_garment
from pipeline.perception.outline import Outline, glance, read_outline
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.worn import Worn, joined
from pipeline.person import Person, in_photo
from pipeline.points import BOTTOMS, Category

RAGGED, WIDEST_OPENING = 0.8, 15.0
"""Centimetres over which the parser's outline is smoothed, and half the widest gap in a coat."""


@dataclass(frozen=True)
class CutOut:
    category: Category
    picture: Pixels
    shape: Array
    """Boolean, the size of `picture`."""
    mask: Mask
    """Where it shows in the photo."""

    def on_white(self) -> tuple[Array, Array]:
        """A picture and its uint8 alpha."""
        return np.where(self.shape[..., None], self.picture, np.uint8(255)), self.shape * np.uint8(255)


def lift_garments(model: Person, wanted: Category | None) -> list[CutOut]:
    """The one wanted, or all that a model wears, outermost first, less bottoms that the frame cuts off."""
    attire, worn = model.attire, model.attire.clothes
    if wanted is None or not worn:
        whole = {
            name: pieces
            for name, pieces in worn.items()
            if name not in BOTTOMS or not pieces[0].mask[-2].any()
        }
        return [_lift(model, name, pieces) for name, pieces in reversed((whole or worn).items())]
    # A shirt may have been taken for a jacket, or a dress for a top and a skirt.
    stand_ins = {
        "top": [attire.upper or attire.coat],
        "outerwear": [attire.coat or attire.upper],
        "dress": [attire.lower, attire.upper],
    }
    pieces = tuple(piece for piece in stand_ins.get(wanted, [attire.lower]) if piece)
    if not pieces:
        raise InputError(f"the model shows no {wanted}. Choose from {', '.join(worn)}.")
    return [_lift(model, wanted, pieces)]


def read_cut_out(lifted: CutOut, perceiver: Perceiver) -> tuple[Outline, Array]:
    """Its outline, and its mask in `lifted.picture`."""
    picture, alpha = lifted.on_white()
    return read_outline(picture, alpha, glance(picture, perceiver), lifted.category, perceiver)


def read_in_place(model: Person, perceiver: Perceiver) -> list[tuple[Garment, Array]]:
    """The outermost garment above and below the waist, each with its picture's corner on the canvas.

    Put back on their wearer, they show how true a drape is.
    """
    lifted = lift_garments(model, None)
    upper = [cut for cut in lifted if cut.category not in BOTTOMS][:1]
    lower = [cut for cut in lifted if cut.category in BOTTOMS and "outerwear" not in model.attire.clothes]
    found = []
    for cut in lower + upper:
        with suppress(InputError):
            outline, mask = read_cut_out(cut, perceiver)
            there, here = Box.of_mask(mask), Box.of_mask(outline.parts > 0)
            corner = there.corner - here.corner
            if there.size == here.size and np.array_equal(mask[there.slices], outline.parts[here.slices] > 0):
                found.append((cut_garment(outline, mask), corner))
    return found


def _lift(model: Person, category: Category, pieces: tuple[Worn, ...]) -> CutOut:
    picture, shape, shown = joined(model.figure.canvas, pieces)
    if category == "outerwear":  # A dark lining joins the fronts, as in a photo of it lying open.
        lining = closed(shape, WIDEST_OPENING * model.body.cm) & model.zones.trunk & ~shape
        picture[lining], shape = 0.45 * np.array(cv2.mean(picture, shown.view(np.uint8))[:3]), shape | lining
    mask = in_photo(shown.view(np.uint8), model.figure.box, model.photo).view(bool)
    return CutOut(category, picture, blurred(shape, RAGGED * model.body.cm) > 0.6, mask)
