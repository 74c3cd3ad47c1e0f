"""What has become of a picture's file since it was written."""

from pathlib import Path

from PIL import Image

from pipeline.errors import InputError
from pipeline.photos import UnreadablePhoto, encode_picture, read_photo


def is_as_saved(path: Path) -> bool:
    """Whether a PNG is byte for byte a result of ours. An editor would have encoded it differently."""
    try:
        pixels = read_photo(path)[0]
    except InputError:
        return False
    return encode_picture(Image.fromarray(pixels), ".png") == path.read_bytes()


def is_unreadable(path: Path) -> bool:
    """A picture that is only past a limit, as an enlarged one may be, is sound."""
    try:
        read_photo(path)
    except InputError as error:
        return isinstance(error, UnreadablePhoto)
    return False


def is_cut_off(path: Path) -> bool:
    """Whether a file is empty, or a PNG, JPEG or WebP that lacks its end. Replacing it loses no work."""
    data = path.read_bytes()
    if data.startswith(b"\x89PNG"):
        return b"\0\0\0\0IEND" not in data
    if data.startswith(b"\xff\xd8"):
        return not data.endswith(b"\xff\xd9") and is_unreadable(path)
    if data.startswith(b"RIFF"):
        return len(data) < 8 + int.from_bytes(data[4:8], "little")
    return not data
