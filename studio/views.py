"""One view: a real person in real garments, drawn by the app, and all that is known of how they hang.

`docs/studio-pairs.md` describes its arrays.
"""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image

from pipeline.cloth.wear import Wear
from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import Box, sampled
from pipeline.core.masks import grown
from pipeline.networks.flow import opaque
from pipeline.networks.tryon import Networks
from pipeline.outfit.drape import Drape, Sheet
from pipeline.outfit.fit import fit_outfit
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import PHOTO, Picture, paint
from pipeline.outfit.workings import Workings
from pipeline.paint.raster import signed_areas
from pipeline.perception.figure import Figure
from pipeline.perception.garment import Garment
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import LUMA
from pipeline.person import describe_person
from pipeline.points import CATEGORIES
from pipeline.research.occlusion import plan_as_worn

VERSION = 2
HEIGHT = 672
BUILDS, SIZES = (0.95, 1.2), (0.94, 1.06)
"""Factors on the person's width, and on the size that each garment is taken to be."""
TUCKED, OPEN = 0.5, 0.6
MOST_LEFT_OVER, LEAST_GARMENT = 150, 150
"""Square centimetres: of other clothes that may show, and of a garment for it to be recorded."""
NEAR_PIXELS, SAMPLED = 2, 4


def view_of(figure: Figure, outfit: dict[str, Garment], rng: np.random.Generator) -> dict[str, Array] | None:
    """`outfit` is by the name of each garment's file. None if clothes of the person's own stay in sight."""
    figure = _widened(figure, rng.uniform(*BUILDS))
    person = describe_person(figure.canvas, figure)
    wear = Wear((float(rng.random() < TUCKED),) * 4, float(rng.random() < OPEN))
    sized = [replace(garment, cm=garment.cm / rng.uniform(*SIZES)) for garment in outfit.values()]
    plan = plan_as_worn(person, [(garment, wear) for garment in sized])
    if plan.kept:
        return None
    drapes, workings = fit_outfit(person, plan, Networks()), Workings()
    lit, unlit = (
        paint(Outfit(person, plan, drawn), Networks(), torch.device("cpu"), workings)
        for drawn in (drapes, {category: _unshaded(drape) for category, drape in drapes.items()})
    )
    labels, clothes = _labels(figure, lit), any_of(lit.owners, *range(1, len(CATEGORIES) + 1))
    if (any_of(labels, *CLOTHES) & ~clothes).sum() > MOST_LEFT_OVER * person.body.cm**2:
        return None
    arrays, garments = _pictures(lit.canvas, unlit.canvas, clothes), []
    for name, garment in outfit.items():
        category = garment.category
        shown = labels == Label[category.upper()]
        if shown.sum() >= LEAST_GARMENT * person.body.cm**2:
            arrays |= _landings(drapes[category], shown)
            worn = plan.wears[category]
            style = {"tucked": any(worn.tuck or ()), "open": category == "outerwear" and bool(worn.open)}
            points = _points(drapes[category], grown(shown, NEAR_PIXELS))
            garments.append({"category": category, "garment": name, "points": points} | style)
    pose = {name: getattr(figure.pose, name) for name in ("joints", "depth", "visibility")}
    meta = json.dumps({"version": VERSION, "garments": garments})
    return arrays | pose | {"labels": labels, "meta": np.array(meta)}


def _widened(figure: Figure, factor: float) -> Figure:
    width, height = size_of(figure.canvas)
    size, pose = (round(factor * width * HEIGHT / height), HEIGHT), figure.pose
    hands = {side: figure.box.to_cut(joints, size) for side, joints in pose.hands.items()}
    return Figure(
        Box(0, 0, *size),
        resize(figure.canvas, size),
        cv2.resize(figure.labels, size, interpolation=cv2.INTER_NEAREST_EXACT),
        replace(pose, joints=figure.box.to_cut(pose.joints, size), hands=hands),
    )


def _unshaded(drape: Drape) -> Drape:
    sheets = {name: replace(sheet, shade=np.ones_like(sheet.shade)) for name, sheet in drape.sheets.items()}
    return replace(drape, sheets=sheets)


def _labels(figure: Figure, picture: Picture) -> Array:
    labels = np.where(picture.skin, np.uint8(Label.SKIN), figure.labels) * (picture.owners != PHOTO)
    for owner, category in enumerate(CATEGORIES, 1):
        labels[picture.owners == owner] = Label[category.upper()]
    return labels


def _pictures(lit: Array, unlit: Array, clothes: Array) -> dict[str, Array]:
    shading = (lit @ LUMA + 1) / (unlit @ LUMA + 1)
    shading = np.where(clothes, shading / np.median(shading[clothes]), 1).astype(np.float16)
    photo = (unlit * shading[..., None].astype(np.float32)).round().clip(0, 255).astype(np.uint8)
    return {"photo": photo, "albedo": unlit, "shading": shading}


def _points(drape: Drape, shown: Array) -> dict[str, tuple[float, float, bool]]:
    return {
        name: (round(float(place[0]), 1), round(float(place[1]), 1), bool(sampled(shown, place[None])[0]))
        for name, place in drape.points.items()
    }


def _landings(drape: Drape, shown: Array) -> dict[str, Array]:
    parts: dict[str, list[Array]] = {}
    for panel, sheet, chosen in fronts(drape):
        source, target = (places[chosen[::SAMPLED]] for places in (sheet.source, sheet.target))
        for name, values in {"source": source, "target": target, "seen": sampled(shown, target)}.items():
            parts.setdefault(f"{drape.category}/{panel}/{name}", []).append(values)
    return {name: np.concatenate(values) for name, values in parts.items()}


def fronts(drape: Drape) -> list[tuple[str, Sheet, Array]]:
    """Each outer sheet, its panel's name, and its vertices that show the front: the back mirrors that."""
    found = []
    for name, sheet in drape.sheets.items():
        if not name.endswith("inside"):
            areas = signed_areas(sheet.source[sheet.triangles])
            numbers = np.unique(sheet.triangles[areas * areas.sum() > 0])
            panel = "torso" if name.endswith("front") else name
            found.append((panel, sheet, numbers[opaque(sheet)[numbers]]))
    return found


def garments_in(path: Path) -> list[dict]:
    with np.load(path) as view:
        return json.loads(str(view["meta"]))["garments"]


def contact_sheet(paths: list[Path]) -> Image.Image:
    """Photos over their shading, with points in green if visible and red if not."""
    columns = []
    for path in paths:
        with np.load(path) as view:
            photo, shading = view["photo"], view["shading"].astype(np.float32)
        marked = cv2.cvtColor((170 * shading).clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
        for x, y, visible in (point for garment in garments_in(path) for point in garment["points"].values()):
            cv2.circle(marked, (round(x), round(y)), 3, (0, 190, 0) if visible else (230, 0, 0), -1)
        columns.append(np.vstack([photo, marked]))
    return Image.fromarray(np.hstack(columns))
