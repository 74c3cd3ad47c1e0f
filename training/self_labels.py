"""Self-training: the reader labels each real garment, and keeps what its two views agree on."""

from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from pipeline.core.tensors import mixed_precision
from pipeline.networks.reader import Reader, Reading, locate
from pipeline.points import CATEGORIES, NAMES, PARTS_OF, POINTS_OF, SLEEVES, Category, Part, mirrored_name
from training.cache import Batch, load_batch, save_whole
from training.losses import IGNORE

SURE_PART, SURE_POINT = 0.7, 0.55
AGREEMENT = 0.03
"""How near a point's two sightings must be, as a share of the picture's side."""
SMALLEST_SLEEVE = 0.012
MIRRORED_POINTS = [NAMES.index(mirrored_name(name)) for name in NAMES]
MIRRORED_PARTS = [Part[mirrored_name(part.name.lower()).upper()] for part in Part]


@torch.no_grad()
def label_pairs(network: Reader, framed: list[Path], folder: Path) -> list[Path]:
    """Copies of the `framed` samples, which come in mirrored pairs, with parts and points filled in."""
    folder.mkdir(exist_ok=True)
    device = next(network.parameters()).device
    for pair in tqdm(list(zip(framed[::2], framed[1::2], strict=True)), desc=folder.name, mininterval=30):
        if (folder / pair[1].name).exists():
            continue
        batch = load_batch(list(pair), device)
        with mixed_precision(device):
            reading = network(batch["features"], batch["picture"])
        for path, labels in zip(pair, _agreed(reading, batch), strict=True):
            save_whole(
                torch.load(path) | {name: value.cpu() for name, value in labels.items()}, folder / path.name
            )
    return [folder / path.name for path in framed]


def _agreed(reading: Reading, batch: Batch) -> tuple[Batch, Batch]:
    if reading.turns.argmax(1).any():  # It lies sideways after all.
        return {"turns": torch.tensor(IGNORE)}, {"turns": torch.tensor(IGNORE)}
    category = CATEGORIES[batch["kind"][0]]
    parts = _parts(reading.parts.float(), batch["mask"][0] > 0, category)
    points = _points(reading.heat, parts, category)
    table = torch.arange(256, dtype=torch.uint8, device=parts.device)
    table[: len(Part)] = table.new_tensor(MIRRORED_PARTS)
    return {"parts": parts, "points": points}, {
        "parts": table[parts.long()].flip(1),
        "points": _mirror(points),
    }


def _parts(logits: Tensor, mask: Tensor, category: Category) -> Tensor:
    """The true mask says garment or not, and the true category which parts there can be."""
    inside = torch.tensor([part in PARTS_OF[category] for part in Part], device=mask.device)
    outside = torch.tensor([part in (Part.BACKGROUND, Part.HANGER) for part in Part], device=mask.device)
    allowed = torch.where(mask, inside[:, None, None], outside[:, None, None])
    views = torch.stack([logits[0], logits[1, MIRRORED_PARTS].flip(2)])
    chance, parts = views.masked_fill(~allowed, -1e4).softmax(1).mean(0).max(0)
    return torch.where(chance > SURE_PART, parts, IGNORE).to(torch.uint8)


def _points(heat: Tensor, parts: Tensor, category: Category) -> Tensor:
    (first, second), chances = locate(heat)
    second = _mirror(second)
    sleeves = ((parts == Part.LEFT_SLEEVE) | (parts == Part.RIGHT_SLEEVE)).sum()
    sleeved = sleeves > SMALLEST_SLEEVE * (parts != Part.BACKGROUND).sum()
    exists = [name in POINTS_OF[category] and (bool(sleeved) or name not in SLEEVES) for name in NAMES]
    sure = ((first - second).norm(dim=1) < AGREEMENT) & (
        (chances[0] + chances[1, MIRRORED_POINTS]) > 2 * SURE_POINT
    )
    return torch.where((sure & sure.new_tensor(exists))[:, None], (first + second) / 2, torch.nan)


def _mirror(points: Tensor) -> Tensor:
    return torch.stack([1 - points[:, 0], points[:, 1]], dim=1)[MIRRORED_POINTS]
