"""Real photos made to look like first guesses, by the app's own painter and filler."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.body.outline import Body
from pipeline.body.zones import Zones
from pipeline.core.arrays import Array, Size, resize, size_of
from pipeline.core.geometry import Box, polygon, ramp
from pipeline.core.masks import blurred, distance_to, grown, islands, opened
from pipeline.networks.generator import SHEEN
from pipeline.outfit.picture import SHADOW_DEPTH, SHADOW_DROP, SHADOW_WIDTH
from pipeline.outfit.removal import FEATHER, INTO_SKIN
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.flesh import body_depths
from pipeline.paint.skin import paint_skin
from pipeline.paint.sprites import blend, box_around
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import LUMA, read_light
from pipeline.person import empty_plate
from pipeline.research.occlusion import old_clothes, wobble
from training.augment import plain_backdrop

TONE_ERROR = 0.06
ROUNDED_OVER = 9.0
"""Centimetres from a garment's outline."""
PLAIN = {"colour": 0.045, "grain": 0.075, "range": 1.2}
"""A garment that varies less than this, in natural logarithms, shows only its shading."""


@dataclass(frozen=True)
class Degraded:
    guess: Array
    truth: Array
    painted: Array
    fabric: Array
    """The pixels that stand for a new garment."""
    graded: Array
    """Those of them whose true shading is known."""

    @staticmethod
    def untouched(photo: Array) -> "Degraded":
        nothing = np.zeros(photo.shape[:2], bool)
        return Degraded(photo, photo, nothing, nothing, nothing)


def redressed(figure: Figure, body: Body, zones: Zones, rng: np.random.Generator) -> Degraded:
    """The photo as if its clothes had just replaced `old_clothes`: skin and background are made up."""
    photo, labels, cm = figure.canvas, figure.labels, body.cm
    old = old_clothes(labels, body, zones, rng)
    before = replace(
        figure, canvas=_with_scraps(photo, old, cm, rng), labels=np.where(old, np.uint8(Label.TOP), labels)
    )
    under = _bare(before, labels, body, zones, rng)
    gap = distance_to(old)
    share = np.where(labels == Label.SKIN, ramp(gap, INTO_SKIN[1] * cm, INTO_SKIN[0] * cm), gap < 1.6 * cm)
    share[(labels > Label.SKIN) | (labels == Label.HAIR) | polygon(body.head, size_of(labels))] = 0
    share = np.maximum(blurred(share, max(0.7, FEATHER * cm)), old)
    guess, fabric = blend(before.canvas, under, share), any_of(labels, *CLOTHES)
    guess = _shaded(guess, 1 - _shadow(fabric, cm) * (labels == Label.SKIN))
    guess = _toned(guess, photo, share * (labels == Label.SKIN), rng)
    guess = blend(guess, photo, ramp(blurred(fabric, 0.7), 0.1, 0.9))
    return Degraded(guess, photo, (share > 0.5) & ~fabric, fabric, np.zeros_like(fabric))


def _toned(guess: Array, photo: Array, painted: Array, rng: np.random.Generator) -> Array:
    """Each patch of painted skin a little off its true mean colour, either way.

    Otherwise the generator learns how the street's light falls, and lightens everyone's chest.
    """
    numbers, areas = islands(painted > 0.3)
    sums = [
        np.array([np.bincount(numbers.ravel(), plane.ravel()) for plane in cv2.split(picture)]).T
        for picture in (guess, photo)
    ]
    off = rng.normal(0, TONE_ERROR, (len(areas), 1)) + rng.normal(0, 0.25 * TONE_ERROR, (len(areas), 3))
    gains = ((sums[1] + 1) / (sums[0] + 1) * np.exp(off)).clip(0.4, 2.5).astype(np.float32)
    gains[0] = 1
    return blend(
        guess,
        cv2.multiply(guess, gains[cv2.dilate(numbers.astype(np.uint16), np.ones((3, 3)))], dtype=cv2.CV_8U),
        blurred(painted, 0.6),
    )


def on_a_backdrop(figure: Figure, rng: np.random.Generator) -> Figure:
    """The person as if photographed in a studio."""
    alpha = ramp(blurred(figure.labels > 0, 0.9), 0.4, 0.95)
    return replace(figure, canvas=blend(plain_backdrop(rng, size_of(figure.labels)), figure.canvas, alpha))


def _with_scraps(photo: Array, old: Array, cm: float, rng: np.random.Generator) -> Array:
    """The old clothes in a plain colour, which in places reaches past their labels."""
    reach = (0.45 * wobble(rng, size_of(old), 6 * cm) + 0.05) * cm
    colour = np.full_like(photo, (rng.uniform(0, 255) + rng.normal(0, 35, 3)).clip(0, 255))
    return blend(photo, colour, blurred(distance_to(old) <= reach.clip(0), 0.7))


