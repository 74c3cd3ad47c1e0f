"""One request from one visitor. Every action takes one as its first argument."""

import mimetypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PIL import Image
from pydantic import Field

from pipeline.errors import InputError
from pipeline.outfit.styles import Stored, checked
from pipeline.photos import encode_picture
from pipeline.points import Category
from pipeline.ui.failures import report_failure
from pipeline.ui.people import Subject
from pipeline.ui.previews import TALLEST, data_url
from pipeline.ui.tryon.wardrobe import WardrobeGarment
from pipeline.ui.uploads import Arrival
from pipeline.ui.visits import Visit
from pipeline.variations import labelled_grid

if TYPE_CHECKING:
    from pipeline.ui.services import Services

FAILED = "That did not work, and nothing was changed. Try again, or use another photo."
LARGEST_PNG = 4_000_000
"""Pixels. A larger picture is downloaded as a JPEG."""


class Keys(Stored):
    """What the browser sends with every request."""

    visitor: str = Field(min_length=32, max_length=64)
    browser: str | None = Field(default=None, min_length=32, max_length=64)
    height: int = Field(default=TALLEST, ge=100)
    """Of the picture on their screen."""
    address: str = ""
    """Of the page."""
    link: str | None = None
    """The look that it was opened with."""


class Memo(Stored):
    """What the page keeps, to carry on if the server drops its visit. None where that rests on an upload."""

    tab: str = Field(pattern="^(clothes|hair|catalogue)$")
    outfit: str | None = None
    selected: Category | None = None
    haircut: str | None = None
    has_files: bool = False

    def blank(self) -> "Memo":
        return Memo(tab=self.tab)


def read_keys(keys: object) -> Keys:
    return checked(Keys, keys, "The request")


def read_memo(memo: object) -> Memo | None:
    return checked(Memo, memo, "The request") if memo else None


@dataclass
class Session:
    services: "Services"
    visit: Visit
    keys: Keys
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    effects: dict[str, object] = field(default_factory=dict)
    """For the browser: a file to `download`, text to `copy`, or the id of an element to `reveal`."""
    progress: Callable[[float, str], object] = lambda share, words: None
    """Tells the visitor how far slow work has got."""

    @property
    def height(self) -> int:
        return min(self.keys.height, TALLEST)

    def run(self, *steps: Callable[["Session"], object]) -> None:
        """Wait for a turn, and take each step in it. One that fails adds to `errors`, and spares the rest."""

        def take_steps() -> None:
            for step in steps:
                try:
                    step(self)
                except InputError as error:
                    self.errors.append(str(error))
                except Exception as error:
                    self.errors.append(report_failure(error, "A request from the page", FAILED))

        try:
            self.services.turns.run(take_steps)
        except InputError as error:
            self.errors.append(str(error))

    def subject(self, id: str) -> Subject:
        own = self.visit.uploads.get(id)
        return own if isinstance(own, Subject) else self.services.example_subject(id)

    def piece(self, id: str) -> WardrobeGarment:
        own = self.visit.uploads.get(id)
        return own if isinstance(own, WardrobeGarment) else self.services.example_piece(id)

    def ask_about(self, arrival: Arrival, question: str) -> None:
        """Keep a file in the inbox until the visitor says, at the element `question`, what it shows."""
        self.visit.inbox[arrival.id] = arrival
        self.visit.undecided.append(arrival.id)
        self.effects["reveal"] = question

    def offer(self, name: str, data: bytes) -> None:
        """Answer with a file to download. It travels in the answer, and so has no address."""
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self.effects["download"] = {"name": name, "url": data_url(data, kind)}

    def offer_grid(self, stem: str, tiles: Sequence[tuple[str, Image.Image]], columns: int = 5) -> None:
        self.offer(f"{stem}.jpg", encode_picture(labelled_grid(tiles, min(columns, len(tiles))), ".jpg"))

    def offer_picture(self, stem: str, image: Image.Image) -> None:
        suffix = ".png" if image.width * image.height <= LARGEST_PNG else ".jpg"
        self.offer(stem + suffix, encode_picture(image, suffix))
