"""Standing poses: the trunk by angles, the limbs by inverse kinematics."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from pipeline.core.arrays import Array
from pipeline.core.space import skinned, unit
from studio.figures.bodies import SIDES, RiggedBody
from studio.figures.cast import Stance
from studio.figures.mesh import X, Y, Z

HIP_SHIFT = 0.05  # at full sway
HIP_ROLL_DEGREES = 7
SHOULDER_DROP_DEGREES = (6, 12)  # collarbone, shoulder blade
CHIN_DOWN_DEGREES = 5
TOE_OUT_DEGREES = (4, 14)  # standing foot, free foot
FREE_FOOT_FORWARD = 0.09
WRIST_CLEARANCE, FOREARM_CLEARANCE = 0.072, 0.066  # from the side of the hip, and of the waist
ARM_REACH = 0.99  # share of the straight arm's length
FINGER_CURL_DEGREES = {2: (4, 16, 8), 3: (8, 20, 10), 4: (12, 22, 10), 5: (14, 24, 12)}
FINGER_CLOSING = 0.7  # how far the fingers turn towards the middle one
SPREAD_DEGREES = {"upperarm01": 0, "upperleg01": 5}


@dataclass(frozen=True)
class RigPose:
    """Each posed bone's turn (3, 3) from rest, in world axes; other bones follow their parents."""

    body: RiggedBody
    shift: Array
    turns: dict[str, Array] = field(default_factory=dict)

    def turned(self, turns: dict[str, Array]) -> "RigPose":
        return RigPose(self.body, self.shift, self.turns | turns)

    def turn(self, bone: str) -> Array:
        if bone in self.turns:
            return self.turns[bone]
        return self.turn(self.body.parents[bone]) if bone in self.body.parents else np.eye(3)

    def joint(self, bone: str) -> Array:
        rest = self.body.joints[bone]
        return self.carry(self.body.parents[bone], rest) if bone in self.body.parents else rest + self.shift

    def carry(self, bone: str, points: Array) -> Array:
        """Rest `points` (..., 3) moved rigidly with `bone`."""
        return (points - self.body.joints[bone]) @ self.turn(bone).T + self.joint(bone)

    def matrices(self) -> Array:
        """(B, 3, 4): how each bone carries rest points."""
        moves: dict[str, Array] = {}
        for bone, rest in self.body.joints.items():
            parent = (
                moves[self.body.parents[bone]] if bone in self.body.parents else np.c_[np.eye(3), self.shift]
            )
            turn = self.turns.get(bone, parent[:, :3])
            moves[bone] = np.c_[turn, (parent[:, :3] - turn) @ rest + parent[:, 3]]
        return np.array(list(moves.values()))

    def skin_points(self) -> Array:
        return skinned(self.body.skin.points, self.body.skin.fields["weights"], self.matrices())


def spread(body: RiggedBody) -> RigPose:
    """Limbs held apart, so that clothes can be built round each."""
    turns = {
        f"{bone}.{side}": about(Y, -sign * degrees)
        for bone, degrees in SPREAD_DEGREES.items()
        for side, sign in SIDES.items()
    }
    return RigPose(body, np.zeros(3), turns)


def standing(body: RiggedBody, stance: Stance) -> RigPose:
    pose = _trunk(body, stance)
    for side in SIDES:
        pose = _leg(pose, stance, side)
    skin = pose.skin_points()[body.skin.fields["arm"] < 0.05]
    for side, sign in SIDES.items():
        on_hip = stance.hand_on_hip and sign == stance.weight
        pose = arm_on_hip(pose, side, skin) if on_hip else hanging_arm(pose, side, skin)
        pose = curled(pose, side, curl=0.45 if on_hip else 1.0)
    return pose


def about(axis: Array, degrees: float) -> Array:
    return Rotation.from_rotvec(unit(axis) * degrees, degrees=True).as_matrix()


def frame(along: Array, across: Array) -> Array:
    third = unit(np.cross(along, across))
    return np.stack([unit(along), np.cross(third, unit(along)), third], axis=1)


