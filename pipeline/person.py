"""Everything that dressing needs to know of a person, worked out once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.body.measure import measure_body
from pipeline.body.outline import ANKLE, CROTCH, FINGERTIPS, SHOULDER, WRIST, Body
from pipeline.body.zones import Zones, limb_mask, map_zones
from pipeline.core.arrays import Array, Labels, Mask, Pixels, size_of
from pipeline.core.geometry import Box, mix, polygon
from pipeline.core.masks import blurred, distance_to, grown, islands, opened, touching
from pipeline.networks.layout_generator import LayoutGenerator
from pipeline.paint.fill import fill_holes
from pipeline.paint.flesh import body_depths
from pipeline.paint.patches import repatched
from pipeline.paint.shading import DepthMap
from pipeline.paint.skin import Skin, paint_skin
from pipeline.paint.sprites import Sprite, box_around
from pipeline.paint.strands import hair_behind, hair_edge
from pipeline.perception.colours import unlikeness
from pipeline.perception.covering import find_covering
from pipeline.perception.figure import Figure, check_facing, find_figure
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.light import Light, read_light
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.strata import laid_out
from pipeline.perception.worn import Attire, read_attire
from pipeline.sizing.lengths import Typed, read_measurements
from pipeline.sizing.measuring import BodyMeasurements, measure_person

HALO = 1.6
"""Centimetres round old clothes that may still hold their colour."""
SCENE_REACH, BACKDROP_REACH = 9.0, 1.5
"""Centimetres over which a scene is mirrored in, and a plain backdrop, where any repeat would show."""
SPECK, LARGEST_PRINT, LARGEST_STRAY = 22, 130, 300
STRANDS = 4.0
"""Centimetres into hair within which the clothes may show through it."""
COVERING_EDGE = 2
"""Pixels round a head covering over which it fades into the garment behind it."""
SMALLEST_SCARF = 160
"""Square centimetres. Smaller neckwear, such as a tie, goes with the top."""


@dataclass(frozen=True, eq=False)
class Person:
    """A plain value that pickles. All but `photo` and `labels` is in the pixels of `figure.canvas`."""

    photo: Pixels
    labels: Labels
    figure: Figure
    body: Body
    depths: DepthMap
    zones: Zones
    light: Light
    attire: Attire
    skin: Skin
    plate: Pixels
    """The background with no one in it, except deep in the trunk, which is always painted over."""
    face: Mask
    """The pixels that never change: the face, and any head covering."""
    front: Mask
    """Whatever stays in front of any garment: head, hair, scarf, bag and things in the hands."""
    strands: Sprite
    """The edge of their hair, where it lies over clothes."""
    strays: Mask
    """Scraps that touch only the clothes, not the body: with those gone, they would float."""
    measured: BodyMeasurements | None = None

    @property
    def measurements(self) -> dict[str, float]:
        """Real centimetres, given or estimated. Empty with no height."""
        return dict(self.measured.values) if self.measured else {}

    def with_measurements(self, measurements: Typed) -> "Person":
        """The same analysis, with these in place of any that it had."""
        typed = read_measurements(measurements)
        return replace(self, measured=measure_person(self.body, self.figure.labels, typed) if typed else None)


def read_person(photo: Pixels, perceiver: Perceiver, layout: LayoutGenerator | None = None) -> Person:
    figure = find_figure(photo, perceiver)
    check_facing(figure)
    return describe_person(
        photo, laid_out(figure, layout) if layout else figure, measure_body(figure.pose, figure.labels)
    )


def describe_person(photo: Pixels, figure: Figure, body: Body | None = None) -> Person:
    body = body or measure_body(figure.pose, figure.labels)
    covering = find_covering(figure.canvas, figure.labels, body)
    mistaken = covering & any_of(figure.labels, *CLOTHES)
    figure = replace(figure, labels=np.where(mistaken, np.uint8(Label.HAT), figure.labels))
    canvas, labels = figure.canvas, figure.labels
    with ThreadPoolExecutor(1) as aside:  # The networks are done, so a core is free.
        light = read_light(canvas, labels, body)
        plate = aside.submit(empty_plate, canvas, labels, body, light)
        zones = map_zones(body, labels)
        attire = aside.submit(read_attire, canvas, labels, body, zones)
        face = _face(figure, body) | covering
        hair = aside.submit(_carried, figure, face, body, zones)
        depths = body_depths(body.form)
        skin = paint_skin(figure, body, zones, light, depths)
    carried, strands, behind = hair.result()
    behind.paste(plate.result())
    carried |= _earrings(labels, body) | (grown(covering, COVERING_EDGE) & (labels > 0))
    strays = _strays(labels, face, zones, body.cm)
    return Person(
        photo=photo,
        labels=in_photo(labels, figure.box, photo),
        figure=figure,
        body=body,
        depths=depths,
        zones=zones,
        light=light,
        attire=attire.result(),
        skin=skin,
        plate=plate.result(),
        face=face,
        front=(face | carried | _scarf(labels, body.cm) | _held(labels, body, zones)) & ~strays,
        strays=strays,
        strands=strands,
    )


def in_photo(labels: Labels, box: Box, photo: Pixels) -> Array:
    """A uint8 map of the canvas, at the size of the whole photo."""
    whole = np.zeros(photo.shape[:2], np.uint8)
    whole[box.slices] = cv2.resize(labels, box.size, interpolation=cv2.INTER_NEAREST_EXACT)
    return whole


def empty_plate(canvas: Pixels, labels: Labels, body: Body, light: Light) -> Array:
    hole = distance_to(labels > 0) <= (HALO + 0.5) * body.cm + 1
    unseen = polygon(body.trunk.outline(SHOULDER + 3, CROTCH - 4, -4 * body.cm), size_of(labels))
    if light.frontal > 0.5:
        return fill_holes(canvas, ~hole, hole & ~unseen, BACKDROP_REACH * body.cm)
    mirrored = fill_holes(canvas, ~hole, hole & ~unseen, SCENE_REACH * body.cm)
    return repatched(mirrored, ~hole, hole & ~unseen, SCENE_REACH * body.cm)


def _face(figure: Figure, body: Body) -> Array:
    """The head's oval less any collar in it, and eyes, nose and mouth whatever the labels say."""
    size = size_of(figure.labels)
    features = cv2.convexHull(figure.pose.joints[[0, 3, 6, 9, 10]].astype(np.float32))[:, 0]
    oval = polygon(body.head, size) & any_of(
        figure.labels, Label.SKIN, Label.HAIR, Label.GLASSES, Label.ACCESSORY
    )
    return oval | grown(polygon(features, size), 1.5 * body.cm)


