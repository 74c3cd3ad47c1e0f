"""The table of garments."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pipeline.catalogue.categories import category_in, is_other_goods, kinds_in
from pipeline.catalogue.cells import Shown, Worksheet
from pipeline.catalogue.columns import CATEGORY_COLUMNS, NAMES, needed_in
from pipeline.catalogue.records import Record, possible_headers, records_under
from pipeline.catalogue.sheets import sheets_in
from pipeline.catalogue.shops import garments_in
from pipeline.catalogue.text import doubt_about, read_bytes, tidy
from pipeline.errors import InputError, naming

LARGEST_FILE = 20_000_000
MOST_ROWS, MOST_CELLS = 100_000, 5_000_000
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
"""What a spreadsheet makes of a long number, such as a barcode, when it saves CSV."""
MOST_DIGITS = 15
"""A spreadsheet keeps no more of a number."""
FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0)!)")
ENDS_WITH_PHOTO = re.compile(
    r"\.(jpe?g|png|webp|avif|hei[cf]|tiff?|bmp|gif)(\?\S*)?\s*$", re.I | re.MULTILINE
)
MOST_LISTED = 10


@dataclass(frozen=True)
class Row(Record):
    """It has `sku` and `image`, whatever the file calls them. Numbers run on through a workbook's sheets."""

    place: str = ""
    """Its sheet and its number there, if it is not on the first."""
    note: str = ""
    """On the first row: what the user should know about how the file was read."""

    @property
    def sku(self) -> str:
        return tidy(self.cells["sku"])


def read_table(path: Path) -> list[Row]:
    with naming(path.name):
        rows: list[Row] = []
        notes: list[str] = []
        for sheet, header, names in _tables(sheets_in(read_bytes(path, LARGEST_FILE, "table")), notes):
            records = _records(sheet, header, names, len(rows))
            cells = (text for record in records for text in record.cells.values())
            notes += filter(None, [doubt_about("table", sheet.encoding, cells)])
            before = rows[-1].number if rows else 0
            for record in _garments(records, names, notes):
                place = f"Row {record.number} of sheet {sheet.name!r}" if before else ""
                rows.append(Row(before + record.number, record.cells, record.fault, place))
        if not rows:
            raise InputError(
                " ".join(["there are no rows under its header. Add one for each garment.", *notes])
            )
        columns = {name: "" for row in rows for name in row.cells}
        _check_size(len(rows), len(columns))
    rows[0] = replace(rows[0], note=" ".join(notes))
    return list(_checked([replace(row, cells=columns | row.cells) for row in rows]))


def _tables(sheets: list[Worksheet], notes: list[str]) -> list[tuple[Worksheet, int, list[str]]]:
    """Each sheet that has a header, with the header's number and names."""
    tables, found = [], set[str]()
    for sheet in sheets:
        top = []
        for number, names in possible_headers(sheet):
            top.append(set(needed_in(names)))
            if top[-1] == set(NAMES):
                tables.append((sheet, number, names))
                break
        found = max([found, *top], key=len)
        if tables and sheet.delimiter:
            break
        if sheet.name and top and set(NAMES) not in top:
            notes.append(f"Worksheet {sheet.name!r} was not read: no row of it names sku and image.")
    if not tables:
        missing = [name for name in NAMES if name not in found]
        raise InputError(
            f"it has no column called {' or '.join(missing)}. "
            "Use a CSV or xlsx file with a header row that names sku and image."
        )
    return tables


def _records(sheet: Worksheet, header: int, names: list[str], earlier: int) -> list[Record]:
    records = list(islice(records_under(header, names, sheet), _most_rows(len(names)) + 1))
    _check_size(earlier + len(records), len(names))
    needed = needed_in(names)
    fewest = max(map(names.index, needed.values()))
    return [
        Record(
            one.number,
            one.cells | {ours: one.cells[theirs] for ours, theirs in needed.items()},
            _stray_quote(one, sheet.delimiter, fewest) or one.fault,
        )
        for one in records
    ]


def _most_rows(columns: int) -> int:
    return min(MOST_ROWS, MOST_CELLS // columns)


def _check_size(rows: int, columns: int) -> None:
    if rows > (most := _most_rows(columns)):
        raise InputError(f"it has over {most:,} rows, the most for a table of its width. Split it.")


def _stray_quote(record: Record, delimiter: str, fewest: int) -> str:
    """Two stray quotes make one cell of all between them: a line break, a row's delimiters and a photo."""
    for name, text in record.cells.items():
        joins_rows = delimiter and "\n" in text and text.count(delimiter) >= fewest
        if joins_rows and any(map(ENDS_WITH_PHOTO.search, text.split(delimiter))):
            return f"A quote in its {name} joins it to the next row. Remove the quote, or close it."
    return ""


def _garments(records: list[Record], names: list[str], notes: list[str]) -> list[Record]:
    """A table with other names for `sku` or `image` is a shop's: it may hold variants and other goods."""
    if set(NAMES) <= set(names):
        return records
    garments, others = [], []
    for one in garments_in(records, names):
        kind = _kind_of(one)
        if is_other_goods(kind) and not one.fault:
            others.append(tidy(one.cells["sku"]))
        else:
            garments.append(replace(one, cells=one.cells | {"category": "" if one.fault else kind}))
    if others:
        more = f" and {len(others) - MOST_LISTED} more" if len(others) > MOST_LISTED else ""
        notes.append(f"Left out, as they are not garments: {', '.join(others[:MOST_LISTED])}{more}.")
    return garments


def _kind_of(record: Record) -> str:
    """The cell that best says what a product is."""
    cells = [text for name in CATEGORY_COLUMNS if kinds_in(text := record.cells.get(name, ""))]
    return next(
        (text for text in cells if category_in(text) or is_other_goods(text)), cells[0] if cells else ""
    )


def _checked(rows: list[Row]) -> Iterator[Row]:
    seen: dict[str, Row] = {}
    for row in rows:
        first = seen.setdefault(row.sku, row)
        place = first.place or f"Row {first.number}"
        twice = "" if first is row else f"{place} has the same SKU. Give each row its own."
        yield replace(row, fault=row.fault or _fault(row.cells) or twice)


def _fault(cells: dict[str, str]) -> str:
    if empty := [name for name in NAMES if not tidy(cells[name])]:
        return f"Its {empty[0]} is empty. Fill it in."
    sku = cells["sku"]
    value = sku.value if isinstance(sku, Shown) else 0
    if isinstance(value, datetime.datetime):
        return "A spreadsheet has turned its SKU into a date. Format that column as text, and type it again."
    if ROUNDED.fullmatch(sku) or value >= 10**MOST_DIGITS:
        return "A spreadsheet has rounded its SKU. Format that column as text, and type it again."
    return (
        f"Its SKU is a formula's error, {sku}. Correct the formula." if FORMULA_ERROR.fullmatch(sku) else ""
    )
