"""The try-on paper's four networks."""

from dataclasses import dataclass

import torch

from pipeline.generator import Generator
from pipeline.outfit.flow import Flow
from pipeline.outfit.layout_generator import LayoutGenerator
from pipeline.outfit.regressor import Regressor
from pipeline.weights import ready


@dataclass(frozen=True)
class Networks:
    """Each corrects a geometric guess. One that is None is left out, to make training data or an ablation."""

    regressor: Regressor | None = None
    flow: Flow | None = None
    layout: LayoutGenerator | None = None
    generator: Generator | None = None


def load_networks(generator: Generator, device: torch.device) -> Networks:
    """The two that place fabric are small, and keep full precision so that an edit moves it smoothly."""
    return Networks(
        ready(Regressor(), "regressor", device),
        ready(Flow(), "flow", device),
        ready(LayoutGenerator(), "layout", device, fast=True),
        generator,
    )
