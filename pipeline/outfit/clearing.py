"""The photo with the old clothes cleared away, and what was behind them painted in. It is never shown."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.body.outline import CROTCH, ELBOW, WAIST, WRIST
from pipeline.body.zones import ARM, ARM_ROOT, Zone, Zones, limb_mask, shorts_shape
from pipeline.core.arrays import Array, Mask, Pixels, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import grown
from pipeline.networks.generator import KIND_OF_LABEL, Kind
from pipeline.outfit import decency
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.removal import Removal, removal
from pipeline.paint.sprites import Sprite
from pipeline.perception.labels import Label
from pipeline.perception.worn import USUAL_HEM, shirt_shape
from pipeline.points import BOTTOMS, SIDES

BASE_SHORTS_HEM = CROTCH + 14
UNDER_SLEEVE = 1.0
"""Centimetres by which a painted arm is thinner there, so that none of it sticks out."""


@dataclass(frozen=True)
class Cleared:
    picture: Pixels
    gone: Mask
    """The pixels that were repainted."""
    figure: Array
    """The person in `picture`."""
    arms: dict[str, Array]
    """Each arm and hand in it, with any sleeve that stays."""
    kinds: Array
    """uint8: each pixel's `Kind`."""
    mendable: tuple[Array, Array]
    """uint8 mattes of the made-up skin, and of whatever else is made up but for the chest and pelvis."""


def clear(outfit: Outfit) -> Cleared:
    person, removed = outfit.person, removal(outfit)
    under, made = person.plate.copy(), np.zeros_like(person.figure.labels)
    for kind, sprites in _beneath(outfit, removed):
        for sprite in sprites:
            sprite.paste(under)
            np.copyto(made[sprite.box.slices], np.uint8(kind), where=sprite.alpha > 0.5)
    air = outfit.over_shoulders
    if outfit.plan.keeps(person.attire.lower):  # What stays on gives the hips their outline.
        air = air | ((person.figure.labels == Label.BACKGROUND) & (person.zones.level > int(WAIST)))
    cv2.copyTo(person.plate, air.view(np.uint8), under)
    made[air] = Kind.BACKGROUND
    gone = removed.share > 0.5
    arms = {side: _arm(outfit, side, under, made, gone) for side in SIDES}
    kinds = cv2.copyTo(made, gone.view(np.uint8), cv2.LUT(person.figure.labels, KIND_OF_LABEL))
    picture, box = person.figure.canvas.copy(), Box.of_mask(removed.share > 0)
    Sprite(box, under[box.slices], removed.share[box.slices]).paste(picture)
    figure = (kinds > 0) | arms["left"] | arms["right"]
    return Cleared(picture, gone, figure, arms, kinds, _mendable(outfit.person.zones, kinds, removed.share))


def _mendable(zones: Zones, kinds: Array, share: Array) -> tuple[Array, Array]:
    made_up = cv2.convertScaleAbs(share, alpha=255)
    skin, edged = kinds == Kind.SKIN, grown(kinds == Kind.SKIN, 2)
    skin = cv2.multiply(made_up, cv2.blur(grown(skin, -1) * np.uint8(255), (3, 3)), scale=1 / 255)
    modest = (zones.chest | zones.pelvis) & (zones.zone < Zone.LEFT_ARM)
    return skin, made_up * ~(modest | edged)


def what_clears(outfit: Outfit) -> tuple[object, ...]:
    """All that `clear` reads of the outfit. Most edits leave it as it is."""
    plan, coat = outfit.plan, outfit.drapes.get("outerwear")
    kept = [piece for pieces in plan.kept.values() for piece in pieces]
    ends = tuple(end(side) for end in (outfit.cuff, outfit.trouser_hem) for side in SIDES)
    hems = np.array([coat.points[f"{side}_hem"] for side in SIDES] if coat else [])
    gaps = [part for category, gap in outfit.gaps.items() if gap.any() for part in (category, gap)]
    return (
        outfit.person,
        *plan.garments.values(),
        *kept,
        ends,
        hems,
        _top_hem(outfit),
        outfit.over_shoulders,
        *gaps,
    )


def _beneath(outfit: Outfit, removed: Removal) -> list[tuple[Kind, list[Sprite]]]:
    """Back to front: skin, the base layer over it, then the clothes that stay."""
    person, attire, garments = outfit.person, outfit.person.attire, outfit.plan.garments
    sprites = [attire.tights or Sprite.nothing(), *person.skin.shoes * removed.shod]
    for shape, over in ((person.zones.chest, outfit.upper), (person.zones.pelvis, outfit.lower)):
        sprites.append(decency.base_layer(shape, person, garments[over] if over else None))
    sprites += [decency.base_layer(gap, person, garments[over]) for over, gap in outfit.gaps.items()]
    sprites += [_own_lower(outfit), _own_upper(outfit)][:: -1 if attire.tucked else 1]
    sprites += [tail.whole for tail in outfit.plan.staying(attire.tail)]
    return [(Kind.SKIN, [*person.skin.legs, person.skin.trunk]), (Kind.OTHER, sprites)]


