"""The clothes that a person already wears, each continued under whatever covers it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.body.outline import ANKLE, ARMPIT, CROTCH, HIP, KNEE, SHOULDER, WAIST, WRIST, Body
from pipeline.body.zones import ARM, LEG, Zone, Zones, limb_mask
from pipeline.core.arrays import Array, Labels, Mask, Pixels, size_of
from pipeline.core.geometry import mix, polygon, ramp, sampled, smoothed
from pipeline.core.masks import blurred, closed, distance_to, grown, hull_of, large_islands, opened
from pipeline.paint.fill import fill_holes
from pipeline.paint.seams import WAISTBAND, waist_seams
from pipeline.paint.sprites import Sprite, box_around
from pipeline.perception.labels import Label, any_of
from pipeline.points import BOTTOMS, Category

HIGHEST_WAISTBAND, USUAL_WAISTBAND, LOWEST_WAISTBAND, USUAL_HEM = 30.5, 47.0, 53.0, 59.0
ACROSS = np.linspace(-1, 1, 9)
"""Where a waistline is measured, from the wearer's right side to their left."""
SMALLEST = 40
"""Square centimetres of a garment that must show for it to count."""
FABRIC_REACHES, HEM_SHADOW, TAPER, WIDEST_HIPS = (5.5, 14), 2.2, 28, 6.0
"""Centimetres. Plain fabric is mirrored less far than a print, or its pockets and creases would repeat."""
WEAVE = 0.9
"""Centimetres. Finer detail goes on however far the fabric is made up."""
PRINTED = (6, 14)
"""8-bit levels by which most of a plain fabric, and of a print, differs from its surroundings."""
TAIL_FLARE, SLEEVE_EASE = 0.5, 3.0
"""How steeply a tail may stand out from the hips, and the centimetres round an arm that are sleeve."""


@dataclass(frozen=True)
class Worn:
    category: Category
    mask: Mask
    """Where it shows."""
    whole: Sprite
    """With the hidden part of it made up."""
    hem: float
    """The level of its lowest part."""


@dataclass(frozen=True)
class Attire:
    """A dress is held as a top and a skirt, since either half may outlast the other."""

    upper: Worn | None
    lower: Worn | None
    coat: Worn | None
    tail: Worn | None
    """The part below the waist of a long top or closed coat, if nothing under it covers the legs as far."""
    tights: Sprite | None
    waistline: Array
    """The level of the top of `lower`, at each of `ACROSS`."""
    tucked: bool
    coat_open: bool
    coat_sleeved: bool

    @property
    def clothes(self) -> dict[Category, tuple[Worn, ...]]:
        """By category, innermost first."""
        upper, lower, coat = self.upper, self.lower, self.coat
        if upper and lower and (upper.category, lower.category) == ("dress", "skirt") and not self.tucked:
            clothes: dict[Category, tuple[Worn, ...]] = {"dress": (lower, upper)}
        else:
            clothes = ({lower.category: (lower,)} if lower else {}) | ({"top": (upper,)} if upper else {})
        return clothes | ({"outerwear": (coat,)} if coat else {})


def joined(canvas: Pixels, pieces: tuple[Worn, ...]) -> tuple[Array, Array, Array]:
    """One garment from its pieces: the canvas with it drawn whole, its whole shape, and where it shows."""
    picture, shape = canvas.copy(), np.zeros(canvas.shape[:2], bool)
    for piece in reversed(pieces):
        piece.whole.paste(picture)
        piece.whole.cover(shape)
    return picture, shape, np.logical_or.reduce([piece.mask for piece in pieces])


