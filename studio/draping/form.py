"""A body as a tailor sees it: a few landmarks, and convex tubes round the trunk and the left limbs."""

from dataclasses import dataclass, replace
from enum import IntFlag

import numpy as np

from pipeline.geometry import along, arc_lengths, smoothed
from pipeline.perception.body import ANKLE
from studio.draping.gestures import dressing_pose
from studio.figures.bodies import Body, build_body
from studio.figures.cast import ADULT_AGE, Figure, load_cast
from studio.figures.mesh import Array, Mesh, X, Y, Z, normals, unit
from studio.figures.poses import Pose

ANGLES = np.linspace(-np.pi, np.pi, 49)
"""Round a tube: from column -1 over the front to column 1, and home behind."""
SLICE = 0.02
SKIN_SPACING = 0.013
SKIN_TONES = np.array([(244, 212, 190), (220, 172, 140), (176, 122, 86), (118, 76, 52), (66, 42, 32)])
HAIR_TONES = np.array([(18, 15, 14), (40, 28, 22), (92, 58, 34), (178, 140, 88), (150, 148, 145)])


class Zone(IntFlag):
    """The parts of a body that cloth can lie on. They overlap at the joints."""

    TRUNK = 1
    LEFT_ARM = 2
    RIGHT_ARM = 4
    LEFT_LEG = 8
    RIGHT_LEG = 16


@dataclass(frozen=True)
class Tube:
    """Convex `sections` (S, A, 2), across and backwards, at `stations` along an axis from `origin`."""

    origin: Array
    axes: Array
    """Rows: across, backwards, along."""
    stations: Array
    sections: Array

    def girth(self, stations: Array | float) -> Array:
        return np.interp(stations, self.stations, [arc_lengths(ring)[-1] for ring in self.sections])

    def station(self, point: Array) -> float:
        return float((point - self.origin) @ self.axes[2])

    def place(self, stations: Array, columns: Array, back: bool, gap: Array | float) -> Array:
        """Points (R, C, 3) that are `gap` off the front or back, at `stations` (R, C) and `columns` (C,)."""
        middle = len(ANGLES) // 2
        halves = self.sections[:, : middle - 1 : -1] if back else self.sections[:, : middle + 1]
        table = np.array([along(half, (columns + 1) / 2) for half in halves])
        outward = unit(table - self.sections.mean(1, keepdims=True))
        stations = np.broadcast_to(stations, (len(stations), len(columns)))
        at = np.interp(stations, self.stations, np.arange(len(self.stations))).clip(0, len(table) - 1.001)
        low, share, column = at.astype(int), at[..., None] % 1, np.arange(len(columns))
        flat = table[low, column] * (1 - share) + table[low + 1, column] * share
        flat += outward[low, column] * np.asarray(gap)[..., None]
        return self.origin + np.dstack([flat, stations]) @ self.axes


@dataclass(frozen=True)
class Form:
    """`skin` is in the dressing pose, thinned, with fields `normal`, `zone` and `weights`."""

    figure: Figure
    pose: Pose
    skin: Mesh
    trunk: Tube
    """Its stations are depths. Below the crotch it holds both legs."""
    leg: Tube
    arm: Tube
    ridge: Array
    """(K, 3) along the top of the left shoulder, from the neck to the tip."""
    armpit: float
    crotch: float
    ankle: float

    @property
    def cm(self) -> float:
        """Metres to a centimetre of the standard adult of `pipeline.perception.body`."""
        return self.ankle / ANKLE

    def on_ridge(self, x: Array) -> Array:
        y, z = (np.interp(np.abs(x), self.ridge[:, 0], self.ridge[:, k]) for k in (1, 2))
        return np.stack([x, y, z], axis=-1)


def random_figure(rng: np.random.Generator) -> Figure:
    """One of the cast's faces on another adult's body. The cast lists the slim first."""
    u, female = rng.uniform, rng.random() < 0.65
    cast = [figure for figure in load_cast() if (figure.phenotype["gender"] > 0.5) == female]
    figure, tone = cast[int(len(cast) * u() ** 2)], _between(SKIN_TONES, u())
    build = {
        "age": u(ADULT_AGE, 0.9),
        "weight": 0.15 + 1.25 * u() ** 2.5,
        "muscle": u(0.3, 0.7),
        "height": u(0.38, 0.56),
        "cupsize": u(0.35, 0.7),
    }
    hair = replace(figure.hair, colour=_code(_between(HAIR_TONES, u() ** 2)), volume=u(0.006, 0.03))
    colours = {
        "skin": _code(tone),
        "lips": _code(tone * (0.85, 0.62, 0.66)),
        "shoes": _code(u(20, 220) * u(0.8, 1, 3)),
    }
    return replace(figure, phenotype=figure.phenotype | build, hair=hair, **colours)  # type: ignore[arg-type]


