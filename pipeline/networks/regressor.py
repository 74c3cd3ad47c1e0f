"""The control point regressor (the paper's R_c): corrects where the geometric drape put each point."""

from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from pipeline.body.outline import ANKLE, ELBOW, HIP, KNEE, SHOULDER, WRIST, Body
from pipeline.cloth.wear import Wear
from pipeline.core.arrays import Array
from pipeline.core.geometry import Box, across
from pipeline.networks.unet import halving
from pipeline.outfit.drape import Drape
from pipeline.perception.garment import Garment
from pipeline.points import (
    CATEGORIES,
    FRONT,
    LEGS,
    NAMES,
    NECK,
    SIDES,
    SLEEVES,
    Part,
    Points,
    both,
    facing_name,
)

MOST_MOVE, TOGETHER, SPAN = 2.0, 3.5, 20.0
"""Centimetres: the furthest move on an axis, how near points must be to share one, and the inputs' unit."""
SILHOUETTE, WIDTH, NEAR = 32, 64, 12
STYLES = len(CATEGORIES) + 1
JOINTS = 13
OPPOSITE = [NAMES.index(facing_name(name)) for name in NAMES]
TUCKABLE = torch.tensor([name in ("torso_centre", "hem_centre", *both("side", "hem")) for name in NAMES])
"""Only these points are told of a tuck, so that it leaves the print on the chest where it is."""
FRONTS = torch.tensor([[name in FRONT and other == facing_name(name) for other in NAMES] for name in NAMES])
ALONG_AN_EDGE = 22.0
"""Centimetres over which the points of one edge share their moves."""
EDGES = [
    [f"{side}_{name}" for name in names]
    for side in SIDES
    for names in (
        ("arm_outer", "elbow_outer", "cuff_outer"),
        ("arm_inner", "elbow_inner", "cuff_inner"),
        ("armpit", "side", "hip", "hem", "knee_outer", "leg_outer"),
        ("knee_inner", "leg_inner"),
    )
]
ONE_EDGE = torch.tensor(
    [[any({name, other} <= {*edge} for edge in EDGES) for other in NAMES] for name in NAMES]
)


class Question(NamedTuple):
    """What the regressor is asked, with a batch axis in front. It never sees the person's photo."""

    silhouette: Tensor
    """`(2, SILHOUETTE, SILHOUETTE)`: the flat garment, and its sleeves or left leg."""
    flat: Tensor
    """`(49, 2)`: its points as it lies."""
    joints: Tensor
    """`(JOINTS, 2)` centimetres: the limbs' joints, then the body's `turn` and `away`."""
    style: Tensor
    """The category, then Z: how open it is, and how tucked."""
    guess: Tensor
    """`(49, 2)` centimetres from the middle of the shoulders."""
    axes: Tensor
    """`(49, 2, 2)`: each point's directions across and along its part of the body; zero where it is fixed."""


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH)
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


class Regressor(nn.Module):
    """One residual network sums up the garment and the pose; another, shared by all points, moves each."""

    def __init__(self) -> None:
        super().__init__()
        self.resnet = nn.Sequential(
            halving(2 + STYLES, 12), halving(12, 16), halving(16, 16), nn.AvgPool2d(2), nn.Flatten()
        )
        self.summary = nn.Sequential(nn.Dropout(0.2), nn.Linear(16 * 4 + 2 * JOINTS + STYLES, WIDTH))
        self.names = nn.Parameter(0.3 * torch.randn(len(NAMES), WIDTH))
        self.own = nn.Linear(NEAR, WIDTH)
        self.blocks = nn.Sequential(Block(), Block())
        self.head = nn.Linear(WIDTH, 2)
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    def forward(self, question: Question) -> Tensor:
        """Each point's move, `(B, 49, 2)` centimetres."""
        style = question.style[:, :STYLES]
        planes = style[..., None, None].expand(-1, -1, SILHOUETTE, SILHOUETTE)
        seen = self.resnet(torch.cat([question.silhouette, planes], dim=1))
        whole = self.summary(torch.cat([seen, question.joints.flatten(1) / SPAN, style], dim=1))
        features = self.blocks(whole[:, None] + self.names + self.own(_surroundings(question)))
        steps = MOST_MOVE * torch.tanh(self.head(features).float())
        return _together((steps[..., None] * question.axes).sum(2), question)


