"""Cuts a garment into panels that can be draped one by one."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Mask, Pixels, Places, size_of
from pipeline.core.geometry import along, mix, polygon
from pipeline.core.masks import (
    blurred,
    distance_to,
    grown,
    holes,
    islands,
    large_islands,
    opened,
    smooth_edged,
    touching,
)
from pipeline.paint.fill import fill_holes, spread
from pipeline.paint.sprites import box_around
from pipeline.perception.colours import colour_bins, evidence
from pipeline.perception.labels import any_of
from pipeline.perception.outline import Outline
from pipeline.perception.rails import (
    KNOTS,
    ROWS,
    SEAT_ROWS,
    leg_rails,
    skirt_rails,
    sleeve_rails,
    torso_rails,
)
from pipeline.points import SIDES, Part

SMALLEST_SLEEVE = 0.012
"""As a share of the garment."""
FRINGE = 0.006
"""How far in from its edge, as a share of its size, a garment may hold the background's colour."""
LINING_EDGE, RAGGED, SMALLEST_STRAP = 0.25, 0.8, 5.0
"""In centimetres or so: what may be left of a lining; bumps in an edge; and the area of what is no bump."""
LINING_REACH, LINING_ODDS = 1.2, 2.0
"""How far a lining may go on past its reading, and the logarithm of the odds that its colour must give."""
BACKDROP_NOISE = 7
"""8-bit levels."""


@dataclass(frozen=True)
class Panel:
    texture: Pixels
    """uint8 RGBA. The colours go on past the alpha, and under whatever lay on the panel."""
    corner: Places
    """Where the texture starts in the garment's picture."""
    rails: Array
    sheer: Array | None = None
    """uint8, over the texture: how open its lace is."""


def rough_cm(parts: Array) -> float:
    """Pixels to a centimetre, by the garment's area alone."""
    return float(np.sqrt((parts > 0).sum()) / 60)


def has_sleeves(parts: Array) -> bool:
    largest = max((parts == part).sum() for part in (Part.LEFT_SLEEVE, Part.RIGHT_SLEEVE))
    return bool(largest > 3 * SMALLEST_SLEEVE * (parts > 0).sum())


def cut_panels(outline: Outline, sheer: Array | None = None) -> dict[str, Panel]:
    cutter = _Cutter(outline, rough_cm(outline.parts), sheer)
    if outline.category == "trousers":
        return _paired({f"{side}_leg": cutter.leg(side) for side in SIDES})
    if outline.category == "skirt":
        return {"skirt": cutter.skirt()}
    sleeves = {f"{side}_sleeve": cutter.sleeve(side) for side in SIDES}
    sleeved = max(area for _, area in sleeves.values()) > SMALLEST_SLEEVE * (outline.parts > 0).sum()
    return cutter.bodice(sleeved) | (_paired(sleeves) if sleeved else {})


def _paired(panels: dict[str, tuple[Panel, int]]) -> dict[str, Panel]:
    """A sleeve or leg that is folded away, or mostly hidden, is taken to mirror the other."""
    best, most = max(panels.values(), key=lambda pair: pair[1])
    return {name: panel if area > 0.45 * most else best for name, (panel, area) in panels.items()}


def _hemmed(shape: Array, step: float) -> Array:
    """A matte of a shape whose edges are smooth curves. Straps and ties keep their own."""
    body = smooth_edged(shape, max(1.0, RAGGED * step))
    numbers, areas = islands(shape & ~grown(opened(shape, RAGGED * step), 1))
    straps = shape & grown(np.take(areas > SMALLEST_STRAP * step**2 / 2, numbers), step)
    return np.maximum(body, smooth_edged(straps, max(0.8, 0.15 * step))) if straps.any() else body


