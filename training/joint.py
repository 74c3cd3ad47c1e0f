"""Finish the warper and the image generator together, with the paper's equation 2."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from pipeline.networks.flow import Flow
from training import flow, generator, pairs
from training.cache import Batch
from training.exporting import export, weights_folder
from training.loop import Schedule, fresh, train
from training.restorations import CROP, load_crops
from training.sources import Sources, options

STEPS, BATCH, RATE = 400, 6, 2e-4
CELLS = (CROP // pairs.DETAIL,) * 2
MOVED = ("picture", "fabric", "painted", "layout")


class Team(generator.Rivals):
    def __init__(self) -> None:
        super().__init__()
        self.flow = Flow()


def warped(team: Team, batch: Batch) -> tuple[Batch, Tensor]:
    """The guess with its fabric moved by the flow, so that the picture's losses reach the warper too."""
    moves = team.flow(batch["planes"])
    held = F.adaptive_max_pool2d(batch["own"], moves.shape[2:])
    moved = {name: flow.shifted(batch[name], moves * held) for name in MOVED}
    free = F.max_pool2d(moved["painted"].detach(), 5, 1, 2)
    return batch | moved | {"free": free, "graded": batch["own"] * batch["worn"]}, moves


def losses(team: Team, batch: Batch) -> dict[str, Tensor]:
    paired, moves = warped(team, pairs.part_of(batch, "paired"))
    restoring = pairs.part_of(batch, "restoring")
    both = {name: torch.cat([paired[name], restoring[name]]) for name in restoring}
    warping = sum(flow.warp_losses(moves, pairs.part_of(batch, "paired")).values())
    return generator.losses(team, both) | {"warp": torch.as_tensor(warping)}


def show(team: Team, batch: Batch) -> list[Tensor]:
    return generator.show(team, warped(team, pairs.part_of(batch, "paired"))[0])


def main() -> None:
    args = options(__doc__)
    out = weights_folder(args, "generator", "flow")
    sources = Sources(args)
    paired = [path for paths in pairs.samples(sources).values() for path in paths]

    def load(paths: list[Path], device: torch.device) -> Batch:
        """One pair among the restorations: a guess that is a little off its photo teaches blur."""
        drawn = [paired[int(torch.randint(len(paired), ()))]]
        parts = {"paired": flow.load(drawn, device, CELLS, 1), "restoring": load_crops(paths[1:], device)}
        return {f"{part}/{name}": value for part, batch in parts.items() for name, value in batch.items()}

    team = fresh(Team, args)
    for stage, network in (("generator", team), ("flow", team.flow)):
        if not (checkpoint := args.cache / f"{stage}.pt").exists():
            raise SystemExit(f"{checkpoint} is missing. Run python -m training.{stage} first.")
        network.load_state_dict(torch.load(checkpoint, map_location="cpu")[1], strict=False)
    schedule = Schedule(round(STEPS * args.scale), BATCH, RATE, args.seed + 1, args.minutes, orthogonal=True)
    train(team, losses, generator.samples(sources), schedule, args.cache / "joint.pt", load, show)
    export(team.generator, out, "generator")
    export(team.flow, out, "flow")


if __name__ == "__main__":
    main()
