"""The control point regressor (the paper's R_c): corrects where the geometric drape put each point."""

from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from pipeline.arrays import Array
from pipeline.geometry import Box, across
from pipeline.outfit.drape import Drape, Wear
from pipeline.perception.body import ANKLE, ELBOW, HIP, KNEE, SHOULDER, WRIST, Body
from pipeline.perception.garment import Garment
from pipeline.points import CATEGORIES, FRONT, LEGS, NAMES, SIDES, SLEEVES, Part, Points, both
from pipeline.unet import halving

MOST_MOVE, SPAN = 2.5, 40.0
"""Centimetres: the furthest that a point is moved, and the unit of the inputs."""
SILHOUETTE, WIDTH = 32, 128
STYLES = len(CATEGORIES) + 2
JOINTS = 12
WAISTBAND = ("waist_centre", *both("waist"))
HEM = ("hem_centre", *both("hem"))


class Question(NamedTuple):
    """What the regressor is asked, with a batch axis in front. It never sees the person's photo."""

    silhouette: Tensor
    """`(2, SILHOUETTE, SILHOUETTE)`: the flat garment, and its sleeves or left leg."""
    flat: Tensor
    """`(49, 2)`: its points as it lies."""
    joints: Tensor
    style: Tensor
    """The category and Z."""
    guess: Tensor
    """`(49, 2)` centimetres from the middle of the shoulders."""
    axes: Tensor
    """`(49, 2, 2)`: each point's directions across and along its part of the body; zero where it is fixed."""


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH)
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.layers(features)


class Regressor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.resnet = nn.Sequential(
            halving(2 + STYLES, 16), halving(16, 24), halving(24, 32), nn.AvgPool2d(2), nn.Flatten()
        )
        self.join = nn.Linear(32 * 4 + 4 * len(NAMES) + 2 * JOINTS + STYLES, WIDTH)
        self.blocks = nn.Sequential(Block(), Block(), nn.Dropout(0.2))
        self.head = nn.Linear(WIDTH, 2 * len(NAMES))
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    def forward(self, question: Question) -> Tensor:
        """Each point's move, `(B, 49, 2)` centimetres."""
        style = question.style[..., None, None].expand(-1, -1, SILHOUETTE, SILHOUETTE)
        seen = self.resnet(torch.cat([question.silhouette, style], dim=1))
        places = torch.cat([question.flat, question.joints, question.guess], dim=1).flatten(1) / SPAN
        features = self.blocks(self.join(torch.cat([seen, places, question.style], dim=1)))
        steps = MOST_MOVE * torch.tanh(self.head(features).float()).unflatten(1, (-1, 2))
        return (steps[..., None] * question.axes).sum(2)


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
    tucked = float(np.mean(wear.tuck or 0))
    parts = (
        _silhouette(garment.outline.parts),
        in_order(own, np.mean(list(own.values()), axis=0), garment.cm),
        (np.vstack(joints) - origin) / body.cm,
        np.array(
            [
                *(garment.category == name for name in CATEGORIES),
                tucked,
                (wear.open or 0) * (garment.category == "outerwear"),
            ]
        ),
        in_order(guess.points, origin, body.cm),
        np.array([_axes(name, guess.points, body, tucked) for name in NAMES]),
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


def _axes(name: str, points: Points, body: Body, tucked: float) -> Array:
    """The wearer chooses how far a coat opens and how high a waistband or a tucked hem sits."""
    if name not in points or name in (*FRONT, "neck_back"):
        return np.zeros((2, 2))
    side, sideways = name.partition("_")[0], body.trunk.axis(SHOULDER)
    if side in SIDES and (name in SLEEVES or (name in LEGS and "crotch" in points)):
        limb = (body.arms if name in SLEEVES else body.legs)[side]
        sideways = limb.normal(limb.nearest(points[name][None])[0])
    return np.array([sideways, -across(sideways) * (0 if name in WAISTBAND else 1 - tucked * (name in HEM))])