@dataclass(frozen=True)
class _Cutter:
    outline: Outline
    step: float
    """About a centimetre, in pixels."""
    sheer: Array | None

    def part(self, name: str) -> Array:
        return self.outline.parts == Part[name.upper()]

    def bodice(self, sleeved: bool) -> dict[str, Panel]:
        points, parts = self.outline.points, self.outline.parts
        sleeves = any_of(parts, Part.LEFT_SLEEVE, Part.RIGHT_SLEEVE)
        lining, torso = self.part("lining"), self.part("torso") | (sleeves & (not sleeved))
        rails = torso_rails(points, torso | lining)
        opening = self._polygon(
            np.array([points[name] for name in ("left_collar", "neck_front", "right_collar", "neck_back")])
        )
        lining &= touching(lining, grown(opening, self.step)) | (self.outline.category == "outerwear")
        if self.outline.category != "outerwear":  # Only a coat is worn open.
            lining[max(0, round(points["neck_front"][1] + 2 * self.step)) :] = False
        lining |= grown(opening, -0.8 * self.step) & (parts > 0)
        lining = self._whole(lining, torso)
        torso = (torso | self.part("lining")) & ~lining
        core = self._between(rails[0], rails[2], 0, 0.93) & self._between(
            rails[0], rails[2], 0, 1, rails[1, -1]
        )
        bounds = np.ones_like(torso)
        for side, sign in SIDES.items() if sleeved else ():
            tip, armpit = points[f"{side}_shoulder"], points[f"{side}_armpit"]
            out, up = np.array([[sign, 0], [0, -1]]) * self.step
            seam = np.array([tip, (tip + armpit) / 2 + 1.5 * out, armpit + 0.5 * out])
            core |= self._polygon(np.vstack([seam, mix(seam[::-1], rails[1, 0], 0.4)])) & (parts > 0)
            bounds &= ~self._polygon(
                np.array([tip + 5 * up, *seam[:2], seam[1] + 20 * out, tip + 5 * up + 20 * out])
            )
        core &= ~lining & ~opening
        torso = large_islands(torso, 0.05)
        below_straps = sleeved | (np.arange(len(parts))[:, None] > rails[1, 0, 1] - 4 * self.step)
        torso |= holes(torso) & below_straps & ~lining & ~opening
        torso &= ~grown(lining, LINING_EDGE * self.step)
        if not sleeved:
            torso &= ~self._between_straps(torso)
        return {"torso": self._panel(torso, core, rails, bounds)}

    def _whole(self, lining: Mask, torso: Mask) -> Mask:
        """The inside of the back, as far as its own colours go: the reader often stops short of its edge."""
        box = box_around(lining, 6 * LINING_REACH * self.step)
        inner, near = (grown(lining[box.slices], reach * self.step) for reach in (-0.5, LINING_REACH))
        front = torso[box.slices] & ~near
        if not lining.any() or not inner.any() or not front.any():
            return lining
        odds = blurred(
            evidence(colour_bins(self.outline.picture[box.slices]), inner, front), 0.15 * self.step
        )
        whole = lining.copy()
        whole[box.slices] = (
            touching(lining[box.slices] | (near & (odds > LINING_ODDS)), inner) | lining[box.slices]
        )
        return whole

    def _between_straps(self, torso: Array) -> Array:
        """A shop's blank backdrop, where it shows through a ring or between two straps."""
        picture, points = self.outline.picture, self.outline.points
        behind = picture[::8, ::8][self.outline.parts[::8, ::8] == Part.BACKGROUND]
        backdrop = np.median(behind, axis=0) if len(behind) else np.zeros(3)
        same = cv2.inRange(picture, backdrop - BACKDROP_NOISE, backdrop + BACKDROP_NOISE) > 0
        if (same & torso).sum() > 0.05 * torso.sum() or np.abs(behind - backdrop).mean() > BACKDROP_NOISE:
            return np.zeros_like(torso)
        same[max(0, round(points["neck_front"][1])) :] = False
        return grown(opened(same & torso, 0.15 * self.step), 0.2 * self.step)

    def sleeve(self, side: str) -> tuple[Panel, int]:
        mask = large_islands(self.part(f"{side}_sleeve"), 0.2)
        outer, inner = rails = sleeve_rails(self.outline.points, side, mask)
        bounds = self._between(outer, inner, -0.06, 1.2, spread=0.07)
        core = self._between(outer, inner, 0, 0.93)
        core |= grown(self._between(outer, inner, 0, 0.02), 0.7 * self.step) & (self.outline.parts > 0)
        # A tie or a frill taken for a sleeve fills little of the strip between its rails.
        underarm = grown(self._between(mix(outer, inner, 0.7), inner, 0, 0.45), self.step)
        area = int(mask.sum()) * bool((mask & core).sum() > 0.3 * core.sum())
        clear = mask & ~grown(self.part("torso"), 0.8 * self.step)
        return self._panel(
            clear if clear.sum() > 0.5 * area else mask, core | underarm | (mask & bounds), rails, bounds
        ), area

    def leg(self, side: str) -> tuple[Panel, int]:
        mask = self.part(f"{side}_leg")
        outer, inner = rails = leg_rails(self.outline.points, side, mask)
        seat = self._between(outer, inner, -0.2, SEAT_ROWS / (ROWS - 1), spread=0.1)
        fabric = mask | (seat & any_of(self.outline.parts, Part.LEFT_LEG, Part.RIGHT_LEG))
        bounds = seat | self._between(outer, inner, 0, 1.2, spread=0.07)
        return self._panel(fabric, self._between(outer, inner, 0.04, 0.94), rails, bounds), int(mask.sum())

    def skirt(self) -> Panel:
        lining, points = self.part("lining"), self.outline.points
        waist = self._polygon(
            np.array([points[name] for name in ("left_waist", "waist_centre", "right_waist")])
        )
        mask = self.part("torso") | (lining & ~touching(lining, grown(waist, 2 * self.step)))
        rails = skirt_rails(self.outline.points, mask)
        return self._panel(mask, self._between(rails[0], rails[2], 0.12, 0.9), rails)

    def _polygon(self, outline: Places) -> Array:
        return polygon(outline, size_of(self.outline.parts))

    def _between(
        self, first: Array, second: Array, start: float, end: float, *ends: Array, spread: float = -0.015
    ) -> Array:
        """The strip between two rails, from one share of their rows to another, `spread` wider a side."""
        first, second = (along(rail, np.linspace(start, end, ROWS), KNOTS) for rail in (first, second))
        return self._polygon(
            np.vstack([mix(first, second, -spread), *ends, mix(first, second, 1 + spread)[::-1]])
        )

    def _panel(self, fabric: Mask, core: Mask, rails: Array, bounds: Array | None = None) -> Panel:
        """`fabric` is what the photo shows of a panel; `core` is opaque whether it shows or not."""
        shape = (fabric if bounds is None else fabric & bounds) | core
        box = box_around(shape | fabric, 6 + self.step)
        fabric, shape = fabric[box.slices], shape[box.slices]
        depth = distance_to((self.outline.parts[box.slices] == Part.BACKGROUND) & ~fabric)
        fringe = 1.2 + 60 * FRINGE * self.step
        deepest = cv2.dilate(depth, np.ones((2 * round(fringe) + 1,) * 2, np.uint8))
        clean = fabric & (depth >= np.minimum(fringe, 0.75 * deepest))
        colours = fill_holes(self.outline.picture[box.slices], clean, grown(shape, 5), 25 * self.step)
        filled = grown(shape, 5) | clean
        colours = cv2.copyTo(colours, filled.view(np.uint8), spread(colours, filled, 4).astype(np.uint8))
        alpha = _hemmed(shape, self.step)
        alpha[[0, -1]] = alpha[:, [0, -1]] = 0  # It ends where its photo does.
        sheer = None if self.sheer is None else (255 * self.sheer[box.slices] * fabric).astype(np.uint8)
        return Panel(cv2.merge([colours, (alpha * 255).astype(np.uint8)]), box.corner, rails, sheer)
