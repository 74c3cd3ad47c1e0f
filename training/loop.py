"""The one training loop: seeded, resumable and bounded in time."""

import argparse
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pipeline.core.tensors import choose_device, mixed_precision
from pipeline.errors import InputError
from pipeline.networks.weights import Network
from training.cache import Batch, load_batch, save_whole
from training.exporting import TRAINED, TRIAL
from training.optimiser import Optimiser
from training.progress import History, report, save_sheet

WARM_UP = 60
REPORT_EVERY = 100


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float
    seed: int
    minutes: float
    orthogonal: bool = False


def command_line(description: str | None, needs_data: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, required=needs_data, help="folder with people/, garments/, portraits/"
    )
    parser.add_argument("--cache", type=Path, default=Path(".cache"), help="for features and checkpoints")
    parser.add_argument("--out", type=Path, help=f"for the weights (default: {TRAINED}, or {TRIAL})")
    parser.add_argument("--minutes", type=float, default=60, help="stop a stage after this; rerun to resume")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the samples and steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", type=_device, default="auto")
    return parser


def _device(name: str) -> str:
    try:
        return str(choose_device(name))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def fresh(build: Callable[[], Network], args: argparse.Namespace) -> Network:
    """A seeded network on the chosen device."""
    torch.manual_seed(args.seed)
    return build().to(choose_device(args.device), memory_format=torch.channels_last)  # type: ignore[call-overload]


def train(
    network: nn.Module,
    losses: Callable[[Any, Batch], dict[str, Tensor]],
    samples: list[Path],
    schedule: Schedule,
    checkpoint: Path,
    load: Callable[[list[Path], torch.device], Batch] = load_batch,
    show: Callable[[Any, Batch], list[Tensor]] | None = None,
) -> None:
    """Train in place, going on from `checkpoint` if it exists. Exits when the time is up.

    Beside the checkpoint go the losses' curves and a sheet of what `show` makes of the last batch.
    """
    device = next(network.parameters()).device
    optimiser = Optimiser(network, schedule.orthogonal)
    first, history = _resume(network, optimiser, checkpoint)
    deadline = time.monotonic() + 60 * schedule.minutes
    recent: list[dict[str, float]] = []
    network.train()
    for step in range(first, schedule.steps):
        torch.manual_seed(schedule.seed + step)
        chosen = np.random.default_rng([schedule.seed, step]).integers(len(samples), size=schedule.batch)
        batch = load([samples[index] for index in chosen], device)
        decay = 0.5 + 0.5 * math.cos(math.pi * step / schedule.steps)
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate * min(1, (step + 1) / WARM_UP) * decay
        with mixed_precision(device):
            terms = losses(network, batch)
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        recent.append({name: value.item() for name, value in terms.items()})
        late = time.monotonic() > deadline
        if late or (step + 1) % REPORT_EVERY == 0 or step + 1 == schedule.steps:
            history[step + 1] = {name: float(np.mean([row[name] for row in recent])) for name in terms}
            recent.clear()
            save_whole((history, network.state_dict(), optimiser.state_dict()), checkpoint)
            report(history, schedule.steps, checkpoint)
            if show:
                with torch.no_grad(), mixed_precision(device):
                    save_sheet(show(network, batch), checkpoint)
        if late:
            raise SystemExit("Time is up. Run the same command again to go on.")
    network.eval()


def _resume(network: nn.Module, optimiser: torch.optim.Optimizer, checkpoint: Path) -> tuple[int, History]:
    if not checkpoint.exists():
        return 0, {}
    history, weights, moments = torch.load(checkpoint, map_location="cpu")
    network.load_state_dict(weights)
    optimiser.load_state_dict(moments)
    return max(history), history
