"""What all visitors share: the models, the examples and the queues."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from pipeline.hair.advisor import HairAdvisor
from pipeline.photos import read_photo
from pipeline.room import FittingRoom
from pipeline.ui import expiry
from pipeline.ui.hair.haircuts import ChosenHaircut, HairWork
from pipeline.ui.listing import Listing, entry_in, favourite
from pipeline.ui.people import Subject
from pipeline.ui.session import Keys, Memo, Session
from pipeline.ui.tryon import changing
from pipeline.ui.tryon.outfits import ChosenOutfit, ClothesWork
from pipeline.ui.tryon.wardrobe import WardrobeGarment, read_pieces
from pipeline.ui.turns import Turns
from pipeline.ui.visits import Visit, Visits

RUNS_WAITING = 3
PEOPLE_KEPT, GARMENTS_KEPT = 12, 32
"""How many examples stay analysed."""


class Services:
    def __init__(
        self, room: FittingRoom, listing: Listing, gallery: Path | None = None, turns: Turns | None = None
    ) -> None:
        self.room, self.listing, self.visits = room, listing, Visits()
        self.advisor = HairAdvisor(room.device.type, gallery=gallery, perceiver=room.perceiver)
        self.turns = turns or Turns()
        """For the page and the API alike."""
        self.runs = Turns(1, RUNS_WAITING)
        """For catalogues, which would hold a turn too long."""
        self.example_subject = lru_cache(PEOPLE_KEPT)(self._example_subject)
        self.example_piece = lru_cache(GARMENTS_KEPT)(self._example_piece)
        self.first_person = favourite(listing.people, "people/woman-curvy")
        self.first_portrait = favourite(listing.portraits, "portraits/woman-long-hair")
        self._demo = ClothesWork(ChosenOutfit(person=self.first_person))
        self._demo = changing.demo(Session(self, self.new_visit(), Keys(visitor="0" * 32)))

    def new_visit(self, browser: str | None = None) -> Visit:
        return Visit(
            self._demo.copy(), HairWork(ChosenHaircut(portrait=self.first_portrait)), browser=browser
        )

    def visit(self, keys: Keys) -> Visit:
        return self.visits.find(keys.visitor, self.new_visit(keys.browser))

    @contextmanager
    def session(self, keys: Keys, memo: Memo | None = None) -> Iterator[Session]:
        """A visitor's requests are served one at a time."""
        visit = self.visit(keys)
        try:
            with visit.lock:
                session = Session(self, visit, keys)
                expiry.resume(session, memo)
                yield session
        finally:
            self.visits.sweep()

    def forget(self, keys: Keys) -> None:
        self.visits.forget(keys.visitor)
        if keys.browser:
            self.visits.forget_browser(keys.browser)

    def _example_subject(self, id: str) -> Subject:
        entry = entry_in([*self.listing.people, *self.listing.portraits], id)
        return Subject(id, entry.label, entry.thumbnail, read_photo(entry.read())[0])

    def _example_piece(self, id: str) -> WardrobeGarment:
        entry = entry_in(self.listing.garments, id)
        return read_pieces(self.room, entry.read(), entry.label, entry.category, id)[0]
