from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from pipeline import InputError
from pipeline.core.geometry import Box
from pipeline.core.masks import grown
from pipeline.perception.labels import Label
from pipeline.points import POINTS_OF

OUTFITS = [
    ("woman-slim", "breton-top pleated-skirt denim-jacket"),
    ("woman-curvy", "poppy-dress"),
    ("woman-plus-size", "blue-jeans"),
    ("man-slim", "palm-shirt tropical-shorts"),
    ("man-athletic", "camel-coat"),
    ("man-plus-size", "mustard-jumper"),
]


def share_of_colour(picture, colour, within=28):
    return (np.abs(np.array(picture).astype(int) - colour).max(-1) < within).mean()


@pytest.mark.parametrize(("who", "names"), OUTFITS)
def test_face_and_far_pixels_are_identical(dress, person, who, names):
    result, read = dress(who, names), person(who)
    changed = (np.array(result.image) != read.photo).any(2)
    clothes = np.logical_or.reduce(result.masks) | (read.labels > Label.HAIR)
    assert changed.mean() > 0.03
    assert not changed[~grown(clothes, 5 * read.body.cm)].any()
    assert not changed[read.figure.box.slices][read.face].any()


@pytest.mark.parametrize(("who", "names"), OUTFITS)
def test_each_garment_keeps_its_colour_and_has_its_points(dress, garment, pixels, who, names):
    result = dress(who, names)
    for index, name in enumerate(names.split()):
        worn, own = np.array(result.image)[result.masks[index]], pixels(name)[garment(name).mask]
        assert np.abs(worn.mean(0) - own.mean(0)).max() < 30
        assert len(result.points[index]) >= 10
        assert set(result.points[index]) <= set(POINTS_OF[garment(name).category])
    assert np.sum(result.masks, axis=0).max() == 1


def test_the_order_passed_does_not_matter(dress):
    first, second = (
        dress("man-slim", "blue-jeans green-polo red-bomber"),
        dress("man-slim", "red-bomber blue-jeans green-polo"),
    )
    assert first.image == second.image
    assert np.array_equal(first.masks[2], second.masks[0])


def test_the_replaced_top_is_gone_and_the_trousers_stay(dress, person):
    read = person("man-slim")
    result, old = dress("man-slim", "coral-tank", ["full-tuck"]), read.labels == Label.TOP
    blue = np.median(read.photo[old], axis=0)
    assert share_of_colour(np.array(result.image)[grown(old, 4)], blue) < 0.002
    legs = grown(read.labels == Label.TROUSERS, -2)
    legs[: Box.of_mask(legs).top + 70] = False
    assert np.array_equal(np.array(result.image)[legs], read.photo[legs])
    assert result.categories == ("top", "trousers")
    assert result.masks[1][legs].all()


def test_a_garment_keeps_its_own_length_and_sleeves(dress):
    hems = [
        dress("man-slim", name).points[0]["skirt_centre"][1]
        for name in ("tartan-skirt", "leaf-skirt", "pleated-skirt")
    ]
    cuffs = [
        dress("woman-curvy", name).points[0]["left_cuff_outer"][1] for name in ("daisy-v-neck", "breton-top")
    ]
    assert hems[0] + 30 < hems[1] < hems[2] - 10
    assert cuffs[0] + 120 < cuffs[1]


def test_the_print_survives(dress, pixels):
    sift = cv2.SIFT_create()
    source, target = (
        sift.detectAndCompute(picture, None)[1]
        for picture in (pixels("sunset-t-shirt"), np.array(dress("man-plus-size", "sunset-t-shirt").image))
    )
    assert (
        sum(
            best.distance < 0.65 * second.distance
            for best, second in cv2.BFMatcher().knnMatch(source, target, k=2)
        )
        > 20
    )


def test_a_bulky_coat_does_not_make_the_next_top_bulky(room, dress, garment):
    def waist(result):
        return result.points[0]["left_side"][0] - result.points[0]["right_side"][0]

    coated = dress(
        "man-slim", "yellow-puffer", offsets={"outerwear": {"left_side": (0.12, 0), "right_side": (-0.12, 0)}}
    )
    after = room.dress(coated.image, [garment("green-polo")], ["untuck"])
    assert waist(after) < 1.15 * waist(dress("man-slim", "green-polo", ["untuck"]))
    assert share_of_colour(after.image, (230, 176, 28)) < 0.001


def test_a_hand_on_the_hip_stays_in_front(dress, person):
    read, result = person("woman-curvy"), dress("woman-curvy", "pleated-skirt mustard-jumper", ["untuck"])
    hands = grown((read.zones.limbs["left"] | read.zones.limbs["right"]) & (read.zones.station > 58), -2)
    assert hands.sum() > 800
    assert np.abs(np.array(result.image).astype(int) - read.photo)[read.figure.box.slices][hands].mean() < 2


def test_painted_skin_matches_the_person(dress, person):
    for who in ("woman-curvy", "man-slim"):
        read, result = person(who), dress(who, "tropical-shorts")
        shins = grown(
            (read.zones.legs["left"] | read.zones.legs["right"]) & (np.abs(read.zones.level - 115.0) < 10), -3
        )
        painted = np.array(result.image)[read.figure.box.slices][shins]
        assert (
            np.abs(
                np.median(painted, axis=0) - np.median(read.photo[read.labels == Label.SKIN], axis=0)
            ).max()
            < 22
        )


def test_a_large_photo_comes_back_at_its_size(room, pixels, garment, dress):
    photo = cv2.resize(pixels("woman-slim"), (3072, 4096), interpolation=cv2.INTER_CUBIC)
    result = room.dress(photo, [garment("emerald-dress")])
    assert result.image.size == (3072, 4096) and result.masks[0].shape == (4096, 3072)
    assert np.array_equal(np.array(result.image)[:650], photo[:650])
    usual = dress("woman-slim", "emerald-dress").points[0]["left_hem"]
    assert np.allclose(np.array(result.points[0]["left_hem"]) / 4, usual, atol=15)


def test_half_a_body_takes_a_top_but_not_trousers(room, pixels, garment):
    half = room.person(pixels("woman-slim")[:500])
    assert room.dress(half, [garment("breton-top")]).masks[0].mean() > 0.08
    with pytest.raises(InputError, match="legs are out of frame"):
        room.dress(half, [garment("blue-jeans")])


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("breton-top green-polo", "both top"),
        ("poppy-dress leaf-skirt", "dress and the skirt"),
        ("", "at least one"),
    ],
)
def test_impossible_outfits_are_refused(dress, names, words):
    with pytest.raises(InputError, match=words):
        dress("woman-slim", names)


def test_threads_and_batches_give_the_same_pictures(room, photos):
    jobs = [(photos[who], [photos[name] for name in names.split()]) for who, names in OUTFITS[1:4]]
    with ThreadPoolExecutor(3) as pool:
        threaded = list(pool.map(lambda job: room.dress(*job).image, jobs))
    assert threaded == [result.image for result in room.dress_many(jobs)]
