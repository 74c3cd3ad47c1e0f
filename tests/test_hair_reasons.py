"""Advice that starts from one's own hair, and what it says. No picture is drawn."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_hair_advice import GALLERY, MODEL, vectors

from pipeline import InputError
from pipeline.hair.briefing import in_words
from pipeline.hair.choices import FORMS, HAIRLINES, LENGTHS, TEXTURES, VOLUMES
from pipeline.hair.lengths import USUAL as USUAL_LENGTHS
from pipeline.hair.lengths import Lengths, months_to_grow
from pipeline.hair.mesh import BROWS, CHIN, EYES, SIDES, TOP
from pipeline.hair.prospects import prospect_of
from pipeline.hair.reading import OwnHair
from pipeline.hair.search import Wishes, search
from pipeline.hair.shape import SHAPES, SPREAD, USUAL, shape_in_words
from pipeline.hair.style import seen_matte
from pipeline.hair.suiting import reason_for

LONG_STRAIGHT = OwnHair("straight", "long", "medium", "full", "hanging", USUAL_LENGTHS["long"])
RECEDING = OwnHair("straight", "short", "small", "receding", "barbered", Lengths(3, 3, 1.5, 1.5))
BARBERED = replace(RECEDING, hairline="full", volume="medium")
heads_of_hair = st.builds(
    lambda texture, length, *others: OwnHair(texture, length, *others, USUAL_LENGTHS[length]),
    *map(st.sampled_from, (TEXTURES, LENGTHS, VOLUMES, HAIRLINES, FORMS)),
)


def advised(vector, own, **wishes):
    return [match.style for match in search(vector, GALLERY, Wishes(**wishes), own)]


@given(vectors)
def test_long_straight_hair_is_offered_no_barbers_cut_and_no_coils(vector):
    assert sorted(style.length for style in advised(vector, LONG_STRAIGHT)) == sorted(LENGTHS)
    for style in advised(vector, LONG_STRAIGHT, top=9):
        assert style.worn_by != "men" and style.texture in ("straight", "wavy")


@given(vectors)
def test_a_receding_hairline_is_offered_three_short_cuts(vector):
    styles = advised(vector, RECEDING)
    assert [(style.length, style.form) for style in styles] == [("short", "barbered")] * 3


@given(vectors, heads_of_hair)
def test_default_advice_is_what_that_hair_can_become(vector, own):
    found = search(vector, GALLERY, Wishes(), own)
    assert found and [match.distance for match in found] == sorted(match.distance for match in found)
    for match in found:
        assert re.match(r"Possible now\.|Needs about (a month's|\d+ months') growth\.", str(match.prospect))
        clipped = match.style.lengths.top < 1.3
        assert clipped or abs(TEXTURES.index(match.style.texture) - TEXTURES.index(own.texture)) <= 1


@given(vectors, heads_of_hair, st.integers(1, 50))
def test_asking_for_more_only_adds(vector, own, top):
    assert set(advised(vector, own, top=top)) < set(advised(vector, own, top=top + 1))


def test_whose_cuts_is_the_users_to_say():
    assert {style.worn_by for style in advised(USUAL, BARBERED, top=12)} == {"men", "anyone"}
    assert {style.worn_by for style in advised(USUAL, BARBERED, top=12, worn_by="women")} <= {
        "women",
        "anyone",
    }
    assert {"women", "men"} <= {style.worn_by for style in advised(USUAL, BARBERED, top=20, worn_by="anyone")}


def test_a_filter_keeps_its_meaning_and_the_cut_says_what_it_would_take():
    for match in search(USUAL, GALLERY, Wishes(texture="coily", length="long"), LONG_STRAIGHT):
        assert match.style.texture == "coily" and match.months is None and "perm" in str(match.prospect)


def test_growth_is_a_centimetre_and_a_quarter_a_month_and_less_shows_in_coils():
    have, need = Lengths(5, 5, 2, 2), Lengths(15, 10, 8, 8)
    assert [months_to_grow(have, need, texture) for texture in ("straight", "coily")] == [8, 18]
    assert months_to_grow(need, have, "straight") == 0
    bob = GALLERY.style("classic-bob")
    assert prospect_of(bob, LONG_STRAIGHT).months == 0 and prospect_of(bob, BARBERED).months >= 15


def test_corrections_replace_what_was_read():
    own = Wishes(own_length="long", own_texture="curly", hairline="full", volume="large").correct(RECEDING)
    assert own.summary() == {"texture": "curly", "length": "long", "volume": "large", "hairline": "full"}
    (match,) = search(USUAL, GALLERY, Wishes(length="long", top=1), own)
    assert (match.style.texture, match.months) == ("curly", 0)
    with pytest.raises(InputError, match="hairline 'high'"):
        Wishes(hairline="high")


def test_a_face_between_two_shapes_is_called_so():
    names = [shape_in_words(USUAL + SPREAD * (wide, 0, 0, 0, 0, 0)) for wide in (0, 0.9, 1.1, 2)]
    assert names == ["oval", "between oval and round", "between oval and round", "round"]


@cache
def seen(style):
    """Measured on the render itself, between the mesh's points."""
    hair, mesh = seen_matte(*style.pictures) > 0.5, MODEL.mesh
    (left, jaw), (right, _) = mesh[SIDES[:, 11]].astype(int)
    reach, middle = round(4 * mesh.cm), int(mesh[TOP][0])
    forehead = hair[
        int(MODEL.segments["h"][0, 1] + mesh.cm) : int(mesh[BROWS][..., 1].min()),
        int(mesh[EYES[0, 0]][0]) : int(mesh[EYES[1, 0]][0]),
    ]
    temples = np.flatnonzero(hair[int(mesh[BROWS][..., 1].min())])
    return {
        "beside the jaw": min(hair[jaw, left - reach : left].mean(), hair[jaw, right : right + reach].mean())
        > 0.3,
        "past the chin": hair[int(mesh[CHIN][1] + 2.5 * mesh.cm) :].sum() > 2 * mesh.cm**2,
        "fringe": forehead.mean() > 0.08,
        "clear": forehead.mean() < 0.2,
        "close": not len(temples) or np.ptp(temples) < 1.25 * mesh.width,
        "tall": hair[: int(mesh.centre[1] - 0.98 * mesh.width), middle - reach : middle + reach].any(),
    }


