"""Where the try-on networks' examples come from: the studio, street photos, and a researcher's own pairs."""

import argparse
import json
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.cloth.wear import Wear
from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import Box
from pipeline.core.tensors import choose_device
from pipeline.errors import InputError
from pipeline.perception.figure import Figure
from pipeline.perception.garment import Garment, cut_garment
from pipeline.perception.lift import read_in_place
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.pose import Pose
from pipeline.perception.shop import read_garments
from pipeline.perception.tracing import trace_worn
from pipeline.person import describe_person
from pipeline.photos import read_photo
from pipeline.points import Points
from pipeline.research.data import PhotoRow, rows
from pipeline.research.occlusion import as_worn
from pipeline.research.viton import paired
from studio.stock import kept, kept_figure
from training.loop import command_line

STREET = 1000
"""How many of the street photos are used."""


@dataclass(frozen=True)
class Pair:
    """A garment, and what is known of how it is really worn."""

    garment: Garment
    wear: Wear
    points: Points = field(default_factory=dict)
    landings: dict[str, tuple[Array, Array]] = field(default_factory=dict)
    """By panel, places in the garment's picture and where they are seen on the canvas."""
    corner: Array | None = None
    """For a garment lifted off this very photo, where its picture starts on the canvas."""


@dataclass(frozen=True)
class View:
    figure: Figure
    pairs: list[Pair]


def options(description: str | None) -> argparse.Namespace:
    parser = command_line(description, needs_data=False)
    parser.add_argument("--studio", type=Path, help="the folder that studio.pairs wrote")
    parser.add_argument("--viton", type=Path, help="your own paired photos, in VITON-HD's folder layout")
    args = parser.parse_args()
    if not (args.data or args.studio or args.viton):
        parser.error("give at least one of --data, --studio and --viton")
    try:
        sources = Sources(args)
        if not (sources.street or sources.studio or sources.viton):
            parser.error("these folders hold nothing to train on; see docs/training.md for their layouts")
    except InputError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    return args


@dataclass
class Sources:
    args: argparse.Namespace

    @cached_property
    def perceiver(self) -> Perceiver:
        return Perceiver(choose_device(self.args.device))

    @cached_property
    def street(self) -> list[PhotoRow]:
        people = self.rows("people")
        order = np.random.default_rng(self.args.seed).permutation(len(people))
        return [people[index] for index in order[: round(STREET * self.args.scale)]]

    @cached_property
    def studio(self) -> list[Path]:
        return sorted((self.args.studio / "views").glob("*.npz")) if self.args.studio else []

    @cached_property
    def viton(self) -> list[tuple[Path, Path]]:
        return paired(self.args.viton, "train") if self.args.viton else []

    def rows(self, folder: str) -> list[PhotoRow]:
        return rows(self.args.data, folder, "train") if self.args.data else []

    def figure(self, path: Path, folder: str = "street") -> Figure | None:
        return kept_figure(self.args.cache / folder, path, self.perceiver)

    def street_view(self, index: int) -> View | None:
        """A street photo is its own pair: its garments are lifted off it."""
        path = self.street[index].path
        if (figure := self.figure(path)) is None:
            return None

        def lift() -> list[tuple[Any, ...]]:
            person = describe_person(figure.canvas, figure)
            wear = as_worn(person)
            return [
                (garment.outline, corner, wear) for garment, corner in read_in_place(person, self.perceiver)
            ]

        lifted = kept(self.args.cache / "lifted", path, lift) or []
        return View(
            figure,
            [
                Pair(cut_garment(outline, outline.parts > 0), wear, corner=corner)
                for outline, corner, wear in lifted
            ],
        )

    def studio_view(self, index: int) -> View:
        stored = np.load(self.studio[index])
        pairs = []
        for entry in json.loads(str(stored["meta"]))["garments"]:
            garment = cut_garment(
                *pickle.loads((self.args.studio / "garments" / entry["garment"]).read_bytes())
            )
            landings = {}
            for panel in (name for name in garment.panels if f"{garment.category}/{name}/seen" in stored):
                source, target, seen = (
                    stored[f"{garment.category}/{panel}/{name}"] for name in ("source", "target", "seen")
                )
                landings[panel] = source, np.where(seen[:, None], target, np.nan)
            points = {name: np.array(place[:2]) for name, place in entry["points"].items()}
            pairs.append(
                Pair(garment, Wear((float(entry["tucked"]),) * 4, float(entry["open"])), points, landings)
            )
        return View(studio_figure(stored), pairs)

    def viton_view(self, index: int) -> View | None:
        """The points are traced on the worn garment's outline."""
        photo, cloth = self.viton[index]
        if (figure := self.figure(photo, "viton")) is None:
            return None
        person = describe_person(figure.canvas, figure)
        with suppress(InputError):
            garment = next(read_garments(*read_photo(cloth), "top", self.perceiver))
            if worn := person.attire.upper:
                wear = as_worn(person)
                return View(figure, [Pair(garment, wear, trace_worn(person, "top", (worn,)).points)])
        return None


def studio_figure(stored: Any) -> Figure:
    photo = stored["photo"]
    pose = Pose(stored["joints"], stored["depth"], stored["visibility"])
    return Figure(Box(0, 0, *size_of(photo)), photo, stored["labels"], pose)
