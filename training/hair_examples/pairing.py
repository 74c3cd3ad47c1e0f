"""Pairs each face with the built-in cut that is nearest to the hair it wore, if that cut suits it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Array
from pipeline.hair.bare import own_hair
from pipeline.hair.choices import TEXTURES
from pipeline.hair.gallery import studio
from pipeline.hair.head import Head
from pipeline.hair.reading import read_hair
from pipeline.hair.search import face_distance
from pipeline.hair.shape import find_outline, shape_of
from pipeline.hair.style import Hairstyle, seen_matte
from pipeline.hair.suiting import why_it_suits
from pipeline.hair.upright import CELLS, grid, upright_view
from pipeline.perception.perceiver import Perceiver

FEWEST, MOST = 2, 4
"""Examples of one cut."""
ROUNDS, ALIKE = 6, 5.0
"""The cost of a face's distance from the cut's other wearers. Scattered examples would make the advice
change with every small change of a face."""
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


def sitters_of(heads: Iterable[Head], perceiver: Perceiver) -> list[ExampleSitter]:
    sitters = []
    for head in heads:
        hair, looks = upright_view(own_hair(head), head.mesh), read_hair(head, own_hair(head), perceiver)
        if abs(head.mesh.turn) < FRONTAL and hair.sum() > LEAST_HAIR * CELLS**2:
            seen = upright_view(np.ones_like(head.hair), head.mesh)
            vector = find_outline(head.mesh, head.labels).vector
            sitters.append(ExampleSitter(vector, hair, seen, looks.texture or "straight", looks.length))
    return sitters


def write_examples(sitters: Sequence[ExampleSitter], path: Path) -> None:
    cuts = list(studio().cuts.values())
    costs = np.array([_unlikeness(cut, sitters) for cut in cuts]).T
    suits = np.array([[bool(why_it_suits(cut, shape_of(one.vector))) for cut in cuts] for one in sitters])
    chosen, vectors = pair_up(costs, suits), np.array([one.vector for one in sitters])
    for _ in range(ROUNDS):
        middles = [vectors[[one for one in chosen if chosen[one] == cut]].mean(0) for cut in range(len(cuts))]
        chosen = pair_up(costs + ALIKE * face_distance(vectors[:, None], np.array(middles)), suits)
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


def _unlikeness(cut: Hairstyle, sitters: Sequence[ExampleSitter]) -> list[float]:
    """One less the overlap of the two mattes, and more for another texture or length."""
    assert isinstance(cut.pictures, tuple)
    hair, (y, x) = upright_view(seen_matte(*cut.pictures), cut.wearer.mesh), grid()
    weight = np.where((np.abs(x) < 0.4) & (np.abs(y[:, None] + 0.47) < 0.15), FOREHEAD, 1)
    return [
        float(
            np.sum(weight * one.seen * np.abs(hair - one.hair))
            / np.sum(weight * one.seen * np.maximum(hair, one.hair))
        )
        + TEXTURE * abs(TEXTURES.index(cut.texture) - TEXTURES.index(one.texture))  # type: ignore[arg-type]
        + LENGTH * (cut.length != one.length)
        for one in sitters
    ]
