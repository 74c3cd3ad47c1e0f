import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image
from test_command import command

from pipeline import HairAdvisor, InputError
from pipeline.core.geometry import polygon
from pipeline.core.masks import grown
from pipeline.hair.gallery import studio
from pipeline.hair.mesh import CHEEKS, EYES, MOUTH, NOSE, SIDES, TRAGI
from pipeline.hair.style import read_rgba
from pipeline.paint.patches import repatched
from pipeline.research.hair import matte_errors, studio_photo

MESH, SIZE = studio().wearer.mesh, (1024, 1536)
AUBURN, BLUE = (96, 48, 32), "#1030d0"


@pytest.fixture(scope="module")
def advisor(room):
    return HairAdvisor(perceiver=room.perceiver)


@cache
def wearing(cut):
    return studio_photo(studio().cuts[cut], AUBURN, np.random.default_rng(1))


@pytest.fixture(scope="module")
def long_haired(advisor):
    return advisor.portrait(wearing("long-layers")[0])


def blue(picture):
    pixels = np.asarray(picture).astype(int)
    return pixels[..., 2] > 1.6 * pixels[..., 0] + 8


def test_the_hair_and_its_colour_are_found(long_haired):
    truth, found = wearing("long-layers")[1] > 0.5, long_haired.face.hair
    assert (truth & found).sum() / (truth | found).sum() > 0.85
    assert long_haired.face.colour == pytest.approx(AUBURN, abs=18)


def test_long_to_short_is_near_to_the_true_short_cut(advisor, long_haired):
    (before, old), (truth, new) = wearing("long-layers"), wearing("crew-cut")
    after = np.asarray(advisor.wear(long_haired, "crew-cut"))
    uncovered = (old > 0.9) & ~grown(new > 0.1, 20)
    errors = [
        np.abs(picture[uncovered] - truth[uncovered].astype(int)).mean(1) for picture in (before, after)
    ]
    assert errors[1].mean() < 0.25 * errors[0].mean()
    assert (after[uncovered].max(1) < 70).mean() < 0.01


@pytest.mark.parametrize("cut", ["blunt-bob-with-fringe", "afro", "beach-waves"])
def test_eyes_nose_and_mouth_are_untouched_even_under_a_nudge(advisor, long_haired, cut):
    features = MESH.mask(EYES, SIZE) | MESH.mask(NOSE, SIZE) | MESH.mask(MOUTH, SIZE)
    after = np.asarray(advisor.wear(long_haired, cut, BLUE, shift=(0.2, 0.3)))
    assert (after[features] == long_haired.photo[features]).all()
    assert blue(after).sum() > 50_000


def test_a_cut_leaves_no_gap_beside_a_narrower_face_and_does_not_cover_it(advisor):
    narrow = np.array([0.88, 1])
    photo = cv2.resize(wearing("crew-cut")[0], None, fx=narrow[0], fy=narrow[1])
    hair = blue(advisor.wear(photo, "long-layers", BLUE))
    beside = (MESH[SIDES[:, [6, 7, 11, 12]]] + np.array([[[-25, 0]], [[25, 0]]])) * narrow
    assert hair[tuple(beside.astype(int).reshape(-1, 2).T[::-1])].all()
    assert hair[polygon(MESH[CHEEKS[0]] * narrow, hair.shape[::-1])].mean() < 0.1


def test_nudges_move_and_resize_the_hair(advisor, long_haired):
    plain, shifted, larger = (
        np.argwhere(blue(advisor.wear(long_haired, "afro", BLUE, **nudge)))
        for nudge in ({}, {"shift": (0.1, 0)}, {"scale": 1.15})
    )
    assert shifted[:, 1].min() - plain[:, 1].min() == pytest.approx(0.1 * MESH.width, abs=6)
    assert np.ptp(larger[:, 1]) / np.ptp(plain[:, 1]) == pytest.approx(1.15, abs=0.03)
    with pytest.raises(InputError, match="Shift the hair"):
        advisor.wear(long_haired, "afro", scale=float("nan"))


def test_an_earring_stays_when_the_hair_behind_it_goes(advisor):
    photo, gold = wearing("classic-bob")[0].copy(), (250, 215, 40)
    x, y = (MESH[TRAGI[1]] + (8, 0.23 * MESH.width)).astype(int).tolist()
    cv2.circle(photo, (x, y), 14, gold, -1)
    assert advisor.wear(photo, "crew-cut").getpixel((x, y)) == gold


