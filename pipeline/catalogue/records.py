"""The rows under a header, by column name. Which columns a table must have is the caller's to say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from pipeline.catalogue.cells import Worksheet
from pipeline.catalogue.text import column_name
from pipeline.errors import InputError

LAST_HEADER_ROW = 50
KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([-+=@\d][^']*)""")
"""How exports keep a spreadsheet from taking a cell for a number or a formula: `="007"` and `'007`."""
TOO_MANY_CELLS = (
    "It has more cells than the header. Name every column, and quote text that holds a separator."
)


@dataclass(frozen=True)
class Record:
    number: int
    """As a spreadsheet shows it, counting the header and empty rows."""
    cells: dict[str, str]
    """By `column_name`."""
    fault: str = ""


def possible_headers(sheet: Worksheet) -> Iterator[tuple[int, list[str]]]:
    """The number and column names of each filled row near the top. The sheet is read only that far."""
    for number, cells in enumerate(islice(sheet, LAST_HEADER_ROW), 1):
        if any(cells):
            yield number, [column_name(cell) for cell in cells]


def records_under(header: int, names: list[str], sheet: Worksheet) -> Iterator[Record]:
    """Empty rows and repeats of the header are skipped."""
    for number, values in enumerate(sheet, header + 1):
        if not any(values):
            continue
        cells = _by_column(number, names, values)
        if all(not text or column_name(text) == name for name, text in cells.items()):
            continue
        yield Record(number, cells, TOO_MANY_CELLS if any(values[len(names) :]) else "")


def _by_column(number: int, names: list[str], values: list[str]) -> dict[str, str]:
    """Columns may share a name, as under a merged heading, as long as they never disagree."""
    cells: dict[str, str] = {}
    for name, value in zip_longest(names, values, fillvalue=""):
        if kept := KEPT_AS_TEXT.fullmatch(value):
            value = kept[1] or kept[2] or ""
        if name and value and cells.get(name, "") not in ("", value):
            raise InputError(f"two columns are both called {name!r}, and differ in row {number}. Rename one.")
        if name:
            cells[name] = cells.get(name) or value
    return cells
