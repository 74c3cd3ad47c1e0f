"""The cells of a CSV or xlsx file, as text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from pipeline.catalogue.text import decoded
from pipeline.errors import InputError

DELIMITERS = ",;\t|"
MOST_UNPACKED = 100_000_000
"""Bytes of XML in a workbook."""
MOST_COLUMNS, LAST_ROW = 500, 2**20
NOT_A_WORKBOOK = "it cannot be read as a workbook. Save it as .xlsx without a password, or as CSV."
Sheet = Iterator[list[str]]


def sheets_in(data: bytes) -> Iterator[Sheet]:
    """Each way to read the file: a workbook's visible sheets, or the text split at each delimiter."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # An .xls file, or a workbook with a password.
        raise InputError(NOT_A_WORKBOOK)
    if data.startswith(b"PK\x03\x04"):
        return map(_cells, _worksheets(data))
    text = decoded(data)
    return (_split(text, delimiter) for delimiter in DELIMITERS)


def _split(text: str, delimiter: str) -> Sheet:
    """A line with a stray quote is split as it stands, so that it cannot swallow the rows after it."""
    padding = re.compile(f'(?<=") +(?={re.escape(delimiter)}|$)')
    lines, start = list(islice(io.StringIO(text, newline=None), LAST_ROW)), 0
    while start < len(lines):
        rest = (padding.sub("", lines[index]) for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            row, start = next(reader), start + reader.line_num
        except csv.Error:
            row, start = lines[start].split(delimiter), start + 1
        yield row[:MOST_COLUMNS]


def _worksheets(data: bytes) -> list[Any]:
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
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cells(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # Some programs store wrong ones.
    try:
        for row in islice(sheet.iter_rows(), LAST_ROW):
            yield [_shown(cell) for cell in row[:MOST_COLUMNS]]
    except Exception:
        raise InputError(NOT_A_WORKBOOK) from None


def _shown(cell: Any) -> str:
    """Whole numbers keep the leading zeros of their format, as SKUs need."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float) and float(value).is_integer():
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)
