"""Answers the page: finds the visitor, waits for a turn, runs the action and describes the outcome."""

import logging
from collections.abc import Callable
from typing import Any

from pydantic import Field, ValidationError, validate_call

from pipeline.errors import InputError
from pipeline.outfit.look import Look
from pipeline.outfit.styles import Stored, checked
from pipeline.photos import MOST_BYTES
from pipeline.points import CATEGORIES
from pipeline.ui import changing, exports, styling
from pipeline.ui.closet import Closet, Upload
from pipeline.ui.dresser import TALLEST_PREVIEW, Dresser
from pipeline.ui.outfits import Outfit
from pipeline.ui.turns import Turns
from pipeline.ui.visits import Visit, Visits
from pipeline.ui.words import CATEGORY_WORDS

FIRST_PERSON = "people/woman-curvy"
FIRST_GARMENTS = ("garments/top/breton-top", "garments/trousers/blue-jeans", "garments/outerwear/red-bomber")
FIRST_STYLES = ("top:front-tuck", "outerwear:open")
EXPIRED = "Your photos have been deleted, as they are within an hour. Add them again to carry on."
FAILED = "That did not work, and nothing was changed. Try again, or use another photo."


def forget(dresser: Dresser) -> None:
    """By now the desk has dropped the visit, and this is a new one."""
    dresser.show(dresser.visit.outfit)
    dresser.answer["notice"] = "Your photos and edits have been deleted."


ACTIONS: dict[str, Callable[..., None]] = {
    action.__name__: validate_call(config={"arbitrary_types_allowed": True})(action)
    for action in (*changing.ACTIONS, *styling.ACTIONS, *exports.ACTIONS, forget)
}


class Request(Stored):
    visitor: str = Field(min_length=32, max_length=64)
    action: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    height: int = Field(default=TALLEST_PREVIEW, ge=100)
    has: frozenset[str] = frozenset()
    """The pictures that the page holds already."""
    returning: bool = False
    link: str | None = None
    """Where a returning visitor had got to, if they used only examples."""


class Desk:
    def __init__(self, closet: Closet, turns: Turns, visits: Visits) -> None:
        self.closet, self.turns, self.visits = closet, turns, visits
        self._first = _first_look(closet)

    def opening(self) -> dict[str, Any]:
        """All that the page needs to show a finished example without asking."""
        return self.closet.listing() | {
            "first": self._first.view(),
            "categories": list(CATEGORY_WORDS.items()),
            "mostBytes": MOST_BYTES,
        }

    def answer(self, data: object, file: Upload | None = None) -> dict[str, Any]:
        try:
            request = checked(Request, data, "The request")
            if request.action == forget.__name__:
                self.visits.forget(request.visitor)
            with self.turns.take():
                return self._serve(request, file)
        except InputError as error:
            return {"error": str(error)}
        finally:
            self.visits.sweep()

    def _serve(self, request: Request, file: Upload | None) -> dict[str, Any]:
        known, first = self.visits.find(request.visitor), self._first.visit
        visit = known or self.visits.start(request.visitor, Visit(first.outfit, first.controls))
        dresser = Dresser(self.closet, visit, min(request.height, TALLEST_PREVIEW), file)
        with visit.lock:
            try:
                if not known and request.returning and request.action != forget.__name__:
                    _resume(dresser, request)
                _run(dresser, request.action, request.arguments)
            except InputError as error:
                dresser.answer["error"] = str(error)
            except Exception:
                logging.getLogger(__name__).exception("The action %r failed.", request.action)
                dresser.answer["error"] = FAILED
            return dresser.view(request.has)


def _run(dresser: Dresser, name: str, arguments: dict[str, Any]) -> None:
    if name not in ACTIONS:
        raise InputError(f"There is no action {name!r}. Reload the page.")
    try:
        ACTIONS[name](dresser, **arguments)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['msg']}. Reload the page.") from None


def _resume(dresser: Dresser, request: Request) -> None:
    """Pick up a visit that the server no longer holds. One that used uploads needs a new photo."""
    if request.link:
        styling.open_link(dresser, request.link)
        dresser.visit.past.clear()
        return
    dresser.show(dresser.visit.outfit)
    if request.action != changing.upload_person.__name__:
        raise InputError(EXPIRED)


def _first_look(closet: Closet) -> Dresser:
    """A favourite from the built-in examples, or the first of a host's."""
    person = FIRST_PERSON if FIRST_PERSON in closet.people else next(iter(closet.people), None)
    if person is None:
        raise InputError("There are no example people. Put photos in the examples' people/ folder.")
    garments = [id for id in FIRST_GARMENTS if id in closet.garments] or list(closet.garments)[:1]
    outfit = Outfit(person=person, garments=tuple(garments), look=Look(version=1, styles=FIRST_STYLES))
    dresser = Dresser(closet, Visit(outfit))
    changing.choose_person(dresser, person)
    dresser.visit.past.clear()
    dresser.answer.pop("notice", None)
    dresser.answer["select"] = max(dresser.visit.controls, key=CATEGORIES.index, default=None)
    return dresser
