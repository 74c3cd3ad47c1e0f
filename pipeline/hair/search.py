"""Sections 2.1 and 5.1: the examples nearest to a face (equation 4), among styles that one could have."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from numbers import Integral

import numpy as np

from pipeline.core.arrays import Array
from pipeline.errors import InputError
from pipeline.hair.choices import FILTERS, HARDNESSES, LENGTHS, MOST_SUGGESTIONS, VOLUMES
from pipeline.hair.gallery import Gallery, GalleryExample
from pipeline.hair.shape import SPREAD, shape_of
from pipeline.hair.style import Hairstyle
from pipeline.hair.suiting import why_it_suits

USUAL_COUNT = 3
PHRASES = (
    "your face is {:.0%} as wide as it is long",
    "your jaw is {:.0%} as wide as your cheeks",
    "your forehead is {:.0%} as wide as your cheeks",
    "your forehead takes {:.0%} of your face's length",
    "your chin takes {:.0%} of your face's length",
    "your chin is {:.0%} as long as your jaw is wide",
)


@dataclass(frozen=True)
class Wishes:
    """None leaves a choice open. `volume` and `hardness` are those of the user's own hair."""

    length: str | None = None
    top: int | None = None
    volume: str | None = None
    hardness: str | None = None
    fringe: str | None = None
    texture: str | None = None
    worn_by: str | None = None
    weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        for key, value in self.filters.items():
            if value not in FILTERS[key]:
                raise InputError(f"There is no {key} {value!r}. Choose from {', '.join(FILTERS[key])}.")
        if self.top is not None and not (
            isinstance(self.top, Integral) and 1 <= self.top <= MOST_SUGGESTIONS
        ):
            raise InputError(f"top is {self.top!r}. Ask for a whole number from 1 to {MOST_SUGGESTIONS}.")
        _checked_weights(self.weights)

    @property
    def filters(self) -> dict[str, str]:
        return {key: value for key, value in asdict(self).items() if key in FILTERS and value is not None}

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

    @property
    def name(self) -> str:
        return self.style.name

    @property
    def length(self) -> str:
        return self.style.length


def face_distance(first: Array, second: Array, weights: Sequence[float] | None = None) -> Array:
    """Equation 4, along the last axis."""
    return np.sqrt(np.square(first - second) @ _checked_weights(weights))


def search(vector: Array, gallery: Gallery, wishes: Wishes) -> list[Match]:
    """Nearest first, with no style twice. Unless a length or a count is given, the best of each length."""
    allowed = [example for example in gallery.examples if wishes.allow(example.style)]
    if not allowed:
        asked = ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in wishes.filters.items())
        raise InputError(f"No style in the gallery fits all of: {asked}. Leave one of them open.")
    distances = face_distance(np.array([example.vector for example in allowed]), vector, wishes.weights)
    by_length = wishes.top is None and wishes.length is None
    nearest: dict[str, int] = {}
    for index in np.argsort(distances, kind="stable"):
        style = allowed[index].style
        nearest.setdefault(style.length if by_length else style.id, index)
    chosen = list(nearest.values())[: len(LENGTHS) if by_length else wishes.top or USUAL_COUNT]
    return [
        Match(allowed[index].style, float(distances[index]), _reason(vector, allowed[index], wishes))
        for index in chosen
    ]


def _checked_weights(weights: Sequence[float] | None) -> Array:
    try:
        values = np.ones(6) if weights is None else np.array(weights, float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape != (6,) or not (((values >= 0) & (values <= 1e6)).all() and values.any()):
        raise InputError("The weights must be six numbers from 0 to a million, and not all zero.")
    return values


def _reason(vector: Array, example: GalleryExample, wishes: Wishes) -> str:
    """Quotes the two weighted ratios in which the faces agree best."""
    gaps = np.abs(vector - example.vector) / SPREAD + 0.1
    first, second = sorted(np.argsort(gaps / (_checked_weights(wishes.weights) + 1e-9))[:2])
    yours = " and ".join(PHRASES[index].format(vector[index]) for index in (first, second))
    theirs = " and ".join(f"{example.vector[index]:.0%}" for index in (first, second))
    shape = shape_of(vector)
    effect = why_it_suits(example.style, shape)
    ending = f"; {effect}" if shape == "oval" else f"; on a {shape} face, {effect}" if effect else ""
    return f"{yours.capitalize()}, against {theirs} for this style's nearest example{ending}."
