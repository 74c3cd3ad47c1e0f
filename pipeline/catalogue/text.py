"""Text as people type and save it."""

import unicodedata
from pathlib import Path

import charset_normalizer

from pipeline.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path, most: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path of the {what}.") from None
    if len(data) > most:
        raise InputError(f"it is over {most // 10**6} MB, the most for a {what}. Split it.")
    return data


def decoded(data: bytes) -> str:
    found = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if found is None:
        raise InputError("it is not text that can be read. Save it as UTF-8.")
    return str(found)


def tidy(text: str) -> str:
    """One form for each accent, one space between words, and nothing unprintable."""
    shown = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return unicodedata.normalize("NFC", shown).strip()


def folded(text: str) -> str:
    """For comparing words whatever their case or width."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def column_name(text: str) -> str:
    """`Sleeve length`, `sleeve_length` and `SLEEVE-LENGTH` are one column."""
    return folded(text.replace("_", " ").replace("-", " "))