def _between(tones: Array, share: float) -> Array:
    return along(tones.astype(float), np.array(share), np.linspace(0, 1, len(tones)))


def _code(colour: Array) -> str:
    return "#" + colour.astype(np.uint8).tobytes().hex()


def measure(figure: Figure) -> Form:
    body = build_body(figure)
    pose = dressing_pose(body)
    skin = _skin(body, pose.skin_points())
    points, zones = skin.points, skin.fields["zone"]
    shoulder, wrist, hip = (pose.joint(f"{bone}.L") for bone in ("upperarm01", "wrist", "upperleg01"))
    upright, down = np.array([X, Y, -Z]), unit(wrist - shoulder)
    neck = _sections(points, pose.joint("neck02"), upright, np.zeros(1))[0]
    ridge = _ridge(points[skin.fields["head"] < 0.4], neck[:, 0].max() + 0.012, shoulder[0] + 0.02)
    top = ridge[0] * Z
    crotch = top[2] - points[np.abs(points[:, 0]) < 0.008, 2].min()
    ankle, armpit = top[2] - pose.joint("foot.L")[2], top[2] - shoulder[2] + 0.12
    below = points[skin.fields["arm"] < 0.3]
    leg = below[below[:, 0] > 0]
    arm = points[(zones & Zone.LEFT_ARM) > 0]
    return Form(
        figure,
        pose,
        skin,
        _tube(below, top, upright, armpit, ankle - 0.03),
        _tube(leg, top, upright, top[2] - hip[2] - 0.25, ankle - 0.03),
        _tube(arm, shoulder, np.array([np.cross(down, Y), Y, down]), 0.09, (wrist - shoulder) @ down),
        ridge,
        armpit,
        crotch,
        ankle,
    )


def _skin(body: Body, points: Array) -> Mesh:
    """Vertices and the centres of faces, one to a small cube, without fingers."""
    fields = body.skin.fields | {"point": points, "normal": normals(body.skin.moved(points))}
    faces, count = body.skin.faces, len(points)
    places = np.vstack([points, points[faces].mean(1)])
    chosen = np.unique(np.round(places / SKIN_SPACING).astype(int) @ (1, 2**10, 2**20), return_index=True)[1]
    corners = np.vstack([np.arange(count).repeat(4).reshape(-1, 4), faces])[chosen]
    corners = corners[fields["fingers"][corners[:, 0]] < 0.5]
    found = {name: fields[name][corners].mean(1) for name in ("point", "normal", "weights", "arm", "head")}
    x, arm = found["point"][:, 0], found["arm"]
    low = (found["point"][:, 2] < body.joints["upperleg01.L"][2] - 0.04) & (arm < 0.1)
    zone = np.where(low, np.where(x > 0, Zone.LEFT_LEG, Zone.RIGHT_LEG), Zone.TRUNK * (arm < 0.6))
    zone |= np.where(x > 0, Zone.LEFT_ARM, Zone.RIGHT_ARM) * (arm > 0.3)
    return Mesh(found.pop("point"), faces[:0], found | {"zone": zone})


def _ridge(points: Array, neck: float, tip: float) -> Array:
    bands = [points[np.abs(points[:, 0] - x) < 0.008] for x in np.linspace(neck, tip, 8)]
    tops = np.array([band[band[:, 2] > band[:, 2].max() - 0.006].mean(0) for band in bands])
    return smoothed(np.c_[np.linspace(neck, tip, 8), tops[:, 1:]], 1)


def _tube(points: Array, origin: Array, axes: Array, start: float, end: float) -> Tube:
    stations = np.linspace(start, end, round((end - start) / SLICE))
    return Tube(origin, axes, stations, smoothed(_sections(points, origin, axes, stations), 0.8))


def _sections(points: Array, origin: Array, axes: Array, stations: Array) -> Array:
    """Convex outlines, from the support function of each slice."""
    local, rays = (points - origin) @ axes.T, np.c_[np.cos(ANGLES), np.sin(ANGLES)]
    rings, cosines = [], np.maximum(rays @ rays.T, 1e-6)
    for station in stations:
        band = local[np.abs(local[:, 2] - station) < 0.7 * SLICE, :2]
        centre = (band.min(0) + band.max(0)) / 2
        support = ((band - centre) @ rays.T).max(0)
        rings.append(centre + rays * (support / cosines).min(1)[:, None])
    return np.array(rings)
