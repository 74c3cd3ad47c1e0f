"""Chooses an outfit and a pose for a body, and drapes it."""

import numpy as np

from pipeline.arrays import Array
from pipeline.points import BOTTOMS, Category
from studio.draping.bodices import bodice, own_length, tucked_length
from studio.draping.bottoms import skirt, trousers
from studio.draping.form import Form, Zone
from studio.draping.gestures import GESTURES, Gesture, strike
from studio.draping.scene import Scene, stage
from studio.draping.sheets import CELL, Sewn, Wearing, sew
from studio.draping.simulation import drape, strain
from studio.draping.stock import Stock
from studio.figures.bodies import SIDES
from studio.figures.poses import Pose

OUTFITS: tuple[tuple[Category, ...], ...] = (
    ("trousers", "top"),
    ("skirt", "top", "outerwear"),
    ("dress",),
    ("trousers", "top", "outerwear"),
    ("skirt", "top"),
    ("trousers", "top"),
    ("dress", "outerwear"),
    ("trousers", "top", "outerwear"),
    ("skirt", "top"),
    ("trousers", "top"),
    ("dress",),
)
"""Taken in turn, so that a short run has every category."""
GAPS: dict[Category, float] = {
    "trousers": 0.007,
    "skirt": 0.007,
    "top": 0.005,
    "dress": 0.005,
    "outerwear": 0.014,
}
TUCKED, OPEN = 0.5, 0.6
RISES = {"trousers": (0.19, 0.26), "skirt": (0.22, 0.29), "dress": (0.25, 0.25)}
"""From the crotch up to the waistband."""
MOST_STRAIN = 2.0
"""If one thread in 200 is stretched more than this, the cloth has snagged."""


def dress(
    number: int, form: Form, stock: Stock, rng: np.random.Generator
) -> tuple[Scene, list[str], Gesture] | None:
    """The scene, the files of its garments and its gesture, unless the simulation fails."""
    categories = OUTFITS[number % len(OUTFITS)]
    waist, names, outfit = form.crotch - rng.uniform(*RISES[categories[0]]), [], []
    for category in categories:
        name, garment = stock.draw(category, rng)
        tucked = (
            category == "top" and own_length(garment, form) > tucked_length(waist) and rng.random() < TUCKED
        )
        wearing = Wearing(
            garment, GAPS[category], waist, tucked, category == "outerwear" and rng.random() < OPEN
        )
        draft = (trousers if category == "trousers" else skirt) if category in BOTTOMS else bodice
        names.append(name)
        outfit.append(sew(wearing, draft(wearing, form, rng)))
    gesture = list(GESTURES)[rng.choice(len(GESTURES), p=list(GESTURES.values()))]
    pose = strike(form.pose.body, gesture, rng)
    points = drape(outfit, form, pose, rng)
    if not all(np.quantile(strain(*pair), 0.995) < MOST_STRAIN for pair in zip(outfit, points, strict=True)):
        return None
    if gesture in ("crossed", "phone") and _traps_an_arm(outfit[-1], points[-1], pose):
        return None
    return stage(form, pose, outfit, points, gesture == "phone", rng), names, gesture


def _traps_an_arm(sewn: Sewn, points: Array, pose: Pose) -> bool:
    """Whether a forearm that is held in front has passed under the body of the garment."""
    trunk = points[sewn.cloth.fields["zone"] & Zone.TRUNK > 0]
    for side in SIDES:
        offsets = trunk - (pose.joint(f"lowerarm01.{side}") + 2 * pose.joint(f"wrist.{side}")) / 3
        if ((np.hypot(offsets[:, 0], offsets[:, 2]) < CELL) & (offsets[:, 1] < 0)).any():
            return True
    return False
