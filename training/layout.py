"""Train the layout generator (G_L) to complete an occluded layout, by cross-entropy."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.networks.generator import Kind
from pipeline.networks.layout_generator import LayoutGenerator
from training.augment import window
from training.cache import Batch, stacked
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.pairs import part_of, samples
from training.sources import Sources, options

STEPS, BATCH, RATE, REAL_WEIGHT = 1500, 8, 2e-3, 2
CROP = (96, 96)
PALETTE = torch.tensor(
    [[0.15, 0.15, 0.15], [0.9, 0.7, 0.55], [0.5, 0.3, 0.1], [0.5, 0.5, 0.6], [0.1, 0.5, 0.9]]
)


def load(paths: list[Path], device: torch.device) -> Batch:
    crops = []
    for path in paths:
        sample = part_of(torch.load(path, mmap=True), "layout")
        [crop] = window([torch.dstack([sample["planes"], sample["kinds"]])], CROP)
        crop = crop.flip(1) if torch.rand(()) < 0.5 else crop
        crops.append({"planes": crop[..., :-1].permute(2, 0, 1) / 255, "kinds": crop[..., -1].long()})
    return stacked(crops, device)


def losses(network: LayoutGenerator, batch: Batch) -> dict[str, Tensor]:
    occluded = F.max_pool2d(batch["planes"][:, [len(Kind)]], 5, 1, 2)[:, 0]
    entropy = F.cross_entropy(network(batch["planes"]), batch["kinds"], reduction="none")
    return {"cross-entropy": (entropy * occluded).sum() / (occluded.sum() + 1)}


def show(network: LayoutGenerator, batch: Batch) -> list[Tensor]:
    maps = batch["planes"][:, : len(Kind)].argmax(1), network(batch["planes"]).argmax(1), batch["kinds"]
    return [PALETTE[kinds.cpu()].permute(0, 3, 1, 2) for kinds in maps]


def main() -> None:
    args = options(__doc__)
    out = weights_folder(args, "layout")
    paths = samples(Sources(args))
    network = fresh(LayoutGenerator, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    mixed = paths["studio"] + REAL_WEIGHT * (paths["street"] + paths["viton"])
    train(network, losses, mixed, schedule, args.cache / "layout.pt", load, show)
    export(network, out, "layout")


if __name__ == "__main__":
    main()
