"""Section 2.1: builds a stylist's own gallery from a folder of portraits."""

import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image

from pipeline.core.writing import check_output, digest_of, write_whole
from pipeline.errors import InputError, naming
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.choices import FILTERS
from pipeline.hair.gallery import INDEX, GalleryEntry, Index, Measured, files_of, read_index
from pipeline.hair.style import Hairstyle
from pipeline.photos import file_bytes
from pipeline.saved_pictures import is_cut_off


def photos_in(folder: Path, output: Path) -> list[Path]:
    """Every file in a folder and its subfolders that is neither hidden nor part of the gallery."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Name one that holds portraits.")
    own = {output.resolve() / INDEX, output.resolve() / "styles"}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and own.isdisjoint((path.resolve(), path.resolve().parent))
    ]
    if not paths:
        raise InputError(f"{folder}: there are no photos in it. Name a folder that holds portraits.")
    return paths


def open_index(output: Path) -> Index:
    """The gallery to add to, which is empty in a new folder."""
    check_output(output / INDEX)
    return read_index(output) if (output / INDEX).exists() else Index(version=1)


def build_gallery(
    photos: Sequence[Path], folder: Path, output: Path, advisor: HairAdvisor, report: Callable[[str], None]
) -> int:
    """Adds to the gallery in `output`, whose styles and edits are kept. Returns its count of styles."""
    index = open_index(output)
    entries, usable = {entry.id: entry for entry in index.styles}, 0
    for path in photos:
        try:
            style_id = _id_of(path)
            kept = style_id in entries and all(map(_is_whole, files_of(output, style_id)))
            style = None if kept else advisor.style_from(path)
        except InputError as error:
            report(f"Skipped {path.relative_to(folder).with_name('_').as_posix()[:-1]}{error}")
            continue
        usable += 1
        done = "Kept" if kept else "Restored" if style_id in entries else "Added"
        if style:
            _store(style, *files_of(output, style_id))
            if style_id not in entries:
                entries[style_id] = _entry(style, style_id, path)
                _write_index(index.model_copy(update={"styles": list(entries.values())}), output)
        report(f"{done} {path.relative_to(folder)}: {style_id}")
    if not usable:
        raise InputError(
            f"{folder}: none of its photos can be used. Use frontal portraits with the hair in view."
        )
    return len(entries)


def _id_of(photo: Path) -> str:
    """It holds a hash of the photo, so that two with one name stay apart."""
    plain = unicodedata.normalize("NFKD", photo.stem).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", plain))[:60] or "style"
    with naming(photo.name):
        return f"{words}-{digest_of(file_bytes(photo))[:6]}"


def _is_whole(path: Path) -> bool:
    return path.is_file() and not is_cut_off(path)


def _store(style: Hairstyle, picture: Path, numbers: Path) -> None:
    """A whole cut-out stays, since it may be retouched, and so do the measurements that go with it."""
    measured = Measured(version=1, mesh=style.wearer.mesh.points.round(2).tolist(), rise=style.wearer.rise)
    data = f"{measured.model_dump_json()}\n".encode()
    if not _is_whole(numbers):
        write_whole(numbers, data)
    elif not _is_whole(picture):
        check_output(numbers, written={digest_of(data)})  # A new cut-out fits no other measurements.
    if not _is_whole(picture):
        assert not isinstance(style.pictures, tuple)
        Image.fromarray(style.pictures).save(png := io.BytesIO(), "PNG")
        write_whole(picture, png.getvalue())


def _entry(style: Hairstyle, style_id: str, photo: Path) -> GalleryEntry:
    label = re.sub(r"[\s_-]+", " ", photo.stem.encode(errors="replace").decode()).strip()[:100] or "Hairstyle"
    return GalleryEntry(
        id=style_id, name=label[0].upper() + label[1:], **{key: getattr(style, key) for key in FILTERS}
    )


def _write_index(index: Index, output: Path) -> None:
    write_whole(output / INDEX, f"{index.model_dump_json(indent=2, exclude_defaults=True)}\n".encode())
