"""The table of outcomes and the lookbook."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import jinja2

from pipeline.catalogue.ledger import LOOK, Ledger
from pipeline.catalogue.outcome import Outcome
from pipeline.catalogue.table import Row
from pipeline.catalogue.text import tidy
from pipeline.errors import InputError

OUTCOMES, LOOKBOOK = "outcomes.csv", "index.html"
COLUMNS = ("row", "sku", "person", "rule", "status", "message", "picture", "look", "warnings")
FORMULA = re.compile(r"""(^|;)(?=[ "]*[-=+@])""")
"""Where a formula could start. Many spreadsheets split cells at a semicolon."""
TITLE_COLUMNS = ("name", "title", "product")


def check_room_for_reports(ledger: Ledger) -> None:
    for name in (OUTCOMES, LOOKBOOK):
        if reason := ledger.objection(name):
            raise InputError(f"{name} in {ledger.folder.name}: {reason}. Move it, or use another folder.")


def write_reports(ledger: Ledger, title: str, rows: Sequence[Row], outcomes: Sequence[Outcome]) -> None:
    check_room_for_reports(ledger)
    ledger.write(OUTCOMES, _table(outcomes).encode("utf-8-sig"), "")
    ledger.write(LOOKBOOK, _lookbook(title, rows, outcomes).encode(errors="replace"), "")


def failures(outcomes: Iterable[Outcome]) -> list[str]:
    """One line for each cause, with its rows: a bad photo of a person fails in every one."""
    causes: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.status == "failed":
            causes[outcome.message].append(outcome)
    lines = []
    for message, failed in causes.items():
        skus, people = {one.row: one.sku for one in failed}, {one.person for one in failed}
        rows = ", ".join(f"{row} ({sku})" if sku and len(skus) < 4 else str(row) for row, sku in skus.items())
        who = f" on {failed[0].person}" if len(people) == 1 and failed[0].person and failed[0].rule else ""
        lines.append(tidy(f"{'Rows' if len(skus) > 1 else 'Row'} {rows}{who}: {message}"))
    return lines


def _table(outcomes: Iterable[Outcome]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for one in outcomes:
        files = (one.picture.name, one.picture.stem + LOOK) if one.picture else ("", "")
        cells = (str(one.row), one.sku, one.person, one.rule, one.status, one.message, *files, one.warnings)
        writer.writerow(FORMULA.sub(r"\1'", tidy(cell)) for cell in cells)
    return text.getvalue()


def _lookbook(title: str, rows: Sequence[Row], outcomes: Sequence[Outcome]) -> str:
    shown: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.picture:
            shown[outcome.row].append(outcome)
    garments = [
        {
            "sku": row.sku,
            "name": tidy(next(filter(None, map(row.cells.get, TITLE_COLUMNS)), "")),
            "pictures": shown[row.number],
        }
        for row in rows
        if row.number in shown
    ]
    page = jinja2.Template(Path(__file__).with_name("lookbook.html").read_text("utf-8"), autoescape=True)
    return page.render(title=title, garments=garments, failures=_public_failures(rows, outcomes), look=LOOK)


def _public_failures(rows: Sequence[Row], outcomes: Sequence[Outcome]) -> list[str]:
    """A lookbook is passed around, so it names a row's photo without its folders."""
    images = {row.number: row.cells.get("image", "") for row in rows}
    return failures(
        replace(one, message=one.message.replace(images[one.row], PureWindowsPath(images[one.row]).name))
        for one in outcomes
    )
