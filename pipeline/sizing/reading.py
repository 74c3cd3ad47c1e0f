"""Reads a shop's size chart: its unit, whether it was measured flat, and whether it is of bodies."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from pipeline.catalogue.cells import Shown
from pipeline.catalogue.text import read_bytes, tidy
from pipeline.errors import InputError
from pipeline.sizing.chart import LIMITS, ROUND, Chart, Span, chart_of
from pipeline.sizing.grids import Grid, find_grid
from pipeline.sizing.headings import place_in, signs_in
from pipeline.sizing.lengths import CENTIMETRES, Written, plain, read_length

LARGEST_FILE = 1_000_000
QUESTIONS = {
    ("cm", "in"): "Is the chart in centimetres or inches?",
    ("round", "flat"): "Are the chart's widths taken all the way round, or across the flat garment?",
    ("garment", "body"): "Does the chart measure the garment, or the body that it is for?",
}
"""By their answers."""
UNITS, WAYS, KINDS = QUESTIONS
USUAL = {"chest": (72, 144), "waist": (56, 130), "hips": (76, 150), "length": (30, 150), "inseam": (5, 95)}
"""Of a chart's middle size."""
EMPTY = ("", "-", "--", "/", "n/a", "na", "x")
UNIT_NAMES = {"cm": "centimetres", "in": "inches", "mm": "millimetres", "m": "metres", "ft": "feet"}
ChartSource = Chart | Mapping[Any, Any] | str | os.PathLike[str]


class UnclearChart(InputError):
    """It can be read in two ways. One of `answers` settles it."""

    def __init__(self, first: str, second: str, where: str = "") -> None:
        self.answers, self.question = (first, second), where + QUESTIONS[first, second]
        super().__init__(first, second, where)

    def __str__(self) -> str:
        return f"{self.question} Put {self.answers[0]!r} or {self.answers[1]!r} on a line above the table."


@dataclass(frozen=True)
class Column:
    place: str
    cells: list[Written | None]
    signs: set[str]
    """Those of its heading or, where that does not say, of the whole chart."""

    def unit(self, otherwise: str) -> str:
        return next((unit for unit in ("cm", "mm", "in") if unit in self.signs), otherwise)

    def is_flat(self, otherwise: str) -> bool:
        return self.place in ROUND and next(iter(self.signs & {*WAYS}), otherwise) == "flat"

    def spans(self, unit: str, way: str) -> list[Span | None]:
        spans: list[Span | None] = []
        for cell in self.cells:
            factor = CENTIMETRES[(cell and cell.unit) or self.unit(unit)] * (1 + self.is_flat(way))
            spans.append(cell and Span(round(factor * cell.low, 2), round(factor * cell.high, 2)))
        return spans

    def middle(self, unit: str, way: str) -> float:
        return median(span.middle for span in self.spans(unit, way) if span)


def read_chart(source: ChartSource, answers: Collection[str] = (), stretchy: bool = False) -> Chart:
    """From sizes by name, a CSV or xlsx file's path, or pasted text of several lines."""
    if isinstance(source, Chart):
        chart = source
    elif isinstance(source, Mapping):
        chart = replace(chart_of(source), of_body="body" in answers)
    elif isinstance(source, str) and ("\n" in source or not source.strip()):
        chart = chart_in(source.encode(errors="replace"), answers)
    elif isinstance(source, str | os.PathLike):
        chart = _chart_at(Path(source), answers)
    else:
        raise InputError('Give the chart as a file, or by size, as in {"M": {"chest": 100}}.')
    return replace(chart, stretchy=True) if stretchy else chart


def _chart_at(path: Path, answers: Collection[str]) -> Chart:
    try:
        return chart_in(read_bytes(path, LARGEST_FILE, "size chart"), answers)
    except UnclearChart as unclear:
        raise UnclearChart(*unclear.answers, f"{path.name}: ") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def chart_in(data: bytes, answers: Collection[str] = ()) -> Chart:
    """`answers` are those of `QUESTIONS`. They outrank the chart's titles, but not a column's own heading."""
    answers = {answers} if isinstance(answers, str) else set(answers)
    known = [answer for pair in QUESTIONS for answer in pair]
    if not answers <= {*known} or any({*pair} <= answers for pair in QUESTIONS):
        raise InputError(
            f"Say how to read a chart with one of each: {', '.join(map(' or '.join, QUESTIONS))}."
        )
    if len(data) > LARGEST_FILE:
        raise InputError("The chart is over 1 MB. Give the table of one garment.")
    grid = find_grid(data)
    said = _settled(answers, {sign for title in grid.titles for sign in signs_in(title)})
    columns = _columns(grid, said)
    unit, way = _likeliest(columns)
    girths = [column for column in columns if column.place in ROUND]
    if "flat" in said - answers and any(
        column.middle(unit, way) > USUAL[column.place][1] for column in girths
    ):
        raise UnclearChart(*WAYS)  # Shops also say "measured flat" of widths that they have doubled.
    of_body, reason = _of_body(columns, way)
    sizes: dict[str, dict[str, Span]] = {}
    for name, *spans in zip(map(tidy, grid.sizes), *(one.spans(unit, way) for one in columns), strict=True):
        places = {column.place: span for column, span in zip(columns, spans, strict=True) if span}
        if sizes.setdefault(name, places) != places:
            raise InputError(f"The chart has size {name[:40]} twice. Keep one, or give each its own name.")
    return Chart(sizes, of_body, _notes(grid, columns, unit, way, of_body, reason))


