"""A person's real measurements. Their height gives the scale of the body that was fitted to their photo."""

from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from pipeline.body.model import body_model
from pipeline.body.outline import ANKLE, CROTCH, HIP, KNEE, SHOULDER, WRIST, Body
from pipeline.body.skeleton import EARS
from pipeline.core.arrays import Array, Labels
from pipeline.core.geometry import Box, sampled
from pipeline.core.space import norm, skinned
from pipeline.errors import InputError
from pipeline.perception.labels import Label, any_of
from pipeline.points import SIDES

GIRTHS = {"chest": (22.0, 30.0), "waist": (38.0, 44.0), "hips": (54.0, 66.0)}
"""The levels between which each is taken: the waist where it is least, and the others where they are most."""
STATURE, FLOOR, SHOULDER_SEAM = 174.0, ANKLE + 7.5, -4.0
"""A standard adult's height, the level of their soles, and the station from which a sleeve is measured."""
WEIGHTS = {
    "chest": (1.021, -0.021, 1.009, -0.747),
    "waist": (1.164, -0.056, 0.547, -0.543),
    "hips": (1.18, -0.034, 0.013, -0.398),
    "inseam": (0.499, 0.201, -0.234, 0.397),
}
"""Of each estimate's `evidence`. `python -m studio.sizes --calibrate` finds them."""
FOREARM = (30.0, 44.0)
"""Stations."""
DOUBTS = {"chest": 0.055, "waist": 0.06, "hips": 0.04, "inseam": 0.035}
"""As shares of each estimate, for someone in close clothes who is seen whole and from the front."""
HIDING, NO_FEET, TURNING = 1.0, 0.5, 0.15
"""The shares by which a coat or skirt, feet out of frame, and each centimetre of `Body.turn` add to those."""
OUTLINE, SWAY = 1.045, 0.025
"""The outline's height over the person's, with shoes and hair; the most that it may correct the bones by."""
SIDE_ON = 9.5
"""Centimetres of `Body.turn`: about 65 degrees."""
ARMS = (0.92, 1.08)
"""The shortest and longest, as shares of the usual for a height. Beyond them, the pose has been misread."""


@dataclass(frozen=True)
class BodyMeasurements:
    """Kept out of `repr`, and so out of logs."""

    values: dict[str, float] = field(repr=False)
    doubts: dict[str, float] = field(repr=False)
    """How far off each may be. 0 for those that were typed."""
    scale: float = field(repr=False)
    """Real centimetres to one of the fitted body's."""
    arm: float = field(repr=False)
    """From the tip of the shoulder to the wrist."""


def measure_person(body: Body, labels: Labels, typed: dict[str, float]) -> BodyMeasurements:
    """`typed` has the height, and outranks the photo."""
    height, fault = typed["height"], _fault(body, labels)
    if fault and not typed.keys() & GIRTHS.keys():
        raise InputError(
            f"{fault}, so it cannot be measured. Use a full-length photo, standing and facing the camera, "
            "or type the chest, waist and hips."
        )
    scale = height / (STATURE if fault else _stature(body, labels))
    seen = {} if fault else evidence(body, labels, height)
    estimates = {name: float(values @ WEIGHTS[name]) for name, values in seen.items()}
    doubts = {name: value * DOUBTS[name] * _doubting(body, labels, name) for name, value in estimates.items()}
    arm = scale * np.mean(
        [_chain(body, side, "shoulder", "elbow", "wrist") - SHOULDER_SEAM for side in SIDES]
    )
    usual = (WRIST - SHOULDER_SEAM) * height / STATURE
    return BodyMeasurements(
        {"height": height} | {name: round(value, 1) for name, value in estimates.items()} | typed,
        {name: round(doubt, 1) for name, doubt in doubts.items()} | dict.fromkeys(typed, 0.0),
        scale,
        float(np.clip(arm, *usual * np.array(ARMS))),
    )


