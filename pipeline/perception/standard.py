"""A standard adult's body, set on a pose. Sizes are centimetres, by level or station."""

import numpy as np

from pipeline.arrays import Array
from pipeline.geometry import across, along, direction, mix, ramp, smoothed
from pipeline.perception.body import (
    ANKLE,
    ARMPIT,
    CROTCH,
    ELBOW,
    FINGERTIPS,
    HIP,
    KNEE,
    LEVELS,
    SHOULDER,
    WAIST,
    WRIST,
    Limb,
    Trunk,
)
from pipeline.perception.pose import Pose
from pipeline.points import SIDES

SHOULDER_SPAN = 33.0
"""Centimetres between MediaPipe's shoulders on a standard adult who faces the camera."""
TRUNK_WIDTH = {ARMPIT: 15.2, 28: 14.6, WAIST: 13.2, 50: 15.2, HIP: 16.8, CROTCH: 17.2}
SHOULDER_HEIGHT = np.array([8.8, 6.9, 4.9, 2.7])
"""Of `SHOULDER_LINE` above the joints: medians over the training photos, less the fabric."""
TRUNK_DEPTH = 10.5
ARM_RADIUS = {
    0: 4.3,
    7: 4.4,
    16: 4.05,
    ELBOW: 3.6,
    35: 3.75,
    45: 2.9,
    WRIST: 2.35,
    60: 3.7,
    66: 3.2,
    FINGERTIPS: 1.5,
}
LEG_RADIUS = {
    HIP: 8.4,
    CROTCH: 8.3,
    82: 7.1,
    96: 5.3,
    103: 5.0,
    113: 5.4,
    125: 4.1,
    136: 3.0,
    ANKLE: 3.1,
    146: 3.4,
}


def standard_trunk(pose: Pose, cm: float, facing: float, build: float) -> Trunk:
    joints = np.array([pose.between(name) for name in ("shoulder", "hip", "knee", "ankle")])
    spine = smoothed(along(joints, LEVELS, np.array([SHOULDER, HIP, KNEE, ANKLE])), 2.0)
    square = across(direction(joints[1] - joints[0]))
    tilts = [
        direction(pose[f"left_{name}"] - pose[f"right_{name}"] + square * 12 * cm * (1.05 - facing) * 4)
        for name in ("shoulder", "hip")
    ]
    level = direction(across(direction(joints[3] - joints[1])) + np.array([2.0, 0]))
    axes = along(
        np.array([tilts[0], tilts[0], direction(tilts[1] + square), level, level]),
        LEVELS,
        np.array([LEVELS[0], SHOULDER, HIP, KNEE, LEVELS[-1]]),
    )
    widths = (
        np.hypot(_profile(TRUNK_WIDTH, LEVELS) * facing * build, TRUNK_DEPTH * np.sqrt(1 - facing**2)) * cm
    )
    return Trunk(spine, direction(axes), dict.fromkeys(SIDES, widths))


def standard_arm(pose: Pose, side: str, cm: float) -> Limb:
    wrist, elbow = pose[f"{side}_wrist"], pose[f"{side}_elbow"]
    knuckles = (pose[f"{side}_index"] + pose[f"{side}_pinky"]) / 2
    joints = np.array([pose[f"{side}_shoulder"], elbow, wrist, wrist + 1.75 * (knuckles - wrist)])
    stations = np.arange(FINGERTIPS + 1)
    centres = smoothed(along(joints, stations, np.array([0, ELBOW, WRIST, FINGERTIPS])), 1.5)
    return Limb(stations, centres, _profile(ARM_RADIUS, stations) * cm)


def standard_leg(pose: Pose, side: str, trunk: Trunk, cm: float, stoutness: float) -> Limb:
    stations = np.arange(HIP, ANKLE + 7)
    radii = _profile(LEG_RADIUS, stations) * cm * mix(stoutness, 1, 0.6 * ramp(stations, CROTCH, ANKLE))
    hip = trunk.edge(side, HIP + 2, -radii[0])
    joints = np.array([hip, pose[f"{side}_knee"], pose[f"{side}_ankle"]])
    return Limb(stations, smoothed(along(joints, stations, np.array([HIP + 2, KNEE, ANKLE])), 3.0), radii)


def _profile(table: dict[float, float], at: Array) -> Array:
    return smoothed(np.interp(at, list(table), list(table.values())), 1.2)
