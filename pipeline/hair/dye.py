"""Gives a rendered cut its colour.

A cut is stored as light, not colour. Its channels are the square roots of the diffuse light, the
coloured highlight (light that has passed through a strand) and the white highlight (light that its
surface reflects). Each cut is exposed so that its mean light, with the coloured highlight added,
is `USUAL_LIGHT`.
"""

from collections.abc import Sequence

import numpy as np

from pipeline.core.arrays import Array

USUAL_LIGHT = 0.25
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
CONTRAST = (1.3, 1.0)
"""The exponent of the diffuse light in black hair and in white, whose shadows the bounced light fills."""
RICHNESS = (0.15, 0.3)
"""Light in the shadows has passed through more pigment: the colour's exponent grows by the first for
each factor of e by which the light falls, and shrinks by the second as it rises."""
SHADOW_WARMTH = np.array([1.0, 0.62, 0.62])
"""In coloured hair that light is redder too; without this, the shadows of blonde hair look green."""
GLOW, GLOW_PALLOR = 1.2, 0.35
"""The strength of the coloured highlight, and how far it is towards grey."""
SHINE, SHINE_CONTRAST = 0.28, 1.6
FULL_SHINE = 0.03
"""Hair of less luminance than this is taken to be dimly lit, and shines less."""
MIDDLE = 0.9
"""The diffuse light's share of a middle tone; highlights give the rest."""


def dyed(terms: Array, colour: Sequence[float] | Array) -> Array:
    """uint8 RGB `(..., 3)` of uint8 light `terms` `(..., 3)`, whose median is close to `colour` (0..255)."""
    wanted = to_linear(np.asarray(colour) / 255) + 1e-5
    luminance = wanted @ LUMINANCE
    level = np.linspace(1e-3, 1, 256)[:, None] ** 2
    glow = GLOW * (wanted + GLOW_PALLOR * (luminance - wanted)) * level
    shine = SHINE * min(luminance / FULL_SHINE, 1) ** 0.55 * level**SHINE_CONTRAST * np.ones(3)
    tables = np.stack([_diffuse(wanted, level / USUAL_LIGHT), glow, shine]).astype(np.float32)
    light = tables[0][terms[..., 0]] + tables[1][terms[..., 1]] + tables[2][terms[..., 2]]
    return np.rint(255 * _encoded(_rolled_off(light, float(wanted.max())))).astype(np.uint8)


def _diffuse(wanted: Array, light: Array) -> Array:
    """Linear RGB `(N, 3)` under `light` `(N, 1)`, which is 1 where it is usual."""
    luminance, hue = wanted @ LUMINANCE, wanted / wanted.max()
    depth = -np.log(light).clip(-2, 1)
    warmth = SHADOW_WARMTH ** (depth.clip(0) * np.sqrt(luminance) * (1 - hue.min()))
    tint = warmth * hue ** (1 + np.where(depth > 0, *RICHNESS) * depth)
    contrast = np.interp(np.sqrt(luminance), (0, 1), CONTRAST)
    return MIDDLE * luminance * light**contrast * tint / (tint @ LUMINANCE)[:, None]


def _rolled_off(light: Array, usual: float) -> Array:
    """Bright light eased towards white with its hue kept, so that pale hair keeps its strands."""
    knee = min(max(usual, 0.5), 0.85)

    def eased(value: Array) -> Array:
        return np.minimum(value, knee) + (1 - knee) * np.tanh(np.maximum(value - knee, 0) / (1 - knee))

    peak = light.max(axis=-1) + 1e-9
    kept = light * (eased(peak) / peak)[..., None]
    lost = eased(light @ LUMINANCE) - kept @ LUMINANCE
    return kept + (1 - kept) * (lost / (1.001 - kept @ LUMINANCE))[..., None]


def to_linear(srgb: Array) -> Array:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def _encoded(light: Array) -> Array:
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
