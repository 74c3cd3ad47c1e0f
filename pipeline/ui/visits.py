"""What the server remembers of each visitor: in memory only, bounded, and not for long."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile

from pipeline.errors import InputError
from pipeline.outfit.workings import Workings
from pipeline.ui.ages import Ages
from pipeline.ui.catalogue.orders import Order, OrderFile, Run
from pipeline.ui.hair.haircuts import HairWork
from pipeline.ui.tryon.outfits import OutfitHistory, to_link
from pipeline.ui.uploads import ID_PREFIX, Arrival, Item, Upload, new_id

IDLE_SECONDS, VISIT_SECONDS = 30 * 60, 24 * 3600
"""How long an idle visit keeps its photos, and the rest."""
MOST_VISITS, MOST_BYTES = 500, 700_000_000
WARM_VISITS, RECENT_VISITS = 2, 32
"""Only the latest keep their workings, of some 30 MB each, and the pictures that are on show."""
SHELF_ITEMS, SHELF_BYTES = 16, 450_000_000
INBOX_FILES, INBOX_BYTES = 64, 150_000_000
PAGES_KEPT = 4
FULL = "There is no room for another photo. Remove one under “Your uploads”, at the foot of the page."


@dataclass
class Visit:
    fitting: OutfitHistory
    hair: HairWork
    order: Order = field(default_factory=Order)
    tab: str = "clothes"
    chosen: str = ""
    """The person for both tabs. Until there is one, each tab shows its own example."""
    unsuited: set[tuple[str, str]] = field(default_factory=set)
    """Photos that a tab has found it cannot use, and has said so."""
    inbox: dict[str, Arrival] = field(default_factory=dict)
    undecided: list[str] = field(default_factory=list)
    """Those in the inbox that were pasted or dropped, until the visitor says what they show."""
    shelf: dict[str, Item] = field(default_factory=dict)
    """The uploads to the first two tabs, oldest first."""
    pages: dict[str, dict[object, int]] = field(default_factory=dict)
    """By Gradio's session, a hash of each thing that the page shows, so that only changes are sent."""
    started: bool = False
    lost_photos: bool = False
    """Whether some have been deleted unasked since the last request."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    last_seen: float = 0.0
    ages: Ages = field(default_factory=Ages)
    browser: str | None = None
    """A random key that all the pages of one browser share. It can delete their visits, and not read them."""

    @property
    def size(self) -> int:
        items = [*self.shelf.values(), *self.hair.dressed.values()]
        return self.order.size + self._inbox_size + sum(item.size for item in items)

    @property
    def photos(self) -> set[str]:
        return {*self.inbox, *self.shelf, *self.order.photos}

    @property
    def link(self) -> str | None:
        """None if the outfit rests on an upload."""
        outfit = self.fitting.outfit
        return None if any(id.startswith(ID_PREFIX) for id in outfit.ids) else to_link(outfit)

    @property
    def _inbox_size(self) -> int:
        return sum(len(arrival.upload.data) for arrival in list(self.inbox.values()))

    def has_lost(self, id: str) -> bool:
        return id.startswith(ID_PREFIX) and id not in self.shelf

    def shown_on(self, page: str) -> dict[object, int]:
        shown = self.pages.pop(page, {})
        self.pages = dict([*self.pages.items(), (page, shown)][-PAGES_KEPT:])
        return shown

    def receive(self, name: str, data: bytes, folder: str = "") -> str:
        with self.lock:
            if len(self.inbox) >= INBOX_FILES or self._inbox_size + len(data) > INBOX_BYTES:
                raise InputError(f"{name}: that is too much at once. Add it after the others.")
            id = new_id()
            self.inbox[id] = Arrival(id, Upload(name, data), folder)
            self.ages.note(id, self.last_seen)
            return id

    def take(self, ids: Collection[str]) -> list[Arrival]:
        taken = [self.inbox.pop(id) for id in ids if id in self.inbox]
        self.undecided = [id for id in self.undecided if id in self.inbox]
        return taken

    def shelve(self, items: Sequence[Item]) -> None:
        """All of them or, if there is no room, none. Nothing is deleted to make room."""
        every = [*self.shelf.values(), *items]
        if self.shelf and (len(every) > SHELF_ITEMS or sum(item.size for item in every) > SHELF_BYTES):
            raise InputError(FULL)
        for item in items:
            self.shelf[item.id] = item
            self.ages.note(item.id, self.last_seen)

    def exchange(self, item: Item) -> None:
        """Another reading of a photo on the shelf. It keeps its age."""
        self.shelf[item.id] = item
        self.unsuited.clear()
        self.drop_pictures()

    def unshelve(self, id: str) -> None:
        del self.shelf[id]
        self.fitting.drop_steps_with(id)
        self.drop_pictures()

    def drop_pictures(self) -> None:
        """All that was made from the photos on the shelf, and can be made again."""
        self.fitting.drop_pictures()
        self.hair.drop_pictures()

    def set_order(self, parts: list[OrderFile]) -> None:
        for part in parts:
            if part.id not in self.order.parts:
                self.ages.note(part.id, self.last_seen)
        self.order.set_parts(parts)

    def set_run(self, run: Run) -> None:
        self.ages.note(run.id, self.last_seen, [id for id in self.order.photos if id in run.part_ids])
        self.order.run = run

    def tidy(self) -> None:
        """Keep only the uploads that are on show."""
        with self.unless_busy() as is_free:
            if is_free:
                needed = self.fitting.outfit.ids | {self.hair.haircut.portrait, self.hair.haircut.style}
                self._delete(self.shelf.keys() - needed)
                self.drop_pictures()

    def expire_photos(self, now: float) -> None:
        """Each by its own age, or all if the visit is idle."""
        with self.unless_busy() as is_free:
            if is_free:
                self.ages.keep_only(self.photos)
                self._delete(self.photos if now - self.last_seen > IDLE_SECONDS else self.ages.too_old(now))

    @contextmanager
    def unless_busy(self) -> Iterator[bool]:
        """A visit that is being served is left to the next sweep."""
        is_free = self.lock.acquire(blocking=False)
        try:
            yield is_free
        finally:
            if is_free:
                self.lock.release()

    def _delete(self, ids: set[str]) -> None:
        self.lost_photos |= bool(ids)
        self.take(ids)
        for id in ids & self.shelf.keys():
            self.unshelve(id)
        self.order.remove(ids)


class Visits:
    """By a random key that only the visitor's page knows."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._visits: OrderedDict[str, Visit] = OrderedDict()
        self._lock = threading.RLock()

    def find(self, key: str, new: Visit) -> Visit:
        """The visit under this key, which is `new` if there was none."""
        with self._lock:
            visit = self._visits.setdefault(key, new)
            visit.last_seen = self._clock()
            self._visits.move_to_end(key)
            return visit

    def forget(self, key: str) -> None:
        with self._lock:
            if visit := self._visits.pop(key, None):
                visit.order.drop_run()

    def forget_browser(self, browser: str) -> None:
        """The visits of all its pages, including those that it has closed or reloaded."""
        with self._lock:
            for key in [key for key, visit in self._visits.items() if visit.browser == browser]:
                self.forget(key)

    def forget_all(self) -> None:
        with self._lock:
            for key in list(self._visits):
                self.forget(key)

    def sweep(self) -> None:
        """Drop what has expired. While there is too much, the longest idle give way, gently first."""
        with self._lock:
            visits, now = self._visits, self._clock()
            for key in [key for key, visit in visits.items() if now - visit.last_seen > VISIT_SECONDS]:
                self.forget(key)
            for visit in visits.values():
                visit.expire_photos(now)
            for visit in list(visits.values())[:-WARM_VISITS]:
                visit.fitting.workings = Workings()
            for visit in list(visits.values())[:-RECENT_VISITS]:
                with visit.unless_busy() as is_free:
                    if is_free:
                        visit.drop_pictures()
            browsers_first = sorted(visits, key=lambda key: visits[key].size > 0)
            for key in browsers_first[: max(0, len(visits) - MOST_VISITS)]:
                self.forget(key)
            heavy = [key for key, visit in visits.items() if visit.size]
            for key in takewhile(self._too_large, heavy):
                visits[key].tidy()
            for key in takewhile(self._too_large, heavy[:-1]):
                self.forget(key)

    def _too_large(self, _: str) -> bool:
        return sum(visit.size for visit in self._visits.values()) > MOST_BYTES
