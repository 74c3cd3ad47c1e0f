"""What one dressing worked out, held by the caller, so that the next redoes only what an edit changed."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")


class Workings:
    """The last value of each step. It never changes a picture. One thread may use it at a time."""

    def __init__(self) -> None:
        self._steps: dict[str, tuple[tuple[Any, ...], Any]] = {}

    def of(self, step: str, inputs: tuple[Any, ...], work: Callable[[], Value]) -> Value:
        """`inputs` must settle what `work` returns, and no one may change that."""
        before, value = self._steps.get(step, ((), None))
        if len(before) != len(inputs) or not all(map(_same, before, inputs)):
            value = work()
            self._steps[step] = inputs, value
        return value


def _same(first: object, second: object) -> bool:
    """Arrays and plain values are compared; anything else must be the very same object."""
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.array_equal(first, second)
    return first is second or (isinstance(first, str | float | int | tuple | dict) and first == second)
