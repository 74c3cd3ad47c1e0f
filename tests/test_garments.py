import cv2
import numpy as np
import pytest

from pipeline import InputError
from pipeline.core.geometry import length, sampled
from pipeline.examples import find_examples
from pipeline.perception.labels import Label
from pipeline.points import CATEGORIES, Part
from studio.wardrobe import designs, product_photo


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def test_the_wardrobe_is_read_without_help(garment):
    examples = find_examples().garments
    assert len(examples) >= 24
    assert {example.category for example in examples} == set(CATEGORIES)
    for example in examples:
        read = garment(example.path.stem)
        assert read.category == example.category, example.name
        sleeved = (
            read.category not in ("skirt", "trousers") and designs()[example.path.stem]["cut"]["sleeve"] > 0
        )
        assert ("left_sleeve" in read.panels) == sleeved, example.name


@pytest.mark.parametrize(
    "name", ["daisy-v-neck", "camel-coat", "striped-sundress", "leaf-skirt", "blue-jeans"]
)
def test_mask_parts_and_points_match_the_pattern(garment, name):
    truth, read = product_photo(name), garment(name)
    assert overlap(read.mask, truth.parts > 0) > 0.96
    corner = np.argwhere(read.mask).min(0) - np.argwhere(read.outline.parts > 0).min(0)
    misses = [
        length(read.outline.points[point] + corner[::-1] - place)
        for point, place in truth.points.items()
        if point in read.outline.points
    ]
    assert np.median(misses) < 1.5 * read.cm
    shares = [
        np.bincount(parts[parts > 0], minlength=len(Part)) / (parts > 0).sum()
        for parts in (read.outline.parts, truth.parts)
    ]
    assert np.abs(shares[0] - shares[1]).max() < 0.025


def test_the_lining_of_a_v_neck_is_not_worn(dress):
    result = dress("woman-curvy", "daisy-v-neck")
    points = {name: np.array(point) for name, point in result.points[0].items()}
    throat = (points["left_neck"] + points["right_neck"] + 3 * points["neck_front"]) / 5
    assert not sampled(result.masks[0], throat[None])[0]
    assert sampled(result.masks[0], points["neck_front"][None] + (0, 12))[0]


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("name", ["palm-shirt", "sand-chinos"])
def test_a_garment_lying_sideways_is_turned_upright(room, garment, pixels, name, turns):
    turned, upright = room.garment(np.rot90(pixels(name), turns)), garment(name)
    assert overlap(turned.mask, np.rot90(upright.mask, turns)) > 0.97
    assert (
        np.abs(
            cv2.resize(turned.cut_out(), (32, 32), interpolation=cv2.INTER_AREA).astype(int)
            - cv2.resize(upright.cut_out(), (32, 32), interpolation=cv2.INTER_AREA)
        ).mean()
        < 6
    )


def test_prices_and_buttons_are_ignored(room, garment, pixels):
    page = np.full((900, 1600, 3), 255, np.uint8)
    page[200:750, 200:650] = cv2.resize(pixels("green-polo"), (450, 550))
    cv2.rectangle(page, (0, 0), (1600, 80), (20, 20, 20), -1)
    cv2.rectangle(page, (760, 520), (1300, 620), (31, 122, 85), -1)
    for y, words in ((300, "Pique polo shirt"), (400, "$29.99"), (590, "ADD TO BAG")):
        cv2.putText(page, words, (790, y), cv2.FONT_HERSHEY_SIMPLEX, 1.8, (10, 10, 10), 4)
    truth = np.zeros(page.shape[:2], bool)
    truth[200:750, 200:650] = garment("green-polo").mask[::2, ::2]
    assert overlap(room.garment(page).mask, truth) > 0.95


def test_a_cut_out_keeps_its_own_edge(room):
    flat = product_photo("sunset-t-shirt")
    shown = flat.alpha > 0.5
    cut_out = np.dstack([flat.picture * shown[..., None], shown * np.uint8(255)])
    assert overlap(room.garment(cut_out).mask, shown) > 0.99


def test_a_given_category_wins(room, photos):
    assert room.garment(photos["red-check-shirt"], "outerwear").category == "outerwear"
    with pytest.raises(InputError, match="trousers, skirt, top, dress, outerwear"):
        room.garment(photos["red-check-shirt"], "hat")


@pytest.mark.parametrize("noise", [0, 40])
def test_an_empty_photo_has_no_garment(room, noise):
    with pytest.raises(InputError, match="no garment"):
        room.garment(np.random.default_rng(0).normal(150, noise, (400, 300, 3)).clip(0, 255).astype(np.uint8))


def test_trousers_are_cut_out_of_a_waist_down_photo(room, person):
    model = person("woman-curvy")
    trousers = room.garment(model.photo[380:])
    assert trousers.category == "trousers"
    assert overlap(trousers.mask, model.labels[380:] == Label.TROUSERS) > 0.9


def test_garments_are_lifted_off_a_model(room, photos, person):
    top, shorts = room.garments_in(photos["woman-slim"])
    assert (top.category, shorts.category) == ("top", "trousers")
    assert overlap(top.mask, person("woman-slim").labels == Label.TOP) > 0.95
    assert room.garment(photos["woman-slim"], "trousers").category == "trousers"
    result = room.dress(person("man-athletic"), [top])
    worn, own = (
        np.median(np.array(result.image)[result.masks[0]], axis=0),
        np.median(person("woman-slim").photo[top.mask], axis=0),
    )
    assert np.abs(worn - own).max() < 15
