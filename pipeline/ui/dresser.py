"""Dresses one visitor's outfits, and gathers the answer to one request from their page."""

from typing import Any

from PIL import Image

from pipeline.errors import InputError
from pipeline.outfit.plan import choices
from pipeline.perception.garment import Garment
from pipeline.points import Category
from pipeline.result import Result
from pipeline.ui.closet import Closet, Piece, Upload, Wearer
from pipeline.ui.controls import Controls, controls_of
from pipeline.ui.outfits import Outfit, to_link
from pipeline.ui.previews import preview
from pipeline.ui.visits import Visit

TALLEST_PREVIEW = 1100


class Dresser:
    def __init__(
        self, closet: Closet, visit: Visit, height: int = TALLEST_PREVIEW, file: Upload | None = None
    ) -> None:
        """`height` is that of the picture on the visitor's screen."""
        self.closet, self.visit, self.height, self.file = closet, visit, height, file
        self.answer: dict[str, Any] = {}

    def wearer(self, id: str) -> Wearer:
        own = self.visit.shelf.get(id)
        return own if isinstance(own, Wearer) else self.closet.wearer(id)

    def piece(self, id: str) -> Piece:
        own = self.visit.shelf.get(id)
        return own if isinstance(own, Piece) else self.closet.piece(id)

    def garments(self, outfit: Outfit) -> list[Garment]:
        return [self.piece(id).garment for id in outfit.garments]

    def controls(self, category: Category) -> Controls:
        if category not in self.visit.controls:
            raise InputError(f"The outfit has no {category} now. Choose one of its garments.")
        return self.visit.controls[category]

    def upload(self) -> Upload:
        if self.file is None:
            raise InputError("No file arrived. Choose it again.")
        return self.file

    def dress(self, outfit: Outfit, full_size: bool = False) -> Result:
        wearer = self.wearer(outfit.person)
        person = wearer.whole if full_size else wearer.framed
        return self.closet.room.dress(person, self.garments(outfit), look=outfit.look.model_dump())

    def show(self, outfit: Outfit, result: Result | None = None) -> None:
        """Put an outfit's picture in the answer. If it cannot be worn, nothing changes."""
        person = self.wearer(outfit.person).framed
        if not outfit.garments:
            self.visit.controls, self.answer["picture"] = (
                {},
                preview(Image.fromarray(person.photo), self.height),
            )
            return
        result, garments = result or self.dress(outfit), self.garments(outfit)
        pieces = {garment.category: id for garment, id in zip(garments, outfit.garments, strict=True)}
        self.visit.controls = controls_of(result, choices(person, garments, outfit.look), pieces)
        self.answer["picture"] = preview(result.image, self.height)

    def wear(self, outfit: Outfit, result: Result | None = None) -> None:
        """Show an outfit, as a step that can be undone."""
        self.show(outfit, result)
        self.visit.advance(outfit)

    def view(self, has: frozenset[str] = frozenset()) -> dict[str, Any]:
        """The answer, with all that the page shows but the pictures that it `has`."""
        visit, outfit = self.visit, self.visit.outfit
        wearer = self.wearer(outfit.person)
        items = [*visit.shelf.values(), *map(self.piece, outfit.garments)]
        pictures = {item.id: item.thumbnail for item in items if item.id not in has}
        if (before := f"before/{wearer.id}") not in has:
            pictures[before] = preview(Image.fromarray(wearer.framed.photo), self.height)
        return self.answer | {
            "pictures": pictures,
            "view": {
                "person": wearer.id,
                "size": wearer.framed.photo.shape[1::-1],
                "labels": {item.id: item.label for item in items},
                "uploads": [
                    {"id": item.id, "category": item.garment.category if isinstance(item, Piece) else None}
                    for item in reversed(visit.shelf.values())
                ],
                "garments": [controls.described(outfit.look) for controls in visit.controls.values()],
                "undo": bool(visit.past),
                "redo": bool(visit.future),
                "link": None if outfit.ids & visit.shelf.keys() else to_link(outfit),
            },
        }
