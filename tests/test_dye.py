"""The colouring formula, and the rendered cuts that it is applied to."""

import json
from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from pipeline.folders import shipped
from pipeline.hair.choices import COLOURS
from pipeline.hair.dye import LUMINANCE, dyed

FOLDER = shipped("examples") / "hairstyles" / "cuts"
INDEX = json.loads((FOLDER / "cuts.json").read_text(encoding="utf-8"))
EYES = ([33, 160, 158, 133, 153, 144], [263, 387, 385, 362, 380, 373])


def layer(cut, side):
    with Image.open(FOLDER / f"{cut}-{side}.webp") as image:
        return np.asarray(image)


def solid_terms(cut):
    front = layer(cut, "front")
    return front[front[..., 3] > 250][::7, :3]


@pytest.mark.parametrize("cut", ["crew-cut", "classic-bob", "beach-waves", "afro"])
def test_dyed_hair_has_the_colour_asked_for(cut):
    terms = solid_terms(cut)
    for colour in COLOURS.values():
        assert np.median(dyed(terms, colour), axis=0) == pytest.approx(colour, abs=20)


def test_more_light_of_any_kind_is_never_darker():
    rng = np.random.default_rng(0)
    for colour in [(0, 0, 0), (255, 255, 255), (0, 0, 255), *rng.integers(256, size=(30, 3))]:
        for term in range(3):
            terms = np.tile(rng.integers(160, size=3, dtype=np.uint8), (256, 1))
            terms[:, term] = np.arange(256)
            brightness = dyed(terms, colour) @ LUMINANCE
            assert (np.maximum.accumulate(brightness) - brightness).max() < 3


def test_grey_hair_stays_grey_and_white_hair_keeps_its_strands():
    terms = solid_terms("long-layers")
    assert np.ptp(dyed(terms, (140, 140, 140)), axis=1).max() <= 1
    assert (dyed(terms, (235, 235, 235)) == 255).mean() < 0.25


def test_every_length_has_a_dozen_cuts_in_all_textures():
    assert min(Counter(cut["length"] for cut in INDEX["cuts"]).values()) >= 12
    assert len({(cut["length"], cut["texture"]) for cut in INDEX["cuts"]}) == 3 * 4


def test_no_cut_covers_an_eye_or_runs_out_of_the_frame():
    mesh = np.array(INDEX["head"]["mesh"])[:, :2].round().astype(np.int32)
    for cut in INDEX["cuts"]:
        front, back = (layer(cut["id"], side)[..., 3] for side in ("front", "back"))
        eyes = cv2.fillPoly(np.zeros_like(front), [mesh[eye] for eye in EYES], (1,)) > 0
        assert front[eyes].mean() < 5, cut["id"]
        both = np.maximum(front, back)
        assert max(both[[0, -1]].max(), both[:, [0, -1]].max()) < 100, cut["id"]
