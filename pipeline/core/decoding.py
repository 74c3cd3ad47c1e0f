"""From a Pillow image of any mode, profile and orientation to upright sRGB pixels."""

import io
import struct
from collections.abc import Callable

import numpy as np
from PIL import ExifTags, Image, ImageCms

from pipeline.core.arrays import Array

BAND = 250_000
"""Pixels converted at a time, so that no step needs another copy of a large photo."""
Turn = Image.Transpose
TURNS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_270,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_90,
}
"""By EXIF orientation."""
SIDEWAYS = (Turn.TRANSPOSE, Turn.ROTATE_270, Turn.TRANSVERSE, Turn.ROTATE_90)
BACKWARDS = (Turn.ROTATE_180, Turn.FLIP_TOP_BOTTOM, Turn.TRANSVERSE, Turn.ROTATE_90)
"""Those that bring the last stored row or column to the top."""
PRIMARIES = {
    9: ((0.67348, 0.27904, -0.00194), (0.16566, 0.67534, 0.02998), (0.12505, 0.04561, 0.79684)),
    12: ((0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)),
}
"""BT.2020 and Display P3, which a HEIC may name by number: red, green and blue in XYZ under D50."""
PLAIN_MODES = {"1": "L", "L": "L", "LA": "L", "I": "L", "F": "L", "CMYK": "CMYK"}
Conversion = Callable[[Image.Image], Image.Image]


def upright_pixels(image: Image.Image) -> tuple[Array, Array | None]:
    """The picture laid on white, and its alpha if any of it is transparent."""
    image.load()
    turn = TURNS.get(_orientation(image))
    shape = image.size if turn in SIDEWAYS else image.size[::-1]
    picture = np.empty((*shape, 3), np.uint8)
    alpha = np.empty(shape, np.uint8) if image.has_transparency_data else None
    to_8_bits, to_srgb = _to_8_bits(image), _to_srgb(image)
    rows = max(1, BAND // shape[1])
    for top in range(0, shape[0], rows):
        band = _upright_band(image, top, min(top + rows, shape[0]), turn)
        colours = to_srgb(to_8_bits(band))
        if alpha is not None:
            opacity = band.convert("RGBA").getchannel("A")
            colours = Image.composite(colours, Image.new("RGB", band.size, "white"), opacity)
            alpha[top : top + rows] = opacity
        picture[top : top + rows] = colours
    return picture, None if alpha is None or alpha.min() == 255 else alpha


def _orientation(image: Image.Image) -> int:
    """Viewers show a photo with damaged EXIF as it is stored."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        return 1


def _upright_band(image: Image.Image, top: int, bottom: int, turn: Turn | None) -> Image.Image:
    """These rows of the upright picture."""
    length = image.width if turn in SIDEWAYS else image.height
    start, end = (length - bottom, length - top) if turn in BACKWARDS else (top, bottom)
    band = image.crop((start, 0, end, image.height) if turn in SIDEWAYS else (0, start, image.width, end))
    return band if turn is None else band.transpose(turn)


def _to_8_bits(image: Image.Image) -> Conversion:
    """Pillow narrows deep colour itself, but clips deep grey."""
    if image.mode[0] not in "IF":
        return lambda band: band
    brightest = 65535 if image.mode.startswith("I;16") else np.max(image.getextrema())
    white = next((level for level in (1, 255, 65535) if brightest <= level), brightest)
    return lambda band: Image.fromarray((np.asarray(band) * (255 / white)).round().clip(0, 255).astype("u1"))


def _to_srgb(image: Image.Image) -> Conversion:
    mode = PLAIN_MODES.get(image.mode.partition(";")[0], "RGB")
    transform = _transform(image.info.get("icc_profile") or _named_profile(image), mode)
    if transform is None:
        return lambda band: _in_mode(band, "RGB")
    return lambda band: transform.apply(_in_mode(band, mode))


def _in_mode(band: Image.Image, mode: str) -> Image.Image:
    band = band.convert("RGBA") if band.mode == "P" else band
    return band if band.mode == mode else band.convert(mode)


def _transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that changes nothing, and, as in viewers, for one that is damaged or misplaced."""
    if not profile:
        return None
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    cube = np.indices((6, 6, 6), np.uint8).reshape(3, 1, -1).T * np.uint8(51)
    probe = Image.fromarray(cube).convert(mode)
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 2 else None


def _named_profile(image: Image.Image) -> bytes | None:
    primaries = PRIMARIES.get(image.info.get("nclx_profile", {}).get("color_primaries"))
    if primaries is None:
        return None
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, colour in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True):
        (place,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, place + 8, *(round(value * 2**16) for value in colour))
    return bytes(profile)
