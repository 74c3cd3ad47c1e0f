"""The layout generator's samples: real photos with other garments and hair laid over them.

Every edge that was laid on is known exactly, and the parser then makes its own mistakes on the result.
"""

from dataclasses import replace

import cv2
import numpy as np
import torch

from pipeline.body.posture import find_scale
from pipeline.core.arrays import Array, Pixels, size_of
from pipeline.core.geometry import Box
from pipeline.core.masks import blurred, grown
from pipeline.core.tensors import to_picture
from pipeline.errors import InputError
from pipeline.hair.dye import dyed
from pipeline.hair.gallery import studio
from pipeline.networks.generator import Kind
from pipeline.networks.layout_generator import CARRIED, FINEST, Stratum, contested, layout_planes
from pipeline.networks.tryon import Networks
from pipeline.outfit.fit import fit_outfit
from pipeline.outfit.look import make_look
from pipeline.outfit.outfit import Outfit
from pipeline.outfit.picture import BODY, PHOTO, composite
from pipeline.outfit.plan import plan_outfit
from pipeline.paint.sprites import blend
from pipeline.perception.figure import Figure, label_picture
from pipeline.perception.labels import Label
from pipeline.person import Person, describe_person
from studio.pairs import OUTFITS
from training import augment
from training.cache import Sample
from training.degrade import on_a_backdrop
from training.sources import Sources

CROP, CROPS = 96, 40
CLOSE_UPS, ON_BACKDROPS, WITH_HAIR, TUCKED = 0.55, 0.5, 0.7, 0.4
"""Shares of the samples."""
HAIR_INTEREST, MISTAKE_INTEREST = 3.0, 6.0
OWN_HAIR_DOUBT = 1.2
"""Centimetres round the edge of the person's own hair, whose true matte no one knows."""


def overlay(sources: Sources, index: int, rng: np.random.Generator) -> Sample:
    """Crops of `layout_planes`, then the true share of each `Stratum`, then where that is known."""
    figure = sources.anyone(index)
    if figure is None:
        return {}
    figure = _close_up(figure) if rng.random() < CLOSE_UPS else figure
    figure = on_a_backdrop(figure, rng) if rng.random() < ON_BACKDROPS else figure
    person = describe_person(figure.canvas, figure)
    try:
        picture, strata = _dressed(person, sources, rng)
    except InputError:
        return {}
    cm, own_hair = person.body.cm, figure.labels == Label.HAIR
    doubtful = grown(own_hair, OWN_HAIR_DOUBT * cm) & ~grown(own_hair, -OWN_HAIR_DOUBT * cm)
    known = ~doubtful & ~grown(strata == CARRIED, 0.5 * cm)
    truth = np.dstack([blurred(strata == stratum, 0.5) for stratum in Stratum])
    if rng.random() < WITH_HAIR:
        colours, alpha = _hanging_hair(person, rng)
        shadow = rng.uniform(0, 0.5) * np.roll(blurred(alpha, 0.7 * cm), round(0.6 * cm), axis=0)
        picture = blend(blend(picture, np.zeros_like(picture), shadow), colours, alpha)
        truth += (np.eye(len(Stratum), dtype=np.float32)[Stratum.HAIR] - truth) * alpha[..., None]
        known |= alpha > 0.9
    picture = augment.rephotographed(picture, rng)
    planes = layout_planes(picture, label_picture(picture, sources.perceiver), cm)
    parsed, near = np.split(planes[..., 3:] > 0, 2, axis=2)
    known &= contested(planes) & ((truth * near).sum(2) > 0.98)
    interest = known * (
        1 + HAIR_INTEREST * near[..., Stratum.HAIR] + MISTAKE_INTEREST * (1 - (truth * parsed).sum(2)).clip(0)
    )
    whole = np.dstack([planes, (255 * truth + 0.5).astype(np.uint8), known * np.uint8(255)])
    return {"crops": _crops(whole, interest, rng)} if known.any() else {}


