"""Finds the sizes and their measurements among a table's cells, whichever way they run."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest

from pipeline.catalogue.cells import Shown
from pipeline.catalogue.sheets import sheets_in
from pipeline.catalogue.text import decoded, tidy
from pipeline.errors import InputError
from pipeline.sizing.chart import NO_SIZES
from pipeline.sizing.headings import place_in, signs_in
from pipeline.sizing.lengths import plain

MOST_LINES = 250
"""Rows, and columns."""
JOINED = re.compile(
    r"(?<=\d) (?=\d/\d|[-\u2013\u2014] ?\d|to \d|[\u00bc-\u00be])|(?<=[-\u2013\u2014]) (?=\d)|(?<=\d to) "
    r"| (?=\(|(?:cm|in|inches|width|girth|circumference)\b)"
    r"|(?:(?<=sleeve)|(?<=body)|(?<=back)|(?<=total)|(?<=leg)) (?=length)"
    r"|(?:(?<=inside)|(?<=half)|(?<=\bto)|(?<=\bfit)|(?<=\bpit)) ",
    re.IGNORECASE,
)
"""Where only single spaces part the cells, these spaces lie within one."""
Rows = list[list[str]]


@dataclass(frozen=True)
class Grid:
    sizes: list[str]
    columns: list[tuple[str, list[str]]]
    """Each heading that names a place, with a cell for each size."""
    unused: list[str]
    """The other headings."""
    titles: list[str]
    """The text round the table, and the heading of the sizes."""
    across: bool
    has_more: bool
    """Whether another table follows."""

    @property
    def filled(self) -> int:
        return sum(_has_number(cell) for _, cells in self.columns for cell in cells)


def find_grid(data: bytes) -> Grid:
    """Of every way to part the cells, and to turn them, that which gives the most measurements."""
    grids = [grid for rows in _partings(data) for across in (False, True) if (grid := _grid(rows, across))]
    if not grids:
        raise InputError(f"{NO_SIZES} Include the headings, and keep each row on one line.")
    grid = max(grids, key=lambda grid: grid.filled)
    if any(isinstance(name, Shown) and isinstance(name.value, datetime.datetime) for name in grid.sizes):
        raise InputError("A spreadsheet has turned a size into a date. Format it as text, and type it again.")
    return grid


def _partings(data: bytes) -> Iterator[Rows]:
    sheets = sheets_in(data)
    for sheet in sheets:
        yield [row[:MOST_LINES] for row in islice(sheet, MOST_LINES)]
    if sheets and sheets[0].delimiter:
        lines = [line.strip()[: 20 * MOST_LINES] for line in decoded(data)[0].splitlines()[:MOST_LINES]]
        for parted in (
            [re.split(r"\s{2,}", line) for line in lines],
            [[cell.replace("\0", " ") for cell in JOINED.sub("\0", tidy(line)).split(" ")] for line in lines],
        ):
            width = max((len(row) for row in parted if row[1:] and all(map(_has_number, row[1:]))), default=0)
            yield [row[:MOST_LINES] if width - 1 <= len(row) <= width else [" ".join(row)] for row in parted]


def _grid(rows: Rows, across: bool) -> Grid | None:
    rows = [row for row in rows if any(cell.strip("-:= ") for cell in row)]
    titles = [next(filter(None, row)) for row in rows if _is_title(row)]
    rows = [row for row in rows if not _is_title(row)]
    if rows[1:] and len(rows[0]) == len(rows[1]) - 1 and rows[0][0] and "size" not in signs_in(rows[0][0]):
        rows[0] = ["", *rows[0]]  # A web page's empty corner is not copied.
    if across:
        rows = [list(column) for column in zip_longest(*rows, fillvalue="")]
    start = next((index for index, row in enumerate(rows) if any(map(place_in, row))), None)
    if start is None:
        return None
    header, body = rows[start], rows[start + 1 :]
    if body and not any(map(_has_number, body[0])) and any(signs_in(cell) & {"cm", "in"} for cell in body[0]):
        header, body = [" ".join(pair) for pair in zip_longest(header, body[0], fillvalue="")], body[1:]
    places = [index for index, heading in enumerate(header) if place_in(heading)]
    first = list(takewhile(lambda row: not any(map(place_in, row)), body))
    filled = [
        row + [""] * len(header) for row in first if any(_has_number(cell) for cell in _at(row, places))
    ]
    others = [index for index in range(len(header)) if index not in places]
    naming = [index for index in others if filled and all(row[index] for row in filled)]
    naming = [
        index for index in naming if "size" in signs_in(header[index]) or index < min(places, default=0)
    ]
    if not naming or any(any(row[len(header) :]) for row in filled):
        return None
    names = min(naming, key=lambda index: ("size" not in signs_in(header[index]), index))
    return Grid(
        [row[names] for row in filled],
        [(header[index], [row[index] for row in filled]) for index in places],
        [tidy(header[index]) for index in others if index != names and header[index].strip()],
        [*titles, *(cell for row in rows[:start] for cell in row), header[names]],
        across,
        len(first) < len(body),
    )


def _is_title(row: list[str]) -> bool:
    """A merged cell repeats its text."""
    return len(set(filter(None, row))) == 1 and (sum(map(bool, row)) > 1 or bool(row[0]))


def _at(row: list[str], indices: list[int]) -> list[str]:
    return [row[index] for index in indices if index < len(row)]


def _has_number(cell: str) -> bool:
    return plain(cell[:8])[:1].isdigit()
