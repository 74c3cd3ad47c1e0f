"""Lifts a garment off the person who wears it, with its parts and points, so that it can be worn anew."""

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.errors import InputError
from pipeline.masks import blurred, grown
from pipeline.perception.garment import Garment
from pipeline.perception.outline import Outline
from pipeline.perception.panels import Panel, cut_panels
from pipeline.perception.person import Person, in_photo
from pipeline.perception.tracing import trace_present, trace_worn
from pipeline.perception.worn import Worn
from pipeline.points import BOTTOMS, SIDES, Category, Part
from pipeline.sprites import box_around

RAGGED = 0.8
"""Centimetres over which the parser's outline is smoothed."""


def worn_clothes(person: Person) -> dict[Category, tuple[Worn, ...]]:
    """What a person wears, innermost first. A dress is its upper and its lower half."""
    upper, lower, coat = person.attire.upper, person.attire.lower, person.attire.coat
    if (
        upper
        and lower
        and upper.category == "dress"
        and lower.category == "skirt"
        and not person.attire.tucked
    ):
        clothes: dict[Category, tuple[Worn, ...]] = {"dress": (lower, upper)}
    else:
        clothes = ({lower.category: (lower,)} if lower else {}) | ({"top": (upper,)} if upper else {})
    return clothes | ({"outerwear": (coat,)} if coat else {})


def lift_garments(model: Person, wanted: Category | None) -> list[Garment]:
    """The one wanted, or all that a model wears, outermost first, less bottoms that the frame cuts off."""
    worn, attire = worn_clothes(model), model.attire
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


def _lift(person: Person, category: Category, pieces: tuple[Worn, ...]) -> Garment:
    """The garment, ready to be draped on anyone."""
    parts, points = trace_worn(person, category, pieces)
    smooth = blurred(parts > 0, RAGGED * person.body.cm) > 0.6
    outline = Outline(category, _picture(person, pieces), parts * smooth, points)
    shown = np.logical_or.reduce([piece.mask for piece in pieces])
    mask = in_photo(shown.view(np.uint8), person.figure.box, person.photo).view(bool)
    return Garment(mask, outline, cut_panels(outline), person.body.cm, flat=False)


def loosen(person: Person, category: Category, pieces: tuple[Worn, ...]) -> Garment:
    """The garment cut exactly as it shows, to be moved about on its own wearer. Its mask is of the canvas."""
    parts, points = trace_present(person, category, pieces)
    picture, sleeves = (
        _picture(person, pieces),
        {f"{side}_sleeve": parts == Part[f"{side.upper()}_SLEEVE"] for side in SIDES},
    )
    on_arms = sleeves["left_sleeve"] | sleeves["right_sleeve"]
    masks = {"torso": (parts > 0) & ~(on_arms & ~person.zones.snug)} | {
        name: mask for name, mask in sleeves.items() if mask.any()
    }
    panels = {}
    for name, mask in masks.items():
        box = box_around(mask, 5)
        alpha = blurred(grown(mask[box.slices], 1) * np.uint8(255), 0.6).astype(np.uint8)
        panels[name] = Panel(cv2.merge([picture[box.slices], alpha]), box.corner, np.zeros((0, 0, 2)))
    return Garment(parts > 0, Outline(category, picture, parts, points), panels, person.body.cm, flat=False)


def _picture(person: Person, pieces: tuple[Worn, ...]) -> Array:
    picture = person.figure.canvas.copy()
    for piece in pieces:
        piece.whole.paste(picture)
    return picture
