"""Finds a head covering: a hat, turban, headscarf or raised hood.

The parser often calls one a top or a coat. Place decides instead: fabric on the head is never clothing
that may come off.
"""

import numpy as np

from pipeline.body.outline import ELBOW, WRIST, Body
from pipeline.body.zones import limb_mask
from pipeline.core.arrays import Array, Labels, Mask, Pixels, size_of
from pipeline.core.geometry import across, direction, length, polygon
from pipeline.core.masks import blurred, closed, grown, holes, opened, refined, touching
from pipeline.perception.colours import colour_bins, evidence
from pipeline.perception.labels import Label, any_of

NEAR_HEAD, ROUND_HEAD, JAW = 1.5, 3.0, 0.8
"""In radii of the face's oval, from between the eyes: where a covering starts, how far it may stand out,
and how far down it must reach to go on to the shoulders."""
SMALLEST = 25
"""Square centimetres above the eyes."""
SCARF_DRAPE, HOOD_DRAPE = (19.0, 25.0), (11.0, 9.0)
"""Centimetres to each side of the neck, and below it, that each usually covers."""
CLOTHES_DEPTH = 1.5
"""Centimetres by which clothes stand above a shoulder."""
SURELY_CLOTHES = 1.3
"""How many such drapes away the clothes' own colours are sampled."""
BY_PLACE, BY_LABEL = 3.0, 2.5
"""The weights of lying one drape nearer the neck and of being labelled a scarf, as logarithms of odds."""


def find_covering(canvas: Pixels, labels: Labels, body: Body) -> Array:
    """The mask of whatever is worn on the head, with all of it that lies on the neck and shoulders."""
    cm, size = body.cm, size_of(labels)
    fabric = ~any_of(labels, Label.BACKGROUND, Label.HAIR, Label.SKIN, Label.GLASSES)
    raised = [limb_mask(arm, ELBOW / 2, WRIST, size, 2 * cm) for arm in body.arms.values()]
    free = fabric & (any_of(labels, Label.HAT, Label.NECKWEAR) | ~(raised[0] | raised[1]))
    crown = free & _oval(body, NEAR_HEAD, 0, size)
    if crown.sum() < SMALLEST * cm**2:
        return np.zeros_like(fabric)
    round_head = free & _oval(body, ROUND_HEAD, JAW, size)
    covering = touching(closed(round_head, 0.5 * cm), crown) & round_head
    if not (covering & ~_oval(body, ROUND_HEAD, 0.9 * JAW, size)).any():
        return covering
    covering = round_head | (free & _over_shoulders(body, size))
    covering = touching(_drape(canvas, labels, fabric, covering, body) | covering, covering)
    return covering | (holes(covering | polygon(body.head, size)) & (labels > 0))


def _over_shoulders(body: Body, size: tuple[int, int]) -> Array:
    """The air beside the head, down to where clothes lie on the shoulders."""
    up = across(body.trunk.axis(0.0)) * body.cm
    line = np.vstack([body.shoulders["right"][::-1], body.shoulders["left"]]) + CLOTHES_DEPTH * up
    return polygon(np.vstack([line, line[[-1, 0]] + 30 * up]), size)


def _oval(body: Body, radii: float, lowest: float, size: tuple[int, int]) -> Array:
    """The face's oval made `radii` times as large, and cut off `lowest` radii below its middle."""
    middle = body.head.mean(0)
    down = body.head[len(body.head) // 4] - middle
    outline = radii * (body.head - middle)
    beyond = (outline @ down / (down @ down) - lowest).clip(0)
    return polygon(middle + outline - beyond[:, None] * down, size)


def _drape(canvas: Pixels, labels: Labels, fabric: Mask, on_head: Array, body: Body) -> Array:
    """The part below the jaw. Where its colours are those of the clothes, it gets the usual shape."""
    scarf = touching(labels == Label.NECKWEAR, on_head)
    extent = SCARF_DRAPE if scarf.sum() > SMALLEST * body.cm**2 else HOOD_DRAPE
    away = _from_neck(body, extent, size_of(labels))
    odds = BY_PLACE * (1 - away) + BY_LABEL * scarf
    clothes = fabric & (away > SURELY_CLOTHES) & (away < 2 * SURELY_CLOTHES) & ~scarf
    if clothes.sum() > SMALLEST * body.cm**2:
        by_colour = evidence(colour_bins(canvas), on_head | scarf, clothes)
        odds += np.where(away < 0.6, by_colour.clip(0), by_colour)
    likely = blurred((odds > 0) & fabric, body.cm) / (blurred(fabric, body.cm) + 1e-3)
    drape = (refined(likely, canvas, max(1, round(body.cm))) > 0.5) | scarf
    drape = opened(drape & grown(fabric, body.cm), body.cm) | scarf
    return (drape | holes(drape)) & fabric


def _from_neck(body: Body, extent: tuple[float, float], size: tuple[int, int]) -> Array:
    """Each pixel's distance from the neck in drapes of that extent. All above the neck is near it."""
    places = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size)))
    neck = body.trunk.place(0.0)
    axes = np.array([body.trunk.axis(0.0), direction(body.trunk.place(10.0) - neck)])
    reach = np.einsum("hwk,ak->hwa", places - neck, axes) / body.cm / extent
    return length(reach.clip((-np.inf, 0), None)).astype(np.float32)
