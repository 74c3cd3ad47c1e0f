"""The text that a spreadsheet shows for a number in a format such as `000-000` or `"SK"0000`."""

import operator
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

TOKEN = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|general|e[-+]|.', re.IGNORECASE)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)]")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
DIGITS = ("0", "#", "?")


def formatted(value: float, number_format: str) -> str:
    """Scientific notation and fractions give the plain number, so that no digit is lost."""
    tokens, sign = _section(value, TOKEN.findall(number_format))
    number = abs(Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}"))
    is_fraction = "/" in tokens and "?" in tokens
    if not tokens or is_fraction or any(token.lower() in ("e+", "e-") for token in tokens):
        return f"{'-' * (value < 0)}{number:f}"
    if not any(token in DIGITS for token in tokens):
        parts = (f"{number:f}" if token.lower() in ("general", "@") else _literal(token) for token in tokens)
        return sign + "".join(parts).strip()
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = sum(token in DIGITS for token in tokens[point:])
    with localcontext() as context:
        context.rounding = ROUND_HALF_UP
        whole, _, fraction = f"{number * 100 ** tokens.count('%'):.{places}f}".partition(".")
    text = _whole(whole.lstrip("0"), tokens[:point]) + _fraction(fraction.rstrip("0"), tokens[point:])
    return sign + text.strip()


def _section(value: float, tokens: list[str]) -> tuple[list[str], str]:
    """The part between semicolons that applies to the value, and a minus unless that part has its own."""
    sections: list[list[str]] = [[]]
    for token in tokens:
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sign = "-" if value < 0 else ""
    if any(CONDITION.fullmatch(token) for token in tokens):
        return next((section for section in sections if _holds(value, section)), []), sign
    if value < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _holds(value: float, section: list[str]) -> bool:
    conditions = filter(None, map(CONDITION.fullmatch, section))
    return all(COMPARISONS[found[1]](value, float(found[2])) for found in conditions)


def _whole(digits: str, tokens: list[str]) -> str:
    """Digits fill their places from the right, and the first place takes all that are left."""
    places = [index for index, token in enumerate(tokens) if token in DIGITS]
    parts = ["" if token in (*DIGITS, ",") else _literal(token) for token in tokens]
    if not places:
        return "".join(parts) + digits
    digits = digits.zfill(tokens.count("0"))
    if "," in tokens[places[0] : places[-1]]:
        digits = re.sub(r"\B(?=(\d{3})+$)", ",", digits)
    for place in reversed(places[1:]):
        digits, parts[place] = digits[:-1], digits[-1:]
    parts[places[0]] = digits
    return "".join(parts)


def _fraction(digits: str, tokens: list[str]) -> str:
    left = iter(digits.ljust(tokens.count("0"), "0"))
    return "".join(next(left, "") if token in DIGITS else _literal(token) for token in tokens)


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency sign and its locale, as in [$€-407].
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # A colour, a condition or padding.
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
