import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pipeline import InputError
from pipeline.core.geometry import transformed
from pipeline.hair.alignment import align, fit_to
from pipeline.hair.choices import COLOURS, FILTERS, LENGTHS, colour_named
from pipeline.hair.gallery import INDEX, built_in_folder, open_gallery, studio
from pipeline.hair.mesh import CHIN, EYES, TOP, TRAGI, FaceMesh
from pipeline.hair.search import Wishes, face_distance, search
from pipeline.hair.shape import SPREAD, USUAL, USUAL_RISE, FaceOutline, find_outline, shape_of
from pipeline.hair.suiting import why_it_suits
from pipeline.perception.labels import Label
from training.hair_examples.pairing import pair_up

GALLERY, MODEL = open_gallery(), studio().wearer
angles = st.floats(-25, 25)
vectors = st.lists(st.floats(-3, 3), min_size=6, max_size=6).map(lambda z: USUAL + SPREAD * z)


def moved(turns=(0, 0, 0), scale=1.0):
    points = Rotation.from_euler("xyz", turns, degrees=True).apply(MODEL.mesh.points - MODEL.mesh.centre)
    return FaceOutline(FaceMesh(points * scale + (300, 400, 0)), MODEL.rise)


@given(st.tuples(angles, angles, angles), st.floats(0.2, 4))
def test_ratios_ignore_tilt_turn_and_size(turns, scale):
    vector = moved(turns, scale).vector
    assert vector == pytest.approx(MODEL.vector, abs=1e-6)
    assert ((vector > 0) & (vector <= 1)).all()


def test_ratios_are_those_of_the_segments():
    ahead = FaceOutline(FaceMesh(MODEL.mesh.frontal(MODEL.mesh.points)), MODEL.rise)
    size = {name: np.linalg.norm(ends[1] - ends[0]) for name, ends in ahead.segments.items()}
    pairs = [("w2", "h"), ("w3", "w2"), ("w1", "w2"), ("ht", "h"), ("hb", "h"), ("hb", "w3")]
    assert MODEL.vector == pytest.approx([size[a] / size[b] for a, b in pairs], abs=0.025)
    assert moved(scale=np.array([1.1, 1, 1])).vector[0] > MODEL.vector[0] + 0.04


@pytest.mark.parametrize(
    ("rise", "above", "found"),
    [(0.22, Label.HAIR, 0.22), (-0.05, Label.HAIR, USUAL_RISE), (0.22, Label.BACKGROUND, USUAL_RISE)],
)
def test_the_hairline_is_measured_or_estimated_under_a_fringe_and_on_a_bald_head(rise, above, found):
    labels = np.full((1536, 1024), Label.SKIN, np.uint8)
    labels[: round(FaceOutline(MODEL.mesh, rise).segments["h"][0, 1])] = above
    assert find_outline(MODEL.mesh, labels).rise == pytest.approx(found, abs=0.015)


def test_shapes_have_the_papers_names():
    steps = [(0, 0), (2, 0), (0, -2), (0, 2)]
    names = [shape_of(USUAL + SPREAD * (*step, 0, 0, 0, 0)) for step in steps]
    assert names == ["oval", "round", "triangle", "home base"]


@given(angles, st.floats(0.3, 3))
def test_alignment_follows_a_tilted_resized_face(tilt, scale):
    target = moved((0, 0, tilt), scale)
    points = [TOP, CHIN, *TRAGI]
    assert transformed(MODEL.mesh[points], align(MODEL, target)) == pytest.approx(
        target.mesh[points], abs=0.5
    )


def test_a_turn_moves_the_face_but_not_the_skull():
    ahead, turned = moved(), moved((0, 15, 0))
    crown = MODEL.mesh.centre[None, :2] - (0, 0.9 * MODEL.mesh.width)
    assert abs(turned.mesh[TOP][0] - ahead.mesh[TOP][0]) > 35
    assert transformed(crown, align(MODEL, turned)) == pytest.approx(
        transformed(crown, align(MODEL, ahead)), abs=8
    )
    face = [*EYES[:, 2], CHIN]
    assert fit_to(MODEL, turned).forward(MODEL.mesh[face]) == pytest.approx(turned.mesh[face], abs=1)


