"""What a visitor has chosen. It is one step of undo and, if made of examples, a link."""

import base64
import json

from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Stored, checked
from pipeline.points import CATEGORIES


class Outfit(Stored):
    person: str
    garments: tuple[str, ...] = Field(default=(), max_length=len(CATEGORIES))
    look: Look = Look(version=1)

    @property
    def ids(self) -> set[str]:
        return {self.person, *self.garments}

    def with_look(self, look: Look) -> "Outfit":
        return self.model_copy(update={"look": look})


def to_link(outfit: Outfit) -> str:
    return (
        base64.urlsafe_b64encode(outfit.model_dump_json(exclude_defaults=True).encode()).decode().rstrip("=")
    )


def from_link(link: str) -> Outfit:
    try:
        data = json.loads(base64.urlsafe_b64decode(link + "=="))
    except (ValueError, RecursionError):
        raise InputError("The link is damaged or cut short. Copy all of it again.") from None
    return checked(Outfit, data, "The link")
