"""Section 2.1: builds a stylist's own gallery from a folder of portraits."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image

from pipeline.errors import InputError
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.choices import FILTERS
from pipeline.hair.gallery import INDEX, Entry, Index, Measured, files_of, read_index
from pipeline.hair.style import Style
from pipeline.writing import write_whole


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


def build_gallery(
    photos: Sequence[Path], folder: Path, output: Path, advisor: HairAdvisor, report: Callable[[str], None]
) -> int:
    """Adds to the gallery in `output`, whose styles and edits are kept. Returns its count of styles."""
    index = read_index(output) if (output / INDEX).exists() else Index(version=1)
    entries, usable = {entry.id: entry for entry in index.styles}, 0
    for path in photos:
        try:
            style = advisor.style_from(path)
        except InputError as error:
            report(f"Skipped {path.relative_to(folder).with_name('_').as_posix()[:-1]}{error}")
            continue
        usable += 1
        entry = _stored(style, path, output)
        report(f"{'Kept' if entry.id in entries else 'Added'} {path.relative_to(folder)}: {entry.id}")
        entries.setdefault(entry.id, entry)
        index = index.model_copy(update={"styles": list(entries.values())})
        write_whole(output / INDEX, f"{index.model_dump_json(indent=2, exclude_defaults=True)}\n".encode())
    if not usable:
        raise InputError(
            f"{folder}: none of its photos can be used. Use frontal portraits with the hair in view."
        )
    return len(entries)


def _stored(style: Style, path: Path, output: Path) -> Entry:
    """The id holds a hash of the photo, so that two with one name stay apart."""
    plain = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", plain))[:60] or "style"
    style_id = f"{words}-{hashlib.sha256(path.read_bytes()).hexdigest()[:6]}"
    picture, numbers = files_of(output, style_id)
    picture.parent.mkdir(parents=True, exist_ok=True)
    assert not isinstance(style.pictures, tuple)
    Image.fromarray(style.pictures).save(picture)
    measured = Measured(version=1, mesh=style.wearer.mesh.points.round(2).tolist(), rise=style.wearer.rise)
    numbers.write_text(measured.model_dump_json() + "\n")
    label = re.sub(r"[\s_-]+", " ", path.stem.encode(errors="replace").decode()).strip()[:100] or "Style"
    return Entry(
        id=style_id, name=label[0].upper() + label[1:], **{key: getattr(style, key) for key in FILTERS}
    )
