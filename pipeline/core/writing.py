"""Which files a command may replace, and writing one so that it is whole or absent."""

import hashlib
import os
import secrets
from collections.abc import Container, Iterable
from itertools import permutations
from pathlib import Path

from pipeline.errors import InputError

UNFINISHED = ".fitting-room-{}.part"
"""The hidden name that a file has until it is whole."""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def objection(path: Path, inputs: Iterable[Path] = (), written: Container[str] | None = None) -> str | None:
    """Why `path` may not be written, if it may not. This is the rule for every command.

    For a file in an output folder, `written` holds the digests of what the command itself has written
    under that name. It is None for a file that the user named.
    """
    if written is not None and path.is_symlink():
        return "it is a link of your own"
    if not path.exists():
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir():
            return f"{folder.name} is not a folder"
        return None if os.access(folder, os.W_OK) else "its folder is read-only"
    if path.is_dir():
        return "it is a folder"
    if any(source.exists() and path.samefile(source) for source in inputs):
        return "it is an input, and a result would overwrite it"
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        return "it is read-only"
    if written is not None and not (path.is_file() and digest_of(path.read_bytes()) in written):
        return "it is your own file, or you have edited it, and a result would overwrite it"
    return None


def check_output(path: Path, inputs: Iterable[Path] = (), written: Container[str] | None = None) -> None:
    if reason := objection(path, inputs, written):
        fix = "Choose another name." if written is None else "Move it, or use another folder."
        raise InputError(f"{path}: {reason}. {fix}")


def check_distinct(outputs: Iterable[Path]) -> None:
    """Names that differ only in case are one file on Windows and macOS."""
    places = [(path, Path(os.path.realpath(path).casefold())) for path in outputs]
    for (path, place), (_, other) in permutations(places, 2):
        if other.is_relative_to(place):
            raise InputError(f"{path}: one result would overwrite another there. Give each its own name.")


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the path and then rename, making its folder if need be."""
    check_output(path)
    if path.exists() and not path.is_file():  # A pipe or a device, which a rename would destroy.
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(UNFINISHED.format(secrets.token_hex(8)))
    try:
        part.write_bytes(data)
        if target.exists():
            part.chmod(target.stat().st_mode)
        part.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        part.unlink(missing_ok=True)
