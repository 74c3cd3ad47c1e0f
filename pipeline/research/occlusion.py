"""Hides how a person wears their clothes (the paper's f_o), so that they can be dressed in them anew."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from pipeline.body.measure import measure_body
from pipeline.body.outline import ANKLE, CROTCH, WRIST, Body
from pipeline.body.zones import Zone, Zones, map_zones
from pipeline.cloth.wear import Wear
from pipeline.core.arrays import Array, Size, size_of
from pipeline.core.geometry import polygon
from pipeline.core.masks import distance_to, grown
from pipeline.outfit.look import make_look
from pipeline.outfit.plan import Plan, plan_outfit
from pipeline.perception.figure import Figure
from pipeline.perception.garment import Garment
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.worn import USUAL_WAISTBAND
from pipeline.person import Person, describe_person
from pipeline.points import BOTTOMS, CATEGORIES, Category

MOST_BULK, OTHER_CUT = 7.0, 1.3
"""Centimetres by which imagined old clothes stand off the body, and by which their outline differs."""
GREY = 110


def wobble(rng: np.random.Generator, size: Size, wavelength: float) -> Array:
    """Smooth noise of about unit spread."""
    cells = rng.standard_normal([int(side / wavelength) + 2 for side in size[::-1]], np.float32)
    return cv2.resize(cells, size, interpolation=cv2.INTER_CUBIC)


def old_clothes(
    labels: Array,
    body: Body,
    zones: Zones,
    rng: np.random.Generator,
    categories: Sequence[Category] = CATEGORIES,
) -> Array:
    """Where a bulkier outfit might have been: over garments, the skin that joins them and the air beside.

    As in the paper, a top hides the arms and neckline, and trousers or a skirt the legs.
    """
    upper, lower = (
        any(name not in BOTTOMS for name in categories),
        any(name in (*BOTTOMS, "dress") for name in categories),
    )
    arms = (zones.zone >= Zone.LEFT_ARM) & (zones.station < rng.choice([22, 38, WRIST, WRIST]))
    legs = any_of(zones.zone, Zone.LEFT_LEG, Zone.RIGHT_LEG) & (
        zones.station < rng.uniform(CROTCH, ANKLE + 50)
    )
    trunk = (zones.zone == Zone.TRUNK) & (zones.level >= rng.choice([0, 2, 6]))
    hidden = (labels == Label.SKIN) & (((arms | trunk) & upper) | (legs & lower))
    hidden &= ~grown(polygon(body.head, size_of(labels)), body.cm)
    hidden |= any_of(labels, *(Label[name.upper()] for name in categories))
    bulk = (0.25 + 0.3 * wobble(rng, size_of(labels), 18 * body.cm)).clip(0, 1) * MOST_BULK * body.cm
    beside = (distance_to(hidden) < bulk) & (labels == Label.BACKGROUND)
    return hidden | (beside & ~grown(any_of(labels, Label.SKIN, Label.HAIR) & ~hidden, 1.5 * body.cm))


def occluded(figure: Figure, categories: Sequence[Category], rng: np.random.Generator) -> Person:
    """The person in plain grey `old_clothes`, their body estimated as if from clothes of another cut."""
    labels, size = figure.labels, size_of(figure.labels)
    body = measure_body(figure.pose, labels)
    zones = map_zones(body, labels)
    old = old_clothes(labels, body, zones, rng, categories)
    worn = labels.copy()
    for name in sorted(categories, key=CATEGORIES.index):
        upper = (zones.zone >= Zone.LEFT_ARM) | (zones.level < USUAL_WAISTBAND)
        where = ~upper if name in BOTTOMS else upper
        worn[old & where & ~any_of(labels, *CLOTHES)] = Label[name.upper()]
    worn[old & ~any_of(worn, *CLOTHES)] = Label[categories[0].upper()]
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))
    x += np.float32(OTHER_CUT * body.cm) * wobble(rng, size, 16 * body.cm) * grown(old, 3)
    other_cut = cv2.remap(np.where(labels > 0, worn, labels), x, y, cv2.INTER_NEAREST)
    canvas = np.where(old[..., None], np.uint8(GREY), figure.canvas)
    return describe_person(
        canvas, replace(figure, canvas=canvas, labels=worn), measure_body(figure.pose, other_cut)
    )


def as_worn(person: Person) -> Wear:
    """Z, read from the labels as in the paper's section 4.1."""
    return Wear((float(person.attire.tucked),) * 4, float(person.attire.coat_open))


def plan_as_worn(person: Person, garments: Sequence[tuple[Garment, Wear]]) -> Plan:
    """Only tops tuck."""
    plan = plan_outfit(person, [garment for garment, _ in garments], make_look(None, (), None))
    wears = {
        garment.category: wear if garment.category == "top" else replace(wear, tuck=(0.0,) * 4)
        for garment, wear in garments
    }
    return replace(plan, wears=plan.wears | wears)


def placed(garment: Garment, corner: Array, labels: Array) -> Array:
    """Where a garment that was read in place shows on its wearer."""
    matrix = np.column_stack([np.eye(2), corner])
    shape = cv2.warpAffine((garment.outline.parts > 0).view(np.uint8), matrix, size_of(labels)) > 0
    return shape & any_of(
        labels, Label[garment.category.upper()], *[Label.SKIRT, Label.TOP] * (garment.category == "dress")
    )
