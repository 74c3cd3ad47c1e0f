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
from pipeline.sizing.sizes import FITS
from pipeline.ui.ages import Ages
from pipeline.ui.catalogue.work import CatalogueFile, CatalogueWork, Run
from pipeline.ui.hair.haircuts import HairWork
from pipeline.ui.tryon.outfits import ClothesWork, to_link
from pipeline.ui.uploads import ID_PREFIX, Arrival, Item, new_id

IDLE_SECONDS, VISIT_SECONDS = 30 * 60, 24 * 3600
"""How long an idle visit keeps its photos, and the rest."""
MOST_VISITS, MOST_BYTES = 500, 700_000_000
WARM_VISITS, RECENT_VISITS = 2, 32
"""Only the latest keep their workings, of some 30 MB each, and the pictures that are on show."""
MOST_UPLOADS, UPLOAD_BYTES = 16, 600_000_000
"""Room for a person, a garment and a portrait of 48 megapixels each."""
INBOX_FILES, INBOX_BYTES = 64, 150_000_000
PAGES_KEPT = 4
FULL = "There is no room for another photo. Remove one under “Your uploads”, at the foot of the page."


@dataclass
class Visit:
    clothes: ClothesWork
    hair: HairWork
    catalogue: CatalogueWork = field(default_factory=CatalogueWork)
    tab: str = "clothes"
    chosen: str = ""
    """The person for both tabs. Until there is one, each tab shows its own example."""
    unsuited: set[tuple[str, str]] = field(default_factory=set)
    """Photos that a tab has found it cannot use, and has said so."""
    inbox: dict[str, Arrival] = field(default_factory=dict)
    undecided: list[str] = field(default_factory=list)
    """Those in the inbox that were pasted or dropped, until the visitor says what they show."""
    uploads: dict[str, Item] = field(default_factory=dict)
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
        items = [*self.uploads.values(), *self.hair.dressed.values()]
        charts = sum(len(given.data) for given in list(self.clothes.measures.charts.values()))
        return self.catalogue.size + self._inbox_size + charts + sum(item.size for item in items)

    @property
    def photos(self) -> set[str]:
        return {*self.inbox, *self.uploads, *self.catalogue.photos}

    @property
    def link(self) -> str | None:
        """None if the outfit rests on an upload. A chart does not travel, and so nor do its sizes."""
        outfit = self.clothes.outfit
        fits = {category: size for category, size in outfit.look.sizes.items() if size in FITS}
        outfit = outfit.with_look(outfit.look.with_sizes(fits))
        return None if any(id.startswith(ID_PREFIX) for id in outfit.ids) else to_link(outfit)

    @property
    def _inbox_size(self) -> int:
        return sum(len(arrival.data) for arrival in list(self.inbox.values()))

    def has_lost(self, id: str) -> bool:
        return id.startswith(ID_PREFIX) and id not in self.uploads

    def shown_on(self, page: str) -> dict[object, int]:
        shown = self.pages.pop(page, {})
        self.pages = dict([*self.pages.items(), (page, shown)][-PAGES_KEPT:])
        return shown

    def receive(self, name: str, data: bytes, folder: str = "") -> str:
        with self.lock:
            if len(self.inbox) >= INBOX_FILES or self._inbox_size + len(data) > INBOX_BYTES:
                raise InputError(f"{name}: that is too much at once. Add it after the others.")
            id = new_id()
            self.inbox[id] = Arrival(name, data, id, folder)
            self.ages.note(id, self.last_seen)
            return id

    def take(self, ids: Collection[str]) -> list[Arrival]:
        taken = [self.inbox.pop(id) for id in ids if id in self.inbox]
        self.undecided = [id for id in self.undecided if id in self.inbox]
        return taken

    def add_uploads(self, items: Sequence[Item]) -> None:
        """All of them or, if there is no room, none. Nothing is deleted to make room."""
        every = [*self.uploads.values(), *items]
        if self.uploads and (len(every) > MOST_UPLOADS or sum(item.size for item in every) > UPLOAD_BYTES):
            raise InputError(FULL)
        for item in items:
            self.uploads[item.id] = item
            self.ages.note(item.id, self.last_seen)

    def exchange(self, item: Item) -> None:
        """Another reading of an upload. It keeps its age."""
        self.uploads[item.id] = item
        self.unsuited.clear()
        self.drop_pictures()

    def remove_upload(self, id: str) -> None:
        del self.uploads[id]
        self.clothes.drop_steps_with(id)
        self.drop_pictures()

    def drop_pictures(self) -> None:
        """All that was made from the uploads, and can be made again."""
        self.clothes.drop_pictures()
        self.hair.drop_pictures()

    def set_catalogue_files(self, files: list[CatalogueFile]) -> None:
        for file in files:
            if file.id not in self.catalogue.files:
                self.ages.note(file.id, self.last_seen)
        self.catalogue.set_files(files)

    def set_run(self, run: Run) -> None:
        self.ages.note(run.id, self.last_seen, [id for id in self.catalogue.photos if id in run.file_ids])
        self.catalogue.run = run

    def tidy(self) -> None:
        """Keep only the uploads that are on show."""
        with self.unless_busy() as is_free:
            if is_free:
                needed = self.clothes.outfit.ids | {self.hair.haircut.portrait, self.hair.haircut.style}
                self._delete(self.uploads.keys() - needed)
                self.drop_pictures()

    def expire_photos(self, now: float) -> None:
        """Each by its own age, or all if the visit is idle."""
        with self.unless_busy() as is_free:
            if is_free:
                self.ages.keep_only(self.photos)
                is_idle = now - self.last_seen > IDLE_SECONDS
                self._delete(self.photos if is_idle else self.ages.too_old(now))
                if self.clothes.measures.expire(now, is_idle):
                    self.drop_pictures()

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
        for id in ids & self.uploads.keys():
            self.remove_upload(id)
        self.catalogue.remove(ids)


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
                visit.catalogue.drop_run()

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
                visit.clothes.workings = Workings()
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
