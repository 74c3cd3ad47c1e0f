"""The poses that people strike in photos, and the motion into them from the dressing pose."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from studio.figures.bodies import SIDES, Body
from studio.figures.cast import Stance
from studio.figures.mesh import Array, X, Y, Z, ramp
from studio.figures.poses import Pose, about, arm_on_hip, curled, frame, placed_arm, reach, standing

Gesture = Literal["hanging", "walking", "hand_on_hip", "hands_on_hips", "crossed", "phone"]
GESTURES: dict[Gesture, float] = {
    "hanging": 0.32,
    "walking": 0.18,
    "hand_on_hip": 0.14,
    "hands_on_hips": 0.1,
    "crossed": 0.12,
    "phone": 0.14,
}
"""How often each is drawn."""
ARMS_OUT_DEGREES = 52
STRIDE = (0.08, 0.2)
"""From under the hips to each ankle."""
PHONE_HAND = "R"


def dressing_pose(body: Body) -> Pose:
    """Straight arms held out sideways."""
    pose = Pose(body, np.zeros(3))
    for side, sign in SIDES.items():
        out = about(Y, -sign * ARMS_OUT_DEGREES) @ -Z
        pose = placed_arm(pose, side, pose.joint(f"upperarm01.{side}") + out, Y, frame(out, -Y))
    return pose


def strike(body: Body, gesture: Gesture, rng: np.random.Generator) -> Pose:
    u, walking = rng.uniform, gesture == "walking"
    weight, sway = int(rng.choice([-1, 1])), u(0, 0.4 if walking else 1.1)
    pose = standing(body, Stance(weight, sway, u(0.15, 0.22 if walking else 0.36), u(-4, 4), u(-6, 6)))
    trunk = pose.skin_points()[body.skin.fields["arm"] < 0.05]
    for side, sign in SIDES.items():
        if gesture == "hands_on_hips" or (gesture == "hand_on_hip" and sign == weight):
            pose = arm_on_hip(pose, side, trunk)
        elif gesture == "crossed":
            pose = _crossed(pose, side, trunk, upper=sign == weight)
        elif gesture == "phone" and side == PHONE_HAND:
            pose = _raised(pose, side, trunk, rng)
        else:
            pose = _swung(pose, side, sign * weight * u(0.04, 0.14) if walking else u(-0.04, 0.06), rng)
        pose = curled(pose, side, curl=u(0.4, 1.3))
    return _striding(pose, weight, u(*STRIDE)) if walking else pose


def _swung(pose: Pose, side: str, forward: float, rng: np.random.Generator) -> Pose:
    """A hanging arm, moved by `forward`, and a little bent and lifted."""
    sign, bent = SIDES[side], rng.exponential(0.012) + 0.3 * max(forward, 0)
    wrist = pose.joint(f"wrist.{side}") + sign * (rng.exponential(0.02) - 0.02) * X - forward * Y + bent * Z
    hand = frame(-Z - (0.14 + 4 * forward) * Y, -Y - 0.5 * sign * X)
    return placed_arm(pose, side, wrist, Y + 0.45 * sign * X, hand)


def _front(trunk: Array, height: float) -> float:
    return float(trunk[np.abs(trunk[:, 2] - height) < 0.04, 1].min())


def _crossed(pose: Pose, side: str, trunk: Array, upper: bool) -> Pose:
    sign, middle = SIDES[side], pose.joint("spine02")[0]
    height = pose.joint(f"upperarm01.{side}")[2] - (0.19 if upper else 0.265)
    wrist = np.array([middle - 0.06 * sign, _front(trunk, height) - (0.055 if upper else 0.04), height])
    hand = frame(-sign * X + 0.5 * Y + 0.1 * Z, Z)
    return placed_arm(pose, side, wrist, 0.8 * sign * X - Z - 0.3 * Y, hand)


def _raised(pose: Pose, side: str, trunk: Array, rng: np.random.Generator) -> Pose:
    sign, shoulder = SIDES[side], pose.joint(f"upperarm01.{side}")
    wrist = shoulder + np.array([-sign * rng.uniform(0, 0.13), 0, rng.uniform(-0.2, -0.06)])
    wrist[1] = _front(trunk, shoulder[2] - 0.12) - rng.uniform(0.09, 0.16)
    hand = frame(Z - 0.5 * sign * X - 0.2 * Y, sign * X + 0.5 * Z + 0.4 * Y)
    return placed_arm(pose, side, wrist, 0.5 * sign * X - Z, hand)


def _striding(pose: Pose, weight: int, stride: float) -> Pose:
    ankles = {side: pose.joint(f"foot.{side}") * (X + Z) for side in SIDES}
    pose = Pose(pose.body, pose.shift - 0.7 * stride**2 * Z, pose.turns)
    for side, sign in SIDES.items():
        bones, behind = [f"{bone}.{side}" for bone in ("upperleg01", "lowerleg01", "foot")], sign == weight
        ankle = ankles[side] + stride * (1.3 * Y + 0.5 * Z if behind else -Y)
        pose = reach(pose, bones, ankle, -Y, -Y).turned({bones[2]: about(X, 200 * stride if behind else -4)})
    return pose


def motion(start: Pose, end: Pose, frames: int) -> Iterator[Array]:
    """For each frame after the first, how each bone (B, 3, 4) has carried the points of `start`."""
    body, bones = start.body, list(start.body.joints)
    parents = [bones.index(body.parents[bone]) if bone in body.parents else -1 for bone in bones]
    first, last = (pose.matrices() for pose in (start, end))
    joints = np.einsum("bij,bj->bi", first[..., :3], list(body.joints.values())) + first[..., 3]
    turns = np.concatenate([last[..., :3] @ first[..., :3].transpose(0, 2, 1), np.eye(3)[None]])
    local = Rotation.from_matrix(turns[parents].transpose(0, 2, 1) @ turns[:-1]).as_rotvec()
    for share in ramp(np.arange(1, frames + 1), 0, frames):
        steps = np.tile(np.eye(4), (len(bones) + 1, 1, 1))
        steps[:-1, :3, :3] = Rotation.from_rotvec(share * local).as_matrix()
        steps[:-1, :3, 3] = joints - np.einsum("bij,bj->bi", steps[:-1, :3, :3], joints)
        steps[-1, :3, 3] = share * (end.shift - start.shift)
        for bone, parent in enumerate(parents):
            steps[bone] = steps[parent] @ steps[bone]
        yield steps[:-1, :3]
