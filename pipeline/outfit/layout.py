"""The layout (the paper's b_m): what lies in front of what, from the innermost layer out."""

from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ELBOW, WRIST
from pipeline.body.zones import ARM, ARM_ROOT
from pipeline.core.arrays import Array, Mask, size_of
from pipeline.core.geometry import curve, polygon, sampled
from pipeline.core.masks import grown
from pipeline.outfit.clearing import Cleared
from pipeline.outfit.drape import Drape, Sheet
from pipeline.outfit.outfit import Outfit
from pipeline.perception.pose import INDEX
from pipeline.person import Person
from pipeline.points import SIDES, Category

BODY_SHADOWS = {"skirt": 1, "left_leg": 0.8, "right_leg": 0.8, "torso": 1, "right_front": 1, "left_front": 1}
"""The sheets that lie on the trunk and legs, and how strong a shadow each casts."""
UNEVEN_HEM = 12
"""Centimetres."""


@dataclass(frozen=True)
class Fabric:
    """A sheet of a new garment."""

    category: Category
    sheet: Sheet
    only: Array | None = None
    shadow: float = 1.0
    sewn_above: float | None = None
    """The row of the canvas above which it is sewn on, and so casts little shadow."""


@dataclass(frozen=True)
class Occluder:
    """A part of the cleared photo that comes back in front of the layers before it."""

    mask: Mask
    shadow: float = 1.0


Layer = Fabric | Occluder


def lay_out(outfit: Outfit, cleared: Cleared) -> list[Layer]:
    person, inside = outfit.person, _inside_coat(outfit)
    beside = ~cleared.figure
    layers: list[Layer] = [
        Fabric(category, sheet, beside if category == "outerwear" or inside is None else beside & inside, 0)
        for category, drape in reversed(outfit.drapes.items())
        for name, sheet in drape.sheets.items()
        if name.endswith("inside")
    ]
    for side in filter(person.body.is_behind, SIDES):
        layers += [
            Fabric(sleeve.category, sleeve.sheet, outfit.beside_trunk) for sleeve in _sleeves(outfit, side)
        ]
    for category, drape in outfit.drapes.items():
        only = None if category == "outerwear" else inside
        layers += [
            Fabric(category, sheet, only, BODY_SHADOWS[name])
            for name, sheet in drape.sheets.items()
            if name in BODY_SHADOWS
        ]
        layers += _own_top_over(outfit, cleared, drape)
    layers += [Occluder(coat.mask & ~cleared.gone) for coat in outfit.plan.staying(person.attire.coat)]
    for side in _arms_back_to_front(person):
        layers += _arm(outfit, cleared, side)
    layers.append(Occluder(person.zones.hands & ~cleared.gone, 0.3))
    return [*layers, Occluder(grown(person.front, -1) | (person.front & ~grown(cleared.gone, 2)), 0.8)]


def _arms_back_to_front(person: Person) -> list[str]:
    """By the depth of their wrists, unless the photo shows one hand lying on the other arm."""
    arms, nearness = person.body.arms, {}
    for side, other in zip(SIDES, reversed(SIDES), strict=True):
        hand = arms[side].hand
        on_the_other = hand is not None and sampled(person.zones.arms[other], hand).mean() > 0.3
        nearness[side] = on_the_other, -person.figure.pose.depth[INDEX[f"{side}_wrist"]]
    return sorted(SIDES, key=nearness.__getitem__)


def _own_top_over(outfit: Outfit, cleared: Cleared, drape: Drape) -> list[Layer]:
    """The person's own top hangs over a new skirt or trousers, or goes into them if it was tucked."""
    attire = outfit.person.attire
    if drape.waistline is None or attire.upper is None or not outfit.plan.keeps(attire.upper):
        return []
    mask = attire.upper.mask & ~cleared.gone
    if attire.tucked or attire.upper.category == "dress":
        mask &= outfit.person.zones.level <= int(drape.waistline.min())
    return [Occluder(mask)]


def _sleeves(outfit: Outfit, side: str) -> list[Fabric]:
    """An arm's sleeves, innermost first. One shows only beyond the cuff of the coat over it."""
    zones, coat = outfit.person.zones, outfit.cuff(side, "outerwear")
    sleeves = []
    for category, drape in outfit.drapes.items():
        sheet = drape.sheets.get(f"{side}_sleeve")
        if sheet is None or outfit.own_sleeves:
            continue
        if category == "outerwear" or not coat:
            sleeves.append(Fabric(category, sheet, None, 0.8, drape.points[f"{side}_armpit"][1]))
        elif outfit.cuff(side, category) > coat + 2:
            sleeves.append(
                Fabric(category, sheet, (zones.zone == ARM[side]) & (zones.station > int(coat) - 3))
            )
    return sleeves


def _arm(outfit: Outfit, cleared: Cleared, side: str) -> list[Layer]:
    """The arm, its sleeves, then the forearm again: a bent arm holds it in front of its own sleeve."""
    zones, cuff = outfit.person.zones, int(outfit.cuff(side))
    if outfit.person.body.is_behind(side):
        start = max(cuff, int(WRIST) * outfit.person.body.arms[side].hidden)
        return [Occluder(cleared.arms[side] & zones.limbs[side] & (zones.station > start))]
    arm = cleared.arms[side] & ((zones.station > max(cuff - 3, ARM_ROOT)) | (zones.zone != ARM[side]))
    arm |= grown(arm, 2) & (zones.limbs["left"] | zones.limbs["right"]) & ~cleared.gone
    arm &= ~zones.armpits | (zones.station > int(ELBOW))
    forearm = (
        [Occluder(arm & (zones.station > max(int(outfit.cuff_tip(side)) + 3, int(ELBOW) + 6)), 0)]
        if cuff
        else []
    )
    return [Occluder(arm), *_sleeves(outfit, side), *forearm]


def _inside_coat(outfit: Outfit) -> Array | None:
    """Where garments may show: however edited, none sticks out through the side of a coat."""
    person, coat = outfit.person, outfit.person.attire.coat
    if coat is not None and outfit.plan.keeps(coat) and person.attire.coat_sleeved:
        # Its hem is its lowest part, and a top may flare out under a short one.
        return grown(person.figure.labels > 0, 1) | (person.zones.level > int(coat.hem) - UNEVEN_HEM)
    if "outerwear" not in outfit.drapes:
        return None
    points, cm = outfit.drapes["outerwear"].points, person.body.cm
    inside = ~outfit.over_shoulders
    for side, sign in SIDES.items():
        seam = curve(np.array([points[f"{side}_{name}"] for name in ("armpit", "side", "hem")])) - (
            sign * cm,
            0,
        )
        inside &= ~polygon(np.vstack([seam, seam[::-1] + (sign * 60 * cm, 0)]), size_of(inside))
    return inside
