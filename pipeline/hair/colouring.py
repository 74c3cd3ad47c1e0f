"""Colours layers of light terms for one portrait: a dye, highlights, and the tones of real hair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from pipeline.core.arrays import Array
from pipeline.core.geometry import mix
from pipeline.hair.choices import Colour, colour_named
from pipeline.hair.dye import dyed
from pipeline.hair.portrait import Portrait
from pipeline.hair.streaks import streaks
from pipeline.hair.tones import OWN_SHARE, tone_curve, usual_tones
from pipeline.paint.sprites import blend

SAMPLE, FEWEST_SAMPLES = np.s_[::3, ::3], 30


@dataclass(frozen=True)
class HairDye:
    """In the photo's light."""

    colour: Colour
    highlights: Colour | None = None


def dye_for(portrait: Portrait, colour: str | None, highlights: str | None = None) -> HairDye:
    """Their own colour was measured in the photo's light; a picked one is put into it."""

    def lit(name: str) -> Colour:
        red, green, blue = (portrait.lighting.white * colour_named(name)).clip(0, 255).astype(int).tolist()
        return red, green, blue

    return HairDye(
        portrait.face.colour if colour is None else lit(colour),
        None if highlights is None else lit(highlights),
    )


def coloured(layers: Sequence[Array], seen: Sequence[Array], portrait: Portrait, dye: HairDye) -> list[Array]:
    """Opaque RGBA for each layer. `seen` marks, at each `SAMPLE`, the solid hair that sets the tones."""
    pictures = _in_colour(layers, seen, portrait, dye.colour)
    if dye.highlights:
        share = streaks(layers[0][..., 0], layers[0][..., 3], portrait.outline.mesh.cm)
        pictures[0] = blend(pictures[0], _in_colour(layers[:1], seen[:1], portrait, dye.highlights)[0], share)
    return pictures


def _in_colour(
    layers: Sequence[Array], seen: Sequence[Array], portrait: Portrait, colour: Colour
) -> list[Array]:
    face, pictures = portrait.face, [_dyed(layer, colour) for layer in layers]
    samples = np.vstack([picture[SAMPLE][mask][:, :3] for picture, mask in zip(pictures, seen, strict=True)])
    if len(samples) <= FEWEST_SAMPLES:
        return pictures
    tones = usual_tones(colour, portrait.lighting.black)
    if colour == face.colour and face.tones is not None:
        tones = mix(tones, face.tones, OWN_SHARE)
    table = tone_curve(samples, tones)
    return [cv2.LUT(picture, table) for picture in pictures]


def _dyed(terms: Array, colour: Colour) -> Array:
    """Opaque RGBA."""
    packed = terms.view(np.uint32)[..., 0]
    cells = (packed >> 1 & 0x7F) | (packed >> 4 & 0xF80) | (packed >> 7 & 0x1F000)
    return np.take(_palette(colour), cells)[..., None].view(np.uint8)


@lru_cache(16)
def _palette(colour: Colour) -> Array:
    """RGBA as one uint32, for 128 levels of the first light term and 32 of each other."""
    levels = [np.arange(0, 256, step, np.uint8) + step // 2 for step in (8, 8, 2)]
    terms = np.stack(np.meshgrid(*levels, indexing="ij")[::-1], -1).reshape(-1, 128, 3)
    return cv2.cvtColor(dyed(terms, colour), cv2.COLOR_RGB2RGBA).view(np.uint32).ravel()
