"""Estimates the body: a standard one on the pose, corrected by the outline as far as clothes allow."""

from dataclasses import replace

import numpy as np

from pipeline.arrays import Array, size_of
from pipeline.geometry import across, along, direction, distance, mix, polygon, ramp, sampled
from pipeline.perception.body import (
    ANKLE,
    ARMPIT,
    CROTCH,
    ELBOW,
    FINGERTIPS,
    HIP,
    LEVELS,
    NECK_RADIUS,
    SHOULDER,
    SHOULDER_LINE,
    SHOULDER_TIP,
    WAIST,
    WRIST,
    Body,
    Limb,
    Trunk,
)
from pipeline.perception.joints import corrected
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.pose import INDEX, Pose
from pipeline.perception.standard import (
    ARM_RADIUS,
    LEG_RADIUS,
    SHOULDER_HEIGHT,
    SHOULDER_SPAN,
    TRUNK_DEPTH,
    TRUNK_WIDTH,
    standard_arm,
    standard_leg,
    standard_trunk,
)
from pipeline.points import SIDES

CLINGS = {
    Label.SKIN: 1.0, Label.TIGHTS: 1.0, Label.TROUSERS: 0.75, Label.BELT: 0.8, Label.TOP: 0.7,
    Label.DRESS: 0.55, Label.SKIRT: 0.45, Label.OUTERWEAR: 0.2,
}  # fmt: skip
"""How much of an outline's excess over the standard body is taken to be the person, not the clothes."""
FOLDED = 0.06
"""Metres by which a wrist at the chest is nearer than its elbow when the arms are crossed."""
CLINGING = np.array([CLINGS.get(label, 0.0) for label in Label])


def measure_body(pose: Pose, labels: Array) -> Body:
    cm = _scale(pose, labels)
    pose = corrected(pose, labels, cm)
    span = distance(pose["left_shoulder"], pose["right_shoulder"])
    facing = min(1.0, span / (0.9 * SHOULDER_SPAN * cm))
    build = float(np.clip(span / (SHOULDER_SPAN * cm), 0.94, 1.25))
    arms = {side: standard_arm(pose, side, cm * build**1.5) for side in SIDES}
    trunk, girth = _fitted_trunk(standard_trunk(pose, cm, facing, build), arms, labels, cm)
    stoutness = np.clip(girth, 0.92, 1.5) * build
    arms = {
        side: _fitted_limb(standard_arm(pose, side, cm * stoutness), labels, cm, 9, WRIST) for side in SIDES
    }
    legs = {
        side: _fitted_limb(standard_leg(pose, side, trunk, cm, stoutness), labels, cm, CROTCH + 4, ANKLE - 3)
        for side in SIDES
    }
    # Full limbs say that a full outline is the person's own, not their clothes'.
    standard = standard_trunk(pose, cm, facing, max(build, _fullness(arms, legs, cm)))
    trunk = _over_legs(_fitted_trunk(standard, arms, labels, cm)[0], legs)
    away = pose.depth[INDEX["left_shoulder"]] - pose.depth[INDEX["right_shoulder"]]
    chest = sum(trunk.width(side, ARMPIT + 4) for side in SIDES) / (2 * TRUNK_WIDTH[ARMPIT] * cm)
    return Body(
        cm=cm,
        unit=max(span, 0.8 * SHOULDER_SPAN * cm),
        girth=float(chest),
        turn=float(np.clip(away / 0.15, -1, 1) * np.sqrt(1 - facing**2) * 0.52 * TRUNK_DEPTH * cm),
        away=float(away),
        trunk=trunk,
        shoulders={side: _shoulder(pose, side, trunk, labels, cm) for side in SIDES},
        arms={side: _as_seen(pose, side, arm, trunk, labels) for side, arm in arms.items()},
        legs=legs,
        legs_back_to_front=tuple(sorted(SIDES, key=lambda side: -pose.depth[INDEX[f"{side}_knee"]])),
        head=_head(pose, cm),
    )


def _fullness(arms: dict[str, Limb], legs: dict[str, Limb], cm: float) -> float:
    """The thickness of elbows and knees, over a standard adult's."""
    elbows = [arm.radius(ELBOW) / ARM_RADIUS[ELBOW] for arm in arms.values()]
    knees = [leg.radius(96.0) / LEG_RADIUS[96] for leg in legs.values()]
    return min(float(np.median(elbows + knees)) / cm, 1.45)


def _scale(pose: Pose, labels: Array) -> float:
    """From the trunk's length; where the hips are out of frame, and so a guess, from the shoulders too."""
    by_length = distance(pose.between("shoulder"), pose.between("hip")) / (HIP - SHOULDER)
    by_width = distance(pose["left_shoulder"], pose["right_shoulder"]) / SHOULDER_SPAN
    return (
        by_length
        if pose.between("hip")[1] < len(labels)
        else max(0.8 * by_length, (by_length + by_width) / 2)
    )