def _partial(first: Array, second: Array, share: float) -> Array:
    return (Rotation.from_matrix(second @ first.T) ** share).as_matrix() @ first


def _ankle_target(body: RiggedBody, stance: Stance, side: str) -> Array:
    free = SIDES[side] != stance.weight
    x = SIDES[side] * stance.feet_apart / 2
    return np.array([x, 0.005 - FREE_FOOT_FORWARD * free * stance.sway, body.joints[f"foot.{side}"][2]])


def _trunk(body: RiggedBody, stance: Stance) -> RigPose:
    """Hips tilt up over the standing leg, shoulders tilt against them, and the head faces the camera."""
    roll, yaw = -stance.weight * stance.sway * HIP_ROLL_DEGREES, stance.turn_degrees
    shares = {"root": 1.0, "spine04": 0.5, "spine03": -0.2, "spine02": -0.6, "spine01": -0.5}
    turns = {bone: about(Z, yaw) @ about(Y, roll * share) for bone, share in shares.items()}
    turns["neck01"] = about(Z, yaw / 2) @ about(Y, stance.head_tilt_degrees / 3)
    turns["head"] = about(Y, stance.head_tilt_degrees) @ about(X, CHIN_DOWN_DEGREES)
    for side, sign in SIDES.items():
        raised = stance.hand_on_hip and sign == stance.weight
        for bone, degrees in zip(("clavicle", "shoulder01"), SHOULDER_DROP_DEGREES, strict=True):
            turns[f"{bone}.{side}"] = turns["spine01"] @ about(Y, sign * degrees * (0.4 if raised else 1))
    pose = RigPose(body, X * stance.weight * stance.sway * HIP_SHIFT, turns)
    side = "L" if stance.weight > 0 else "R"
    leg = np.linalg.norm(body.joints[f"upperleg01.{side}"] - body.joints[f"foot.{side}"])
    gap = pose.joint(f"upperleg01.{side}") - _ankle_target(body, stance, side)
    return RigPose(body, pose.shift + Z * (np.sqrt(leg**2 - gap[:2] @ gap[:2]) - gap[2]), turns)


def reach(pose: RigPose, bones: list[str], target: Array, rest_bend: Array, bend: Array) -> RigPose:
    """Put the last of three `bones` at `target`, the middle joint pointing along `bend`."""
    first, middle, last = (pose.body.joints[bone] for bone in bones)
    upper, lower = np.linalg.norm(middle - first), np.linalg.norm(last - middle)
    start = pose.joint(bones[0])
    axis, span = unit(target - start), np.minimum(np.linalg.norm(target - start), upper + lower)
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    joint = start + axis * along + frame(axis, bend)[:, 1] * np.sqrt(max(upper**2 - along**2, 0))
    hinge, rest_hinge = np.cross(axis, bend), np.cross(last - first, rest_bend)
    upper_turn = frame(joint - start, hinge) @ frame(middle - first, rest_hinge).T
    lower_turn = frame(target - joint, hinge) @ frame(last - middle, rest_hinge).T
    return pose.turned({bones[0]: upper_turn, bones[1]: lower_turn})


def _leg(pose: RigPose, stance: Stance, side: str) -> RigPose:
    toe_out = about(Z, SIDES[side] * TOE_OUT_DEGREES[SIDES[side] != stance.weight])
    bones = [f"{bone}.{side}" for bone in ("upperleg01", "lowerleg01", "foot")]
    knee = _partial(np.eye(3), toe_out, 0.3) @ -Y
    return reach(pose, bones, _ankle_target(pose.body, stance, side), -Y, knee).turned({bones[2]: toe_out})


def _hand_axes(body: RiggedBody, side: str) -> tuple[Array, Array]:
    """At rest: from the wrist to the knuckles, and from the little finger to the index."""
    wrist, index, middle, little = (
        body.joints[f"{bone}.{side}"] for bone in ("wrist", "finger2-1", "finger3-1", "finger5-1")
    )
    return unit(middle - wrist), unit(index - little)


