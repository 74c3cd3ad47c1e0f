from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from pipeline.body.outline import LEVELS
from pipeline.cloth.bodice import bodice
from pipeline.cloth.cut import BodiceCut
from pipeline.cloth.sewing import neighbours, sew
from pipeline.cloth.simulation import settle
from pipeline.cloth.wear import Fitting, Wear
from pipeline.core.geometry import Box
from pipeline.core.masks import grown
from pipeline.core.space import norm, quads_of, triangles_of
from pipeline.paint.raster import interpolated, rasterise
from pipeline.perception.glare import evened
from pipeline.points import SIDES
from studio.flats.pattern import Cut
from studio.flats.render import Finish, render


def plain(cut, colour=(30, 60, 200)):
    fabric = np.full((4, 4, 3), colour, np.uint8)
    finish = Finish(dict.fromkeys(("main", "sleeve", "trim", "inside", "label", "button"), fabric))
    flat = render(cut, finish, (600, 600), np.random.default_rng(0))
    return np.dstack([flat.picture, (flat.alpha * 255).astype(np.uint8)])


def sewn(read, garment):
    bare = dict.fromkeys(SIDES, np.zeros(len(LEVELS)))
    fitting = Fitting(read.body, bare, read.attire.waistline, 0.6, None)
    return sew(bodice(BodiceCut(garment, fitting, Wear())), read.body.form)


@given(st.integers(0, 2**16))
def test_a_mesh_is_drawn_without_gaps_and_its_values_are_interpolated(seed):
    rng = np.random.default_rng(seed)
    grid = np.dstack(np.meshgrid(*[np.linspace(-10, 60, 8)] * 2)) + rng.uniform(-2, 2, (8, 8, 2))
    corners = grid.reshape(-1, 2)[triangles_of(quads_of(np.arange(64).reshape(8, 8)))]
    fragments = rasterise(corners, np.zeros(corners.shape[:2]), (40, 30))
    assert np.array_equal(fragments.pixels, np.arange(1200))
    places = np.column_stack(np.divmod(fragments.pixels, 40))[:, ::-1]
    assert np.allclose(interpolated(fragments, corners, corners).T, places, atol=0.01)


def test_the_nearer_of_two_crossing_triangles_shows():
    corners = np.tile([[-1.0, -1], [-1, 99], [99, -1]], (2, 1, 1))
    fragments = rasterise(corners, np.array([[0.0, 0, 100], [10.5, 10.5, 10.5]]), (20, 20))
    assert np.array_equal(fragments.picture(fragments.triangles)[5], np.arange(20) >= 10)


@pytest.mark.parametrize(
    ("who", "name"), [("woman-curvy", "poppy-dress"), ("man-plus-size", "mustard-jumper")]
)
def test_cloth_is_one_piece_and_settles_outside_the_body_unstretched(person, garment, who, name):
    cloth = sewn(person(who), garment(name))
    assert connected_components(neighbours(cloth.sides, len(cloth.start)))[0] == 1
    points, room = settle(cloth, person(who).body.form, 0.25)
    first, second = cloth.sides.T
    stretch = norm(points[first] - points[second]) - norm(cloth.unworn[first] - cloth.unworn[second])
    assert np.quantile(room[cloth.hold < 1], 0.02) > -0.1 and np.quantile(np.abs(stretch), 0.9) < 0.25
    assert norm(points - cloth.start).mean() > 0.3


def test_snagged_cloth_is_relaxed(person, garment):
    read = person("man-slim")
    cloth = sewn(read, garment("breton-top"))
    tight = replace(cloth, unworn=cloth.unworn * 0.2)
    assert np.quantile(norm(settle(tight, read.body.form, 0.25)[0] - cloth.start), 0.9) < 15


def test_wide_legs_hang_wide(room, person):
    def flare(hem):
        trousers = room.garment(
            plain(Cut("trousers", length=102, waist=19, hip=25, knee=(hem + 22) / 2, cuff=hem)), "trousers"
        )
        mask = room.dress(person("woman-slim"), [trousers]).masks[0]
        box = Box.of_mask(mask)
        near_waist, near_hem = (mask[round(box.top + share * box.size[1])].sum() for share in (0.12, 0.92))
        return near_hem / near_waist

    skinny, straight, wide = map(flare, (13, 22, 34))
    assert skinny + 0.1 < straight < wide - 0.15 and wide > 1.05


def test_an_oversized_top_stays_oversized(room, person):
    def width(chest):
        top = room.garment(
            plain(Cut("top", length=66, chest=chest, waist=chest, hip=chest, hem=chest, sleeve=20)), "top"
        )
        points = room.dress(person("woman-slim"), [top], ["untuck"]).points[0]
        return points["left_side"][0] - points["right_side"][0]

    assert width(31) > 1.08 * width(21)


def test_white_stays_clean_and_black_keeps_its_shape(room, person):
    def worn(level):
        result = room.dress(person("woman-curvy"), [room.garment(plain(Cut("top"), (level,) * 3), "top")])
        return np.array(result.image.convert("L"))[grown(result.masks[0], -3)]

    assert np.median(worn(245)) > 205
    assert np.ptp(np.percentile(worn(20), [5, 95])) > 8


def test_a_photos_own_light_is_evened_and_its_blocks_of_colour_are_not():
    flat = np.full((400, 300, 3), 150.0)
    flat[200:] = 80
    mask = cv2.rectangle(np.zeros((400, 300), np.uint8), (20, 20), (280, 380), 1, -1) > 0
    lit = (flat * np.linspace(0.8, 1.2, 300)[:, None]).astype(np.uint8)
    assert np.abs(evened(lit, mask) / flat - 1)[mask].max() < 0.07
