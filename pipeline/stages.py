"""Pictures of the steps to a result. None shows the body that is painted under the clothes."""

import cv2
import numpy as np
import torch
from mediapipe.python.solutions.pose_connections import POSE_CONNECTIONS
from PIL import Image

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.geometry import SUBPIXEL_BITS, fixed_point
from pipeline.core.tensors import to_picture
from pipeline.outfit.picture import BODY
from pipeline.outfit.warper import warp
from pipeline.paint.sprites import Sprite
from pipeline.perception.labels import coloured
from pipeline.result import Result

GREY = 200
INK = (255, 255, 255)
DOT = (235, 40, 90)


def stages(result: Result) -> dict[str, Image.Image]:
    figure, cm = result.person.figure, result.person.body.cm
    posed = figure.canvas.copy()
    bones = [fixed_point(figure.pose.joints[list(pair)]) for pair in POSE_CONNECTIONS]
    cv2.polylines(posed, bones, False, INK, max(1, round(0.5 * cm)), cv2.LINE_AA, SUBPIXEL_BITS)
    points = np.array([point for drape in result.drapes.values() for point in drape.points.values()])
    owners = result.picture.owners
    pictures = {
        "pose": _dotted(posed, figure.pose.joints, cm),
        "labels": coloured(figure.labels),
        "points": _dotted(result.picture.canvas.copy(), points, cm),
        "warp": _warps(result),
        "layout": coloured(np.where(owners == BODY, 9, owners)),
    }
    return {name: Image.fromarray(picture) for name, picture in pictures.items()}


def _dotted(picture: Pixels, points: Array, cm: float) -> Array:
    for colour, radius in ((INK, 1.1), (DOT, 0.8)):
        for centre in fixed_point(points).tolist():
            cv2.circle(
                picture, centre, round(radius * cm * 2**SUBPIXEL_BITS), colour, -1, cv2.LINE_AA, SUBPIXEL_BITS
            )
    return picture


def _warps(result: Result) -> Array:
    picture = np.full_like(result.picture.canvas, GREY)
    for drape in result.drapes.values():
        for name, sheet in drape.sheets.items():
            piece = warp(sheet, size_of(picture), result.person.light, torch.device("cpu"))
            if piece and not name.endswith("inside"):
                Sprite(piece.box, to_picture(piece.colours), piece.alpha.numpy()).paste(picture)
    return picture
