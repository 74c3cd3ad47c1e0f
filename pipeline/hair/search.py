"""Sections 2.1 and 5.1: the examples nearest to a face (equation 4), among styles that one could have."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from numbers import Integral

import numpy as np

from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.hair.choices import CORRECTIONS, FILTERS, HARDNESSES, MOST_SUGGESTIONS, VOLUMES
from pipeline.hair.gallery import Gallery
from pipeline.hair.prospects import Prospect, Standing, prospect_of, standing
from pipeline.hair.reading import OwnHair
from pipeline.hair.shape import shapes_of
from pipeline.hair.style import Hairstyle
from pipeline.hair.suiting import reason_for

USUAL_COUNT = 3


@dataclass(frozen=True)
class Wishes:
    """None leaves a choice open. `volume`, `hardness` and the last three are of the user's own hair."""

    length: str | None = None
    top: int | None = None
    volume: str | None = None
    hardness: str | None = None
    fringe: str | None = None
    texture: str | None = None
    worn_by: str | None = None
    weights: Sequence[float] | None = None
    own_length: str | None = None
    own_texture: str | None = None
    hairline: str | None = None

    def __post_init__(self) -> None:
        for key, values in (FILTERS | CORRECTIONS).items():
            if getattr(self, key) not in (None, *values):
                raise InputError(
                    f"There is no {key} {getattr(self, key)!r}. Choose from {', '.join(values)}."
                )
        if self.top is not None and not (
            isinstance(self.top, Integral) and 1 <= self.top <= MOST_SUGGESTIONS
        ):
            raise InputError(f"top is {self.top!r}. Ask for a whole number from 1 to {MOST_SUGGESTIONS}.")
        _checked_weights(self.weights)

    @property
    def filters(self) -> dict[str, str]:
        return {key: value for key, value in asdict(self).items() if key in FILTERS and value is not None}

    def correct(self, own: OwnHair) -> OwnHair:
        said = {"length": self.own_length, "texture": self.own_texture, "hairline": self.hairline}
        return own.corrected(volume=self.volume, **said)

    def allow(self, style: Hairstyle) -> bool:
        """Hair can be thinned but not thickened, and treated to be one step softer or harder."""
        return (
            all(getattr(self, key) in (None, getattr(style, key)) for key in ("length", "fringe", "texture"))
            and (self.worn_by in (None, "anyone") or style.worn_by in (self.worn_by, "anyone"))
            and (self.volume is None or VOLUMES.index(style.volume) <= VOLUMES.index(self.volume))
            and (self.hardness is None or {self.hardness, style.hardness} != set(HARDNESSES[::2]))
        )


@dataclass(frozen=True, eq=False)
class Match:
    style: Hairstyle
    distance: float
    reason: str
    prospect: Prospect | None
    """As a string, whether it is possible now or needs growth."""
    rank: int
    """The order in which a larger `top` adds the styles, from 0."""

    @property
    def name(self) -> str:
        return self.style.name

    @property
    def length(self) -> str:
        return self.style.length

    @property
    def months(self) -> int | None:
        """Of growth: 0 if the cut is possible now, and None if growing will not do."""
        return self.prospect.months if self.prospect and not self.prospect.obstacle else None


def face_distance(first: Array, second: Array, weights: Sequence[float] | None = None) -> Array:
    """Equation 4, along the last axis."""
    return np.sqrt(np.square(first - second) @ _checked_weights(weights))


def search(vector: Array, gallery: Gallery, wishes: Wishes, own: OwnHair | None = None) -> list[Match]:
    """Nearest first, with no style twice. Unless a length or a count is given, the best of each length.

    With their `own` hair, the styles that it can become are taken before the others.
    """
    distances = nearest_examples(vector, gallery, wishes.weights)
    allowed = [style for style in gallery.styles if wishes.allow(style)]
    if not allowed:
        asked = ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in wishes.filters.items())
        raise InputError(f"No style in the gallery fits all of: {asked}. Leave one of them open.")
    standings = {style: standing(style, own, wishes.worn_by) if own else Standing() for style in allowed}
    ranked = sorted(allowed, key=lambda style: (standings[style], distances[style]))
    chosen = ranked[: wishes.top or USUAL_COUNT]
    if wishes.top is None:
        leading = [style for style in ranked if standings[style].leads] or ranked
        chosen = leading[:USUAL_COUNT] if wishes.length else _each_length(leading, ranked)
    matches = [
        match_of(style, distances[style], vector, wishes, own, ranked.index(style)) for style in chosen
    ]
    return sorted(matches, key=lambda match: match.distance)


def nearest_examples(
    vector: Array, gallery: Gallery, weights: Sequence[float] | None
) -> dict[Hairstyle, float]:
    """The distance from a face to each style's nearest example."""
    distances = face_distance(np.array([example.vector for example in gallery.examples]), vector, weights)
    return {gallery.examples[index].style: float(distances[index]) for index in np.argsort(-distances)}


def match_of(
    style: Hairstyle, distance: float, vector: Array, wishes: Wishes, own: OwnHair | None, rank: int = 0
) -> Match:
    prospect = prospect_of(style, own) if own else None
    return Match(
        style,
        distance,
        reason_for(style, shapes_of(vector), _checked_weights(wishes.weights)),
        prospect,
        rank,
    )


def _each_length(leading: list[Hairstyle], ranked: list[Hairstyle]) -> list[Hairstyle]:
    """The first of each length. A length that their hair cannot reach gives its place to the next style."""
    firsts = {style.length: style for style in reversed(leading)}.values()
    return [*firsts, *(style for style in leading if style not in firsts)][: len({s.length for s in ranked})]


def _checked_weights(weights: Sequence[float] | None) -> Array:
    try:
        values = np.ones(6) if weights is None else np.array(weights, float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape != (6,) or not (((values >= 0) & (values <= 1e6)).all() and values.any()):
        raise InputError("The weights must be six numbers from 0 to a million, and not all zero.")
    return values
