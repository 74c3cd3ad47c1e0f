import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.body.fit import fit_form
from pipeline.body.form import posed
from pipeline.body.model import body_model
from pipeline.body.skeleton import BONES, LIMB_BONES, REST, bone_moves
from pipeline.core.geometry import distance, sampled
from pipeline.core.masks import distance_to, grown
from pipeline.core.space import Camera
from pipeline.paint.flesh import modelled
from pipeline.perception.labels import Label, any_of
from pipeline.points import SIDES

CAMERA, SIZE = Camera(np.array([250.0, 90.0]), 3.0), (500, 560)
seeds = st.integers(0, 2**16)


def silhouette(form):
    everything = np.ones(len(form.points), bool)
    return modelled(form, everything, everything.astype(float), SIZE).mask


def turned(degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return {
        name: place @ np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
        for name, place in REST.items()
    }


@given(seeds)
def test_limb_bones_land_on_their_joints(seed):
    rng = np.random.default_rng(seed)
    joints = {name: place + rng.normal(0, 4, 3) for name, place in REST.items()}
    moves = dict(zip(BONES, bone_moves(joints), strict=True))
    for side in SIDES:
        for bone, ends in LIMB_BONES.items():
            for end in ends[:2]:
                assert np.allclose(
                    moves[f"{side}_{bone}"] @ np.append(REST[f"{side}_{end}"], 1), joints[f"{side}_{end}"]
                )


@given(seeds)
def test_the_camera_sees_a_lifted_pixel_where_it_was(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.uniform(0, 500, (5, 2))
    assert np.allclose(CAMERA.project(CAMERA.lift(pixels, rng.uniform(-60, 60, 5))), pixels)


@pytest.mark.parametrize("seed", range(4))
def test_the_fit_finds_a_known_build(seed):
    model, rng = body_model(), np.random.default_rng(seed)
    build = model.points + np.tensordot(rng.choice([-1.3, 1.3], len(model.basis)), model.basis, 1)
    joints = turned(15 * seed)
    truth = silhouette(posed(build, joints, CAMERA))
    fitted = fit_form(joints, CAMERA, truth * np.uint8(Label.SKIN))
    before, after = (
        (silhouette(form) ^ truth).sum() for form in (posed(model.points, joints, CAMERA), fitted)
    )
    assert after < 0.7 * before and after < 0.05 * truth.sum()


def test_a_belly_seen_from_the_side_is_kept_under_a_top():
    model, joints = body_model(), turned(55)
    x, y, z = model.points.T
    build = model.points.copy()
    build[:, 2] -= 9 * np.exp(-((y - 44) ** 2 + x**2) / 150) * (z < 0)
    away = {
        name: place + np.array([0, 0, 25]) * name.startswith(("left_el", "left_wr", "left_fi"))
        for name, place in joints.items()
    }
    truth = silhouette(posed(build, away, CAMERA))
    fitted = silhouette(fit_form(away, CAMERA, grown(truth, 2) * np.uint8(Label.TOP)))
    row = round(CAMERA.project(np.array([0, 44.0, 0]))[1])
    front = [np.flatnonzero(np.diff(mask[row, 250:].astype(int)) < 0)[0] for mask in (truth, fitted)]
    assert abs(front[0] - front[1]) < 1.5 * CAMERA.cm


@pytest.mark.parametrize("who", ["woman-slim", "woman-plus-size", "man-athletic"])
def test_the_body_meets_the_real_wrists_and_ankles(person, who):
    read = person(who)
    body, skin = read.body, any_of(read.figure.labels, Label.SKIN, Label.TIGHTS)
    edge = distance_to(skin & ~grown(skin, -1))
    pixels, rings = body.form.camera.project(body.form.points), body_model().rings
    for name, last in (("left_arm", -1), ("right_arm", -1), ("left_leg", -3), ("right_leg", -3)):
        ring = rings[name].of(pixels)[last]
        assert sampled(edge, ring[[ring[:, 0].argmin(), ring[:, 0].argmax()]]).max() < body.cm


def test_builds_differ_as_the_people_do(person):
    def waist(who):
        body = person(who).body
        return distance(body.trunk.edge("left", 44.0), body.trunk.edge("right", 44.0)) / body.cm

    assert waist("woman-slim") < waist("woman-curvy") < waist("woman-plus-size") - 3


def test_hands_are_found_and_a_person_pickles(person):
    read = pickle.loads(pickle.dumps(person("man-slim")))
    assert all(arm.hand is not None for arm in read.body.arms.values())
    assert read.zones.hands.sum() > 100 * read.body.cm**2
