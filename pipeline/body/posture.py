"""Joints in space from the pose in the picture. A bone that looks short is pointing at or from the camera."""

import numpy as np

from pipeline.body.outline import FINGERTIPS, HIP, SHOULDER, WRIST
from pipeline.body.skeleton import HIP_SPAN, REST, SHOULDER_SPAN, Joints
from pipeline.core.geometry import across, direction, distance, mix, ramp
from pipeline.core.space import AWAY, Camera, norm, unit
from pipeline.perception.pose import INDEX, Pose
from pipeline.points import SIDES

DEPTH_TRUST = 0.7
"""MediaPipe exaggerates depths."""
SHORTEST = {"elbow": 0.85, "wrist": 0.85, "knee": 0.8, "ankle": 0.75}
"""The least share of its usual length that the bone which ends at each joint really has."""
SPANS = (0.87, 1.3)
"""The narrowest and widest shoulders and hips, as shares of the usual."""
EYE_LEVEL = 0.15
"""The camera's height, as a share of the way from the shoulders to the hips."""
IN_FRONT, BEHIND = -17.0, 13.0
"""Centimetres from the middle of the trunk to a wrist that is held against it."""


def find_scale(pose: Pose, height: int) -> float:
    """Pixels to a centimetre, by the trunk's length; by the shoulders too if it is cut off or leans."""
    by_length = distance(pose.between("shoulder"), pose.between("hip")) / (HIP - SHOULDER)
    by_width = distance(pose["left_shoulder"], pose["right_shoulder"]) / SHOULDER_SPAN
    if pose.between("hip")[1] < height:
        return max(by_length, by_width / SPANS[1])
    return max(0.8 * by_length, (by_length + by_width) / 2)


def find_camera(pose: Pose, cm: float) -> Camera:
    return Camera(mix(pose.between("shoulder"), pose.between("hip"), EYE_LEVEL), cm)


def find_joints(pose: Pose, camera: Camera, hidden: tuple[str, ...] = ()) -> Joints:
    """`hidden` names the sides whose forearm is behind the trunk."""
    joints = _trunk(pose, camera)
    for side in SIDES:
        for start, end in (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")):
            first, last = f"{side}_{start}", f"{side}_{end}"
            seen = distance(pose[first], pose[last]) / camera.cm
            shortest = SHORTEST[end] * float(norm(REST[last] - REST[first]))
            least = np.sqrt(max(0.0, shortest**2 - seen**2))
            step = 50 * DEPTH_TRUST * (pose.depth[INDEX[last]] - pose.depth[INDEX[first]])
            way = {"knee": -1, "ankle": 1}.get(end, np.sign(step + 1e-6))
            step = way * max(least, min(way * step, 0.3 * seen) * (start != "knee"))
            joints[last] = camera.lift(pose[last], joints[first][2] + step)
        for name in (f"{side}_elbow", f"{side}_wrist"):
            joints[name] = camera.lift(pose[name], _clear_of_trunk(joints, name, side in hidden))
        wrist = joints[f"{side}_wrist"]
        knuckles = (pose[f"{side}_index"] + pose[f"{side}_pinky"]) / 2 - pose[f"{side}_wrist"]
        pointing = np.append(direction(knuckles), 0) + 0.7 * unit(wrist - joints[f"{side}_elbow"])
        joints[f"{side}_fingertips"] = wrist + unit(pointing) * (FINGERTIPS - WRIST)
    return joints


def _trunk(pose: Pose, camera: Camera) -> Joints:
    """MediaPipe's depths say how far the shoulders and hips are turned."""
    spans = {pair: (pose[f"left_{pair}"] - pose[f"right_{pair}"]) / camera.cm for pair in ("shoulder", "hip")}
    square = across(direction(pose.between("hip") - pose.between("shoulder")))
    turns = {}
    for pair, span in spans.items():
        away = 100 * DEPTH_TRUST * (pose.depth[INDEX[f"left_{pair}"]] - pose.depth[INDEX[f"right_{pair}"]])
        turns[pair] = np.arctan2(away, max(span @ square, 1e-3))
    seen = float(spans["shoulder"] @ square / SHOULDER_SPAN)
    least = np.arccos(np.clip(seen / SPANS[0], 0.05, 1))
    turn = np.copysign(max(abs(turns["shoulder"]), 0.85 * least), turns["shoulder"] + turns["hip"])
    width = np.clip(seen / np.cos(turn), *SPANS)
    joints: Joints = {}
    for pair, angle, usual, size in (
        ("shoulder", turn, SHOULDER_SPAN, width),
        ("hip", (turn + turns["hip"]) / 2, HIP_SPAN, mix(1, width, 0.6)),
    ):
        tilted = direction(spans[pair] + square * usual * (abs(np.sin(angle)) ** 3 + (pair == "hip")))
        half = np.append(tilted * np.cos(angle), np.sin(angle)) * usual * size / 2
        middle = camera.lift(pose.between(pair), 0.0)
        joints |= {f"{side}_{pair}": middle + sign * half for side, sign in SIDES.items()}
    return joints | {"ears": camera.lift(pose.between("ear"), REST["ears"][2])}


def _clear_of_trunk(joints: Joints, name: str, hidden: bool) -> float:
    """The depth of an elbow or wrist: one that is seen against the trunk is in front of it, or behind."""
    joint = joints[name]
    top, bottom = ((joints[f"left_{pair}"] + joints[f"right_{pair}"]) / 2 for pair in ("shoulder", "hip"))
    beside = joint - mix(top, bottom, np.clip((joint[1] - top[1]) / max(bottom[1] - top[1], 1), 0, 1.2))
    clear = max(joint[2], BEHIND) if hidden else min(joint[2], IN_FRONT)
    return float(mix(joint[2], clear, ramp(norm(beside * (1 - AWAY)), 21, 7)))
