"""Reading photos as people save them, and writing results."""

import io
import os
import struct
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, PngImagePlugin

from pipeline.core.arrays import Array
from pipeline.core.decoding import upright_pixels
from pipeline.core.writing import write_whole
from pipeline.errors import InputError


@dataclass(frozen=True)
class PhotoFile:
    """A file's bytes, for a photo that is not on this machine's disk."""

    name: str
    data: bytes


class UnreadablePhoto(InputError):
    """The file is no whole picture, as against one that is past a limit."""


Photo = str | os.PathLike[str] | PhotoFile | Image.Image | Array

MOST_PIXELS = 64_000_000
MOST_BYTES = 50_000_000
SHORTEST_SIDE, LONGEST_SIDE = 96, 30_000
MOST_SCANS = 100
"""Of a progressive JPEG. Each is a pass over the whole picture, and encoders write about ten."""
LONGEST_WEBP = 16_383
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
SAVED_AS = (".png", ".jpg", ".jpeg", ".webp")
EDITED = "Edited by Fitting Room: the clothes or hair in this picture were changed."
XMP = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmp:CreatorTool="Fitting Room"
 Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/composite">
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">{EDITED}</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>"""
UNREADABLE = "it cannot be read as a picture{}. Use a whole JPEG, PNG, WebP or HEIC file."

pillow_heif.register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # Those are refused below.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")  # Odd EXIF.


def name_of(photo: Photo, otherwise: str) -> str:
    if isinstance(photo, PhotoFile):
        return photo.name
    return Path(photo).name if isinstance(photo, str | os.PathLike) else otherwise


def read_photo(photo: Photo) -> tuple[Array, Array | None]:
    """The upright sRGB picture, laid on white, and its uint8 alpha if any of it is transparent."""
    try:
        if isinstance(photo, np.ndarray | Image.Image):
            image = photo if isinstance(photo, Image.Image) else _from_array(photo)
            _check_size(image)
            return upright_pixels(image)
        return upright_pixels(
            _opened(photo.data if isinstance(photo, PhotoFile) else file_bytes(Path(photo)))
        )
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except MemoryError:
        raise InputError("there is not enough memory to read it. Save a smaller copy.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error):
        raise UnreadablePhoto(UNREADABLE.format("")) from None


def file_bytes(path: Path) -> bytes:
    """A photo's file, unless it is too large. A pipe has no size, so it is read just past the limit."""
    try:
        size = path.stat().st_size
        _check_length(size)
        with path.open("rb") as file:
            return file.read(size or MOST_BYTES + 1)
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{error.strerror}. Give the path of a photo that you can open.") from None


def save_picture(image: Image.Image, path: Path) -> None:
    """Write a result, whole or not at all, with no metadata but a note that it was edited."""
    check_format(path)
    write_whole(path, encode_picture(image, path.suffix))


def check_format(path: Path) -> None:
    if path.suffix.lower() not in SAVED_AS:
        raise InputError(f"{path.name}: cannot write that format. End the name with {', '.join(SAVED_AS)}.")


def encode_picture(image: Image.Image, suffix: str, **options: Any) -> bytes:
    """A result's file: no EXIF, and nothing from `image.info`, only the note that it was edited.

    `options` go to Pillow, for another quality or an animation.
    """
    data, text = io.BytesIO(), PngImagePlugin.PngInfo()
    text.add_text("Description", EDITED)
    text.add_itxt("XML:com.adobe.xmp", XMP)
    marks = {"exif": b"", "icc_profile": None, "xmp": XMP.encode(), "comment": EDITED, "pnginfo": text}
    kind = Image.registered_extensions()[suffix.lower()]
    if kind == "WEBP" and max(image.size) > LONGEST_WEBP:
        raise InputError(f"WebP holds at most {LONGEST_WEBP} pixels a side. Save the picture as PNG or JPEG.")
    image.save(data, kind, **marks, **{"quality": 95, "compress_level": 1, "method": 2, **options})
    return data.getvalue()


def _too_large() -> InputError:
    return InputError(f"the picture is over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy.")


def _from_array(array: Array) -> Image.Image:
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise InputError(
            f"the array is {array.dtype} {array.shape}. Pass uint8 RGB, shaped (height, width, 3)."
        )
    return Image.fromarray(array)


def _opened(data: bytes) -> Image.Image:
    """Every check that needs no decoding."""
    _check_length(len(data))
    if not data:
        raise UnreadablePhoto(UNREADABLE.format(": the file is empty"))
    file = io.BytesIO(data)
    image = Image.open(file, formats=FORMATS)
    _check_size(image)
    if image.format in ("JPEG", "MPO"):
        end = data.find(b"\xff\xd9", file.tell())  # From the first scan, past the thumbnail's own end.
        if end < 0:
            raise UnreadablePhoto(UNREADABLE.format(": the file is cut off"))
        if data.count(b"\xff\xda", file.tell(), end) > MOST_SCANS:
            raise InputError(f"the JPEG has over {MOST_SCANS} scans. Save it again in a photo editor.")
    if image.format == "PNG" and data.rfind(b"\0\0\0\0IEND") < 0:
        raise UnreadablePhoto(UNREADABLE.format(": the file is cut off"))
    if image.format == "TIFF" and image.getexif().get(ExifTags.Base.NewSubfileType) == 1:
        raise InputError("it is a camera's RAW file, of which only a preview can be read. Export a JPEG.")
    return image


def _check_length(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"the file is over {MOST_BYTES // 10**6} MB. Save a smaller copy.")


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MOST_PIXELS:
        raise _too_large()
    if min(image.size) < SHORTEST_SIDE:
        raise InputError(
            f"the picture is only {image.width}x{image.height}. "
            f"Use one at least {SHORTEST_SIDE} pixels each way."
        )
    if max(image.size) > LONGEST_SIDE:
        raise InputError(f"the picture is over {LONGEST_SIDE} pixels long. Crop it.")
