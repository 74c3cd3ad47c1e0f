import importlib
import shutil
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from pipeline.core.geometry import length
from pipeline.core.masks import grown
from pipeline.networks.flow import MOST_FLOW
from pipeline.networks.generator import SHEEN, Kind, mend
from pipeline.networks.layout_generator import relaid
from pipeline.networks.regressor import MOST_MOVE
from pipeline.paint.fill import fill_holes
from pipeline.perception.labels import Label
from pipeline.research.pairs import SYMBOLS, variants
from training.regressor import point_losses

WHO, OUTFIT = "woman-plus-size", ("tartan-skirt", "sunset-t-shirt")
"""The layout generator acts only where the guess leaves gaps or slivers, as it does here."""


@pytest.fixture(scope="module")
def results(room, person, garment):
    garments = [garment(name) for name in OUTFIT]
    return {name: other.dress(person(WHO), garments) for name, other in variants(room).items()}


@pytest.mark.parametrize("symbol", SYMBOLS.values())
def test_each_network_acts_on_the_default_picture(results, dress, symbol):
    default = np.array(dress(WHO, " ".join(OUTFIT)).image).astype(int)
    assert np.array_equal(default, results["all four"].image)
    assert (np.abs(default - results[f"without {symbol}"].image).max(2) > 6).sum() > 30


def test_the_regressor_corrects_the_guess_within_its_bound(results):
    made, guessed = results["all four"], results["without R_c"]
    moves = [np.subtract(place, guessed.points[1][name]) for name, place in made.points[1].items()]
    assert 0.2 < length(np.array(moves)).mean() / made.person.body.cm < MOST_MOVE


def test_the_flow_moves_fabric_but_not_points(results):
    made, plain = results["all four"], results["without W"]
    assert made.points == plain.points
    shifts = length(made.drapes["top"].sheets["torso"].target - plain.drapes["top"].sheets["torso"].target)
    assert 0.2 < shifts.max() / made.person.body.cm < 1.5 * MOST_FLOW


def test_the_generator_changes_only_the_brightness_of_fabric(results):
    inside = grown(results["all four"].masks[1], -4)
    made, plain = (
        np.array(results[name].image)[inside] + 255 * SHEEN for name in ("all four", "without G_I")
    )
    unclipped = np.maximum(made, plain).max(1) < 250
    gains = (made / plain)[unclipped & (np.minimum(made, plain).min(1) > 40)]
    assert gains.mean(1).std() > 0.01
    assert np.percentile(np.ptp(gains, axis=1), 99) < 0.04


def test_the_layout_generator_takes_no_fabric_away(results):
    inside = grown(np.logical_or(*results["all four"].masks[:2]), -3)
    made, plain = (np.array(results[name].image)[inside].astype(int) for name in ("all four", "without G_L"))
    assert np.abs(made - plain).max() < 25


def test_the_layout_generator_leaves_a_real_gap_open_but_covers_as_wide_a_sliver_of_skin():
    logits = 9 * torch.eye(len(Kind))[None, Kind.FABRIC, :, None, None].expand(-1, -1, 20, 20)
    for kind, repainted in ((Kind.BACKGROUND, False), (Kind.SKIN, True)):
        kinds = torch.full((1, 20, 20), int(Kind.FABRIC))
        kinds[..., 9:11] = kind
        layout = torch.eye(len(Kind))[kinds].permute(0, 3, 1, 2)
        picture = (kinds == kind).float().expand(1, 3, -1, -1)
        made = relaid(logits, layout, layout, picture, picture, picture[:, :1])[1]
        assert bool((made != picture).any()) == repainted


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
    for name in (*SYMBOLS, "joint"):
        importlib.import_module(f"training.{name}").main()
        assert (tmp_path / "cache" / f"{name}-curves.svg").exists()
        assert (tmp_path / "cache" / f"{name}-samples.jpg").exists()
    for name in SYMBOLS:
        weights = load_file(tmp_path / "out" / f"{name}.safetensors")
        assert all(value.isfinite().all() for value in weights.values())
        assert any(value.any() for key, value in weights.items() if key.endswith("head.weight"))
