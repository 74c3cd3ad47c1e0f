"""Body pose (the paper's b_p), by MediaPipe."""

import threading
from dataclasses import dataclass, field, replace

import numpy as np
from mediapipe.python.solutions import pose as mediapipe_pose

from pipeline.core.arrays import Array, Pixels, size_of

INDEX = {landmark.name.lower(): landmark.value for landmark in mediapipe_pose.PoseLandmark}


@dataclass(frozen=True)
class Pose:
    joints: Array
    """`(33, 2)` pixels. Joints that are hidden or out of frame are MediaPipe's guess."""
    depth: Array
    """`(33,)` metres behind the hips."""
    visibility: Array
    hands: dict[str, Array] = field(default_factory=dict)
    """The joints of each hand that was found. They do not move with the rest."""

    def __getitem__(self, name: str) -> Array:
        return self.joints[INDEX[name]]

    def between(self, name: str) -> Array:
        """The middle of a left and right pair."""
        return (self[f"left_{name}"] + self[f"right_{name}"]) / 2

    def moved(self, joints: Array) -> "Pose":
        return replace(self, joints=joints)


class PoseFinder:
    """One graph behind a lock: called from two threads at once, it mixes up their photos."""

    def __init__(self) -> None:
        self._graph = mediapipe_pose.Pose(
            static_image_mode=True, model_complexity=1, min_detection_confidence=0.3
        )
        self._lock = threading.Lock()

    def __call__(self, picture: Pixels) -> Pose | None:
        with self._lock:
            found = self._graph.process(np.ascontiguousarray(picture))
        if found.pose_landmarks is None:
            return None
        marks = np.array([(mark.x, mark.y, mark.visibility) for mark in found.pose_landmarks.landmark])
        depth = np.array([mark.z for mark in found.pose_world_landmarks.landmark])
        return Pose(marks[:, :2] * size_of(picture) - 0.5, depth, marks[:, 2])
