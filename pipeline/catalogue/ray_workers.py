"""The workers that are a Ray cluster. Photos and pictures travel as bytes, so no disk need be shared."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from pipeline.catalogue import work
from pipeline.catalogue.cluster import connected
from pipeline.catalogue.sizing import Scale
from pipeline.catalogue.sources import Source
from pipeline.catalogue.workers import Done, Held, Item, Workers
from pipeline.crashes import NO_MEMORY
from pipeline.errors import InputError, ModelError, is_out_of_memory
from pipeline.networks.weights import model_versions
from pipeline.photos import PhotoFile
from pipeline.points import Category
from pipeline.room import FittingRoom

RETRIES = 5
"""How often a task is tried again after its worker dies."""
GPU_SHARE = 0.25
Setup = tuple[str, dict[str, str]]
"""The device, and the models that every worker must have."""


class RayWorkers:
    def __init__(self, device: str, pool: ThreadPoolExecutor) -> None:
        self.models, self._pool = model_versions(), pool
        on_gpu = device != "cpu" and ray.cluster_resources().get("GPU", 0) > 0
        if device == "cuda" and not on_gpu:
            raise InputError("The Ray cluster has no GPU. Leave out --device cuda.")
        self._setup = ("cuda" if on_gpu else "cpu", self.models)
        options: dict[str, Any] = {"num_gpus": GPU_SHARE * on_gpu, "max_calls": 0, "max_retries": RETRIES}
        self._analyse: Any = ray.remote(num_returns=2, **options)(_analyse)
        self._dress: Any = ray.remote(**options)(_dress)

    def analyse(self, source: Source, is_person: bool, lasting: bool) -> tuple[Held, Category | None]:
        held, category = self._analyse.remote(self._setup, source.read(), is_person, source.category)
        return held, _result(category)

    def dress(
        self, look: dict[str, Any], suffix: str, outfit: Sequence[Held], scale: Scale | None
    ) -> work.Made:
        return _result(self._dress.remote(self._setup, look, suffix, scale, *outfit))

    def each(self, job: Callable[[Item], Iterable[Done]], items: Iterable[Item]) -> Iterator[Done]:
        for future in as_completed([self._pool.submit(lambda one: list(job(one)), item) for item in items]):
            yield from future.result()


@contextmanager
def ray_workers(address: str, device: str) -> Iterator[Workers]:
    """One thread a worker waits on its tasks, which bounds what is in flight."""
    with connected(address):
        pool = ThreadPoolExecutor(int(ray.cluster_resources().get("CPU", 0)) + 1)
        try:
            yield RayWorkers(device, pool)
        finally:
            pool.shutdown(cancel_futures=True)


def _result(reference: Any) -> Any:
    try:
        return ray.get(reference)
    except RayTaskError as error:
        if isinstance(error.cause, InputError | ModelError):
            raise error.cause from None
        if is_out_of_memory(error.cause):
            raise InputError(f"On a Ray worker, {NO_MEMORY}") from None
        raise ModelError(
            f"A Ray worker failed: {error.cause!r}. Install this release of Fitting Room on every node."
        ) from None
    except RayError as error:
        raise InputError(f"Ray could not finish it ({type(error).__name__}). Run it again.") from None


@cache
def _loaded(device: str) -> FittingRoom:
    """Once in each worker's process."""
    return FittingRoom(device)


def _room(setup: Setup) -> FittingRoom:
    room = _loaded(setup[0])
    if room.models != setup[1]:
        raise ModelError("A Ray worker has other weights than this machine. Give every node the same.")
    return room


def _analyse(
    setup: Setup, photo: PhotoFile, is_person: bool, category: Category | None
) -> tuple[bytes, Category | None]:
    """Pickled here, since Ray's own copies of arrays are read-only."""
    analysis, found = work.analyse(_room(setup), photo, is_person, category)
    return pickle.dumps(analysis, pickle.HIGHEST_PROTOCOL), found


def _dress(setup: Setup, look: dict[str, Any], suffix: str, scale: Scale | None, *outfit: bytes) -> work.Made:
    return work.dress(_room(setup), look, suffix, scale, *map(pickle.loads, outfit))
