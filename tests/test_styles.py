import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.core.geometry import sampled
from pipeline.core.masks import distance_to, grown
from pipeline.networks.weights import OWN
from pipeline.outfit.look import make_look, read_look, write_look
from pipeline.outfit.styles import built_in_styles, style_from
from pipeline.outfit.workings import Workings
from pipeline.paint.raster import signed_areas
from pipeline.variations import between, every_style

OUTFITS = [
    ("man-slim", "red-check-shirt blue-jeans"),
    ("woman-plus-size", "breton-top leaf-skirt"),
    ("woman-slim", "green-polo"),
    ("man-athletic", "sand-chinos"),
]


def hems(result, shares=(-0.75, -0.25, 0, 0.25, 0.75)):
    """The level at which the top ends, at places across the waist."""
    body, mask = (
        result.person.body,
        result.masks[result.categories.index("top")][result.person.figure.box.slices],
    )
    levels = np.arange(30, 80, 0.5)
    rays = [body.trunk.place(levels, share * body.trunk.width("left", 50.0)) for share in shares]
    return np.array([levels[sampled(mask, ray)].max() for ray in rays])


def gaps(result):
    """Shoulder widths between the fronts at chest, waist and hem."""
    points = result.points[result.categories.index("outerwear")]
    return (
        np.array(
            [
                points[f"left_front_{name}"][0] - points[f"right_front_{name}"][0]
                for name in ("chest", "waist", "hem")
            ]
        )
        / result.person.body.unit
    )


@pytest.mark.parametrize(("who", "names"), OUTFITS)
def test_tucks_look_as_described(dress, who, names):
    loose, full, front, side, half = (
        hems(dress(who, names, [style]))
        for style in ("untuck", "full-tuck", "front-tuck", "side-tuck", "half-tuck")
    )
    front, side, half = ((loose - hem) / (loose - full) for hem in (front, side, half))
    assert (loose - full).min() > 6
    assert front[2] > 0.9 and max(front[0], front[4]) < 0.55
    assert side[4] > 0.8 and side[0] < 0.25 and side[0] < side[2] < side[4]
    assert half[:2].max() < 0.15 and half[3:].min() > 0.85


def test_a_tuck_hides_fabric_and_leaves_the_print_alone(dress):
    loose, tucked = (dress("man-slim", "breton-top", [style]) for style in ("untuck", "full-tuck"))
    chest = np.s_[260:330, 360:410]
    first, second = (np.array(result.image.convert("L"), float)[chest].mean(1) for result in (loose, tucked))
    stripes = [np.flatnonzero(np.diff(profile > first.mean())) for profile in (first, second)]
    gaps = np.abs(np.subtract.outer(*stripes)).min(1)
    assert len(gaps) > 5 and np.median(gaps) < 0.4 * loose.person.body.cm


@pytest.mark.parametrize(("who", "style"), [("man-slim", "full-tuck"), ("man-athletic", "untuck")])
def test_a_top_is_worn_as_the_person_wore_theirs(dress, who, style):
    assert dress(who, "green-polo").image == dress(who, "green-polo", [style]).image


@pytest.mark.parametrize(
    ("who", "names"), [("man-slim", "denim-jacket"), ("woman-curvy", "camel-coat breton-top")]
)
def test_openings_look_as_described(dress, who, names):
    results = [dress(who, names, [style]) for style in ("closed", "open", "open-wide", "draped")]
    closed, opened, wide, draped = map(gaps, results)
    assert np.abs(closed).max() < 0.05
    assert opened.min() > 0.22 and np.ptp(opened) < 0.05
    assert wide[2] > wide[0] > opened[0]
    assert draped[0] < 0.15 < draped[1] < draped[2]
    under = [result.masks[result.categories.index("top")].sum() for result in results]
    assert under[0] < under[3] and under[0] < under[1] < under[2]


