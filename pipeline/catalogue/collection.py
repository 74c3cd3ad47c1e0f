"""A table's rows joined to their photos and rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.catalogue.rules import Rule, read_rules
from pipeline.catalogue.sources import Finder, Source
from pipeline.catalogue.table import Row, category_named
from pipeline.errors import InputError
from pipeline.outfit.plan import CLASHES
from pipeline.points import Category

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

    def rule_for(self, row: Row, source: Source, category_of: CategoryOf) -> Rule:
        """The first that matches. The photo is read for its category only if that decides it."""
        cells = {column: text for column, text in row.cells.items() if column != "category"}
        for rule in self.rules:
            if rule.accepts(cells) and (
                "category" not in rule.match
                or rule.accepts({"category": source.category or category_of(source)})
            ):
                return rule
        return Rule()


def read_collection(rows: list[Row], table: Path, rules: Path | None, root: Path | None) -> Collection:
    read = read_rules(rules, rows[0].cells, root) if rules else []
    find = Finder(table, root)
    entries = [_entry(row, find) for row in rows]
    listed = {entry.source.digest: entry.source.category for entry in entries if entry.source}
    return Collection(entries, [_with_categories(rule, listed) for rule in read])


def outfit_for(source: Source, rule: Rule, category_of: CategoryOf) -> list[Source]:
    """The row's garment, and each companion for which the outfit still has a place."""
    worn = {category_of(source): source}
    for companion in rule.companions:
        category = category_of(companion)
        if not any({category, other} == set(clash) for other in worn for clash in CLASHES):
            worn.setdefault(category, companion)
    return list(worn.values())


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
