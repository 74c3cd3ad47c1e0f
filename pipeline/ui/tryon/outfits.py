"""What a visitor has chosen. It is one step of undo and, if made of examples, a link."""

import base64
import json
from dataclasses import dataclass, field

from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Stored, checked
from pipeline.outfit.workings import Workings
from pipeline.points import CATEGORIES, Category
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.controls import Controls

UNDO_STEPS = 100
OWN = "own"
"""The clothes in the person's photo."""


class ChosenOutfit(Stored):
    person: str
    garments: tuple[str, ...] = Field(default=(), max_length=len(CATEGORIES))
    look: Look = Look(version=1)

    @property
    def ids(self) -> set[str]:
        return {self.person, *self.garments}

    def with_look(self, look: Look) -> "ChosenOutfit":
        return self.model_copy(update={"look": look})


@dataclass
class OutfitHistory:
    """One visitor's outfit, with the steps before and after it."""

    outfit: ChosenOutfit
    controls: dict[Category, Controls] = field(default_factory=dict)
    past: list[ChosenOutfit] = field(default_factory=list)
    future: list[ChosenOutfit] = field(default_factory=list)
    workings: Workings = field(default_factory=Workings)
    warnings: list[str] = field(default_factory=list)
    """About the picture on show."""
    set_aside: dict[str, Look] = field(default_factory=dict)
    """Edits whose photo has expired, until another is added: under a garment's category, or `OWN`."""

    def advance(self, outfit: ChosenOutfit) -> None:
        if outfit != self.outfit:
            self.past, self.future = [*self.past, self.outfit][-UNDO_STEPS:], []
            self.outfit = outfit

    def take_off_expired(self, ids: set[str]) -> None:
        """Set aside the edits of these garments and, if the person is among them, of their own clothes."""
        outfit, worn = self.outfit, self.controls.values()
        groups: dict[str, list[Category]] = {
            each.category: [each.category] for each in worn if each.piece in ids
        }
        if outfit.person in ids:
            groups[OWN] = [each.category for each in worn if each.piece is None]
        look = outfit.look
        for name, categories in groups.items():
            self.set_aside[name] = looks.plain(
                look, [other for other in CATEGORIES if other not in categories]
            )
            look = looks.plain(look, categories)
        garments = tuple(id for id in outfit.garments if id not in ids)
        self.outfit = ChosenOutfit(person=outfit.person, garments=garments, look=look)

    def drop_steps_with(self, id: str) -> None:
        self.workings = Workings()
        self.past, self.future = (
            [step for step in steps if id not in step.ids] for steps in (self.past, self.future)
        )


def to_link(outfit: ChosenOutfit) -> str:
    return (
        base64.urlsafe_b64encode(outfit.model_dump_json(exclude_defaults=True).encode()).decode().rstrip("=")
    )


def from_link(link: str) -> ChosenOutfit:
    try:
        data = json.loads(base64.urlsafe_b64decode(link + "=="))
    except (ValueError, RecursionError):
        raise InputError("The link is damaged or cut short. Copy all of it again.") from None
    return checked(ChosenOutfit, data, "The link")
