"""Reading, keeping and recolouring the hair in the photo, and the card."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image
from test_hair_pictures import BLUE, MESH, SIZE, blue, wearing

from pipeline import HairAdvisor, InputError
from pipeline.cli import main
from pipeline.core.masks import grown
from pipeline.hair.briefing import brief
from pipeline.hair.gallery import studio
from pipeline.hair.mesh import EYES, MOUTH, TRAGI
from pipeline.hair.neckline import hidden_clothes


@pytest.fixture(scope="module")
def advisor(room):
    return HairAdvisor(perceiver=room.perceiver)


@pytest.fixture(scope="module")
def long_haired(advisor):
    return advisor.portrait(wearing("long-layers")[0])


@pytest.mark.parametrize(
    ("name", "texture", "length"),
    [
        ("woman-long-hair", "wavy", "long"),
        ("woman-curly-hair", "curly", "medium"),
        ("man-short-hair", "straight", "short"),
    ],
)
def test_own_hair_is_read_and_a_mirror_changes_nothing(advisor, name, texture, length):
    photo = np.array(Image.open(f"examples/portraits/{name}.jpg"))
    direct, mirrored = advisor.portrait(photo), advisor.portrait(photo[:, ::-1])
    assert (direct.face.texture, direct.face.length, direct.face.own.hairline) == (texture, length, "full")
    assert mirrored.face.vector == pytest.approx(direct.face.vector, abs=0.002)
    assert [match.name for match in advisor.choose(mirrored)] == [
        match.name for match in advisor.choose(direct)
    ]


def test_a_mirrored_mesh_swaps_each_point_with_its_twin():
    ahead = MESH.frontal(MESH.points)
    assert np.abs(type(MESH)(ahead).mirrored(1).points - ahead).max() < 0.03


def test_a_bald_head_has_no_texture_and_keeps_its_crown(advisor):
    photo = wearing("shaved-head")[0]
    advice = advisor.advise(photo)
    assert advice.face.texture is None and advice.face.own.hairline == "bald"
    crown = tuple((MESH.centre[:2] - (0, 0.8 * MESH.width)).astype(int))
    for found in advice.suggestions:
        assert found.style.lengths.top < 0.5
        assert (
            found.image.getpixel(crown)[0] > 0.6 * photo[crown[::-1]][0] > found.image.getpixel(crown)[2] / 2
        )
    with pytest.raises(InputError, match="Too little hair"):
        advisor.recolour(photo, "copper")


def test_a_trim_keeps_the_real_crown_and_a_barbers_cut_the_real_sides(advisor, long_haired):
    brow, ear = (int(MESH.centre[1] - height * MESH.width) for height in (0.55, 0.3))
    bob = np.asarray(advisor.wear(long_haired, "long-bob"))
    assert (bob[:brow] == long_haired.photo[:brow]).all()
    assert (bob != long_haired.photo).any(2)[wearing("long-layers")[1] > 0.9].mean() > 0.5
    before = wearing("crew-cut")[0]
    changed = (np.asarray(advisor.wear(before, "pompadour")) != before).any(2)
    assert not changed[ear:].any() and changed[:brow].sum() > 20_000


def test_recolouring_changes_the_hair_alone_and_highlights_only_part(advisor, long_haired):
    hair, before = wearing("long-layers")[1], long_haired.photo
    dyed = np.asarray(advisor.recolour(long_haired, BLUE))
    assert blue(dyed)[hair > 0.95].mean() > 0.9
    spared = ~grown(hair > 0.05, 2 * MESH.cm) | MESH.mask(EYES, SIZE) | MESH.mask(MOUTH, SIZE)
    assert (dyed != before).any(2)[spared].mean() < 0.002
    plain = np.asarray(advisor.wear(long_haired, "beach-waves"))
    for base, streaked in (
        (before, advisor.recolour(long_haired, highlights="platinum")),
        (plain, advisor.wear(long_haired, "beach-waves", highlights="platinum")),
    ):
        lighter = np.asarray(streaked)[..., 1].astype(int) - base[..., 1] > 40
        assert 0.08 < lighter[hair > 0.95].mean() < 0.6


def test_a_thin_hoop_stays_whole_when_the_hair_behind_it_goes(advisor):
    photo, radius = wearing("classic-bob")[0].copy(), 42
    x, y = (MESH[TRAGI[1]] + (4, 0.16 * MESH.width + radius)).astype(int).tolist()
    cv2.circle(photo, (x, y), radius, (250, 215, 40), 4, cv2.LINE_AA)
    after = np.asarray(advisor.wear(photo, "crew-cut")).astype(int)
    gold = grown(after[..., 1] - after[..., 2] > 70, 12)
    angles = np.radians(np.arange(30, 180, 15))
    assert gold[(y - radius * np.cos(angles)).astype(int), (x + radius * np.sin(angles)).astype(int)].all()


def trunk():
    y, x = (np.mgrid[:1536, :1024] - MESH.centre[1::-1, None, None]) / MESH.width
    body = (y > 0.6) & (np.abs(x) < np.interp(y, (0.85, 1.2), (0.35, 1.3)))
    return x, y, body, body & (np.abs(np.abs(x) - 0.6) < 0.35), np.where(body, 20.0, -20.0)


def test_a_bust_that_only_hair_covered_is_never_bared():
    x, y, body, hidden, depth = trunk()
    for scrap in (np.zeros_like(body), body & ~hidden & (y > 2.1) & (x > 0.95)):
        dressed = hidden_clothes(MESH, body & ~hidden & ~scrap, scrap, hidden, depth)
        assert dressed[(y > 1.7) & (y < 2.2) & (np.abs(x) < 0.9)].all()


@pytest.mark.parametrize(
    ("half", "bottom", "roundness"), [(0.45, 1.6, 1.1), (0.55, 1.3, 2.2)], ids=["V", "round"]
)
def test_a_neckline_goes_on_under_the_hair(half, bottom, roundness):
    x, y, body, hidden, depth = trunk()
    clothes = body & (y > bottom - (bottom - 0.9) * (np.abs(x) / half) ** roundness)
    dressed = hidden_clothes(MESH, body & ~hidden & ~clothes, clothes & ~hidden, hidden, depth)
    assert (dressed == clothes)[hidden].mean() > 0.95


def test_every_cut_has_what_its_card_needs():
    for cut in studio().cuts.values():
        with Image.open(cut.pictures[0].with_name(f"{cut.id}-views.webp")) as views:
            assert all(half.any() for half in np.hsplit(np.asarray(views)[..., 3], 2)), cut.id
        assert cut.notes.ask and cut.notes.care and 0 < max(cut.lengths) < 65


def test_the_card_shows_before_after_and_both_views(advisor, long_haired):
    card = advisor.card(long_haired, "Classic bob", BLUE)
    (before, after), (views, _) = (np.hsplit(half, 2) for half in np.vsplit(blue(card), [1100]))
    assert before.sum() < 100 and after.sum() > 30_000
    assert min(half.sum() for half in np.hsplit(views, [470])) > 15_000
    words = dict(brief(advisor.choose(long_haired, "crew-cut")[0], long_haired.face).sections)
    assert (
        "Sides: 10 mm, clipper grade 3" in words["Lengths"] and words["Upkeep"][0] == "A visit every 4 weeks."
    )


def test_the_command_takes_a_named_cut_a_reference_or_a_colour(room, photos, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("pipeline.hair.advisor.Perceiver", lambda device: room.perceiver)
    Image.fromarray(wearing("curly-bob")[0]).reduce(2).save(tmp_path / "reference.png")

    def run(folder, *options):
        main(["hair", str(photos["woman-slim"]), "-o", str(tmp_path / folder), *map(str, options)])
        return tmp_path / folder

    named = run("named", "--cut", "Pixie Cut", "--card", "--own-length", "long")
    advice = json.loads((named / "advice.json").read_text())
    assert [(one["id"], one["months"]) for one in advice["suggestions"]] == [("pixie-cut", 0)]
    assert (named / advice["suggestions"][0]["card"]).read_bytes().startswith(b"%PDF")
    assert "Your hair: long" in capsys.readouterr().out
    copied = run("copied", "--reference", tmp_path / "reference.png", "--card", "png")
    assert json.loads((copied / "advice.json").read_text())["suggestions"][0]["texture"] == "curly"
    assert Image.open(copied / "1-from-photo-card.png").size == (1654, 2339)
    assert blue(Image.open(run("dyed", "--recolour", "--colour", BLUE) / "recoloured.png")).sum() > 1500
