"""One person's body in space, at rest and as they stand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.body.model import body_model
from pipeline.body.skeleton import Joints, bone_moves, unbent
from pipeline.core.arrays import Array
from pipeline.core.space import DOWN, Camera, skinned, unit, vertex_normals
from pipeline.points import SIDES

BESIDE = -6.0
"""A depth that is about halfway from the spine to the chest."""


@dataclass(frozen=True)
class Form:
    """Its vertices are those of `body_model()`."""

    camera: Camera
    joints: Joints
    rest: Array
    """Their own build, on the standard skeleton."""
    moves: Array
    """What carries each bone from there into the pose."""
    points: Array
    normals: Array

    @cached_property
    def stretches(self) -> Array:
        """The moves without their turns: they give the standard skeleton this person's proportions."""
        return bone_moves(unbent(self.joints))

    @property
    def seated(self) -> bool:
        """Whether both thighs are nearer level than upright."""
        thighs = (self.joints[f"{side}_knee"] - self.joints[f"{side}_hip"] for side in SIDES)
        return all(unit(thigh) @ DOWN < 0.6 for thigh in thighs)

    def hangs_beside(self, side: str) -> bool:
        """Whether an arm keeps out from in front of the trunk."""
        return all(self.joints[f"{side}_{name}"][2] > BESIDE for name in ("elbow", "wrist"))


def posed(rest: Array, joints: Joints, camera: Camera) -> Form:
    model, moves = body_model(), bone_moves(joints)
    points = skinned(rest, model.weights, moves)
    return Form(
        camera,
        joints,
        rest,
        moves,
        points.astype(np.float32),
        vertex_normals(points, model.quads).astype(np.float32),
    )
