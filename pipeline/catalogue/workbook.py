"""The cells of an xlsx workbook, as it shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils import range_boundaries

from pipeline.catalogue.cells import LAST_ROW, MOST_COLUMNS, Shown, Worksheet
from pipeline.catalogue.number_formats import formatted
from pipeline.errors import InputError

MOST_UNPACKED = 100_000_000
"""Bytes of XML in a workbook."""
NOT_A_WORKBOOK = "it cannot be read as a workbook. Save it as .xlsx without a password, or as CSV."
MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class Merge(NamedTuple):
    """Its first and last column and row, counted from 1."""

    left: int
    top: int
    right: int
    bottom: int


def worksheets(data: bytes) -> list[Worksheet]:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise InputError(f"it unpacks to over {MOST_UNPACKED // 10**6} MB. Split it, or save it as CSV.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception:  # openpyxl's errors share no base class.
        raise InputError(NOT_A_WORKBOOK) from None
    return [
        Worksheet(_rows(sheet), sheet.title) for sheet in book.worksheets if sheet.sheet_state == "visible"
    ]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs store wrong ones.
    try:
        rows = ([_shown(cell) for cell in row[:MOST_COLUMNS]] for row in islice(sheet.iter_rows(), LAST_ROW))
        yield from _unmerged(rows, _merges(sheet))
    except Exception:
        raise InputError(NOT_A_WORKBOOK) from None


def _merges(sheet: Any) -> list[Merge]:
    """openpyxl lists these only if it holds every cell in memory."""
    with sheet._get_source() as xml:
        return [Merge(*range_boundaries(cells.decode())) for cells in MERGE.findall(xml.read())]


def _unmerged(rows: Iterator[list[str]], merges: list[Merge]) -> Iterator[list[str]]:
    """Every cell of a merged block gets its value, which is stored in the first alone."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.top].append(merge)
    filled: dict[int, tuple[str, int]] = {}  # By column: the value, and the last row that has it.
    for number, row in enumerate(rows, 1):
        for merge in starting.pop(number, ()):
            if merge.left <= len(row):
                columns = range(merge.left - 1, min(merge.right, MOST_COLUMNS))
                filled |= dict.fromkeys(columns, (row[merge.left - 1], merge.bottom))
        filled = {column: fill for column, fill in filled.items() if fill[1] >= number}
        row += [""] * (max(filled, default=-1) + 1 - len(row))
        for column, (value, _) in filled.items():
            row[column] = value
        yield row


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return Shown.of(value, value.isoformat(" ").removesuffix(" 00:00:00"))
    if type(value) in (int, float):
        return Shown.of(value, formatted(value, cell.number_format))
    return "" if value is None else str(value).strip()
