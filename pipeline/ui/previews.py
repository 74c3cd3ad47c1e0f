"""Pictures for the page. They travel inside its answers, so none has an address that others could open."""

import base64

import cv2
import numpy as np
from PIL import Image

from pipeline.photos import encode_picture

THUMBNAIL, TILE, TALLEST = 200, 480, 1100
"""Heights."""


def data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def no_taller(image: Image.Image, height: int) -> Image.Image:
    if image.height <= height:
        return image
    size = (max(1, round(image.width * height / image.height)), height)
    if image.mode == "RGB" and image.height < 1.5 * height:  # Too slight to alias, and many times quicker.
        return Image.fromarray(cv2.resize(np.asarray(image), size))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def preview(image: Image.Image, height: int) -> str:
    """JPEG, the quickest to write, or WebP for a cut-out. It is marked, since browsers can save it."""
    kind = "webp" if image.mode == "RGBA" else "jpeg"
    return data_url(encode_picture(no_taller(image, height), f".{kind}", quality=86), f"image/{kind}")
