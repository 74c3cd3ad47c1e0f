"""What the server remembers of each visitor: in memory only, bounded, and not for long."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from pipeline.outfit.workings import Workings
from pipeline.ui.catalogue.orders import Order
from pipeline.ui.hair.sittings import Sitting
from pipeline.ui.tryon.outfits import Fitting
from pipeline.ui.uploads import Item

IDLE_SECONDS, PHOTO_SECONDS = 30 * 60, 55 * 60
MOST_VISITS, MOST_BYTES = 500, 700_000_000
WARM_VISITS = 2
"""Only the latest keep their workings, of some 30 MB each."""
SHELF_ITEMS, SHELF_BYTES = 16, 450_000_000


@dataclass
class Visit:
    fitting: Fitting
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
    first_upload: float | None = None

    @property
    def size(self) -> int:
        return self.order.size + sum(item.size for item in list(self.shelf.values()))

    def note_upload(self) -> None:
        if self.first_upload is None:
            self.first_upload = self.last_seen

    def shelve(self, items: Sequence[Item]) -> None:
        self.newest = {item.id for item in items}
        self.shelf.update({item.id: item for item in items})
        self.note_upload()

    def make_room(self, most_bytes: int = SHELF_BYTES) -> None:
        """The oldest uploads that are not on show go, with the steps that used them."""
        needed = self.fitting.outfit.ids | {self.sitting.portrait, self.sitting.style} | self.newest
        for id in [id for id in self.shelf if id not in needed]:
            if len(self.shelf) > SHELF_ITEMS or self.size > most_bytes:
                del self.shelf[id]
                self.fitting.drop_steps_with(id)

    def tidy(self) -> None:
        """Keep only what is needed, unless it is being served."""
        if self.lock.acquire(blocking=False):
            self.make_room(0)
            self.lock.release()

    def expired(self, now: float) -> bool:
        too_old = self.first_upload is not None and now - self.first_upload > PHOTO_SECONDS
        return too_old or now - self.last_seen > IDLE_SECONDS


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

    def forget_all(self) -> None:
        with self._lock:
            for key in list(self._visits):
                self.forget(key)

    def sweep(self) -> None:
        """Drop those that have expired. While there is too much, the longest idle give way, gently first."""
        with self._lock:
            visits, now = self._visits, self._clock()
            for key in [key for key, visit in visits.items() if visit.expired(now)]:
                self.forget(key)
            for visit in list(visits.values())[:-WARM_VISITS]:
                visit.fitting.workings = Workings()
            browsers_first = sorted(visits, key=lambda key: visits[key].first_upload is not None)
            for key in browsers_first[: max(0, len(visits) - MOST_VISITS)]:
                self.forget(key)
            heavy = [key for key, visit in visits.items() if visit.first_upload is not None]
            for key in takewhile(self._too_large, heavy):
                visits[key].tidy()
            for key in takewhile(self._too_large, heavy[:-1]):
                self.forget(key)

    def _too_large(self, _: str) -> bool:
        return sum(visit.size for visit in self._visits.values()) > MOST_BYTES
