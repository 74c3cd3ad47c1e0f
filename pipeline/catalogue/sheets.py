"""The cells of a CSV or xlsx file, as text."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from pipeline.catalogue.text import decoded
from pipeline.errors import InputError

DELIMITERS = ",;\t|"
MOST_UNPACKED = 200_000_000
"""Bytes of XML in a workbook."""
MOST_COLUMNS = 500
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
    """Strictly, since a quote that is left open would swallow the rows after it."""
    padding = re.compile(f'(?<=") +(?={re.escape(delimiter)}|$)')
    lines = (padding.sub("", line) for line in io.StringIO(text, newline=None))
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield row
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'line {start} has a quotation mark (") that does not enclose a whole cell. Remove it.'
        ) from None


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
        for row in sheet.iter_rows():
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
