"""Reading photos as people save them, and writing results."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from pipeline.arrays import Array
from pipeline.errors import InputError
from pipeline.writing import write_whole


@dataclass(frozen=True)
class PhotoFile:
    """A file's bytes, for a photo that is not on this machine's disk."""

    name: str
    data: bytes


Photo = str | os.PathLike[str] | PhotoFile | Image.Image | Array

MOST_PIXELS = 64_000_000
MOST_BYTES = 50_000_000
SHORTEST_SIDE = 96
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
DESCRIPTION_TAG = 270

pillow_heif.register_heif_opener()


def name_of(photo: Photo, otherwise: str) -> str:
    if isinstance(photo, PhotoFile):
        return photo.name
    return Path(photo).name if isinstance(photo, str | os.PathLike) else otherwise


def read_photo(photo: Photo) -> tuple[Array, Array | None]:
    """The upright sRGB picture, laid on white, and its uint8 alpha if any of it is transparent."""
    try:
        if isinstance(photo, np.ndarray):
            return _pixels(_from_array(photo))
        if isinstance(photo, Image.Image):
            return _pixels(photo)
        if isinstance(photo, PhotoFile):
            return _pixels(Image.open(io.BytesIO(photo.data), formats=FORMATS))
        if Path(photo).stat().st_size > MOST_BYTES:
            raise InputError(f"the file is over {MOST_BYTES // 10**6} MB. Save a smaller copy.")
        with Image.open(photo, formats=FORMATS) as image:
            return _pixels(image)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.") from None
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, SyntaxError, ValueError, EOFError, ImageCms.PyCMSError):
        raise InputError(
            "it cannot be read as a picture. Use a whole JPEG, PNG, WebP or HEIC file."
        ) from None


def save_picture(image: Image.Image, path: Path) -> None:
    """Write a result with no metadata but a note that it was edited."""
    if path.suffix.lower() not in SAVED_AS:
        raise InputError(f"{path.name}: cannot write that format. End the name with {', '.join(SAVED_AS)}.")
    write_whole(path, encode_picture(image, path.suffix))


def encode_picture(image: Image.Image, suffix: str, **options: Any) -> bytes:
    """A result's file: no EXIF, and nothing from `image.info`, only the note that it was edited.

    `options` go to Pillow, for another quality or an animation.
    """
    data, text = io.BytesIO(), PngImagePlugin.PngInfo()
    text.add_text("Description", EDITED)
    text.add_itxt("XML:com.adobe.xmp", XMP)
    marks = {"exif": b"", "icc_profile": None, "xmp": XMP.encode(), "comment": EDITED, "pnginfo": text}
    kind = Image.registered_extensions()[suffix.lower()]
    image.save(data, kind, **marks, **{"quality": 95, "compress_level": 1, **options})
    return data.getvalue()


def _too_large() -> InputError:
    return InputError(f"the picture is over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy.")


def _from_array(array: Array) -> Image.Image:
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise InputError(
            f"the array is {array.dtype} {array.shape}. Pass uint8 RGB, shaped (height, width, 3)."
        )
    return Image.fromarray(array)


def _pixels(image: Image.Image) -> tuple[Array, Array | None]:
    if image.width * image.height > MOST_PIXELS:
        raise _too_large()
    if min(image.size) < SHORTEST_SIDE:
        raise InputError(
            f"the picture is only {image.width}x{image.height}. "
            f"Use one at least {SHORTEST_SIDE} pixels each way."
        )
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = _in_srgb(image)
    if alpha is None or alpha.getextrema()[0] == 255:
        return np.array(colours), None
    return np.array(Image.composite(colours, Image.new("RGB", image.size, "white"), alpha)), np.array(alpha)


def _in_srgb(image: Image.Image) -> Image.Image:
    embedded = image.info.get("icc_profile")
    profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded)) if embedded else None
    mode = {"RGB ": "RGB", "CMYK": "CMYK"}.get(profile.profile.xcolor_space) if profile else None
    if profile is None or mode is None or "sRGB" in ImageCms.getProfileDescription(profile):
        return image if image.mode == "RGB" else image.convert("RGB")
    return (
        ImageCms.profileToProfile(
            image.convert(mode), profile, ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
        or image
    )
