"""Measure sizing on clothed studio bodies: estimates, advice and drawn lengths."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pipeline.core.geometry import arc_lengths
from pipeline.examples import find_examples
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.points import SIDES
from pipeline.room import FittingRoom
from pipeline.sizing.chart import chart_of
from pipeline.sizing.measuring import GIRTHS, evidence
from studio.figures.bodies import build_body
from studio.sizes.bodies import random_figure, true_measurements
from studio.sizes.charts import chart_by, random_size, true_sizes
from studio.sizes.snapshot import Snapshot, snapshot

GARMENTS = {"chest": "breton-top", "waist": "blue-jeans"}
CALIBRATION_SEED, CALIBRATION_COUNT = 0, 240
Scores = Iterator[tuple[str, float]]


class StudioSitter(NamedTuple):
    person: Person
    """Analysed from their picture and height alone."""
    truth: dict[str, float]
    shot: Snapshot


def sitters(room: FittingRoom, seed: int, count: int) -> Iterator[StudioSitter]:
    for index in range(count):
        rng = np.random.default_rng([seed, index])
        figure = random_figure(rng)
        body = build_body(figure)
        truth, shot = true_measurements(body), snapshot(body, figure, rng)
        yield StudioSitter(room.person(shot.photo, {"height": truth["height"]}), truth, shot)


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
            garment.with_chart(chart_by(girth)),
            true_sizes(girth, sitter.truth[girth]),
        )
        found, kind = room.advise_size(sitter.person, garment), garment.category
        yield f"{kind}: true size, from the photo", found.best in true
        yield (
            f"{kind}: true size named, from the photo",
            any(size in true for size in (found.best, *found.between)),
        )
        yield f"{kind}: two sizes named, from the photo", bool(found.between)
        yield f"{kind}: true size, typed", room.advise_size(typed, garment).best in true


def drawn(
    room: FittingRoom, sitter: StudioSitter, garments: dict[str, Garment], size: dict[str, float]
) -> Scores:
    """Each length in the finished picture, at its true scale, against the chart's."""
    charts = {"chest": {place: size[place] for place in ("chest", "length", "sleeve")}, "waist": size}
    worn = [garment.with_chart(chart_of({"M": charts[girth]})) for girth, garment in garments.items()]
    top, trousers = room.dress(sitter.person, worn, sizes={one.category: "M" for one in worn}).points
    lines: dict[str, list[Any]] = {
        "length": [[(0, top[f"{side}_{name}"][1]) for name in ("neck", "hem")] for side in SIDES],
        "sleeve": [
            [top[f"{side}_{name}"] for name in ("shoulder", "arm_outer", "elbow_outer", "cuff_outer")]
            for side in SIDES
        ],
        "inseam from the true crotch": [
            [sitter.shot.crotch, trousers[f"{side}_leg_inner"]] for side in SIDES
        ],
        "inseam": [[trousers["crotch"], trousers[f"{side}_leg_inner"]] for side in SIDES],
    }
    for place, pair in lines.items():
        pixels = float(np.mean([arc_lengths(np.array(line))[-1] for line in pair]))
        error = pixels / sitter.shot.cm - size[place.split()[0]]
        yield f"drawn {place}: error, cm", abs(error)
        yield f"drawn {place}: too long by, cm", error
        yield f"drawn {place}: within 2 cm", abs(error) <= 2


def weights(found: Iterable[StudioSitter]) -> dict[str, list[float]]:
    """By least squares."""
    rows, truths = defaultdict(list), defaultdict(list)
    for person, truth, _ in found:
        for name, values in evidence(person.body, person.figure.labels, truth["height"]).items():
            rows[name].append(values)
            truths[name].append(truth[name])
    return {name: np.linalg.lstsq(rows[name], truths[name], rcond=None)[0].round(3).tolist() for name in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument(
        "--calibrate", action="store_true", help="print the estimates' weights, from other bodies"
    )
    args, room, scores = parser.parse_args(), FittingRoom("cpu"), defaultdict(list)
    if args.calibrate:
        print(json.dumps(weights(sitters(room, CALIBRATION_SEED, CALIBRATION_COUNT))))
        return
    photos = {example.path.stem: example.path for example in find_examples().garments}
    garments = {girth: room.garment(photos[name]) for girth, name in GARMENTS.items()}
    for index, sitter in enumerate(sitters(room, args.seed, args.count)):
        size = random_size(sitter.truth, np.random.default_rng([args.seed, index, 1]))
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