def _fitted_trunk(trunk: Trunk, arms: dict[str, Limb], labels: Array, cm: float) -> tuple[Trunk, float]:
    """Walk out from the spine at each level until the person ends or an arm begins."""
    arm_mask = np.logical_or(*(polygon(arm.outline(0, FINGERTIPS), size_of(labels)) for arm in arms.values()))
    shares = np.linspace(0.6, 1.9, 66)
    rows, measured = np.arange(len(LEVELS)), (LEVELS >= ARMPIT + 2) & (LEVELS <= CROTCH - 4)
    widths, ratios = {}, []
    for side, sign in SIDES.items():
        rays = trunk.place(LEVELS[:, None], sign * trunk.widths[side][:, None] * shares)
        seen, on_arm = sampled(labels, rays), sampled(arm_mask, rays)
        stops = (seen == Label.BACKGROUND) | (on_arm & (shares > 0.92)) | (shares == shares[-1])
        end = stops.argmax(1)
        cling = CLINGING[seen[rows, np.maximum(end - 2, 0)]]
        free = seen[rows, end] == Label.BACKGROUND
        excess = shares[end] - 1 - 0.03 * (cling < 1)
        ratio = 1 + np.where(excess > 0, cling * np.minimum(excess, 1.1 * cling), np.maximum(excess, -0.3))
        sure = np.where(free, np.where(excess > 0, cling, 1.0), 0.35 * cling) * measured * (end > 0)
        ratio = _filled_in(ratio, sure, 1.0, 2.0)
        widths[side] = trunk.widths[side] * ratio
        ratios.append(ratio[measured].mean())
    return replace(trunk, widths=widths), float(np.mean(ratios))


def _filled_in(values: Array, sure: Array, otherwise: float, reach: float) -> Array:
    """A smooth profile through the sure values, which far from any returns to `otherwise`."""
    gaps = np.subtract.outer(np.arange(len(values)), np.arange(len(values))) / reach
    weights = (np.exp(-0.5 * gaps**2) + 0.03 / (1 + (gaps / 3) ** 2)) * sure
    return (weights @ values + 0.06 * otherwise) / (weights.sum(1) + 0.06)


def _fitted_limb(limb: Limb, labels: Array, cm: float, start: float, end: float) -> Limb:
    """Centre and size a limb by its cross-sections, where both edges, or one against the background, show."""
    shares = np.linspace(-2.2, 2.2, 67)
    normals, rows, middle = limb.normal(limb.stations), np.arange(len(limb.stations)), len(shares) // 2
    seen = sampled(
        labels, limb.centres[:, None] + normals[:, None] * (limb.radii[:, None] * shares)[..., None]
    )
    own = np.where(seen[:, middle] > 0, seen[:, middle], seen[:, middle - 8 : middle + 9].max(1))
    inside = seen == own[:, None]
    seed = np.where(inside, np.abs(shares), 9).argmin(1)[:, None]
    steps = np.arange(len(shares))
    low = np.where(~inside & (steps < seed), steps, 0).max(1)
    high = np.where(~inside & (steps > seed), steps, steps[-1]).min(1)
    half, shift = (shares[high] - shares[low]) / 2 - 0.03, (shares[high] + shares[low]) / 2
    bare = any_of(own, Label.SKIN, Label.TIGHTS).ravel()
    clear = [(seen[rows, edge] == Label.BACKGROUND) & (edge > 0) & (edge < steps[-1]) for edge in (low, high)]
    usable = (limb.stations >= start) & (limb.stations <= end) & (CLINGING[own] > 0)
    whole = (
        usable
        & (low > 0)
        & (high < steps[-1])
        & (half > 0.62)
        & (half < 1.6)
        & (bare | (clear[0] & clear[1]))
    )
    ratio = np.where(bare | (half < 1.08), half - 0.05 * ~bare, 1 + 0.3 * CLINGING[own] * (half - 1))
    ratio = _filled_in(ratio, whole * np.where(bare, 1, 0.3), 1.0, 2.5)
    # With one edge only, the limb must lie inside it, and touch it if bare.
    room = np.where(clear[1], shares[high] - ratio, shares[low] + ratio)
    one_sided = (
        usable
        & ~whole
        & (clear[0] ^ clear[1])
        & (bare | (np.where(clear[1], room, -room) < 0.1))
        & (np.abs(room) < 0.8)
    )
    shift = _filled_in(
        np.where(whole, shift, room) * limb.radii, whole * np.where(bare, 1, 0.4) + 0.3 * one_sided, 0.0, 3.0
    )
    return replace(limb, centres=limb.centres + normals * shift[:, None], radii=limb.radii * ratio)


