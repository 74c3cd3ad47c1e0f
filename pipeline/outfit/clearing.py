"""The photo with the old clothes cleared away, and what was behind them painted in. It is never shown."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.arrays import Array
from pipeline.masks import grown
from pipeline.outfit import decency
from pipeline.outfit.cover import Cover
from pipeline.outfit.removal import Removal, removal
from pipeline.perception.body import CROTCH, WRIST
from pipeline.perception.worn import USUAL_HEM, shirt_shape
from pipeline.perception.zones import ARM, Zone, shorts_shape
from pipeline.points import BOTTOMS, SIDES
from pipeline.sprites import Sprite, blend

BASE_SHORTS_HEM = CROTCH + 14


@dataclass(frozen=True)
class Cleared:
    picture: Array
    gone: Array
    """The pixels that were repainted."""
    figure: Array
    """The person in `picture`."""
    arms: dict[str, Array]
    """Each arm and hand in it, with any sleeve that stays."""


def clear(cover: Cover) -> Cleared:
    person, removed = cover.person, removal(cover)
    under, figure = person.plate.copy(), np.zeros_like(person.face)
    for sprite in _beneath(cover, removed):
        sprite.paste(under)
        sprite.cover(figure)
    cv2.copyTo(person.plate, cover.over_shoulders.view(np.uint8), under)
    gone = removed.share > 0.5
    arms = {side: _arm(cover, side, under, gone) for side in SIDES}
    figure = (figure & gone & ~cover.over_shoulders) | ((person.figure.labels > 0) & ~gone)
    picture = blend(person.figure.canvas, under, removed.share)
    return Cleared(picture, gone, figure | arms["left"] | arms["right"], arms)


def _beneath(cover: Cover, removed: Removal) -> list[Sprite]:
    """Back to front: skin, the base layer over it, then the clothes that stay."""
    person, attire, garments = cover.person, cover.person.attire, cover.plan.garments
    sprites = [*person.skin.legs, person.skin.trunk, attire.tights or Sprite.nothing()]
    sprites += [person.skin.shoes] * removed.shod
    for shape, over in ((person.zones.chest, cover.upper), (person.zones.pelvis, cover.lower)):
        sprites.append(decency.base_layer(shape, person.body.cm, garments[over] if over else None))
    clothes = [_own_lower(cover), _own_upper(cover)]
    return sprites + clothes[:: -1 if attire.tucked else 1]


def _own_lower(cover: Cover) -> Sprite:
    person, lower = cover.person, cover.person.attire.lower
    if lower is not None and cover.plan.keeps(lower):
        return lower.whole
    if cover.lower and not decency.is_pulled_off(cover.plan.wears[cover.lower]):
        return Sprite.nothing()
    shorts = shorts_shape(
        person.body, person.zones.level, person.zones.legs, person.attire.waistline.mean(), BASE_SHORTS_HEM
    )
    return decency.base_layer(shorts, person.body.cm)


def _own_upper(cover: Cover) -> Sprite:
    person, zones, upper = cover.person, cover.person.zones, cover.person.attire.upper
    if upper is not None and cover.plan.keeps(upper):
        return upper.whole.within(
            zones.snug | ((zones.level >= int(USUAL_HEM)) & (zones.zone < Zone.LEFT_ARM))
        )
    if cover.upper and not decency.is_pulled_off(cover.plan.wears[cover.upper]):
        return Sprite.nothing()
    return decency.base_layer(shirt_shape(person.body, zones, USUAL_HEM - 4), person.body.cm)


def _arm(cover: Cover, side: str, under: Array, gone: Array) -> Array:
    """Paint an arm onto `under` if its sleeve came off, and return where that arm is."""
    person, zones = cover.person, cover.person.zones
    own, arm = zones.zone == ARM[side], zones.limbs[side].copy()
    for worn in cover.plan.staying(person.attire.upper, person.attire.coat):
        arm |= worn.mask & own & grown(zones.arms[side], 1.2 * person.body.cm)
    arm &= ~gone
    if cover.own_sleeves:
        return arm
    shown = ~cover.over_shoulders
    if person.body.is_behind(side):
        shown &= cover.beside_trunk
    if cover.plan.own - set(BOTTOMS):  # Their own sleeve goes back on, and no arm may stick out of it.
        shown &= person.figure.labels > 0
    hand = person.skin.hands[side]
    if hand is not None and not cover.needs_hand(side):
        shown &= ~hand & ~(own & (zones.station > int(WRIST) - 3))
    sprite, painted = person.skin.arms[side].within(shown), np.zeros_like(gone)
    sprite.paste(under)
    sprite.cover(painted)
    # Below its old sleeve, the photo already shows how much of an arm is in front.
    in_front = own & (zones.station < person.body.arms[side].bare_from + 4)
    below = (
        own
        & zones.trunk
        & zones.arms[side]
        & ~in_front
        & (zones.station < person.body.arms[side].bare_from + 12)
    )
    if (below & zones.limbs[side]).sum() < 0.5 * below.sum():
        in_front &= ~zones.trunk
    if hand is not None and cover.needs_hand(side):
        in_front |= hand | (own & (zones.station > int(WRIST) - 8))
    return arm | (grown(painted, -1) & gone & in_front)
