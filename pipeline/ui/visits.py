"""What the server remembers of each visitor: in memory only, bounded, and not for long."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pipeline.outfit.workings import Workings
from pipeline.ui.ages import Ages
from pipeline.ui.catalogue.orders import Order, OrderFile
from pipeline.ui.hair.sittings import Sitting
from pipeline.ui.tryon.outfits import OutfitHistory
from pipeline.ui.uploads import ID_PREFIX, Item

IDLE_SECONDS, VISIT_SECONDS = 30 * 60, 24 * 3600
"""How long an idle visit keeps its photos, and the rest."""
MOST_VISITS, MOST_BYTES = 500, 700_000_000
WARM_VISITS = 2
"""Only the latest keep their workings, of some 30 MB each."""
SHELF_ITEMS, SHELF_BYTES = 16, 450_000_000


@dataclass
class Visit:
    fitting: OutfitHistory
    sitting: Sitting
    order: Order = field(default_factory=Order)
    shelf: dict[str, Item] = field(default_factory=dict)
    """The uploads to the first two tabs, oldest first."""
    newest: set[str] = field(default_factory=set)
    """Those from the last photo, which may be about to be chosen."""
    tabs: set[str] = field(default_factory=set)
    """Those that have been served."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    last_seen: float = 0.0
    ages: Ages = field(default_factory=Ages)
    browser: str | None = None
    """A random key that all the pages of one browser share. It can delete their visits, and not read them."""

    @property
    def size(self) -> int:
        return self.order.size + sum(item.size for item in list(self.shelf.values()))

    @property
    def photos(self) -> set[str]:
        return {*self.shelf, *(part.id for part in self.order.parts.values() if part.is_photo)}

    def has_lost(self, id: str) -> bool:
        return id.startswith(ID_PREFIX) and id not in self.shelf

    def shelve(self, items: Sequence[Item], made_from: Collection[str] = ()) -> None:
        self.newest = {item.id for item in items}
        for item in items:
            self.shelf[item.id] = item
            self.ages.note(item.id, self.last_seen, made_from)

    def set_order(self, parts: list[OrderFile]) -> None:
        for part in parts:
            if part.id not in self.order.parts:
                self.ages.note(part.id, self.last_seen)
        self.order.set_parts(parts)

    def make_room(self, most_bytes: int = SHELF_BYTES) -> None:
        """The oldest uploads that are not on show go, with the steps that used them."""
        needed = self.fitting.outfit.ids | {self.sitting.portrait, self.sitting.style} | self.newest
        for id in [id for id in self.shelf if id not in needed]:
            if len(self.shelf) > SHELF_ITEMS or self.size > most_bytes:
                self._unshelve(id)

    def tidy(self) -> None:
        """Keep only what is needed, unless it is being served."""
        if self.lock.acquire(blocking=False):
            self.make_room(0)
            self.lock.release()

    def expire_photos(self, now: float) -> None:
        """Each by its own age, or all if the visit is idle. One being served is left to the next sweep."""
        if not self.lock.acquire(blocking=False):
            return
        try:
            self.ages.keep_only(self.photos)
            expired = self.photos if now - self.last_seen > IDLE_SECONDS else self.ages.too_old(now)
            for id in expired & self.shelf.keys():
                self._unshelve(id)
            if expired & self.order.parts.keys():
                self.order.remove(expired)
                self.order.lost_photos = True
        finally:
            self.lock.release()

    def _unshelve(self, id: str) -> None:
        del self.shelf[id]
        self.fitting.drop_steps_with(id)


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
                visit.order.stop()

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
