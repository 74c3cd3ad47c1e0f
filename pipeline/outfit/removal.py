"""Which pixels of the photo go (the paper's f_o): old clothes, and what would stick out of new ones."""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Array
from pipeline.masks import distance_to, grown, touching
from pipeline.outfit.cover import Cover
from pipeline.perception.body import ARMPIT, WRIST
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.person import HALO
from pipeline.perception.worn import USUAL_HEM
from pipeline.perception.zones import ARM, LEG, Zone
from pipeline.points import SIDES

INTO_SKIN = 1.8
"""Centimetres of skin beside old clothes that are repainted, or their shadow would leave a line."""


@dataclass(frozen=True)
class Removal:
    core: Array
    """Wholly repainted."""
    gone: Array
    """That and a margin, which is blended in."""
    shod: bool
    """Whether the feet were hidden by what went, so that shoes are made up."""


def removal(cover: Cover) -> Removal:
    person = cover.person
    old = _replaced(cover)
    core = old | _smothered(cover) | _skin_under_base_layer(cover)
    if person.strays.any():
        core |= touching(person.strays, grown(old, 3))
    shod = bool((person.skin.feet & old).sum() > 0.25 * person.skin.feet.sum())
    made_up = [person.skin.hands[side] for side in SIDES if cover.needs_hand(side)] + [
        person.skin.feet
    ] * shod
    for mask in made_up:
        core |= mask & ~any_of(person.figure.labels, Label.SHOES, Label.SKIN)
    core &= ~person.front
    return Removal(core, _with_margins(cover, core, old), shod)


def _replaced(cover: Cover) -> Array:
    person, plan = cover.person, cover.plan
    attire, labels, zones = person.attire, person.figure.labels, person.zones
    old = any_of(labels, *CLOTHES)
    if not (cover.upper or "outerwear" in cover.drapes):
        old &= zones.level > int(ARMPIT) + 6
    for worn in (attire.upper, attire.lower, attire.coat):
        if worn is not None and plan.keeps(worn):
            old &= ~worn.mask
    belts_coat = attire.coat is not None and not plan.keeps(attire.coat) and not attire.tucked
    if cover.lower or belts_coat or (cover.upper and not attire.tucked):
        old |= labels == Label.BELT
    if cover.upper:
        specks = any_of(labels, Label.ACCESSORY, Label.HAIR, Label.BAG) & (zones.zone == Zone.TRUNK)
        old |= ((labels == Label.NECKWEAR) | specks | person.skin.collar) & ~person.front
    return old


def _smothered(cover: Cover) -> Array:
    """What a new sleeve, leg or coat goes over, which must not stick out where it is bulkier."""
    person, zones, labels = cover.person, cover.person.zones, cover.person.figure.labels
    covered = cover.over_shoulders.copy()
    for side in SIDES:
        covered |= (zones.zone == ARM[side]) & (zones.station < int(min(cover.cuff(side), WRIST)) - 1)
        covered |= (zones.zone == LEG[side]) & (zones.station < int(cover.trouser_hem(side)) - 3)
    if coat := cover.drapes.get("outerwear"):
        hem = person.body.trunk.locate(np.array([coat.points["left_hem"], coat.points["right_hem"]]))[0].min()
        beside = ~zones.snug & (zones.zone == Zone.TRUNK) & (zones.level < int(min(hem, USUAL_HEM)))
        covered |= beside & any_of(labels, Label.TOP, Label.DRESS, Label.NECKWEAR)
    covered &= labels > 0
    for worn in (person.attire.coat, person.attire.lower):
        if worn is not None and cover.plan.keeps(worn):
            covered &= ~worn.mask
    return covered


def _skin_under_base_layer(cover: Cover) -> Array:
    zones = cover.person.zones
    modest = (zones.chest & bool(cover.upper)) | (zones.pelvis & bool(cover.lower))
    return modest & (cover.person.figure.labels == Label.SKIN) & (zones.zone < Zone.LEFT_ARM)


def _with_margins(cover: Cover, core: Array, old: Array) -> Array:
    """Widen into the background, and into skin that will be painted over. Hands keep their outline."""
    person, zones, labels, cm = (
        cover.person,
        cover.person.zones,
        cover.person.figure.labels,
        cover.person.body.cm,
    )
    gap = distance_to(core)
    repainted = zones.zone < Zone.LEFT_ARM
    if not cover.own_sleeves:
        repainted |= grown(old & zones.sleeved, (INTO_SKIN + 1) * cm)
    margin = (gap <= 1) | ((gap <= HALO * cm) & (labels == Label.BACKGROUND))
    margin |= (gap <= INTO_SKIN * cm) & (labels == Label.SKIN) & repainted
    return core | (margin & ~person.front)
