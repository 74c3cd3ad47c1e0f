"""Bounded queues of work."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from pipeline.errors import InputError

AT_ONCE, MOST_WAITING = 2, 16
BUSY = "The fitting room is full just now. Please try again in a moment."
T = TypeVar("T")


class Turns:
    """Work runs on a few threads of its own: each thread that does any keeps a heap and a team of helpers."""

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
        try:
            return work()
        finally:
            self._places.release()
