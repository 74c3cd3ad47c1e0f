"""Fit the category probe: ridge regression on the reader's upright samples."""

from pathlib import Path

import torch
from torch import nn
from torch.nn import functional as F

from pipeline.perception.category import describe, probe
from pipeline.points import CATEGORIES
from training.cache import load_batch

RIDGE, PATTERN_WEIGHT, BALANCE = 1.0, 0.3, 0.8
"""Chosen by four-fold cross-validation on the real training garments."""


def fit_probe(samples: list[Path]) -> nn.Linear:
    rows = []
    for path in samples:
        sample = {name: value[0] for name, value in load_batch([path], torch.device("cpu")).items()}
        if sample["turns"] == 0:
            rows.append((describe(sample["features"], sample["mask"] == 1), sample["kind"], sample["real"]))
    inputs, kinds, real = (torch.stack(column) for column in zip(*rows, strict=True))
    weights = torch.where(real, 1.0, PATTERN_WEIGHT)
    for group in (real, ~real):
        counts = torch.bincount(kinds[group], minlength=len(CATEGORIES)).float()
        weights[group] *= (counts.mean() / counts)[kinds[group]] ** BALANCE
    mean, scale = inputs.mean(0), inputs.std(0) * inputs.shape[1] ** 0.5
    design = F.pad((inputs - mean) / scale, (0, 1), value=1)
    weighted = (design * weights[:, None]).T
    answers = F.one_hot(kinds, len(CATEGORIES)).float()
    solution = torch.linalg.solve(weighted @ design + RIDGE * torch.eye(len(weighted)), weighted @ answers)
    slopes, fitted = solution[:-1].T / scale, probe()
    fitted.load_state_dict({"weight": slopes, "bias": solution[-1] - slopes @ mean})
    return fitted