def evidence(body: Body, labels: Labels, height: float) -> dict[str, Array]:
    """For each estimate: what a tape says of the fitted body there, the height, a forearm, and the shoulders.

    A photo does not show how deep a body is. The last three say what is likely.
    """
    model, form, scale = body_model(), body.form, height / _stature(body, labels)
    standing, taped = skinned(form.rest, model.weights, form.stretches), {}
    for name, levels in GIRTHS.items():
        taped[name] = (min if name == "waist" else max)(_girths(standing, "trunk", levels))
    taped["inseam"] = _leg(body, labels) - (CROTCH - HIP) + (FLOOR - ANKLE)
    forearm = np.mean([_girths(form.rest, f"{side}_arm", FOREARM) for side in SIDES])
    shoulders = norm(form.joints["left_shoulder"] - form.joints["right_shoulder"])
    return {
        name: np.array([scale * own, height, scale * forearm, scale * shoulders])
        for name, own in taped.items()
    }


def _girths(points: Array, part: str, between: tuple[float, float]) -> list[float]:
    rings = body_model().rings[part]
    within = (rings.stations >= between[0]) & (rings.stations <= between[1])
    return [tape_round(ring @ rings.axes[::2].T) for ring in rings.of(points)[within]]


def tape_round(places: Array) -> float:
    """The length of a tape round `(N, 2)` places. It spans their hollows."""
    return float(cv2.arcLength(cv2.convexHull(places.astype(np.float32)), closed=True))


def _stature(body: Body, labels: Labels) -> float:
    """By the bones from the ears to the ankles, which hair, hats, heels and a bent knee do not change.

    The outline from crown to toe is more precise without those, so it may correct them a little.
    """
    joints = body.form.joints
    shoulders, hips = ((joints[f"left_{pair}"] + joints[f"right_{pair}"]) / 2 for pair in ("shoulder", "hip"))
    upper = float(norm(joints["ears"] - shoulders) + norm(hips - shoulders))
    bones, outline = (upper + _leg(body, labels)) * STATURE / (ANKLE - EARS), Box.of_mask(labels > 0)
    if outline.top == 0 or outline.bottom == len(labels) or not _in_frame(body, labels, "ankle"):
        return bones
    return float(np.clip(outline.size[1] / body.cm / OUTLINE, bones * (1 - SWAY), bones * (1 + SWAY)))


def _leg(body: Body, labels: Labels) -> float:
    """From the hip to the ankle. If the feet are out of frame, the thighs say."""
    if _in_frame(body, labels, "ankle"):
        return float(np.mean([_chain(body, side, "hip", "knee", "ankle") for side in SIDES]))
    thigh = np.mean([_chain(body, side, "hip", "knee") for side in SIDES])
    return float((ANKLE - HIP) * (thigh + HIP - SHOULDER) / (KNEE - SHOULDER))


def _chain(body: Body, side: str, *names: str) -> float:
    joints = [body.form.joints[f"{side}_{name}"] for name in names]
    return float(sum(norm(end - start) for start, end in pairwise(joints)))


def _in_frame(body: Body, labels: Labels, joint: str) -> bool:
    return all(
        body.form.camera.project(body.form.joints[f"{side}_{joint}"])[1] < len(labels) for side in SIDES
    )


def _fault(body: Body, labels: Labels) -> str:
    if not _in_frame(body, labels, "knee"):
        return "The photo ends above the knees"
    if body.form.camera.project(body.form.joints["ears"])[1] < 0:
        return "The photo cuts off the head"
    if body.form.seated:
        return "The photo shows someone seated"
    return "The photo is taken from the side" if abs(body.turn) > SIDE_ON * body.cm else ""


def _doubting(body: Body, labels: Labels, name: str) -> float:
    levels = np.linspace(*GIRTHS.get(name, (HIP, CROTCH)), 5)
    seen = sampled(labels, np.vstack([body.trunk.edge(side, levels, -3 * body.cm) for side in SIDES]))
    hiding = (Label.OUTERWEAR,) if name in ("chest", "waist") else (Label.OUTERWEAR, Label.SKIRT, Label.DRESS)
    return float(
        1
        + HIDING * any_of(seen, *hiding).mean()
        + NO_FEET * (not _in_frame(body, labels, "ankle"))
        + TURNING * max(0, abs(body.turn) / body.cm - 2)
    )
