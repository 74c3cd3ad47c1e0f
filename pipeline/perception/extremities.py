"""The outlines of a hand and a shoe, for when a pocket, a long sleeve or a long skirt hid the real one."""

from itertools import pairwise

import cv2
import numpy as np

from pipeline.arrays import Array, Size
from pipeline.geometry import SUBPIXEL_BITS, across, curve, direction, fixed_point, polygon
from pipeline.perception.body import ANKLE, WRIST, Body, Limb
from pipeline.perception.pose import Pose

PALM = np.array([(-2.3, -1), (2.3, -1), (3.2, 4), (3.2, 8.5), (-2.9, 9), (-2.9, 4)])
FINGERS = np.array(
    [
        [(2.2, 1.5), (3.9, 5.5), (4.2, 10.2)],
        [(2.2, 8), (2.5, 12.3), (3.2, 15.2)],
        [(0.6, 8), (0.9, 12.8), (1.8, 16.0)],
        [(-0.9, 8), (-0.6, 12.4), (0.3, 15.2)],
        [(-2.1, 8), (-1.9, 11.3), (-1.1, 13.5)],
    ]
)
"""A relaxed hand, thumb first: centimetres towards the thumb, and on from the wrist."""
FINGER_WIDTH = 1.8
SHOE = ((0.0, 4.5, 3.5), (-0.15, 7.5, 3.3), (0.6, 9.0, 4.2), (1.0, 10.5, 3.0))
"""Discs from the ankle to the toe: the share of the way the foot points, the drop, and the radius."""


def hand(arm: Limb, sign: int, cm: float, size: Size) -> tuple[Array, list[Array]]:
    """Its mask, and the lines between its fingers. The thumb is on the side of the body."""
    wrist = arm.centre(WRIST)
    onward = direction(direction(wrist - arm.centre(WRIST - 12)) + np.array([0, 0.3]))
    frame = np.array([-sign * across(onward), onward]) * cm
    mask = polygon(wrist + PALM @ frame, size).view(np.uint8)
    fingers = [wrist + curve(finger, 8) @ frame for finger in FINGERS]
    cv2.polylines(
        mask,
        [fixed_point(finger) for finger in fingers],
        False,
        (1,),
        max(1, round(FINGER_WIDTH * cm)),
        shift=SUBPIXEL_BITS,
    )
    return mask.view(bool), [(first + second)[2:] / 2 for first, second in pairwise(fingers[1:])]


def shoe(body: Body, pose: Pose, side: str, size: Size) -> Array:
    """A plain flat shoe, pointing the way that MediaPipe guesses."""
    ankle, cm = body.legs[side].centre(ANKLE), body.cm
    pointing = np.clip((pose[f"{side}_foot_index"] - pose[f"{side}_heel"])[0], -13 * cm, 13 * cm)
    angle = np.linspace(0, 2 * np.pi, 16)
    ring = np.stack([np.cos(angle), 0.8 * np.sin(angle)], axis=1)
    discs = [ankle + (share * pointing, drop * cm) + ring * radius * cm for share, drop, radius in SHOE]
    return polygon(cv2.convexHull(np.vstack(discs).astype(np.float32))[:, 0], size)
