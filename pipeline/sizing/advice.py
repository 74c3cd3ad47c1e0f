"""Which size to take, and how each would sit. The words are about the garment, never about the body."""

from collections import Counter
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

from pipeline.errors import InputError
from pipeline.points import Category
from pipeline.sizing.chart import ROUND, Chart, Span
from pipeline.sizing.ease import ALLOWANCES, NO_HEIGHT, allowance, body_lengths, ease_of, garment_sizes
from pipeline.sizing.lengths import Unit, spoken
from pipeline.sizing.measuring import BodyMeasurements

ERRORS = [NormalDist().inv_cdf((step + 0.5) / 20) for step in range(20)]
"""Equally likely errors of the estimates, in units of their doubts."""
RIVAL = 0.2
"""A second size is named if it is the best for this share of them."""
TIGHT_WEIGHT, LENGTH_WEIGHT, CENTRE_WEIGHT = 2.0, 0.25, 0.01
"""What a centimetre costs, beside one too loose: too tight, of length, and from the middle of a range."""
NO_CHART = "This {} has no size chart. Give the shop's, or choose close, regular or oversized."


class Trial(NamedTuple):
    fits: bool
    cost: float


@dataclass(frozen=True)
class SizeAdvice:
    best: str | None
    """None if no size fits."""
    between: tuple[str, ...]
    """Two sizes, in the chart's order, if the doubt in the measurements spans them."""
    nearest: str
    ease: dict[str, dict[str, float]]
    """Size, then place: the garment less the body."""
    verdicts: dict[str, dict[str, str]]
    """Likewise: `tight`, `good` or `loose`; for sleeves and legs, `short`, `good` or `long`."""
    estimated: tuple[str, ...]
    """The girths that counted and came from the photo."""

    @property
    def headline(self) -> str:
        check = f" Type the measured {' and '.join(self.estimated)} to be surer." * bool(self.estimated)
        if self.best is None:
            return f"None fits: of this chart's sizes, {self.nearest} comes nearest.{check}"
        if self.between:
            first, second = self.between
            return f"It is between two sizes, {first} and {second}; {self.best} is the likelier.{check}"
        return f"The best size is {self.best}."

    def words(self, size: str, unit: Unit = "cm") -> str:
        """Such as "4 cm of room at the chest; sleeves 2 cm short"."""
        verdicts = self.verdicts[size]
        return "; ".join(
            _words(place, ease, verdicts[place], unit) for place, ease in self.ease[size].items()
        )

    def summary(self, unit: Unit = "cm") -> dict[str, Any]:
        """As JSON data."""
        words = {size: self.words(size, unit) for size in self.ease}
        found = {"best": self.best, "between": list(self.between), "headline": self.headline}
        return found | {"ease": self.ease, "verdicts": self.verdicts, "words": words}


def advise(measured: BodyMeasurements | None, chart: Chart | None, category: Category) -> SizeAdvice:
    if measured is None:
        raise InputError(NO_HEIGHT)
    if chart is None:
        raise InputError(NO_CHART.format(category))
    sizes, body = garment_sizes(chart, category), body_lengths(measured)
    girths = [place for place in ALLOWANCES[category] if any(place in size for size in sizes.values())]
    if bare := [name for name, size in sizes.items() if not size.keys() & {*girths}]:
        raise InputError(
            f"Advice needs the {' or '.join(ALLOWANCES[category])} of size {bare[0]} in the chart."
        )
    if missing := [place for place in girths if place not in body]:
        raise InputError(f"This photo cannot be measured. Type the {' and '.join(missing)} too.")

    def choice(error: float) -> tuple[str, bool]:
        shifted = body | {place: body[place] + error * measured.doubts[place] for place in girths}
        trials = {name: _tried(size, shifted, chart, category) for name, size in sizes.items()}
        name = min(trials, key=lambda name: (not trials[name].fits, trials[name].cost))
        return name, trials[name].fits

    nearest, fits = choice(0)
    rivals = Counter(name for name, good in map(choice, ERRORS) if fits and good and name != nearest)
    rival = [name for name, count in rivals.most_common(1) if count >= RIVAL * len(ERRORS)]
    ease = {name: ease_of(size, body) for name, size in sizes.items()}
    return SizeAdvice(
        nearest if fits else None,
        tuple(name for name in sizes if rival and name in (nearest, *rival)),
        nearest,
        ease,
        {
            name: {place: _verdict(size[place], body[place], chart, category, place) for place in ease[name]}
            for name, size in sizes.items()
        },
        tuple(place for place in girths if measured.doubts[place]),
    )


def _tried(size: dict[str, Span], body: dict[str, float], chart: Chart, category: Category) -> Trial:
    """A size is chosen by its first girth. Its others count only where they have less than the usual ease."""
    fits, cost = True, 0.0
    for index, place in enumerate(ease_of(size, body)):
        span, verdict = size[place], _verdict(size[place], body[place], chart, category, place)
        wanted = body[place] + allowance(chart, category, place, body[place]).usual
        under, over = max(0, wanted - span.high), max(0, span.low - wanted)
        if place in ROUND:
            fits &= verdict != "tight" and (verdict != "loose" or index > 0)
            cost += TIGHT_WEIGHT * under + (over + CENTRE_WEIGHT * abs(span.middle - wanted)) * (index == 0)
        else:
            cost += LENGTH_WEIGHT * (under + over)
    return Trial(fits, cost)


def _verdict(span: Span, body: float, chart: Chart, category: Category, place: str) -> str:
    least, _, most = allowance(chart, category, place, body)
    small, large = ("tight", "loose") if place in ROUND else ("short", "long")
    return small if span.high - body < least else large if span.low - body > most else "good"


def _words(place: str, ease: float, verdict: str, unit: Unit) -> str:
    amount = spoken(abs(ease), unit)
    is_none = amount.startswith("0 ")
    if place == "sleeve":
        return (
            "sleeves end at the wrist" if is_none else f"sleeves {amount} {'short' if ease < 0 else 'long'}"
        )
    if place == "inseam":
        if is_none or ease > 0:
            return "legs reach the floor" if is_none else f"legs {amount} long"
        return f"legs end {amount} above the floor" + ", which is short" * (verdict == "short")
    if ease < 0 and not is_none:
        return (
            f"{amount} too tight at the {place}" if verdict == "tight" else f"gives {amount} at the {place}"
        )
    remark = {"tight": ", which is tight", "loose": ", which is loose"}.get(verdict, "")
    return f"{'no' if is_none else f'{amount} of'} room at the {place}{remark}"
