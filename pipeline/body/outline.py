"""The body under the clothes, as a trunk and four limbs.

Places on it are given in centimetres of a standard adult, whatever the person's real height or
pose: a *level* is how far below the side of the neck, a *station* how far down a limb.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pipeline.core.arrays import Array, Places
from pipeline.core.geometry import across, along, direction, length, smoothed
from pipeline.points import SIDES

if TYPE_CHECKING:
    from pipeline.body.form import Form

SHOULDER, ARMPIT, WAIST, HIP, CROTCH, KNEE, ANKLE = 7.0, 20.0, 41.0, 58.0, 68.0, 100.0, 140.0
LEVELS = np.arange(-20.0, 152.0, 2.0)
ELBOW, WRIST, FINGERTIPS = 28.0, 53.0, 70.0
NECK_RADIUS, SHOULDER_TIP = 5.3, 18.5
SHOULDER_LINE = np.array([NECK_RADIUS + 1, 9.5, 15, SHOULDER_TIP])
"""Centimetres from the spine at which the top of a shoulder is known."""


@dataclass(frozen=True)
class Limb:
    stations: Array
    centres: Places
    radii: Array
    """Pixels."""
    hidden: bool = False
    """A forearm that is behind the trunk."""
    bare_from: float = np.inf
    """The station from which the photo shows an arm's own skin."""
    set_back: bool = False
    """An upper arm that is behind the side of the trunk, wherever its forearm is."""
    hand: Array | None = None
    """The joints of an arm's hand, if the photo shows it well."""

    @cached_property
    def _headings(self) -> Array:
        step = np.gradient(self.centres, axis=0)
        return smoothed(np.unwrap(np.arctan2(step[:, 0], step[:, 1])), 2.0)

    def centre(self, station: Array | float) -> Array:
        return along(self.centres, station, self.stations)

    def radius(self, station: Array | float) -> Array:
        return np.asarray(np.interp(station, self.stations, self.radii))

    def nearest(self, points: Array) -> Array:
        """The station nearest each of `(N, 2)` points."""
        return self.stations[length(points[:, None] - self.centres).argmin(1)]

    def normal(self, station: Array | float) -> Array:
        """The unit vector across the limb, to the right where it hangs down. It fans round a joint."""
        angle = np.interp(station, self.stations, self._headings)
        return np.stack([np.cos(angle), -np.sin(angle)], axis=-1)

    def edge(self, station: Array | float, sign: float, radius: Array | None = None) -> Array:
        radius = self.radius(station) if radius is None else radius
        return self.centre(station) + sign * self.normal(station) * radius[..., None]

    def outline(self, start: float, end: float, ease: float = 0) -> Array:
        stations = np.linspace(start, end, 30)
        left, right = (self.edge(stations, sign, self.radius(stations) + ease) for sign in (1, -1))
        return np.vstack([left, right[::-1]])


@dataclass(frozen=True)
class Trunk:
    """At each of `LEVELS`. Below the hips it is the hull of both legs."""

    spine: Places
    axes: Array
    """Unit vectors towards the wearer's left."""
    widths: dict[str, Array]
    """Pixels from the spine to each side."""

    def place(self, level: Array | float, sideways: Array | float = 0.0) -> Array:
        """The point `sideways` pixels to the wearer's left of the spine."""
        return along(self.spine, level, LEVELS) + self.axis(level) * np.asarray(sideways)[..., None]

    def axis(self, level: Array | float) -> Array:
        return direction(along(self.axes, level, LEVELS))

    def width(self, side: str, level: Array | float) -> Array:
        return np.asarray(np.interp(level, LEVELS, self.widths[side]))

    def edge(self, side: str, level: Array | float, ease: float = 0) -> Array:
        return self.place(level, SIDES[side] * (self.width(side, level) + ease))

    def outline(self, start: float, end: float, ease: float = 0) -> Array:
        levels = np.linspace(start, end, 24)
        return np.vstack([self.edge("left", levels, ease), self.edge("right", levels, ease)[::-1]])

    def locate(self, points: Array) -> tuple[Array, Array]:
        """The level of each of `(N, 2)` points, and its pixels to the left of the spine."""
        down = -across(self.axes)
        below = np.einsum("nk,lk->nl", points, down) - (self.spine * down).sum(1)
        nearest = np.abs(below).argmin(1)
        pitch = length(np.gradient(self.spine, LEVELS[1] - LEVELS[0], axis=0))[nearest]
        sideways = ((points - self.spine[nearest]) * self.axes[nearest]).sum(1)
        return LEVELS[nearest] + below[np.arange(len(points)), nearest] / pitch, sideways


@dataclass(frozen=True)
class Body:
    form: "Form"
    cm: float
    """Pixels to a centimetre."""
    unit: float
    """The shoulder width in pixels, with a floor for people who stand side-on. Offsets are in these."""
    girth: float
    """The trunk's width over a standard adult's, as the camera sees it."""
    turn: float
    """Pixels by which the front's centre line lies to the wearer's left of the spine."""
    away: float
    """Metres by which the left shoulder is further from the camera than the right."""
    trunk: Trunk
    shoulders: dict[str, Array]
    """For each side `(4, 2)`: the top of the shoulder, from the neck to the tip."""
    arms: dict[str, Limb]
    legs: dict[str, Limb]
    """Their stations are levels."""
    legs_back_to_front: tuple[str, ...]
    head: Array
    """The outline of the face."""

    def is_behind(self, side: str) -> bool:
        """Whether the trunk hides an arm: one held behind the back, or the far one of a turned body."""
        return self.arms[side].hidden or SIDES[side] * self.turn > 5 * self.cm

    def on_shoulder(self, side: str, sideways: Array | float) -> Array:
        """The top of the shoulder at a standard adult's centimetres from the spine."""
        return along(self.shoulders[side], sideways, SHOULDER_LINE)
