"""The pattern of a sleeve: a tube round the arm, sewn into the armhole."""

import numpy as np

from pipeline.body.outline import ELBOW, SHOULDER_TIP, WRIST
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.grading import LONGEST_CUFF
from pipeline.cloth.pattern import CLOSEST, Marks, Pattern, Piece, Rim, cells, flat_widths, ribbon
from pipeline.cloth.tubes import limb_tube
from pipeline.core.arrays import Array
from pipeline.core.geometry import arc_lengths, distance, mix, ramp, smoothed
from pipeline.perception.garment import Garment
from pipeline.perception.rails import KNOTS
from pipeline.perception.scale import is_strapless
from pipeline.points import SIDES

LONG = 41.0
"""A sleeve that reaches this station was made to reach the wrist."""
PUSHED_TO, OFF_SHOULDER = ELBOW + 8, 3.0
"""Stations."""
CAP, MOST_SLACK, USUAL_ARM = 12.0, 3.0, 28.0
"""Centimetres: over which it leaves the armhole's shape; off the arm; and round a standard upper arm."""
DOME = 6.0
"""The station above which the shoulder rounds off."""
PHOTO_SHRINK = (1.3, 1.04)
"""How much wider a short and a long sleeve are than their photos show, where they never lie quite flat."""
LEAST_SHORT_SLACK = 7.0
"""Centimetres of girth."""
STACKING, GATHERING = 0.06, 0.22
LEANS, SLANT = (0.3, -0.3), 3.0
"""A short sleeve stands out from the shoulder, and its cuff is so many centimetres higher on that side. The
spare of a long one hangs towards the body."""
WIDENING = 0.4
"""A sleeve's share of the girth that a size adds to the chest."""
HOLD, CUFF_HOLD = 0.008, 0.25


def sleeve(cut: BodiceCut, side: str, armhole: list[Array]) -> Pattern:
    """`armhole` is its front and its back, from the shoulder to the armpit."""
    garment, name, sign = cut.garment, f"{side}_sleeve", SIDES[side]
    arm, columns = limb_tube(cut.fitting.body.form, f"{side}_arm"), np.linspace(0, 1, len(armhole[0]))
    roots = (armhole[0] + armhole[1] - 2 * arm.origin) @ arm.axes[1] / 2
    if cut.top:
        roots = mix(OFF_SHOULDER, OFF_SHOULDER + 5, columns)
    full, long = cuff_station(garment, roots[0]), has_long_sleeves(garment)
    grading = cut.wear.grading
    if grading.cuff is not None or grading.longer:
        wanted = full + 0.7 * grading.longer if grading.cuff is None else grading.cuff
        full = float(np.clip(wanted, roots[0] + 7, LONGEST_CUFF))
    end = float(mix(full, min(full, PUSHED_TO), cut.wear.pushed))
    rows = np.linspace(0, 1, cells(end - roots.mean(), 5) + 1)
    hanging = 1.0 if cut.top else float(ramp(end, ELBOW - 11, ELBOW + 1))
    ends = end + SLANT * (1 - hanging) * (columns - 0.5)
    stations = mix(roots, np.maximum(ends, roots + 2), rows[:, None])
    gaps = mix(CLOSEST, cut.fitting.gap, ramp(stations.mean(1), 2, 16))
    close = arm.at(stations.mean(1)).grown(gaps[:, None]).bridged(CAP)
    widths = np.mean([flat_widths(garment.panels[f"{one}_sleeve"].rails) for one in SIDES], axis=0)
    grade = mix(*PHOTO_SHRINK, hanging) * max(1, arm.at(np.array([14.0])).girths[0] / USUAL_ARM)
    own = 2 * grade * np.interp(rows, KNOTS, smoothed(widths, 1.5)) / garment.cm
    slack = np.minimum(own - close.girths, 2 * np.pi * MOST_SLACK)
    slack = np.maximum(slack, LEAST_SHORT_SLACK * (1 - hanging))
    slack = np.maximum(slack + WIDENING * cut.widening, np.minimum(slack, 0))
    slack *= ((close.stations - DOME / 2) / mix(12, 24, hanging)).clip(0, 1)
    tube = close.eased(close.girths + slack, lean=(float(mix(*LEANS, hanging)) * sign, 0))
    hold = HOLD * (1 + ramp(stations.mean(1, keepdims=True), 16, 6))
    hold[0], hold[-1] = bool(cut.top), mix(CUFF_HOLD, HOLD, hanging * (not long))
    bunching = 0.45 + ramp(np.abs(stations - ELBOW), 9, 2) * columns + 0.6 * ramp(stations, end - 16, end - 6)
    extra = long * ramp(stations, 10, 26) * mix(STACKING * bunching, GATHERING, cut.wear.pushed)
    source = ribbon(garment.panels[name].rails, 0.99 * rows, 0.94 * (2 * columns - 1))
    pieces = []
    for front, root in zip((True, False), armhole, strict=True):
        rest = tube.arc(sign, -sign if front else 3 * sign, columns, stations)
        bone = arm.origin + stations[..., None] * arm.axes[1]
        rest = mix(bone, rest, np.sqrt(1 - ((DOME - stations) / (2 * DOME)).clip(0, 0.9) ** 2)[..., None])
        fading = (1 - (stations - roots) / np.minimum(CAP, 1.3 * (stations[-1] - roots))).clip(0) ** 2
        rest += (root - rest[0]) * fading[..., None] * (not cut.top)
        piece = Piece(name, name, f"{side}_arm", front, rest, source, gaps[:, None], hold, extra=extra)
        pieces.append(piece.running(-sign if front else sign))
    return Pattern(pieces, _marks(side, stations.mean(1)), {name: end})


def has_long_sleeves(garment: Garment) -> bool:
    return "left_sleeve" in garment.panels and cuff_station(garment, 0) > PUSHED_TO + 4


def cuff_station(garment: Garment, start: float) -> float:
    """The same for both sleeves. A dropped shoulder adds to the sleeve."""
    points = garment.outline.points
    own = max(arc_lengths(garment.panels[f"{side}_sleeve"].rails[0])[-1] for side in SIDES) / garment.cm
    dropped = (
        distance(points["left_shoulder"], points["right_shoulder"]) / 2 / garment.cm - SHOULDER_TIP - 1.5
    )
    reach = max(start, -2) - 3.5 + own + 0.7 * max(0.0, dropped) * (not is_strapless(garment.outline))
    return WRIST + 1 if reach > LONG else float(max(reach, start + 7))


def _marks(side: str, stations: Array) -> Marks:
    """A short sleeve has no elbow."""
    last, elbow = len(stations) - 1, float(np.interp(ELBOW, stations, np.arange(len(stations))))
    rows = {"arm": last / 2} if stations[-1] < ELBOW + 4 else {"arm": 0.5 * elbow, "elbow": elbow}
    return {
        f"{side}_{name}_{edge}": Rim((f"{side}_sleeve",), row, SIDES[side] * way)
        for name, row in (rows | {"cuff": last}).items()
        for edge, way in (("outer", 1), ("inner", -1))
    }