def _settled(first: set[str], second: set[str]) -> set[str]:
    """For each question, the one answer that `first` gives, or else that `second` does."""
    found = set[str]()
    for pair in ((*UNITS, "mm"), WAYS, KINDS):
        found |= next((signs & {*pair} for signs in (first, second) if len(signs & {*pair}) == 1), set())
    return found


def _columns(grid: Grid, said: set[str]) -> list[Column]:
    """One for each place. Of two, the garment's is taken before the body's, and centimetres before inches."""
    columns = []
    for heading, texts in grid.columns:
        cells = [_cell(text, heading, size) for text, size in zip(texts, grid.sizes, strict=True)]
        own = _settled(signs_in(heading), {cell.unit for cell in cells if cell and cell.unit})
        if any(cells):
            columns.append(Column(place_in(heading), cells, _settled(own, said)))
    chosen: dict[str, Column] = {}
    for column in sorted(columns, key=lambda column: ("body" in column.signs, "in" in column.signs)):
        first = chosen.setdefault(column.place, column)
        if first.signs == column.signs and first.cells != column.cells and column.place in ROUND:
            raise InputError(f"The chart gives the {column.place} twice. Keep one, or name the unit of each.")
    units = {sign for column in chosen.values() for sign in column.signs & {*UNITS}}
    return [replace(column, signs=_settled(column.signs, units)) for column in chosen.values()]


def _cell(text: str, heading: str, size: str) -> Written | None:
    if isinstance(text, Shown) and isinstance(text.value, int | float):
        return Written(text.value, text.value, None)
    if plain(text) in EMPTY:
        return None
    for written in (read_length(text), _in_both_units(text)):
        if written and written.high < 1.5 * written.low:
            return written
    raise InputError(
        f"The chart's {tidy(heading)[:40]} for size {tidy(size)[:40]}, {tidy(text)[:40]!r}, is not a length. "
        "Write it as 96, 96 cm or 92-96."
    )


def _in_both_units(text: str) -> Written | None:
    """The centimetres of `96 cm / 38 in` or `38 (96)`."""
    parts = [read_length(part) for part in re.split(r"[/(|]", text.rstrip(") "), maxsplit=1)]
    if len(found := sorted(filter(None, parts), key=lambda part: part.low)) < 2:
        return None
    inches, centimetres = found
    return (
        centimetres._replace(unit="cm") if abs(inches.low * CENTIMETRES["in"] - centimetres.low) < 3 else None
    )


def _likeliest(columns: list[Column]) -> tuple[str, str]:
    """The unit and way for columns that do not say: the only pair that gives clothes for adults."""
    is_of_body = any("body" in column.signs for column in columns if column.place in ROUND)
    readings: dict[str, tuple[str, str]] = {}
    for unit in UNITS:
        for way in WAYS[: 1 if is_of_body else 2]:
            readings.setdefault(str([column.spans(unit, way) for column in columns]), (unit, way))
    for limits in (LIMITS | USUAL, LIMITS):
        likely = [
            pair for pair in readings.values() if all(_is_within(one, *pair, limits) for one in columns)
        ]
        if len(likely) > 1:
            raise UnclearChart(*UNITS if len({unit for unit, _ in likely}) > 1 else WAYS)
        if likely:
            return likely[0]
    return "cm", "round"


def _is_within(column: Column, unit: str, way: str, limits: dict[str, tuple[int, int]]) -> bool:
    least, most = limits[column.place]
    return least <= column.middle(unit, way) <= most


def _of_body(columns: list[Column], way: str) -> tuple[bool, str]:
    """Whether the girths are a body's, and why, if the chart does not say."""
    girths = [column for column in columns if column.place in ROUND]
    if len(said := {sign for column in girths for sign in column.signs & {*KINDS}}) > 1:
        raise InputError("The chart mixes the garment's girths with the body's. Keep those of one.")
    if said or not girths:
        return "body" in said, ""
    if any(column.is_flat(way) for column in girths):
        return False, ", since it was measured flat"
    if all(any(cell and cell.low < cell.high for cell in column.cells) for column in girths):
        return True, ", since it gives ranges"
    if len(girths) < len(columns):
        return False, ", since it gives lengths"
    raise UnclearChart(*KINDS)


def _notes(
    grid: Grid, columns: list[Column], unit: str, way: str, of_body: bool, why: str
) -> tuple[str, ...]:
    units = " and ".join(dict.fromkeys(UNIT_NAMES[column.unit(unit)] for column in columns))
    flat = " and ".join(column.place for column in columns if column.is_flat(way))
    notes = [
        f"Read with its sizes running {'across' if grid.across else 'down'}, in {units}.",
        f"Taken as measurements of the {'body that each size is for' if of_body else 'garment'}{why}.",
        flat and f"Measured flat, and so doubled: {flat}.",
        ", ".join(grid.unused) and f"Not used: {', '.join(grid.unused)[:200]}.",
        "Only its first table was read." * grid.has_more,
    ]
    return tuple(filter(None, notes))
