"""Bounded queues of work."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from pipeline.errors import InputError
from pipeline.ui.heap import release_free_memory

AT_ONCE, MOST_WAITING = 2, 16
BUSY = "The fitting room is full just now. Please try again in a moment."
LONG_SECONDS = 0.3
"""Of a thread's own work. An analysis takes longer and leaves much memory free; an edit does neither."""
T = TypeVar("T")


class Turns:
    """Work runs on a few threads of its own: torch keeps a team of helpers for each thread that calls it."""

    def __init__(self, at_once: int = AT_ONCE, waiting: int = MOST_WAITING) -> None:
        self._places = threading.Semaphore(at_once + waiting)
        self._workers = ThreadPoolExecutor(at_once)

    def join(self, work: Callable[[], T]) -> Future[T]:
        """The work keeps the caller's context, by which ZeroGPU knows whose quota to use."""
        if not self._places.acquire(blocking=False):
            raise InputError(BUSY)
        return self._workers.submit(copy_context().run, self._do, work)

    def run(self, work: Callable[[], T]) -> T:
        return self.join(work).result()

    def _do(self, work: Callable[[], T]) -> T:
        start = time.thread_time()
        try:
            return work()
        finally:
            if time.thread_time() - start > LONG_SECONDS:
                release_free_memory()
            self._places.release()
