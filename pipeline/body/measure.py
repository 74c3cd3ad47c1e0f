"""Finds the body in a photo, and its outline there as a trunk and four limbs."""

from dataclasses import replace

import numpy as np

from pipeline.body.edges import ring_extremes, ring_normals
from pipeline.body.fit import fit_form
from pipeline.body.form import Form, posed
from pipeline.body.joints import corrected
from pipeline.body.model import body_model
from pipeline.body.outline import (
    ANKLE,
    ARMPIT,
    ELBOW,
    FINGERTIPS,
    HIP,
    KNEE,
    LEVELS,
    SHOULDER,
    SHOULDER_LINE,
    WAIST,
    WRIST,
    Body,
    Limb,
    Trunk,
)
from pipeline.body.posture import find_camera, find_joints, find_scale
from pipeline.body.skeleton import ARM_JOINTS, LEG_JOINTS, SHOULDER_SPAN
from pipeline.core.arrays import Array, Labels, Places
from pipeline.core.geometry import across, along, direction, distance, sampled, smoothed
from pipeline.core.space import AWAY, unit
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.pose import INDEX, Pose
from pipeline.points import SIDES

UNSEEN = 0.45
"""MediaPipe's visibility of an elbow that is out of sight."""
TURNED = 0.08
"""Metres by which one shoulder is further than the other when its arm begins to go behind the chest."""
FOLDED = 0.06
"""Metres by which a wrist at the chest is nearer than its elbow when the arms are crossed."""
CHEST_WIDTH, CHEST_DEPTH = 15.2, 10.5
"""Centimetres from a standard adult's spine to the side and to the front."""
UNEVEN_SLEEVES = 18.0
"""Sleeves are alike, so an arm that shows this many centimetres less than the other is hidden."""
HAND_RADII = {60: 3.7, 66: 3.2, FINGERTIPS: 1.5}
"""Centimetres, by station."""


def measure_body(pose: Pose, labels: Labels) -> Body:
    cm = find_scale(pose, len(labels))
    pose = corrected(pose, labels, cm)
    camera = find_camera(pose, cm)
    unseen = tuple(side for side in SIDES if pose.visibility[INDEX[f"{side}_elbow"]] < UNSEEN)
    form = fit_form(find_joints(pose, camera, unseen), camera, labels)
    pixels = camera.project(form.points)
    legs = {side: _limb(form, pixels, side, "leg") for side in SIDES}
    trunk = _trunk(form, pixels)
    arms = {side: _as_seen(pose, side, _limb(form, pixels, side, "arm"), trunk, labels) for side in SIDES}
    for side, other in zip(SIDES, reversed(SIDES), strict=True):
        if arms[side].bare_from > arms[other].bare_from + UNEVEN_SLEEVES and _is_inside(
            arms[side], side, trunk
        ):
            arms[side] = replace(arms[side], hidden=arms[side].hidden or arms[other].bare_from < ELBOW)
    if (hidden := tuple(side for side, arm in arms.items() if arm.hidden)) != unseen:
        form = posed(form.rest, find_joints(pose, camera, hidden), camera)
    shoulders = form.joints["left_shoulder"] - form.joints["right_shoulder"]
    return Body(
        form=form,
        cm=cm,
        unit=max(distance(pose["left_shoulder"], pose["right_shoulder"]), 0.8 * SHOULDER_SPAN * cm),
        girth=float(sum(trunk.width(side, ARMPIT + 4) for side in SIDES) / (2 * CHEST_WIDTH * cm)),
        turn=float(unit(shoulders) @ AWAY * CHEST_DEPTH * cm),
        away=float(shoulders @ AWAY / 100),
        trunk=trunk,
        shoulders={side: _shoulder(pixels, side, trunk) for side in SIDES},
        arms=arms,
        legs=legs,
        legs_back_to_front=tuple(sorted(SIDES, key=lambda side: -pose.depth[INDEX[f"{side}_knee"]])),
        head=_head(pose, cm),
    )


def _limb(form: Form, pixels: Places, side: str, kind: str) -> Limb:
    """Its bones, moved to the middle of its outline."""
    rings, names = body_model().rings[f"{side}_{kind}"], ARM_JOINTS if kind == "arm" else LEG_JOINTS
    stations = np.arange(FINGERTIPS + 1) if kind == "arm" else np.arange(HIP, ANKLE + 7)
    joints = form.camera.project(np.array([form.joints[f"{side}_{name}"] for name in names]))
    bones, knots = ring_normals(rings, pixels), np.array(list(names.values()))
    first, second = (ring_extremes(rings, pixels, way * bones)[0] for way in (1, -1))
    aside = (((first + second) / 2 - along(joints, rings.stations, knots)) * bones).sum(1)[:, None] * bones
    centres = along(joints, stations, knots) + along(
        aside, stations.clip(*rings.stations[[0, -1]]), rings.stations
    )
    radii = dict(zip(rings.stations, ((first - second) * bones).sum(1) / 2, strict=True))
    if kind == "arm":
        radii |= {station: radius * form.camera.cm for station, radius in HAND_RADII.items()}
    return Limb(
        stations, smoothed(centres, 1.5), smoothed(np.interp(stations, [*radii], [*radii.values()]), 1.5)
    )


