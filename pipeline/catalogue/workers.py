"""Who does the work: what a run asks of them, and the workers that are this process alone."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from tempfile import TemporaryFile
from typing import IO, Any, Protocol, TypeVar

from pipeline.catalogue import work
from pipeline.catalogue.sizing import Scale
from pipeline.catalogue.sources import Source
from pipeline.core.tensors import choose_device
from pipeline.networks.weights import model_versions
from pipeline.points import Category
from pipeline.room import FittingRoom

IN_MEMORY, LARGEST_IN_MEMORY = 8, 80_000_000
"""How many people and companions stay in memory, and of how many bytes. The others wait on disk."""
Item = TypeVar("Item")
Done = TypeVar("Done")
Held = Any
"""The workers' own reference to an analysis. Dropping it frees the analysis."""


class Workers(Protocol):
    models: dict[str, str]

    def analyse(self, source: Source, is_person: bool, lasting: bool) -> tuple[Held, Category | None]:
        """`lasting` says that it will be wanted until the end of the run."""

    def dress(
        self, look: dict[str, Any], suffix: str, outfit: Sequence[Held], scale: Scale | None
    ) -> work.Made:
        """A picture. `outfit` is the person and then the garments."""

    def each(self, job: Callable[[Item], Iterable[Done]], items: Iterable[Item]) -> Iterable[Done]:
        """All that the jobs yield, as many at once as there are workers."""


class LocalWorkers:
    def __init__(self, room: FittingRoom | None, device: str, shelf: IO[bytes]) -> None:
        self.models = room.models if room else model_versions()
        self._given, self._device, self._shelf = room, device, shelf
        self._recent = lru_cache(IN_MEMORY)(self._load)

    @cached_property
    def _room(self) -> FittingRoom:
        """A rerun with nothing to do loads no model."""
        return self._given or FittingRoom(self._device)

    def analyse(self, source: Source, is_person: bool, lasting: bool) -> tuple[Held, Category | None]:
        analysis, category = work.analyse(self._room, source.read(), is_person, source.category)
        if not lasting:
            return (lambda: analysis), category
        place = self._shelf.seek(0, os.SEEK_END)
        pickle.dump(analysis, self._shelf, pickle.HIGHEST_PROTOCOL)
        load = self._recent if self._shelf.tell() - place <= LARGEST_IN_MEMORY else self._load
        return partial(load, place), category

    def dress(
        self, look: dict[str, Any], suffix: str, outfit: Sequence[Held], scale: Scale | None
    ) -> work.Made:
        return work.dress(self._room, look, suffix, scale, *(held() for held in outfit))

    def each(self, job: Callable[[Item], Iterable[Done]], items: Iterable[Item]) -> Iterable[Done]:
        return (done for item in items for done in job(item))

    def _load(self, place: int) -> Any:
        self._shelf.seek(place)
        return pickle.load(self._shelf)


@contextmanager
def local_workers(room: FittingRoom | None, device: str) -> Iterator[Workers]:
    if room is None:
        choose_device(device)  # A missing GPU ends the run, rather than failing every row.
    with TemporaryFile() as shelf:  # It has no name, so even a killed run leaves no photo behind.
        yield LocalWorkers(room, device, shelf)
