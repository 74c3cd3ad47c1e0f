"""Makes whichever of a collection's pictures are missing or out of date."""

import json
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import cast

from pipeline import __version__
from pipeline.catalogue.collection import Collection, Entry, outfit_for
from pipeline.catalogue.ledger import LOOK, Ledger, State
from pipeline.catalogue.outcome import Outcome, Status
from pipeline.catalogue.sizing import Scale, measurements_of
from pipeline.catalogue.sources import Source, source_at
from pipeline.catalogue.workers import Held, Workers
from pipeline.core.writing import digest_of
from pipeline.errors import InputError
from pipeline.outfit.look import Look, encode_look
from pipeline.points import Category


class Analyses:
    """Each photo is analysed, or refused, once: when it is first needed, by whichever thread that is."""

    def __init__(self, workers: Workers, companions: set[Source]) -> None:
        self._workers, self._companions = workers, companions
        self._found: dict[tuple[Source, bool], tuple[Held, Category | None] | str] = {}
        self._locks: dict[tuple[Source, bool], threading.Lock] = {}

    def of(self, source: Source, is_person: bool = False) -> tuple[Held, Category | None]:
        key = source, is_person
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._found:
                try:
                    lasting = is_person or source in self._companions
                    self._found[key] = self._workers.analyse(source, is_person, lasting)
                except InputError as error:
                    self._found[key] = str(error)
        found = self._found[key]
        if isinstance(found, str):
            raise InputError(found)
        return found

    def release(self, garment: Source) -> None:
        if garment not in self._companions:
            self._found.pop((garment, False), None)


class Shoot:
    def __init__(
        self, collection: Collection, people: dict[str, Path], ledger: Ledger, workers: Workers, suffix: str
    ) -> None:
        self._collection, self._ledger, self._workers, self._suffix = collection, ledger, workers, suffix
        self._people, self._person = people, cache(lambda name: source_at(people[name]))
        self._measurements = cache(lambda name: measurements_of(people[name]))
        companions = [one for rule in collection.rules for one in rule.companions]
        self._analyses = Analyses(workers, set(companions))
        garments = [*companions, *(entry.source for entry in collection.entries if entry.source)]
        looks = [rule.look_file for rule in collection.rules if rule.look_file]
        ledger.spare([*people.values(), *looks, *(garment.path for garment in garments)])

    def outcomes(self) -> Iterator[Outcome]:
        """Rows that share a photo are done together, so that its analysis can then be dropped."""
        batches: dict[Source | None, list[Entry]] = defaultdict(list)
        for entry in self._collection.entries:
            batches[entry.source].append(entry)
            for person in self._people if entry.source else ():
                self._ledger.stem(entry.row.sku, person)  # In the table's order, whoever finishes first.
        yield from self._workers.each(self._batch, batches.values())

    def _batch(self, entries: list[Entry]) -> Iterator[Outcome]:
        for entry in entries:
            for person in self._people:
                yield self._outcome(entry, person)
        if entries[0].source:
            self._analyses.release(entries[0].source)

    def _outcome(self, entry: Entry, person: str) -> Outcome:
        failed = Outcome(entry.row.number, entry.row.sku, person, "", "failed", entry.row.fault)
        if entry.source is None:
            return failed
        try:
            rule = self._collection.rule_for(entry.row, entry.source, self._category)
            failed = replace(failed, rule=rule.name)
            look, chart = rule.look, self._collection.chart_for(entry.row, rule)
            if rule.size:
                look = look.with_sizes(look.sizes | {self._category(entry.source): rule.size})
            scale = Scale(self._measurements(person), chart) if chart else None
            return self._picture(failed, outfit_for(entry.source, rule, self._category), look, scale)
        except InputError as error:
            return replace(failed, message=str(error))

    def _picture(self, outcome: Outcome, outfit: list[Source], look: Look, scale: Scale | None) -> Outcome:
        person, ledger = self._person(outcome.person), self._ledger
        saved = look.model_copy(update={"models": self._workers.models}).model_dump(mode="json")
        styles = [look.style(entry)[1].model_dump(mode="json", exclude={"label"}) for entry in look.styles]
        recipe = self._recipe([person, *outfit], saved, styles, *([asdict(scale)] if scale else []))
        stem = ledger.stem(outcome.sku, outcome.person)
        states = [ledger.state(stem + suffix, recipe) for suffix in (self._suffix, LOOK)]
        if State.THEIRS in states:
            stem, states = ledger.stem(outcome.sku, outcome.person, anew=True), [State.DUE, State.DUE]
        if states[0] is State.DUE:
            held = [self._analyses.of(person, is_person=True)[0], *(self._analyses.of(g)[0] for g in outfit)]
            made = self._workers.dress(saved, self._suffix, held, scale)
            ledger.note_warnings(recipe, made.warnings)
            ledger.write(stem + self._suffix, made.file, recipe)
        if states[1] is State.DUE:
            ledger.write(stem + LOOK, encode_look(saved), recipe)
        picture = ledger.folder / (stem + self._suffix)
        status: Status = "made" if states[0] is State.DUE else "unchanged"
        return replace(outcome, status=status, picture=picture, warnings=ledger.warnings(recipe))

    def _category(self, garment: Source) -> Category:
        recipe = self._recipe([garment])
        category = garment.category or self._ledger.category(recipe)
        if category is None:
            category = cast(Category, self._analyses.of(garment)[1])
            self._ledger.note_category(recipe, category)
        return category

    def _recipe(self, photos: list[Source], *settings: object) -> str:
        made_from = [
            [(photo.digest, photo.category) for photo in photos],
            self._workers.models,
            __version__,
            settings,
        ]
        return digest_of(json.dumps(made_from, sort_keys=True).encode())
