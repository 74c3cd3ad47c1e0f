"""Turns the size that was asked for into the grading that draws it on one person."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ANKLE, CROTCH, HIP, KNEE, WRIST, Body
from pipeline.body.skeleton import unbent
from pipeline.cloth.bottoms import SHORTEST_HEM, own_waist
from pipeline.cloth.cut import SHORTEST, top_level
from pipeline.cloth.grading import LONGEST_CUFF, LONGEST_HEM, Grading
from pipeline.cloth.sleeves import cuff_station
from pipeline.errors import InputError
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import BOTTOMS
from pipeline.sizing.advice import NO_CHART, advise
from pipeline.sizing.chart import Span
from pipeline.sizing.ease import NO_HEIGHT, body_lengths, garment_sizes
from pipeline.sizing.measuring import FLOOR, SHOULDER_SEAM, STATURE, BodyMeasurements

FITS = {"close": Grading(0.3, 0.0, -2.5), "regular": Grading(), "oversized": Grading(1.1, 20.0, 6.0)}
"""These need no chart or height."""
BEST = "best"
LEVELS = {"chest": 25.0, "waist": 41.0, "hips": 60.0}
MOST_EASE = 70.0
FALL = 2.2
"""The cloth of a bodice starts above its level at the neck, and settles: together, by so much."""
OTHER_SLEEVE = 18.0
"""A sleeve that differs so much from the photo's is another garment's, as in a chart for a whole shop."""


@dataclass(frozen=True)
class WornSize:
    name: str
    """One of `FITS`, or the chart's own name for it."""
    grading: Grading
    warnings: tuple[str, ...] = ()


def worn_size(person: Person, garment: Garment, size: str) -> WornSize:
    """A chart's own size of that name comes before `FITS` and `BEST`."""
    chart, measured, category = garment.chart, person.measured, garment.category
    name, word = chart.named(size) if chart else None, size.casefold()
    if word in FITS and (name is None or measured is None):
        return WornSize(word, FITS[word])
    if chart is None:
        raise InputError(f"There is no size {size!r}. {NO_CHART.format(category)}")
    if name is None and word != BEST:
        raise InputError(f"There is no size {size!r}. Choose from {', '.join([*chart.sizes, BEST, *FITS])}.")
    if measured is None:
        raise InputError(NO_HEIGHT)
    warnings = []
    if name is None:
        advice = advise(measured, chart, category)
        name, warnings = advice.nearest, [advice.headline] * (advice.best is None)
    own = garment_sizes(chart, category)[name]
    grading = _to_scale(person, measured, garment, own)
    return WornSize(name, grading, (*warnings, *_not_to_scale(garment, name, own, grading)))


def _to_scale(person: Person, measured: BodyMeasurements, garment: Garment, size: dict[str, Span]) -> Grading:
    """Ease is drawn round the body in the photo: a typed girth changes the cloth, never the person."""
    body, hem, cuff = body_lengths(measured), None, None
    if missing := [place for place in LEVELS if place in size and place not in body]:
        raise InputError(f"This photo cannot be measured. Type the {' and '.join(missing)} too.")
    eases = tuple(
        (level, min(MOST_EASE, (size[place].middle - body[place]) / measured.scale))
        for place, level in LEVELS.items()
        if place in size
    )
    if "inseam" in size:
        leg = body.get("inseam", (FLOOR - CROTCH) / STATURE * measured.values["height"])
        hem = CROTCH + (FLOOR - CROTCH) * size["inseam"].middle / leg
    elif "length" in size:
        is_bottom = garment.category in BOTTOMS
        top = own_waist(garment, person.attire.waistline) if is_bottom else top_level(garment) - FALL
        hem = _level_at(person.body, top + size["length"].middle / measured.scale)
    if "sleeve" in size and "left_sleeve" in garment.panels:
        cuff = SHOULDER_SEAM + (WRIST - SHOULDER_SEAM) * size["sleeve"].middle / measured.arm
        if abs(cuff - cuff_station(garment, 0)) > OTHER_SLEEVE:
            cuff = None
    return Grading(eases=eases, hem=hem, cuff=cuff)


def _level_at(body: Body, drop: float) -> float:
    """The level that lies so far below the neck, on legs as long as this person's."""
    joints = unbent(body.form.joints)
    drops = [
        (joints[f"left_{name}"][1] + joints[f"right_{name}"][1]) / 2 for name in ("hip", "knee", "ankle")
    ]
    return float(np.interp(drop, [0, *drops, drops[-1] + 100], [0, HIP, KNEE, ANKLE, ANKLE + 100]))


def _not_to_scale(garment: Garment, name: str, size: dict[str, Span], grading: Grading) -> Iterator[str]:
    subject = f"Size {name} of the {garment.category}"
    if grading.hem is None:
        yield f"{subject} has no length in the chart, so its hem is drawn as its photo suggests."
    elif grading.hem < SHORTEST.get(garment.category, SHORTEST_HEM) - 1:
        yield f"{subject} is shorter than it is drawn, since chest and pelvis always stay covered."
    elif grading.hem > LONGEST_HEM + 2:
        yield f"{subject} is longer than it is drawn: it would trail on the floor."
    if grading.cuff is None and "sleeve" in size:
        yield f"{subject} has other sleeves in the chart than in its photo. The photo's are drawn."
    elif grading.cuff is not None and grading.cuff > LONGEST_CUFF + 1:
        yield f"{subject} has longer sleeves than are drawn: they would cover the hands."
