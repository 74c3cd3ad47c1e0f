"""Samples for the regressor: a first guess beside how it is really worn.

A sample holds one view. Each garment's arrays are named `0/…`, `1/…` and so on.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from pipeline.core.geometry import length
from pipeline.errors import InputError
from pipeline.networks.regressor import Question, ask
from pipeline.networks.tryon import Networks
from pipeline.outfit.fit import fit_outfit
from pipeline.research.occlusion import occluded, plan_as_worn
from training.cache import Batch, Sample, fill_cache
from training.sources import Sources, View
from training.targets import true_moves

WORST_GUESS = 6.5
"""Centimetres. A pair whose median point misses by more was misread."""
LIFTED = 0.6
"""The share of the street photos whose garments are lifted."""


def samples(sources: Sources) -> dict[str, list[Path]]:
    views: dict[str, tuple[int, Callable[[int], View | None]]] = {
        "studio": (len(sources.studio), sources.studio_view),
        "street": (round(LIFTED * len(sources.street)), sources.street_view),
        "viton": (len(sources.viton), sources.viton_view),
    }
    cache, seed = sources.args.cache, sources.args.seed
    return {
        name: fill_cache(cache / f"pairs_{name}", count, partial(_sample, read), seed)
        for name, (count, read) in views.items()
    }


def garment_in(path: Path) -> Batch:
    """The arrays of one of a sample's garments, at random."""
    sample = torch.load(path, mmap=True)
    return part_of(sample, str(int(torch.randint(int(sample["garments"]), ()))))


def part_of(sample: Batch, part: str) -> Batch:
    return {name.partition("/")[2]: value for name, value in sample.items() if name.startswith(f"{part}/")}


def _sample(read: Callable[[int], View | None], index: int, rng: np.random.Generator) -> Sample:
    view = read(index)
    if view is None or not view.pairs:
        return {}
    pairs = {pair.garment.category: pair for pair in view.pairs}
    person = occluded(view.figure, list(pairs), rng)
    try:
        plan = plan_as_worn(person, [(pair.garment, pair.wear) for pair in view.pairs])
    except InputError:
        return {}
    guesses, sample = fit_outfit(person, plan, Networks()), {"garments": np.array(len(pairs))}
    for number, (name, pair) in enumerate(pairs.items()):
        wear, guess = plan.wears[name], guesses[name]
        moves, known = true_moves(pair, guess, person.body, view.figure.labels)
        if np.median(length(moves)[moves.any(1)] if moves.any() else np.inf) > WORST_GUESS:
            return {}
        asked = dict(zip(Question._fields, ask(pair.garment, guess, person.body, wear), strict=True))
        asked |= {"moves": moves.astype(np.float32), "known": known & asked["axes"].any(2)}
        sample |= {f"{number}/{field}": value for field, value in asked.items()}
    return sample
