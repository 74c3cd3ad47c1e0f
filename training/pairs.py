"""Samples for the regressor, the layout generator and the warper: a first guess beside how it is really worn.

A sample holds one view. Its layout arrays are named `layout/…`, and each garment's `0/…`, `1/…` and so on.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from scipy.interpolate import griddata

from pipeline.core.arrays import Array
from pipeline.core.geometry import length
from pipeline.core.masks import grown
from pipeline.core.tensors import to_picture
from pipeline.errors import InputError
from pipeline.networks.flow import Field, flow_planes
from pipeline.networks.generator import KIND_OF_LABEL, Kind, working_size
from pipeline.networks.layout_generator import layout_planes
from pipeline.networks.regressor import Question, ask
from pipeline.networks.tryon import Networks
from pipeline.outfit.drape import Drape
from pipeline.outfit.finish import Draft, small_guess
from pipeline.outfit.fit import fit_outfit
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import composite
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.points import CATEGORIES, NAMES
from pipeline.research.occlusion import occluded, placed, plan_as_worn
from studio.views import fronts
from training.cache import Batch, Sample, fill_cache
from training.sources import Pair, Sources, View
from training.targets import true_moves

WORST_GUESS, FURTHEST_FLOW = 6.5, 5.0
"""Centimetres. A pair whose median point misses by more was misread; no fabric flows further."""
DETAIL = 6
"""Pixels of the pictures to each cell of the flow."""
LIFTED = 0.6
"""The share of the street photos whose garments are lifted."""
CPU = torch.device("cpu")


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
    """As in the paper, the layout generator and the warper are given the true points."""
    view = read(index)
    if view is None or not view.pairs:
        return {}
    pairs = {pair.garment.category: pair for pair in view.pairs}
    person = occluded(view.figure, list(pairs), rng)
    try:
        plan = plan_as_worn(person, [(pair.garment, pair.wear) for pair in view.pairs])
    except InputError:
        return {}
    guesses, wears, asked = fit_outfit(person, plan, Networks()), {}, {}
    for name, pair in pairs.items():
        wear, guess = plan.wears[name], guesses[name]
        moves, known = true_moves(pair, guess, person.body, view.figure.labels)
        if np.median(length(moves)[moves.any(1)] if moves.any() else np.inf) > WORST_GUESS:
            return {}
        question = dict(zip(Question._fields, ask(pair.garment, guess, person.body, wear), strict=True))
        asked[name] = question | {"moves": moves.astype(np.float32), "known": known & question["axes"].any(2)}
        offsets = moves * person.body.cm / person.body.unit
        wears[name] = replace(wear, offsets=dict(zip(NAMES, map(tuple, offsets), strict=True)))
    plan = replace(plan, wears=plan.wears | wears)
    outfit = Outfit(person, plan, fit_outfit(person, plan, Networks()))
    draft, _, owners = composite(outfit, CPU)
    parts = {"layout": _layout(view, outfit, draft)}
    for number, (name, pair) in enumerate(pairs.items()):
        parts[str(number)] = asked[name] | _warp(view, pair, outfit, draft, owners)
    named = {f"{part}/{name}": value for part, sample in parts.items() for name, value in sample.items()}
    return named | {"garments": np.array(len(pairs))}


def _true_kinds(view: View, outfit: Outfit) -> Array:
    labels = view.figure.labels
    kinds = cv2.LUT(labels, KIND_OF_LABEL)
    new = any_of(labels, *CLOTHES) & ~np.logical_or.reduce(
        [
            np.zeros(labels.shape, bool),
            *(piece.mask for pieces in outfit.plan.kept.values() for piece in pieces),
        ]
    )
    return np.where(new, np.uint8(Kind.FABRIC), kinds)


def _layout(view: View, outfit: Outfit, draft: Draft) -> Sample:
    body = outfit.person.body
    guess, layout = small_guess(draft, outfit.person, working_size(draft.box, body.cm))
    planes = to_picture(layout_planes(layout, guess.painted + guess.fabric, draft.points, body, draft.box)[0])
    kinds = _true_kinds(view, outfit)[draft.box.slices]
    return {
        "planes": planes,
        "kinds": cv2.resize(kinds, planes.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT),
    }


def _warp(view: View, pair: Pair, outfit: Outfit, draft: Draft, owners: Array) -> Sample:
    """The warper's planes and true flow, and pictures on a grid `DETAIL` times as fine."""
    person, category, labels = outfit.person, pair.garment.category, view.figure.labels
    drape = outfit.drapes[category]
    field = Field.over(drape, person.body.cm)
    guess, layout = small_guess(draft, person, draft.box.size)
    worn = (
        any_of(labels, Label[category.upper()])
        if pair.corner is None
        else placed(pair.garment, pair.corner, labels)
    )
    judged = ~grown(person.front, 1) & (worn | (labels == Label.BACKGROUND) | (labels == Label.SKIN))
    of_photo = np.dstack(
        [
            view.figure.canvas,
            *(mask * np.uint8(255) for mask in (owners == 1 + CATEGORIES.index(category), worn, judged)),
        ]
    )
    of_draft = to_picture(
        torch.cat(
            [guess.picture, guess.fabric, guess.painted, layout[:, : Kind.OTHER], guess.skeleton], dim=1
        )[0]
    )
    return {
        "planes": flow_planes(drape, person.body, pair.garment.cm, field).astype(np.float16),
        "flow": _true_flow(pair, drape, field, person.body.cm),
        "pictures": np.dstack(
            [_on_grid(of_draft, draft.box.corner, field), _on_grid(of_photo, np.zeros(2), field)]
        ),
    }


def _on_grid(planes: Array, corner: Array, field: Field) -> Array:
    size = (DETAIL * field.size[0], DETAIL * field.size[1])
    matrix = np.column_stack([np.diag(np.divide(size, field.box.size)), field.box.to_cut(corner, size)])
    return np.dstack([cv2.warpAffine(plane, matrix, size) for plane in cv2.split(planes)])


def _true_flow(pair: Pair, drape: Drape, field: Field, cm: float) -> Array:
    """`(H, W, 3)`: the mean centimetres from guessed to true place, and 1 where that is known.

    It is not for a lifted garment, whose picture has already been wrapped round a body once.
    """
    sums = np.zeros((field.size[1], field.size[0], 3), np.float32)
    for panel, sheet, shown in fronts(drape):
        if panel not in pair.landings or not len(shown):
            continue
        truth = griddata(*pair.landings[panel], sheet.source[shown])
        flow = (truth - sheet.target[shown]) / cm
        sound = length(np.nan_to_num(flow, nan=FURTHEST_FLOW)) < FURTHEST_FLOW
        x, y = (
            field.box.to_cut(sheet.target[shown][sound], field.size)
            .round()
            .astype(int)
            .clip(0, np.array(field.size) - 1)
            .T
        )
        np.add.at(sums, (y, x), np.column_stack([flow[sound], np.ones(sound.sum())]))
    return sums / np.maximum(sums[..., 2:], 1)
