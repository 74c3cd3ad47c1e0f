"""Losses that more than one network uses."""

import torch
from torch import Tensor
from torch.nn import functional as F

IGNORE = 255


def segmentation_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy plus soft Dice over the batch, which keeps small classes alive.

    `logits` is `(B, C, H, W)` and `labels` `(B, H, W)`, with `IGNORE` where nothing is known. Each
    call scores a quarter of the pixels, on a random lattice.
    """
    y, x = torch.randint(2, (2,)).tolist()
    logits, labels = logits.permute(0, 2, 3, 1)[:, y::2, x::2], labels[:, y::2, x::2]
    known = labels != IGNORE
    logs = logits[known].float().log_softmax(1)
    truth = F.one_hot(labels[known].long(), logs.shape[1]).float()
    chances = logs.exp()
    dice = (2 * (chances * truth).sum(0) + 10) / (chances.sum(0) + truth.sum(0) + 10)
    return -(logs * truth).sum() / max(1, len(logs)) + (1 - dice).mean()
