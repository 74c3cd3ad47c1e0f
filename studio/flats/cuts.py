"""Random measurements across the range of clothes that people own."""

from dataclasses import replace
from typing import Any

import numpy as np

from pipeline.points import Category
from studio.flats.pattern import Cut

Random = np.random.Generator


def random_cut(category: Category, rng: Random, on_form: bool) -> Cut:
    """`on_form` is how shops show clothes: on an invisible dummy, narrower, with the sleeves hanging."""
    if category == "trousers":
        return _trousers(rng)
    if category == "skirt":
        return _skirt(rng)
    cut = _body(category, rng, on_form)
    sleeveless = rng.random() < {"top": 0.22, "dress": 0.45, "outerwear": 0.06}[category]
    cut = _neck(cut, rng)
    cut = _sleeveless(cut, rng) if sleeveless else _sleeved(cut, rng, on_form)
    if category == "top" and rng.random() < (0.55 if cut.top_edge else 0.25 * sleeveless):
        cut = _cropped(cut, rng)
    ties = rng.uniform(15, 38) * (category != "outerwear" and rng.random() < 0.07)
    return replace(cut, back_depth=min(cut.back_depth, cut.armhole), ties=ties)


def _cropped(cut: Cut, rng: Random) -> Cut:
    """A bralette or bandeau, often gathered."""
    length, gathers = max(cut.armhole, cut.neck_depth) + rng.uniform(8, 17), rng.choice([0, 0, 5])
    cut = replace(cut, length=length, hem=cut.chest * rng.uniform(0.86, 1.02), hem_curve=rng.uniform(-1, 2))
    return replace(cut, pockets="none", pleats=int(gathers), sleeve=min(cut.sleeve, rng.uniform(14, 26)))


def pick(rng: Random, **odds: float) -> Any:
    return str(rng.choice(list(odds), p=np.array(list(odds.values())) / sum(odds.values())))


def _body(category: Category, rng: Random, on_form: bool) -> Cut:
    u, coat = rng.uniform, category == "outerwear"
    chest = {"top": u(20, 28), "dress": u(19, 24), "outerwear": u(23, 30)}[category] * (
        u(0.74, 0.88) if on_form else 1
    )
    length = {
        "top": u(34, 52) if rng.random() < 0.15 else u(54, 76),
        "dress": u(78, 105) if rng.random() < 0.7 else u(105, 140),
        "outerwear": u(48, 76) if rng.random() < 0.78 else u(78, 110),
    }[category]
    waist = chest * (u(0.76, 1.04) if category == "dress" else u(0.85, 1.04))
    flare = u(-0.03, 0.15) if rng.random() < 0.4 or category != "dress" else u(0.12, 0.42)
    hip = max(waist + 19 * flare, chest * u(0.92, 1.06))
    cut = Cut(
        category,
        length,
        waist,
        hip,
        hem=hip + flare * max(length - 58, 0) if length > 50 else waist * u(0.92, 1.1),
        hem_curve=u(-1, 2.5) + max(0, flare) * u(5, 16),
        chest=chest,
        armhole=u(19, 25) + 3 * coat,
        shoulder=chest * (u(0.92, 1.08) if on_form else u(0.76, 1.02)),
        slope=u(0.2, 0.55),
        pleats=int(rng.integers(2, 8)) * (flare > 0.13 and rng.random() < 0.7),
        belted=length > 75 and rng.random() < 0.3,
        quilted=coat and rng.random() < 0.25,
        band=u(3, 6) * (category != "dress" and rng.random() < 0.28),
        front=pick(rng, buttons=1, zip=1) if coat else pick(rng, none=7, buttons=0.6, wrap=0.5, zip=0.2),
        pockets=pick(rng, none=1, chest=1, patch=2, welt=2) if coat else pick(rng, none=9, chest=1),
        gap=u(0.5, 10) * (coat and rng.random() < 0.3),
    )
    if category == "top" and rng.random() < 0.04:
        return replace(cut, length=u(46, 54), hem=0.92 * chest, hem_curve=u(16, 24), band=0, pleats=0)
    return replace(cut, hem_curve=u(4, 7)) if rng.random() < 0.1 and not cut.band else cut


