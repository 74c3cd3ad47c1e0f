"""Finds the files that a table or rule names, and identifies photos by their bytes."""

import hashlib
import os
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pipeline.catalogue.text import folded, tidy
from pipeline.errors import InputError, naming
from pipeline.examples import SUFFIXES
from pipeline.photos import PhotoFile, file_bytes
from pipeline.points import Category


@dataclass(frozen=True)
class Source:
    """A photo to analyse. Two are equal if their analyses would be."""

    path: Path = field(compare=False)
    digest: str
    category: Category | None = None

    def read(self) -> PhotoFile:
        return PhotoFile(self.path.name, _bytes_of(self.path))


def source_at(path: Path) -> Source:
    return Source(path, digest_of(_bytes_of(path)))


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _bytes_of(path: Path) -> bytes:
    with naming(path.name):
        return file_bytes(path)


def people_in(folder: Path) -> dict[str, Path]:
    """By name: the file's, with its suffix only where two would otherwise share one."""
    if not folder.is_dir():
        raise InputError(f"{folder.name}: there is no such folder. Give a folder of photos of people.")
    paths = [path for path in _files_in(folder) if path.suffix.lower() in SUFFIXES and path.name[0] != "."]
    if not paths:
        raise InputError(f"{folder.name}: there are no photos in it. Put a photo of each person there.")
    people: dict[str, Path] = {}
    for path in paths:
        name = tidy(path.stem)
        while name in people:
            name += path.suffix
        people[name] = path
    return people


class Finder:
    """Finds what one file names. Under a `root`, only that folder's listing is ever consulted."""

    def __init__(self, file: Path, root: Path | None) -> None:
        self._folder = Path(os.path.realpath(file.parent))
        self._uploads = None if root is None else _by_name(_files_under(Path(os.path.realpath(root))))
        self._listing = cache(lambda folder: _by_name(_files_in(folder)))
        self._claims: dict[Path, Path] = {}
        self._source = cache(source_at)

    def photo(self, written: str, category: Category | None) -> Source:
        return replace(self._source(self.file(written)), category=category)

    def file(self, written: str) -> Path:
        path = self._folder / written.replace("\\", "/")
        if self._uploads is not None:
            return self._upload(written, Path(os.path.normpath(path)), self._uploads)
        if "://" in written:
            raise InputError(f"{written}: addresses are not fetched. Download it, and give the file's path.")
        if os.path.isfile(path):
            return path
        alike = self._listing(path.parent).get(folded(path.name), [])  # As Windows and macOS match names.
        if len(alike) != 1:
            raise InputError(f"{written}: there is no such file. Give its path from {self._folder}.")
        return alike[0]

    def _upload(self, written: str, path: Path, uploads: dict[str, list[Path]]) -> Path:
        alike = uploads.get(folded(path.name), [])
        if path in alike:
            return path
        if not alike:
            raise InputError(f"{written}: it is not among the uploaded files. Add it to them.")
        alike = [file for file in alike if file.name == path.name] or alike
        if len(alike) > 1 or self._claims.setdefault(alike[0], path.parent) != path.parent:
            raise InputError(f"{written}: more than one file has that name. Give each a name of its own.")
        return alike[0]


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_file())
    except (OSError, ValueError):
        return []


def _files_under(root: Path) -> list[Path]:
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    return [path for path in paths if not path.is_symlink() and path.is_file()]


def _by_name(paths: list[Path]) -> dict[str, list[Path]]:
    named = defaultdict(list)
    for path in paths:
        named[folded(path.name)].append(path)
    return named
