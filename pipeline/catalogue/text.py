"""Text as people type and save it."""

import unicodedata
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import chardet

from pipeline.errors import InputError

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
CODE_PAGES = [f"cp{page}" for page in (874, 932, 936, 949, 950, *range(1250, 1258))]
"""Those in which Windows saves text."""
SAMPLE = 6
"""Words that show the user how a code page was read."""


def read_bytes(path: Path, most: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path of the {what}.") from None
    if len(data) > most:
        raise InputError(f"it is over {most // 10**6} MB, the most for a {what}. Split it.")
    return data


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding. A code page is only the library's best guess."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=UNICODE + CODE_PAGES)
    try:
        return data.decode(found["encoding"] or "utf-8"), found["encoding"] or "utf-8"
    except UnicodeError:
        raise InputError("it is not text that can be read. Save it as UTF-8.") from None


def doubt_about(what: str, encoding: str, texts: Iterable[str]) -> str:
    """A file does not say which code page it is in, so the user is shown what came of the guess."""
    if encoding.lower().startswith("utf"):
        return ""
    words = (word for text in texts if not text.isascii() for word in text.split() if not word.isascii())
    sample = tidy(" ".join(dict.fromkeys(islice(words, SAMPLE))))[:60]
    return sample and f"The {what} was read as {encoding}. If {sample!r} is misspelt, save it as UTF-8."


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
