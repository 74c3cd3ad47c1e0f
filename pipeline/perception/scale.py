"""How large a garment is. A photo has no ruler, so several usual measurements each cast a vote."""

import numpy as np

from pipeline.core.geometry import arc_lengths, distance
from pipeline.perception.outline import Outline
from pipeline.perception.panels import Panel
from pipeline.perception.rails import SEAT_ROWS

Vote = tuple[float, float, float]
"""Pixels measured, the centimetres that this usually is, and the vote's weight."""

USUAL_LENGTH = {"top": 60, "outerwear": 66, "dress": 93}
USUAL_CHEST = {"top": 41, "outerwear": 47, "dress": 37}
SQUAREST, SQUAREST_SLEEVELESS = 1.15, 1.6
"""Length over chest, below which a garment is taken to be cropped."""
BANDEAU = 0.68
"""Length over the width at the shoulders. A cropped T-shirt is about square."""
DISSENT = 0.22
"""A vote that is off by this share of the rest counts half: a cropped top is not a tiny one."""


def pixels_per_cm(outline: Outline, panels: dict[str, Panel]) -> float:
    if outline.category == "trousers":
        votes = _trousers(panels)
    elif outline.category == "skirt":
        right, centre, left = panels["skirt"].rails
        votes = [(distance(right[0], left[0]), 34, 1.0), (distance(centre[0], centre[-1]), 52, 0.3)]
    else:
        votes = _bodice(outline, panels)
    pixels, usual, weights = np.array(votes).T
    logs = np.log(np.maximum(pixels, 1) / usual)
    agreed = np.average(logs, weights=weights)
    for _ in range(3):
        agreed = np.average(logs, weights=weights / (1 + ((logs - agreed) / DISSENT) ** 2))
    return float(np.exp(agreed))


def is_strapless(outline: Outline) -> bool:
    """Whether it starts below the shoulders: there is little of it above the armpits, or little at all."""
    points = outline.points
    neck, armpit, hem = (
        (points[f"left_{name}"] + points[f"right_{name}"]) / 2 for name in ("neck", "armpit", "hem")
    )
    chest, shoulders = (
        distance(points[f"left_{name}"], points[f"right_{name}"]) for name in ("armpit", "shoulder")
    )
    return distance(neck, armpit) < 0.27 * chest or distance(neck, hem) < BANDEAU * min(
        shoulders, 1.6 * chest
    )


def _bodice(outline: Outline, panels: dict[str, Panel]) -> list[Vote]:
    points, (right, _, left) = outline.points, panels["torso"].rails
    neck = (points["left_neck"] + points["right_neck"]) / 2
    sleeves = [arc_lengths(panel.rails[0])[-1] for name, panel in panels.items() if "sleeve" in name]
    chest, height = distance(right[0], left[0]), distance(neck, (right[-1] + left[-1]) / 2)
    votes: list[Vote] = [(chest, USUAL_CHEST[outline.category] - 5 * (not sleeves), 1.0)]
    shoulders = distance(points["left_shoulder"], points["right_shoulder"])
    if is_strapless(outline):
        return [(shoulders, 46, 1.0)] if sleeves else votes
    cropped = np.clip(height / chest / (SQUAREST if sleeves else SQUAREST_SLEEVELESS), 0.6, 1)
    votes.append(
        (height, USUAL_LENGTH[outline.category] * cropped, 0.6 if outline.category == "dress" else 1.4)
    )
    votes.append((distance(neck, (right[0] + left[0]) / 2), 22, 0.6))
    if sleeves:
        votes.append((shoulders, 37, 0.6))
    if sleeves and max(sleeves) > 1.05 * chest:
        votes.append((max(sleeves) + shoulders / 2, 76, 1.3))
    return votes


def _trousers(panels: dict[str, Panel]) -> list[Vote]:
    rails = np.array([panel.rails for panel in panels.values()])
    waist, seat = (sum(distance(*leg[:, row]) for leg in rails) for row in (0, SEAT_ROWS - 2))
    return [(waist, 38, 1.0), (seat, 48, 1.0), (distance(rails[0, 1, 0], rails[0, 1, SEAT_ROWS]), 24, 0.6)]
