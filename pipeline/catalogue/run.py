"""Run a catalogue, or say what a run would do."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from pipeline.catalogue.collection import CategoryOf, Collection, Entry, check_look, read_collection
from pipeline.catalogue.ledger import open_ledger
from pipeline.catalogue.outcome import Outcome
from pipeline.catalogue.reports import LOOKBOOK, OUTCOMES, check_room_for_reports, write_reports
from pipeline.catalogue.shoot import Shoot
from pipeline.catalogue.sources import people_in
from pipeline.catalogue.table import read_table
from pipeline.catalogue.workers import Workers, local_workers
from pipeline.errors import InputError
from pipeline.photos import SAVED_AS
from pipeline.points import Category
from pipeline.room import FittingRoom

__all__ = ["LOOKBOOK", "OUTCOMES", "Outcome", "dry_run", "run_catalogue"]


def run_catalogue(
    table: Path,
    people: Path,
    out: Path,
    rules: Path | None = None,
    *,
    room: FittingRoom | None = None,
    device: str = "auto",
    ray: str | None = None,
    root: Path | None = None,
    most: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    suffix: str = ".png",
) -> list[Outcome]:
    """Put each row's garment on each person. Returns an outcome a picture, by row and then person.

    `out` gets the pictures, their looks, `OUTCOMES`, `LOOKBOOK` and a hidden ledger. A fault in a row
    or a photo is a failed outcome; one in the table or rules as a whole is an `InputError`.

    `ray` is `local` or a cluster's address. `root` confines the files that the table and rules name to
    that folder, where a bare name is enough to find them. A run of over `most` pictures is refused.
    `progress` is called in this thread, with the pictures done and their total.
    """
    table, people, out = Path(table), Path(people), Path(out)
    rows, wearers = read_table(table), people_in(people)
    total = len(rows) * len(wearers)
    if most is not None and total > most:
        raise InputError(
            f"{table.name}: its rows on these people make {total} pictures, and the most is {most}. "
            "Use fewer rows or people."
        )
    if out.resolve() == people.resolve():
        raise InputError(f"{out.name}: the pictures would be taken for people. Use another output folder.")
    if suffix not in SAVED_AS:
        raise InputError(f"Pictures cannot be written as {suffix}. Choose from {', '.join(SAVED_AS)}.")
    collection = read_collection(rows, table, rules and Path(rules), root)
    outcomes, report = [], progress or (lambda done, total: None)
    with open_ledger(out) as ledger:
        check_room_for_reports(ledger)
        report(0, total)
        with _workers(room, device, ray) as workers:
            for outcome in Shoot(collection, wearers, ledger, workers, suffix).outcomes():
                outcomes.append(outcome)
                report(len(outcomes), total)
        outcomes = _annotated(sorted(outcomes, key=lambda outcome: outcome.row), collection)
        write_reports(ledger, table.stem, rows, outcomes)
    return outcomes


def dry_run(
    table: Path,
    rules: Path | None,
    *,
    root: Path | None = None,
    room: FittingRoom | None = None,
    device: str = "auto",
) -> list[Outcome]:
    """An outcome a row, `planned` or `failed`, with the rule that it gets. Nothing is written.

    Models are used only where a rule asks for a category that the table leaves out.
    """
    collection = read_collection(read_table(Path(table)), Path(table), rules and Path(rules), root)
    with local_workers(room, device) as workers:
        category_of = cache(lambda source: cast(Category, workers.analyse(source, False, False)[1]))
        outcomes = [_planned(entry, collection, category_of) for entry in collection.entries]
    return _annotated(outcomes, collection)


def _planned(entry: Entry, collection: Collection, category_of: CategoryOf) -> Outcome:
    row, source = entry.row, entry.source
    outcome = Outcome(row.number, row.sku, "", "", "failed", row.fault)
    if source is None:
        return outcome
    try:
        rule = collection.rule_for(row, source, category_of)
        outcome = replace(outcome, rule=rule.name)
        collection.chart_for(row, rule)
        check_look(source.category or (category_of(source) if "category" in rule.match else None), rule)
    except InputError as error:
        return replace(outcome, message=str(error))
    return replace(outcome, status="planned")


def _annotated(outcomes: list[Outcome], collection: Collection) -> list[Outcome]:
    """Adds the files' notes to the first row's message, and a later sheet's name to its failures."""
    first = collection.entries[0].row
    notes = [first.note, *(rule.note for rule in collection.rules)]
    places = {entry.row.number: entry.row.place for entry in collection.entries}
    annotated = []
    for one in outcomes:
        place = f"{places[one.row]}:" if places[one.row] and one.status == "failed" else ""
        words = [place, one.message, *(notes if one.row == first.number else ())]
        annotated.append(replace(one, message=" ".join(filter(None, words))))
    return annotated


def _workers(room: FittingRoom | None, device: str, ray: str | None) -> AbstractContextManager[Workers]:
    if ray is None:
        return local_workers(room, device)
    if find_spec("ray") is None:
        raise InputError('Ray is not installed. Install the extra with: pip install ".[ray]"')
    from pipeline.catalogue.ray_workers import ray_workers

    return ray_workers(ray, device)
