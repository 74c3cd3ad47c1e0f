"""What the server remembers of each visitor: in memory only, bounded, and not for long."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pipeline.points import Category
from pipeline.ui.closet import Item
from pipeline.ui.controls import Controls
from pipeline.ui.outfits import Outfit

IDLE_SECONDS, PHOTO_SECONDS = 30 * 60, 55 * 60
MOST_VISITS, MOST_BYTES = 500, 700_000_000
SHELF_ITEMS, SHELF_BYTES = 16, 350_000_000
UNDO_STEPS = 100


@dataclass
class Visit:
    outfit: Outfit
    controls: dict[Category, Controls] = field(default_factory=dict)
    past: list[Outfit] = field(default_factory=list)
    future: list[Outfit] = field(default_factory=list)
    shelf: dict[str, Item] = field(default_factory=dict)
    """The visitor's uploads, oldest first."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    last_seen: float = 0.0
    first_upload: float | None = None

    @property
    def size(self) -> int:
        return sum(item.size for item in list(self.shelf.values()))

    def advance(self, outfit: Outfit) -> None:
        if outfit != self.outfit:
            self.past, self.future = [*self.past, self.outfit][-UNDO_STEPS:], []
            self.outfit = outfit

    def shelve(self, items: Sequence[Item]) -> None:
        """Keep new uploads. The oldest that are not being worn make room, with the steps that used them."""
        spare = [id for id in self.shelf if id not in self.outfit.ids]
        self.shelf.update({item.id: item for item in items})
        if self.first_upload is None:
            self.first_upload = self.last_seen
        while spare and (len(self.shelf) > SHELF_ITEMS or self.size > SHELF_BYTES):
            self.discard(spare.pop(0))

    def discard(self, id: str) -> None:
        self.shelf.pop(id, None)
        self.past, self.future = (
            [step for step in steps if id not in step.ids] for steps in (self.past, self.future)
        )

    def expired(self, now: float) -> bool:
        too_old = self.first_upload is not None and now - self.first_upload > PHOTO_SECONDS
        return too_old or now - self.last_seen > IDLE_SECONDS


class Visits:
    """By a random key that only the visitor's page knows."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._visits: OrderedDict[str, Visit] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, key: str) -> Visit | None:
        with self._lock:
            if visit := self._visits.get(key):
                visit.last_seen = self._clock()
                self._visits.move_to_end(key)
            return visit

    def start(self, key: str, visit: Visit) -> Visit:
        with self._lock:
            visit.last_seen = self._clock()
            return self._visits.setdefault(key, visit)

    def forget(self, key: str) -> None:
        with self._lock:
            self._visits.pop(key, None)

    def sweep(self) -> None:
        """Drop those that have expired, then the longest idle while there is too much."""
        with self._lock:
            visits, now = self._visits, self._clock()
            for key in [key for key, visit in visits.items() if visit.expired(now)]:
                del visits[key]
            while len(visits) > MOST_VISITS:
                visits.popitem(last=False)
            heavy = [key for key, visit in visits.items() if visit.shelf]
            while len(heavy) > 1 and sum(visits[key].size for key in heavy) > MOST_BYTES:
                del visits[heavy.pop(0)]