@pytest.mark.parametrize("name", ["leaf-skirt", "tropical-shorts"])
def test_the_whole_garment_sits_higher_or_lower(dress, name):
    high, usual, low = (
        dress("woman-slim", name, styles).points[0] for styles in (["high-waist"], [], ["low-waist"])
    )
    for point in ("waist_centre", "left_leg_outer"):
        assert high[point][1] + 10 < usual[point][1] < low[point][1] - 10


def test_pushed_sleeves_end_below_the_elbow_of_the_garment_named(dress):
    names = "breton-top red-bomber"
    down, coat, top = (
        dress("man-slim", names, styles).points for styles in ([], ["sleeves-pushed"], ["top:sleeves-pushed"])
    )
    assert down[1]["left_elbow_outer"][1] < coat[1]["left_cuff_outer"][1] < down[1]["left_cuff_outer"][1] - 50
    assert coat[0] == down[0] and top[1] == down[1] and top[0] != down[0]


@pytest.mark.parametrize(
    ("index", "point", "offset"),
    [
        (0, "left_hem", (0, -0.2)),
        (0, "hem_centre", (0, 0.2)),
        (0, "left_cuff_outer", (0.15, 0)),
        (0, "neck_front", (0, 0.2)),
        (1, "right_leg_outer", (-0.25, 0.1)),
    ],
)
def test_the_outline_follows_a_point_and_the_rest_stays(dress, index, point, offset):
    before = dress("man-slim", "mustard-jumper leaf-skirt", ["untuck"])
    after = dress(
        "man-slim", "mustard-jumper leaf-skirt", ["untuck"], {before.categories[index]: {point: offset}}
    )
    travel, mask = np.array(offset) * before.person.body.unit, after.masks[index]
    assert np.allclose(after.points[index][point], before.points[index][point] + travel, atol=0.5)
    assert (
        sampled(distance_to(mask & ~grown(mask, -1)), np.array([after.points[index][point]]))[0]
        < np.hypot(*travel) / 4
    )
    assert after.points[1 - index] == before.points[1 - index]
    clear = before.masks[1 - index] & ~grown(before.masks[index] | mask, 25)
    assert np.abs(np.array(after.image).astype(int) - before.image)[clear].max() <= 3  # G_I sees 25 cm round.


@pytest.mark.parametrize("seed", range(10))
def test_no_offset_folds_the_print(dress, seed):
    rng = np.random.default_rng(seed)
    names = rng.permutation(list(dress("man-slim", "sunset-t-shirt").points[0]))[:3].tolist()
    result = dress(
        "man-slim",
        "sunset-t-shirt",
        offsets={"top": {name: rng.uniform(-2, 2, 2).tolist() for name in names}},
    )
    torso = result.drapes["top"].sheets["torso"]
    height, width = torso.panel.texture.shape[:2]
    x, y = ((torso.source - torso.panel.corner) / (width, height))[torso.triangles[:, 0]].T
    middle = torso.triangles[(np.abs(x - 0.5) < 1 / 3) & (y > 5 / 18) & (y < 12 / 18)]
    assert len(middle) > 1000 and signed_areas(torso.target[middle]).min() > 0


def test_a_skirt_never_sticks_out_of_a_coat(dress):
    result = dress(
        "woman-slim",
        "pleated-skirt camel-coat",
        offsets={"skirt": {"left_hip": (0.4, 0), "left_knee_outer": (0.5, 0)}},
    )
    skirt = result.masks[0]
    hem = int(min(result.points[1][f"{side}_hem"][1] for side in ("left", "right"))) - 5
    assert skirt[hem + 20 :].any() and not skirt[:hem].any()


def test_a_look_gives_the_same_picture(dress, tmp_path):
    first = dress("woman-slim", "breton-top blue-jeans", ["half-tuck"], {"top": {"right_hem": (0, 0.1)}})
    write_look(first.look, tmp_path / "look.json")
    assert dress("woman-slim", "breton-top blue-jeans", look=tmp_path / "look.json").image == first.image
    assert set(first.look["models"]) == {"backbone", *OWN}


