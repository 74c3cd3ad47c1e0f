"""Pictures for the page. They travel inside its answers, so none has an address that others could open."""

import base64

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
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def preview(image: Image.Image, height: int) -> str:
    """JPEG, the quickest to write, or WebP for a cut-out. It is marked, since browsers can save it."""
    kind = "webp" if image.mode == "RGBA" else "jpeg"
    return data_url(encode_picture(no_taller(image, height), f".{kind}", quality=86), f"image/{kind}")
