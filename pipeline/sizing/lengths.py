"""Lengths as people type them: `5'7"`, `1,68 m`, `34½ in`, `88-92`."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Literal, NamedTuple

from pipeline.errors import InputError

Unit = Literal["cm", "in"]
CENTIMETRES = {"mm": 0.1, "cm": 1.0, "m": 100.0, "in": 2.54, "ft": 30.48}
UNIT_WORDS = {
    "mm": r"mm|millimet(?:er|re)s?",
    "cm": r"cms?|centimet(?:er|re)s?",
    "m": r"m|met(?:er|re)s?",
    "in": r"in|ins|inch|inches|zoll|\"",
    "ft": r"ft|foot|feet|'",
}
MARKS = str.maketrans(
    "\u2018\u2019\u2032\u00b4`\u201c\u201d\u2033\u2010\u2011\u2012\u2013\u2014\u2212~\u2044",
    "'''''\"\"\"-------/",
)
"""Curly quotes and primes, dashes, and the slash of a fraction."""
NUMBER = r"\d+[ -]+(?:[1357]/[248]|[12]/3)(?!\d)|\d+(?:[.,]\d+)?"
UNIT = "|".join(UNIT_WORDS.values())
SPAN = re.compile(rf"({NUMBER}) *(?:({UNIT})\.?)?(?: *(?:-|to|/) *({NUMBER}) *(?:({UNIT})\.?)?)?")
TWO_PARTS = {
    ("ft", "in"): re.compile(rf"(\d) *(?:{UNIT_WORDS['ft']})[., -]*({NUMBER}) *(?:{UNIT_WORDS['in']}|')?\.?"),
    ("m", "cm"): re.compile(r"(\d) *m *(\d\d) *(?:cm)?"),
}
LONGEST = 60
LIMITS = {
    "height": (120, 230),
    "chest": (60, 200),
    "waist": (48, 200),
    "hips": (62, 220),
    "inseam": (50, 110),
}
"""Of an adult's measurements."""
EXAMPLES = {"height": "168 cm or 5'6\"", "inseam": "78 cm or 31 in"}
Typed = Mapping[str, float | str | None]


class Written(NamedTuple):
    """A length, or a range of them."""

    low: float
    high: float
    unit: str | None


def plain(text: str) -> str:
    """In lower case, with one way to write each mark and fraction."""
    spaced = re.sub("([\u00bc-\u00be\u2150-\u215e])", r" \1", text.translate(MARKS))
    return " ".join(
        unicodedata.normalize("NFKC", spaced).translate(MARKS).replace("''", '"').casefold().split()
    )


def read_length(text: str) -> Written | None:
    text = plain(text[: LONGEST + 1])
    for (large, small), pattern in TWO_PARTS.items():
        if found := pattern.fullmatch(text):
            whole, rest = int(found[1]) * CENTIMETRES[large], _number(found[2]) * CENTIMETRES[small]
            return Written(whole + rest, whole + rest, "cm") if rest < CENTIMETRES[large] else None
    if len(text) > LONGEST or not (found := SPAN.fullmatch(text)):
        return None
    units = {
        name
        for name, words in UNIT_WORDS.items()
        for word in found.group(2, 4)
        if re.fullmatch(words, word or "")
    }
    low, high = _number(found[1]), _number(found[3] or found[1])
    return Written(low, high, next(iter(units), None)) if len(units) < 2 and low <= high else None


def read_measurements(typed: Typed, unit: Unit = "cm") -> dict[str, float]:
    """In centimetres, without those left empty. `unit` is that of a bare number."""
    if not isinstance(typed, Mapping):
        raise InputError('Give the measurements by name, as in {"height": 168}.')
    if unknown := [name for name in typed if name not in LIMITS]:
        raise InputError(f"There is no measurement {unknown[0]!r}. Choose from {', '.join(LIMITS)}.")
    texts = {name: str(value).strip() for name, value in typed.items() if value is not None}
    found = {name: _measurement(name, text, unit) for name, text in texts.items() if text}
    if found and "height" not in found:
        raise InputError(f"Give the height too, such as {EXAMPLES['height']}: it sets the photo's scale.")
    if "inseam" in found and not 0.33 < found["inseam"] / found["height"] < 0.58:
        raise InputError("That inseam does not go with that height. Measure from the crotch to the floor.")
    return found


def spoken(centimetres: float, unit: Unit = "cm") -> str:
    """To the nearest centimetre, or half inch."""
    return (
        f"{round(centimetres)} cm"
        if unit == "cm"
        else f"{round(2 * centimetres / CENTIMETRES['in']) / 2:g} in"
    )


def _measurement(name: str, text: str, unit: Unit) -> float:
    written, (least, most) = read_length(text), LIMITS[name]
    if written and written.low == written.high:
        bare = (unit, "cm", "m") if name == "height" else (unit,)
        for one in (written.unit,) if written.unit else bare:
            if least <= (value := written.low * CENTIMETRES[one]) <= most:
                return round(value, 2)
    raise InputError(
        f"The {name} cannot be read as one from {spoken(least, unit)} to {spoken(most, unit)}. "
        f"Give it with its unit, such as {EXAMPLES.get(name, '92 cm or 36 in')}."
    )


def _number(text: str) -> float:
    if "/" not in text:
        return float(text.replace(",", "."))
    whole, above, below = map(int, re.findall(r"\d+", text))
    return whole + above / below
