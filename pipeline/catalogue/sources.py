"""Finds the files that a table or rule names, and identifies photos by their bytes."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pipeline.catalogue.namesakes import Claims
from pipeline.catalogue.places import Place, place_of
from pipeline.catalogue.text import folded, tidy
from pipeline.core.writing import digest_of
from pipeline.errors import InputError, naming
from pipeline.examples import SUFFIXES
from pipeline.photos import PhotoFile, file_bytes
from pipeline.points import Category

NOT_FETCHED = "addresses are not fetched. Download it, and put it"
SHARED_NAME = "more than one file has that name. Give each a name of its own."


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
    """Finds what one file names. Under a `root`, only that folder's listing is ever consulted.

    `named` is all that will be asked for. It shows where two paths or addresses would lead to one file.
    """

    def __init__(self, file: Path, root: Path | None, named: Iterable[str] = ()) -> None:
        self._folder = Path(os.path.realpath(file.parent))
        self._named_in = f"the folder of {file.name}"
        self._uploads = None if root is None else Claims(_by_name(_files_under(Path(os.path.realpath(root)))))
        self._listing = cache(lambda folder: _by_name(_entries_of(folder)))
        self._source = cache(source_at)
        self._origins: dict[Path | None, set[str]] = defaultdict(set)
        for place in map(place_of, set(named)):
            if self._uploads is not None:
                self._uploads.add(self._as_path(place))
            elif place.is_address or place.is_windows:
                self._origins[self._find(place)].add(folded(place.path))

    def photo(self, written: str, category: Category | None) -> Source:
        return replace(self._source(self.file(written)), category=category)

    def file(self, written: str) -> Path:
        place = place_of(written)
        if self._uploads is not None:
            return self._upload(written, place, self._uploads)
        path = self._find(place)
        if path is None and place.is_address:
            raise InputError(f"{written}: {NOT_FETCHED} beside the table.")
        if path is None:
            raise InputError(f"{written}: there is no such file. Give its path from {self._named_in}.")
        if (place.is_address or place.is_windows) and len(self._origins[path]) > 1:
            raise InputError(f"{written}: {SHARED_NAME}")
        return path

    def _find(self, place: Place) -> Path | None:
        """An address, or a path on another computer, is looked for by as much of its end as is here."""
        parts = place.path.split("/")
        paths = [] if place.is_address else [place.path]
        if place.is_address or place.is_windows:
            paths += ["/".join(parts[start:]) for start in range(1, len(parts)) if parts[start]]
        found = (self._in_any_case(self._folder / path) for path in paths)
        return next((path for path in found if path and os.path.isfile(path)), None)

    def _in_any_case(self, path: Path) -> Path | None:
        """As Windows and macOS match the names of files and folders."""
        if os.path.exists(path):
            return path
        found = Path(path.anchor)
        for name in path.parts[1:]:
            alike = (
                [found / name] if os.path.exists(found / name) else self._listing(found).get(folded(name), [])
            )
            if len(alike) != 1:
                return None
            found = alike[0]
        return found

    def _upload(self, written: str, place: Place, uploads: Claims) -> Path:
        path = self._as_path(place)
        alike = uploads.add(path)
        if not alike and place.is_address:
            raise InputError(f"{written}: {NOT_FETCHED} among the uploaded files.")
        if not alike:
            raise InputError(f"{written}: it is not among the uploaded files. Add it to them.")
        if len(alike) > 1 or not uploads.is_settled(path, alike[0]):
            raise InputError(f"{written}: {SHARED_NAME} Or add the folder that holds them.")
        return alike[0]

    def _as_path(self, place: Place) -> Path:
        return Path(os.path.normpath(self._folder / place.path))


def _files_in(folder: Path) -> list[Path]:
    return [path for path in _entries_of(folder) if os.path.isfile(path)]


def _entries_of(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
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
