"""One bounded queue for the page and the API."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.errors import InputError

AT_ONCE, MOST_WAITING = 2, 16
BUSY = "The fitting room is full just now. Please try again in a moment."


class Turns:
    def __init__(self, at_once: int = AT_ONCE, waiting: int = MOST_WAITING) -> None:
        self._places = threading.Semaphore(at_once + waiting)
        self._working = threading.Semaphore(at_once)

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise InputError(BUSY)
        try:
            with self._working:
                yield
        finally:
            self._places.release()