CLAIMS = {
    "beside the jaw|near the jaw|beside it|level with it": "beside the jaw",
    "past the chin|past it": "past the chin",
    "fringe|across the forehead": "fringe",
    "clear forehead": "clear",
    "close sides|close at the sides": "close",
    "height on top": "tall",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_cuts_reason_is_true_of_its_hair(shape):
    checked = 0
    for style in GALLERY.styles:
        reason = reason_for(style, [shape], np.ones(6))
        assert re.fullmatch(r"[A-Z][a-z ,]+\.", reason), reason
        for words, fact in CLAIMS.items():
            if re.search(words, reason):
                assert seen(style)[fact], (style.id, reason)
                checked += 1
    assert checked > 0.75 * len(GALLERY.styles)


def test_a_ratio_with_no_weight_is_not_spoken_of():
    round_face = USUAL + SPREAD * (2, 0, 0, 0, 0, 0)
    weighted, unweighted = (
        search(round_face, GALLERY, Wishes(top=58, weights=[k, 1, 1, 1, 1, 1])) for k in (1, 0)
    )
    assert sum("Your face is round" in match.reason for match in weighted) > 40
    assert not any(re.search("round|oval|longer", match.reason) for match in unweighted)


def test_a_cut_is_named_as_people_type_it():
    assert GALLERY.style(" A-Line  Bob") is GALLERY.style("a-line-bob")
    with pytest.raises(InputError, match="no hairstyle 'bowl'"):
        GALLERY.style("bowl")


def test_short_lengths_are_clipper_grades():
    assert [in_words(cm) for cm in (0.6, 1.2, 12.4)] == [
        "6 mm, clipper grade 2",
        "13 mm, clipper grade 4",
        "12 cm",
    ]