def _close_up(figure: Figure) -> Figure:
    """Down to the knees, and enlarged before it is dressed, so that the clothes are as sharp as a shop's."""
    scale = 0.95 * FINEST / find_scale(figure.pose, len(figure.labels))
    box = Box(0, 0, figure.labels.shape[1], round(figure.pose.between("knee")[1])).within(
        size_of(figure.labels)
    )
    size = round(scale * box.size[0]), round(scale * box.size[1])
    hands = {side: box.to_cut(joints, size) for side, joints in figure.pose.hands.items()}
    return Figure(
        Box(0, 0, *size),
        cv2.resize(figure.canvas[box.slices], size, interpolation=cv2.INTER_CUBIC),
        cv2.medianBlur(cv2.resize(figure.labels[box.slices], size, interpolation=cv2.INTER_NEAREST_EXACT), 5),
        replace(figure.pose, joints=box.to_cut(figure.pose.joints, size), hands=hands),
    )


def _dressed(person: Person, sources: Sources, rng: np.random.Generator) -> tuple[Pixels, Array]:
    """The person in a random outfit, and each pixel's `Stratum`."""
    categories = OUTFITS[rng.integers(len(OUTFITS))]
    styles = ["full-tuck"] * ("top" in categories and rng.random() < TUCKED)
    garments = [sources.garment(category, rng) for category in categories]
    plan = plan_outfit(person, garments, make_look(None, styles, None))
    outfit = Outfit(person, plan, fit_outfit(person, plan, Networks()))
    draft, cleared, owners = composite(outfit, torch.device("cpu"))
    picture, strata = cleared.picture.copy(), np.full_like(owners, CARRIED)
    picture[draft.box.slices] = to_picture(draft.picture[0])
    for kind in (Kind.BACKGROUND, Kind.HAIR, Kind.SKIN):
        strata[cleared.kinds == kind] = Stratum[kind.name]
    strata[(owners != PHOTO) & (owners != BODY)] = Stratum.CLOTHES
    return picture, strata


def _hanging_hair(person: Person, rng: np.random.Generator) -> tuple[Pixels, Array]:
    """A rendered long cut on their head, in about their own colour, and its exact matte."""
    cuts = [cut for cut in studio().cuts.values() if cut.length == "long"]
    cut, figure = cuts[rng.integers(len(cuts))], person.figure
    layer, mesh, own = cut.layers()[0], cut.wearer.mesh, figure.canvas[figure.labels == Label.HAIR]
    colour = np.median(own, axis=0) if len(own) else np.array([70, 50, 40])
    pixels = np.dstack(
        [dyed(layer.pixels[..., :3], (colour * rng.uniform(0.7, 1.5)).clip(8, 235)), layer.pixels[..., 3]]
    )
    scale = person.body.cm / mesh.cm * rng.uniform(0.95, 1.3)
    matrix = augment.view(np.zeros(2), scale, rng.normal(0, 5), (1, 1), mirror=rng.random() < 0.5)
    middle = mesh.points[:, :2].mean(0) - layer.box.corner
    matrix[:, 2] = figure.pose["nose"] + (0, rng.uniform(0, 5) * person.body.cm) - matrix[:, :2] @ middle
    placed = augment.seen(pixels, matrix, size_of(figure.labels), cv2.BORDER_CONSTANT)
    return np.ascontiguousarray(placed[..., :3]), placed[..., 3] / np.float32(255)


def _crops(planes: Array, interest: Array, rng: np.random.Generator) -> Array:
    chances = interest.ravel().astype(float)
    rows, columns = np.divmod(rng.choice(len(chances), CROPS, p=chances / chances.sum()), planes.shape[1])
    padded = np.pad(planes, [(CROP // 2,) * 2] * 2 + [(0, 0)], "reflect")
    return np.array([padded[y : y + CROP, x : x + CROP] for y, x in zip(rows, columns, strict=True)])
