"""Pictures for the page. They travel inside its answers, so none has an address that others could open."""

import base64
import io
from dataclasses import replace

from PIL import Image

from pipeline.arrays import size_of
from pipeline.geometry import Box
from pipeline.perception.person import Person, in_photo

FRAME = 3 / 4
"""The width over the height that the page would like."""
THUMBNAIL = 200


def framed(person: Person) -> Person:
    """The person with their photo cut to a portrait round them, at the scale of their canvas.

    Dressing this costs the same whatever the size of the photo, and `body.unit` is in its pixels.
    """
    figure = person.figure
    width, height = figure.box.size
    frame = figure.box.grown(max(0, FRAME * height - width) / 2, 0.03 * height).within(size_of(person.photo))
    scale, size = len(figure.canvas) / height, size_of(figure.canvas)
    left, top = ((figure.box.corner - frame.corner) * scale).round().astype(int).tolist()
    box = Box(left, top, left + size[0], top + size[1])
    whole = (max(box.right, round(frame.size[0] * scale)), max(box.bottom, round(frame.size[1] * scale)))
    photo = frame.cut(person.photo, whole)
    photo[box.slices] = figure.canvas
    return replace(
        person, photo=photo, labels=in_photo(figure.labels, box, photo), figure=replace(figure, box=box)
    )


def data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def no_taller(image: Image.Image, height: int) -> Image.Image:
    if image.height <= height:
        return image
    size = (max(1, round(image.width * height / image.height)), height)
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def preview(image: Image.Image, height: int) -> str:
    """JPEG, which is the quickest to write, or WebP for a cut-out."""
    kind, data = "webp" if image.mode == "RGBA" else "jpeg", io.BytesIO()
    no_taller(image, height).save(data, kind, quality=86)
    return data_url(data.getvalue(), f"image/{kind}")
