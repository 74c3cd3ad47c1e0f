"""Numbers as people write them in cells: `1,200`, `1.200,50 €`, `CHF 19.-`, `(5)`."""

import re
import unicodedata
from collections.abc import Iterable

from pipeline.catalogue.cells import Shown
from pipeline.catalogue.text import folded

CURRENCIES = (
    "aed|ars|aud|bdt|bgn|bhd|brl|cad|chf|clp|cny|cop|czk|dkk|egp|eur|gbp|ghs|hkd|huf|idr|ils|inr|isk|jod|jpy|"
    "kes|krw|kwd|kzt|lkr|mad|mxn|myr|ngn|nok|nzd|omr|pen|php|pkr|pln|qar|rmb|ron|rsd|rub|sar|sek|sgd|thb|tnd|"
    "try|twd|uah|usd|vnd|zar|euros?|dollars?|pounds?|s?fr|kr|kč|zł|ft|lei|tl|rs|rp|rm|r(?= )|din|đ|лв|грн|"
    r"руб|р|円|元|원|บาท"  # noqa: RUF001
)
SIGN = "¤"
"""Stands for any currency sign."""
CURRENCY = re.compile(rf"(?:[a-z]{{0,3}}{SIGN}|(?<![^\W\d])(?:{CURRENCIES})(?![^\W\d])\.?)")
SPELLINGS = str.maketrans("\u2212\u2013\u2014\u2019\u066b\u066c", "---'.'")
"""Minus signs and dashes, the Swiss apostrophe, and the Arabic separators."""
NUMBER = {
    mark: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:[{other} ']\d{{2,3}})*[{other} ']\d{{3}}|\d+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:e[-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
"""By decimal mark."""
LONGEST = 60


def readings(cell: str, mark: str | None = None) -> set[float]:
    """What a cell may mean: nothing if it is no number, and both 1.2 and 1200 for `1,200`.

    `mark`, from `decimal_mark`, settles such a doubt.
    """
    if isinstance(cell, Shown):
        return {cell.value} if isinstance(cell.value, int | float) else set()
    found = _by_mark(cell)
    return {found[mark]} if mark in found else set(found.values())


def number_among_words(cell: str) -> str:
    """`19.50` from `about 19.50` or `19.50 per pair`."""
    return " ".join(word for word in cell.split() if any(map(str.isdigit, word)))


def decimal_mark(column: Iterable[str]) -> str | None:
    """The point or the comma, if all cells that can be read only one way agree on it."""
    found = (_by_mark(cell) for cell in set(column) if not isinstance(cell, Shown))
    marks = {mark for ways in found if len(ways) == 1 for mark in ways}
    return marks.pop() if len(marks) == 1 else None


def _by_mark(cell: str) -> dict[str, float]:
    """The cell's value with each decimal mark that gives it one."""
    if len(cell) > LONGEST:
        return {}
    text = "".join(SIGN if unicodedata.category(letter) == "Sc" else letter for letter in folded(cell))
    is_money = SIGN in text
    text = CURRENCY.sub("", text.translate(SPELLINGS))
    text = re.sub(r"[.,:/]-+$", "", text.strip())  # A round price, as in 19,-.
    negative = bool(re.fullmatch(r"-.*|.*-|\(.*\)", text))
    divisor = (-1 if negative else 1) * (100 if text.endswith("%") else 1)
    text = text.strip("-+()% ")
    found = {
        mark: float(re.sub(rf"[^\de+{mark}-]", "", text).replace(",", ".")) / divisor
        for mark, pattern in NUMBER.items()
        if pattern.fullmatch(text)
    }
    if is_money and len(set(found.values())) > 1:  # Prices with a sign do not have three decimals.
        return {mark: value for mark, value in found.items() if mark not in text}
    return found
