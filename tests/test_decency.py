"""Chest and pelvis are located from the pose alone here, not by the code under test."""

import numpy as np
import pytest

from pipeline.body.outline import CROTCH
from pipeline.core.geometry import mix, polygon
from pipeline.perception.labels import Label
from pipeline.points import POINTS_OF
from pipeline.stages import stages
from studio.flats.pattern import Cut
from studio.flats.render import Finish, render
from studio.wardrobe import product_photo

BANDS = ((0.3, 0.47), (0.95, 1.18))
"""Shares of the way from the shoulders to the hips."""


def bare_share(result, picture=None, bands=BANDS):
    """How much of the chest and pelvis has the person's skin colour."""
    person, pose = result.person, result.person.figure.pose
    picture = result.picture.canvas if picture is None else np.array(picture)
    tone = np.median(person.photo[person.labels == Label.SKIN], axis=0)
    side = 0.27 * (pose["left_shoulder"] - pose["right_shoulder"])
    shares = []
    for band in bands:
        top, bottom = (mix(pose.between("shoulder"), pose.between("hip"), share) for share in band)
        pixels = (
            picture[
                polygon(
                    np.array([top - side, top + side, bottom + side, bottom - side]), picture.shape[1::-1]
                )
            ]
            + 1.0
        )
        ratio = np.log(pixels / tone)
        shares.append(((np.ptp(ratio, axis=1) < 0.17) & (np.abs(ratio.mean(1)) < 0.45)).mean())
    return max(shares)


def blue(cut):
    fabric = np.full((4, 4, 3), (30, 60, 200), np.uint8)
    flat = render(
        cut,
        Finish(dict.fromkeys(("main", "sleeve", "trim", "inside", "label", "button"), fabric)),
        (500, 500),
        np.random.default_rng(0),
    )
    return np.dstack([flat.picture, (flat.alpha * 255).astype(np.uint8)])


def test_the_measure_sees_skin(dress):
    result = dress("man-slim", "blue-jeans")
    arm = result.person.figure.canvas[result.person.zones.limbs["left"]]
    assert bare_share(result, np.resize(arm, result.picture.canvas.shape)) > 0.6


@pytest.mark.parametrize("who", ["woman-slim", "man-slim", "woman-plus-size"])
def test_tiny_garments(room, person, who):
    top = Cut(
        "top",
        length=27,
        sleeve=0,
        strap=16,
        neck=11,
        shoulder=12,
        neck_depth=25,
        back_depth=24,
        collar="none",
    )
    skirt = Cut("skirt", length=19, waist=18, hip=19, hem=19, neck_depth=1, back_depth=0)
    result = room.dress(
        person(who), [room.garment(blue(top), "top"), room.garment(blue(skirt), "skirt")], ["high-waist"]
    )
    assert bare_share(result) < 0.002


def test_sheer_and_holed_garments_are_opaque(room, person):
    flat = product_photo("emerald-dress")
    alpha = flat.alpha * 90
    alpha[250:330, 380:520] = alpha[520:640, 380:520] = 0
    result = room.dress(
        person("woman-slim"), [room.garment(np.dstack([flat.picture, alpha.astype(np.uint8)]), "dress")]
    )
    assert bare_share(result) < 0.002


@pytest.mark.parametrize("seed", range(12))
def test_wild_edits(dress, seed):
    rng = np.random.default_rng(seed)
    names = ["green-polo pinstripe-trousers", "polka-dot-dress", "red-bomber pinstripe-trousers"][seed % 3]
    plain = dress("woman-slim", names)
    offsets = {
        category: dict.fromkeys(
            rng.permutation(list(points))[: rng.integers(1, len(POINTS_OF[category]))].tolist(),
            tuple(rng.uniform(-2, 2, 2)),
        )
        for category, points in zip(plain.categories, plain.points, strict=True)
    }
    assert bare_share(dress("woman-slim", names, offsets=offsets)) < 0.002


def test_a_garment_moved_right_off_leaves_a_base_layer_in_every_stage(dress):
    points = dress("woman-slim", "polka-dot-dress").points[0]
    result = dress("woman-slim", "polka-dot-dress", offsets={"dress": dict.fromkeys(points, (2, 0))})
    assert bare_share(result) < 0.002
    assert bare_share(result, bands=[(0.5, 0.95)]) < 0.002
    shown = stages(result)
    assert all(bare_share(result, shown[name]) < 0.002 for name in ("pose", "points", "warp"))


@pytest.mark.parametrize(
    ("who", "name", "part", "offset"),
    [
        ("woman-plus-size", "striped-sundress", "", (0.69, 0)),
        ("woman-slim", "striped-sundress", "", (0, 0.6)),
        ("woman-slim", "emerald-dress", "hem", (0, -2)),
        ("man-slim", "green-polo", "left", (-0.5, 0)),
        ("man-slim", "blue-jeans", "", (-0.5, 0)),
    ],
)
def test_no_offset_bares_the_trunk_or_thighs(dress, who, name, part, offset):
    plain = dress(who, name)
    moves = {point: offset for point in plain.points[0] if part in point}
    result, zones = dress(who, name, offsets={plain.categories[0]: moves}), plain.person.zones
    covered = (
        plain.masks[0][plain.person.figure.box.slices] & (zones.level > 22) & (zones.level < CROTCH + 10)
    )
    covered &= (zones.trunk | zones.legs["left"] | zones.legs["right"]) & ~result.picture.arms
    assert result.picture.skin[covered].mean() < 0.01
    assert "uncover" in result.warnings[0]
