"""Which part of the body each pixel belongs to, and how far along it."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from pipeline.body.model import body_model
from pipeline.body.outline import (
    ARMPIT,
    CROTCH,
    ELBOW,
    FINGERTIPS,
    HIP,
    NECK_RADIUS,
    SHOULDER,
    WRIST,
    Body,
    Limb,
)
from pipeline.core.arrays import Array, Labels, Mask, Pixels, Size, size_of
from pipeline.core.geometry import SUBPIXEL_BITS, across, curve, direction, fixed_point, polygon
from pipeline.core.masks import grown, islands, touching
from pipeline.perception.labels import Label, any_of
from pipeline.points import SIDES

CHEST, PELVIS = (20.0, 33.0), (52.0, CROTCH + 4)
"""Levels."""
PALM, FINGER, CUFF = 62, 1.8, 3.0
"""The station of a hand; the centimetres that it reaches past its joints; and those that a cuff may cover."""
ARM_ROOT = 8
"""The station above which an arm counts as shoulder."""


class Zone(IntEnum):
    HEAD = 1
    TRUNK = 2
    LEFT_LEG = 3
    RIGHT_LEG = 4
    LEFT_ARM = 5
    RIGHT_ARM = 6


ARM = {"left": Zone.LEFT_ARM, "right": Zone.RIGHT_ARM}
LEG = {"left": Zone.LEFT_LEG, "right": Zone.RIGHT_LEG}


@dataclass(frozen=True)
class Zones:
    zone: Array
    """uint8: the frontmost part of the body at each pixel or, off the body, the nearest."""
    station: Array
    """uint8: the level or station there."""
    level: Array
    """uint8: the level, ignoring the arms."""
    trunk: Mask
    """The outline of neck, shoulders and trunk."""
    snug: Mask
    """The same in a close-fitting top."""
    chest: Mask
    pelvis: Mask
    """These two are never bared."""
    armpits: Mask
    """The inner side of the top of each arm, which is behind a garment's armhole."""
    sleeved: Mask
    """The middle of the arms: clothes there are sleeves."""
    arms: dict[str, Array]
    """The outline of each arm, down to the wrist."""
    legs: dict[str, Array]
    limbs: dict[str, Array]
    """The real skin of each arm and hand, with what is worn on it."""
    hands: Array
    """The real skin of the hands whose fingers were found."""


def map_zones(body: Body, labels: Labels) -> Zones:
    size = size_of(labels)
    trunk = polygon(trunk_outline(body), size)
    painted: Array = np.zeros((*labels.shape, 2), np.uint8)
    levels = np.arange(-16, CROTCH + 2)
    left, right = (body.trunk.edge(side, levels, 8 * body.cm) for side in SIDES)
    _paint(painted, left, right, Zone.TRUNK, levels.clip(0))
    painted = cv2.copyTo(painted, trunk.view(np.uint8))
    for side, leg in body.legs.items():
        _paint_limb(painted, leg, LEG[side], CROTCH, leg.stations[-1])
    cv2.fillPoly(painted, [fixed_point(body.head)], (Zone.HEAD, 0), shift=SUBPIXEL_BITS)
    level = _from_nearest(painted)[..., 1].copy()
    for start, end in ((ARM_ROOT, ELBOW), (ELBOW, FINGERTIPS)):
        for side, arm in body.arms.items():
            layer = np.zeros_like(painted)
            _paint_limb(layer, arm, ARM[side], start, end if arm.hand is None else min(end, WRIST + 3))
            shown = (layer[..., 0] > 0) & ~trunk if arm.hidden and start == ELBOW else layer[..., 0] > 0
            cv2.copyTo(layer, shown.view(np.uint8), painted)
    hands = {side: _hand(arm, labels, body.cm, CUFF) for side, arm in body.arms.items()}
    for side, hand in hands.items():
        painted[_hand(body.arms[side], labels, body.cm, 0)] = ARM[side], WRIST + CUFF
        painted[hand] = ARM[side], PALM
    zone, station = (np.ascontiguousarray(plane) for plane in cv2.split(_from_nearest(painted)))
    limbs = _real_arms(body, labels, trunk, zone, station)
    arms = {side: limb_mask(arm, 0, WRIST, size) for side, arm in body.arms.items()}
    legs = {side: limb_mask(leg, leg.stations[0], leg.stations[-1], size) for side, leg in body.legs.items()}
    middles = [limb_mask(arm, 0, WRIST - 3, size, -1.8 * body.cm) for arm in body.arms.values()]
    return Zones(
        zone=zone,
        station=station,
        level=level,
        trunk=trunk,
        snug=grown(trunk, 0.5 * body.cm),
        chest=polygon(body.trunk.outline(*CHEST, -1.2 * body.cm), size),
        pelvis=_pelvis(body, size),
        sleeved=(middles[0] | middles[1]) & (zone >= Zone.LEFT_ARM),
        armpits=np.logical_or(*(polygon(_armpit(arm, SIDES[side]), size) for side, arm in body.arms.items())),
        arms=arms,
        legs=legs,
        limbs=limbs,
        hands=hands["left"] | hands["right"],
    )


def _pelvis(body: Body, size: Size) -> Array:
    """Where the body's own is seen: the seat, and the top of each thigh."""
    model, pixels = body_model(), body.form.camera.project(body.form.points).astype(np.float32)
    x, level, _ = model.points.T
    own = (
        (level > PELVIS[0] - 1)
        & (level < PELVIS[1] + 1)
        & (model.parts["left_arm"] + model.parts["right_arm"] < 0.5)
    )
    parts = own & (level < CROTCH), own & (x > 0), own & (x < 0)
    return grown(np.any([polygon(cv2.convexHull(pixels[part])[:, 0], size) for part in parts], axis=0), 2)