def _neck(cut: Cut, rng: Random) -> Cut:
    u = rng.uniform
    collar = {
        "top": pick(rng, rib=4.5, none=2.2, stand=0.9, shirt=2.4, hood=0.7),
        "dress": pick(rng, rib=2, none=6, stand=0.5, shirt=1),
        "outerwear": pick(rng, rib=0.8, none=0.6, stand=2, shirt=2, lapel=3, hood=2.2),
    }[cut.category]
    cut = replace(
        cut,
        collar=collar,
        neck=min(u(7, 9.5), 0.5 * cut.shoulder),
        back_depth=u(0.3, 3),
        collar_height=u(2, 4),
    )
    if collar == "stand":
        return replace(cut, neck_depth=u(4, 8), collar_height=u(2, 8), back_depth=0)
    if collar == "shirt":
        front = pick(rng, buttons=2, placket=1) if cut.category != "outerwear" else cut.front
        return replace(cut, neck_depth=rng.choice([u(5, 8), u(8, 17)]), neck_shape=1.2, front=front)
    if collar == "lapel":
        return replace(cut, neck_depth=u(20, 42), neck_shape=1, front="buttons", quilted=False, band=0)
    if collar == "hood":
        return replace(cut, neck_depth=u(5, 9), collar_height=u(6, 27), pockets=pick(rng, pouch=1, welt=1))
    if rng.random() < 0.45:
        return replace(cut, neck_depth=u(5.5, 10), neck_shape=u(1.9, 2.4))
    shape = rng.choice([u(1, 1.3), u(1.8, 2.6), u(3, 6)], p=[0.42, 0.46, 0.12])
    return replace(
        cut,
        neck=min(u(8, 14), 0.72 * cut.shoulder),
        neck_depth=u(7, 23),
        neck_shape=shape,
        back_depth=u(1, 6),
    )


def _sleeveless(cut: Cut, rng: Random) -> Cut:
    u = rng.uniform
    cut = replace(cut, sleeve=0, shoulder=min(cut.shoulder, 0.9 * cut.chest), armhole=cut.armhole + u(0, 3))
    if cut.collar not in ("rib", "none") or cut.category == "outerwear":
        return cut
    kind = pick(rng, shell=2, tank=4, camisole=3.5, strapless=1)
    neck = cut.chest * u(0.38, 0.62)
    if kind == "tank":
        return replace(cut, neck=neck, shoulder=neck + u(2, 6), neck_depth=u(9, 21), back_depth=u(2, 14))
    if kind == "camisole":
        strap = u(9, 18)
        cut = replace(cut, neck=neck, shoulder=neck + u(0.6, 2.4), strap=strap, neck_depth=strap + u(0.5, 9))
        return replace(
            cut, collar="none", armhole=strap + u(6, 11), back_depth=strap + u(1, 10), pockets="none"
        )
    return _lowered(cut, u(13, 16), rng) if kind == "strapless" else cut


def _lowered(cut: Cut, edge: float, rng: Random) -> Cut:
    cut = replace(
        cut, top_edge=edge, neck=0.5 * cut.chest, shoulder=0.97 * cut.chest, armhole=max(21, edge + 6)
    )
    return replace(
        cut,
        collar="none",
        neck_depth=edge + rng.uniform(0, 4),
        back_depth=edge + rng.uniform(-1, 4),
        pockets="none",
    )