def read_attire(canvas: Pixels, labels: Labels, body: Body, zones: Zones) -> Attire:
    def worn(category: Category, mask: Mask) -> Worn | None:
        if mask.sum() < SMALLEST * body.cm**2:
            return None
        trunk = large_islands(mask, 0.15) & (zones.zone < Zone.LEFT_ARM)
        hem = float(np.percentile(zones.level[trunk if trunk.any() else mask], 99))
        extent = _extent(category, mask, hem, waistline, labels, body, zones) & grown(labels > 0, 1)
        if category in BOTTOMS and shows:  # Its outline is known, and does not go on under a sleeve.
            sleeves = grown(zones.arms["left"] | zones.arms["right"], SLEEVE_EASE * body.cm)
            extent &= hull_of(mask) | ~sleeves | any_of(labels, Label.OUTERWEAR, Label.BAG)
        doubtful = None
        if category == "top" and shows:  # The parser often gives it the top of the waistband.
            doubtful = grown(lower, WAISTBAND * body.cm) & extent & (zones.zone == Zone.TRUNK)
        if category in BOTTOMS and not shows:  # The hem that hung over it left a shadow.
            doubtful = grown(upper | (labels == Label.OUTERWEAR), HEM_SHADOW * body.cm)
        whole = _continued(canvas, mask, extent, body.cm, doubtful)
        if category in BOTTOMS and not shows:
            seams = waist_seams(body, float(waistline.mean()), category == "trousers", whole.box)
            seams = mix(1, seams, ramp(distance_to(mask[whole.box.slices]), 0, body.cm))
            whole = replace(
                whole, colours=cv2.multiply(whole.colours, cv2.merge([seams] * 3), dtype=cv2.CV_8U)
            )
        return Worn(category, mask, whole, hem)

    upper, lower = _halves(labels, body, zones)
    waistline, shows = _waistline(lower | (labels == Label.BELT), body)
    trousers = (labels == Label.TROUSERS).sum() > 0.5 * (lower & (labels != Label.TOP)).sum()
    coat, sleeved = _coat(labels, upper, body, zones)
    upper &= ~coat
    top = worn("dress" if (labels[upper] == Label.DRESS).sum() > 0.5 * upper.sum() else "top", upper)
    bottom, outer = worn("trousers" if trousers else "skirt", lower), worn("outerwear", coat)
    coat_open = _is_open(labels, body)
    # A rim of skirt or shorts, half in the hem's shadow, is too little to make the rest up from.
    covered_to = max(USUAL_HEM + HEM_SHADOW, bottom.hem - 2 * HEM_SHADOW if bottom else 0)
    long = [piece.mask for piece in (top, None if coat_open else outer) if piece and piece.hem > covered_to]
    return Attire(
        upper=top,
        lower=bottom,
        coat=outer,
        tail=worn("skirt", np.logical_or.reduce(long) & _below_waist(body, zones)) if long else None,
        tights=_tights(canvas, labels, body, zones),
        waistline=waistline,
        tucked=shows and not (labels[lower] == Label.DRESS).sum() > 0.5 * lower.sum(),
        coat_open=coat_open,
        coat_sleeved=sleeved,
    )


def _below_waist(body: Body, zones: Zones) -> Array:
    """Where a skirt could hang: close at the waist, where a new top must hide it, and off the sleeves."""
    gap = distance_to(zones.trunk | zones.legs["left"] | zones.legs["right"]) / body.cm
    room = TAIL_FLARE * (zones.level - np.float32(LOWEST_WAISTBAND)).clip(0)
    sleeves = (zones.zone >= Zone.LEFT_ARM) & grown(
        zones.arms["left"] | zones.arms["right"], SLEEVE_EASE * body.cm
    )
    return (zones.level > WAIST) & (gap <= room) & ~sleeves


def _coat(labels: Labels, upper: Array, body: Body, zones: Zones) -> tuple[Array, bool]:
    """The coat, and whether it has sleeves. If it has one, the other is its too, whatever the label."""
    coat = labels == Label.OUTERWEAR
    arms = {side: (zones.zone == arm) & zones.arms[side] & (zones.station > 16) for side, arm in ARM.items()}
    covered = {side: (coat & arm).sum() for side, arm in arms.items()}
    sleeved = max(covered.values()) > 50 * body.cm**2
    for side, arm in arms.items() if sleeved else ():
        if covered[side] < (upper & arm).sum():
            coat = coat | (
                upper & (zones.zone == ARM[side]) & ~grown(zones.trunk, -2 * body.cm) | (upper & arm)
            )
    return coat, bool(sleeved)