def _own_lower(outfit: Outfit) -> Sprite:
    person, lower = outfit.person, outfit.person.attire.lower
    if lower is not None and outfit.plan.keeps(lower):
        return lower.whole.within(~_beside_top(outfit))
    if outfit.lower or outfit.plan.keeps(person.attire.tail):
        return Sprite.nothing()
    shorts = shorts_shape(
        person.body, person.zones.level, person.zones.legs, person.attire.waistline.mean(), BASE_SHORTS_HEM
    )
    return decency.base_layer(shorts, person)


def _beside_top(outfit: Outfit) -> Array:
    """Off the body, and above the hem of a new top: nothing that is made up may stick out there."""
    zones = outfit.person.zones
    return ~zones.trunk & (zones.level < _top_hem(outfit))


def _top_hem(outfit: Outfit) -> int:
    """A level, before edits."""
    if outfit.upper is None:
        return 0
    points = (outfit.drapes[outfit.upper].unedited or outfit.drapes[outfit.upper]).points
    return (
        int(outfit.person.body.trunk.locate(np.array([points["left_hem"], points["right_hem"]]))[0].min()) - 1
    )


def _own_upper(outfit: Outfit) -> Sprite:
    person, zones, upper = outfit.person, outfit.person.zones, outfit.person.attire.upper
    if upper is not None and outfit.plan.keeps(upper):
        return upper.whole.within(
            zones.snug | ((zones.level >= int(USUAL_HEM)) & (zones.zone < Zone.LEFT_ARM))
        )
    if outfit.upper:
        return Sprite.nothing()
    return decency.base_layer(shirt_shape(person.body, zones, USUAL_HEM - 4), person)


def _arm(outfit: Outfit, side: str, under: Array, made: Array, gone: Mask) -> Array:
    """Paint an arm into `under` and `made` if its sleeve came off, and return where that arm is."""
    person, zones = outfit.person, outfit.person.zones
    own, arm = zones.zone == ARM[side], zones.limbs[side].copy()
    for worn in outfit.plan.staying(person.attire.upper, person.attire.coat):
        arm |= worn.mask & own & grown(zones.arms[side], 1.2 * person.body.cm)
    arm &= ~gone
    if outfit.own_sleeves:
        return arm
    shown = ~outfit.over_shoulders
    if person.body.is_behind(side):
        shown &= made == Kind.BACKGROUND
    elif person.skin.hands[side] is None:  # Clothes that the photo shows, and that stay, are in front of it.
        for worn in outfit.plan.staying(person.attire.lower):
            shown &= ~worn.mask
    # No arm may stick out of their own sleeve if that goes back on, nor out from behind them.
    if outfit.plan.own - set(BOTTOMS) or person.body.arms[side].hidden:
        shown &= person.figure.labels > 0
    limb, sleeved = person.body.arms[side], own & (zones.station < int(outfit.cuff(side)) - 4)
    shown &= ~sleeved | limb_mask(limb, 0, WRIST, size_of(own), -UNDER_SLEEVE * person.body.cm)
    hand = person.skin.hands[side]
    if hand is not None and not outfit.needs_hand(side):
        shown &= ~hand & ~(own & (zones.station > int(WRIST) - 3))
    sprite, painted = person.skin.arms[side].within(shown), np.zeros_like(gone)
    sprite.paste(under)
    sprite.cover(painted)
    np.copyto(made, np.uint8(Kind.SKIN), where=painted)
    # Below its old sleeve, the photo already shows how much of an arm is in front.
    in_front = own & (zones.station < limb.bare_from + 4)
    if limb.set_back:
        in_front &= ~zones.snug | (zones.station > int(ELBOW) + 8)
    elif outfit.cuff(side) and SIDES[side] * person.body.turn < -2 * person.body.cm:  # The nearer arm.
        in_front |= limb_mask(limb, ARM_ROOT + 8, ELBOW, size_of(own))
    if hand is not None and outfit.needs_hand(side):
        in_front |= hand | (own & (zones.station > int(WRIST) - 8))
    in_front |= zones.limbs[side]
    return arm | (grown(painted, -max(1, 0.15 * person.body.cm)) & gone & in_front)
