"""Who the example people are, as read from `cast.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pipeline.core.arrays import Array
from pipeline.hair.dye import to_linear

ADULT_AGE = 0.7


@dataclass(frozen=True)
class Stance:
    """`weight` is 1 on the left leg and -1 on the right; `sway` (0..1) is how far the hips follow it."""

    weight: int
    sway: float
    feet_apart: float
    turn_degrees: float
    head_tilt_degrees: float
    hand_on_hip: bool = False


@dataclass(frozen=True)
class Top:
    """`sleeve` is a share of the upper arm (0 for none); `neck_drop` and `ease` are in metres."""

    colour: str
    sleeve: float
    neck_drop: float
    ease: float
    tucked: bool


@dataclass(frozen=True)
class Bottoms:
    """`length` runs from 0 at the crotch to 1 at the ankle; `rise` is metres above the hip joints."""

    colour: str
    thread: str
    length: float
    rise: float
    denim: bool


@dataclass(frozen=True)
class CastHair:
    """`length` is that of loose strands and `volume` the lift from the scalp, in metres."""

    style: Literal["bun", "ponytail", "coils", "swept", "bald"]
    colour: str
    length: float
    volume: float
    beard: float = 0.0


@dataclass(frozen=True)
class CastMember:
    """`phenotype`, `shape` and `expression` use Anny's labels; a `*` in one stands for both sides."""

    name: str
    seed: int
    phenotype: dict[str, float]
    shape: dict[str, float]
    expression: dict[str, float]
    skin: str
    lips: str
    iris: str
    shoes: str
    backdrop: str
    hair: CastHair
    stance: Stance
    top: Top
    bottoms: Bottoms

    def __post_init__(self) -> None:
        if self.phenotype["age"] < ADULT_AGE:
            raise ValueError(f"{self.name}: figures are adults, so age must be at least {ADULT_AGE}.")


def linear(colour: str) -> Array:
    """Linear RGB (3,) of an sRGB code such as `#aabbcc`."""
    return to_linear(np.array(list(bytes.fromhex(colour.removeprefix("#")))) / 255)


def load_cast() -> list[CastMember]:
    data = json.loads(Path(__file__).with_name("cast.json").read_text(encoding="utf-8"))
    return [_figure(entry, data["everyone"]) for entry in data["figures"]]


def _figure(entry: dict[str, Any], everyone: dict[str, Any]) -> CastMember:
    kinds = {"hair": CastHair, "stance": Stance, "top": Top, "bottoms": Bottoms}
    parts = {key: kind(**entry[key]) for key, kind in kinds.items()}
    shared = {key: values | entry.get(key, {}) for key, values in everyone.items()}
    return CastMember(**(entry | parts | shared))
