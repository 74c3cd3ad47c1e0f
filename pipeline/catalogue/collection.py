"""A table's rows joined to their photos and rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pipeline.catalogue.categories import category_named, kinds_in
from pipeline.catalogue.numbers import decimal_mark
from pipeline.catalogue.rules import Rule, is_number, read_rules
from pipeline.catalogue.sizing import CHART_COLUMN, chart_for
from pipeline.catalogue.sources import Finder, Source
from pipeline.catalogue.table import Row
from pipeline.errors import InputError
from pipeline.outfit.plan import CLASHES
from pipeline.points import CATEGORIES, Category
from pipeline.sizing.chart import Chart
from pipeline.sizing.reading import read_chart

CategoryOf = Callable[[Source], Category]


@dataclass(frozen=True)
class Entry:
    row: Row
    source: Source | None
    """None if the row has a fault."""


@dataclass(frozen=True)
class Collection:
    entries: list[Entry]
    rules: list[Rule]
    marks: dict[str, str | None]
    """The decimal mark of each column in which a rule looks for a number."""
    chart_named: Callable[[str], Chart]

    def chart_for(self, row: Row, rule: Rule) -> Chart | None:
        chart = chart_for(rule.size, row.cells.get(CHART_COLUMN, ""), rule.chart, self.chart_named)
        return chart and read_chart(chart, stretchy=rule.stretchy)

    def rule_for(self, row: Row, source: Source, category_of: CategoryOf) -> Rule:
        """The first that matches. The photo is read for its category only if that decides it."""
        for rule in self.rules:
            if rule.accepts(row.cells, self.marks) and (
                "category" not in rule.match
                or rule.accepts_category(
                    {source.category or category_of(source), *kinds_in(row.cells.get("category", ""))}
                )
            ):
                return rule
        return Rule()


def read_collection(rows: list[Row], table: Path, rules: Path | None, root: Path | None) -> Collection:
    read = read_rules(rules, rows[0].cells, root) if rules else []
    find = Finder(table, root, [row.cells["image"] for row in rows])
    entries = [_entry(row, find) for row in rows]
    listed = {entry.source.digest: entry.source.category for entry in entries if entry.source}
    numeric = {name for rule in read for name, values in rule.match.items() if any(map(is_number, values))}
    marks = {name: decimal_mark(row.cells[name] for row in rows) for name in numeric}
    chart_named = cache(lambda name: read_chart(find.file(name)))
    return Collection(entries, [_with_categories(rule, listed) for rule in read], marks, chart_named)


def outfit_for(source: Source, rule: Rule, category_of: CategoryOf) -> list[Source]:
    """The row's garment, and each companion for which the outfit still has a place."""
    worn = {category_of(source): source}
    for companion in rule.companions:
        category = category_of(companion)
        if _has_place(category, worn):
            worn.setdefault(category, companion)
    return list(worn.values())


def check_look(category: Category | None, rule: Rule) -> None:
    """Refuse a rule's styles or offsets if they suit this garment on nobody, whatever they have on."""
    worn = [category] if category else []
    for companion in rule.companions:
        if category is None or companion.category is None:
            break  # What comes after an unknown garment may have no place.
        if _has_place(companion.category, worn):
            worn.append(companion.category)
    possible = [other for other in CATEGORIES if _has_place(other, worn)]
    outfit = f"an outfit with {' and '.join(dict.fromkeys(worn))}" if worn else "any outfit"
    for entry in rule.look.styles:
        named, style = rule.look.style(entry)
        if not any(one in style.fits and named in (None, one) for one in possible):
            raise InputError(
                f"The style {entry!r} is for {' or '.join(style.fits)}, and fits nothing in {outfit}. "
                "Leave it out, or give this row another rule."
            )
    if absent := [one for one, points in rule.look.offsets.items() if points and one not in possible]:
        raise InputError(
            f"There are offsets for {absent[0]}, but {outfit} has none. "
            "Leave them out, or give this row another rule."
        )


def _has_place(category: Category, worn: Iterable[Category]) -> bool:
    return not any({category, other} == set(clash) for other in worn for clash in CLASHES)


def _entry(row: Row, find: Finder) -> Entry:
    if row.fault:
        return Entry(row, None)
    try:
        return Entry(row, find.photo(row.cells["image"], category_named(row.cells.get("category", ""))))
    except InputError as error:
        return Entry(replace(row, fault=str(error)), None)


def _with_categories(rule: Rule, listed: dict[str, Category | None]) -> Rule:
    """A companion that the table lists too has the table's category, and so shares its analysis."""
    companions = (replace(one, category=one.category or listed.get(one.digest)) for one in rule.companions)
    return replace(rule, companions=tuple(companions))
