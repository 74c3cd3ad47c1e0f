import numpy as np
import pytest
import torch

from pipeline.core.geometry import sampled
from pipeline.core.masks import grown
from pipeline.networks.parser import Parser
from pipeline.networks.reader import locate
from pipeline.points import CATEGORIES, POINTS_OF, SLEEVES
from studio.flats.cuts import random_cut
from studio.flats.render import Finish, render
from training.cache import fill_cache, with_features
from training.loop import Schedule, train
from training.parser import losses
from training.reader import point_loss


@pytest.mark.parametrize("category", CATEGORIES)
def test_every_random_pattern_has_its_points_on_the_garment(category):
    fabrics = dict.fromkeys(
        ("main", "sleeve", "trim", "inside", "label", "button"), np.zeros((4, 4, 3), np.uint8)
    )
    for seed in range(12):
        rng = np.random.default_rng(seed)
        cut = random_cut(category, rng, on_form=seed % 2)
        flat = render(cut, Finish(fabrics), (240, 240), rng)
        assert set(flat.points) == set(POINTS_OF[category]) - set(() if cut.sleeve else SLEEVES)
        assert sampled(grown(flat.parts > 0, 7), np.array(list(flat.points.values()))).all()


def test_the_point_loss_finds_points_and_skips_absent_ones():
    points = torch.tensor([[[0.31, 0.72], [torch.nan, torch.nan]]])
    heat = torch.zeros(1, 2, 20, 20, requires_grad=True)
    optimiser = torch.optim.Adam([heat], 0.3)
    for _ in range(150):
        optimiser.zero_grad()
        point_loss(heat, points).backward()
        optimiser.step()
    assert torch.allclose(locate(heat)[0][0, 0], points[0, 0], atol=0.005)
    assert not heat[0, 1].any()


@pytest.mark.parametrize("orthogonal", [False, True])
def test_training_learns_and_resumes_exactly(room, tmp_path, orthogonal):
    def make(index, rng):
        labels = np.kron(rng.integers(2, size=(4, 4)), np.ones((8, 8))).astype(np.uint8)
        return {
            "picture": np.kron(labels[::8, ::8] * 255, np.ones((14, 14), np.uint8))[..., None].repeat(3, 2),
            "labels": labels,
        }

    samples, seen = fill_cache(tmp_path / "samples", 4, with_features(make, room.perceiver.backbone), 0), []

    def recorded(network, batch):
        seen.append(losses(network, batch))
        return seen[-1]

    def run(name, minutes):
        torch.manual_seed(0)
        network = Parser()
        train(network, recorded, samples, Schedule(25, 2, 2e-2, 0, minutes, orthogonal), tmp_path / name)
        return network.state_dict()

    whole = run("whole.pt", 5)
    assert seen[-1]["labels"] < 0.5 * seen[0]["labels"]
    with pytest.raises(SystemExit, match="Time is up"):
        run("resumed.pt", 0)
    assert all(torch.equal(value, whole[name]) for name, value in run("resumed.pt", 5).items())
