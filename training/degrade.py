"""Real photos made to look like first guesses, by the app's own painter and filler."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.body.outline import Body
from pipeline.body.zones import Zones
from pipeline.core.arrays import Array, Size, resize, size_of
from pipeline.core.geometry import Box, mix, polygon, ramp
from pipeline.core.masks import blurred, distance_to, grown, opened
from pipeline.networks.generator import SHEEN
from pipeline.outfit.picture import SHADOW_DEPTH, SHADOW_DROP, SHADOW_WIDTH
from pipeline.outfit.removal import FEATHER, INTO_SKIN
from pipeline.paint.complexion import WARMTH
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.flesh import body_depths
from pipeline.paint.skin import paint_skin
from pipeline.paint.sprites import blend, box_around
from pipeline.perception.figure import Figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import LUMA, Light, read_light
from pipeline.person import HALO, empty_plate
from pipeline.research.occlusion import old_clothes, wobble
from training.augment import plain_backdrop

EDGE = 1.5
"""The pixels by which a label's edge may be off."""
WIDEST_RELIEF, MOST_RELIEF = 1.6, 0.25
"""Centimetres, and a share of the brightness: of skin's creases, bones and contact shadows."""
ROUNDED_OVER, WIDEST_FOLD, SOFTENED = 9.0, 4.0, (0.3, 0.55)
"""Centimetres: from a garment's outline; of the shading that counts as folds; of the guess's blur."""
PLAIN = {"colour": 0.045, "grain": 0.075, "range": 1.2}
"""A garment that varies less than this, in natural logarithms, shows only its shading."""


@dataclass(frozen=True)
class Degraded:
    guess: Array
    truth: Array
    painted: Array
    """How much of each pixel is made up."""
    fabric: Array
    """The pixels that stand for a new garment."""
    graded: Array
    """Those of them whose true shading is known."""
    shading: Array
    """The guess's."""

    @staticmethod
    def untouched(photo: Array) -> "Degraded":
        nothing = np.zeros(photo.shape[:2], bool)
        zeros = nothing.astype(np.float32)
        return Degraded(photo, photo, zeros, nothing, nothing, zeros + 1)


def redressed(figure: Figure, body: Body, zones: Zones, rng: np.random.Generator) -> Degraded:
    """The photo as if its clothes had just replaced `old_clothes`: skin and background are made up.

    Guess and truth share one outline, since the generator is not to move edges.
    """
    photo, labels, cm = figure.canvas, figure.labels, body.cm
    old, skin, fabric = old_clothes(labels, body, zones, rng), labels == Label.SKIN, any_of(labels, *CLOTHES)
    before = replace(figure, labels=np.where(old, np.uint8(Label.TOP), labels))
    gap = distance_to(old)
    share = np.where(skin, ramp(gap, INTO_SKIN[1] * cm, INTO_SKIN[0] * cm), gap < HALO * cm)
    share[(labels > Label.SKIN) | (labels == Label.HAIR) | polygon(body.head, size_of(labels))] = 0
    share = np.maximum(blurred(share, max(0.7, FEATHER * cm)), old)
    real, light = _inside(photo, skin), read_light(photo, labels, body)
    painted = _shaded(_painted_skin(before, body, zones, light), 1 - _shadow(fabric, cm))
    layers = (
        (empty_plate(photo, before.labels, body, light), painted),
        (_inside(photo, labels == Label.BACKGROUND), _with_relief(painted, real, skin, cm)),
    )
    others = blurred(labels > Label.SKIN, 0.6)
    guess, truth = (
        blend(photo, blend(behind, own, blurred(skin, 0.6)), share * (1 - others)) for behind, own in layers
    )
    return replace(Degraded.untouched(truth), guess=guess, painted=share * (1 - others), fabric=fabric)


def _inside(photo: Array, mask: Array) -> Array:
    """The photo, with the colours of a mask's inside carried out over its edge."""
    sure = grown(mask, -EDGE)
    return np.where(sure[..., None], photo, spread(photo, sure).astype(np.uint8))


