"""A person in their draped garments, and how much of them those cover."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pipeline.body.outline import ARMPIT, ELBOW, SHOULDER, WRIST, Limb
from pipeline.body.zones import Zone
from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import across, distance, length, mix, polygon, sampled
from pipeline.outfit.coverage import left_open
from pipeline.outfit.drape import Drape
from pipeline.outfit.plan import Plan
from pipeline.person import Person
from pipeline.points import BOTTOMS, SIDES, Category


@dataclass(frozen=True)
class Outfit:
    person: Person
    plan: Plan
    drapes: dict[Category, Drape]

    @property
    def upper(self) -> Category | None:
        """The new garment next to the chest."""
        return next((name for name in self.drapes if name in ("top", "dress")), None)

    @property
    def lower(self) -> Category | None:
        return next((name for name in self.drapes if name in (*BOTTOMS, "dress")), None)

    @property
    def own_sleeves(self) -> bool:
        """Whether the arms stay as they are: under their own coat, or with nothing new above the waist."""
        attire = self.person.attire
        return (self.plan.keeps(attire.coat) and attire.coat_sleeved) or not (
            self.upper or "outerwear" in self.drapes
        )

    def cuff(self, side: str, category: Category | None = None) -> float:
        """The station to which one garment, or any, covers an arm all round; 0 if it does not."""
        drapes = [
            drape for name, drape in self.drapes.items() if category in (None, name) and not self.own_sleeves
        ]
        return max(
            (
                _reach(self.person.body.arms[side], drape, f"{side}_sleeve", f"{side}_cuff")
                for drape in drapes
            ),
            default=0.0,
        )

    def cuff_tip(self, side: str) -> float:
        """The furthest station that any corner of a cuff reaches."""
        return max(
            _reach(self.person.body.arms[side], drape, f"{side}_sleeve", f"{side}_cuff", max)
            for drape in self.drapes.values()
        )

    def trouser_hem(self, side: str) -> float:
        trousers = self.drapes.get("trousers")
        return (
            _reach(self.person.body.legs[side], trousers, f"{side}_leg", f"{side}_leg") if trousers else 0.0
        )

    def needs_hand(self, side: str) -> bool:
        """Whether a hand must be made up. Not if it is behind them, or in a pocket of clothes that stay."""
        arm = self.person.body.arms[side]
        if self.person.skin.hands[side] is None or self.own_sleeves or arm.hidden:
            return False
        palm = arm.centre(WRIST + np.arange(2.0, 9))
        return not any(
            sampled(piece.mask, palm).mean() > 0.8 for pieces in self.plan.kept.values() for piece in pieces
        )

    @cached_property
    def gaps(self) -> dict[Category, Array]:
        """Where offsets have drawn each garment that lies on the skin in over the body."""
        body, zones = self.person.body, self.person.zones
        return {
            category: left_open(category, drape.unedited.points, drape.points, body, zones)
            for category, drape in self.drapes.items()
            if category != "outerwear" and drape.unedited and self.plan.wears[category].offsets
        }

    @cached_property
    def beside_trunk(self) -> Array:
        """Where an arm that is behind the trunk can show."""
        zones = self.person.zones
        return ~((zones.trunk | zones.legs["left"] | zones.legs["right"]) & (zones.level > int(ARMPIT)))

    @cached_property
    def over_shoulders(self) -> Array:
        """The air above and beside the shoulders of sleeved garments, where no one may stick out."""
        body, zones, air = self.person.body, self.person.zones, np.zeros_like(self.person.face)
        sleeved = [
            drape
            for name, drape in self.drapes.items()
            if drape.ends.get("left_sleeve") and name not in self.plan.own
        ]
        up = across(body.trunk.axis(0.0)) * body.cm
        for side, sign in SIDES.items() if sleeved and not self.own_sleeves else ():
            neck, tip = (sleeved[-1].points[f"{side}_{name}"] for name in ("neck", "shoulder"))
            arm, out = body.arms[side], sign * body.trunk.axis(0.0) * body.cm
            end = float(np.clip(sleeved[-1].ends[f"{side}_sleeve"] - 4, 0, 9))  # A cap sleeve ends sooner.
            seam = [neck - up + out, tip - 1.5 * up, arm.edge(end, 0.5 * sign), arm.edge(end, 2.5 * sign)]
            if (
                body.trunk.locate(neck[None])[0][0] < SHOULDER
                and distance(tip, (sleeved[-1].unedited or sleeved[-1]).points[f"{side}_shoulder"])
                < 2 * body.cm
            ):
                air |= polygon(np.array([*seam, tip + 6 * (up + out), neck + 6 * up + out]), size_of(air))
        air &= ~polygon(mix(body.head.mean(0), body.head, 1.25), size_of(air))
        return air & ((zones.zone < Zone.LEFT_ARM) | (zones.station < int(ELBOW) - 12))


def _reach(limb: Limb, drape: Drape, sheet: str, opening: str, pick: Callable[..., Any] = min) -> float:
    """The station nearest an opening's points. On a folded limb, that nearer the unedited end."""
    if sheet not in drape.ends:
        return 0.0
    doubt = 0.08 * limb.radii.mean() * np.abs(limb.stations - drape.ends[sheet])
    gaps = (length(limb.centres - drape.points[f"{opening}_{edge}"]) for edge in ("outer", "inner"))
    return float(limb.stations[pick((gap + doubt).argmin() for gap in gaps)])
