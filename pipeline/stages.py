"""Pictures of the steps to a result. None shows the body that is painted under the clothes."""

import cv2
import numpy as np
import torch
from mediapipe.python.solutions.pose_connections import POSE_CONNECTIONS
from PIL import Image, ImageDraw, ImageFont

from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.geometry import SUBPIXEL_BITS, fixed_point
from pipeline.core.tensors import to_picture
from pipeline.outfit.picture import BODY
from pipeline.outfit.warper import warp
from pipeline.paint.sprites import Sprite
from pipeline.perception.labels import Label, coloured
from pipeline.points import CATEGORIES
from pipeline.result import Result

GREY = 200
INK = (255, 255, 255)
DOT = (235, 40, 90)
BODY_COLOUR = 9
Key = dict[str, tuple[int, ...]]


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
        "layout": coloured(np.where(owners == BODY, BODY_COLOUR, owners)),
    }
    return {name: Image.fromarray(picture) for name, picture in pictures.items()}


def keyed_stages(result: Result) -> dict[str, Image.Image]:
    """The stages, each with a key to its colours below it."""
    pictures, owners = stages(result), result.picture.owners
    labels = {int(value): Label(value).name.lower() for value in np.unique(result.person.figure.labels)}
    layout = {0: "as in the photo", BODY_COLOUR: "body"} | {
        number: category for number, category in enumerate(CATEGORIES, 1) if (owners == number).any()
    }
    keys: dict[str, Key] = {
        "pose": {"joint": DOT, "bone": INK},
        "labels": _colours_of(labels),
        "points": {"control point": DOT},
        "warp": {"no garment": (GREY,) * 3},
        "layout": _colours_of(layout),
    }
    rows = -(-max(map(len, keys.values())) // 2)
    return {name: _with_key(picture, keys.get(name, {}), rows) for name, picture in pictures.items()}


def _colours_of(words: dict[int, str]) -> Key:
    colours = coloured(np.array(list(words))).tolist()
    return dict(zip(words.values(), map(tuple, colours), strict=True))


def _with_key(picture: Image.Image, key: Key, rows: int) -> Image.Image:
    """In two columns."""
    line = picture.width // 13
    keyed = Image.new("RGB", (picture.width, picture.height + (rows + 1) * line), "white")
    keyed.paste(picture)
    draw, font = ImageDraw.Draw(keyed), ImageFont.load_default(0.7 * line)
    for index, (words, colour) in enumerate(key.items()):
        left, middle = line / 3 + index % 2 * picture.width / 2, picture.height + (index // 2 + 1) * line
        draw.rectangle((left, middle - line / 3, left + 2 * line / 3, middle + line / 3), colour, "grey")
        draw.text((left + line, middle), words, "black", font, anchor="lm")
    return keyed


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
