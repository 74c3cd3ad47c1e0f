"""What the networks earn on real photos: people dressed anew in their own clothes, with each off."""

import copy
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import grown
from pipeline.networks.tryon import Networks
from pipeline.output_folder import OutputFolder
from pipeline.perception.figure import Figure
from pipeline.perception.garment import Garment
from pipeline.perception.labels import Label
from pipeline.perception.lift import read_in_place
from pipeline.person import Person
from pipeline.research.data import cases, rows, skipping_refusals
from pipeline.research.features import Dino
from pipeline.research.occlusion import as_worn, occluded, placed, plan_as_worn
from pipeline.research.report import Figures, Table
from pipeline.research.sheets import save_pages
from pipeline.result import Result
from pipeline.room import FittingRoom

SYMBOLS = {"regressor": "R_c", "flow": "W", "layout": "G_L", "generator": "G_I"}
ENDS = 0.2
"""The share of the people at each end of the range of skin tones."""
LEAST_SKIN = 60
"""Square centimetres."""
TILE = (216, 288)


@dataclass(frozen=True)
class PairCase:
    name: str
    wearer: Person
    garments: list[Garment]
    worn: Array
    """Where they really show, on the canvas."""


def variants(room: FittingRoom) -> dict[str, FittingRoom]:
    networks = {"all four": room.networks}
    networks |= {
        f"without {symbol}": replace(room.networks, **{name: None}) for name, symbol in SYMBOLS.items()
    }
    rooms = {name: copy.copy(room) for name in [*networks, "none"]}
    for name, variant in rooms.items():
        variant.networks = networks.get(name, Networks())
    return rooms


def measure_pairs(data: Path, room: FittingRoom, dino: Dino, out: OutputFolder, seed: int) -> Table:
    """Rows for the studio's pairs, for the street photos, and for the two ends of the skin tones."""
    rooms, skins = variants(room), []
    table: Table = {}
    for source, found in (("pairs", _studio(data, room)), ("street", _street(data, room))):
        scores: dict[str, list[Figures]] = defaultdict(list)
        tiles = []
        for index, case in enumerate(found):
            with skipping_refusals():
                results = _redressed(case, rooms, np.random.default_rng([seed, index]))
                real = dino.tokens(case.wearer.figure.canvas)[1:]
                for name, result in results.items():
                    scores[name].append(_scores(case, result) | _feature_error(result, real, dino))
                skins += _skin(case.wearer.figure, results["all four"])
                shown = (
                    case.wearer.figure.canvas,
                    results["none"].picture.canvas,
                    results["all four"].picture.canvas,
                )
                tiles += [(case.name, Image.fromarray(picture).resize(TILE)) for picture in shown]
        save_pages(tiles[:54], out, source.replace("street", "redressed"), 6, 3)
        table |= {f"{source}, {name}": _means(rows) for name, rows in scores.items()}
    skins.sort(key=lambda row: row["face_lightness"])
    count = max(1, round(ENDS * len(skins)))
    return table | (
        {"darkest skin": _means(skins[:count]), "lightest skin": _means(skins[-count:])} if skins else {}
    )


def _studio(data: Path, room: FittingRoom) -> Iterator[PairCase]:
    for folder in cases(data, "pairs"):
        with skipping_refusals():
            wearer, top = room.person(folder / "person.jpg"), room.garment(folder / "garment.jpg", "top")
            if worn := wearer.attire.upper or wearer.attire.coat:
                yield PairCase(folder.name, wearer, [top], worn.mask)


def _street(data: Path, room: FittingRoom) -> Iterator[PairCase]:
    for row in rows(data, "people", "test") if (data / "people").is_dir() else ():
        with skipping_refusals():
            wearer = room.person(row.path)
            if lifted := read_in_place(wearer, room.perceiver):
                worn = np.logical_or.reduce([placed(*pair, wearer.figure.labels) for pair in lifted])
                yield PairCase(row.name, wearer, [garment for garment, _ in lifted], worn)


def _redressed(case: PairCase, rooms: dict[str, FittingRoom], rng: np.random.Generator) -> dict[str, Result]:
    figure, categories = case.wearer.figure, tuple(garment.category for garment in case.garments)
    person = occluded(replace(figure, box=Box(0, 0, *size_of(figure.canvas))), categories, rng)
    plan = plan_as_worn(person, [(garment, as_worn(case.wearer)) for garment in case.garments])
    return {name: room.render(person, plan, categories, {}) for name, room in rooms.items()}


def _scores(case: PairCase, result: Result) -> Figures:
    """The garments' IoU, and mean errors in 8-bit levels on them and on the made-up pixels beside them."""
    shown = np.logical_or.reduce(result.masks)
    error = cv2.absdiff(result.picture.canvas, case.wearer.figure.canvas).mean(2)
    both, beside = shown & case.worn, result.picture.repainted & ~shown
    return {
        "outline_iou": both.sum() / (shown | case.worn).sum(),
        "fabric_error": error[both].sum() / max(1, both.sum()),
        "made_up_error": error[beside].sum() / max(1, beside.sum()),
    }


def _feature_error(result: Result, real: Tensor, dino: Dino) -> Figures:
    made = dino.tokens(result.picture.canvas)[1:]
    return {"feature_error": float(100 * (1 - F.cosine_similarity(made, real)).mean())}


def _skin(real: Figure, result: Result) -> list[Figures]:
    """The mean Lab colour of made-up skin against that of the real skin that it stands for."""
    picture, cm = result.picture, result.person.body.cm
    bare = grown((real.labels == Label.SKIN) & picture.skin & picture.repainted, -0.6 * cm)
    face = result.person.face & (real.labels == Label.SKIN)
    if bare.sum() < LEAST_SKIN * cm**2 or not face.any():
        return []
    made, true, own = (
        cv2.cvtColor(pixels[None] / np.float32(255), cv2.COLOR_RGB2Lab)[0].mean(0)
        for pixels in (picture.canvas[bare], real.canvas[bare], real.canvas[face])
    )
    return [
        {
            "face_lightness": own[0],
            "lighter_by": made[0] - true[0],
            "delta_e": float(np.linalg.norm(made - true)),
        }
    ]


def _means(rows: list[Figures]) -> Figures:
    return {"photos": len(rows)} | {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
