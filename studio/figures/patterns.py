"""Where clothes begin and end on a body, and their shape before they are draped."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from pipeline.core.arrays import Array
from pipeline.core.geometry import ramp
from pipeline.core.space import unit
from studio.figures.bodies import SIDES
from studio.figures.cast import Bottoms, Top
from studio.figures.cloth import ShellCloth
from studio.figures.mesh import Mesh, kept, normals, smoothed
from studio.figures.poses import RigPose
from studio.figures.shells import padded, shell

SPACING = 0.009  # between the solver's vertices
WAISTBAND = 0.038
WAIST_TILT = 0.1  # the waistband's rise towards the back, per metre
TUCK_DEPTH = 0.03
TOP_BELOW_HIP_JOINT = 0.02
BACK_NECK_DROP = 0.012
ARMHOLE = (0.04, 0.085)  # inwards and down from the shoulder joint
SLEEVE_GRIP = 0.03  # how much a sleeve shrinks onto the arm
TROUSER_EASE = 0.0065
TROUSER_HOLD = 0.0004  # stands in for the stiffness of woven cloth, which would otherwise sag
LEG_OPENING_EASE = 0.012


@dataclass(frozen=True)
class GarmentFit:
    """An outfit and the landmarks of the spread body; paired landmarks (3,) are the left one."""

    top: Top
    bottoms: Bottoms
    neck: Array
    shoulder: Array
    elbow: Array
    hip: Array
    knee: Array
    ankle: Array
    crotch: float

    @property
    def waist(self) -> float:
        return float(self.hip[2] + self.bottoms.rise)

    @property
    def leg_hem(self) -> float:
        return float(self.crotch + (self.ankle[2] - self.crotch) * self.bottoms.length)

    def below_waist(self, points: Array) -> Array:
        return self.waist + WAIST_TILT * (points[:, 1] - self.hip[1]) - points[:, 2]

    def along_arm(self, points: Array) -> Array:
        """Distance down the nearer upper arm from the shoulder joint."""
        return (np.c_[np.abs(points[:, 0]), points[:, 1:]] - self.shoulder) @ unit(self.elbow - self.shoulder)

    def inside_neckline(self, points: Array) -> Array:
        front = ramp(points[:, 1] - self.neck[1], 0.02, -0.03)
        drop = BACK_NECK_DROP + (self.top.neck_drop - BACK_NECK_DROP) * front
        width = self.neck[0] + 0.25 * max(self.top.neck_drop - 0.06, 0)
        return (np.hypot(points[:, 0] / width, (self.neck[2] - points[:, 2]).clip(0) / drop) - 1) * width

    def inside_armhole(self, points: Array) -> Array:
        inwards = (self.shoulder[0] - np.abs(points[:, 0])).clip(0) / ARMHOLE[0]
        down = (self.shoulder[2] - points[:, 2]).clip(0) / ARMHOLE[1]
        return (np.hypot(inwards, down) - 1) * ARMHOLE[0]

    def inside_top(self, points: Array, arm: Array) -> Array:
        """Roughly the distance (N,) into the top from its edges; `arm` (N,) is the share of arm weight."""
        if self.top.tucked:
            hem = TUCK_DEPTH - self.below_waist(points)
        else:
            hem = points[:, 2] - self.hip[2] + TOP_BELOW_HIP_JOINT
        if self.top.sleeve:
            length = self.top.sleeve * np.linalg.norm(self.elbow - self.shoulder)
            opening = np.where(arm > 0.6, length - self.along_arm(points), 1)
        else:
            opening = self.inside_armhole(points)
        return np.minimum.reduce([hem, opening, self.inside_neckline(points)])

    def inside_bottoms(self, points: Array) -> Array:
        across_leg = points[:, 2] - self.leg_hem - 0.17 * (np.abs(points[:, 0]) - self.leg_centre(points))
        return np.minimum(self.below_waist(points), across_leg)

    def leg_centre(self, points: Array) -> Array:
        """The X (N,) of the left leg's axis at the height of each point."""
        chain = np.stack([self.ankle, self.knee, self.hip])
        return np.interp(points[:, 2], chain[:, 2], chain[:, 0])


def measure(spread: RigPose, skin: Mesh, top: Top, bottoms: Bottoms) -> GarmentFit:
    """`skin` has the points of the `spread` pose as field `rest`."""
    x, _, z = (rest := skin.fields["rest"]).T
    nape = spread.joint("neck01")
    width = np.abs(x[np.abs(z - spread.joint("neck02")[2] + 0.005) < 0.004]).clip(0, 0.08).max() + 0.012
    ridge = rest[(np.abs(x - width) < 0.004) & (skin.fields["head"] < 0.3) & (z < nape[2] + 0.04)]
    bones = ("upperarm01", "lowerarm01", "upperleg01", "lowerleg01", "foot")
    shoulder, elbow, hip, knee, ankle = (spread.joint(f"{bone}.L") for bone in bones)
    neck = np.array([width, nape[1], ridge[:, 2].max()])
    return GarmentFit(
        top, bottoms, neck, shoulder, elbow, hip, knee, ankle, float(z[np.abs(x) < 0.002].min())
    )