def _hand(arm: Limb, labels: Labels, cm: float, start: float) -> Array:
    """Its real skin, from `start` centimetres past the wrist."""
    if arm.hand is None:
        return np.zeros(labels.shape, bool)
    hull = cv2.convexHull(arm.hand.astype(np.float32))[:, 0]
    drawn = polygon(hull, size_of(labels)).view(np.uint8)
    cv2.polylines(drawn, [fixed_point(hull)], True, (1,), round(2 * FINGER * cm), shift=SUBPIXEL_BITS)
    onward = direction(arm.hand[9] - arm.hand[0]) * cm
    cuff = arm.hand[0] + np.array([(start, 9), (start, -9), (-9, -9), (-9, 9)]) @ [onward, across(onward)]
    cv2.fillPoly(drawn, [fixed_point(cuff)], (0,), shift=SUBPIXEL_BITS)
    return drawn.view(bool) & any_of(labels, Label.SKIN, Label.ACCESSORY)


def shorts_shape(body: Body, level: Array, legs: dict[str, Array], top: float, hem: float) -> Array:
    seat = polygon(body.trunk.outline(top, CROTCH + 1), size_of(level))
    return grown(seat | ((legs["left"] | legs["right"]) & (level > int(HIP)) & (level <= int(hem))), 1)


def trunk_outline(body: Body) -> Array:
    """Down the left of the neck, shoulder and trunk to the crotch, and up the right."""
    levels = np.linspace(ARMPIT, CROTCH, 16)
    ears = body.head.mean(0)
    halves = []
    for side, sign in SIDES.items():
        line, outward = body.shoulders[side], sign * body.trunk.axis(SHOULDER) * body.cm
        throat = line[0] - 1.2 * outward + 0.18 * (ears - body.trunk.place(0.0))
        top = curve(
            np.array([ears + outward * (NECK_RADIUS - 0.6), throat, *line[:-1], line[-1] - 0.4 * outward])
        )
        halves.append(np.vstack([top, body.arms[side].centre(2.0), body.trunk.edge(side, levels)]))
    return np.vstack([halves[0], halves[1][::-1]])


def limb_mask(limb: Limb, start: float, end: float, size: Size, ease: float = 0) -> Array:
    """A limb between two stations, with round ends."""
    mask = np.zeros(size[::-1], np.uint8)
    stations = np.arange(start, end + 0.1, 0.8)
    for centre, radius in zip(
        fixed_point(limb.centre(stations)).tolist(),
        fixed_point((limb.radius(stations) + ease).clip(0)).tolist(),
        strict=True,
    ):
        cv2.circle(mask, centre, radius, (1,), -1, shift=SUBPIXEL_BITS)
    return mask.view(bool)


def _armpit(arm: Limb, sign: int) -> Array:
    return np.array(
        [
            arm.edge(station, sign * share)
            for station, share in ((4.0, 0.6), (13.0, -0.1), (24.0, -1.1), (12.0, -2), (4.0, -2))
        ]
    )


def _paint(canvas: Pixels, left: Array, right: Array, zone: Zone, stations: Array) -> None:
    quads = fixed_point(np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1))
    for quad, station in zip(quads, stations.tolist(), strict=False):
        cv2.fillPoly(canvas, [quad], (zone, station), shift=SUBPIXEL_BITS)


def _paint_limb(canvas: Pixels, limb: Limb, zone: Zone, start: float, end: float) -> None:
    stations = np.arange(start, end + 1)
    _paint(canvas, limb.edge(stations, 1.1), limb.edge(stations, -1.1), zone, stations)


def _from_nearest(painted: Array) -> Array:
    empty = painted[..., 0] == 0
    _, nearest = cv2.distanceTransformWithLabels(
        empty.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    pairs = painted.view(np.uint16)[..., 0]
    return np.take(pairs[~empty], nearest - 1)[..., None].view(np.uint8)


def _real_arms(body: Body, labels: Labels, trunk: Mask, zone: Array, station: Array) -> dict[str, Array]:
    """Patches of skin that lie mostly on an arm are all arm; `zone` and `station` are corrected in place."""
    numbers, areas = islands(any_of(labels, Label.SKIN, Label.ACCESSORY))
    skin = numbers > 0
    on_arms = skin & (zone >= Zone.LEFT_ARM)
    near_hands = np.zeros_like(skin)
    for arm in body.arms.values():
        near_hands |= limb_mask(arm, WRIST - 4, FINGERTIPS - 4, size_of(labels), 6 * body.cm)
    share = np.bincount(numbers[on_arms | (skin & near_hands)], minlength=len(areas)) / np.maximum(areas, 1)
    stray = np.take(share > 0.8, numbers) & ~on_arms
    rows, columns = np.nonzero(stray)
    stations = np.arange(ARM_ROOT, FINGERTIPS + 1, 2)
    bones = np.vstack([arm.centre(stations) for arm in body.arms.values()])
    nearest = ((columns[:, None] - bones[:, 0]) ** 2 + (rows[:, None] - bones[:, 1]) ** 2).argmin(1)
    zone[stray], station[stray] = Zone.LEFT_ARM + nearest // len(stations), stations[nearest % len(stations)]
    # The neck's or a leg's skin behind a sleeved arm only grazes it.
    real = np.take(share > 0.12, numbers) | touching(skin, grown(on_arms, -1.5 * body.cm))
    shared = np.take(share < 0.8, numbers) & trunk & (station < WRIST - 6)  # A bare midriff beside an arm.
    return {side: real & (zone == ARM[side]) & ~(shared & body.form.hangs_beside(side)) for side in SIDES}