def _carried(figure: Figure, face: Mask, body: Body, zones: Zones) -> tuple[Array, Sprite, Sprite]:
    """The mask of solid hair, hat, glasses and bag; the hair's edge; and its part behind the shoulders."""
    canvas, labels = figure.canvas, figure.labels
    carried = any_of(labels, Label.HAIR, Label.HAT, Label.GLASSES, Label.BAG)
    carried = _without_prints(carried, labels, face, body.cm) & ~_between_strands(canvas, labels, body, zones)
    hair = carried & (labels == Label.HAIR)
    strands = hair_edge(canvas, hair, labels, zones.level > SHOULDER, body.cm)
    carried[strands.box.slices] &= ~(hair[strands.box.slices] & (strands.alpha > 0) & (strands.alpha < 0.98))
    return carried, strands, hair_behind(canvas, hair, labels, body.cm).within(zones.level < SHOULDER + 3)


def _without_prints(mask: Mask, labels: Labels, face: Mask, cm: float) -> Array:
    """A patch of "hair" or "bag" that is small and lies on the clothes, or that they surround, is a print."""
    numbers, areas = islands(mask)
    clothes = any_of(labels, *CLOTHES)
    rim, on_clothes = (
        np.bincount(numbers[mask & grown(beside, 1)], minlength=len(areas)) for beside in (~mask, clothes)
    )
    share = on_clothes / np.maximum(rim, 1)
    printed = (areas < SPECK * cm**2) & (share > 0.4) | (areas < LARGEST_PRINT * cm**2) & (share > 0.97)
    return mask & (~np.take(printed, numbers) | grown(face, 2 * cm))


def _between_strands(canvas: Pixels, labels: Labels, body: Body, zones: Zones) -> Array:
    """What was labelled as the fringe of hair that lies on the clothes, but is not the hair's colour."""
    hair, found = labels == Label.HAIR, np.zeros(labels.shape, bool)
    box = box_around(hair, 2 * body.cm)
    if not hair.any():
        return found
    hair, level = hair[box.slices], zones.level[box.slices]
    gap = distance_to(any_of(labels[box.slices], *CLOTHES)) / body.cm
    fringe = hair & (gap < STRANDS) & (level > 0)
    sure = grown(hair, -0.7 * body.cm) & (gap > STRANDS)
    if not fringe.any() or sure.sum() < SPECK * body.cm**2:
        return found
    foreign = blurred(unlikeness(canvas[box.slices], sure), 0.25 * body.cm) > mix(2.2, 4.5, gap / STRANDS)
    found[box.slices] = touching((fringe & foreign) | (gap == 0), gap == 0) & hair
    return found


def _earrings(labels: Labels, body: Body) -> Array:
    near = polygon(mix(body.head.mean(0), body.head, np.array([2.0, 1.3])), size_of(labels))
    return near & (labels > Label.SKIN) & ~touching(any_of(labels, *CLOTHES, Label.NECKWEAR), ~near)


def _strays(labels: Labels, face: Mask, zones: Zones, cm: float) -> Array:
    body = np.logical_or.reduce(
        [face, zones.snug, *zones.arms.values(), *zones.legs.values(), *zones.limbs.values()]
    )
    numbers, areas = islands((labels > 0) & ~any_of(labels, *CLOTHES, Label.SHOES))
    attached = np.bincount(numbers[body], minlength=len(areas)) > 0
    shoes, sizes = islands(labels == Label.SHOES)
    buckles = np.take((sizes > 0) & (sizes < min(2 * SPECK * cm**2, 0.2 * sizes.max())), shoes) & (
        zones.level < ANKLE - 12
    )
    return np.take(~attached & (areas > 0) & (areas < LARGEST_STRAY * cm**2), numbers) | buckles


def _scarf(labels: Labels, cm: float) -> Array:
    neckwear = labels == Label.NECKWEAR
    return neckwear & (opened(neckwear, 4.5 * cm).sum() > SMALLEST_SCARF * cm**2)


def _held(labels: Labels, body: Body, zones: Zones) -> Array:
    """A phone, cup or book: an accessory, or a patch of "background" on the trunk, next to a hand."""
    hands = [
        limb_mask(arm, WRIST + 5, FINGERTIPS, size_of(labels), 2 * body.cm) for arm in body.arms.values()
    ]
    things = (labels == Label.ACCESSORY) | ((labels == Label.BACKGROUND) & zones.trunk)
    numbers, areas = islands(opened(things, 1.2 * body.cm))
    in_hand = np.bincount(numbers[hands[0] | hands[1]], minlength=len(areas)) > 0
    rim = zones.trunk & ~grown(zones.trunk, -2) & (labels == Label.BACKGROUND)
    enclosed = np.bincount(numbers[rim], minlength=len(areas)) < 6 * body.cm
    return grown(np.take(in_hand & enclosed & (areas > 0), numbers), 0.4 * body.cm) & things
