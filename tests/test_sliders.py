"""Sliders, dragged points and the look that they share."""

import numpy as np
import pytest

from pipeline import InputError
from pipeline.body.outline import ELBOW, WRIST
from pipeline.core.geometry import direction
from pipeline.outfit.look import Look
from pipeline.outfit.styles import FURTHEST
from pipeline.points import CATEGORIES, POINTS_OF, SIDES
from pipeline.ui.people import framed
from pipeline.ui.tryon import looks
from pipeline.ui.tryon.outfits import ChosenOutfit, from_link, to_link
from pipeline.ui.tryon.sliders import added, sliders_for
from pipeline.ui.tryon.words import point_words

WHO = "woman-curvy"
"""One of her arms is bent."""
EMPTY = Look(version=1)


@pytest.fixture(scope="module")
def sliders(person):
    return lambda category, is_open=True: sliders_for(
        person(WHO).body, category, POINTS_OF[category], is_open
    )


def test_each_garment_gets_the_sliders_that_apply(sliders, person):
    assert list(sliders("top")) == ["hem", "sleeves", "looseness"]
    assert list(sliders("skirt")) == list(sliders("trousers")) == ["hem", "waist", "looseness"]
    assert "opening" in sliders("outerwear")
    assert "opening" not in sliders("outerwear", is_open=False)
    assert "sleeves" not in sliders_for(person(WHO).body, "top", ["left_hem", "right_hem"], False)


@pytest.mark.parametrize("category", CATEGORIES)
def test_sliders_read_back_and_leave_each_other_alone(sliders, category):
    every, moves = sliders(category), {}
    values = {name: slider.limits[index % 2] for index, (name, slider) in enumerate(every.items())}
    for name, value in values.items():
        moves = every[name].set(moves, value)
    assert {name: slider.read(moves) for name, slider in every.items()} == pytest.approx(values, abs=1e-3)
    for slider in every.values():
        moves = slider.set(moves, 0)
    assert moves == {}


def test_a_slider_follows_a_dragged_point_and_keeps_its_shape(sliders):
    hem, dragged = sliders("top")["hem"], {"left_hem": (0.05, 0.2)}
    assert 0 < hem.read(dragged) < 0.2
    moves = hem.set(dragged, -0.3)
    assert np.subtract(moves["left_hem"], moves["right_hem"]) == pytest.approx((0.05, 0.2), abs=1e-3)


def test_sleeves_shorten_along_each_forearm(sliders, person):
    moves = sliders("top")["sleeves"].set({}, -0.2)
    for side, arm in person(WHO).body.arms.items():
        towards_elbow = direction(arm.centre(ELBOW) - arm.centre(WRIST))
        assert moves[f"{side}_cuff_outer"] == pytest.approx(0.2 * towards_elbow, abs=1e-3)


@pytest.mark.parametrize(("name", "point"), [("opening", "front_hem"), ("looseness", "hem")])
def test_wider_is_outwards(sliders, name, point):
    moves = sliders("outerwear")[name].set({}, 0.1)
    assert [moves[f"{side}_{point}"][0] for side in SIDES] == pytest.approx([0.1, -0.1])


def test_offsets_stay_within_what_a_look_holds():
    assert added({"left_hem": (1.5, 0)}, {"left_hem": np.array([9, -9])}) == {
        "left_hem": (FURTHEST, -FURTHEST)
    }


def test_the_preview_is_the_full_picture_cut_round_the_person(room, pixels, garment):
    wide = room.person(np.pad(pixels(WHO), ((0, 0), (700, 300), (0, 0)), mode="edge"))
    close = framed(wide)
    full, small = (room.dress(each, [garment("breton-top")]).image for each in (wide, close))
    assert small.width < small.height
    assert np.array_equal(np.array(full)[wide.figure.box.slices], np.array(small)[close.figure.box.slices])


def test_a_style_replaces_the_one_of_its_group_only():
    look = EMPTY
    for category, name in [
        ("top", "front-tuck"),
        ("top", "sleeves-pushed"),
        ("outerwear", "open"),
        ("top", "untuck"),
    ]:
        look = looks.with_style(look, category, name)
    assert set(look.styles) == {"top:sleeves-pushed", "outerwear:open", "top:untuck"}


def test_a_saved_style_gives_the_picture_of_the_edit(dress):
    edit = looks.with_moves(looks.with_style(EMPTY, "top", "front-tuck"), "top", {"left_side": (0.06, 0.0)})
    saved = looks.with_saved_style(edit, "top", "Friday: loose")
    assert saved.offsets == {}
    assert np.array_equal(*(dress(WHO, "breton-top", look=look.model_dump()).image for look in (edit, saved)))
    with pytest.raises(InputError, match="needs a name"):
        looks.with_saved_style(edit, "top", " ")


def test_a_look_from_the_command_line_gets_its_garments_named(dress):
    look = Look(version=1, styles=("untuck", "front-tuck", "high-waist"))
    result = dress(WHO, "breton-top blue-jeans", look=look.model_dump())
    assert set(looks.addressed(look, result.plan.styles).styles) == {"top:front-tuck", "trousers:high-waist"}


def test_a_link_holds_the_whole_outfit():
    look = looks.with_saved_style(looks.with_moves(EMPTY, "skirt", {"left_hip": (0.1, 0)}), "skirt", "花")
    outfit = ChosenOutfit(person="people/a", garments=("garments/b",), look=look)
    assert from_link(to_link(outfit)) == outfit


@pytest.mark.parametrize("category", CATEGORIES)
def test_every_point_has_its_own_plain_name(category):
    labels = [point_words(name) for name in POINTS_OF[category]]
    assert len(set(labels)) == len(labels)
    assert not any("_" in label for label in labels)