def _halves(labels: Labels, body: Body, zones: Zones) -> tuple[Array, Array]:
    """Masks of what is worn above and below the waist. Where a label cannot be right, the place decides."""
    dress, bottom = labels == Label.DRESS, any_of(labels, Label.SKIRT, Label.TROUSERS)
    sleeves = (zones.zone >= Zone.LEFT_ARM) & grown(zones.arms["left"] | zones.arms["right"], 3)
    flare = (zones.level > WAIST - 8) & (zones.zone == Zone.TRUNK) & ~grown(zones.snug, 4)
    skirt = dress & ((zones.level > WAIST + 1) | flare) & ~sleeves
    if skirt.sum() < 0.5 * (bottom & (zones.level < CROTCH + 6)).sum():  # A tunic over trousers.
        skirt[:] = False
    if (labels == Label.TOP).sum() > (dress & ~skirt).sum():  # A "dress" under a top is a skirt.
        skirt |= dress & (zones.level > WAIST - 10) & ~sleeves & skirt.any()
    lower = (
        skirt | (bottom & (zones.level > 26)) | ((labels == Label.TOP) & (zones.level > KNEE - 12) & ~sleeves)
    )
    apart = ~grown(zones.trunk | zones.legs["left"] | zones.legs["right"], 4 * body.cm)
    lower &= ~(sleeves & apart & (zones.station < WRIST))
    if body.form.seated and bottom.any():  # The parser knows few laps, and gives them to the top.
        lower |= (labels == Label.TOP) & (zones.level > USUAL_WAISTBAND + 3) & (zones.zone < Zone.LEFT_ARM)
    lower &= large_islands(lower, 0.04) | (zones.level > HIP)  # A dark patch of a print is no trousers.
    return (dress | bottom | (labels == Label.TOP)) & ~lower, lower


def _waistline(lower: Array, body: Body) -> tuple[Array, bool]:
    """The top of the skirt or trousers, and whether it really shows."""
    levels = np.arange(30, HIP + 4, 0.5)[:, None]
    reach = np.where(ACROSS > 0, body.trunk.width("left", levels), body.trunk.width("right", levels))
    seen = sampled(lower, body.trunk.place(levels, 0.8 * ACROSS * reach))
    tops = np.where(seen.any(0), levels[seen.argmax(0), 0], np.inf)
    middle = float(np.sort(tops[2:-2])[1])
    if not HIGHEST_WAISTBAND < middle <= LOWEST_WAISTBAND:
        return USUAL_WAISTBAND - 1.2 * ACROSS**2, False
    fair = np.abs(tops - middle) < 4
    return smoothed(np.interp(ACROSS, ACROSS[fair], tops[fair]), 1.0), True


def _is_open(labels: Labels, body: Body) -> bool:
    """The paper's test, two fronts with something else between them, on rows across the chest."""
    levels = np.arange(ARMPIT, WAIST + 8, 2)[:, None]
    seen = sampled(labels, body.trunk.place(levels, np.linspace(-20, 20, 41) * body.cm * body.girth))
    coat, inner = (
        seen == Label.OUTERWEAR,
        any_of(seen, Label.TOP, Label.DRESS, Label.SKIRT, Label.TROUSERS, Label.BELT),
    )
    between = inner & (coat.cumsum(1) > 1) & (coat[:, ::-1].cumsum(1)[:, ::-1] > 1)
    return bool(np.median(between.sum(1)) >= 11)


def _extent(
    category: Category, mask: Mask, hem: float, waistline: Array, labels: Labels, body: Body, zones: Zones
) -> Array:
    """The whole of a garment, sleeves aside."""
    size, trunk, ease = size_of(mask), body.trunk, 0.5 * body.cm
    if category == "outerwear":
        covering = (
            any_of(labels, Label.HAIR, Label.BAG, Label.NECKWEAR) | zones.limbs["left"] | zones.limbs["right"]
        )
        return covering & zones.snug & closed(mask, 7 * body.cm)
    if category in ("top", "dress"):
        midriff = (
            (labels == Label.SKIN)
            & zones.trunk
            & (zones.zone == Zone.TRUNK)
            & (np.abs(zones.level - hem - 2) < 2)
        )
        end = hem if midriff.sum() > 20 * body.cm**2 else max(hem, USUAL_HEM)
        bare = grown((labels == Label.SKIN) & (zones.zone <= Zone.TRUNK), ease)
        shoulders = shirt_shape(body, zones, SHOULDER + 5)
        if (bare & shoulders).sum() > (mask & shoulders).sum():  # Straps: hair hides only more skin.
            bare |= zones.level < ARMPIT - 4
        return shirt_shape(body, zones, min(end, CROTCH)) & ~bare
    reach = np.where(ACROSS > 0, trunk.width("left", waistline), trunk.width("right", waistline)) + ease
    sides = trunk.outline(float(waistline.max()), CROTCH, ease)
    seat = polygon(np.vstack([trunk.place(waistline - 0.3, ACROSS * reach), sides]), size)
    if category == "trousers":
        legs = [
            limb_mask(leg, HIP + 4, max(HIP + 5, min(hem, ANKLE) - 8), size, ease)
            | _tapering(mask, side, body, zones)
            for side, leg in body.legs.items()
        ]
        hips = (
            large_islands(mask, 0.15) & (zones.level < CROTCH + 4) & grown(zones.trunk, WIDEST_HIPS * body.cm)
        )
        return (
            hull_of(seat | hips)
            | zones.pelvis
            | ((legs[0] | legs[1]) & (zones.level < hem) & (zones.level >= CROTCH - 2))
        )
    shown = large_islands(mask, 0.15) & (zones.level > HIP)
    skirt = polygon(trunk.outline(HIP, max(hem - 4, CROTCH), 2 * ease), size)
    return seat | hull_of(shown | skirt | seat & (zones.level > HIP - 4))


