"""A size chart, once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pipeline.catalogue.text import folded, tidy
from pipeline.errors import InputError
from pipeline.sizing.lengths import CENTIMETRES, Unit, read_length

LIMITS = {
    "chest": (50, 260),
    "waist": (40, 260),
    "hips": (50, 280),
    "length": (15, 175),
    "sleeve": (3, 105),
    "inseam": (3, 110),
}
"""Of each place that a chart can give."""
ROUND = ("chest", "waist", "hips")
MOST_SIZES, LONGEST_NAME = 100, 40
NO_SIZES = "The chart has no sizes. Give each size's name, with its chest, waist or hips."


class Span(NamedTuple):
    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Chart:
    sizes: dict[str, dict[str, Span]]
    """Size, then place. Girths go all the way round."""
    of_body: bool = False
    """Whether the girths are those of the people whom a size is for. Lengths are always the garment's."""
    notes: tuple[str, ...] = ()
    """Sentences that say how it was read."""
    stretchy: bool = False

    def __post_init__(self) -> None:
        if not self.sizes:
            raise InputError(NO_SIZES)
        if len(self.sizes) > MOST_SIZES:
            raise InputError(f"The chart has over {MOST_SIZES} sizes. Give those of one garment.")
        for name, places in self.sizes.items():
            if not 0 < len(name) <= LONGEST_NAME:
                raise InputError(f"Give each size in the chart a name of 1 to {LONGEST_NAME} characters.")
            if not places:
                raise InputError(f"Size {name} has no measurements. Give some of {', '.join(LIMITS)}.")
            for place, span in places.items():
                least, most = LIMITS[place]
                if not least <= span.low <= span.high <= most:
                    raise InputError(
                        f"The {place} of size {name} comes to {_written(span, 'cm')} cm. Give one from "
                        f"{least} to {most} cm{', all the way round' * (place in ROUND)}."
                    )

    def named(self, size: str) -> str | None:
        """The chart's own spelling of a size."""
        alike = (name for name in self.sizes if folded(name) == folded(size))
        return size if size in self.sizes else next(alike, None)

    def table(self, unit: Unit = "cm") -> list[list[str]]:
        """A header, and a row for each size."""
        places = [place for place in LIMITS if any(place in size for size in self.sizes.values())]
        rows = [
            [name, *(_written(size[place], unit) if place in size else "" for place in places)]
            for name, size in self.sizes.items()
        ]
        return [["Size", *(f"{place.capitalize()} ({unit})" for place in places)], *rows]


def chart_of(sizes: Mapping[Any, Any]) -> Chart:
    """From a size's name to the garment's own measurements."""
    found = {}
    for size, places in sizes.items():
        name = tidy(str(size))
        if not isinstance(places, Mapping):
            raise InputError(f'Give the measurements of size {name} by name, as in {{"chest": 100}}.')
        if unknown := [place for place in places if place not in LIMITS]:
            raise InputError(f"A chart has no {unknown[0]!r}. Choose from {', '.join(LIMITS)}.")
        found[name] = {
            place: _span(name, place, value) for place, value in places.items() if value is not None
        }
    return Chart(found)


def _span(size: str, place: str, value: object) -> Span:
    if isinstance(value, int | float | np.number) and -1e6 < value < 1e6:
        return Span(float(value), float(value))
    if isinstance(value, str) and (written := read_length(value)):
        return Span(*(CENTIMETRES[written.unit or "cm"] * end for end in written[:2]))
    raise InputError(f"The {place} of size {size} is not a length. Give it in centimetres.")


def _written(span: Span, unit: Unit) -> str:
    return "-".join(dict.fromkeys(f"{round(end / CENTIMETRES[unit], 1):g}" for end in span))