def _with_relief(painted: Array, real: Array, skin: Array, cm: float) -> Array:
    """The painted skin, with the real skin's finer shading added.

    Its broad shading is left alone. The street's light cannot be foreseen, and learning it flattens limbs.
    """
    logs = np.log(real @ LUMA + 12)
    broad = blurred(logs * skin, WIDEST_RELIEF * cm) / (blurred(skin, WIDEST_RELIEF * cm) + 1e-4)
    relief = (logs - broad).clip(-MOST_RELIEF, MOST_RELIEF) * grown(skin, 2)
    return (painted * (1 + relief[..., None] * WARMTH)).clip(0, 255).astype(np.uint8)


def on_a_backdrop(figure: Figure, rng: np.random.Generator) -> Figure:
    """The person as if photographed in a studio."""
    alpha = ramp(blurred(figure.labels > 0, 0.9), 0.4, 0.95)
    return replace(figure, canvas=blend(plain_backdrop(rng, size_of(figure.labels)), figure.canvas, alpha))


def _painted_skin(before: Figure, body: Body, zones: Zones, light: Light) -> Array:
    """It goes on past the body's outline, to meet the real skin's."""
    skin = paint_skin(before, body, zones, light, body_depths(body.form))
    colours, drawn = np.zeros_like(before.canvas), np.zeros(before.labels.shape, bool)
    sprites = (*skin.legs, skin.trunk, *skin.arms.values())
    for sprite in sprites:
        cv2.copyTo(sprite.colours, (sprite.alpha > 0).view(np.uint8), colours[sprite.box.slices])
        sprite.cover(drawn)
    colours = spread(colours, drawn, 4).astype(np.uint8)
    for sprite in sprites:
        sprite.paste(colours)
    return colours


def refilled(degraded: Degraded, labels: Array, holes: Array, cm: float) -> Degraded:
    """`holes` filled class by class, as where hair has gone or a kept garment is continued."""
    holes = holes & ~degraded.fabric
    guess, present = degraded.guess, np.unique(labels[holes])
    for label in present:
        own = labels == label
        filled = fill_holes(degraded.guess, grown(own, -2) & ~holes, grown(own, 2) & holes, 9 * cm)
        guess = blend(guess, filled, ramp(blurred(own, max(1, 0.25 * cm)), 0.2, 0.6) * holes)
    return replace(degraded, guess=guess, painted=np.maximum(degraded.painted, holes))


def blobs(where: Array, cm: float, rng: np.random.Generator) -> Array:
    """Patches, often as long and narrow as locks of hair."""
    width, height = size_of(where)
    tall = rng.choice([1, 3])
    noise = resize(wobble(rng, (width, height // tall), rng.uniform(5, 10) * cm), (width, height))
    return opened(noise > rng.uniform(0.1, 0.7), 0.5 * cm) & where


def plain_shading(photo: Array, mask: Array, cm: float) -> Array | None:
    """The folds of a garment that is all one colour, as the logarithm of their shading."""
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
    inside = grown(mask, -EDGE - 1)
    logs = np.where(inside, logs, spread(logs, inside, 2))
    return (blurred(logs, 0.6) - blurred(logs, WIDEST_FOLD * cm)).clip(-0.7, 0.35)


def reshaded(
    degraded: Degraded, mask: Array, albedo: Array, folds: Array, cm: float, rng: np.random.Generator
) -> Degraded:
    """A garment of another `albedo`: its real `folds` in the truth, and as soft as a mesh's in the guess."""
    broad, alpha = _roundness(mask, cm), ramp(blurred(grown(mask, 1), 0.7), 0.1, 0.9)
    soft = broad * np.exp(blurred(folds, rng.uniform(*SOFTENED) * cm))
    return replace(
        degraded,
        guess=blend(degraded.guess, _shaded(albedo, soft), alpha),
        truth=blend(degraded.truth, _shaded(albedo, broad * np.exp(folds)), alpha),
        fabric=degraded.fabric | mask,
        graded=degraded.graded | mask,
        shading=mix(degraded.shading, soft, alpha).astype(np.float32),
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