def _sleeved(cut: Cut, rng: Random, on_form: bool) -> Cut:
    u = rng.uniform
    kind = (
        pick(rng, long=9, elbow=0.7)
        if cut.category == "outerwear"
        else pick(rng, cap=1, short=3.6, elbow=1, long=4.4)
    )
    length = {"cap": u(7, 13), "short": u(14, 25), "elbow": u(27, 46), "long": u(52, 66)}[kind]
    bicep = cut.chest * (u(0.5, 0.66) if on_form else u(0.58, 0.8))
    cuff = bicep * (u(0.8, 1.05) if length < 30 else u(0.5, 0.8) if rng.random() < 0.88 else u(0.9, 1.25))
    hanging = on_form or rng.random() < (0.6 if length > 27 else 0.3)
    spread = (u(3, 20) if length > 27 else u(14, 36)) if hanging else u(22, 55 if length > 27 else 72)
    bend = u(-14, 3) if hanging else u(-0.9 * spread, 5)
    if not on_form and length > 50 and rng.random() < 0.2:  # Bent, or laid straight, across the front.
        hanging = False
        spread, bend = (u(10, 40), -u(35, 110)) if rng.random() < 0.65 else (-u(5, 30), -u(26, 35))
    if hanging:
        cut = replace(cut, shoulder=max(cut.shoulder, cut.chest * u(0.9, 1.02)))
        spread += max(0, cut.hip - cut.chest)
    wobble = 1 if on_form else 5
    if cut.collar == "none" and cut.category != "outerwear" and rng.random() < 0.2:
        cut = _lowered(cut, u(8, 12), rng)
    return replace(
        cut,
        sleeve=length,
        bicep=bicep,
        cuff=cuff,
        raglan=rng.random() < 0.1,
        sleeves_behind=bend > -25 and rng.random() < (0.65 if on_form else 0.3),
        spread=tuple(spread + rng.normal(0, wobble, 2)),
        bend=tuple(bend + rng.normal(0, 1.6 * wobble, 2)),
    )


def _waistband(category: Category, rng: Random) -> Cut:
    u = rng.uniform
    waist, dip = u(15, 22), rng.choice([u(0, 1.2), u(1, 4.5)])
    return Cut(
        category,
        waist=waist,
        hip=waist + u(2.5, 8),
        neck_depth=dip,
        back_depth=dip - u(0, 1.2) * dip,
        band=u(2.5, 5.5) * (rng.random() < 0.85),
        belted=rng.random() < 0.3,
    )


def _trousers(rng: Random) -> Cut:
    u, cut = rng.uniform, _waistband("trousers", rng)
    rise, knee = u(21, 34), cut.hip * u(0.6, 0.95)
    inseam = rng.choice([u(5, 14), u(14, 34), u(40, 64), u(66, 84)], p=[0.2, 0.22, 0.1, 0.48])
    spread = u(4, 22) if inseam < 34 else u(-1.5, 12)
    return replace(
        cut,
        rise=rise,
        length=rise + inseam,
        knee=knee,
        cuff=knee * u(0.58, 1.15),
        spread=tuple(spread + rng.normal(0, 2, 2)),
        bend=tuple(rng.normal(-1, 3.5, 2)),
        front=pick(rng, zip=2, none=1),
        pockets=pick(rng, welt=3, none=1),
    )


def _skirt(rng: Random) -> Cut:
    u, cut = rng.uniform, _waistband("skirt", rng)
    length, flare = (
        rng.choice([u(30, 48), u(48, 70), u(70, 100)], p=[0.45, 0.35, 0.2]),
        rng.choice([u(-0.06, 0.12), u(0.1, 0.65)]),
    )
    hip = max(cut.hip, cut.waist + 17 * flare)
    return replace(
        cut,
        length=length,
        hip=hip,
        hem=hip + flare * (length - 17) * min(1, 60 / length),
        hem_curve=u(-0.5, 2) + max(flare, 0) * u(6, 15),
        pleats=int(rng.integers(2, 10)) * (flare > 0.1 and rng.random() < 0.75),
        front=pick(rng, none=6, zip=1.5, buttons=1),
        pockets=pick(rng, welt=1, none=3),
    )