def _tapering(trousers: Array, side: str, body: Body, zones: Zones) -> Array:
    """A trouser leg that comes out from under a coat goes on up at its own width, closing in on the thigh."""
    shown = opened(trousers & (zones.zone == LEG[side]), body.cm)
    top = int(zones.level[shown].min(initial=255))
    corners = cv2.findNonZero((shown & (zones.level < top + 10)).view(np.uint8))
    if corners is None or top < CROTCH + 3:
        return shown
    thigh = [body.legs[side].edge(max(HIP, top - TAPER), way) for way in (-1, 1)]
    return polygon(cv2.convexHull(np.vstack([corners[:, 0], thigh]).astype(np.float32))[:, 0], size_of(shown))


def shirt_shape(body: Body, zones: Zones, hem: float) -> Array:
    """A plain, close, sleeveless top with a round neck."""
    angle = np.linspace(0, np.pi, 16)
    neckline = body.trunk.place(8 * np.sin(angle), body.turn * np.sin(angle) + 7 * body.cm * np.cos(angle))
    opening = np.vstack([neckline, body.trunk.place(-25.0, np.array([-12, 12]) * body.cm)])
    return zones.snug & (zones.level <= hem) & ~polygon(opening, size_of(zones.trunk))


def _continued(canvas: Pixels, mask: Mask, extent: Array, cm: float, doubtful: Array | None = None) -> Sprite:
    """The colours of `doubtful` pixels are made up too, if enough others remain."""
    if doubtful is not None and (mask & ~doubtful).sum() > 0.7 * mask.sum():
        mask, extent = mask & ~doubtful, extent | mask
    box = box_around(mask | extent, 4)
    mask, extent = mask[box.slices], extent[box.slices]
    depth = distance_to(~mask)
    known = depth >= min(1.2 * cm, 0.6 * depth.max())
    grey = cv2.cvtColor(canvas[box.slices], cv2.COLOR_RGB2GRAY)
    contrast = np.median(np.abs(blurred(grey, 0.2 * cm) - blurred(grey, 1.5 * cm))[known])
    reach = float(np.interp(contrast, PRINTED, FABRIC_REACHES))
    colours = fill_holes(canvas[box.slices], known, grown(extent, 2), reach * cm, WEAVE * cm)
    made_up = ramp(distance_to(mask), 0, 3 * cm)
    rim = 1 - 0.22 * made_up * np.exp(-distance_to(~(extent | mask)) / (2.5 * cm))
    colours = cv2.multiply(colours, cv2.merge([rim] * 3), dtype=cv2.CV_8U)
    return Sprite(box, colours, blurred(extent | mask, 0.7))


def _tights(canvas: Pixels, labels: Labels, body: Body, zones: Zones) -> Sprite | None:
    """Hosiery that runs up out of sight, unlike socks."""
    mask, legs = labels == Label.TIGHTS, zones.legs["left"] | zones.legs["right"]
    high = legs & (zones.level < KNEE + 22)
    if (mask & high).sum() < max(
        SMALLEST * body.cm**2, 3 * (high & (labels == Label.SKIN) & (zones.zone < Zone.LEFT_ARM)).sum()
    ):
        return None
    return _continued(canvas, mask, legs, body.cm)
