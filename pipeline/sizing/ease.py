"""Ease: how much larger than its wearer a size is at each place, and how much it should be."""

from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.points import Category
from pipeline.sizing.chart import ROUND, Chart, Span
from pipeline.sizing.measuring import BodyMeasurements


class EaseRange(NamedTuple):
    least: float
    usual: float
    most: float


ALLOWANCES: dict[Category, dict[str, EaseRange]] = {
    "top": {"chest": EaseRange(1, 7, 26), "waist": EaseRange(0, 6, 44), "hips": EaseRange(-2, 4, 30)},
    "dress": {"chest": EaseRange(1, 5, 20), "waist": EaseRange(0, 4, 44), "hips": EaseRange(1, 5, 60)},
    "outerwear": {"chest": EaseRange(5, 13, 34), "waist": EaseRange(3, 12, 54), "hips": EaseRange(1, 8, 44)},
    "trousers": {"waist": EaseRange(-1, 2, 12), "hips": EaseRange(0, 4, 26)},
    "skirt": {"waist": EaseRange(-1, 2, 9), "hips": EaseRange(0, 4, 60)},
}
"""For fabric that does not stretch. A size is chosen by the first place that its chart gives."""
LENGTHS = {"sleeve": EaseRange(-1.5, 1, 4), "inseam": EaseRange(-7, -3, 0.5)}
"""Past the wrist, and past the floor."""
STRETCH = 0.08
"""The share by which stretchy fabric may be smaller than the body."""
LONG = 0.8
"""A sleeve or leg that covers this share of the limb was meant to reach its end."""
FROM_THE_SPINE, HALF_BACK = 72.0, 22.0
"""A longer sleeve was measured from the middle of the back, which adds so much."""
NO_HEIGHT = "Sizes need the person's height. Give it, such as 168 cm or 5'6\"."


def garment_sizes(chart: Chart, category: Category) -> dict[str, dict[str, Span]]:
    """The garment's own measurements. Where a chart is of bodies, it is taken to have the usual ease."""
    sleeves = [size["sleeve"].middle for size in chart.sizes.values() if "sleeve" in size]
    from_the_spine = bool(sleeves) and sum(sleeves) / len(sleeves) > FROM_THE_SPINE
    places = (
        *ALLOWANCES[category],
        "length",
        *{"trousers": ["inseam"], "skirt": []}.get(category, ["sleeve"]),
    )

    def own(place: str, span: Span) -> Span:
        more = allowance(chart, category, place, span.middle).usual if chart.of_body and place in ROUND else 0
        more -= HALF_BACK * (from_the_spine and place == "sleeve")
        return Span(span.low + more, span.high + more)

    sizes = {
        name: {place: own(place, size[place]) for place in places if place in size}
        for name, size in chart.sizes.items()
    }
    if empty := [name for name, size in sizes.items() if not size]:
        raise InputError(
            f"The chart says nothing of size {empty[0]} that suits this {category}. "
            f"Give its {' or '.join(ALLOWANCES[category])}."
        )
    return sizes


def allowance(chart: Chart, category: Category, place: str, girth: float) -> EaseRange:
    if place in LENGTHS:
        return LENGTHS[place]
    least, usual, most = ALLOWANCES[category][place]
    give = STRETCH * girth * chart.stretchy
    return EaseRange(least - give, usual - give / 2, most)


def body_lengths(measured: BodyMeasurements) -> dict[str, float]:
    """What each place of a chart is compared with. A garment's `length` has nothing."""
    return {place: value for place, value in measured.values.items() if place != "height"} | {
        "sleeve": measured.arm
    }


def ease_of(size: dict[str, Span], body: dict[str, float]) -> dict[str, float]:
    """Short sleeves and shorts have none along them."""
    return {
        place: round(span.middle - body[place], 1)
        for place, span in size.items()
        if place in body and (place in ROUND or span.middle > LONG * body[place])
    }
