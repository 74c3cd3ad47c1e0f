"""A visitor's catalogue: the files that they have added, and its run."""

import io
import re
import threading
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from PIL import Image

from pipeline.catalogue.rules import read_rules
from pipeline.catalogue.run import Outcome, dry_run, run_catalogue
from pipeline.catalogue.table import read_table
from pipeline.errors import InputError
from pipeline.room import FittingRoom
from pipeline.ui.failures import report_failure
from pipeline.ui.previews import TILE, preview
from pipeline.ui.uploads import Item, new_id

Kind = Literal["table", "garments", "people", "rules"]
MOST_PICTURES = 24
FAILED = "The run failed. Try again, or use other files."


@dataclass(frozen=True, eq=False)
class CatalogueFile(Item):
    """One file. Its label is its name, after any folders that a garment's is known to be in."""

    kind: Kind
    data: bytes = field(repr=False)

    @property
    def is_photo(self) -> bool:
        return bool(self.thumbnail)


@dataclass(frozen=True)
class Line:
    """An outcome as the page shows it."""

    outcome: Outcome
    picture: Item | None = None


@dataclass
class Run:
    """Filled in by one thread as another reads it. `finished` is set last."""

    file_ids: frozenset[str]
    """The files that it is made from."""
    id: str = field(default_factory=new_id)
    progress: tuple[int, int] | None = None
    """None while it waits its turn."""
    lines: list[Line] = field(default_factory=list)
    zip: bytes = b""
    problem: str | None = None
    finished: bool = False
    stopped: threading.Event = field(default_factory=threading.Event)

    def make(self, room: FittingRoom, files: Mapping[str, CatalogueFile]) -> None:
        try:
            self._report(0, 0)
            with _laid_out(files) as (table, rules, root), TemporaryDirectory() as out:
                limits: dict[str, Any] = {"root": root / "garments", "most": MOST_PICTURES, "suffix": ".jpg"}
                outcomes = run_catalogue(
                    table, root / "people", Path(out), rules, room=room, progress=self._report, **limits
                )
                self.lines, self.zip = [_line(outcome) for outcome in outcomes], _zipped(Path(out))
        except InputError as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = report_failure(error, "A catalogue", FAILED)
        self.finished = True

    def _report(self, done: int, total: int) -> None:
        if self.stopped.is_set():
            raise InputError("It was stopped.")
        self.progress = done, total


@dataclass
class CatalogueWork:
    files: dict[str, CatalogueFile] = field(default_factory=dict)
    plan: list[Outcome] | None = None
    """The rule that each row gets, once that has been worked out."""
    problem: str | None = None
    run: Run | None = None
    asked_to_clear: bool = False

    @property
    def photos(self) -> set[str]:
        """The ids of all that shows a photo, which a run's pictures do."""
        ids = {file.id for file in self.files.values() if file.is_photo}
        return ids | {self.run.id} if self.run else ids

    @property
    def is_ready(self) -> bool:
        return bool(self.of_kind("people")) and any(row.status != "failed" for row in self.plan or ())

    @property
    def is_running(self) -> bool:
        return bool(self.run and not self.run.finished)

    @property
    def size(self) -> int:
        run = self.run
        return sum(file.size for file in list(self.files.values())) + (len(run.zip) if run else 0)

    def of_kind(self, kind: Kind) -> list[CatalogueFile]:
        return [file for file in self.files.values() if file.kind == kind]

    def set_files(self, files: list[CatalogueFile]) -> None:
        """A run keeps the files that it started with, and its pictures stay."""
        self.files, self.plan, self.problem = {file.id: file for file in files}, None, None

    def remove(self, ids: Collection[str]) -> None:
        if self.run and self.run.id in ids:
            self.drop_run()
        if any(id in self.files for id in ids):
            self.set_files([file for file in self.files.values() if file.id not in ids])

    def work_out_plan(self, room: FittingRoom) -> None:
        self.plan, self.problem = [], None
        try:
            with _laid_out(self.files) as (table, rules, root):
                _check_size(table, max(1, len(self.of_kind("people"))))
                self.plan = dry_run(table, rules, root=root / "garments", room=room)
        except InputError as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = report_failure(error, "A catalogue's plan", FAILED)

    def drop_run(self) -> None:
        run, self.run = self.run, None
        if run:
            run.stopped.set()


def check_readable(files: list[CatalogueFile], kind: Kind) -> None:
    """Refuse the table or the rules among these files, for a fault that is in that file."""
    with _laid_out({file.id: file for file in files}) as (table, rules, root):
        if kind == "table":
            _check_size(table, 1)
        elif rules and table.is_file():
            read_rules(rules, read_table(table)[0].cells, root / "garments")
        elif rules:  # With no table yet, any word in it may be a column.
            words = re.findall(r"\w+", rules.read_text("utf-8", "replace").lower())
            read_rules(rules, words, root / "garments")


@contextmanager
def _laid_out(files: Mapping[str, CatalogueFile]) -> Iterator[tuple[Path, Path | None, Path]]:
    """The table, the rules and their parent, which has a folder for each kind. On disk only meanwhile."""
    with TemporaryDirectory() as folder:
        paths = {}
        for file in files.values():
            apart = file.id if file.kind == "garments" else ""  # Two of those may have one name.
            path = paths[file.kind] = Path(folder, file.kind, apart, file.label)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
        yield paths.get("table", Path(folder, "table")), paths.get("rules"), Path(folder)


def _check_size(table: Path, people: int) -> None:
    if (total := len(read_table(table)) * people) > MOST_PICTURES:
        raise InputError(
            f"That would make {total} pictures, and this page makes up to {MOST_PICTURES}. "
            "Use fewer rows or people, or the command: fitting-room catalogue."
        )


def _line(outcome: Outcome) -> Line:
    if outcome.picture is None:
        return Line(outcome)
    with Image.open(outcome.picture) as picture:
        return Line(outcome, Item(new_id(), outcome.picture.name, preview(picture, TILE)))


def _zipped(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path in sorted(folder.glob("[!.]*")):
            archive.write(path, path.name)
    return data.getvalue()
