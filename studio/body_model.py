"""Make the body that the app ships: a tailor's form from Anny, with a basis of adult builds."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from pipeline.body.model import FILE
from pipeline.body.outline import ANKLE, FINGERTIPS, SHOULDER, WRIST
from pipeline.body.skeleton import ARMS_OUT, BONES, LEGS_OUT, REST, Joints, bone_moves
from pipeline.core.geometry import ramp
from pipeline.core.space import skinned, unit
from studio.figures.bodies import SIDES, RiggedBody, build_body
from studio.figures.cast import ADULT_AGE, CastMember, load_cast
from studio.figures.mesh import Array, Mesh, X, Y, Z, kept
from studio.figures.poses import RigPose, about, curled, frame, placed_arm

BUILDS, DIRECTIONS = 120, 10
TAILORED = 1.5
"""Centimetres."""
SHOULDER_MARK = np.array([-0.4, -1.8, 0])
"""Centimetres from Anny's left shoulder joint to where MediaPipe marks it."""
SHOULDER_DROP = {"clavicle": 3, "shoulder01": 7}
"""Degrees. With level collarbones, everyone shrugs."""
ANNY_BONES = {
    "upper_arm": ("upperarm",),
    "forearm": ("lowerarm",),
    "hand": ("wrist", "finger", "metacarpal"),
    "thigh": ("upperleg",),
    "shin": ("lowerleg", "foot", "toe"),
}
NECK_SHARES = {"neck01": 0.45, "neck02": 0.9, "neck03": 1.0, "head": 1.0}
VARIED = ("measure-waist-circ", "measure-hips-circ", "measure-thigh-circ", "measure-upperarm-circ")


def random_adult(rng: np.random.Generator) -> CastMember:
    female, figure = rng.random() < 0.7, load_cast()[0]
    build = {
        "gender": float(female),
        "age": rng.uniform(ADULT_AGE, 0.85),
        "weight": 0.2 + 1.3 * rng.random() ** 2.6,
        "muscle": rng.uniform(0.3, 0.85),
        "cupsize": rng.uniform(0.5, 0.8),
        "firmness": 0.45,
    }
    shape = {f"{name}-incr": rng.normal(0, 0.3) for name in VARIED}
    shape |= {"breast-trans-up": -0.9, "breast-point-incr": -1.0, "*-hand-scale-incr": 0.0}
    shape["measure-waist-circ-incr"] += 0.35
    shape["stomach-pregnant-incr"] = female * (rng.random() < 0.12) * rng.random()
    return replace(figure, phenotype=figure.phenotype | build, shape=figure.shape | shape)


def _rest_pose(body: RiggedBody) -> RigPose:
    turns: dict[str, Array] = {}
    for side, sign in SIDES.items():
        turns |= {f"{bone}.{side}": about(Y, sign * degrees) for bone, degrees in SHOULDER_DROP.items()}
        leg = unit(body.joints[f"foot.{side}"] - body.joints[f"upperleg01.{side}"])
        turns[f"upperleg01.{side}"] = about(Y, np.degrees(np.arcsin(leg[0]) - sign * LEGS_OUT))
    pose = RigPose(body, np.zeros(3), turns)
    for side, sign in SIDES.items():
        out = about(Y, -sign * np.degrees(ARMS_OUT)) @ -Z
        hand = frame(out, -Y - 0.6 * sign * X)
        pose = curled(placed_arm(pose, side, pose.joint(f"upperarm01.{side}") + out, Y, hand), side, 1.0)
    return pose


def _in_centimetres(body: RiggedBody) -> tuple[Array, Joints]:
    """The skin and joints in the app's axes, at the standard height."""
    pose = _rest_pose(body)
    points, shoulder = pose.skin_points(), pose.joint("upperarm01.L")
    scale = (ANKLE - SHOULDER + SHOULDER_MARK[1]) / (shoulder - pose.joint("foot.L"))[2]
    axes = scale * np.array([X, -Z, Y]).T
    joints = {"ears": points[body.skin.fields["ears"] > 0.5].mean(0) @ axes}
    names = {"shoulder": "upperarm01", "elbow": "lowerarm01", "wrist": "wrist"}
    names |= {"hip": "upperleg01", "knee": "lowerleg01", "ankle": "foot"}
    for side, letter in (("left", "L"), ("right", "R")):
        own = {name: pose.joint(f"{bone}.{letter}") @ axes for name, bone in names.items()}
        own["shoulder"] += SHOULDER_MARK * (SIDES[letter], 1, 1)
        own["fingertips"] = own["wrist"] + unit(own["wrist"] - own["elbow"]) * (FINGERTIPS - WRIST)
        joints |= {f"{side}_{name}": place for name, place in own.items()}
    return points @ axes, joints


