"""Gives a rendered cut its colour.

A cut is stored as light, not colour. Its channels are the square roots of the diffuse light, the
coloured highlight (light that has passed through a strand) and the white highlight (light that its
surface reflects). Each cut is exposed so that its median light, with the coloured highlight
added, is `USUAL_LIGHT`.
"""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Array

GAMMA = 2.2
USUAL_LIGHT = 0.25
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Light bounces further into pale hair, and furthest in its strongest channel, so shadows there are
# shallow and rich. These are the exponents of the diffuse light in black hair and in white.
CONTRAST = (1.25, 0.62)
GLOW, SHINE = 1.8, 0.3  # the most that the coloured and the white highlight add
FULL_SHINE = 0.03  # hair of less luminance than this is taken to be dimly lit, and shines less
SHINE_CONTRAST = 1.3


def dyed(terms: Array, colour: Sequence[float] | Array) -> Array:
    """uint8 RGB `(..., 3)` of uint8 light `terms` `(..., 3)`, whose median is close to `colour` (0..255)."""
    wanted = (np.asarray(colour) / 255) ** GAMMA
    shine = SHINE * np.clip(wanted @ LUMINANCE / FULL_SHINE, 0.05, 1) ** 0.7
    contrast = np.interp(np.sqrt(wanted), (0, 1), CONTRAST)
    level = np.linspace(0, 1, 256)[:, None] ** 2
    diffuse = wanted * (level / USUAL_LIGHT) ** contrast
    tables = np.stack([diffuse, GLOW * wanted * level, shine * level**SHINE_CONTRAST * np.ones(3)])
    light = sum(table.astype(np.float32)[terms[..., term]] for term, table in enumerate(tables))
    return np.rint(255 * _rolled_off(light, max(0.6, wanted.max())) ** (1 / GAMMA)).astype(np.uint8)


def _rolled_off(light: Array, knee: float) -> Array:
    """Light above `knee` eased towards 1, as a camera does, so that white hair keeps its strands."""
    room = 1.001 - float(knee)
    return np.minimum(light, float(knee)) + room * np.tanh(np.maximum(light - float(knee), 0) / room)
