"""Drapes the body of a top, dress or coat, by a thin-plate spline from its outline to the wearer's."""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import across, along, direction, distance, length, mix, ramp, smoothed, thin_plate
from pipeline.outfit.drape import FLATTENED, SOLID, Drape, Fitting, Sheet, Wear, ribbon, steps, wrapped
from pipeline.outfit.shading import folds, near, roundness
from pipeline.outfit.tuck import tuck_shade, tuck_shares, visible_hem
from pipeline.perception.body import ANKLE, ARMPIT, CROTCH, HIP, LEVELS, NECK_RADIUS, SHOULDER_TIP, WAIST
from pipeline.perception.garment import Garment
from pipeline.perception.panels import Panel
from pipeline.perception.scale import is_strapless
from pipeline.points import SIDES, Points

ANCHOR_ROWS = 7
STRAPLESS_TOP, OFF_SHOULDER_TOP = 13.5, 9.0
THROAT = 4.0
TALLEST_COLLAR = 6.0
MIDRIFF_SLIVER = 7.0
"""A hem that would leave less skin than this above the waistband reaches it instead."""
SHORTEST = {"top": 33.0, "outerwear": 35.0, "dress": CROTCH + 7}
HALF_OPENING = 5.5
GUSSET = 12.0
"""A hem that hangs this much lower at the centre is a bodysuit's, which is always tucked in."""


