"""The loaded models that try-on and hair share. Safe to share between threads."""

from typing import Any

import torch
from torch import nn

from pipeline.core.arrays import Array, Pixels, resize
from pipeline.core.tensors import mixed_precision, to_tensor
from pipeline.networks.backbone import PATCH, Backbone
from pipeline.networks.decoder import CELLS
from pipeline.networks.generator import Generator
from pipeline.networks.parser import Parser
from pipeline.networks.reader import Reader, Reading
from pipeline.networks.weights import ready
from pipeline.perception.category import probe
from pipeline.perception.hands import HandFinder
from pipeline.perception.pose import PoseFinder


class Perceiver:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.backbone = Backbone(device)
        self.parser = ready(Parser(), "parser", device)
        self.reader = ready(Reader(), "reader", device)
        self.probe = ready(probe(), "category", torch.device("cpu"))
        self.generator = ready(Generator(), "generator", device, fast=True)
        self.pose = PoseFinder()
        self.hands = HandFinder()

    def parse(self, picture: Pixels) -> Array:
        """Label logits `(16, H, W)`, `CELLS` a patch, of a picture that is a whole number of patches."""
        return self._run(self.parser, picture)[0].float().cpu().numpy()

    def read(self, picture: Pixels) -> Reading:
        """The reader's outputs for one square picture, without the batch axis."""
        return Reading(*(output[0].float().cpu() for output in self._run(self.reader, picture)))

    @torch.no_grad()
    def _run(self, network: nn.Module, picture: Pixels) -> Any:
        small = resize(picture, (picture.shape[1] // PATCH * CELLS, picture.shape[0] // PATCH * CELLS))
        features = self.backbone(to_tensor(picture, self.device)[None])
        with mixed_precision(self.device):
            return network(features, to_tensor(small, self.device)[None])
