"""A change of top leaves the head and legs as covered as they were. Coverings are drawn on the examples."""

import cv2
import numpy as np
import pytest

from pipeline.body.outline import CROTCH, KNEE
from pipeline.core.geometry import mix, polygon
from pipeline.core.masks import grown
from pipeline.perception.labels import Label


def with_cloth(person, shape, colour):
    """The person's canvas with softly folded fabric in a mask."""
    rows, columns = np.indices(shape.shape) / person.body.cm
    depth = cv2.distanceTransform(shape.view(np.uint8), cv2.DIST_L2, 5) / person.body.cm
    shade = (1 - 0.3 * np.exp(-depth / 1.5)) * (0.92 + 0.08 * np.sin(columns + 2 * np.sin(rows / 5)))
    return np.where(shape[..., None], shade[..., None] * colour, person.figure.canvas).astype(np.uint8)


def covering_of(person, kind):
    body, size = person.body, person.face.shape[::-1]
    middle = body.head.mean(0)
    shape = polygon(mix(middle, body.head, np.array([1.5, 1.35])), size)
    if kind == "turban":
        return shape & (np.arange(size[1])[:, None] < middle[1] - 3 * body.cm)
    width, drop = {"hood": (9, 4.0), "scarf": (14, 14.0)}[kind]
    turn = np.linspace(0, np.pi, 16)
    hem = body.trunk.place(2 + drop * np.sin(turn), width * body.cm * np.cos(turn))
    shape |= polygon(np.vstack([hem, middle - (10 * body.cm, 0), middle + (10 * body.cm, 0)]), size)
    return shape & ~polygon(mix(middle + (0, 1.5 * body.cm), body.head, 0.8), size)


@pytest.mark.parametrize(
    ("who", "kind", "lowest"),
    [
        ("woman-slim", "scarf", 150),
        ("woman-curvy", "scarf", 50),
        ("man-slim", "hood", 70),
        ("man-slim", "turban", 70),
    ],
)
def test_a_head_covering_stays_whole(room, person, garment, who, kind, lowest):
    bare = person(who)
    shape = covering_of(bare, kind)
    own_top = np.median(bare.photo[bare.labels == Label.TOP], axis=0)
    rows = slice(round(bare.body.trunk.place(float(lowest))[1]))
    photo = with_cloth(bare, shape, own_top if kind == "hood" else np.array([110, 40, 90]))[rows]
    result = room.dress(photo, [garment("breton-top")])
    changed = (np.array(result.image) != photo).any(2)
    assert not changed[grown(shape[rows], -1)].any()
    assert result.masks[0].sum() > 900 * bare.body.cm**2


@pytest.mark.parametrize("name", ["woman-slim", "man-athletic"])
def test_a_bare_head_keeps_no_old_collar(person, name):
    read = person(name)
    assert not (read.figure.labels == Label.HAT).any() and not read.face[read.zones.level > 4].any()


@pytest.mark.parametrize(
    ("name", "styles"), [("coral-tank", []), ("red-bomber", []), ("green-polo", ["low-waist"])]
)
def test_the_legs_stay_under_a_long_coat(room, dress, garment, name, styles):
    coated = dress("woman-slim", "camel-coat")
    person = room.person(coated.image)
    result = room.dress(person, [garment(name)], styles)
    level, box = person.zones.level, person.figure.box
    thighs = grown(coated.masks[0][box.slices], -3) & (level > CROTCH) & (level < KNEE)
    thighs &= person.zones.legs["left"] | person.zones.legs["right"]
    assert thighs.sum() > 100 * person.body.cm**2
    assert result.picture.skin[thighs].mean() < 0.01
