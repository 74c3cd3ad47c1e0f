"""What a training run shows of itself: a line, a chart and a sheet of samples."""

from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor
from torchvision.utils import save_image

History = dict[int, dict[str, float]]
"""The mean of each loss, by step."""
ON_A_SHEET = 8


def report(history: History, steps: int, checkpoint: Path) -> None:
    step = max(history)
    means = "  ".join(f"{name} {value:.3f}" for name, value in history[step].items())
    print(f"{checkpoint.stem} {step}/{steps}  {means}", flush=True)
    chart = Figure(figsize=(7, 4))
    axes = chart.subplots()
    for name in history[step]:
        axes.plot(list(history), [row[name] for row in history.values()], label=name)
    axes.set(xlabel="step", ylabel="loss", xlim=(0, steps))
    axes.legend()
    chart.savefig(checkpoint.with_name(f"{checkpoint.stem}-curves.svg"))


def save_sheet(rows: list[Tensor], checkpoint: Path) -> None:
    """One row for each batch of pictures `(B, 3, H, W)` in 0..1."""
    tiles = [row[:ON_A_SHEET].float() for row in rows]
    save_image(torch.cat(tiles), checkpoint.with_name(f"{checkpoint.stem}-samples.jpg"), nrow=len(tiles[0]))