@given(vectors, st.integers(1, 20), st.lists(st.floats(0.1, 9), min_size=6, max_size=6))
def test_search_gives_the_nearest_distinct_styles(vector, top, weights):
    found = search(vector, GALLERY, Wishes(top=top, weights=weights))
    nearest = {}
    for example in GALLERY.examples:
        gap = sum(k * (a - b) ** 2 for k, a, b in zip(weights, vector, example.vector, strict=True)) ** 0.5
        nearest[example.style.id] = min(gap, nearest.get(example.style.id, 9))
    assert [match.distance for match in found] == pytest.approx(sorted(nearest.values())[:top])
    assert len({match.name for match in found}) == top


@given(vectors)
def test_the_default_is_the_best_of_each_length(vector):
    for match in (found := search(vector, GALLERY, Wishes())):
        assert match.style is search(vector, GALLERY, Wishes(length=match.length))[0].style
    assert sorted(match.length for match in found) == sorted(LENGTHS)


def test_filters_and_own_hair_limit_the_advice():
    def offered(key, **wishes):
        return {getattr(match.style, key) for match in search(USUAL, GALLERY, Wishes(top=60, **wishes))}

    assert offered("volume", volume="small") == {"small"}
    assert offered("volume", volume="large") == set(FILTERS["volume"])
    assert offered("hardness", hardness="soft") == {"soft", "medium"}
    assert offered("worn_by", worn_by="men") == {"men", "anyone"}
    assert offered("fringe", fringe="blunt") == {"blunt"}
    assert offered("texture", texture="coily") == {"coily"}
    with pytest.raises(InputError, match="length long, fringe blunt, texture coily"):
        offered("id", length="long", fringe="blunt", texture="coily")


@pytest.mark.parametrize(
    "wishes",
    [{"length": "huge"}, {"top": 0}, {"top": 2.5}, {"weights": [1] * 5}, {"weights": [0] * 6}]
    + [{"weights": [1, 1, 1, 1, 1, bad]} for bad in (-1, float("nan"), "x")],
)
def test_wrong_wishes_are_refused(wishes):
    with pytest.raises(InputError, match=next(iter(wishes))):
        Wishes(**wishes)


def test_a_zero_weight_ignores_its_ratio():
    assert face_distance(USUAL, USUAL + (0.1, 0, 0, 0, 0, 0), [0, 1, 1, 1, 1, 1]) == 0


def test_colours_are_read_as_people_type_them():
    assert colour_named(" Dark-Brown") == COLOURS["dark brown"]
    assert colour_named("#FF8000") == (255, 128, 0)
    with pytest.raises(InputError, match="no colour"):
        colour_named("#ff80")


def test_the_built_in_gallery_covers_every_cut_with_pairs_that_suit():
    assert len(GALLERY.examples) >= 84 and len(GALLERY.styles) >= 36
    assert set(GALLERY.styles) == set(studio().cuts.values())
    assert all(why_it_suits(example.style, shape_of(example.vector)) for example in GALLERY.examples)
    stored = json.loads((built_in_folder() / INDEX).read_text())["examples"]
    assert all(set(pair) == {"cut", "vector"} for pair in stored)


def test_a_round_face_takes_a_swept_fringe_and_no_blunt_one():
    assert why_it_suits(GALLERY.style("layers-with-side-fringe"), "round")
    assert not why_it_suits(GALLERY.style("long-with-full-fringe"), "round")


def test_sitters_take_their_nearest_cut_and_spare_ones_fill_the_gaps():
    costs = np.array([[0.1 + 0.01 * n, 0.9 - 0.01 * n] for n in range(8)])
    suits = np.ones_like(costs, bool)
    suits[0, 0] = suits[7, 1] = False
    assert pair_up(costs, suits) == {1: 0, 2: 0, 3: 0, 4: 0, 5: 1, 6: 1}
