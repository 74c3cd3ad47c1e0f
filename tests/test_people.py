import pickle

import cv2
import numpy as np
import pytest
import torch
from transformers import Dinov2Model

from pipeline import InputError
from pipeline.core.geometry import Box, sampled
from pipeline.networks import backbone
from pipeline.networks.weights import BACKBONE, BACKBONE_REVISION
from pipeline.perception.labels import Label

TUCKED = {
    "woman-slim": True,
    "woman-curvy": True,
    "man-slim": True,
    "man-athletic": False,
    "man-plus-size": False,
    "woman-plus-size": False,
}


def test_backbone_matches_transformers(room, pixels, monkeypatch):
    picture = torch.from_numpy(cv2.resize(pixels("woman-slim"), (168, 224))).permute(2, 0, 1)[None] / 255
    mean, std = (torch.tensor(values)[:, None, None] for values in (backbone.MEAN, backbone.STD))
    with torch.no_grad():
        layers = Dinov2Model.from_pretrained(BACKBONE, revision=BACKBONE_REVISION)(
            (picture - mean) / std, output_hidden_states=True
        ).hidden_states
    expected = torch.cat(
        [torch.nn.functional.layer_norm(layers[tap][0, 1:], (384,)) for tap in backbone.TAPS], dim=1
    )
    assert (
        torch.cosine_similarity(room.perceiver.backbone(picture)[0].flatten(1).T.float(), expected).mean()
        > 0.99
    )
    monkeypatch.setattr(backbone, "fast_dtype", lambda device: torch.float32)
    assert torch.allclose(backbone.Backbone(room.device)(picture)[0].flatten(1).T, expected, atol=2e-3)


@pytest.mark.parametrize("name", TUCKED)
def test_example_people_are_read(person, name):
    read = person(name)
    assert read.labels.shape == read.photo.shape[:2]
    places = read.body.trunk.place(np.array([30.0, 66.0]), 7 * read.body.cm)
    assert sampled(read.figure.labels, places).tolist() == [Label.TOP, Label.TROUSERS]
    assert sampled(read.figure.labels, read.figure.pose["nose"][None])[0] == Label.SKIN
    assert read.attire.tucked == TUCKED[name]


def test_body_shape_is_kept(person):
    def waist(name):
        body = person(name).body
        return body.trunk.width("left", 44.0) / body.cm

    assert waist("woman-plus-size") > 1.25 * waist("woman-slim")


def test_the_larger_of_two_people_is_chosen(room, pixels):
    small = cv2.copyMakeBorder(cv2.resize(pixels("man-slim"), (460, 614)), 410, 0, 0, 0, cv2.BORDER_REPLICATE)
    box = Box.of_mask(room.person(np.hstack([small, pixels("woman-curvy")])).labels > 0)
    assert box.left > 460 and box.size[1] > 850


def test_a_distant_person_in_a_wide_photo_is_found(room, pixels):
    wide = cv2.copyMakeBorder(
        cv2.resize(pixels("man-athletic"), (240, 320)), 500, 180, 1100, 260, cv2.BORDER_REPLICATE
    )
    box = Box.of_mask(room.person(wide).labels == Label.TOP)
    assert 1150 < box.left < box.right < 1290


@pytest.mark.parametrize("name", ["breton-top", "blue-jeans", "poppy-dress", "camel-coat"])
def test_a_garment_is_not_a_person(room, photos, name):
    with pytest.raises(InputError, match=f"{name}.jpg: no person"):
        room.person(photos[name])


def test_someone_seen_from_behind_is_refused(room, person):
    front = person("woman-curvy")
    photo, figure = front.photo.copy(), front.figure
    hair = photo[front.labels == Label.HAIR]
    head = cv2.dilate(front.face.view(np.uint8), np.ones((9, 9))) > 0
    photo[figure.box.slices][head] = hair[np.random.default_rng(0).integers(len(hair), size=head.sum())]
    with pytest.raises(InputError, match="from behind"):
        room.person(photo)


def test_people_and_garments_pickle(room, person, garment):
    values = person("man-slim"), [garment("palm-shirt")]
    assert room.dress(*pickle.loads(pickle.dumps(values))).image == room.dress(*values).image
