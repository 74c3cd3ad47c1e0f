import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from test_hair_pictures import BLUE, blue, wearing

from pipeline import HairAdvisor, InputError
from pipeline.hair.collecting import build_gallery, photos_in
from pipeline.hair.gallery import INDEX, open_gallery

STORED = Path(__file__).parent / "galleries" / "version-1"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "gallery")


def test_a_version_1_gallery_still_opens_and_is_worn(room):
    advice = HairAdvisor(gallery=STORED, perceiver=room.perceiver).advise(wearing("crew-cut")[0], colour=BLUE)
    assert {(found.name, found.length) for found in advice.suggestions} == {
        ("Bob", "medium"),
        ("Quiff", "short"),
    }
    assert advice.note is None
    assert all(blue(found.image).sum() > 25_000 for found in advice.suggestions)


def test_building_lists_what_it_skips_and_keeps_edits(room, tmp_path):
    advisor, said = HairAdvisor(perceiver=room.perceiver), []
    photos, output = tmp_path / "photos", tmp_path / "photos" / "gallery"
    (photos / "more").mkdir(parents=True)
    Image.fromarray(wearing("long-layers")[0]).reduce(2).save(photos / "dégradé_long.JPG")
    Image.fromarray(np.full((200, 200, 3), 90, np.uint8)).save(photos / "more" / "wall.png")
    (photos / "notes.txt").write_text("prices")
    (photos / ".DS_Store").write_text("")

    def build():
        return build_gallery(photos_in(photos, output), photos, output, advisor, said.append)

    assert build() == 1 and len(said) == 3
    assert "more/wall.png: no face" in said[1] and "notes.txt: it cannot be read" in said[2]
    (style,) = open_gallery(output).styles
    assert (style.name, style.length) == ("Dégradé long", "long")

    (output / INDEX).write_bytes((output / INDEX).read_bytes().replace(b'"anyone"', b'"women"'))
    Image.fromarray(wearing("quiff")[0]).reduce(2).save(photos / "more" / "dégradé_long.JPG")
    assert build() == 2 and len(said) == 7
    assert [style.worn_by for style in open_gallery(output).styles] == ["women", "anyone"]
    with pytest.raises(InputError, match="none of its photos"):
        build_gallery([photos / "notes.txt"], photos, tmp_path / "other", advisor, said.append)


def test_a_retouched_style_is_kept_and_a_lost_one_restored(room, copy, tmp_path):
    advisor, said, photos = HairAdvisor(perceiver=room.perceiver), [], tmp_path / "photos"
    photos.mkdir()
    Image.fromarray(wearing("quiff")[0]).reduce(2).save(photos / "new.jpg")

    def build():
        build_gallery(photos_in(photos, copy), photos, copy, advisor, said.append)
        return {path.name: path.read_bytes() for path in (copy / "styles").iterdir()}

    first, index = build(), (copy / INDEX).read_bytes()
    assert {path.name: path.read_bytes() for path in (STORED / "styles").iterdir()}.items() < first.items()
    (picture,) = (copy / "styles").glob("new-*.png")
    picture.write_bytes(first[picture.name][:500])
    assert build() == first
    Image.open(picture).rotate(3).save(picture)
    retouched = first | {picture.name: picture.read_bytes()}
    assert build() == retouched and (copy / INDEX).read_bytes() == index
    shutil.copy(STORED / INDEX, copy)
    assert build() == retouched
    assert [line.split()[0] for line in said] == ["Added", "Restored", "Kept", "Added"]
    (copy / INDEX).chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        build()


@pytest.mark.parametrize("number", ["9" * 5000, "9" * 400, "1e999"], ids=len)
@pytest.mark.parametrize(
    "text", ['{"version": N}', '{"version": 1, "examples": [{"cut": "afro", "vector": [N, 1, 1, 1, 1, 1]}]}']
)
def test_a_huge_number_is_refused_in_a_short_line(tmp_path, text, number):
    (tmp_path / INDEX).write_text(text.replace("N", number))
    with pytest.raises(InputError, match=r"gallery\.json: .{10,120}$"):
        open_gallery(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_edits_are_read_as_people_save_them(copy, encoding):
    text = (copy / INDEX).read_text().replace('"Bob"', '"Carré "').replace('"short"', '" Short"')
    (copy / INDEX).write_text(text, encoding, newline="\r\n")
    assert [(style.name, style.length) for style in open_gallery(copy).styles] == [
        ("Carré", "medium"),
        ("Quiff", "short"),
    ]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda data: data.update(version=2), "later release"),
        (lambda data: data.update(styles=[]), "lists no styles"),
        (lambda data: data["styles"][1].update(length="cropped"), r"styles\.1\.length"),
        (lambda data: data["styles"][0].update(id="my/bob"), r"styles\.0\.id"),
        (lambda data: data["styles"][0].update(id="other"), r"other\.png: there is no such file"),
        (lambda data: data["styles"].append(data["styles"][0]), "listed twice"),
    ],
)
def test_a_wrong_edit_is_named(copy, edit, words):
    data = json.loads((copy / INDEX).read_text())
    edit(data)
    (copy / INDEX).write_text(json.dumps(data))
    with pytest.raises(InputError, match=words):
        open_gallery(copy)


def test_a_folder_that_is_no_gallery_is_refused(tmp_path):
    with pytest.raises(InputError, match="fitting-room gallery"):
        open_gallery(tmp_path)
    with pytest.raises(InputError, match="no photos"):
        photos_in(tmp_path, tmp_path / "out")
