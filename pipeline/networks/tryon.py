"""The try-on paper's four networks."""

from dataclasses import dataclass

import torch

from pipeline.networks.flow import Flow
from pipeline.networks.generator import Generator
from pipeline.networks.layout_generator import LayoutGenerator
from pipeline.networks.regressor import Regressor
from pipeline.networks.weights import ready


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
