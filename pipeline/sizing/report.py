"""All that is said about one garment's sizes on one person, for the command and the API."""

from typing import Any

from pipeline.errors import InputError
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.sizing.advice import NO_CHART, advise
from pipeline.sizing.ease import NO_HEIGHT
from pipeline.sizing.lengths import LIMITS, Unit, spoken
from pipeline.sizing.measuring import BodyMeasurements


def measurement_words(measured: BodyMeasurements, unit: Unit) -> dict[str, str]:
    """Such as "92 cm ± 5 cm, from the photo"."""
    return {
        name: spoken(measured.values[name], unit)
        + (f" ± {spoken(doubt, unit)}, from the photo" if (doubt := measured.doubts[name]) else ", as given")
        for name in LIMITS
        if name in measured.values
    }


def report(person: Person, garment: Garment, unit: Unit = "cm") -> dict[str, Any]:
    """As JSON data. Numbers are centimetres, and words are in `unit`."""
    measured, chart = person.measured, garment.chart
    if measured is None or chart is None:
        raise InputError(NO_CHART.format(garment.category) if measured else NO_HEIGHT)
    return advise(measured, chart, garment.category).summary(unit) | {
        "measurements": measured.values,
        "doubts": measured.doubts,
        "measurement_words": measurement_words(measured, unit),
        "chart": chart.table(unit),
        "chart_notes": list(chart.notes),
    }


def report_lines(found: dict[str, Any]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*found["chart"], strict=True)]
    return [
        *(f"{name.capitalize()}: {words}" for name, words in found["measurement_words"].items()),
        "",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in found["chart"]),
        *found["chart_notes"],
        "",
        *(f"{size}: {words}" for size, words in found["words"].items()),
        found["headline"],
    ]
