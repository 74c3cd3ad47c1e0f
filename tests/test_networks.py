import importlib
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from pipeline.cloth.strain import Plane
from pipeline.core.geometry import length
from pipeline.core.masks import distance_to, grown
from pipeline.networks.flow import folds
from pipeline.networks.generator import SHEEN, mend
from pipeline.networks.layout_generator import REACHES
from pipeline.networks.regressor import MOST_MOVE
from pipeline.paint.fill import fill_holes
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.strata import laid_out
from pipeline.research.pairs import SYMBOLS, dress_by_each, variants
from training.regressor import point_losses

WHO, OUTFIT = "woman-slim", ("tartan-skirt", "sunset-t-shirt")


@pytest.fixture(scope="module")
def results(room, photos, garment):
    return dress_by_each(variants(room), photos[WHO], [garment(name) for name in OUTFIT])


@pytest.mark.parametrize("symbol", SYMBOLS.values())
def test_each_network_acts_on_the_default_picture(results, dress, symbol):
    default = np.array(dress(WHO, " ".join(OUTFIT)).image).astype(int)
    assert np.array_equal(default, results["all four"].image)
    assert (np.abs(default - results[f"without {symbol}"].image).max(2) > 6).sum() > 100


def test_the_regressor_corrects_the_guess_within_its_bound(results):
    made, guessed = results["all four"], results["without R_c"]
    moves = [np.subtract(place, guessed.points[1][name]) for name, place in made.points[1].items()]
    assert 0.2 < length(np.array(moves)).mean() / made.person.body.cm < MOST_MOVE


@pytest.mark.parametrize(("squeezed", "axis"), [(Plane.ACROSS, 1), (Plane.DOWN, 0)])
def test_folds_run_square_to_a_squeeze_and_take_most_of_it_up(room, squeezed, axis):
    strains = np.zeros((81, 95, len(Plane)), np.float32)
    strains[..., [Plane.WIDTH, Plane.HEIGHT]] = 2.0
    assert np.abs(folds(room.networks.flow, strains)[..., 2]).max() < 0.01
    strains[..., squeezed] = -0.04
    slopes = np.gradient(folds(room.networks.flow, strains)[10:-10, 10:-10, 2], 0.5)
    taken_up = [np.square(slope).mean() / 2 for slope in slopes]
    assert 0.02 < taken_up[axis] < 0.05 and taken_up[1 - axis] < 0.1 * taken_up[axis]


def test_the_generator_changes_only_the_brightness_of_fabric(results):
    inside = grown(results["all four"].masks[1], -4)
    made, plain = (
        np.array(results[name].image)[inside] + 255 * SHEEN for name in ("all four", "without G_I")
    )
    unclipped = np.maximum(made, plain).max(1) < 250
    gains = (made / plain)[unclipped & (np.minimum(made, plain).min(1) > 40)]
    assert gains.mean(1).std() > 0.01
    assert np.percentile(np.ptp(gains, axis=1), 99) < 0.04


@pytest.mark.parametrize("shift", [-5, 5])
def test_the_layout_generator_brings_a_misplaced_edge_back(room, dress, shift):
    result = dress("man-slim", "mustard-jumper blue-jeans")
    figure, cm = result.person.figure, result.person.body.cm
    jumper, jeans = (mask[figure.box.slices] for mask in result.masks[:2])
    labels = np.where(any_of(figure.labels, *CLOTHES), np.uint8(Label.BACKGROUND), figure.labels)
    labels[jeans], labels[np.roll(jumper, shift, axis=1)] = Label.TROUSERS, Label.TOP
    made = laid_out(replace(figure, canvas=result.picture.canvas, labels=labels), room.networks.layout).labels
    assert ((made == Label.TOP) != jumper).sum() < 0.5 * ((labels == Label.TOP) != jumper).sum()
    assert distance_to(any_of(labels, *CLOTHES))[made != labels].max() < 1.5 * max(REACHES) * cm + 2


def test_mending_changes_the_holes_and_nothing_else(room, person):
    read = person("man-slim")
    photo, labels = read.figure.canvas, read.figure.labels
    holes = grown(labels == Label.SKIN, -2) & (read.zones.station > 30) & (read.zones.station < 42)
    guess = fill_holes(photo, (labels == Label.SKIN) & ~holes, holes, 20)
    mended = mend(room.perceiver.generator, guess, holes, labels, read.body.cm)
    assert np.array_equal(mended[~holes], guess[~holes])
    assert 0.5 < np.abs(mended[holes].astype(int) - guess[holes]).mean() < 25


def test_the_structure_loss_forgives_a_shift_and_all_losses_skip_absent_points():
    truth = torch.randn(2, 49, 2, generator=torch.Generator().manual_seed(0))
    known = (torch.arange(49) < 20).expand(2, -1)
    made = torch.where(known[..., None], truth + 1, 99.0)
    assert {name: round(float(value), 3) for name, value in point_losses(made, truth, known).items()} == {
        "l1": 1, "l2": 1, "structure": 0,
    }  # fmt: skip
    assert point_losses(2 * truth, truth, known)["structure"] > 1


def test_all_four_train_on_pairs_in_the_viton_layout(dress, photos, tmp_path, monkeypatch):
    for folder in ("image", "cloth"):
        (tmp_path / "train" / folder).mkdir(parents=True)
    for who, top in (("woman-slim", "breton-top"), ("man-slim", "green-polo")):
        dress(who, top).image.save(tmp_path / "train" / "image" / f"{top}.jpg")
        shutil.copy(photos[top], tmp_path / "train" / "cloth")
    options = [
        "--viton",
        tmp_path,
        "--cache",
        tmp_path / "cache",
        "--out",
        tmp_path / "out",
        "--scale",
        0.003,
    ]
    monkeypatch.setattr(sys, "argv", ["train", *map(str, options)])
    for name in SYMBOLS:
        importlib.import_module(f"training.{name}").main()
        assert (tmp_path / "cache" / f"{name}-curves.svg").exists()
        assert (tmp_path / "cache" / f"{name}-samples.jpg").exists()
    for name in SYMBOLS:
        weights = load_file(tmp_path / "out" / f"{name}.safetensors")
        assert all(value.isfinite().all() for value in weights.values())
        assert any(value.any() for key, value in weights.items() if key.endswith("head.weight"))
