"""Takes the replaced clothes out of the photo (the paper's f_o), and paints what was behind them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import across, length, polygon
from pipeline.masks import blurred, distance_to, grown
from pipeline.outfit import decency
from pipeline.outfit.drape import Drape
from pipeline.outfit.plan import Plan
from pipeline.perception.body import ARMPIT, CROTCH, ELBOW, SHOULDER, WRIST, Limb
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.person import HALO, Person
from pipeline.perception.worn import USUAL_HEM, shirt_shape
from pipeline.perception.zones import ARM, LEG, Zone, limb_mask
from pipeline.points import BOTTOMS, SIDES, Category
from pipeline.sprites import Sprite, blend

INTO_SKIN = 1.6
"""Centimetres of skin beside old clothes that are repainted, or their shadow would leave a line."""
BASE_SHORTS_HEM = CROTCH + 14


@dataclass(frozen=True)
class Cleared:
    picture: Array
    gone: Array
    """The pixels that were repainted."""
    figure: Array
    """The person in `picture`."""
    arms: dict[str, Array]
    """Each arm and hand in it, with any sleeve that stays."""


def reach_of(limb: Limb, drape: Drape | None, *names: str) -> float:
    """The station down to which a garment covers a limb all round; 0 if it does not."""
    if drape is None or names[0] not in drape.points:
        return 0.0
    return float(min(limb.stations[length(limb.centres - drape.points[name]).argmin()] for name in names))


def cuff_of(person: Person, drape: Drape | None, side: str) -> float:
    return reach_of(person.body.arms[side], drape, f"{side}_cuff_outer", f"{side}_cuff_inner")


@dataclass(frozen=True)
class Clearing:
    person: Person
    plan: Plan
    drapes: dict[Category, Drape]

    def clear(self) -> Cleared:
        person, labels = self.person, self.person.figure.labels
        old = self._replaced()
        core = (old | self._smothered() | self._covered_for_decency()) & ~person.front
        gone = self._with_margins(core, old)
        under, figure = self._body()
        np.copyto(under, person.plate, where=self._over_shoulders[..., None])
        figure &= ~self._over_shoulders
        arms = self._arms(under, gone, old)
        soft = (
            np.maximum(blurred(gone, max(0.7, 0.25 * person.body.cm)) * self._may_soften(), core)
            * ~person.face
        )
        figure = np.where(gone, figure, labels > 0) | arms["left"] | arms["right"]
        return Cleared(blend(person.figure.canvas, under, soft), gone, figure, arms)

    @property
    def _new_upper(self) -> bool:
        return "top" in self.drapes or "dress" in self.drapes

    @property
    def _new_lower(self) -> bool:
        return any(category in self.drapes for category in (*BOTTOMS, "dress"))

    def _replaced(self) -> Array:
        person, attire, labels = self.person, self.person.attire, self.person.figure.labels
        old = any_of(labels, *CLOTHES)
        if not (self._new_upper or "outerwear" in self.drapes):
            old &= person.zones.level > ARMPIT + 6
        for worn in (attire.upper, attire.lower, attire.coat):
            if worn is not None and self.plan.keeps(worn):
                old &= ~worn.mask
        if (
            self._new_lower
            or not self.plan.keeps(attire.lower)
            or ("outerwear" in self.drapes and not attire.tucked)
        ):
            old |= labels == Label.BELT
        if self._new_upper:
            specks = any_of(labels, Label.ACCESSORY, Label.HAIR, Label.BAG) & ~person.front
            old |= (labels == Label.NECKWEAR) | (specks & (person.zones.zone == Zone.TRUNK))
        return old

    def _smothered(self) -> Array:
        """What a new sleeve, leg or coat goes over, which must not stick out where it is bulkier."""
        person, zones, labels = self.person, self.person.zones, self.person.figure.labels
        covered = self._over_shoulders.copy()
        for side in SIDES:
            cuff = max(cuff_of(person, drape, side) for drape in self.drapes.values())
            if cuff and not self._under_own_sleeves:
                covered |= (zones.zone == ARM[side]) & (zones.station < min(cuff, WRIST) - 1)
            hem = reach_of(
                person.body.legs[side], self.drapes.get("trousers"), f"{side}_leg_outer", f"{side}_leg_inner"
            )
            covered |= (zones.zone == LEG[side]) & (zones.station < hem - 3)
        if "outerwear" in self.drapes:
            covered |= self._beside_coat() & any_of(labels, Label.TOP, Label.DRESS, Label.NECKWEAR)
        return covered & (labels > 0) & ~(self.plan.keeps(person.attire.coat) & (labels == Label.OUTERWEAR))

    @property
    def _under_own_sleeves(self) -> bool:
        return self.plan.keeps(self.person.attire.coat) and self.person.attire.coat_sleeved

    @cached_property
    def _over_shoulders(self) -> Array:
        """The air above and beside the shoulders of sleeved garments, where no one may stick out."""
        body, air = self.person.body, np.zeros_like(self.person.face)
        sleeved = [drape for drape in self.drapes.values() if "left_sleeve" in drape.sheets]
        for side, sign in SIDES.items() if sleeved and not self._under_own_sleeves else ():
            neck, shoulder = (sleeved[-1].points[f"{side}_{name}"] for name in ("neck", "shoulder"))
            if body.trunk.locate(neck[None])[0][0] > SHOULDER:
                continue
            up = across(body.trunk.axis(0.0)) * body.cm
            arm, outward = body.arms[side], sign * body.trunk.axis(0.0) * body.cm
            seam = [
                neck - up + outward,
                shoulder - 1.5 * up,
                arm.edge(9.0, 0.5 * sign),
                arm.edge(9.0, 2.5 * sign),
            ]
            air |= polygon(
                np.array([*seam, shoulder + 6 * (up + outward), neck + 6 * up + outward]), size_of(air)
            )
        return air & ((self.person.zones.zone < Zone.LEFT_ARM) | (self.person.zones.station < ELBOW - 12))

    def _beside_coat(self) -> Array:
        zones, points = self.person.zones, self.drapes["outerwear"].points
        hem = self.person.body.trunk.locate(np.array([points["left_hem"], points["right_hem"]]))[0].min()
        return (
            ~grown(zones.trunk, 0.6 * self.person.body.cm)
            & (zones.zone == Zone.TRUNK)
            & (zones.level < min(hem, USUAL_HEM))
        )

    def _covered_for_decency(self) -> Array:
        """Skin that the old clothes showed where a base layer now goes."""
        person, zone = self.person, np.zeros_like(self.person.face)
        if self._new_upper:
            zone |= decency.chest(person)
        if self._new_lower:
            zone |= decency.pelvis(person)
        return zone & (person.figure.labels == Label.SKIN) & (person.zones.zone < Zone.LEFT_ARM)

    def _with_margins(self, core: Array, old: Array) -> Array:
        """Widen into the background, and into skin that will be painted over. Hands keep their outline."""
        person, zones, labels, cm = (
            self.person,
            self.person.zones,
            self.person.figure.labels,
            self.person.body.cm,
        )
        gap, skin = distance_to(core), labels == Label.SKIN
        gone = core | ((gap <= HALO * cm) & (labels == Label.BACKGROUND) & ~person.front)
        gone |= (gap <= INTO_SKIN * cm) & skin & (zones.zone < Zone.LEFT_ARM) & ~person.face
        for side, arm in person.body.arms.items():
            sleeve = old & limb_mask(arm, 0, WRIST - 3, size_of(old), -1.8 * cm) & (zones.zone == ARM[side])
            if sleeve.any():
                gone |= (
                    grown(sleeve, 2.6 * cm)
                    & (gap <= INTO_SKIN * cm)
                    & skin
                    & (zones.zone == ARM[side])
                    & ~person.face
                )
        return gone | ((gap <= 1) & ~person.face & ~person.front)

    def _may_soften(self) -> Array:
        return any_of(
            self.person.figure.labels,
            Label.BACKGROUND,
            Label.SKIN,
            Label.HAIR,
            *CLOTHES,
            Label.TIGHTS,
            Label.SHOES,
        )

    def _body(self) -> tuple[Array, Array]:
        """The canvas repainted but for the arms: background, skin, base layer and the clothes that stay."""
        person, attire, cm = self.person, self.person.attire, self.person.body.cm
        garments = self.plan.garments
        upper, lower = (
            next((garments[name] for name in names if name in garments), None)
            for names in (("top", "dress"), (*BOTTOMS, "dress"))
        )
        sprites = [*person.skin.legs, person.skin.trunk]
        sprites += [attire.tights] if attire.tights else []
        sprites += [
            decency.base_layer(decency.chest(person), cm, upper),
            decency.base_layer(decency.pelvis(person), cm, lower),
        ]
        under, figure = person.plate.copy(), np.zeros_like(person.face)
        for sprite in sprites:
            sprite.paste(under)
            sprite.cover(figure)
        clothes = [self._own_lower(), self._own_upper()]
        for sprite, only in clothes[:: -1 if attire.tucked else 1]:
            sprite.paste(under, only)
            shape = np.zeros_like(figure)
            sprite.cover(shape)
            figure |= shape if only is None else shape & only
        return under, figure

    def _own_lower(self) -> tuple[Sprite, Array | None]:
        person, lower = self.person, self.person.attire.lower
        if lower is not None and self.plan.keeps(lower):
            return lower.whole, None
        if self._new_lower:
            return Sprite.nothing(), None
        return decency.base_layer(
            decency.shorts(person, person.attire.waistline.mean(), BASE_SHORTS_HEM), person.body.cm
        ), None

    def _own_upper(self) -> tuple[Sprite, Array | None]:
        person, upper = self.person, self.person.attire.upper
        if upper is not None and self.plan.keeps(upper):
            return upper.whole, grown(person.zones.trunk, 0.6 * person.body.cm) | (
                person.zones.level >= USUAL_HEM
            ) & (person.zones.zone < Zone.LEFT_ARM)
        if self._new_upper:
            return Sprite.nothing(), None
        return decency.base_layer(shirt_shape(person.body, person.zones, USUAL_HEM - 4), person.body.cm), None

    def _arms(self, under: Array, gone: Array, old: Array) -> dict[str, Array]:
        """Paint each arm onto `under` where its sleeve came off, and return where the arms are."""
        person, zones, labels = self.person, self.person.zones, self.person.figure.labels
        repaint = not self._under_own_sleeves and (self._new_upper or "outerwear" in self.drapes)
        arms = {}
        for side, arm in person.body.arms.items():
            own = zones.zone == ARM[side]
            sleeve = (
                any_of(labels, *CLOTHES)
                & ~old
                & own
                & limb_mask(arm, 0, WRIST + 3, size_of(old), 1.2 * person.body.cm)
            )
            if person.attire.lower is not None:
                sleeve &= ~person.attire.lower.mask
            arms[side] = (zones.limbs[side] | sleeve) & ~gone
            if repaint:
                shown, painted = self._bare_arm(side), np.zeros_like(gone)
                person.skin.arms[side].paste(under, shown)
                person.skin.arms[side].cover(painted)
                arms[side] |= painted & gone & own & shown
        return arms

    def _bare_arm(self, side: str) -> Array:
        """Where an arm may be painted. A long sleeve ends without one if the photo shows no hand."""
        zones, body = self.person.zones, self.person.body
        shown = ~self._over_shoulders & ~(zones.trunk & (zones.level > ARMPIT) & body.is_behind(side))
        cuff = max(cuff_of(self.person, drape, side) for drape in self.drapes.values())
        if cuff > WRIST - 4:
            shown &= (zones.zone == ARM[side]) & (zones.station < cuff - 2) | grown(
                zones.limbs[side], 3 * body.cm
            )
        return shown
