"""The stored form of a view. `docs/studio-pairs.md` describes it."""

import json
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pipeline.geometry import length
from pipeline.perception.pose import Pose, PoseFinder
from pipeline.points import SIDES
from studio.draping.camera import Shot
from studio.draping.scene import BASE_LAYER, Scene
from studio.draping.truth import Sighting
from studio.figures.mesh import Array

VERSION = 1
BONES = {
    "shoulder": "upperarm01",
    "elbow": "lowerarm01",
    "wrist": "wrist",
    "hip": "upperleg01",
    "knee": "lowerleg01",
    "ankle": "foot",
}
MEAN_JOINT_ERROR, WORST_JOINT_ERROR = 16, 55
MOST_BASE_LAYER, LEAST_GARMENT = 60, 1500
"""Pixels. A garment that shows less than the least is left out of `meta`."""


def record(
    scene: Scene, shot: Shot, names: list[str], gesture: str, finder: PoseFinder
) -> dict[str, Array] | None:
    """A view's arrays, unless the body shows through or MediaPipe misses the pose."""
    if (shot.labels == BASE_LAYER).sum() > MOST_BASE_LAYER:
        return None
    pose = finder(shot.photo)
    if pose is None or not _is_near(pose, scene, shot):
        return None
    arrays: dict[str, Array] = {}
    garments = []
    for draped, name in zip(scene.garments, names, strict=True):
        sighting, wearing = Sighting(draped, shot), draped.sewn.wearing
        if sighting.shown.sum() >= LEAST_GARMENT:
            arrays |= sighting.flow()
            style = {"tucked": bool(wearing.tucked), "open": bool(wearing.open), "points": sighting.points()}
            garments.append({"category": wearing.garment.category, "garment": name} | style)
    meta = {
        "version": VERSION,
        "gesture": gesture,
        "degrees": round(shot.camera.degrees),
        "garments": garments,
    }
    pictures = {"photo": shot.photo, "albedo": shot.albedo, "labels": shot.labels}
    return (
        arrays
        | pictures
        | vars(pose)
        | {"shading": shot.shading.astype(np.float16), "meta": np.array(json.dumps(meta))}
    )


def _is_near(pose: Pose, scene: Scene, shot: Shot) -> bool:
    bones = {f"{side}_{name}": f"{bone}.{side[0].upper()}" for side in SIDES for name, bone in BONES.items()}
    truth = shot.camera.project(np.array([scene.pose.joint(bone) for bone in bones.values()]))[:, :2]
    errors = length(np.array([pose[name] for name in bones]) - truth)
    return bool(errors.mean() < MEAN_JOINT_ERROR and errors.max() < WORST_JOINT_ERROR)


def garments_in(path: Path) -> list[dict]:
    with np.load(path) as view:
        return json.loads(str(view["meta"]))["garments"]


def contact_sheet(paths: list[Path]) -> Image.Image:
    """Photos over their shading, with points in green if visible and red if not."""
    columns = []
    for path in paths:
        with np.load(path) as view:
            photo, grey = (
                view["photo"],
                (170 * view["shading"].astype(np.float32)).clip(0, 255).astype(np.uint8),
            )
        marked = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
        for x, y, visible in (point for garment in garments_in(path) for point in garment["points"].values()):
            cv2.circle(marked, (round(x), round(y)), 3, (0, 190, 0) if visible else (230, 0, 0), -1)
        columns.append(np.vstack([photo, marked])[:, 60:-60])
    return Image.fromarray(np.hstack(columns))
