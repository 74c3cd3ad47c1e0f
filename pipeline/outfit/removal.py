"""Which pixels of the photo go (the paper's f_o): old clothes, and what would stick out of new ones."""

from dataclasses import dataclass

import numpy as np

from pipeline.body.outline import ARMPIT, WRIST
from pipeline.body.zones import ARM, LEG, Zone
from pipeline.core.arrays import Array, Mask
from pipeline.core.geometry import ramp
from pipeline.core.masks import blurred, distance_to, grown, touching
from pipeline.outfit.outfit import Outfit
from pipeline.paint.sprites import box_around
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.worn import HEM_SHADOW, USUAL_HEM
from pipeline.person import HALO
from pipeline.points import SIDES

INTO_SKIN, INTO_ARM = (1.3, 3.2), (1.9, 4.2)
"""Centimetres from old clothes over which skin fades from painted to real, so their shadow goes too."""
FEATHER = 0.3


@dataclass(frozen=True)
class Removal:
    share: Array
    """How much of each pixel is repainted, from 0 to 1."""
    shod: bool
    """Whether the feet were hidden by what went, so that shoes are made up."""


def removal(outfit: Outfit) -> Removal:
    person = outfit.person
    old = _replaced(outfit)
    core = old | _smothered(outfit) | _skin_under_base_layer(outfit)
    if person.strays.any():
        core |= touching(person.strays, grown(old, 3))
    shod = bool((person.skin.feet & old).sum() > 0.25 * person.skin.feet.sum())
    hands = [hand for side, hand in person.skin.hands.items() if hand is not None and outfit.needs_hand(side)]
    for mask in hands:
        core |= mask & (person.figure.labels != Label.SKIN)
    if outfit.lower:
        core |= _legs_astray(outfit, old)
    if shod:
        core |= person.skin.feet
    core &= ~person.front
    return Removal(_faded(outfit, core, old), shod)


def _replaced(outfit: Outfit) -> Array:
    person, plan = outfit.person, outfit.plan
    attire, labels, zones = person.attire, person.figure.labels, person.zones
    old = any_of(labels, *CLOTHES)
    if not outfit.changes_above_waist:
        old &= zones.level > int(ARMPIT) + 6
    for worn in plan.staying(attire.upper, attire.lower, attire.tail, attire.coat):
        old &= ~worn.mask
    belts_coat = attire.coat is not None and not plan.keeps(attire.coat) and not attire.tucked
    if outfit.lower or belts_coat or (outfit.upper and not attire.tucked):
        old |= labels == Label.BELT
    if outfit.upper:
        specks = any_of(labels, Label.ACCESSORY, Label.BAG) & (zones.zone == Zone.TRUNK)
        specks |= labels == Label.HAIR
        old |= ((labels == Label.NECKWEAR) | specks | person.skin.mistaken) & ~person.front
    return old


def _smothered(outfit: Outfit) -> Array:
    """What a new sleeve, leg or coat goes over, which must not stick out where it is bulkier."""
    person, zones, labels = outfit.person, outfit.person.zones, outfit.person.figure.labels
    covered = outfit.over_shoulders.copy()
    for side in SIDES:
        covered |= (zones.zone == ARM[side]) & (zones.station < int(min(outfit.cuff(side), WRIST)) - 1)
        covered |= (zones.zone == LEG[side]) & (zones.station < int(outfit.trouser_hem(side)) - 3)
    if coat := outfit.drapes.get("outerwear"):
        hem = person.body.trunk.locate(np.array([coat.points["left_hem"], coat.points["right_hem"]]))[0].min()
        beside = ~zones.snug & (zones.zone == Zone.TRUNK) & (zones.level < int(min(hem, USUAL_HEM)))
        covered |= beside & any_of(labels, Label.TOP, Label.DRESS, Label.NECKWEAR)
    covered &= labels > 0
    for worn in outfit.plan.staying(person.attire.coat, person.attire.lower, person.attire.tail):
        covered &= ~worn.mask
    return covered


def _legs_astray(outfit: Outfit, old: Mask) -> Array:
    """Where a leg that the old clothes hid is thought to lie beside them: it must be painted whole."""
    zones, labels = outfit.person.zones, outfit.person.figure.labels
    astray = np.zeros_like(old)
    for leg in zones.legs.values():
        levels, seen = zones.level[leg], labels[leg]
        hidden, bare = (np.bincount(levels[mask], minlength=256) for mask in (old[leg], seen == Label.SKIN))
        astray[leg] |= np.take((hidden > 0) & (bare == 0), levels) & (seen == Label.BACKGROUND)
    return astray


def _skin_under_base_layer(outfit: Outfit) -> Array:
    zones = outfit.person.zones
    modest = (zones.chest & bool(outfit.upper)) | (zones.pelvis & bool(outfit.lower))
    return modest & (outfit.person.figure.labels == Label.SKIN) & (zones.zone < Zone.LEFT_ARM)


def _faded(outfit: Outfit, core: Mask, old: Mask) -> Array:
    """Widen into the background, and gently into skin that will be painted over. Hands keep their outline."""
    person, zones, cm = outfit.person, outfit.person.zones, outfit.person.body.cm
    whole, where = np.zeros(core.shape, np.float32), box_around(core, (HEM_SHADOW + 3) * cm).slices
    if not core.any():
        return whole
    labels, zone, behind, gap = (
        person.figure.labels[where],
        zones.zone[where],
        ~person.front[where],
        distance_to(core[where]),
    )
    repainted = (zone < Zone.LEFT_ARM) & (zone != Zone.HEAD) & (zones.snug[where] | (zones.level[where] > 0))
    if not outfit.own_sleeves:
        sleeves = grown(old[where] & zones.sleeved[where], (INTO_ARM[1] + 1) * cm)
        repainted |= sleeves & (zones.station[where] < int(WRIST) + 3)
    margin = ((gap <= 1) | ((gap <= HALO * cm) & (labels == Label.BACKGROUND))) & behind
    share = (core[where] | margin).astype(np.float32)
    skin = (labels == Label.SKIN) & repainted
    fades = [(skin & (zone < Zone.LEFT_ARM), INTO_SKIN), (skin & (zone >= Zone.LEFT_ARM), INTO_ARM)]
    if not person.attire.tucked:
        fades += [
            (lower.mask[where], (HEM_SHADOW, HEM_SHADOW + 2))
            for lower in outfit.plan.staying(person.attire.lower)
        ]
    from_old = distance_to((core & (old | ~outfit.over_shoulders))[where])
    for mask, (full, none) in fades:
        fading = mask & behind & (from_old < none * cm) & ~core[where]
        share[fading] = ramp(from_old[fading], none * cm, full * cm)
    whole[where] = np.maximum(blurred(share, max(0.7, FEATHER * cm)), core[where]) * ~person.face[where]
    return whole
