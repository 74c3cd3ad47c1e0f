"""What gives a picture away at its edges: hair, lace, linings, waistbands and coats."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.core.masks import grown
from pipeline.paint.raster import rasterise
from pipeline.paint.strands import hair_edge
from pipeline.perception.labels import Label
from pipeline.perception.lace import find_lace

BLUE, WHITE = (30, 40, 150), (246, 246, 246)


@given(st.floats(3, 15), st.floats(0.2, 9))
def test_an_upright_edge_covers_its_share_of_each_pixel(left, width):
    a, b, c, d = [left, -1], [left, 9], [left + width, 9], [left + width, -1]
    cover = rasterise(np.array([[a, b, c], [a, c, d]]), np.zeros((2, 3)), (30, 8)).coverage()
    assert cover.sum(1) == pytest.approx(width, abs=0.01)
    assert cover @ np.arange(30) / width == pytest.approx(left + width / 2, abs=0.5)


def sleeved(pattern):
    """A blue body, and a sleeve that is as white as the backdrop where `pattern` says."""
    picture, fabric = np.full((300, 400, 3), WHITE, np.uint8), np.zeros((300, 400), bool)
    fabric[50:250, 50:350], picture[50:250, 50:350] = True, BLUE
    sleeve = fabric & (np.arange(400) > 250)
    picture[pattern & sleeve] = WHITE
    return picture, fabric, sleeve


MESH = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(300, 400)), (0, 0), 1.5) > 0


def test_lace_is_open_where_the_backdrop_showed():
    picture, fabric, sleeve = sleeved(MESH)
    unmixed, sheer = find_lace(picture, fabric, sleeve, 8)
    middle = grown(sleeve, -16)
    assert sheer[middle & MESH].min() > 0.9 and sheer[middle & ~MESH].max() < 0.1
    assert np.abs(unmixed[middle].astype(int) - BLUE).max() < 12 and sheer[~grown(sleeve, 8)].max() < 0.01


def test_white_stripes_and_an_all_over_print_are_not_lace():
    assert find_lace(*sleeved(np.tile(np.arange(400) % 10 < 5, (300, 1))), 8) is None
    picture, fabric, sleeve = sleeved(MESH)
    picture[MESH & fabric] = WHITE
    assert find_lace(picture, fabric, sleeve, 8) is None


def test_straight_hair_ends_in_tips_of_its_own_colour():
    canvas, labels = np.full((200, 200, 3), (200, 30, 30), np.uint8), np.full((200, 200), Label.TOP, np.uint8)
    canvas[:100, 50:150] = np.random.default_rng(0).integers(20, 70, (100, 1))
    labels[:100, 50:150] = Label.HAIR
    hair = labels == Label.HAIR
    edge, made = hair_edge(canvas, hair, labels, hair, 8), np.full_like(canvas, 255)
    edge.paste(made)
    assert np.ptp((made[100:, 60:140, 0] < 200).sum(0)) > 6
    assert np.ptp(made, axis=2).max() < 8


@pytest.fixture(scope="module")
def in_a_long_coat(room, dress):
    return room.person(dress("woman-slim", "breton-top blue-jeans camel-coat", ["open"]).image)


def test_a_long_coat_of_their_own_does_not_hide_a_new_skirt(room, in_a_long_coat, garment, dress):
    result = room.dress(in_a_long_coat, [garment("tartan-skirt")])
    assert in_a_long_coat.attire.coat and "outerwear" not in result.categories
    assert result.masks[0].sum() > 0.6 * dress("woman-slim", "tartan-skirt").masks[0].sum()


def test_their_own_coat_can_be_taken_off(room, in_a_long_coat, garment, dress):
    off, on = (
        room.dress(in_a_long_coat, [garment("green-polo")], [style]) for style in ("taken-off", "open")
    )
    assert "outerwear" in on.categories and "outerwear" not in off.categories
    assert off.masks[0].sum() > 1.5 * on.masks[0].sum()
    assert room.dress(in_a_long_coat, [garment("green-polo")], look=off.look).image == off.image
    with pytest.raises(InputError, match="that the person wears in their photo"):
        dress("man-slim", "denim-jacket", ["taken-off"])


def test_a_hidden_waistband_is_drawn_with_its_seams(person):
    read = person("man-athletic")
    lower, body = read.attire.lower.whole, read.body
    x, y = np.round(body.trunk.place(read.attire.waistline.mean() + 6, body.turn) - lower.box.corner).astype(
        int
    )
    row = lower.colours[y, x - 10 : x + 10].mean(1)
    assert not read.attire.tucked and row.min() < 0.9 * np.median(row)
