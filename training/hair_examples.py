"""Pairs the faces of the training portraits with the built-in cuts. Only numbers are written.

python -m training.hair_examples --data DATA
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.tensors import choose_device
from pipeline.errors import InputError
from pipeline.hair.attributes import CELLS, VIEW, estimate_attributes, upright_view
from pipeline.hair.bare import own_hair
from pipeline.hair.choices import TEXTURES
from pipeline.hair.gallery import INDEX, built_in_folder, studio
from pipeline.hair.head import Head, check_uncovered, find_head
from pipeline.hair.mesh import FaceFinder
from pipeline.hair.shape import find_outline, shape_of
from pipeline.hair.style import Hairstyle, read_rgba
from pipeline.hair.suiting import why_it_suits
from pipeline.perception.perceiver import Perceiver
from pipeline.research.data import rows

FEWEST, MOST = 2, 4
"""Examples of one cut."""
FRONTAL = 15
"""Degrees of turn."""
LEAST_HAIR = 0.1
"""Square face widths."""
FOREHEAD, TEXTURE, LENGTH = 3.0, 0.06, 0.15
"""The weight of the forehead in an overlap; the costs of a step in texture, and of another length."""


@dataclass(frozen=True, eq=False)
class ExampleSitter:
    vector: Array
    hair: Array
    """In the upright view."""
    seen: Array
    """Which of that view is in the photo."""
    texture: str
    length: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=built_in_folder() / INDEX)
    args = parser.parse_args()
    write_examples(sitters_of(_heads(args.data)), args.output)


def sitters_of(heads: Iterable[Head]) -> list[ExampleSitter]:
    sitters = []
    for head in heads:
        hair, looks = upright_view(own_hair(head), head.mesh), estimate_attributes(head)
        if abs(head.mesh.turn) < FRONTAL and hair.sum() > LEAST_HAIR * CELLS**2:
            seen = upright_view(np.ones_like(head.hair), head.mesh)
            vector = find_outline(head.mesh, head.labels).vector
            sitters.append(ExampleSitter(vector, hair, seen, looks["texture"], looks["length"]))
    return sitters


def write_examples(sitters: Sequence[ExampleSitter], path: Path) -> None:
    cuts = list(studio().cuts.values())
    costs = np.array([_unlikeness(cut, sitters) for cut in cuts]).T
    suits = np.array([[bool(why_it_suits(cut, shape_of(one.vector))) for cut in cuts] for one in sitters])
    chosen = pair_up(costs, suits)
    lines = [
        json.dumps({"cut": cuts[cut].id, "vector": sitters[sitter].vector.round(4).tolist()})
        for sitter, cut in sorted(chosen.items(), key=lambda pair: pair[1])
    ]
    path.write_text('{"version": 1, "examples": [\n' + ",\n".join(lines) + "\n]}\n")
    nearest = sum(costs[sitter].argmin() == cut for sitter, cut in chosen.items())
    print(f"{len(chosen)} examples of {len(set(chosen.values()))} cuts, from {len(sitters)} people.")
    print(f"In {nearest} the cut is the nearest to the person's hair.")


def pair_up(costs: Array, suits: Array) -> dict[int, int]:
    """Each sitter's cut, by number, from `(sitters, cuts)` tables.

    A sitter takes the nearest cut, or none if it does not suit them or has enough closer wearers. A cut that
    is left with too few then takes the nearest of the remaining sitters whom it suits.
    """
    chosen: dict[int, int] = {}
    counts = np.zeros(costs.shape[1], int)
    order = np.column_stack(np.unravel_index(np.argsort(costs, axis=None, kind="stable"), costs.shape))
    for limit, only_nearest in ((MOST, True), (FEWEST, False)):
        for sitter, cut in order.tolist():
            wanted = counts[cut] < limit and (not only_nearest or cut == costs[sitter].argmin())
            if wanted and suits[sitter, cut] and sitter not in chosen:
                chosen[sitter] = cut
                counts[cut] += 1
    return chosen


def _heads(data: Path) -> Iterator[Head]:
    """One photo of each person."""
    perceiver, finder = Perceiver(choose_device()), FaceFinder()
    for row in {row.fields["person"]: row for row in reversed(rows(data, "portraits", "train"))}.values():
        try:
            head = find_head(row.photo(), finder, perceiver)
            check_uncovered(head)
        except InputError:
            continue
        yield head


def _unlikeness(cut: Hairstyle, sitters: Sequence[ExampleSitter]) -> list[float]:
    """One less the overlap of the two mattes, and more for another texture or length."""
    assert isinstance(cut.pictures, tuple)
    front, back, body = (
        read_rgba(path)[..., 3] / np.float32(255)
        for path in (*cut.pictures, cut.pictures[0].with_name("head.png"))
    )
    hair = upright_view(np.maximum(front, back * (1 - body)), cut.wearer.mesh)
    y, x = np.mgrid[: hair.shape[0], : hair.shape[1]] / CELLS + VIEW[0, ::-1, None, None]
    weight = np.where((np.abs(x) < 0.4) & (np.abs(y + 0.47) < 0.15), FOREHEAD, 1)
    return [
        float(
            np.sum(weight * one.seen * np.abs(hair - one.hair))
            / np.sum(weight * one.seen * np.maximum(hair, one.hair))
        )
        + TEXTURE * abs(TEXTURES.index(cut.texture) - TEXTURES.index(one.texture))  # type: ignore[arg-type]
        + LENGTH * (cut.length != one.length)
        for one in sitters
    ]


if __name__ == "__main__":
    main()
