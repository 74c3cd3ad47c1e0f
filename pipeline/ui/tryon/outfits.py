"""What a visitor has chosen. It is one step of undo and, if made of examples, a link."""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Stored, checked
from pipeline.outfit.workings import Workings
from pipeline.points import CATEGORIES, Category
from pipeline.ui.tryon.controls import Controls
from pipeline.ui.tryon.measures import Measures
from pipeline.ui.uploads import Item

UNDO_STEPS = 100
OWN = "own"
"""The clothes in the person's photo."""


class ChosenOutfit(Stored):
    person: str
    garments: tuple[str, ...] = Field(default=(), max_length=len(CATEGORIES))
    look: Look = Look(version=1)
    kinds: dict[str, Category] = Field(default_factory=dict)
    """By a garment's id, the category that the visitor corrected it to."""

    @property
    def ids(self) -> set[str]:
        return {self.person, *self.garments}

    def with_look(self, look: Look) -> "ChosenOutfit":
        return self.model_copy(update={"look": look})

    def with_garments(self, ids: Iterable[str]) -> "ChosenOutfit":
        return self.model_copy(update={"garments": tuple(ids)})


@dataclass(frozen=True)
class PicturePanel:
    """Pictures made from one outfit, which are on show until it changes."""

    name: str
    outfit: ChosenOutfit
    pictures: list[Item]


@dataclass
class ClothesWork:
    """One visitor's outfit, with the steps before and after it, and what the Clothes tab shows of it."""

    outfit: ChosenOutfit
    controls: dict[Category, Controls] = field(default_factory=dict)
    demo: set[str] = field(default_factory=set)
    """The garments that the page opened with, until the visitor chooses or edits them."""
    past: list[ChosenOutfit] = field(default_factory=list)
    future: list[ChosenOutfit] = field(default_factory=list)
    set_aside: dict[str, Look] = field(default_factory=dict)
    """Edits of what had to come off, by a garment's or person's id; if deleted, by category or `OWN`."""
    no_room: list[str] = field(default_factory=list)
    """Garments that go back on when a photo has room for them."""
    displaced: dict[str, ChosenOutfit] = field(default_factory=dict)
    """By a garment's id, the outfit before it went on."""
    measures: Measures = field(default_factory=Measures)
    opened_link: str = ""
    copied_link: str = ""
    drags: int = 0
    """Counted so that the page hears of each, and puts back a point that could not move."""

    workings: Workings = field(default_factory=Workings)
    picture: tuple[object, str] | None = None
    """What it was drawn from, and the picture."""
    warnings: list[str] = field(default_factory=list)
    panel: PicturePanel | None = None
    film: tuple[str, str] = ("", "")
    """The styles that the animation runs between, each with its category. Empty is the outfit as it is."""
    on_model: list[str] = field(default_factory=list)
    """Garments from one photo, until the visitor says which to wear."""
    selected: Category | None = None
    point: str = ""
    view: str = "result"
    only: str = ""
    """The category that the wardrobe is narrowed to."""

    def copy(self) -> "ClothesWork":
        """For a new visitor to start from."""
        return ClothesWork(self.outfit, self.controls, set(self.demo), picture=self.picture)

    def advance(self, outfit: ChosenOutfit) -> None:
        if outfit != self.outfit:
            self.past, self.future = [*self.past, self.outfit][-UNDO_STEPS:], []
            self.outfit = outfit

    def drop_steps_with(self, id: str) -> None:
        self.measures.forget(id)
        self.past, self.future = (
            [step for step in steps if id not in step.ids] for steps in (self.past, self.future)
        )
        self.no_room, self.on_model = (
            [other for other in ids if other != id] for ids in (self.no_room, self.on_model)
        )

    def drop_pictures(self) -> None:
        self.workings, self.picture, self.panel = Workings(), None, None


def to_link(outfit: ChosenOutfit) -> str:
    kinds = {id: kind for id, kind in outfit.kinds.items() if id in outfit.garments}
    text = outfit.model_copy(update={"kinds": kinds}).model_dump_json(exclude_defaults=True)
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def from_link(link: str) -> ChosenOutfit:
    try:
        data = json.loads(base64.urlsafe_b64decode(link + "=="))
    except (ValueError, RecursionError):
        raise InputError("The link is damaged or cut short. Copy all of it again.") from None
    return checked(ChosenOutfit, data, "The link")