def _over_legs(trunk: Trunk, legs: dict[str, Limb]) -> Trunk:
    levels = np.clip(LEVELS, HIP, None)
    offsets = np.array(
        [((leg.centre(levels) - trunk.place(levels)) * trunk.axes).sum(1) for leg in legs.values()]
    )
    radii = np.array([leg.radius(levels) for leg in legs.values()])
    below = ramp(LEVELS, HIP, CROTCH + 6)
    widths = {
        side: mix(trunk.widths[side], (sign * offsets + radii).max(0), below) for side, sign in SIDES.items()
    }
    return replace(trunk, widths=widths)


def _shoulder(pose: Pose, side: str, trunk: Trunk, labels: Array, cm: float) -> Array:
    """The line of a shoulder, raised or lowered to the outline where it shows against the background."""
    axis, joint = trunk.axis(SHOULDER), pose[f"{side}_shoulder"]
    up, outward = across(axis), SIDES[side] * axis
    lean = (pose.between("ear") - pose.between("shoulder")) @ axis
    neck = pose.between("shoulder") + axis * 0.35 * lean + outward * (NECK_RADIUS + 1) * cm
    neck += up * (0.3 * (joint - pose.between("shoulder")) @ up)
    tip = joint + outward * (SHOULDER_TIP - SHOULDER_SPAN / 2) * cm
    tip += outward * max(0, 3 * cm - (tip - neck) @ outward)
    shares = (SHOULDER_LINE - SHOULDER_LINE[0]) / np.ptp(SHOULDER_LINE)
    line = mix(neck, tip, shares[:, None]) + up * SHOULDER_HEIGHT[:, None] * cm
    heights = np.linspace(-4, 5, 37) * cm
    seen = sampled(labels, along(line, np.linspace(0.35, 0.85, 6))[:, None] + up * heights[:, None])
    end, rows = (~any_of(seen, Label.SKIN, *CLOTHES)).argmax(1), np.arange(len(seen))
    cling = CLINGING[seen[rows, end - 1]] * (end > 0) * (seen[rows, end] == Label.BACKGROUND)
    lift = (heights[end] - (1 - cling) * 1.8 * cm) @ cling / (cling.sum() + 0.5)
    return line + up * lift * mix(0.6, 1, shares)[:, None]


def _as_seen(pose: Pose, side: str, arm: Limb, trunk: Trunk, labels: Array) -> Limb:
    """Where an arm is bare, and whether its forearm is behind the trunk: pointing there, and not showing."""
    seen = sampled(labels, np.array([arm.edge(arm.stations, share) for share in np.linspace(-1, 1, 7)]))
    shows = any_of(seen, Label.SKIN, Label.ACCESSORY).mean(0)
    bare = arm.stations[:-4][(arm.stations[:-4] > 9) & (np.convolve(shows > 0.25, np.ones(5), "valid") == 5)]
    bare_from = float(bare.min(initial=np.inf))
    stations = np.array([ELBOW, WRIST])
    level, sideways = trunk.locate(arm.centre(stations))
    overlaps = SIDES[side] * sideways < trunk.width(side, level) + arm.radius(stations) * (0, 1)
    elbow, wrist = (INDEX[f"{side}_{name}"] for name in ("elbow", "wrist"))
    unseen = pose.visibility[wrist] < 0.5 or pose.depth[wrist] > 0.05 or bare_from < WRIST - 14
    hand_behind = overlaps[1] and unseen and shows[arm.stations > WRIST + 1].mean() < 0.1
    elbow_behind = overlaps[0] and pose.visibility[elbow] < 0.45 and bare_from > ELBOW
    folded = overlaps[1] and level[1] < WAIST + 4 and pose.depth[wrist] < pose.depth[elbow] - FOLDED
    return replace(arm, hidden=bool((hand_behind or elbow_behind) and not folded), bare_from=bare_from)


def _head(pose: Pose, cm: float) -> Array:
    eyes, mouth = pose.between("eye"), (pose["mouth_left"] + pose["mouth_right"]) / 2
    down = direction(mouth - eyes + np.array([0, 0.5 * cm]))
    drop = float(np.clip(distance(eyes, mouth), 5 * cm, 8 * cm))
    half = float(np.clip(0.6 * distance(pose["left_ear"], pose["right_ear"]), 7.2 * cm, 10 * cm))
    centre = eyes + across(down) * 0.4 * ((pose.between("ear") - eyes) @ across(down))
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None]
    return centre + across(down) * half * np.cos(angle) + down * 1.75 * drop * np.sin(angle)
