"""Corrects the joints that clothes hide, so that a bared limb meets its own hand or shoe."""

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import Box, across, direction, length, sampled
from pipeline.masks import islands
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.pose import INDEX, Pose
from pipeline.points import SIDES

FOOT_HEIGHT, HAND_LENGTH, HAND_WIDTH, FURTHEST = 11.0, 18.0, 5.0, 20.0
"""Centimetres."""
HAND_AREA = (12, 300)
"""Square centimetres, up to two clasped hands."""


def corrected(pose: Pose, labels: Array, cm: float) -> Pose:
    joints = pose.joints.copy()
    skin = islands(labels == Label.SKIN)
    drop = _drop(pose, labels, cm)
    for side in SIDES:
        step = drop + _to_shoe(pose[f"{side}_ankle"] + drop, labels, cm)
        joints[INDEX[f"{side}_knee"]] += step / 2
        joints[[INDEX[f"{side}_{name}"] for name in ("ankle", "heel", "foot_index")]] += step
        joints[[INDEX[f"{side}_{name}"] for name in ("wrist", "index", "pinky")]] += _to_hand(
            pose, side, *skin, cm
        )
    return pose.moved(joints)


def _drop(pose: Pose, labels: Array, cm: float) -> Array:
    """Under a long dress MediaPipe guesses the legs too short: bring the feet down to the hem."""
    ankles = np.array([pose["left_ankle"], pose["right_ankle"]])
    lowest = Box.of_mask(any_of(labels, Label.SHOES, *CLOTHES)).bottom
    hidden = any_of(sampled(labels, ankles), Label.DRESS, Label.SKIRT, Label.OUTERWEAR).all()
    return np.array([0, hidden * np.clip(lowest - FOOT_HEIGHT * cm - ankles[:, 1].max(), 0, FURTHEST * cm)])


def _to_shoe(ankle: Array, labels: Array, cm: float) -> Array:
    """Sideways, to stand over the nearest shoe."""
    box = Box.of_points(ankle + np.array([[-FURTHEST, 0], [FURTHEST, FOOT_HEIGHT]]) * cm).within(
        size_of(labels)
    )
    pixels = np.argwhere(labels[box.slices] == Label.SHOES)[:, ::-1] + box.corner - ankle
    if len(pixels) < 8 * cm**2 or sampled(labels, ankle[None])[0] not in (*CLOTHES, Label.BACKGROUND):
        return np.zeros(2)
    gaps = length(pixels)
    return pixels[gaps < gaps.min() + 5 * cm].mean(0) * (1, 0)


def _to_hand(pose: Pose, side: str, numbers: Array, areas: Array, cm: float) -> Array:
    """To where the hand comes out of the cuff."""
    wrist = pose[f"{side}_wrist"]
    onward = direction(wrist - pose[f"{side}_elbow"])
    pointing = direction(pose[f"{side}_index"] + pose[f"{side}_pinky"] - 2 * wrist)
    ray = wrist + pointing * np.arange(-2, HAND_LENGTH)[:, None] * cm
    hits = sampled(
        numbers, ray + across(pointing) * np.array([-0.5, 0, 0.5])[:, None, None] * HAND_WIDTH * cm
    )
    hand = np.bincount(hits[hits > 0], minlength=1).argmax()
    if not HAND_AREA[0] < areas[hand] / cm**2 < HAND_AREA[1]:
        return np.zeros(2)
    pixels = np.argwhere(numbers == hand)[:, ::-1] - wrist
    reach = pixels @ onward / cm
    root = pixels[reach < reach.min() + 2.5].mean(0)
    near = reach.min() > -8 and length(root) < 11 * cm
    return (root - onward * min(0, root @ onward)) * near
