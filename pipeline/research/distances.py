"""How far made pictures are from real ones: SSIM, and perceptual, Frechet and kernel distances."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torchmetrics.functional.image import structural_similarity_index_measure
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance

from pipeline.core.arrays import Array, shrink_to, size_of
from pipeline.core.tensors import to_tensor
from pipeline.research.features import Dino, Inception, averaged

Features = dict[str, Tensor]
"""Of one picture, by network."""
COLUMNS = {"dinov2": ("frechet_dinov2", "kernel_dinov2"), "inception": ("fid", "kid")}
SSIM_SIDE = 1024
"""Pixels. Larger pictures are shrunk to it."""
SUBSETS, LARGEST_SUBSET = 100, 1000


class Likeness(NamedTuple):
    """Of a picture to its own photo."""

    ssim: float
    perceptual_dinov2: float


@dataclass
class Comparison:
    """What one row of a table is worked out from."""

    made: list[Features] = field(default_factory=list)
    real: list[Features] = field(default_factory=list)
    pairs: list[Likeness] = field(default_factory=list)

    def __add__(self, other: "Comparison") -> "Comparison":
        return Comparison(self.made + other.made, self.real + other.real, self.pairs + other.pairs)

    def figures(self, seed: int) -> dict[str, float]:
        """A figure that cannot be had, such as a distance with under two pictures a side, is left out."""
        found: dict[str, float] = {"made": len(self.made), "real": len(self.real)}
        if self.pairs:
            means = np.mean(self.pairs, axis=0).tolist()
            found |= {"ssim_pairs": len(self.pairs), **dict(zip(Likeness._fields, means, strict=True))}
        for network in self.made[0] if min(len(self.made), len(self.real)) > 1 else ():
            made, real = (torch.stack([one[network] for one in side]) for side in (self.made, self.real))
            found |= zip(COLUMNS[network], (frechet(made, real), kernel(made, real, seed)), strict=True)
        return found


@dataclass(frozen=True)
class Judge:
    """The feature networks, each loaded when it is first needed."""

    device: torch.device
    fid: bool = False

    @cached_property
    def dino(self) -> Dino:
        return Dino(self.device)

    @cached_property
    def networks(self) -> dict[str, Dino | Inception]:
        return {"dinov2": self.dino, **({"inception": Inception(self.device)} if self.fid else {})}

    @property
    def names(self) -> dict[str, str]:
        return {"dinov2": Dino.name} | ({"inception": Inception.name} if self.fid else {})

    def __call__(self, picture: Array) -> Features:
        return {name: network(picture) for name, network in self.networks.items()}

    def likeness(self, made: Array, real: Array) -> Likeness:
        return Likeness(ssim(made, real), perceptual(self.dino.tokens(made), self.dino.tokens(real)))


def perceptual(made: Tensor, real: Tensor) -> float:
    """Stands in for LPIPS: 100 times the mean cosine distance of patches."""
    return float(100 * (1 - nn.functional.cosine_similarity(made[1:], real[1:])).mean())


def ssim(made: Array, real: Array) -> float:
    """Wang et al. 2004, over RGB with an 11-pixel Gaussian window, at the smaller picture's size."""
    size = size_of(shrink_to(min(made, real, key=len), SSIM_SIDE))
    first, second = (to_tensor(averaged(picture, size))[None] for picture in (made, real))
    return float(structural_similarity_index_measure(first, second, data_range=1.0))  # type: ignore[arg-type]


def frechet(made: Tensor, real: Tensor) -> float:
    """Between Gaussians fitted to two sets of features, each `(pictures, features)`."""
    metric = FrechetInceptionDistance(_Given(made.shape[1]))
    _feed(metric, made, real)
    return float(metric.compute())


def kernel(made: Tensor, real: Tensor, seed: int) -> float:
    """Unbiased squared MMD with a cubic kernel (Binkowski et al. 2018), the mean over random subsets."""
    with warnings.catch_warnings(), torch.random.fork_rng(devices=[]):
        warnings.filterwarnings("ignore", ".*will save all extracted features")
        metric = KernelInceptionDistance(nn.Identity(), SUBSETS, min(len(made), len(real), LARGEST_SUBSET))
        _feed(metric, made, real)
        torch.manual_seed(seed)
        return float(metric.compute()[0])


def _feed(metric: FrechetInceptionDistance | KernelInceptionDistance, made: Tensor, real: Tensor) -> None:
    metric.update(made.double(), real=False)
    metric.update(real.double(), real=True)


class _Given(nn.Identity):
    """Stands where torchmetrics wants a network, so that a picture in several rows is described once."""

    def __init__(self, num_features: int) -> None:
        super().__init__()
        self.num_features = num_features