@dataclass(frozen=True)
class Bodice:
    """One garment on one body. Anchors are rows of x and y in its picture, x and y on the canvas, level and column."""

    garment: Garment
    fitting: Fitting
    wear: Wear

    def drape(self, light: float) -> Drape:
        garment, rails = self.garment, self.garment.panels["torso"].rails
        levels = self._levels()
        shares = tuck_shares(self.wear, always=self._sag() > GUSSET and garment.category == "top")
        widths = {side: self._widths(side, levels, shares) for side in SIDES}
        halves = (
            {"right_front": (-1, 0), "left_front": (0, 1)}
            if garment.category == "outerwear"
            else {"torso": (-1, 1)}
        )
        sheets, points = {}, {}
        for name, span in halves.items():
            anchors = np.vstack([self._row_anchors(levels, widths, span), self._top_anchors(span)])
            pins = self._pins(span, levels, shares)
            sheets[name] = self._sheet(garment.panels["torso"], anchors, pins, span, light, shares)
            placed = thin_plate(anchors[:, :2], anchors[:, 2:4], np.array(list(pins.values())))
            points |= {
                pin: (place + points.get(pin, place)) / 2 for pin, place in zip(pins, placed, strict=True)
            }
        if "lining" in garment.panels:
            anchors = np.vstack([self._row_anchors(levels, widths, (-1, 1)), self._top_anchors((-1, 1))])
            pins = {
                name: garment.outline.points[name] for name in points if "neck" in name or "collar" in name
            }
            sheets["lining"] = self._sheet(garment.panels["lining"], anchors, pins, (-1, 1), 0, None, cells=4)
        reach = {side: np.interp(LEVELS, levels, widths[side], left=0, right=0) for side in SIDES}
        return Drape(garment.category, sheets, points, reach)

    @property
    def sleeved(self) -> bool:
        return "left_sleeve" in self.garment.panels

    @property
    def top(self) -> float:
        """The level at which it starts."""
        return (OFF_SHOULDER_TOP if self.sleeved else STRAPLESS_TOP) * is_strapless(self.garment.outline)

    def _measure(self, places: Array) -> Array:
        """Centimetres to the wearer's left of, and below, the middle of the neck."""
        points, rails = self.garment.outline.points, self.garment.panels["torso"].rails
        origin = (points["left_neck"] + points["right_neck"]) / 2
        down = direction((rails[0, -1] + rails[2, -1]) / 2 - origin)
        return (places - origin) @ np.stack([across(down), down], axis=1) / self.garment.cm

    def _sag(self) -> float:
        right, centre, left = self._measure(self.garment.panels["torso"].rails[:, -1])[:, 1]
        return float(centre - (right + left) / 2)

    def _levels(self) -> Array:
        """The level that each row of the rails hangs at."""
        right, _, left = self.garment.panels["torso"].rails
        own = self._measure((right + left) / 2)[:, 1] + self.top
        category, waistline = self.garment.category, self.fitting.waistline
        armpit = np.clip(own[0], ARMPIT - 1, ARMPIT + (6 if self.sleeved else 2))
        hem = np.clip(
            own[-1] + 0.6 * max(0, self._sag()) * (category == "dress"), SHORTEST[category], ANKLE + 2
        )
        if self._sag() > GUSSET or -MIDRIFF_SLIVER < hem - waistline.max() < 3:
            hem = max(hem, waistline.max() + 3)
        return np.linspace(armpit, hem, len(own))

    def _widths(self, side: str, levels: Array, shares: Array | None) -> Array:
        """Its own width where that is loose, else the body's. Fabric bridges hollows rather than follow them."""
        body, fitting = self.fitting.body, self.fitting
        right, _, left = self.garment.panels["torso"].rails
        own = length(left - right) / 2 / self.garment.cm * (FLATTENED if self.garment.flat else 1)
        close = body.trunk.width(side, levels) + fitting.ease
        least = np.maximum(close, np.interp(levels, LEVELS, fitting.widths[side]) + 0.3 * body.cm)
        chest = np.clip(own[0] * body.cm * body.girth, close[0], close[0] + 1.5 * body.cm * self.sleeved)
        widths = np.maximum(least, own / own[0] * chest * mix(1, 0.92, ramp(levels, WAIST, HIP + 20)))
        for _ in range(2):
            widths = np.maximum(least, smoothed(widths, 6 * len(levels) / np.ptp(levels)))
        if shares is None:
            return widths
        waist = fitting.waistline.mean()
        band = np.maximum(
            body.trunk.width(side, waist), np.interp(waist + 3, LEVELS, fitting.widths[side]) - 0.6 * body.cm
        )
        return mix(
            widths, band + 0.6 * body.cm, shares[-(side == "left")] * ramp(levels, waist - 10, waist + 1)
        )

    def _row_anchors(self, levels: Array, widths: dict[str, Array], span: tuple[int, int]) -> Array:
        body, rails = self.fitting.body, self.garment.panels["torso"].rails
        rows = np.linspace(0, 1, ANCHOR_ROWS)
        columns = np.linspace(*span, 2 * (span[1] - span[0]) + 1)
        source = ribbon(rails, rows, columns)
        at = np.linspace(0, 1, len(levels))
        level = np.interp(rows, at, levels)[:, None]
        sag = self._sag() if self.garment.category == "top" else np.clip(self._sag(), 0.5, 2)
        level = level + (sag + 0.8) * rows[:, None] ** 2 * (1 - columns**2)
        reach = np.where(columns > 0, *(np.interp(rows, at, widths[side])[:, None] for side in SIDES))
        seen = wrapped(columns, self.garment.flat)
        sideways = seen * reach + body.turn * (1 - seen**2)
        if sum(span):
            source += (
                across(direction(rails[1, -1] - rails[1, 0]))
                * sum(span)
                * self._lying_apart()
                * (1 - np.abs(columns))[:, None]
            )
            sideways += sum(span) * self._opening(level) * (1 - np.abs(seen)) ** 1.3
        target = body.trunk.place(level, sideways)
        return np.dstack([source, target, level, np.broadcast_to(seen, level.shape)]).reshape(-1, 6)

    def _lying_apart(self) -> float:
        """Half the gap between the fronts in the garment's photo, in its pixels."""
        points = self.garment.outline.points
        gap = min(
            distance(points[f"left_front_{name}"], points[f"right_front_{name}"]) for name in ("waist", "hem")
        )
        return min(gap / 2, 9 * self.garment.cm) * (gap > 1.5 * self.garment.cm)

    def _opening(self, level: Array | float) -> Array:
        """Pixels from the centre line to a front's edge. Closed fronts overlap a little."""
        body = self.fitting.body
        return (
            mix(-0.3, HALF_OPENING * body.girth * mix(0.8, 1, ramp(level, 0, ARMPIT)), self.wear.open or 0.0)
            * body.cm
        )

    def _top_anchors(self, span: tuple[int, int]) -> Array:
        """Neck, collar and shoulders. Straps and necklines keep their place across the chest."""
        body, points = self.fitting.body, self.garment.outline.points
        own = {name: self._measure(place) for name, place in points.items()}
        half = (
            max(
                own["left_armpit"][0] - own["right_armpit"][0],
                own["left_shoulder"][0] - own["right_shoulder"][0],
            )
            / 2
        )
        lift = across(body.trunk.axis(0.0)) * 0.5 * self.fitting.ease
        anchors = []

        def add(name: str, target: Array) -> None:
            anchors.append([*points[name], *target, own[name][1] + self.top, 0.85 * own[name][0] / half])

        for side, sign in SIDES.items():
            if sign not in span:
                continue
            neck, shoulder = (
                abs(own[f"left_{name}"][0] - own[f"right_{name}"][0]) / 2 / half
                for name in ("neck", "shoulder")
            )
            if self.top:
                add(f"{side}_neck", body.trunk.place(self.top, sign * neck * body.trunk.width(side, ARMPIT)))
                add(f"{side}_shoulder", self._bare_shoulder(side))
                continue
            inner = float(np.clip(neck * (SHOULDER_TIP - 1.5), NECK_RADIUS + 1.2, 14))
            outer = (
                SHOULDER_TIP
                if self.sleeved
                else np.clip(inner + (shoulder - neck) * (SHOULDER_TIP - 1), inner + 0.8, SHOULDER_TIP - 0.5)
            )
            add(f"{side}_neck", body.on_shoulder(side, inner) + lift)
            add(f"{side}_shoulder", body.on_shoulder(side, outer) + lift)
            step = own[f"{side}_collar"] - own[f"{side}_neck"]
            if step[1] < -1.5:
                sideways = sign * max(0.8 * sign * step[0], NECK_RADIUS - inner) * body.trunk.axis(0.0)
                rise = across(body.trunk.axis(0.0)) * min(-0.9 * step[1], TALLEST_COLLAR)
                add(f"{side}_collar", body.on_shoulder(side, inner) + lift + (sideways + rise) * body.cm)
        middle = (body.shoulders["left"][0] + body.shoulders["right"][0]) / 2
        if own["neck_back"][1] < -TALLEST_COLLAR - 3:
            add("neck_back", middle + across(body.trunk.axis(0.0)) * (TALLEST_COLLAR + 3) * body.cm)
        depth = own["neck_front"][1] + self.top
        if not self.top and depth < ARMPIT - 6:
            level = mix(depth, max(depth, THROAT), 0.5) * 0.9
            place = body.trunk.place(level, 0.8 * body.turn + sum(span) * self._opening(level))
            add("neck_front", place + (middle - body.trunk.place(0.0)) * (1 - ramp(level, 0, ARMPIT)))
        return np.array(anchors)

    def _bare_shoulder(self, side: str) -> Array:
        body = self.fitting.body
        if self.sleeved:
            return body.arms[side].edge(self.top - 7, SIDES[side])
        return body.trunk.edge(side, self.top + 1, self.fitting.ease - 0.8 * body.cm)

    def _pins(self, span: tuple[int, int], levels: Array, shares: Array | None) -> Points:
        """Its control points in its own picture: those of the outline lie on the rails, at the visible hem."""
        garment, points = self.garment, self.garment.outline.points
        rails, knots = garment.panels["torso"].rails, np.linspace(0, 1, len(levels))
        ends = np.ones(3)
        if shares is not None:
            hems = levels[-1] + np.array([0, self._sag() + 0.8, 0])
            edge = visible_hem(np.array([-1.0, 0, 1]), hems, shares, self.fitting.waistline)
            ends = np.minimum(1, (edge - levels[0]) / (hems - levels[0]))
        waist = min(float(np.interp(WAIST, levels, knots)), 0.55 * ends.min())
        pins = {name: points[name] for name in ("neck_back", "neck_front")}
        if not sum(span):
            pins |= {
                "torso_centre": along(rails[1], waist, knots),
                "hem_centre": along(rails[1], ends[1], knots),
            }
        for side, sign in SIDES.items():
            if sign not in span:
                continue
            rows = {"armpit": 0.0, "side": waist, "hem": ends[1 + sign]}
            rows |= {"hip": min(0.8, np.interp(HIP, levels, knots))} if garment.category == "dress" else {}
            pins |= {f"{side}_{name}": along(rails[1 + sign], row, knots) for name, row in rows.items()}
            pins |= {f"{side}_{name}": points[f"{side}_{name}"] for name in ("neck", "collar", "shoulder")}
            if sum(span):
                apart = sign * across(direction(rails[1, -1] - rails[1, 0])) * self._lying_apart()
                rows = {"chest": 0.03, "waist": waist, "hem": 1.0}
                pins |= {
                    f"{side}_front_{name}": along(rails[1], row, knots) + apart for name, row in rows.items()
                }
        return pins

    def _sheet(
        self,
        panel: Panel,
        anchors: Array,
        pins: Points,
        span: tuple[int, int],
        light: float,
        shares: Array | None,
        cells: int = 18,
    ) -> Sheet:
        body, garment = self.fitting.body, self.garment
        low, high = panel.corner.astype(float), panel.corner + np.array(size_of(panel.texture), float)
        centre = garment.panels["torso"].rails[1]
        centre = np.vstack(
            [garment.outline.points["neck_front"] * (1, 0) + (0, centre[0, 1] - 12 * garment.cm), centre]
        )
        if sum(span):
            edge = (
                (centre[:, 0].min() - 2 * garment.cm, high[0])
                if span[1]
                else (low[0], centre[:, 0].max() + 2 * garment.cm)
            )
            low[0], high[0] = edge
        source = np.dstack(
            np.meshgrid(
                steps(low[0], high[0], 3 + cells * (span[1] - span[0]) // 4), steps(low[1], high[1], cells)
            )
        )
        fields = thin_plate(anchors[:, :2], anchors[:, 2:], source)
        target, level, column = fields[..., :2], fields[..., 2], fields[..., 3]
        keep = np.full(level.shape, SOLID)
        if sum(span):
            keep = (
                sum(span)
                * (source[..., 0] - np.interp(source[..., 1], centre[:, 1], centre[:, 0]))
                * body.cm
                / garment.cm
            )
        shade = self._shade(level, column, light) if cells > 4 else np.full(level.shape, 0.7)
        if shares is not None:
            level = body.trunk.locate(target.reshape(-1, 2))[0].reshape(level.shape)
            hems = self._levels()[-1] + 1 + (self._sag() + 0.8) * (1 - np.clip(column, -1, 1) ** 2)
            above = visible_hem(column, hems, shares, self.fitting.waistline) - level
            keep, shade = above * body.cm, shade * tuck_shade(column, above, shares)
        return Sheet(panel, source, target, shade, keep, pins)

    def _shade(self, level: Array, column: Array, light: float) -> Array:
        """Round, brighter over the chest, with drag lines from the armpits and folds that fall from the hips."""
        if not self.garment.flat:
            return np.ones(level.shape)
        sideways = np.abs(column)
        chest = 0.045 * near(level, 17, 11) - 0.05 * near(level, 33, 9) * ramp(sideways, 1.1, 0.5)
        drags = (
            folds((level - 20 * (1 - sideways)) / 9, 2 * column, 0)
            * ramp(sideways, 0.25, 0.95)
            * near(level, 38, 24)
        )
        falls = folds(2.4 * column, level / 40, 1) * ramp(level, 30, 95)
        return roundness(column, light, 0.2) * (1 + chest + 0.055 * drags + 0.11 * falls)
