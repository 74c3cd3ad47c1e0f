"""Dresses one visitor's outfits."""

from typing import Any

from PIL import Image

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.plan import choices, plan_outfit
from pipeline.perception.garment import Garment
from pipeline.points import CATEGORIES, Category
from pipeline.result import Result
from pipeline.ui.clerk import Clerk
from pipeline.ui.previews import preview
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.closet import Closet, ClosetGarment, Wearer
from pipeline.ui.tryon.controls import Controls, controls_of
from pipeline.ui.tryon.outfits import ChosenOutfit, OutfitHistory, from_link, to_link


class Dresser(Clerk):
    FRESH_STARTS = ("upload_person", "choose_person", "upload_garment")

    @property
    def closet(self) -> Closet:
        return self.shop.closet

    @property
    def fitting(self) -> OutfitHistory:
        return self.visit.fitting

    def open(self, link: str | None = None) -> None:
        outfit = from_link(link) if link else self.fitting.outfit
        self.show(outfit)
        self.fitting.outfit = outfit
        if not link:
            self.answer["select"] = max(self.fitting.controls, key=CATEGORIES.index, default=None)

    def recover(self) -> bool:
        """A garment comes off, and an example stands in for the person."""
        fitting = self.fitting
        lost = set(filter(self.visit.has_lost, fitting.outfit.ids))
        if lost:
            fitting.take_off_expired(lost)
            if fitting.outfit.person in lost:
                fitting.outfit = self.moved_to(self.closet.first)
            fitting.outfit = self.applicable(fitting.outfit)
            self.show(fitting.outfit)
        return bool(lost)

    def moved_to(self, id: str) -> ChosenOutfit:
        """The outfit on another person, but for any garment that their photo has no room for."""
        outfit, wearable = self.fitting.outfit, {}
        person = self.wearer(id).framed
        for piece in map(self.piece, outfit.garments):
            try:
                plan_outfit(person, [piece.garment], Look(version=1))
                wearable[piece.garment.category] = piece.id
            except InputError as error:
                self.answer["notice"] = f"“{piece.label}” was taken off. {error}"
        look = looks.plain(outfit.look, [category for category in CATEGORIES if category not in wearable])
        return ChosenOutfit(person=id, garments=tuple(wearable.values()), look=look)

    def applicable(self, outfit: ChosenOutfit) -> ChosenOutfit:
        """Without the styles and offsets that it has no garment for."""
        offered = choices(self.wearer(outfit.person).framed, self.garments(outfit), outfit.look)
        return outfit.with_look(looks.applicable(outfit.look, offered))

    def wearer(self, id: str) -> Wearer:
        own = self.visit.shelf.get(id)
        return own if isinstance(own, Wearer) else self.closet.wearer(id)

    def piece(self, id: str) -> ClosetGarment:
        own = self.visit.shelf.get(id)
        return own if isinstance(own, ClosetGarment) else self.closet.piece(id)

    def garments(self, outfit: ChosenOutfit) -> list[Garment]:
        return [self.piece(id).garment for id in outfit.garments]

    def controls(self, category: Category) -> Controls:
        if category not in self.fitting.controls:
            raise InputError(f"The outfit has no {category} now. Choose one of its garments.")
        return self.fitting.controls[category]

    def dress(self, outfit: ChosenOutfit, full_size: bool = False) -> Result:
        wearer = self.wearer(outfit.person)
        person, workings = (wearer.whole, None) if full_size else (wearer.framed, self.fitting.workings)
        return self.closet.room.dress(
            person, self.garments(outfit), look=outfit.look.model_dump(), workings=workings
        )

    def show(self, outfit: ChosenOutfit, result: Result | None = None) -> None:
        """Put an outfit's picture in the answer. If it cannot be worn, nothing changes."""
        person = self.wearer(outfit.person).framed
        if not outfit.garments:
            self.fitting.controls, self.fitting.warnings = {}, []
            self.answer["picture"] = preview(Image.fromarray(person.photo), self.height)
            return
        result, garments = result or self.dress(outfit), self.garments(outfit)
        pieces = {garment.category: id for garment, id in zip(garments, outfit.garments, strict=True)}
        self.fitting.controls = controls_of(result, choices(person, garments, outfit.look), pieces)
        self.answer["picture"] = preview(result.image, self.height)
        if new := [warning for warning in result.warnings if warning not in self.fitting.warnings]:
            self.answer.setdefault("notice", " ".join(new))
        self.fitting.warnings = result.warnings

    def wear(self, outfit: ChosenOutfit, result: Result | None = None) -> None:
        """Show an outfit, as a step that can be undone."""
        self.show(outfit, result)
        self.fitting.advance(outfit)

    def whole_picture(self) -> Image.Image:
        outfit = self.fitting.outfit
        if not outfit.garments:
            return Image.fromarray(self.wearer(outfit.person).whole.photo)
        return self.dress(outfit, full_size=True).image

    def view(self) -> dict[str, Any]:
        fitting, outfit = self.fitting, self.fitting.outfit
        wearer = self.wearer(outfit.person)
        uploads = [item for item in self.visit.shelf.values() if isinstance(item, Wearer | ClosetGarment)]
        items = [*uploads, *map(self.piece, outfit.garments)]
        return {
            "person": wearer.id,
            "before": self.photo(f"before/{wearer.id}", wearer.framed.photo),
            "size": wearer.framed.photo.shape[1::-1],
            "labels": {self.thumbnail(item): item.label for item in items},
            "uploads": [
                {
                    "id": item.id,
                    "category": item.garment.category if isinstance(item, ClosetGarment) else None,
                }
                for item in reversed(uploads)
            ],
            "garments": [controls.described(outfit.look) for controls in fitting.controls.values()],
            "warnings": fitting.warnings,
            "undo": bool(fitting.past),
            "redo": bool(fitting.future),
            "link": None if outfit.ids & self.visit.shelf.keys() else to_link(outfit),
        }