def top_cloth(fit: GarmentFit, skin: Mesh) -> ShellCloth:
    mesh = shell(_top_clouds(fit, skin), SPACING, smoothing=10)
    nearest = cKDTree(skin.fields["rest"]).query(mesh.points)[1]
    facing = normals(skin.moved(skin.fields["rest"]))
    lift = np.where(mesh.points[:, 2] < fit.waist + 0.1, 0.002, 0.005)
    on_skin = skin.fields["rest"][nearest] + lift[:, None] * facing[nearest]
    mesh = mesh.having(arm=skin.fields["arm"][nearest], on_skin=smoothed(mesh, on_skin, 2))
    mesh = kept(mesh, fit.inside_top(mesh.points, mesh.fields["arm"]) > -0.004)
    points, depth = mesh.points, fit.below_waist(mesh.points)
    yoke = ramp(points[:, 2], fit.shoulder[2] - 0.035, fit.shoulder[2] + 0.015)
    if not fit.top.sleeve:
        yoke = np.maximum(yoke, ramp(fit.inside_armhole(points), 0.03, 0.0))
    tuck = ramp(depth, -0.014, -0.002) * fit.top.tucked
    slack = 1 + (0.04 * ramp(depth, -0.14, -0.04) if fit.top.tucked else 0.008 * ramp(depth, -0.3, -0.1))
    slack -= SLEEVE_GRIP * ramp(mesh.fields["arm"], 0.3, 0.9)
    anchors = np.where((tuck + yoke > 0)[:, None], mesh.fields["on_skin"], points)
    return ShellCloth(mesh, np.maximum(0.004 * yoke**2, 0.5 * tuck**2), anchors, slack, bending=0.008)


def _top_clouds(fit: GarmentFit, skin: Mesh) -> list[Array]:
    rest, arm = skin.fields["rest"], skin.fields["arm"]
    x, _, z = rest.T
    torso = (arm < 0.35) & (skin.fields["head"] < 0.4) & (fit.inside_neckline(rest) > -0.012)
    ease = 0.003 + fit.top.ease * ramp(z, fit.shoulder[2], fit.shoulder[2] - 0.25)
    if not fit.top.tucked:
        ease += 0.7 * TROUSER_EASE * ramp(z, fit.waist + 0.1, fit.waist)
    waist = fit.hip[2] + 0.17
    bands = ((waist + 0.09, np.inf), (waist - 0.01, waist + 0.14), (fit.hip[2] - 0.06, waist + 0.04))
    parts = [torso & (z > low) & (z < high) & ((arm < 0.05) | (high == np.inf)) for low, high in bands]
    clouds = [padded(rest[part], ease[part]) for part in parts]
    if fit.top.sleeve:
        along = fit.along_arm(rest)
        sleeve = (arm > 0.6) & (along < fit.top.sleeve * np.linalg.norm(fit.elbow - fit.shoulder) + 0.04)
        ease = 0.004 + 0.6 * fit.top.ease * ramp(along, 0.0, 0.15)
        cap = (torso | (arm > 0.3)) & (along < 0.07) & (z > fit.shoulder[2] - 0.05)
        parts = [part & (sign * x > fit.neck[0]) for part in (sleeve, cap) for sign in SIDES.values()]
        clouds += [padded(rest[part], ease[part]) for part in parts]
    return clouds


def bottoms_cloth(fit: GarmentFit, skin: Mesh) -> ShellCloth:
    mesh = shell(_bottoms_clouds(fit, skin), SPACING, smoothing=10)
    mesh = kept(mesh, fit.inside_bottoms(mesh.points) > -0.004)
    band = ramp(fit.below_waist(mesh.points), WAISTBAND + 0.02, WAISTBAND - 0.005)
    return ShellCloth(mesh, 0.3 * band**2 + TROUSER_HOLD, mesh.points, np.ones_like(band), bending=0.035)


def _bottoms_clouds(fit: GarmentFit, skin: Mesh) -> list[Array]:
    rest = skin.fields["rest"]
    x, _, z = rest.T
    covered = (skin.fields["arm"] < 0.05) & (fit.below_waist(rest) > -0.03) & (z > fit.leg_hem - 0.05)
    covered &= z > fit.ankle[2] - 0.005
    flare = ramp(z, fit.crotch, fit.leg_hem) ** 2
    ease = TROUSER_EASE + (LEG_OPENING_EASE - TROUSER_EASE) * flare
    ease -= 0.0015 * ramp(z, fit.waist - 0.08, fit.waist - 0.03)
    parts = [z > fit.waist - 0.07, (z > fit.crotch + 0.012) & (z < fit.waist - 0.04)]
    knee = fit.knee[2]
    bands = ((fit.crotch - 0.14, fit.waist - 0.04), (knee - 0.03, fit.crotch - 0.03), (0, knee + 0.06))
    for sign in SIDES.values():
        leg = sign * x > 0.012
        parts += [leg & (z > low) & (z < high) for low, high in bands]
    return [padded(rest[part & covered], ease[part & covered]) for part in parts if (part & covered).any()]
