"""The table of garments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from pipeline.catalogue.sheets import Sheet, sheets_in
from pipeline.catalogue.text import column_name, folded, read_bytes, tidy
from pipeline.errors import InputError, naming
from pipeline.points import CATEGORIES, Category

LARGEST_FILE = 20_000_000
MOST_ROWS, MOST_CELLS = 100_000, 5_000_000
LAST_HEADER_ROW = 50
NEEDED = ("sku", "image")
ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
"""What a spreadsheet makes of a long number, such as a barcode, when it saves CSV."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it, counting the header and empty rows."""
    cells: dict[str, str]
    """By `column_name`."""
    fault: str = ""

    @property
    def sku(self) -> str:
        return tidy(self.cells["sku"])


def read_table(path: Path) -> list[Row]:
    with naming(path.name):
        header, names, sheet = _find_header(read_bytes(path, LARGEST_FILE, "table"))
        most = min(MOST_ROWS, MOST_CELLS // len(names))
        rows = list(islice(_rows(header, names, sheet), most + 1))
        if not rows:
            raise InputError("there are no rows under its header. Add one for each garment.")
        if len(rows) > most:
            raise InputError(f"it has over {most:,} rows, the most for a table of its width. Split it.")
    return rows


def category_named(text: str) -> Category | None:
    """In any case, singular or plural; None if the text is empty."""
    word = folded(text)
    for category in CATEGORIES:
        if word in (category, f"{category}s", f"{category}es", category.removesuffix("s")):
            return category
    if word:
        raise InputError(
            f"There is no category {text!r}. Choose from {', '.join(CATEGORIES)}, or leave it empty."
        )
    return None


def _find_header(data: bytes) -> tuple[int, list[str], Sheet]:
    """The number and names of the first row that names the needed columns, and the rows under it."""
    missing = list(NEEDED)
    for sheet in sheets_in(data):
        for number, cells in enumerate(islice(sheet, LAST_HEADER_ROW), 1):
            names = [column_name(cell) for cell in cells]
            missing = min(missing, [name for name in NEEDED if name not in names], key=len)
            if not missing:
                return number, names, sheet
    raise InputError(
        f"it has no column called {' or '.join(missing)}. "
        "Use a CSV or xlsx file with a header row that names sku and image."
    )


def _rows(header: int, names: list[str], sheet: Sheet) -> Iterator[Row]:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"two columns are both called {twice[0]!r}. Rename one.")
    seen: dict[str, int] = {}
    for number, values in enumerate(sheet, header + 1):
        if not any(values):
            continue
        cells = {name: value.strip() for name, value in zip_longest(names, values, fillvalue="") if name}
        if not any(cells.values()) or all(column_name(cells[name]) == name for name in NEEDED):
            continue
        first = seen.setdefault(tidy(cells["sku"]), number)
        overflows = any(value.strip() for value in values[len(names) :])
        yield Row(number, cells, _fault(cells, first if first < number else None, overflows))


def _fault(cells: dict[str, str], earlier: int | None, overflows: bool) -> str:
    if overflows:
        return "It has more cells than the header. Name every column, and quote text that holds a separator."
    if empty := [name for name in NEEDED if not tidy(cells[name])]:
        return f"Its {empty[0]} is empty. Fill it in."
    if ROUNDED.fullmatch(cells["sku"]):
        return "A spreadsheet has rounded its SKU. Format that column as text, or use the .xlsx file."
    return f"Row {earlier} has the same SKU. Give each row its own." if earlier else ""
