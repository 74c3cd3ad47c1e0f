"""Train the control point regressor (R_c), with the paper's equation 1."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from pipeline.core.tensors import to_tensor
from pipeline.networks.regressor import MOST_MOVE, Question, Regressor
from pipeline.points import NAMES, mirrored_name
from training.cache import Batch, stacked
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.pairs import garment_in, samples
from training.sources import Sources, options

WEIGHTS = {"l1": 1.0, "l2": 0.03, "structure": 0.5}
STEPS, BATCH, RATE, REAL_WEIGHT = 1200, 32, 3e-3, 4
MIRRORED = [NAMES.index(mirrored_name(name)) for name in NAMES]
OTHER_SIDE = [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8]


def load(paths: list[Path], device: torch.device) -> Batch:
    garments = [
        {name: garment[name] for name in (*Question._fields, "moves", "known")}
        for garment in map(garment_in, paths)
    ]
    return stacked([mirrored(garment) if torch.rand(()) < 0.5 else garment for garment in garments], device)


def mirrored(sample: Batch) -> Batch:
    flip = torch.tensor([-1.0, 1.0])
    return (
        sample
        | {name: sample[name][MIRRORED] * flip for name in ("flat", "guess", "moves")}
        | {
            "silhouette": sample["silhouette"].flip(2),
            "joints": torch.cat([sample["joints"][OTHER_SIDE] * flip, -sample["joints"][-1:]]),
            "axes": sample["axes"][MIRRORED] * torch.outer(flip, flip),
            "known": sample["known"][MIRRORED],
        }
    )


def point_losses(made: Tensor, truth: Tensor, known: Tensor) -> dict[str, Tensor]:
    """Points are `(B, 49, 2)`. Those that a garment lacks are masked out."""
    errors, both = (made - truth)[known], known[:, None] & known[:, :, None]
    made_apart, true_apart = (
        ((points[:, None] - points[:, :, None]).square().sum(3) + 1e-4).sqrt() for points in (made, truth)
    )
    return {
        "l1": errors.abs().mean(),
        "l2": errors.clamp(-2 * MOST_MOVE, 2 * MOST_MOVE).square().mean(),
        "structure": (made_apart - true_apart)[both].abs().mean(),
    }


def losses(network: Regressor, batch: Batch) -> dict[str, Tensor]:
    """A real outline fixes a point on one axis only: no error is counted along the other."""
    made = batch["guess"] + network(Question(*(batch[name] for name in Question._fields)))
    truth, axes = batch["guess"] + batch["moves"], batch["axes"] * batch["known"][..., None]
    errors = (((made - truth)[:, :, None] * axes).sum(3, keepdim=True) * axes).sum(2)
    terms = point_losses(truth + errors, truth, batch["known"].any(2))
    return {name: WEIGHTS[name] * value for name, value in terms.items()}


def show(network: Regressor, batch: Batch) -> list[Tensor]:
    """The guess in grey, the truth in green and the network's points in red."""
    moves = (
        torch.zeros_like(batch["moves"]),
        batch["moves"],
        network(Question(*(batch[name] for name in Question._fields))),
    )
    sheets = np.full((len(moves[0]), 360, 200, 3), 255, np.uint8)
    for move, colour in zip(moves, ((170, 170, 170), (0, 160, 0), (220, 0, 0)), strict=True):
        for sheet, points, known in zip(
            sheets, 2.2 * (batch["guess"] + move).cpu(), batch["known"].any(2).cpu(), strict=True
        ):
            for x, y in points[known].tolist():
                cv2.circle(sheet, (round(x) + 100, round(y) + 40), 2, colour, -1)
    return [torch.stack([to_tensor(sheet) for sheet in sheets])]


def main() -> None:
    args = options(__doc__)
    out = weights_folder(args, "regressor")
    paths = samples(Sources(args))
    network = fresh(Regressor, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    mixed = paths["studio"] + REAL_WEIGHT * (paths["street"] + paths["viton"])
    train(network, losses, mixed, schedule, args.cache / "regressor.pt", load, show)
    export(network, out, "regressor")


if __name__ == "__main__":
    main()
