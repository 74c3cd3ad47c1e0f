"""What has been written to an output folder, and from what. It lets a rerun skip work and spare files."""

import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any

from pipeline.catalogue.text import folded
from pipeline.core.writing import UNFINISHED, digest_of, objection, write_whole
from pipeline.errors import InputError
from pipeline.photos import SAVED_AS
from pipeline.saved_pictures import is_cut_off, is_unreadable

FILE = ".catalogue.sqlite"
VERSION = 1
LONGEST_PART = 90
"""Bytes of a SKU, or of a person's name, in a file's name."""
LOOK = ".json"
SCHEMA = f"""
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS stems (folded PRIMARY KEY, stem, sku, person);
CREATE INDEX IF NOT EXISTS pairs ON stems (sku, person);
CREATE TABLE IF NOT EXISTS files (name, digest, recipe, PRIMARY KEY (name, digest));
CREATE TABLE IF NOT EXISTS categories (recipe PRIMARY KEY, category);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class State(Enum):
    CURRENT = auto()
    """Made from this recipe, though the user may have retouched it since."""
    DUE = auto()
    """Missing, cut off, or as it was written from another recipe."""
    THEIRS = auto()
    """Not current, and may not be replaced."""


class Ledger:
    """A recipe is a hash of everything that a file was made from. Safe to share between threads."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database, self._lock = folder, database, threading.RLock()
        self._inputs: list[Path] = []

    def stem(self, sku: str, person: str, anew: bool = False) -> str:
        """The name of a pair's files. It lasts across runs, and differs from all others in more than case."""
        with self._lock:
            known = self._run("SELECT stem FROM stems WHERE sku=? AND person=? ORDER BY rowid", sku, person)
            if known and not anew:
                return str(known[-1][0])
            plain = f"{_safe(sku)}_{_safe(person)}"
            stem = next(filter(self._is_free, (f"{plain}-{n}" if n > 1 else plain for n in count(1))))
            self._run("INSERT INTO stems VALUES (?, ?, ?, ?)", folded(stem), stem, sku, person)
            return stem

    def spare(self, inputs: Iterable[Path]) -> None:
        """Name the run's inputs. Only those in the folder itself could be written over."""
        folder = self.folder.resolve()
        self._inputs += {path for path in inputs if path.resolve().parent == folder}

    def state(self, name: str, recipe: str) -> State:
        path, recipes = self.folder / name, self._recipes(name)
        if path.is_symlink() or not path.is_file():
            return State.THEIRS if path.is_symlink() or path.exists() else State.DUE
        digest = digest_of(path.read_bytes())
        if digest in recipes:
            if recipes[digest] == recipe:
                return State.CURRENT
        elif recipe in recipes.values() and not _is_damaged(path):
            return State.CURRENT
        return State.THEIRS if self.objection(name) else State.DUE

    def objection(self, name: str) -> str | None:
        """Why a file may not be replaced. One of ours that has been cut off may be."""
        path, recipes = self.folder / name, self._recipes(name)
        cut_off = recipes and not path.is_symlink() and path.is_file() and is_cut_off(path)
        return objection(path, self._inputs, None if cut_off else recipes)

    def write(self, name: str, data: bytes, recipe: str) -> None:
        """The old and the new file are both on record while one replaces the other."""
        digest = digest_of(data)
        self._run("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", name, digest, recipe)
        write_whole(self.folder / name, data)
        self._run("DELETE FROM files WHERE name=? AND digest<>?", name, digest)

    def category(self, recipe: str) -> Any:
        """What an earlier run found a garment to be, or None."""
        found = self._run("SELECT category FROM categories WHERE recipe=?", recipe)
        return found[0][0] if found else None

    def note_category(self, recipe: str, category: str) -> None:
        self._run("INSERT OR REPLACE INTO categories VALUES (?, ?)", recipe, category)

    def _recipes(self, name: str) -> dict[str, str]:
        """By digest, for what has been written under a name."""
        return dict(self._run("SELECT digest, recipe FROM files WHERE name=?", name))

    def _is_free(self, stem: str) -> bool:
        paths = [self.folder / f"{stem}{suffix}" for suffix in (*SAVED_AS, LOOK)]
        taken = self._run("SELECT 1 FROM stems WHERE folded=?", folded(stem))
        return not taken and not any(path.is_symlink() or path.exists() for path in paths)

    def _run(self, statement: str, *values: str) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """Holds the folder against other runs, and clears away what a killed one left unfinished."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / FILE, 0, isolation_level=None, check_same_thread=False)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;")
            if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise InputError(f"{folder.name}: a later release wrote this catalogue. Use another folder.")
            db.executescript(SCHEMA)
            for part in folder.glob(UNFINISHED.format("*")):
                part.unlink()
            yield Ledger(folder, db)
    except sqlite3.Error as error:
        cause = "another run is writing to it" if "locked" in str(error) else f"{FILE}: {error}"
        raise InputError(f"{folder.name}: {cause}. Use another folder.") from None


def _safe(text: str) -> str:
    """Letters of any script, digits, `_` and `-`. With no dot, it cannot be hidden or name a device."""
    kept = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" or letter == "_" else "-" for letter in text
    )
    return re.sub("-+", "-", kept).encode()[:LONGEST_PART].decode(errors="ignore").strip("-") or "item"


def _is_damaged(path: Path) -> bool:
    return is_cut_off(path) or (path.suffix in SAVED_AS and is_unreadable(path))
