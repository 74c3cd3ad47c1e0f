"""A sheet of cells, whichever kind of file it came from."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

MOST_COLUMNS, LAST_ROW = 500, 2**20


class Shown(str):
    """A workbook's number or date: the text that its cell shows, with the value behind it."""

    value: float | datetime.datetime

    @classmethod
    def of(cls, value: float | datetime.datetime, text: str) -> "Shown":
        shown = cls(text)
        shown.value = value
        return shown


@dataclass(frozen=True)
class Worksheet:
    rows: Iterator[list[str]]
    """From row 1, with empty ones. No cell has space at its ends."""
    name: str = ""
    """In a workbook."""
    delimiter: str = ""
    encoding: str = "utf-8"

    def __iter__(self) -> Iterator[list[str]]:
        return self.rows
