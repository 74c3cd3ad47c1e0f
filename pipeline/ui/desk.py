"""Answers the page: finds the visitor, waits for a turn, runs the action and describes the outcome."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from pydantic import Field, ValidationError, validate_call

from pipeline.errors import InputError
from pipeline.outfit.styles import Stored, checked
from pipeline.ui import carrying
from pipeline.ui.catalogue import ordering
from pipeline.ui.catalogue.packer import Packer
from pipeline.ui.clerk import Clerk
from pipeline.ui.failures import report_failure
from pipeline.ui.hair import restyling
from pipeline.ui.hair.sittings import Sitting
from pipeline.ui.hair.stylist import Stylist
from pipeline.ui.previews import TALLEST
from pipeline.ui.shop import Shop
from pipeline.ui.tryon import changing, exports, styling
from pipeline.ui.tryon.dresser import Dresser
from pipeline.ui.tryon.first import first_fitting
from pipeline.ui.tryon.outfits import OutfitHistory
from pipeline.ui.uploads import Upload
from pipeline.ui.visits import Visit, Visits

DELETED = "A photo that you added earlier has been deleted, as each is within an hour."
EXPIRED = f"{DELETED} Add it again to carry on."
FAILED = "That did not work, and nothing was changed. Try again, or use another photo."
Action = Callable[..., None]


def open_tab(clerk: Clerk) -> None:
    clerk.open()


def forget(clerk: Clerk) -> None:
    """By now the desk has dropped the visit, and this is a new one."""
    clerk.open()
    clerk.answer["notice"] = "Your photos and edits have been deleted."


def _by_name(actions: Iterable[Action]) -> dict[str, Action]:
    checking = validate_call(config={"arbitrary_types_allowed": True})
    return {action.__name__: checking(action) for action in (*actions, open_tab, forget)}


TABS: dict[str, tuple[type[Clerk], dict[str, Action]]] = {
    "tryon": (
        Dresser,
        _by_name([*changing.ACTIONS, *styling.ACTIONS, *exports.ACTIONS, carrying.carry_to_hair]),
    ),
    "hair": (Stylist, _by_name([*restyling.ACTIONS, carrying.carry_to_tryon])),
    "catalogue": (Packer, _by_name(ordering.ACTIONS)),
}


class Request(Stored):
    visitor: str = Field(min_length=32, max_length=64)
    browser: str | None = Field(default=None, min_length=32, max_length=64)
    tab: Literal["tryon", "hair", "catalogue"] = "tryon"
    action: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    height: int = Field(default=TALLEST, ge=100)
    has: frozenset[str] = frozenset()
    returning: bool = False
    """Whether the tab has had an answer before."""
    link: str | None = None
    """Where it had got to, if it used only examples."""


class Desk:
    def __init__(self, shop: Shop, visits: Visits | None = None) -> None:
        self.shop, self.visits = shop, visits or Visits()
        self._first = first_fitting(shop)

    def answer(self, data: object, file: tuple[str, bytes] | None = None) -> dict[str, Any]:
        try:
            request = checked(Request, data, "The request")
            if request.action == forget.__name__:
                self.visits.forget(request.visitor)
                if request.browser:
                    self.visits.forget_browser(request.browser)
            return self.shop.turns.run(lambda: self._serve(request, Upload(*file) if file else None))
        except InputError as error:
            return {"error": str(error)}
        finally:
            self.visits.sweep()

    def _serve(self, request: Request, file: Upload | None) -> dict[str, Any]:
        fitting = OutfitHistory(self._first.outfit, self._first.controls)
        new = Visit(fitting, Sitting(portrait=self.shop.salon.first), browser=request.browser)
        visit = self.visits.find(request.visitor, new)
        kind, actions = TABS[request.tab]
        clerk = kind(self.shop, visit, min(request.height, TALLEST), request.has, file)
        with visit.lock:
            try:
                _resume(clerk, request)
                _run(clerk, actions, request)
            except InputError as error:
                clerk.answer["error"] = str(error)
            except Exception as error:
                clerk.answer["error"] = report_failure(error, f"The action {request.action!r}", FAILED)
            visit.make_room()
            return clerk.reply()


def _run(clerk: Clerk, actions: dict[str, Action], request: Request) -> None:
    if request.action not in actions:
        raise InputError(f"There is no action {request.action!r}. Reload the page.")
    try:
        actions[request.action](clerk, **request.arguments)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['msg']}. Reload the page.") from None


def _resume(clerk: Clerk, request: Request) -> None:
    """Pick up a tab that the server no longer holds, or whose photo has expired."""
    lapsed = request.returning and request.tab not in clerk.visit.tabs and request.action != forget.__name__
    clerk.visit.tabs.add(request.tab)
    if lapsed:
        clerk.open(request.link)
    if clerk.recover() or (lapsed and request.link is None):
        if request.action not in clerk.FRESH_STARTS:
            raise InputError(EXPIRED)
        clerk.answer["notice"] = DELETED