def _trunk(form: Form, pixels: Places) -> Trunk:
    rings, at = body_model().rings, {name: form.camera.project(place) for name, place in form.joints.items()}
    pairs = ("shoulder", "hip", "knee", "ankle")
    joints = np.array([(at[f"left_{pair}"] + at[f"right_{pair}"]) / 2 for pair in pairs])
    spine = smoothed(along(joints, LEVELS, np.array([SHOULDER, HIP, KNEE, ANKLE])), 2.0)
    upper, lower = (direction(at[f"left_{pair}"] - at[f"right_{pair}"]) for pair in pairs[:2])
    level = direction(across(direction(joints[3] - joints[1])) + np.array([2.0, 0]))
    knots = np.array([LEVELS[0], SHOULDER, HIP, KNEE, LEVELS[-1]])
    trunk = Trunk(spine, direction(along(np.array([upper, upper, lower, level, level]), LEVELS, knots)), {})
    legs = np.hstack([rings[f"{side}_leg"].of(pixels) for side in SIDES])
    profiles = []
    for levels, places in (
        (rings["trunk"].stations, rings["trunk"].of(pixels)),
        (rings["left_leg"].stations, legs),
    ):
        sideways = ((places - trunk.place(levels)[:, None]) * trunk.axis(levels)[:, None]).sum(2)
        profiles.append(np.column_stack([levels, sideways.max(1), -sideways.min(1)]))
    levels, left, right = np.vstack(profiles)[2:].T
    widths = {"left": np.interp(LEVELS, levels, left), "right": np.interp(LEVELS, levels, right)}
    return replace(trunk, widths={side: smoothed(width, 1.0) for side, width in widths.items()})


def _shoulder(pixels: Places, side: str, trunk: Trunk) -> Array:
    rings = body_model().rings[f"{side}_shoulder"]
    up = np.tile(across(trunk.axis(SHOULDER)), (len(rings.stations), 1))
    return along(smoothed(ring_extremes(rings, pixels, up)[0], 0.8), SHOULDER_LINE, rings.stations)


def _is_inside(arm: Limb, side: str, trunk: Trunk) -> bool:
    """Whether the elbow is within the trunk's outline, or touches it."""
    level, sideways = trunk.locate(arm.centre(np.array([ELBOW])))
    return bool(SIDES[side] * sideways[0] < trunk.width(side, level[0]) + 0.5 * arm.radius(ELBOW))


def _as_seen(pose: Pose, side: str, arm: Limb, trunk: Trunk, labels: Labels) -> Limb:
    """Where an arm is bare, and whether its forearm is behind the trunk: pointing there, and not showing."""
    seen = sampled(labels, np.array([arm.edge(arm.stations, share) for share in np.linspace(-1, 1, 7)]))
    shows = any_of(seen, Label.SKIN, Label.ACCESSORY).mean(0)
    bare = arm.stations[:-4][(arm.stations[:-4] > 9) & (np.convolve(shows > 0.25, np.ones(5), "valid") == 5)]
    bare_from = float(bare.min(initial=np.inf))
    stations = np.array([ELBOW, WRIST])
    level, sideways = trunk.locate(arm.centre(stations))
    overlaps = SIDES[side] * sideways < trunk.width(side, level) + arm.radius(stations) * (0, 1)
    elbow, wrist = (INDEX[f"{side}_{name}"] for name in ("elbow", "wrist"))
    unseen = pose.visibility[wrist] < 0.5 or pose.depth[wrist] > 0.05 or bare_from < WRIST - 14
    hand_behind = overlaps[1] and unseen and shows[arm.stations > WRIST + 1].mean() < 0.1
    elbow_behind = overlaps[0] and pose.visibility[elbow] < UNSEEN and bare_from > ELBOW
    folded = overlaps[1] and level[1] < WAIST + 4 and pose.depth[wrist] < pose.depth[elbow] - FOLDED
    hidden = bool((hand_behind or elbow_behind) and not folded and side not in pose.hands)
    upper = (arm.stations > bare_from + 2) & (arm.stations < ELBOW + 8)
    inner_half = seen[:3] if side == "left" else seen[4:]
    further = SIDES[side] * (pose.depth[INDEX["left_shoulder"]] - pose.depth[INDEX["right_shoulder"]])
    set_back = further > TURNED and pose.depth[elbow] > pose.depth[INDEX[f"{side}_shoulder"]] - FOLDED
    if upper.sum() > 4:
        covered = any_of(inner_half[:, upper], *CLOTHES).mean()
        set_back = further > -TURNED and covered > (0.1 if set_back else 0.35)
    return replace(
        arm, set_back=bool(set_back), hidden=hidden, bare_from=bare_from, hand=pose.hands.get(side)
    )


def _head(pose: Pose, cm: float) -> Array:
    eyes, mouth = pose.between("eye"), (pose["mouth_left"] + pose["mouth_right"]) / 2
    down = direction(mouth - eyes + np.array([0, 0.5 * cm]))
    drop = float(np.clip(distance(eyes, mouth), 5 * cm, 8 * cm))
    half = float(np.clip(0.6 * distance(pose["left_ear"], pose["right_ear"]), 7.2 * cm, 10 * cm))
    centre = eyes + across(down) * 0.4 * ((pose.between("ear") - eyes) @ across(down))
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None]
    return centre + across(down) * half * np.cos(angle) + down * 1.75 * drop * np.sin(angle)
