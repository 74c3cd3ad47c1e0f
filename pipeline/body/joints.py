"""Corrects the joints that clothes hide, so that a bared limb meets its own hand or shoe."""

import numpy as np

from pipeline.core.arrays import Array, Labels
from pipeline.core.geometry import Box, across, direction, length, sampled
from pipeline.core.masks import islands
from pipeline.perception.hands import INDEX_KNUCKLE, LITTLE_KNUCKLE, WRIST_JOINT
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.pose import INDEX, Pose
from pipeline.points import SIDES

FOOT_HEIGHT, HAND_LENGTH, HAND_WIDTH, FURTHEST = 11.0, 18.0, 5.0, 20.0
"""Centimetres."""
HAND_AREA, TOE, PAIR = (12, 300), 7, 170
"""Square centimetres: of up to two clasped hands, the least of a shoe, and two shoes side by side."""


def corrected(pose: Pose, labels: Labels, cm: float) -> Pose:
    joints = pose.joints.copy()
    for side, step in _to_shoes(pose, labels, cm).items():
        joints[INDEX[f"{side}_knee"]] += step / 2
        joints[[INDEX[f"{side}_{name}"] for name in ("ankle", "heel", "foot_index")]] += step
    numbers, areas = islands(labels == Label.SKIN)
    hands = {side: _hand_ahead(pose, side, numbers, cm) for side in SIDES}
    for side in SIDES:
        found = hands[side] or _hand_astray(pose, side, numbers, areas, list(hands.values()), cm)
        if side in pose.hands:
            own = pose.hands[side][[WRIST_JOINT, INDEX_KNUCKLE, LITTLE_KNUCKLE]]
            joints[[INDEX[f"{side}_{name}"] for name in ("wrist", "index", "pinky")]] = own
        elif HAND_AREA[0] < areas[found] / cm**2 < HAND_AREA[1]:
            step = _to_cuff(pose, side, np.argwhere(numbers == found)[:, ::-1], not hands[side], cm)
            joints[[INDEX[f"{side}_{name}"] for name in ("wrist", "index", "pinky")]] += step
            hands[side] = found
    return pose.moved(joints)


def _drop(pose: Pose, labels: Labels, cm: float) -> Array:
    """Under a long dress MediaPipe guesses the legs too short: bring the feet down to the hem."""
    ankles = np.array([pose["left_ankle"], pose["right_ankle"]])
    lowest = Box.of_mask(any_of(labels, Label.SHOES, *CLOTHES)).bottom
    hidden = any_of(sampled(labels, ankles), Label.DRESS, Label.SKIRT, Label.OUTERWEAR).all()
    return np.array([0, hidden * np.clip(lowest - FOOT_HEIGHT * cm - ankles[:, 1].max(), 0, FURTHEST * cm)])


def _to_shoes(pose: Pose, labels: Labels, cm: float) -> dict[str, Array]:
    """Each hidden ankle's step to its own shoe. One whose shoe does not show keeps level with the other."""
    ankles = np.array([pose[f"{side}_ankle"] for side in SIDES])
    hidden = np.isin(sampled(labels, ankles), (*CLOTHES, Label.BACKGROUND)) & (ankles[:, 1] < len(labels))
    shoes = _over_shoes(labels, pose.between("knee")[1], cm)
    if not hidden.any() or not len(shoes):
        return dict.fromkeys(SIDES, _drop(pose, labels, cm))
    gaps = np.square(length(ankles[:, None] - shoes))
    feet = np.arange(2) if gaps[:, ::-1].trace() >= gaps.trace() else np.array([1, 0])
    feet = feet if len(shoes) == 2 else gaps.argmin(0)
    found = shoes - ankles[feet]
    found *= (hidden[feet] & (length(found) < 4 * FURTHEST * cm))[:, None]
    steps = np.tile(found[0] * (0, 1), (2, 1)) * hidden[:, None]
    steps[feet] = found
    return dict(zip(SIDES, steps, strict=True))


def _over_shoes(labels: Labels, knees: float, cm: float) -> Array:
    """Where the ankles of the two largest shoes are. A patch as wide as a pair is one."""
    top = int(np.clip(knees, 0, len(labels) - 1))
    numbers, areas = islands(any_of(labels[top:], Label.SHOES, Label.TIGHTS, Label.SKIN))
    shod = np.bincount(numbers[labels[top:] == Label.SHOES], minlength=len(areas))
    patches = [
        np.argwhere(numbers == number)[:, ::-1]
        for number in np.argsort(-shod)[:2]
        if shod[number] > TOE * cm**2
    ]
    if len(patches) == 1 and shod.max() > PAIR * cm**2:
        left = patches[0][:, 0] > np.median(patches[0][:, 0])
        patches = [patches[0][side] for side in (left, ~left) if side.any()]
    ankles = []
    for x, y in (patch.T for patch in patches):
        level = y.max() - FOOT_HEIGHT * cm
        ankles.append((x[np.abs(y - max(level, y.min())) < 3 * cm].mean(), top + level))
    return np.array(ankles)


def _hand_ahead(pose: Pose, side: str, numbers: Array, cm: float) -> int:
    """The number of the patch of skin that a wrist points into, or 0."""
    wrist = pose[f"{side}_wrist"]
    pointing = direction(pose[f"{side}_index"] + pose[f"{side}_pinky"] - 2 * wrist)
    ray = wrist + pointing * np.arange(-2, HAND_LENGTH)[:, None] * cm
    hits = sampled(
        numbers, ray + across(pointing) * np.array([-0.5, 0, 0.5])[:, None, None] * HAND_WIDTH * cm
    )
    return int(np.bincount(hits[hits > 0], minlength=1).argmax())


def _hand_astray(pose: Pose, side: str, numbers: Array, areas: Array, taken: list[int], cm: float) -> int:
    """Under a bulky sleeve the wrist may miss: the nearest spare patch of a hand's size and shape, or 0."""
    gaps = {0: FURTHEST * cm}
    for number in np.flatnonzero((areas > 2 * HAND_AREA[0] * cm**2) & (areas < HAND_AREA[1] / 2 * cm**2)):
        box = Box.of_mask(numbers == number)
        centre = box.corner + np.array(box.size) / 2
        compact = min(box.size) > 0.8 * HAND_WIDTH * cm and max(box.size) < HAND_LENGTH * cm
        in_reach = length(centre - pose[f"{side}_elbow"]) < 2.2 * HAND_LENGTH * cm
        if (
            number not in taken
            and compact
            and in_reach
            and length(centre - pose.between("shoulder")) > 13 * cm
        ):
            gaps[int(number)] = float(length(centre - pose[f"{side}_wrist"]))
    return min(gaps, key=gaps.__getitem__)


def _to_cuff(pose: Pose, side: str, hand: Array, astray: bool, cm: float) -> Array:
    """From a wrist to where the `hand`, as `(N, 2)` pixels, comes out of its cuff."""
    wrist = pose[f"{side}_wrist"]
    onward = direction((hand.mean(0) if astray else wrist) - pose[f"{side}_elbow"])
    reach = (hand - wrist) @ onward / cm
    root = (hand - wrist)[reach < reach.min() + 2.5].mean(0)
    if astray:
        return root
    return (root - onward * min(0, root @ onward)) * (reach.min() > -8 and length(root) < 11 * cm)
