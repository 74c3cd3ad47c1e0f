"""Bodies from Anny, as plain arrays."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import anny
import numpy as np
from PIL import Image
from scipy.sparse.csgraph import connected_components

from pipeline.core.arrays import Array
from studio.figures.cast import CastMember
from studio.figures.mesh import Mesh, kept, neighbour_mean

SIDES = {"L": 1, "R": -1}
MASKS = ("lips", "ears", "eyelids", "fingernails")
REGIONS = {
    "arm": ("upperarm", "lowerarm", "wrist", "finger", "metacarpal"),
    "forearm": ("lowerarm", "wrist", "finger", "metacarpal"),
    "fingers": ("finger",),
    "head": ("head", "neck02", "neck03"),
}


@dataclass(frozen=True)
class RiggedBody:
    """A body in Anny's rest pose, standing on z = 0.

    `skin` has a field in 0..1 for each of `MASKS` and `REGIONS`, and `weights` (N, B): skinning weights in
    the order of `joints`, which lists parents first. `eyes` (2, 3) are the centres of the eyeballs.
    """

    skin: Mesh
    joints: dict[str, Array]
    parents: dict[str, str]
    eyes: Array
    eye_radius: float


@cache
def _model() -> Any:
    return anny.Anny(
        topology="anny-quads",
        local_changes="default",
        facial_actions="all",
        phenotypes="all",
        phenotype_blendshapes="original",
        skinning_method="lbs",
        extrapolate_phenotypes=True,
    )


def build_body(figure: CastMember) -> RiggedBody:
    model = _model()
    output = model(
        phenotype_kwargs=figure.phenotype,
        local_changes_kwargs=_both_sides(figure.shape, ("l", "r")),
        facial_actions=_both_sides(figure.expression, ("Left", "Right")),
    )
    points, heads = output["rest_vertices"][0].numpy(), output["rest_bone_heads"][0].numpy()
    floor = np.array([0, 0, points[:, 2].min()])
    mesh = Mesh(points - floor, model.faces.numpy(), _fields(model))
    joints = dict(zip(model.bone_labels, heads - floor, strict=True))
    parents = {
        bone: model.bone_labels[parent]
        for bone, parent in zip(joints, model.bone_parents, strict=True)
        if parent >= 0
    }
    piece = connected_components(neighbour_mean(mesh))[1]
    eye_pieces = np.argsort(np.bincount(piece))[:2]
    eyeballs = np.stack([mesh.points[piece == number] for number in eye_pieces])
    skin = kept(mesh, piece == np.bincount(piece).argmax())
    centres = (eyeballs.min(axis=1) + eyeballs.max(axis=1)) / 2
    return RiggedBody(skin, joints, parents, centres, float(np.ptp(eyeballs[0, :, 0]) / 2))


def _both_sides(values: dict[str, float], sides: tuple[str, str]) -> dict[str, float]:
    return {label.replace("*", side): value for label, value in values.items() for side in sides}


def _fields(model: Any) -> dict[str, Array]:
    bones = model.vertex_bone_indices.numpy()
    weights = np.zeros((len(bones), model.bone_count))
    np.add.at(weights, (np.indices(bones.shape)[0], bones), model.vertex_bone_weights.numpy())
    regions = {
        name: weights[:, [bone.startswith(prefixes) for bone in model.bone_labels]].sum(axis=1)
        for name, prefixes in REGIONS.items()
    }
    uv = np.zeros((len(bones), 2))
    uv[model.faces.numpy()] = model.texture_coordinates.numpy()[model.face_texture_coordinate_indices.numpy()]
    return {"weights": weights} | regions | {name: _mask(name, uv) for name in MASKS}


def _mask(name: str, uv: Array) -> Array:
    """One of MakeHuman's region masks at texture coordinates `uv` (N, 2)."""
    with Image.open(Path(anny.__file__).parent / f"data/mpfb2/textures/mpfb_{name}.jpg") as image:
        pixels = np.asarray(image.convert("L"))[::-1]
    rows, columns = (uv[:, ::-1].clip(0, 1) * (np.array(pixels.shape) - 1)).astype(int).T
    return pixels[rows, columns] / 255
