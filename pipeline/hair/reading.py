"""Section 5.1 asks users what their hair is like. This reads it from the photo, for them to correct."""

from dataclasses import dataclass, replace
from typing import Any

from pipeline.core.arrays import Array
from pipeline.hair.appearance import describe_hair
from pipeline.hair.choices import FORMS, HAIRLINES, TEXTURES, Form, Hairline, Length, Texture, Volume
from pipeline.hair.head import Head
from pipeline.hair.lengths import USUAL, Lengths, estimate_lengths, length_in_words
from pipeline.hair.lie import Lie, measure_lie
from pipeline.hair.probes import probe
from pipeline.perception.perceiver import Perceiver

LEAST_AREA = 18
"""Square centimetres. With less hair than this, its texture cannot be told."""
FLAT, FULL = 1.5, 4.6
"""Centimetres by which hanging hair stands out at the temples."""


@dataclass(frozen=True)
class OwnHair:
    texture: Texture | None
    length: Length
    volume: Volume
    hairline: Hairline
    form: Form | None
    lengths: Lengths
    forehead: tuple[float, float, float] = (0, 0, 0)
    """See `Lie`."""

    def corrected(self, **said: Any) -> "OwnHair":
        """With the user's word for any of the first four. If the length was misread, so was the form."""
        own = replace(self, **{key: value for key, value in said.items() if value is not None})
        return own if own.length == self.length else replace(own, form=None, lengths=USUAL[own.length])

    def summary(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("texture", "length", "volume", "hairline")}

    def __str__(self) -> str:
        words = (self.length, self.texture, f"{self.volume} volume", HAIRLINE_WORDS[self.hairline])
        return ", ".join(filter(None, words))


HAIRLINE_WORDS = {"full": "full hairline", "receding": "receding hairline", "bald": "bare on top"}


def read_hair(head: Head, hair: Array, perceiver: Perceiver) -> OwnHair:
    of_hair, of_crown = describe_hair(head, hair, perceiver)
    lie = measure_lie(hair, head.mesh)
    form = FORMS[probe("form")(of_hair).argmax()]
    hairline = HAIRLINES[probe("hairline")(of_crown).argmax()]
    texture = TEXTURES[probe("texture")(of_hair).argmax()] if lie.area >= LEAST_AREA else None
    volume = _volume(lie, form, hairline)
    return OwnHair(
        texture, length_in_words(lie, form), volume, hairline, form, estimate_lengths(lie, form), lie.forehead
    )


def _volume(lie: Lie, form: Form, hairline: Hairline) -> Volume:
    """Hair that is clipped or tied does not show how full it would be."""
    if lie.width > FULL:
        return "large"
    return "small" if hairline != "full" or (form == "hanging" and lie.width < FLAT) else "medium"