def test_a_version_1_look_still_opens(dress):
    expected = dress("man-slim", "green-polo", ["front-tuck"], {"top": {"left_hem": (0, 0.1)}})
    assert (
        dress("man-slim", "green-polo", look=Path(__file__).parent / "looks" / "version-1.json").image
        == expected.image
    )


def test_an_edit_saved_as_a_style_works_on_other_garments(dress):
    offsets = {"right_hem": (-0.1, 0.1), "left_elbow_outer": (0.1, 0)}
    style = style_from("Mine", "top", [built_in_styles()["half-tuck"]], offsets)
    look = {"version": 1, "styles": ["mine"], "own_styles": {"mine": style.model_dump()}}
    assert (
        dress("man-slim", "breton-top", look=look).image
        == dress("man-slim", "breton-top", ["half-tuck"], {"top": offsets}).image
    )
    assert (
        dress("man-slim", "coral-tank", look=look).image
        == dress("man-slim", "coral-tank", ["half-tuck"], {"top": {"right_hem": (-0.1, 0.1)}}).image
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"styles": ["french-tuck"]}, "front-tuck, full-tuck"),
        ({"styles": ["hat:open"]}, "trousers, skirt, top"),
        ({"styles": ["open"]}, "is for outerwear"),
        ({"styles": ["sleeves-pushed"]}, "long sleeves"),
        ({"offsets": {"top": {"nose": (0, 0)}}}, "left_hem"),
        ({"offsets": {"top": {"left_elbow_outer": (0, 0.1)}}}, "no point 'left_elbow_outer'"),
        ({"offsets": {"skirt": {"left_hip": (0, 0.1)}}}, "outfit has none"),
        ({"offsets": {"top": {"left_hem": (0, float("nan"))}}}, "offsets.top.left_hem"),
        ({"look": {"version": 3}}, "'version'"),
        ({"look": {"version": 1, "styles": "open"}}, "'styles'"),
    ],
)
def test_mistakes_name_the_choices_or_the_field(dress, arguments, words):
    with pytest.raises(InputError, match=words):
        dress("man-slim", "green-polo", **arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_look_saved_by_any_editor_opens(tmp_path, encoding):
    (tmp_path / "a.json").write_text('{"version": 1,\r\n"styles": ["open"]}', encoding)
    assert read_look(tmp_path / "a.json").styles == ("open",)


words = st.sampled_from(
    ["version", "styles", "offsets", "own_styles", "top", "left_hem", "open", "label", "fits"]
)
junk = st.recursive(
    st.none() | st.just(1) | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


@given(st.dictionaries(words, junk, max_size=3))
def test_any_look_is_refused_or_survives_saving(fields):
    try:
        look = make_look({"version": 1} | fields, (), None)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert read_look(json.loads(look.model_dump_json())) == look


def test_every_style_and_a_film_between_two(room, person, garment):
    outfit = [garment("breton-top"), garment("blue-jeans")]
    results = dict(every_style(room, person("man-slim"), outfit))
    assert len(results) == 8 and "Open" not in results
    frames = list(between(room, results["Untucked"], results["Tucked in"], 5))
    assert frames[0].image == results["Untucked"].image and frames[-1].image == results["Tucked in"].image
    assert (np.diff([hems(frame)[2] for frame in frames]) < 0).all()


def test_workings_never_change_a_picture(room, person, garment):
    workings, rng = Workings(), np.random.default_rng(0)
    outfits = ["breton-top blue-jeans denim-jacket", "coral-tank tartan-skirt", "mustard-jumper"]
    for step in range(24):
        who, garments = (
            person(("man-slim", "woman-curvy")[step // 12]),
            list(map(garment, outfits[step // 4 % 3].split())),
        )
        moved = garments[rng.integers(len(garments))].category
        point = rng.choice(list(room.dress(who, garments, workings=workings).drapes[moved].points))
        edit = [rng.choice(["untuck", "front-tuck"])], {moved: {str(point): tuple(rng.normal(0, 0.35, 2))}}
        assert (
            room.dress(who, garments, *edit, workings=workings).image
            == room.dress(who, garments, *edit).image
        )
