"""The page's actions that put a catalogue together and run it."""

import re
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePath

from PIL import Image

from pipeline.catalogue.text import folded
from pipeline.core.arrays import shrink_to
from pipeline.errors import InputError, naming
from pipeline.examples import SUFFIXES, find_examples
from pipeline.folders import shipped
from pipeline.photos import encode_picture, read_photo
from pipeline.ui.catalogue.work import CatalogueFile, CatalogueWork, Kind, Run, check_readable
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.session import Session
from pipeline.ui.uploads import GONE, Arrival, Upload, new_id

MOST_FILES: dict[Kind, int] = {"table": 1, "garments": 48, "people": 6, "rules": 1}
MOST_BYTES, LARGEST_TEXT = 120_000_000, 1_000_000
LONGEST_SIDE = 2400
"""A larger photo of a person is scaled down, which bounds the run's memory and its zip."""
LONGEST_NAME = 200
"""Bytes."""
KIND_BY_ENDING: dict[str, Kind] = {
    ".csv": "table",
    ".tsv": "table",
    ".xlsx": "table",
    ".toml": "rules",
    ".json": "garments",
}
EXAMPLE_PEOPLE = ("woman-slim", "man-athletic")


def add_file(session: Session, upload: Arrival, kind: Kind | None = None) -> None:
    """Files are told apart by their endings, and photos by where they land or by asking.

    A table or rule file takes the place of the last, if it is sound.
    """
    kind = KIND_BY_ENDING.get(PurePath(upload.name).suffix.lower(), kind)
    if kind is None:
        session.ask_about(upload, "dropped")
        return
    catalogue = session.visit.catalogue
    with naming(upload.name[:LONGEST_NAME]):
        new = _catalogue_file(upload, kind)
        if kind == "garments" and upload.folder:
            new = replace(new, label=_in_folder(upload.folder, new.label))
        files = _with_file(list(catalogue.files.values()), new)
    if new.is_photo:
        _check_photo(session, upload, kind)
    elif kind == "table" or (kind == "rules" and catalogue.of_kind("rules")):
        check_readable(files, kind)  # The first rules may come before the photos that they name.
    session.visit.set_catalogue_files(files)


def remove_file(session: Session, id: str | None) -> None:
    session.visit.catalogue.remove([id or ""])


def ask_to_clear(session: Session, is_asked: bool) -> None:
    session.visit.catalogue.asked_to_clear = is_asked


def clear(session: Session) -> None:
    session.visit.catalogue.drop_run()
    session.visit.catalogue = CatalogueWork()


def use_example(session: Session) -> None:
    folder, examples = shipped("examples") / "catalogue", find_examples(shipped("examples"))
    table, rules = folder / "garments.csv", folder / "rules.toml"
    text = table.read_text("utf-8") + rules.read_text("utf-8")
    paths: dict[Kind, list[Path]] = {
        "table": [table],
        "garments": [example.path for example in examples.garments if f"/{example.path.name}" in text],
        "people": [example.path for example in examples.people if example.name in EXAMPLE_PEOPLE],
        "rules": [rules],
    }
    session.visit.set_catalogue_files(
        [
            _catalogue_file(Upload(path.name, path.read_bytes()), kind)
            for kind in paths
            for path in paths[kind]
        ]
    )


def plan(session: Session) -> None:
    catalogue = session.visit.catalogue
    if catalogue.plan is None and catalogue.of_kind("table"):
        catalogue.work_out_plan(session.services.room)


def start_run(session: Session) -> None:
    catalogue, room = session.visit.catalogue, session.services.room
    if not catalogue.of_kind("table") or not catalogue.of_kind("people"):
        raise InputError("Add a table and a photo of at least one person first.")
    if not catalogue.is_running:
        files, run = catalogue.files, Run(frozenset(catalogue.files))
        session.services.runs.join(lambda: run.make(room, files))
        session.visit.set_run(run)


def stop_run(session: Session) -> None:
    if session.visit.catalogue.is_running:
        session.visit.catalogue.drop_run()