def _weights(body: RiggedBody, levels: Array) -> Array:
    """Anny's, merged onto the app's bones."""
    own = dict(zip(body.joints, body.skin.fields["weights"].T, strict=True))
    merged = {"neck": sum(share * own[bone] for bone, share in NECK_SHARES.items()) + own["eye.L"]}
    for side, letter in (("left", "L"), ("right", "R")):
        for name, prefixes in ANNY_BONES.items():
            merged[f"{side}_{name}"] = sum(
                weight for bone, weight in own.items() if bone.startswith(prefixes) and bone[-1] == letter
            )
    trunk, low = (1 - np.sum(list(merged.values()), axis=0)).clip(0), ramp(levels, 22, 56)
    merged |= {"pelvis": trunk * low, "chest": trunk * (1 - low)}
    return np.column_stack([merged[name] for name in BONES])


def _tailoring(mesh: Mesh, points: Array) -> tuple[Array, Array]:
    """The vertices of the front of chest and pelvis, and a matrix that smooths their depths."""
    x, y, z = points.T
    share = ramp(np.abs(y - 23), 11, 6) * ramp(np.abs(x), 15, 12) + ramp(np.hypot(x, y - 63), 10, 6)
    share *= (z < -2) & (mesh.fields["arm"] < 0.05)
    chosen, front = np.flatnonzero(share), (z < -2) & (mesh.fields["arm"] < 0.05)
    nearness = np.exp(-cdist(points[chosen, :2], points[:, :2], "sqeuclidean") / (2 * TAILORED**2))
    areas = np.square(cKDTree(points).query(points, 5)[0][:, 1:].mean(1))
    blur = nearness * areas * front
    blur *= share[chosen, None] / blur.sum(1, keepdims=True)
    blur[np.arange(len(chosen)), chosen] += 1 - share[chosen]
    return chosen, blur


def make(seed: int) -> dict[str, Array]:
    rng, body = np.random.default_rng(seed), build_body(load_cast()[0])
    points, joints = _in_centimetres(body)
    weights = _weights(body, points[:, 1] - joints["left_shoulder"][1] + SHOULDER)
    samples = []
    for _ in range(BUILDS):
        points, joints = _in_centimetres(build_body(random_adult(rng)))
        samples.append(skinned(points, weights, bone_moves(REST, joints)))
    builds = np.array(samples)
    chosen, blur = _tailoring(body.skin, builds.mean(0))
    builds[:, chosen, 2] = builds[..., 2] @ blur.T
    mean = np.median(builds, axis=0)
    head = body.skin.fields["weights"][:, list(body.joints).index("head")]
    wanted = (head < 0.6) & (mean[:, 1] > -13) & (mean[:, 1] < ANKLE + 3.5)
    mesh = kept(Mesh(mean, body.skin.faces, {"number": np.arange(len(mean))}), wanted)
    numbers = mesh.fields["number"].astype(int)
    _, spreads, directions = np.linalg.svd((builds - mean)[:, numbers].reshape(BUILDS, -1), False)
    basis = (spreads[:, None] * directions / np.sqrt(BUILDS))[:DIRECTIONS].reshape(DIRECTIONS, -1, 3)
    return {
        "points": mesh.points.astype(np.float32),
        "basis": basis.astype(np.float16),
        "weights": weights[numbers].astype(np.float16),
        "quads": mesh.faces.astype(np.int16),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--out", type=Path, default=FILE)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    save_file({name: np.ascontiguousarray(array) for name, array in make(args.seed).items()}, args.out)


if __name__ == "__main__":
    main()
