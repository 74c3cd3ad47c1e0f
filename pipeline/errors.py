"""The errors that a user can put right."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.crashes import MEMORY_WORDS, NO_MEMORY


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


def explanation(error: Exception) -> str | None:
    """The cause and what to do, or None for an error that is a fault of the program."""
    if isinstance(error, InputError):
        return str(error)
    if is_out_of_memory(error):
        return NO_MEMORY
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        if is_disk_full(error):
            return f"{place}the disk is full. Free some space, and run the command again."
        return f"{place}{error.strerror}. Choose another path." if place else str(error)
    return str(error) if isinstance(error, ModelError) else None


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_out_of_memory(error: BaseException) -> bool:
    """Whichever library ran out, and whatever error was raised from that."""
    said = MEMORY_WORDS.search(f"{type(error).__name__}: {error}")
    return bool(said or (error.__cause__ and is_out_of_memory(error.__cause__)))
