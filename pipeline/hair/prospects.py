"""What a head of hair can become: whether it can take a cut, when, and how near that is to what it wears."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.hair.choices import TEXTURES, VOLUMES, Form
from pipeline.hair.lengths import Lengths, months_to_grow
from pipeline.hair.reading import OwnHair
from pipeline.hair.style import Hairstyle

CLIPPED, STYLED = 1.2, 8.0
"""Centimetres on top: below the first hair shows no texture, and below the second, no wave."""
LONGEST_WAIT = 30
"""Months."""
NEAR: dict[Form | None, tuple[Form, ...]] = {
    None: (),
    "barbered": ("barbered", "grown out"),
    "grown out": ("barbered", "grown out"),
    "cropped": ("cropped", "hanging"),
    "hanging": ("cropped", "hanging"),
    "tied": ("cropped", "hanging"),
}
STYLING = {
    ("straight", "wavy"): "The waves take tongs or a salt spray.",
    ("wavy", "straight"): "It takes blow-drying to lie this straight.",
    ("curly", "wavy"): "It takes blow-drying to loosen your curls this far.",
    ("coily", "curly"): "It takes a twist-out or a rod set to open your coils this far.",
}
"""From one's own texture to a cut's, with no chemicals."""


@dataclass(frozen=True)
class Prospect:
    months: int
    """Of growth first; 0 if the hair is long enough."""
    obstacle: str | None
    """Why growing will not do, if it will not."""
    styling: str | None

    def __str__(self) -> str:
        if self.obstacle:
            return self.obstacle
        wait = "a month's" if self.months == 1 else f"{self.months} months'"
        when = f"Needs about {wait} growth." if self.months else "Possible now."
        return f"{when} {self.styling}" if self.styling else when


class Standing(NamedTuple):
    """Sorts a style among the others, before its distance does."""

    impossible: bool = False
    unlikely: bool = False
    restyled: bool = False
    unfamiliar: bool = False

    @property
    def leads(self) -> bool:
        return not (self.impossible or self.unlikely)


def prospect_of(style: Hairstyle, own: OwnHair) -> Prospect:
    least = style.notes and style.notes.least
    need = Lengths(least, least, least, least) if least else style.lengths
    shows = style.lengths.top > STYLED or own.texture in ("curly", "coily")
    styling = STYLING.get((own.texture or "", style.texture)) if shows and not _clipped(style) else None
    return Prospect(months_to_grow(own.lengths, need, own.texture), _obstacle(style, own), styling)


def _obstacle(style: Hairstyle, own: OwnHair) -> str | None:
    if own.hairline != "full" and own.hairline not in style.hairlines:
        if own.hairline == "bald":
            return "Needs more hair on top than you have."
        if "bald" not in style.hairlines:
            return "Needs a fuller hairline than yours."
    reached = own.texture in (None, style.texture) or (own.texture, style.texture) in STYLING
    if not reached and not _clipped(style):
        tighter = TEXTURES.index(style.texture) > TEXTURES.index(own.texture)  # type: ignore[arg-type]
        return f"Made for {style.texture} hair: yours would need {'a perm' if tighter else 'straightening'}."
    if VOLUMES.index(style.volume) > VOLUMES.index(own.volume) + 1:
        return "Needs thicker hair than yours."
    return None


def standing(style: Hairstyle, own: OwnHair, worn_by: str | None) -> Standing:
    """Whose cuts to show is never guessed: until the user says, a cut that is sold to women or to men leads
    only if it is of the family that they wear now.
    """
    near = style.form is None or style.form in NEAR[own.form]
    wanted = near or worn_by in ("anyone", style.worn_by)
    unasked = not wanted and style.worn_by != "anyone"
    prospect = prospect_of(style, own)
    return Standing(
        impossible=bool(prospect.obstacle),
        unlikely=unasked or own.hairline not in style.hairlines or prospect.months > LONGEST_WAIT,
        restyled=style.texture != own.texture and bool({style.texture, own.texture} & {"curly", "coily"}),
        unfamiliar=not wanted,
    )


def _clipped(style: Hairstyle) -> bool:
    return style.notes is not None and style.notes.lengths.top <= CLIPPED
