"""Gives a rendered cut its colour.

A cut is stored as light, not colour. Its channels are the square roots of the diffuse light, the
coloured highlight (light that has passed through a strand) and the white highlight (light that its
surface reflects). Each cut is exposed so that its median diffuse light is `USUAL_LIGHT`.
"""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Array

GAMMA = 2.2
USUAL_LIGHT = 0.25
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Light bounces further into pale hair, and furthest in its strongest channel, so shadows there are
# shallow and rich. These are the exponents of the diffuse light in black hair and in white.
CONTRAST = (1.15, 0.42)
GLOW, SHINE = 0.9, 0.2  # the most that the coloured and the white highlight add
FULL_SHINE = 0.03  # hair of less luminance than this is taken to be dimly lit, and shines less
USUAL_GLOW, USUAL_SHINE = 0.1, 0.04  # the medians of the two highlights


def dyed(terms: Array, colour: Sequence[float] | Array) -> Array:
    """uint8 RGB `(..., 3)` of uint8 light `terms` `(..., 3)`, whose median is close to `colour` (0..255)."""
    wanted = (np.asarray(colour) / 255) ** GAMMA
    shine = SHINE * np.clip(wanted @ LUMINANCE / FULL_SHINE, 0.05, 1) ** 0.7
    glow = GLOW * wanted**0.9
    pigment = np.maximum(wanted - USUAL_GLOW * glow - USUAL_SHINE * shine, 0.4 * wanted)
    contrast = np.interp(np.sqrt(wanted), (0, 1), CONTRAST)
    level = np.linspace(0, 1, 256)[:, None] ** 2
    tables = np.stack([pigment * (level / USUAL_LIGHT) ** contrast, glow * level, shine * level * np.ones(3)])
    light = sum(table.astype(np.float32)[terms[..., term]] for term, table in enumerate(tables))
    return np.rint(255 * _rolled_off(light, max(0.6, wanted.max())) ** (1 / GAMMA)).astype(np.uint8)


def _rolled_off(light: Array, knee: float) -> Array:
    """Light above `knee` eased towards 1, as a camera does, so that white hair keeps its strands."""
    room = 1.001 - float(knee)
    return np.minimum(light, float(knee)) + room * np.tanh(np.maximum(light - float(knee), 0) / room)
