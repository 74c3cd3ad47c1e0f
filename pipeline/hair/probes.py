"""Linear maps that `training.hair_examples` fits to the training portraits."""

from dataclasses import dataclass
from functools import cache

from safetensors.numpy import load_file

from pipeline.core.arrays import Array
from pipeline.folders import shipped

PROBES = "probes.safetensors"


@dataclass(frozen=True, eq=False)
class LinearProbe:
    weight: Array
    bias: Array

    def __call__(self, features: Array) -> Array:
        return (features[..., None] * self.weight).sum(-2) + self.bias


@cache
def probe(name: str) -> LinearProbe:
    """`expression` gives what a smile adds to the ratios; `texture`, `form` and `hairline` give scores."""
    stored = load_file(shipped("examples") / "hairstyles" / PROBES)
    return LinearProbe(stored[f"{name}.weight"], stored[f"{name}.bias"])
