"""Train the warper's flow (W): by appearance, by outline, by the true flow if known, and to be smooth."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.core.tensors import boxed
from pipeline.networks.flow import GRID, Flow
from training.augment import window
from training.cache import Batch, stacked
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.pairs import garment_in, samples
from training.sources import Sources, options

WEIGHTS = {"appearance": 2.0, "outline": 30.0, "flow": 0.3, "smoothness": 0.6}
STEPS, BATCH, RATE, REAL_WEIGHT = 1200, 8, 8e-4, 4
CELLS = (40, 44)
PICTURES = {
    "picture": 3,
    "fabric": 1,
    "painted": 1,
    "layout": 3,
    "skeleton": 2,
    "truth": 3,
    "own": 1,
    "worn": 1,
    "judged": 1,
}
"""This garment is `own` in the guess and `worn` in the truth; `judged` is clear of hair and bags."""
COMPARED = ("picture", "own", "truth", "worn", "judged")


def load(paths: list[Path], device: torch.device, cells: tuple[int, int] = CELLS, step: int = 3) -> Batch:
    """With every `step`th pixel of the pictures."""
    names, crops = ("planes", "flow", "pictures"), []
    for garment in map(garment_in, paths):
        garment["pictures"] = garment["pictures"][step // 2 :: step, step // 2 :: step]
        crops.append(dict(zip(names, window([garment[name] for name in names], cells), strict=True)))
    batch = {name: value.permute(0, 3, 1, 2) for name, value in stacked(crops, device).items()}
    pictures = zip(PICTURES, batch["pictures"].split(list(PICTURES.values()), 1), strict=True)
    return {"planes": batch["planes"].float(), "flow": batch["flow"]} | {
        name: value.contiguous() / 255 for name, value in pictures
    }


def shifted(pictures: Tensor, flow: Tensor) -> Tensor:
    """Pictures that cover the same ground as the flow, moved by it."""
    rows, columns = flow.shape[2:]
    steps = F.interpolate(flow, pictures.shape[2:], mode="bilinear").permute(0, 2, 3, 1)
    centres = ((2 * torch.arange(side, device=flow.device) + 1) / side - 1 for side in pictures.shape[:1:-1])
    grid = torch.stack(torch.meshgrid(*centres, indexing="xy"), dim=2) - 2 * steps / GRID / flow.new_tensor(
        [columns, rows]
    )
    return F.grid_sample(pictures, grid, padding_mode="border", align_corners=False)


def warp_losses(flow: Tensor, batch: Batch) -> dict[str, Tensor]:
    """The paper's L_w. Pictures are blurred, so that a print a centimetre off still pulls the right way."""
    picture, own, truth, worn, judged = (boxed(batch[name], 3) for name in COMPARED)
    picture, own = shifted(torch.cat([picture, own], dim=1), flow).split([3, 1], dim=1)
    both, known = (own * worn).detach(), batch["flow"][:, 2:]
    terms = {
        "appearance": ((picture - truth).abs() * both).sum() / (3 * both.sum() + 1),
        "outline": ((own - worn).abs() * judged).mean(),
        "flow": ((flow - batch["flow"][:, :2]).abs() * known).sum() / (2 * known.sum() + 1),
        "smoothness": sum(
            flow.diff(2, axis).abs().mean() + flow.diff(1, axis).square().mean() for axis in (2, 3)
        ),
    }
    return {name: WEIGHTS[name] * torch.as_tensor(value) for name, value in terms.items()}


def losses(network: Flow, batch: Batch) -> dict[str, Tensor]:
    return warp_losses(network(batch["planes"]), batch)


def show(network: Flow, batch: Batch) -> list[Tensor]:
    return [batch["picture"], shifted(batch["picture"], network(batch["planes"])), batch["truth"]]


def main() -> None:
    args = options(__doc__)
    out = weights_folder(args, "flow")
    paths = samples(Sources(args))
    network = fresh(Flow, args)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed, args.minutes, orthogonal=True)
    mixed = paths["studio"] + REAL_WEIGHT * (paths["street"] + paths["viton"])
    train(network, losses, mixed, schedule, args.cache / "flow.pt", load, show)
    export(network, out, "flow")


if __name__ == "__main__":
    main()