def placed_arm(pose: RigPose, side: str, wrist: Array, elbow: Array, hand: Array) -> RigPose:
    """Reach for `wrist` with the elbow towards `elbow`; `hand` (3, 3) is the frame of the hand's axes."""
    bones = [f"{bone}.{side}" for bone in ("upperarm01", "lowerarm01", "wrist")]
    first, middle, last = (pose.body.joints[bone] for bone in bones)
    pose = reach(pose, bones, wrist, middle - (first + last) / 2, elbow)
    turn, forearm = hand @ frame(*_hand_axes(pose.body, side)).T, pose.turn(bones[1])
    axis = unit(last - middle)
    twist = Rotation.from_matrix(forearm.T @ turn).as_rotvec(degrees=True) @ axis
    return pose.turned({bones[2]: turn, f"lowerarm02.{side}": forearm @ about(axis, 0.6 * twist)})


def _flank(skin: Array, sign: int, height: float) -> Array:
    """The outermost of the `skin` points (N, 3) at a height."""
    band = skin[np.abs(skin[:, 2] - height) < 0.025]
    return band[np.argmax(sign * band[:, 0])]


def hanging_arm(pose: RigPose, side: str, skin: Array) -> RigPose:
    sign, shoulder = SIDES[side], pose.joint(f"upperarm01.{side}")
    chain = [pose.body.joints[f"{bone}.{side}"] for bone in ("upperarm01", "lowerarm01", "wrist")]
    length = ARM_REACH * np.linalg.norm(np.diff(chain, axis=0), axis=1).sum()
    hip = _flank(skin, sign, shoulder[2] - length - 0.03)
    waist = _flank(skin, sign, shoulder[2] - 0.65 * length)
    past_hip = sign * (hip[0] - shoulder[0]) + WRIST_CLEARANCE
    past_waist = (sign * (waist[0] - shoulder[0]) + FOREARM_CLEARANCE) / 0.65
    out = max(past_hip, past_waist, 0.17 * length)
    wrist = shoulder + np.array([sign * out, -0.05, -np.sqrt(length**2 - out**2 - 0.05**2)])
    hand = frame(-Z - 0.14 * Y + 0.02 * sign * X, -Y - 0.5 * sign * X)
    return placed_arm(pose, side, wrist, Y + 0.45 * sign * X, hand)


def arm_on_hip(pose: RigPose, side: str, skin: Array) -> RigPose:
    sign = SIDES[side]
    wrist = _flank(skin, sign, pose.joint(f"upperleg01.{side}")[2] + 0.13)
    wrist = wrist + np.array([sign * 0.04, -0.045, 0.04])
    hand = frame(np.array([-0.52 * sign, -0.62, -0.58]), np.array([-0.45 * sign, -0.3, 0.8]))
    return placed_arm(pose, side, wrist, sign * X + 0.7 * Y, hand)


def curled(pose: RigPose, side: str, curl: float) -> RigPose:
    """Close and curl the fingers, and lay the thumb beside the index finger."""
    joints, hand = pose.body.joints, pose.turn(f"wrist.{side}")
    along, across = _hand_axes(pose.body, side)

    def heading(finger: int) -> Array:
        return unit(joints[f"finger{finger}-3.{side}"] - joints[f"finger{finger}-1.{side}"])

    def towards(finger: int, direction: Array, share: float) -> Array:
        return Rotation.from_rotvec(share * np.cross(heading(finger), unit(direction))).as_matrix()

    turns = {}
    for finger, angles in FINGER_CURL_DEGREES.items():
        closing = towards(finger, heading(3), FINGER_CLOSING)
        for number, degrees in enumerate(np.cumsum(angles) * curl, start=1):
            turns[f"finger{finger}-{number}.{side}"] = hand @ about(across, -SIDES[side] * degrees) @ closing
    turns[f"finger1-1.{side}"] = hand @ towards(1, along, 0.45)
    turns[f"finger1-2.{side}"] = hand @ towards(1, along + heading(2), 0.8)
    return pose.turned(turns)
