"""Drapes every garment of an outfit, innermost first, each over the ones before (section 3.3)."""

from dataclasses import replace
from functools import partial

import numpy as np

from pipeline.body.outline import LEVELS
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.wear import Fitting, Wear
from pipeline.core.arrays import Array
from pipeline.core.geometry import sampled, smoothed
from pipeline.networks.flow import folds
from pipeline.networks.regressor import regress
from pipeline.networks.tryon import Networks
from pipeline.outfit.drape import Drape
from pipeline.outfit.draping import MATERIALS, drape_garment
from pipeline.outfit.edits import edited, moved
from pipeline.outfit.in_place import drape_in_place
from pipeline.outfit.plan import Plan
from pipeline.outfit.workings import Workings
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import SIDES, Category

WIDEST_UNDER = 7.0
"""How far a garment is pushed out, at most, by the person's own skirt or trousers."""
CLOSING = 0.3
"""Centimetres inwards to each upwards."""


def fit_outfit(
    person: Person, plan: Plan, networks: Networks, workings: Workings | None = None
) -> dict[Category, Drape]:
    body, fitting, workings = person.body, bare_fitting(person, plan), workings or Workings()
    drapes = {}
    for category, garment in plan.garments.items():
        wear = plan.wears[category]
        fitting = replace(fitting, gap=MATERIALS[category].gap)
        if category == "outerwear":
            fitting = replace(fitting, coat_hem=None)
        if category in plan.own:
            rest = drape_in_place(garment, person.attire, fitting, wear)
            drapes[category] = edited(rest, wear.offsets, body)
        else:
            under = (fitting.waistline, *fitting.widths.values(), fitting.coat_hem)
            worn = (wear.tuck, wear.open, wear.pushed, wear.lower, wear.grading)
            inputs = (person, garment, networks, *worn, *under)
            rest = workings.of(
                f"{category} at rest", inputs, partial(_at_rest, person, garment, fitting, wear, networks)
            )
            drapes[category] = workings.of(
                category, (rest, wear.offsets), partial(edited, rest, wear.offsets, body)
            )
        widths = fitting.widths
        if category != "top":  # A coat presses that flat.
            widths = {side: np.maximum(widths[side], rest.widths[side]) for side in SIDES}
        fitting = replace(fitting, widths=widths, waistline=_waistline(rest, drapes[category], fitting))
    return drapes


def _at_rest(person: Person, garment: Garment, fitting: Fitting, wear: Wear, networks: Networks) -> Drape:
    fold = partial(folds, networks.flow) if networks.flow else None
    drape, body = drape_garment(person, garment, fitting, wear, fold), person.body
    if networks.regressor and not wear.grading.is_to_scale:  # It knows only where hems usually are.
        drape = moved(drape, regress(networks.regressor, garment, drape, body, wear), body.cm)
    return drape


def bare_fitting(person: Person, plan: Plan) -> Fitting:
    fitting = Fitting(person.body, _own_widths(person, plan), person.attire.waistline, 0.0, None)
    if "outerwear" in plan.garments and "outerwear" not in plan.own:
        coat = BodiceCut(plan.garments["outerwear"], fitting, plan.wears["outerwear"])
        return replace(fitting, coat_hem=coat.levels[1])
    if person.attire.coat and ("outerwear" in plan.kept or "outerwear" in plan.own):
        return replace(fitting, coat_hem=person.attire.coat.hem)
    return fitting


def _waistline(before: Drape, after: Drape, fitting: Fitting) -> Array:
    """A tuck follows the waistband when that is moved."""
    if before.waistline is None:
        return fitting.waistline
    names = ("right_waist", "waist_centre", "left_waist")
    drops = [(after.points[name] - before.points[name])[1] / fitting.body.cm for name in names]
    return before.waistline + np.interp(np.linspace(0, 2, len(before.waistline)), [0, 1, 2], drops)


def _own_widths(person: Person, plan: Plan) -> dict[str, Array]:
    body, lower = person.body, person.attire.lower
    if lower is None or not plan.keeps(lower):
        return dict.fromkeys(SIDES, np.zeros(len(LEVELS)))
    widths = {}
    for side, sign in SIDES.items():
        reach = body.trunk.widths[side][:, None] + np.arange(-1, WIDEST_UNDER, 0.5) * body.cm
        shown = sampled(lower.mask, body.trunk.place(LEVELS[:, None], sign * reach))
        extra = np.cumprod(shown, axis=1).sum(1) * 0.5 - 1
        if not person.attire.tucked:  # Above the hem that hides it, it closes in only gradually.
            extra = (shown * np.arange(shown.shape[1])).max(1) * 0.5 - 0.5
            extra = np.maximum.accumulate((extra - CLOSING * LEVELS)[::-1])[::-1] + CLOSING * LEVELS
        widths[side] = body.trunk.widths[side] + smoothed(np.maximum(extra, 0), 1.0) * body.cm
    return widths
