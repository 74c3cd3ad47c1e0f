"""What a pixel of a person's photo can be."""

from enum import IntEnum

import cv2
import numpy as np

from pipeline.core.arrays import Array, Labels


class Label(IntEnum):
    BACKGROUND = 0
    HAIR = 1
    SKIN = 2
    TOP = 3
    OUTERWEAR = 4
    DRESS = 5
    SKIRT = 6
    TROUSERS = 7
    TIGHTS = 8
    SHOES = 9
    BAG = 10
    HAT = 11
    GLASSES = 12
    NECKWEAR = 13
    BELT = 14
    ACCESSORY = 15


CLOTHES = (Label.TOP, Label.OUTERWEAR, Label.DRESS, Label.SKIRT, Label.TROUSERS)


def any_of(labels: Labels, *wanted: int) -> Array:
    """Boolean mask of the pixels of a uint8 label map that have one of the wanted values."""
    table = np.zeros(256, np.uint8)
    table[list(wanted)] = 1
    return cv2.LUT(labels, table).view(bool)


def coloured(labels: Labels) -> Array:
    """A label map as an RGB picture, with 0 in dark grey."""
    values = np.arange(256)
    hues = np.dstack([values * 49 % 180, 150 + values % 2 * 80, 255 - values % 3 * 40])
    table = cv2.cvtColor(hues.astype(np.uint8), cv2.COLOR_HSV2RGB)[0]
    table[0] = 40
    return table[labels]
