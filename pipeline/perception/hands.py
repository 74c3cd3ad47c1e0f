"""Finds the hands, by MediaPipe. The pose alone places wrists roughly, and knows nothing of fingers."""

import threading

import numpy as np
from mediapipe.python.solutions import hands as mediapipe_hands

from pipeline.core.arrays import Array, Labels, Pixels, resize, size_of
from pipeline.core.geometry import Box, distance, sampled
from pipeline.perception.labels import Label, any_of
from pipeline.perception.pose import Pose
from pipeline.points import SIDES

Hands = dict[str, Array]
"""For each side whose hand was found, its `(21, 2)` joints in pixels."""
WRIST_JOINT, INDEX_KNUCKLE, LITTLE_KNUCKLE = 0, 5, 17
CROP, CROP_PIXELS = 0.42, 192
"""Half the side of the square round a hand, in lengths of the trunk, and its pixels."""
FURTHEST, LEAST_SKIN, LEAST_SHOWING = 0.26, 0.6, 0.012
"""From the pose's wrist, in lengths of the trunk; the share of its joints on skin; and of its square."""


class HandFinder:
    """One graph behind a lock, as for the pose."""

    def __init__(self) -> None:
        self._graph = mediapipe_hands.Hands(True, 2, model_complexity=0, min_detection_confidence=0.4)
        self._lock = threading.Lock()

    def __call__(self, picture: Pixels) -> list[Array]:
        with self._lock:
            found = self._graph.process(np.ascontiguousarray(picture)).multi_hand_landmarks or []
        return [
            np.array([(mark.x, mark.y) for mark in hand.landmark]) * size_of(picture) - 0.5 for hand in found
        ]


def find_hands(canvas: Pixels, labels: Labels, pose: Pose, finder: HandFinder) -> Hands:
    trunk, hands = distance(pose.between("shoulder"), pose.between("hip")), {}
    skin = any_of(labels, Label.SKIN, Label.ACCESSORY)
    for side, other in zip(SIDES, reversed(SIDES), strict=True):
        box = Box.of_points(pose[f"{side}_index"]).grown(CROP * trunk, CROP * trunk).within(size_of(canvas))
        if min(box.size) < CROP * trunk or skin[box.slices].mean() < LEAST_SHOWING:
            continue
        size = tuple(round(extent * CROP_PIXELS / max(box.size)) for extent in box.size)
        for joints in finder(resize(canvas[box.slices], (size[0], size[1]))):
            joints = box.to_picture(joints, (size[0], size[1]))
            own, others = (_misfit(joints, pose, one) for one in (side, other))
            if own < min(others, FURTHEST * trunk) and sampled(skin, joints).mean() > LEAST_SKIN:
                hands[side] = joints
    return hands


def _misfit(joints: Array, pose: Pose, side: str) -> float:
    wrists = distance(joints[WRIST_JOINT], pose[f"{side}_wrist"])
    return (2 * wrists + distance(joints[INDEX_KNUCKLE], pose[f"{side}_index"])) / 3
