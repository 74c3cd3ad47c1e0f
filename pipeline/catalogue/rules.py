"""Rules: the paper's templates, triggered by a garment's metadata."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from pipeline.catalogue.categories import category_named, kinds_in
from pipeline.catalogue.cells import Shown
from pipeline.catalogue.numbers import number_among_words, readings
from pipeline.catalogue.sources import Finder, Source
from pipeline.catalogue.text import column_name, decoded, doubt_about, folded, read_bytes, tidy
from pipeline.errors import InputError, naming
from pipeline.outfit.look import Look, SizeName, make_look
from pipeline.outfit.styles import Stored, checked
from pipeline.sizing.chart import Chart
from pipeline.sizing.reading import read_chart

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

LARGEST_FILE = 1_000_000
MOST_RULES = 1000
TRUTHS = {True: ("true", "yes", "y", "1"), False: ("false", "no", "n", "0", "")}
Value = str | bool | int | float
Item = TypeVar("Item")
OneOrMore = Annotated[list[Item], BeforeValidator(lambda one: one if isinstance(one, list) else [one])]


class StoredCompanion(Stored):
    image: str
    category: str = ""


Companion = Annotated[StoredCompanion, BeforeValidator(lambda it: {"image": it} if type(it) is str else it)]


class StoredRule(Stored):
    name: str = ""
    match: dict[str, OneOrMore[Value]] = Field(default_factory=dict)
    look: str = ""
    styles: OneOrMore[str] = Field(default_factory=list)
    offsets: dict[str, Any] = Field(default_factory=dict)
    companions: OneOrMore[Companion] = Field(default_factory=list, max_length=5)
    size: SizeName | None = None
    chart: str = ""
    stretchy: bool = False


class RuleFile(Stored):
    version: Literal[1]
    rule: OneOrMore[dict[str, Any]] = Field(default_factory=list, max_length=MOST_RULES)


@dataclass(frozen=True)
class Rule:
    """The default is what a row gets when no rule matches it."""

    name: str = ""
    match: dict[str, list[Value]] = field(default_factory=dict)
    look: Look = field(default_factory=lambda: Look(version=1))
    companions: tuple[Source, ...] = ()
    look_file: Path | None = None
    note: str = ""
    """On the first rule: what the user should know about how the file was read."""
    size: str = ""
    """Of the row's own garment."""
    chart: Chart | None = None
    stretchy: bool = False

    def accepts(self, cells: Mapping[str, str], marks: Mapping[str, str | None]) -> bool:
        """Whether a row's cells, other than its category, are as the rule asks.

        `marks` holds columns' decimal marks. A number that may or may not match is refused.
        """
        verdicts = {
            column: _verdicts(values, cells[column], marks.get(column))
            for column, values in self.match.items()
            if column != "category"
        }
        if {False} in verdicts.values():
            return False
        if doubtful := [column for column, verdict in verdicts.items() if False in verdict]:
            raise InputError(_doubt(doubtful[0], cells[doubtful[0]]))
        return True

    def accepts_category(self, words: Collection[str]) -> bool:
        """`words` are a garment's category, or a shop's words for it."""
        return any(_has_text(value, word) for value in self.match["category"] for word in words)


def read_rules(path: Path, columns: Collection[str], root: Path | None = None) -> list[Rule]:
    """Everything that a rule names is checked here, before any work."""
    try:
        text, encoding = decoded(read_bytes(path, LARGEST_FILE, "rule file"))
        data = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # As copied from a web page.
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path.name}: it is not TOML: {error}. Put text in straight quotes, and write paths with /."
        ) from None
    if "version" not in data:
        raise InputError(f"{path.name}: it has no version. Put version = 1 on its first line.")
    find, rules = Finder(path, root), []
    for number, fields in enumerate(checked(RuleFile, data, path.name).rule, 1):
        where = f"{path.name}, rule {number}"
        stored = checked(StoredRule, fields, where)
        with naming(where):
            rules.append(_rule(stored, f"rule {number}", columns, find))
    if rules:
        rules[0] = replace(rules[0], note=doubt_about("rule file", encoding, [text]))
    return rules


def _rule(stored: StoredRule, unnamed: str, columns: Collection[str], find: Finder) -> Rule:
    match = {column_name(column): values for column, values in stored.match.items()}
    if unknown := [column for column in match if column not in (*columns, "category")]:
        raise InputError(f"The table has no column {unknown[0]!r}. Choose from {', '.join(columns)}.")
    if "category" in match:
        match["category"] = [word for value in match["category"] for word in _category_words(str(value))]
    look_file = find.file(stored.look) if stored.look else None
    return Rule(
        tidy(stored.name) or unnamed,
        match,
        make_look(look_file, stored.styles, stored.offsets),
        tuple(find.photo(one.image, category_named(one.category)) for one in stored.companions),
        look_file,
        size=stored.size or "",
        chart=read_chart(find.file(stored.chart)) if stored.chart else None,
        stretchy=stored.stretchy,
    )


def _category_words(value: str) -> list[str]:
    """A shop's word stays itself, so that a rule for jeans does not take all trousers."""
    if "*" in value or not tidy(value):
        return [tidy(value) or "*"]
    category_named(value)
    return sorted(kinds_in(value))


def _verdicts(values: list[Value], cell: str, mark: str | None) -> set[bool]:
    """Whether the cell has one of the values, on each reading of it."""
    if any(_has_text(value, cell) for value in values):
        return {True}
    numbers = [value for value in values if is_number(value)]
    if not numbers:
        return {False}
    if found := readings(cell, mark):
        return {reading in numbers for reading in found}
    return {False} if readings(number_among_words(cell), mark).isdisjoint(numbers) else {True, False}


def _doubt(column: str, cell: str) -> str:
    if not (found := sorted(readings(cell))):
        return f"Its {column}, {cell}, has words beside the number that decides its rule. Remove them."
    return (
        f"Its {column}, {cell}, may be {found[0]:g} or {found[1]:g}, which decides its rule. "
        "Write it without a thousands separator, or with another number of decimals."
    )


def is_number(value: Value) -> bool:
    return type(value) in (int, float)


def _has_text(value: Value, cell: str) -> bool:
    """A workbook's number is matched both as it is shown and as it was typed."""
    texts = {folded(cell), str(cell.value)} if isinstance(cell, Shown) else {folded(cell)}
    if isinstance(value, bool):
        return not texts.isdisjoint(TRUTHS[value])
    pattern = folded(str(value)).replace("[", "[[]").replace("?", "[?]")
    return isinstance(value, str) and any(fnmatchcase(text, pattern) for text in texts)
