"""Measure sizing on clothed studio bodies: estimates, advice and drawn lengths."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pipeline.core.geometry import arc_lengths
from pipeline.examples import find_examples
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import SIDES
from pipeline.room import FittingRoom
from pipeline.sizing.measuring import GIRTHS
from studio.figures.bodies import build_body
from studio.sizes.bodies import random_figure, true_measurements
from studio.sizes.charts import NAMES, chart_by, true_sizes
from studio.sizes.snapshot import snapshot

GARMENTS = {"chest": "breton-top", "waist": "blue-jeans"}
Scores = Iterator[tuple[str, float]]


class StudioSitter(NamedTuple):
    person: Person
    """Analysed from their picture and height alone."""
    truth: dict[str, float]
    cm: float
    """The picture's true pixels to a centimetre."""


def sitters(room: FittingRoom, seed: int, count: int) -> Iterator[StudioSitter]:
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        figure = random_figure(rng)
        body = build_body(figure)
        truth, shot = true_measurements(body), snapshot(body, figure, rng)
        yield StudioSitter(room.person(shot.photo, {"height": truth["height"]}), truth, shot.cm)


def estimates(sitter: StudioSitter) -> Scores:
    assert sitter.person.measured
    for name in (*GIRTHS, "inseam"):
        error = abs(sitter.person.measurements[name] - sitter.truth[name])
        yield f"{name}: error, cm", error
        yield f"{name}: within its stated doubt", error <= sitter.person.measured.doubts[name]
        if name in GIRTHS:
            yield "all girths: error, cm", error


def advice(room: FittingRoom, sitter: StudioSitter, garments: dict[str, Garment]) -> Scores:
    typed = sitter.person.with_measurements(sitter.truth)
    for girth, garment in garments.items():
        garment, true = (
            garment.with_chart(chart_by(girth, lengths=False)),
            true_sizes(girth, sitter.truth[girth]),
        )
        found, kind = room.advise_size(sitter.person, garment), garment.category
        yield f"{kind}: true size, from the photo", found.best in (true or [None])
        yield (
            f"{kind}: true size named, from the photo",
            any(size in true for size in (found.best, *found.between)),
        )
        yield f"{kind}: two sizes named, from the photo", bool(found.between)
        yield f"{kind}: true size, typed", room.advise_size(typed, garment).best in (true or [None])


def drawn(room: FittingRoom, sitter: StudioSitter, garments: dict[str, Garment], size: str) -> Scores:
    """Each length as it is seen in the finished picture, at the picture's true scale, against the chart's."""
    worn = [garment.with_chart(chart_by(girth, lengths=True)) for girth, garment in garments.items()]
    wanted = {
        place: span.middle for one in worn if one.chart for place, span in one.chart.sizes[size].items()
    }
    top, trousers = room.dress(sitter.person, worn, sizes={one.category: size for one in worn}).points
    lines = {
        "length": [[(0, top[f"{side}_{name}"][1]) for name in ("neck", "hem")] for side in SIDES],
        "sleeve": [
            [top[f"{side}_{name}"] for name in ("shoulder", "arm_outer", "elbow_outer", "cuff_outer")]
            for side in SIDES
        ],
        "inseam": [[trousers["crotch"], trousers[f"{side}_leg_inner"]] for side in SIDES],
    }
    for place, pair in lines.items():
        error = np.mean([arc_lengths(np.array(line))[-1] for line in pair]) / sitter.cm - wanted[place]
        yield f"drawn {place}: error, cm", abs(error)
        yield f"drawn {place}: too long by, cm", error
        yield f"drawn {place}: within 2 cm", abs(error) <= 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=60)
    args, room, scores = parser.parse_args(), FittingRoom("cpu"), defaultdict(list)
    photos = {example.path.stem: example.path for example in find_examples().garments}
    garments = {girth: room.garment(photos[name]) for girth, name in GARMENTS.items()}
    for index, sitter in enumerate(sitters(room, args.seed, args.count)):
        size = NAMES[index % len(NAMES)]
        for name, score in (
            *estimates(sitter),
            *advice(room, sitter, garments),
            *drawn(room, sitter, garments, size),
        ):
            scores[name].append(float(score))
    means = {name: round(float(np.mean(values)), 2) for name, values in scores.items()}
    worst = {f"{name}, at worst": round(max(values), 1) for name, values in scores.items() if "error" in name}
    print(json.dumps(means | worst, indent=2, sort_keys=True))


if __name__ == "__main__":
    main()
