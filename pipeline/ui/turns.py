"""Bounded queues of work."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from pipeline.errors import InputError
from pipeline.ui.heap import release_free_memory

AT_ONCE, MOST_WAITING, GPU_WAITERS = 2, 16, 6
BUSY = "The fitting room is full just now. Please try again in a moment."
LONG_SECONDS = 0.3
"""Of a thread's own work. An analysis takes longer and leaves much memory free; an edit does neither."""
T = TypeVar("T")


@dataclass
class Allowance:
    """How many calls may still go to a borrowed GPU."""

    calls: int


gpu_allowance: ContextVar[Allowance | None] = ContextVar("gpu_allowance", default=None)
current_turns: ContextVar["Turns | None"] = ContextVar("current_turns", default=None)


@contextmanager
def one_gpu_call() -> Iterator[None]:
    """Round the reading of one photo. On ZeroGPU, nothing else asks for a GPU."""
    before = gpu_allowance.set(Allowance(1))
    try:
        yield
    finally:
        gpu_allowance.reset(before)


class Turns:
    """Work runs on a few threads of its own: torch keeps a team of helpers for each thread that calls it."""

    def __init__(self, at_once: int = AT_ONCE, waiting: int = MOST_WAITING, aside: int = 0) -> None:
        """`aside` is how many may wait for something else without holding a turn."""
        self._places = threading.Semaphore(at_once + waiting)
        self._running, self._aside = threading.Semaphore(at_once), threading.Semaphore(aside)
        self._workers = ThreadPoolExecutor(at_once + aside)

    def join(self, work: Callable[[], T]) -> Future[T]:
        """The work keeps the caller's context, by which ZeroGPU knows whose quota to use."""
        if not self._places.acquire(blocking=False):
            raise InputError(BUSY)
        return self._workers.submit(copy_context().run, self._do, work)

    def run(self, work: Callable[[], T]) -> T:
        return self.join(work).result()

    def step_aside(self, wait: Callable[[], T]) -> T | None:
        """From within a turn, let others have it during `wait`. None if too many are waiting so already."""
        if not self._aside.acquire(blocking=False):
            return None
        self._running.release()
        try:
            return wait()
        finally:
            self._running.acquire()
            self._aside.release()

    def _do(self, work: Callable[[], T]) -> T:
        start = time.thread_time()
        current_turns.set(self)
        try:
            with self._running:
                return work()
        finally:
            if time.thread_time() - start > LONG_SECONDS:
                release_free_memory()
            self._places.release()
