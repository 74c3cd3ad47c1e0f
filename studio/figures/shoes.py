"""Low canvas trainers: an upper, a rubber sole and laces."""

import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from studio.figures.bodies import SIDES
from studio.figures.mesh import Mesh, Strands, X, Y, Z, blend, bump, trimmed
from studio.figures.poses import RigPose
from studio.figures.shells import padded, shell

SOLE_BELOW, SOLE_ABOVE = 0.014, 0.012  # either side of the underside of the foot
RUBBER = np.array([0.78, 0.76, 0.72])
TOE_ROOM = 0.006
LACE_ROWS = np.linspace(0.37, 0.64, 5)  # shares of the way from the ankle to the toe
LACE_HALF_WIDTH = 0.018


def inside_shoe(points: Array, ankle: Array) -> Array:
    """Depth (N,) below the collar, which dips under the ankle bone and rises to the tongue."""
    ahead = ankle[1] - points[:, 1]
    return (
        ankle[2] - 0.008 + 0.03 * ramp(ahead, 0.01, 0.06) + 0.012 * ramp(ahead, -0.01, -0.05) - points[:, 2]
    )


def shoe(pose: RigPose, side: str, colour: Array) -> tuple[list[Mesh], Strands]:
    """The posed upper and sole, and the laces."""
    bone, points = f"foot.{side}", pose.body.skin.points
    ankle = pose.body.joints[bone]
    foot = points[(SIDES[side] * points[:, 0] > 0) & (points[:, 2] < ankle[2] + 0.04)]
    toes = foot[foot[:, 1] < ankle[1] - 0.135]
    toe_box = (toes - toes.mean(axis=0)) * [0.7, 0.7, 1] + toes.mean(axis=0) - (0.008 + TOE_ROOM) * Y
    low = np.r_[foot[foot[:, 2] < 0.045], toe_box + 0.006 * Z]
    instep = foot[foot[:, 1] > ankle[1] - 0.12]
    upper = shell([padded(low, 0.005), padded(low * [1, 1, 0], 0.005), padded(instep, 0.005)], 0.003, 50)
    outline = padded(low, 0.0065)[:, :2]
    slab = np.concatenate([np.c_[outline, np.full(len(outline), z)] for z in (-SOLE_BELOW, SOLE_ABOVE)])
    sole = shell([slab], 0.003, 5)
    laces = _laces(upper.points, ankle)
    upper = trimmed(upper, inside_shoe(upper.points, ankle))
    stripe = 1 - 0.35 * bump(sole.points[:, 2] - SOLE_ABOVE + 0.007, 0.002)
    parts = [_panelled(upper, ankle, laces, colour), sole.having(colour=RUBBER * stripe[:, None])]
    laced = Strands(pose.carry(bone, laces), 0.0026, np.tile(RUBBER, (len(laces), 1)))
    return [part.moved(pose.carry(bone, part.points)) for part in parts], laced


def _laces(upper: Array, ankle: Array) -> Array:
    """Bars (R, 7, 3) across the ridge of the `upper` points (N, 3)."""
    bars = []
    for ahead in LACE_ROWS * (ankle[1] - upper[:, 1].min()):
        section = upper[(np.abs(upper[:, 1] - ankle[1] + ahead) < 0.003) & (upper[:, 2] > 0.025)]
        ridge = section[section[:, 2] > section[:, 2].max() - 0.008].mean(axis=0)
        wanted = ridge + np.linspace(-1, 1, 7)[:, None] * LACE_HALF_WIDTH * X
        wanted[:, 2] = section[np.linalg.norm(section - wanted[:, None], axis=2).argmin(axis=1), 2]
        bars.append(wanted + 0.003 * (Z - Y) * np.sin(np.linspace(0.2, np.pi - 0.2, 7))[:, None])
    return np.array(bars)


def _panelled(upper: Mesh, ankle: Array, laces: Array, colour: Array) -> Mesh:
    x, y, z = upper.points.T
    centres = laces[::-1, 3]
    sideways = np.abs(x - np.interp(y, centres[:, 1], centres[:, 0]))
    lacing = np.maximum(sideways, centres[0, 1] + 0.012 - y)
    seams = bump(lacing - LACE_HALF_WIDTH - 0.009, 0.002) + bump(
        inside_shoe(upper.points, ankle) - 0.008, 0.002
    )
    tongue = ramp(lacing, 0.013, 0.01) * (z > 0.02)
    return upper.having(colour=blend(colour, 0.55 * colour, np.maximum(seams, tongue).clip(0, 1)))