def test_a_full_body_photo_changes_only_round_the_head(advisor, pixels):
    photo = pixels("woman-slim")
    advice = advisor.advise(photo, length="long", top=2)
    assert len(advice.suggestions) == 2 and advice.face.hair.shape == photo.shape[:2]
    for found in advice.suggestions:
        changed = (np.asarray(found.image) != photo).any(2)
        assert changed.sum() > 5000 and not changed[len(photo) // 2 :].any()


def test_a_large_photo_keeps_its_size_its_features_and_its_advice(advisor, long_haired):
    photo = cv2.resize(long_haired.photo, None, fx=2.5, fy=2.5)
    advice = advisor.advise(photo, top=1)
    eyes = polygon(MESH[EYES[0]] * 2.5, photo.shape[1::-1])
    assert (np.asarray(advice.suggestions[0].image)[eyes] == photo[eyes]).all()
    assert advice.face.vector == pytest.approx(long_haired.face.vector, abs=0.015)


def test_threads_and_pickles_give_the_same_pictures(advisor, pixels):
    photos = [pixels("man-slim"), pixels("woman-curvy")]

    def picture(photo):
        return advisor.wear(pickle.loads(pickle.dumps(advisor.portrait(photo))), "quiff").tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(picture, photos * 2)) == list(map(picture, photos)) * 2


def in_a_small_cap():
    photo = wearing("crew-cut")[0].copy()
    x, y = MESH.centre[:2].astype(int).tolist()
    cv2.ellipse(photo, (x, y - 330), (150, 95), 0, 180, 360, (30, 60, 170), -1)
    cv2.ellipse(photo, (x, y - 330), (165, 16), 0, 0, 360, (20, 40, 130), -1)
    return photo


def hooded():
    photo = wearing("crew-cut")[0].copy()
    x, y = MESH.centre[:2].astype(int).tolist()
    cv2.ellipse(photo, (x, y - 160), (235, 270), 0, 180, 360, (190, 30, 40), -1)
    photo[y - 430 : y - 160, ::14] = photo[y - 430 : y - 160, ::14] // 8 * 7
    cv2.ellipse(photo, (x, y - 170), (340, 40), 0, 0, 360, (150, 20, 30), -1)
    return photo


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: np.full((400, 400, 3), 200, np.uint8), "no face"),
        (
            lambda: cv2.resize(wearing("quiff")[0][:1100], (96, 103), interpolation=cv2.INTER_AREA),
            "too small",
        ),
        (lambda: np.rot90(wearing("quiff")[0]), "on its side|no face"),
        (lambda: wearing("quiff")[0][:790], "outside the photo"),
        (hooded, "covered"),
        (in_a_small_cap, "covered"),
    ],
)
def test_an_unusable_photo_says_how_to_retake_it(advisor, make, words):
    with pytest.raises(InputError, match=words):
        advisor.portrait(make())


def test_patches_carry_stripes_across_a_slanting_hole():
    picture = np.dstack([np.tile(np.arange(240) // 12 % 2 * 150 + 50, (240, 1)).astype(np.uint8)] * 3)
    hole = polygon(np.array([(60, 80), (130, 60), (180, 150), (110, 170)]), (240, 240))
    guess = np.where(hole[..., None], np.uint8(125), picture)
    result = repatched(guess, ~hole, hole, 40)
    assert (result[~hole] == picture[~hole]).all()
    assert np.abs(result[hole] - picture[hole].astype(int)).mean() < 15


def test_the_matte_is_nearer_to_the_truth_than_a_mask(advisor):
    errors = matte_errors(advisor, np.random.default_rng(0), count=2)
    assert errors["mattes"] == 2 and errors["matte_error"] < errors["binary_mask_error"]


def test_a_style_from_a_photo_is_worn_and_holds_no_face(advisor, pixels):
    style = pickle.loads(pickle.dumps(advisor.style_from(wearing("blunt-bob-with-fringe")[0])))
    assert (style.length, style.fringe, style.texture) == ("medium", "blunt", "straight")
    assert not style.pictures[style.wearer.mesh.mask(MOUTH, style.pictures.shape[1::-1])].any()
    assert blue(advisor.wear(wearing("crew-cut")[0], style, BLUE)).sum() > 80_000
    bald = Image.fromarray(read_rgba(studio().cuts["afro"].pictures[0].with_name("head.png")))
    with pytest.raises(InputError, match="too little hair"):
        advisor.style_from(bald)


def test_the_command_matches_python(advisor, photos, tmp_path):
    done = command("hair", photos["man-slim"], "-o", tmp_path / "out", "--length", "Short", "--top", 2)
    assert (done.returncode, done.stderr) == (0, "") and "No stylist" in done.stdout
    advice = advisor.advise(photos["man-slim"], length="short", top=2)
    written = json.loads((tmp_path / "out" / "advice.json").read_text())
    for entry, found in zip(written["suggestions"], advice.suggestions, strict=True):
        assert Image.open(tmp_path / "out" / entry.pop("image")).tobytes() == found.image.tobytes()
    assert written == advice.summary()
