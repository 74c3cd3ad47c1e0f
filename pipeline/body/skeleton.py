"""The skeleton. Its joints are where MediaPipe marks them, and at rest y is the level."""

import numpy as np

from pipeline.body.outline import ANKLE, ELBOW, FINGERTIPS, HIP, KNEE, SHOULDER, WAIST, WRIST
from pipeline.core.arrays import Array
from pipeline.core.space import RIGHT, norm, unit
from pipeline.points import SIDES

Joints = dict[str, Array]

SHOULDER_SPAN, HIP_SPAN, EARS = 33.0, 18.0, -14.0
"""Centimetres between the shoulders and between the hips, and the level of the ears."""
ARMS_OUT, LEGS_OUT = np.radians([32, 4])
ARM_JOINTS = {"shoulder": 0.0, "elbow": ELBOW, "wrist": WRIST, "fingertips": FINGERTIPS}
LEG_JOINTS = {"hip": HIP, "knee": KNEE, "ankle": ANKLE}
LIMB_BONES = {
    "upper_arm": ("shoulder", "elbow", "chest"),
    "forearm": ("elbow", "wrist", "upper_arm"),
    "hand": ("wrist", "fingertips", "forearm"),
    "thigh": ("hip", "knee", "pelvis"),
    "shin": ("knee", "ankle", "thigh"),
}
"""The joints at each end, and the parent."""
BONES = ("pelvis", "chest", "neck", *(f"{side}_{name}" for side in SIDES for name in LIMB_BONES))


def arm_axis(side: str) -> Array:
    return np.array([SIDES[side] * np.sin(ARMS_OUT), np.cos(ARMS_OUT), 0])


def _at_rest() -> Joints:
    joints = {"ears": np.array([0, EARS, -1.5])}
    for side, sign in SIDES.items():
        shoulder = np.array([sign * SHOULDER_SPAN / 2, SHOULDER, 0])
        for name, station in ARM_JOINTS.items():
            joints[f"{side}_{name}"] = shoulder + station * arm_axis(side)
        for name, level in LEG_JOINTS.items():
            out = HIP_SPAN / 2 + (level - HIP) * np.tan(LEGS_OUT)
            joints[f"{side}_{name}"] = np.array([sign * out, level, 0])
    return joints


REST = _at_rest()


def bone_moves(joints: Joints, rest: Joints = REST) -> Array:
    """`(B, 3, 4)`: each bone's turn and stretch, so that the joints at `rest` land on `joints`."""
    ends, rest_ends = _ends(joints), _ends(rest)
    linear, turns = {}, {}
    for name, pair in (("pelvis", "hip"), ("chest", "shoulder")):
        linear[name] = _trunk_axes(joints, pair, ends[name]) @ np.linalg.inv(
            _trunk_axes(rest, pair, rest_ends[name])
        )
        left, _, right = np.linalg.svd(linear[name])
        turns[name] = left @ right
    for name in BONES[2:]:
        side, _, bone = name.partition("_")
        parent = LIMB_BONES[bone][2] if bone else "chest"
        inherited = turns[parent if parent in turns else f"{side}_{parent}"]
        before, after = (end - start for start, end in (rest_ends[name], ends[name]))
        turns[name] = _swing(unit(inherited @ before), unit(after)) @ inherited
        stretch = (norm(after) / norm(before) - 1) * np.outer(unit(before), unit(before))
        linear[name] = turns[name] @ (np.eye(3) + stretch)
    return np.array(
        [np.column_stack([linear[name], ends[name][0] - linear[name] @ rest_ends[name][0]]) for name in BONES]
    )


def unbent(joints: Joints) -> Joints:
    """The rest pose, with the lengths that the bones have in `joints`."""
    shoulders, hips = _middle(joints, "shoulder"), _middle(joints, "hip")
    neck = _middle(REST, "shoulder")
    found = {"ears": neck + unit(REST["ears"] - neck) * norm(joints["ears"] - shoulders)}
    for side, sign in SIDES.items():
        for pair, drop in (("shoulder", 0.0), ("hip", float(norm(hips - shoulders)))):
            half = norm(joints[f"left_{pair}"] - joints[f"right_{pair}"]) / 2
            found[f"{side}_{pair}"] = neck + sign * half * RIGHT + (0, drop, 0)
        for bone in LIMB_BONES.values():
            start, end = (f"{side}_{name}" for name in bone[:2])
            found[end] = found[start] + unit(REST[end] - REST[start]) * norm(joints[end] - joints[start])
    return found


def _middle(joints: Joints, pair: str) -> Array:
    return (joints[f"left_{pair}"] + joints[f"right_{pair}"]) / 2


def _ends(joints: Joints) -> dict[str, tuple[Array, Array]]:
    shoulders, hips = _middle(joints, "shoulder"), _middle(joints, "hip")
    waist = hips + (shoulders - hips) * (HIP - WAIST) / (HIP - SHOULDER)
    ends = {"pelvis": (hips, waist), "chest": (shoulders, waist), "neck": (shoulders, joints["ears"])}
    for side in SIDES:
        for name, (start, end, _) in LIMB_BONES.items():
            ends[f"{side}_{name}"] = joints[f"{side}_{start}"], joints[f"{side}_{end}"]
    return ends


def _trunk_axes(joints: Joints, pair: str, ends: tuple[Array, Array]) -> Array:
    sideways, along = joints[f"left_{pair}"] - joints[f"right_{pair}"], ends[1] - ends[0]
    return np.column_stack([sideways, along, unit(np.cross(sideways, along))])


def _swing(start: Array, end: Array) -> Array:
    """The least turn from one unit vector to another (Rodrigues)."""
    skew = np.outer(end, start) - np.outer(start, end)
    return np.eye(3) + skew + skew @ skew / max(1 + start @ end, 1e-3)
