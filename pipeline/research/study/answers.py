"""Reads a filled answer sheet, as CSV or xlsx."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pipeline.catalogue.sheets import sheets_in
from pipeline.catalogue.text import column_name, read_bytes
from pipeline.errors import InputError, naming
from pipeline.research.study.key import Key, StudyQuestion

Answers = dict[int, tuple[str, ...]]
"""By the question's index. One that was left blank is absent."""
LARGEST_FILE = 2_000_000
LAST_HEADER_ROW, LAST_ROW = 50, 10_000


def read_answers(path: Path, key: Key) -> Answers:
    with naming(str(path)):
        answers: Answers = {}
        for line, cells in _lines(read_bytes(path, LARGEST_FILE, "answer sheet"), key):
            if any(given := [cells.get(column, "") for column in key.columns]):
                index = _index(line, cells, key)
                if index in answers:
                    raise InputError(
                        f"question {index + 1} is answered twice. Keep one respondent to a file."
                    )
                answers[index] = _chosen(index, given, key.questions[index])
        if not answers:
            raise InputError(
                f"it holds no answers. Fill in {', '.join(key.columns)}, or leave this file out."
            )
    return answers


def _lines(data: bytes, key: Key) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line under the header, with its number, and its cells by column."""
    needed = ("study", "question", *key.columns)
    for sheet in sheets_in(data):
        lines, header = enumerate(([column_name(cell) for cell in cells] for cells in sheet), 1), None
        with suppress(InputError):  # Split at the wrong delimiter, quotes seem misplaced.
            header = next(
                (names for _, names in islice(lines, LAST_HEADER_ROW) if {*needed} <= {*names}), None
            )
        if header:
            return ((line, dict(zip(header, cells, strict=False))) for line, cells in islice(lines, LAST_ROW))
    raise InputError(f"no row names the columns {', '.join(needed)}. Start from this study's answers.csv.")


def _index(line: int, cells: dict[str, str], key: Key) -> int:
    if cells.get("study") != column_name(key.name):
        raise InputError(f"row {line} is not marked {key.name}. Score it with the study that it came from.")
    numbers = [str(number + 1) for number in range(len(key.questions))]
    if cells.get("question") not in numbers:
        raise InputError(f"row {line} has no question number from 1 to {len(numbers)}. Put it back.")
    return numbers.index(cells["question"])


def _chosen(index: int, given: list[str], question: StudyQuestion) -> tuple[str, ...]:
    choices = {column_name(choice): choice for choice in question.choices}
    if wrong := [word for word in given if word not in choices]:
        found = repr(wrong[0]) if wrong[0] else "a gap"
        raise InputError(f"question {index + 1} has {found}. Choose from {', '.join(question.choices)}.")
    if len(set(given)) < len(given):
        raise InputError(f"question {index + 1} ranks one hairstyle twice. Give three different letters.")
    return tuple(choices[word] for word in given)