def _together(moves: Tensor, question: Question) -> Tensor:
    """Points that are close move as one, as do the two fronts of a coat; and an edge moves without kinks."""
    with torch.autocast(moves.device.type, enabled=False):
        gaps = (question.guess[:, None] - question.guess[:, :, None]).square().sum(3)
        reach = torch.where(ONE_EDGE.to(gaps.device), ALONG_AN_EDGE, TOGETHER)
        ties = torch.maximum(torch.exp(-(gaps / reach**2).clamp(max=30)), FRONTS.to(gaps))
        ties = ties * question.guess.any(2)[:, None]
        shared = ties @ moves / (ties.sum(2, keepdim=True) + 1e-6)
    return ((shared[:, :, None] * question.axes).sum(3, keepdim=True) * question.axes).sum(2)


def _surroundings(question: Question) -> Tensor:
    """`(B, 49, NEAR)`: each point's place, the garment's width there, flat and worn, and the turn."""
    widths = [
        (points - points[:, OPPOSITE]).norm(dim=2, keepdim=True) for points in (question.flat, question.guess)
    ]
    turn = question.joints[:, -1:].expand(-1, len(NAMES), -1)
    tuck = question.style[:, None, -1:] * TUCKABLE.to(turn)[:, None]
    places = torch.cat([question.guess, question.flat, *widths], dim=2) / SPAN
    return torch.cat([places, (widths[0] - widths[1]) / 4, turn / 5, question.axes[:, :, 0], tuck], dim=2)


@torch.no_grad()
def regress(network: Regressor, garment: Garment, guess: Drape, body: Body, wear: Wear) -> Points:
    """The moves of the guess's points, in pixels."""
    device = network.head.weight.device
    question = Question(
        *(torch.from_numpy(part)[None].to(device) for part in ask(garment, guess, body, wear))
    )
    moves = network(question)[0].cpu().numpy().astype(float) * body.cm
    return {name: move for name, move in zip(NAMES, moves, strict=True) if name in guess.points}


def ask(garment: Garment, guess: Drape, body: Body, wear: Wear) -> list[Array]:
    """The fields of a `Question`."""
    origin, own = body.trunk.place(SHOULDER), garment.outline.points
    joints = [limb.centre(np.array([0, ELBOW, WRIST])) for limb in body.arms.values()]
    joints += [limb.centre(np.array([HIP, KNEE, ANKLE])) for limb in body.legs.values()]
    tucked, opened = float(np.mean(wear.tuck or 0)), (wear.open or 0) * (garment.category == "outerwear")
    parts = (
        _silhouette(garment.outline.parts),
        in_order(own, np.mean(list(own.values()), axis=0), garment.cm),
        np.vstack([(np.vstack(joints) - origin) / body.cm, (body.turn / body.cm, 100 * body.away)]),
        np.array([*(garment.category == name for name in CATEGORIES), opened, tucked]),
        in_order(guess.points, origin, body.cm),
        frames(guess.points, body) * _freedom(guess.points, tucked)[..., None],
    )
    return [part.astype(np.float32) for part in parts]


def in_order(points: Points, origin: Array, cm: float) -> Array:
    """`(49, 2)` centimetres, with zeros for absent points."""
    return (np.array([points.get(name, origin) for name in NAMES]) - origin) / cm


def _silhouette(parts: Array) -> Array:
    step = max(1, len(parts) // (3 * SILHOUETTE))
    parts = np.ascontiguousarray(parts[::step, ::step])
    parts = parts[Box.of_mask(parts > 0).slices]
    masks = parts > 0, np.isin(parts, (Part.LEFT_SLEEVE, Part.RIGHT_SLEEVE, Part.LEFT_LEG))
    return np.array(
        [
            cv2.resize(mask.astype(np.float32), (SILHOUETTE,) * 2, interpolation=cv2.INTER_AREA)
            for mask in masks
        ]
    )


def frames(points: Points, body: Body) -> Array:
    """`(49, 2, 2)`: at each point, the directions across and along its part of the body."""
    sideways = np.tile(body.trunk.axis(SHOULDER), (len(NAMES), 1))
    limbs, names = (body.legs, LEGS) if "crotch" in points else (body.arms, SLEEVES)
    for side, limb in limbs.items():
        if own := [name for name in names if name.startswith(side) and name in points]:
            stations = limb.nearest(np.array([points[name] for name in own]))
            sideways[[NAMES.index(name) for name in own]] = limb.normal(stations)
    return np.stack([sideways, -across(sideways)], axis=1)


def _freedom(points: Points, tucked: float) -> Array:
    """`(49, 2)`. Points move only across the body: lengths are the garment's own."""
    free = np.tile([1.0, 0.0], (len(NAMES), 1))
    free[np.isin(NAMES, both("hem"))] *= 1 - tucked
    # A neckline keeps its shape, a waistband goes round the body, and shoulders and sleeves rest on it.
    fixed = (*NECK, *both("waist", "hip", "shoulder", "arm_outer", "elbow_outer"))
    free[[name not in points or name in fixed for name in NAMES]] = 0
    return free
