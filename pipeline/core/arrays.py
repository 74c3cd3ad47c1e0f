"""The project's conventions. It imports no torch, so that the page can open before that loads.

Pictures are RGB: uint8 `(H, W, 3)` in NumPy, float `(C, H, W)` in 0..1 in torch. Points are
`(x, y)` in pixels, x to the right and y down, with pixel centres at whole numbers. Sizes are
`(width, height)`. Left and right are the wearer's.
"""

from typing import Any

import cv2
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = Array
"""Boolean `(H, W)`."""
Labels = Array
"""uint8 `(H, W)`: a class for each pixel."""
Pixels = Array
"""A picture."""
Places = Array
"""Points, with (x, y) as the last axis."""
Size = tuple[int, int]


def size_of(picture: Pixels) -> Size:
    return picture.shape[1], picture.shape[0]


def resize(picture: Pixels, size: Size) -> Array:
    """Resample without aliasing."""
    while picture.shape[1] >= 4 * size[0] and not (picture.shape[0] % 2 or picture.shape[1] % 2):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)  # Far quicker.
    shrinking = size[0] < picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def shrink_to(picture: Pixels, longest: int) -> Array:
    """The picture with no side over `longest`."""
    scale = longest / max(picture.shape[:2])
    if scale >= 1:
        return picture
    return resize(picture, (max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))))