def _bare(before: Figure, labels: Array, body: Body, zones: Zones, rng: np.random.Generator) -> Array:
    """Painted skin on the filled background, cut roughly to the real skin's outline."""
    skin = paint_skin(before, body, zones, read_light(before.canvas, labels, body), body_depths(body.form))
    colours, drawn = np.zeros_like(before.canvas), np.zeros(labels.shape, bool)
    sprites = (*skin.legs, skin.trunk, *skin.arms.values())
    for sprite in sprites:
        cv2.copyTo(sprite.colours, (sprite.alpha > 0).view(np.uint8), colours[sprite.box.slices])
        sprite.cover(drawn)
    colours = spread(colours, drawn, 4).astype(np.uint8)
    for sprite in sprites:
        sprite.paste(colours)
    rough = blurred(labels == Label.SKIN, 0.5 * body.cm) + 0.08 * wobble(rng, size_of(labels), 5 * body.cm)
    edge = 0.55 / body.cm * 1.6
    return blend(
        empty_plate(before.canvas, before.labels, body), colours, ramp(rough, 0.45 - edge, 0.45 + edge)
    )


def refilled(degraded: Degraded, labels: Array, holes: Array, cm: float) -> Degraded:
    """`holes` filled class by class, as where hair has gone or a kept garment is continued."""
    holes = holes & ~degraded.fabric
    guess, present = degraded.guess, np.unique(labels[holes])
    for label in present:
        own = labels == label
        filled = fill_holes(degraded.guess, grown(own, -2) & ~holes, grown(own, 2) & holes, 9 * cm)
        guess = blend(guess, filled, ramp(blurred(own, max(1, 0.25 * cm)), 0.2, 0.6) * holes)
    return replace(degraded, guess=guess, painted=degraded.painted | holes)


def blobs(where: Array, cm: float, rng: np.random.Generator) -> Array:
    """Patches, often as long and narrow as locks of hair."""
    width, height = size_of(where)
    tall = rng.choice([1, 3])
    noise = resize(wobble(rng, (width, height // tall), rng.uniform(5, 10) * cm), (width, height))
    return opened(noise > rng.uniform(0.1, 0.7), 0.5 * cm) & where


def plain_shading(photo: Array, mask: Array, cm: float) -> Array | None:
    """The shading of a garment that is all one colour, with a median of 1."""
    inner = grown(mask, -0.8 * cm)
    if inner.sum() < 300 * cm**2:
        return None
    lifted = photo / np.float32(255) + SHEEN
    logs = np.log(lifted @ LUMA)
    middle, (low, high) = np.median(logs[inner]), np.percentile(logs[inner], [3, 97])
    variation = {
        "colour": (np.log(lifted[inner]) - logs[inner, None]).std(0).mean(),
        "grain": np.abs(logs - blurred(logs, 0.6 * cm))[inner].mean(),
        "range": high - low,
    }
    if not 0.22 < np.exp(middle) < 1.02 or any(variation[name] > most for name, most in PLAIN.items()):
        return None
    inside = grown(mask, -1)
    logs = np.where(inside, logs, spread(logs, inside, 2))
    return np.exp(blurred(logs - middle, 0.5).clip(-0.8, 0.4))


def reshaded(
    degraded: Degraded, labels: Array, mask: Array, albedo: Array, shading: Array, cm: float
) -> Degraded:
    """A garment of another `albedo`: truly shaded in the truth, and only made round in the guess."""
    simple = _roundness(mask, cm) * (1 - 0.6 * _shadow(any_of(labels, Label.HAIR, Label.BAG), cm))
    alpha = ramp(blurred(grown(mask, 1), 0.7), 0.1, 0.9)
    return replace(
        degraded,
        guess=blend(degraded.guess, _shaded(albedo, simple), alpha),
        truth=blend(degraded.truth, _shaded(albedo, shading), alpha),
        fabric=degraded.fabric | mask,
        graded=degraded.graded | mask,
    )


def swatch(photo: Array, mask: Array, size: Size, scale: float) -> Array:
    """Fabric from the middle of a flat garment, mirrored out to `size`."""
    depth = distance_to(~np.pad(mask, 1))[1:-1, 1:-1]
    box: Box = box_around(depth == depth.max(), 0.65 * depth.max())
    matrix = np.array([[scale, 0, 0], [0, scale, 0]], float)
    return cv2.warpAffine(
        blurred(photo[box.slices], 0.4 / scale), matrix, size, borderMode=cv2.BORDER_REFLECT
    ).astype(np.uint8)


def _roundness(mask: Array, cm: float) -> Array:
    """Brightness that falls off towards the outline, as round a tube."""
    outward = (1 - distance_to(~mask) / (ROUNDED_OVER * cm)).clip(0)
    return 1.04 - 0.09 * outward**2 - 0.13 * outward**6


def _shadow(mask: Array, cm: float) -> Array:
    return SHADOW_DEPTH * np.roll(blurred(mask, SHADOW_WIDTH * cm), round(SHADOW_DROP * cm), axis=0)


def _shaded(picture: Array, shading: Array) -> Array:
    lift = np.float32(255 * SHEEN)
    return (
        ((picture + lift) * shading[..., None].astype(np.float32) - lift + 0.5).clip(0, 255).astype(np.uint8)
    )