def download_zip(session: Session) -> None:
    run = session.visit.catalogue.run
    if run is None or not run.zip:
        raise InputError("There is nothing to download yet. Make the pictures first.")
    session.offer("catalogue.zip", run.zip)


def download_file(session: Session, kind: Kind) -> None:
    """The table or the rules, to edit."""
    if not (files := session.visit.catalogue.of_kind(kind)):
        raise InputError(GONE)
    session.offer(files[0].label, files[0].data)


def _with_file(files: list[CatalogueFile], new: CatalogueFile) -> list[CatalogueFile]:
    kind = new.kind
    if MOST_FILES[kind] == 1:
        files = [file for file in files if file.kind != kind]
    twins = [file for file in files if _is_same_file(file, new)]
    files = [file for file in files if file not in twins]
    new = replace(new, label=max((file.label for file in [new, *twins]), key=len))
    if kind == "people":
        new = replace(new, label=_unused(new.label, [file.label for file in files if file.kind == kind]))
    files.append(new)
    if sum(file.kind == kind for file in files) > MOST_FILES[kind]:
        raise InputError(f"this page takes up to {MOST_FILES[kind]} photos of {kind}. Remove one first.")
    if sum(len(file.data) for file in files) > MOST_BYTES:
        raise InputError(f"the files would be over {MOST_BYTES // 10**6} MB in all. Use smaller copies.")
    return files


def _check_photo(session: Session, upload: Upload, kind: Kind) -> None:
    """Now, so that no row is called ready with a photo that the run would refuse."""
    if kind == "people":
        session.services.room.person(upload)
    else:
        session.services.room.garment(upload)


def _catalogue_file(upload: Upload, kind: Kind) -> CatalogueFile:
    """It keeps its name, since the table refers to that. A look file can go in among the garments."""
    name, data = upload.name, upload.data
    if not _is_plain(name):
        raise InputError("its name is too long, or holds a slash or a colon. Rename it.")
    if MOST_FILES[kind] == 1 or (kind == "garments" and name.lower().endswith(".json")):
        if len(data) > LARGEST_TEXT:
            raise InputError(f"it is over {LARGEST_TEXT // 10**6} MB. Use a shorter one, without pictures.")
        return CatalogueFile(new_id(), name, "", kind, data)
    pixels = read_photo(upload)[0]
    if kind == "people":
        name = name.lstrip(".") + ("" if PurePath(name).suffix.lower() in SUFFIXES else ".jpg")
        if max(pixels.shape) > LONGEST_SIDE:
            pixels = shrink_to(pixels, LONGEST_SIDE)
            data = encode_picture(Image.fromarray(pixels), ".png")
    return CatalogueFile(new_id(), name, preview(Image.fromarray(pixels), THUMBNAIL), kind, data)


def _is_plain(name: str) -> bool:
    has_separator = re.search(r"[/\\:\x00-\x1f]", name)
    return bool(name.strip(". ")) and not has_separator and len(name.encode()) <= LONGEST_NAME


def _in_folder(folder: str, name: str) -> str:
    if len(folder.encode()) > LONGEST_NAME or not all(map(_is_plain, folder.split("/"))):
        raise InputError("the name of its folder is too long, or holds a colon or a backslash. Rename it.")
    return f"{folder}/{name}"


def _is_same_file(first: CatalogueFile, second: CatalogueFile) -> bool:
    """It may have been added once with its folder and once without, or have been numbered."""
    paths = (re.sub(r" \(\d+\)(?=\.\w+$)", "", f"/{folded(file.label)}") for file in (first, second))
    shorter, longer = sorted(paths, key=len)
    return first.kind == second.kind and first.data == second.data and longer.endswith(shorter)


def _unused(name: str, taken: list[str]) -> str:
    """A second `me.jpg` becomes `me (2).jpg`."""
    path, used = PurePath(name), set(map(folded, taken))
    numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
    return next(each for each in chain([name], numbered) if folded(each) not in used)
