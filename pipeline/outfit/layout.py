"""The layout (the paper's b_m): what lies in front of what, from the innermost layer out."""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import curve, polygon
from pipeline.masks import grown
from pipeline.outfit.clearing import Cleared, cuff_of
from pipeline.outfit.drape import Drape, Sheet
from pipeline.outfit.plan import Plan
from pipeline.perception.body import ELBOW
from pipeline.perception.person import Person
from pipeline.perception.pose import INDEX
from pipeline.perception.zones import ARM, ARM_ROOT
from pipeline.points import SIDES, Category

BODY_SHEETS = ("skirt", "left_leg", "right_leg", "torso", "right_front", "left_front")


@dataclass(frozen=True)
class Fabric:
    """A sheet of a new garment."""

    category: Category
    sheet: Sheet
    only: Array | None = None
    shadow: float = 1.0


@dataclass(frozen=True)
class Occluder:
    """A part of the cleared photo that comes back in front of the layers before it."""

    mask: Array
    shadow: float = 1.0


Layer = Fabric | Occluder


def lay_out(person: Person, plan: Plan, drapes: dict[Category, Drape], cleared: Cleared) -> list[Layer]:
    attire = person.attire
    own_upper, own_coat = (
        worn.mask & ~cleared.gone if worn and plan.keeps(worn) else None
        for worn in (attire.upper, attire.coat)
    )
    sleeves = _sleeves(person, drapes, hidden=own_coat is not None and attire.coat_sleeved)
    inside = _inside_coat(person, drapes, own_coat)
    layers: list[Layer] = [
        Fabric(name, drape.sheets["lining"], ~cleared.figure, 0)
        for name, drape in reversed(drapes.items())
        if "lining" in drape.sheets
    ]
    for side in filter(person.body.is_behind, SIDES):
        off_trunk = ~(person.zones.trunk & (person.zones.level > 20))
        layers += [Fabric(sleeve.category, sleeve.sheet, off_trunk) for sleeve in sleeves[side]]
    for category, drape in drapes.items():
        only = None if category == "outerwear" else inside
        layers += [
            Fabric(category, sheet, only, 0.4 if "leg" in name else 1)
            for name, sheet in drape.sheets.items()
            if name in BODY_SHEETS
        ]
        if drape.waistline is not None and own_upper is not None:
            tucked_to = drape.waistline.min() + 1 if attire.tucked else 255
            layers.append(Occluder(own_upper & (person.zones.level < tucked_to)))
    if own_coat is not None:
        layers.append(Occluder(own_coat))
    for side in sorted(SIDES, key=lambda side: -person.figure.pose.depth[INDEX[f"{side}_wrist"]]):
        layers += _arm(person, drapes, cleared, side, sleeves[side])
    return [*layers, Occluder(person.front, 0.8)]


def _sleeves(person: Person, drapes: dict[Category, Drape], hidden: bool) -> dict[str, list[Fabric]]:
    """Each arm's sleeves, innermost first. One shows only beyond the cuff of the coat over it."""
    sleeves: dict[str, list[Fabric]] = {side: [] for side in SIDES}
    for side in () if hidden else SIDES:
        coat = cuff_of(person, drapes.get("outerwear"), side)
        for category, drape in drapes.items():
            sheet = drape.sheets.get(f"{side}_sleeve")
            if sheet is not None and (category == "outerwear" or not coat):
                sleeves[side].append(Fabric(category, sheet, shadow=0.8))
            elif sheet is not None and cuff_of(person, drape, side) > coat + 2:
                sleeves[side].append(
                    Fabric(
                        category, sheet, (person.zones.zone == ARM[side]) & (person.zones.station > coat - 3)
                    )
                )
    return sleeves


def _arm(
    person: Person, drapes: dict[Category, Drape], cleared: Cleared, side: str, sleeves: list[Fabric]
) -> list[Layer]:
    """The arm, its sleeves, then the forearm again: a bent arm holds it in front of its own sleeve."""
    zones = person.zones
    cuff = max(cuff_of(person, drape, side) for drape in drapes.values()) if sleeves else 0
    arm = cleared.arms[side] & (zones.station > max(cuff - 3, ARM_ROOT + 4))
    if person.body.is_behind(side):
        return [Occluder(arm & zones.limbs[side] & (zones.station > cuff))]
    forearm = [Occluder(arm & (zones.station > max(cuff + 4, ELBOW + 6)), 0)] if sleeves else []
    return [Occluder(arm), *sleeves, *forearm]


def _inside_coat(person: Person, drapes: dict[Category, Drape], own_coat: Array | None) -> Array | None:
    """Coordination (the paper's figure 6): nothing sticks out through the side of the coat over it."""
    if own_coat is not None:
        hem = person.attire.coat.hem if person.attire.coat else 0
        return (
            grown(person.figure.labels > 0, 1)
            | (person.zones.level > hem - 2)
            | (not person.attire.coat_sleeved)
        )
    if "outerwear" not in drapes:
        return None
    points, cm = drapes["outerwear"].points, person.body.cm
    inside = np.ones_like(person.face)
    for side, sign in SIDES.items():
        seam = curve(np.array([points[f"{side}_{name}"] for name in ("armpit", "side", "hem")])) - (
            sign * cm,
            0,
        )
        inside &= ~polygon(np.vstack([seam, seam[::-1] + (sign * 60 * cm, 0)]), size_of(inside))
    return inside
