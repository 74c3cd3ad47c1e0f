"""The errors that a user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A photo or setting cannot be used. The message says what to change."""


class ModelError(RuntimeError):
    """A model cannot be had. The message names the fix."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the name of a file in front of any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
