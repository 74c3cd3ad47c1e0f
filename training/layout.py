"""Train the layout generator (G_L) to find the true layers of a photo from the parser's, by cross-entropy."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from pipeline.networks.layout_generator import LayoutGenerator, Stratum
from training.cache import Batch, fill_cache
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.overlays import overlay
from training.sources import Sources, options

PHOTOS, STEPS, BATCH, RATE = 800, 12000, 8, 3e-3
COSTS = (1.0, 1.0, 1.0, 2.5)
"""Of missing each `Stratum`. Old clothes that stay show more than a little too much that goes."""
PALETTE = torch.tensor([[0.15, 0.15, 0.15], [0.9, 0.8, 0.1], [0.9, 0.6, 0.55], [0.1, 0.5, 0.9]])


def load(paths: list[Path], device: torch.device) -> Batch:
    """One crop of each, mirrored and exposed at random."""
    crops = [torch.load(path, mmap=True)["crops"] for path in paths]
    chosen = [own[int(torch.randint(len(own), ()))] for own in crops]
    stack = torch.stack([crop.flip(1) if torch.rand(()) < 0.5 else crop for crop in chosen]).to(device)
    planes, truth, known = (stack.permute(0, 3, 1, 2) / 255).split([3 + 2 * len(Stratum), len(Stratum), 1], 1)
    exposure = torch.exp(0.06 * torch.randn(len(paths), 3, 1, 1) + 0.15 * torch.randn(len(paths), 1, 1, 1))
    planes[:, :3] = (planes[:, :3] * exposure.to(device)).clamp_(max=1)
    return {"planes": planes, "truth": truth, "known": known}


def losses(network: LayoutGenerator, batch: Batch) -> dict[str, Tensor]:
    costs = batch["truth"] * batch["known"] * batch["truth"].new_tensor(COSTS)[:, None, None]
    return {"cross-entropy": -(network(batch["planes"]).log_softmax(1) * costs).sum() / (costs.sum() + 1)}


def show(network: LayoutGenerator, batch: Batch) -> list[Tensor]:
    """The photo, then the layers by the parser, by the network and in truth."""
    planes = batch["planes"]
    shares = planes[:, 3 : 3 + len(Stratum)], network(planes).softmax(1), batch["truth"]
    return [planes[:, :3], *(torch.einsum("bkhw,kc->bchw", own, PALETTE.to(own)).float() for own in shares)]


def main() -> None:
    args = options(__doc__)
    out, count = weights_folder(args, "layout"), max(1, round(PHOTOS * args.scale))
    paths = fill_cache(args.cache / "overlays", count, partial(overlay, Sources(args)), args.seed)
    network = fresh(LayoutGenerator, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    train(network, losses, paths, schedule, args.cache / "layout.pt", load, show)
    export(network, out, "layout")


if __name__ == "__main__":
    main()
