"""The cells of a CSV or xlsx file, as text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from pipeline.catalogue.cells import LAST_ROW, MOST_COLUMNS, Worksheet
from pipeline.catalogue.text import decoded
from pipeline.catalogue.workbook import NOT_A_WORKBOOK, worksheets
from pipeline.errors import InputError

DELIMITERS = ",;\t|"
LONGEST_CELL = 20_000_000
"""A shop's description may hold whole pictures."""


def sheets_in(data: bytes) -> list[Worksheet]:
    """A workbook's visible sheets, or one reading of the text for each delimiter."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # An .xls file, or a workbook with a password.
        raise InputError(NOT_A_WORKBOOK)
    if data.startswith(b"PK\x03\x04"):
        return worksheets(data)
    text, encoding = decoded(data)
    return [Worksheet(_split(text, mark), delimiter=mark, encoding=encoding) for mark in DELIMITERS]


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    """A line whose quote is never closed is split as it stands, so that it cannot swallow later rows."""
    csv.field_size_limit(max(LONGEST_CELL, csv.field_size_limit()))
    padding = re.compile(f'(?<=") +(?={re.escape(delimiter)}|$)')
    lines, start = list(islice(io.StringIO(text, newline=None), LAST_ROW)), 0
    while start < len(lines):
        rest = (padding.sub("", lines[index]) for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            row, start = next(reader), start + reader.line_num
        except csv.Error:
            row, start = lines[start].split(delimiter), start + 1
        yield [cell.strip() for cell in row[:MOST_COLUMNS]]
