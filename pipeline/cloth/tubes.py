"""A body as a tailor measures it: convex tubes round the trunk and each limb, at rest."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.body.form import Form
from pipeline.body.model import Rings, body_model
from pipeline.body.outline import HIP
from pipeline.core.arrays import Array, Places
from pipeline.core.geometry import along, length, ramp, smoothed
from pipeline.points import SIDES

QUARTER = 10
ANGLES = np.linspace(0, 2 * np.pi, 4 * QUARTER, endpoint=False)
"""From the front, round by the wearer's left."""
RAYS = np.column_stack([np.sin(ANGLES), -np.cos(ANGLES)])
FOLDED, MOST_FOLDED, FOLDS_FROM = 0.06, 0.45, 18.0
"""The share of much spare fabric that each fold takes, and all; the centimetres over which they begin."""
SHALLOW = 0.7
"""A photo of a full garment has folds of its own, so these need not take up all that they could."""
NARROWEST = 0.7
"""Below the hips, a tube round both legs keeps this share of their size."""


@dataclass(frozen=True)
class Tube:
    origin: Array
    axes: Array
    """Rows: across, along and backwards."""
    stations: Array
    centres: Places
    """`(S, 2)`: across and backwards."""
    radii: Array
    """`(S, ANGLES)`."""
    flutes: int = 0
    depths: Array | None = None
    """How many folds run down it, and how deep they are at each station."""

    @property
    def girths(self) -> Array:
        rings = self.radii[..., None] * RAYS
        return length(rings - np.roll(rings, 1, axis=1)).sum(1)

    def at(self, stations: Array) -> "Tube":
        """Sliced at other stations. Past its ends it stays as it is there."""
        within = stations.clip(self.stations[0], self.stations[-1])
        centres, radii = (along(values, within, self.stations) for values in (self.centres, self.radii))
        return replace(self, stations=stations, centres=centres, radii=radii)

    def grown(self, gaps: Array | float) -> "Tube":
        return replace(self, radii=self.radii + gaps)

    def bridged(self, reach: float) -> "Tube":
        """Fabric spans the hollows along it, for about `reach` centimetres."""
        radii, rows = self.radii, reach * (len(self.stations) - 1) / max(np.ptp(self.stations), 1)
        for _ in range(4):
            radii = np.maximum(self.radii, smoothed(radii, rows / 2))
        return replace(self, radii=radii)

    def eased(self, girths: Array, flutes: int = 0, lean: tuple[float, float] = (0, 0)) -> "Tube":
        """Let out where it is less than `girths`, by up to twice as much in the direction of `lean`.

        Some of the spare falls into `flutes` folds.
        """
        spare = smoothed(np.maximum(girths - self.girths, 0), 1.0)
        folded = (
            spare
            * min(FOLDED * flutes, MOST_FOLDED)
            * ramp(spare, -15, 30)
            * ramp(self.stations - self.stations[0], 0, FOLDS_FROM)
        )
        tube = self.grown((spare - folded)[:, None] / (2 * np.pi) * (1 + RAYS @ lean))
        if not flutes:
            return tube
        # A sine of height a and wavelength w is longer than its base by a share of about (pi a / w)^2.
        depths = SHALLOW * np.sqrt(folded * tube.girths) / (np.pi * flutes)
        return replace(tube, flutes=flutes, depths=np.minimum(depths, (spare - folded) / (2 * np.pi)))

    def arc(self, first: int, last: int, shares: Array, stations: Array | None = None) -> Array:
        """`(S, C, 3)`: points at `shares` of the way between two quarter turns from the front."""
        way = 1 if last > first else -1
        angles = np.arange(first * QUARTER, last * QUARTER + way, way) % len(ANGLES)
        rings = self.centres[:, None] + self.radii[:, angles, None] * RAYS[angles]
        runs = np.pad(np.cumsum(length(np.diff(rings, axis=1)), axis=1), ((0, 0), (1, 0)))
        # One interpolation serves every ring, since each has its own span of the axis.
        rows = 2 * np.arange(len(rings))[:, None]
        x, z = (
            np.interp(shares + rows, (runs / runs[:, -1:] + rows).ravel(), rings[..., axis].ravel())
            for axis in (0, 1)
        )
        y = np.broadcast_to(self.stations[:, None] if stations is None else stations, x.shape)
        if self.depths is not None:
            aside, behind = x - self.centres[:, :1], z - self.centres[:, 1:]
            outwards = self.depths[:, None] * _folds(np.arctan2(aside, -behind), y, self.flutes)
            x, z = (
                place + way * outwards / np.hypot(aside, behind) for place, way in ((x, aside), (z, behind))
            )
        return self.origin + np.dstack([x, y, z]) @ self.axes


def _folds(angles: Array, stations: Array, count: int) -> Array:
    """About `count` uneven waves round a tube, which wander as they run down it."""
    wander = 1.3 * np.sin(2 * angles + stations / 45 + 1) + 0.9 * np.sin(5 * angles - stations / 35)
    return np.sin(count * angles + wander) * (1 + 0.3 * np.sin(3 * angles + stations / 25))


def limb_tube(form: Form, name: str) -> Tube:
    rings = body_model().rings[name]
    places = _slices(form, rings)
    centres = smoothed((places.min(1) + places.max(1)) / 2, 1.5)
    return Tube(
        rings.origin, rings.axes, rings.stations, centres, _radii(_support(places - centres[:, None]))
    )


def trunk_tube(form: Form) -> Tube:
    """Below the crotch it holds both legs."""
    rings = body_model().rings
    trunk, legs = rings["trunk"], [rings[f"{side}_leg"] for side in SIDES]
    upper = _slices(form, trunk)
    centre = np.array([0, (upper[..., 1].min(1) + upper[..., 1].max(1)).mean() / 2])
    upper, lower = (
        _support(upper - centre),
        _support(np.hstack([_slices(form, leg) for leg in legs]) - centre),
    )
    lower = np.maximum(lower, NARROWEST * upper[np.searchsorted(trunk.stations, HIP)])
    stations = np.append(trunk.stations, legs[0].stations)
    centres = np.tile(centre, (len(stations), 1))
    return Tube(trunk.origin, trunk.axes, stations, centres, _radii(np.vstack([upper, lower])))


def _slices(form: Form, rings: Rings) -> Array:
    return (rings.of(form.rest) - rings.origin) @ rings.axes[::2].T


def _support(places: Array) -> Array:
    return (places @ RAYS.T).max(1)


def _radii(support: Array) -> Array:
    """Of the convex outline that reaches `support` in each direction."""
    return smoothed((support[:, :, None] / np.maximum(RAYS @ RAYS.T, 1e-6)).min(1), 0.7)
