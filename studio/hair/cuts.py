"""What a cut is, as read from `cuts.json`. Lengths here are in millimetres."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Vector = tuple[float, float, float]
ByRegion = tuple[float, float, float, float]  # front, top, sides, back


@dataclass(frozen=True)
class Texture:
    """How hair gathers and bends, whichever way it is combed."""

    locks: int = 260  # how many locks it falls into
    clump: float = 0.33  # how far a lock closes towards its tip, 0..1
    gather: float = 60  # the length over which it closes
    mess: float = 2.0  # how far locks wander
    loft: float = 0.1  # how much locks differ in lift
    wave: tuple[float, float] = (0, 80)  # radius and period of a whole lock's wave or ringlet
    spiral: float = 0.5  # 0 for a flat wave, 1 for a round ringlet
    unison: float = 0.7  # 1 if neighbouring locks wave together
    straight: float = 40  # the length from the root over which the wave sets in
    coil: tuple[float, float] = (0, 6)  # radius and period of each wisp's own coil
    plies: int = 0  # 1 for locs, 2 for twists, 3 for braids; `wave` is then the plait's radius and period
    spread: float = 1.5  # how far strands lie from their wisp
    frizz: float = 0.55  # how far each strand strays
    crinkle: float = 150  # and the wavelength of its straying
    flyaways: float = 0.025  # the share of strands that escape
    gloss: float = 1.0
    step: float = 3.0  # the length of a segment


@dataclass(frozen=True)
class Fringe:
    level: tuple[float, float] = (20, 5)  # its ends above the eyes, in the middle and at the temples
    slant: float = 0.0  # the ends' rise for each millimetre to the wearer's left
    sweep: float = 0.0  # combed to the wearer's left
    split: float = 0.0  # combed away from the parting
    depth: float = 55  # how far behind the hairline it starts
    width: float = 58  # half its width at the hairline
    lift: float = 8
    ragged: float = 3


@dataclass(frozen=True)
class Tail:
    """Hair beyond the tie. It follows `spine`, given from the tie, with `radius` spread evenly along it."""

    kind: Literal["tail", "bun", "puff"]
    tie: Vector
    radius: tuple[float, ...]
    texture: Texture
    spine: tuple[Vector, ...] = ()


@dataclass(frozen=True)
class Haircut:
    id: str
    label: dict[str, str]  # what the gallery says of it
    notes: dict[str, Any]  # what the card says of it
    texture: Texture
    length: ByRegion
    lift: ByRegion  # how far it stands from the scalp
    comb: tuple[Vector, Vector, Vector, Vector]  # by region: away from the parting, backwards, upwards
    across: float = 0.0  # the front and top are also combed to the wearer's left
    rise: ByRegion = (0.6, 0.5, 0.4, 0.4)  # the sine of the angle at which it leaves the scalp
    hold: float = 1000  # the length over which the comb gives way to gravity
    parting: float | None = None  # to the wearer's left of the middle
    hem: tuple[float, float] | None = None  # cut level at these heights above the eyes, in front and behind
    ragged: float = 0.15  # the share of its length by which a lock may fall short
    body: float = 1.0  # lift is multiplied by this at the ears
    flare: float = 0.0  # the outward slope of hanging hair
    ends: float = 0.0  # how far the ends turn out, or under if negative
    window: float = 60  # half the width of the face that hanging hair leaves open; 0 if none hangs
    forward: tuple[float, float] = (0.7, 0.7)  # how much falls in front of the right and left shoulder, 0..1
    tucked: tuple[bool, bool] = (False, False)  # behind the right and left ear
    fade: tuple[float, float] | None = None  # the sides thin from full to skin between these heights
    crest: float = 0.0  # the share by which the top is shorter at its edges than along its middle
    undercut: bool = False  # the top does not blend into the sides
    hairline: Literal["round", "square", "lined", "receding"] = "round"
    bald: float | None = None  # no hair grows above this height
    fringe: Fringe | None = None
    tail: Tail | None = None
    strands: int = 50_000


def load_cuts() -> list[Haircut]:
    data = json.loads(Path(__file__).with_name("cuts.json").read_text(encoding="utf-8"))
    return [_cut(data["bases"][entry["base"]] | entry, data["textures"]) for entry in data["cuts"]]


def _cut(entry: dict[str, Any], textures: dict[str, Any]) -> Haircut:
    def textured(fields: dict[str, Any]) -> dict[str, Any]:
        """`texture` names one of `textures`, and `finish` changes it."""
        texture = Texture(**(textures[fields["texture"]] | fields.get("finish", {})))
        return {key: fields[key] for key in fields.keys() - {"base", "finish"}} | {"texture": texture}

    tail = Tail(**textured(entry["tail"])) if "tail" in entry else None
    fringe = Fringe(**entry["fringe"]) if "fringe" in entry else None
    fields: dict[str, Any] = textured(entry) | {"tail": tail, "fringe": fringe}
    return Haircut(**fields)
