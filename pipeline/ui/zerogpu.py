"""Perception on a ZeroGPU Space, which lends a GPU to a forked worker for one call at a time.

MediaPipe's graphs do not survive the fork, so only the networks' passes go there: an array in, arrays out.
"""

import logging
import time
from typing import Any

import cv2
import spaces
import torch

from pipeline.core.arrays import Array
from pipeline.networks.reader import Reading
from pipeline.perception.perceiver import Perceiver

GPU_SECONDS = 10
"""A visitor needs this much quota left. Only the time used is taken from it."""
REST_SECONDS = 60
"""After a refusal. One photo takes several passes, and each could wait long to be refused."""

# ZeroGPU takes over the tensors that are on `cuda` when Gradio launches, if this thread put them there.
_lent = Perceiver(torch.device("cuda"))


@spaces.GPU(duration=GPU_SECONDS)
def _on_gpu(reading: bool, picture: Array) -> Any:
    torch.set_num_threads(1)  # Their threads stayed behind in the fork, and would be waited for.
    cv2.setNumThreads(0)
    return [output.numpy() for output in _lent.read(picture)] if reading else _lent.parse(picture)


class ZeroGpuPerceiver(Perceiver):
    """On the CPU, but for the passes that it can have a GPU for."""

    def __init__(self) -> None:
        super().__init__(torch.device("cpu"))
        self._resting_until = 0.0

    def parse(self, picture: Array) -> Array:
        logits = self._borrowed(False, picture)
        return super().parse(picture) if logits is None else logits

    def read(self, picture: Array) -> Reading:
        outputs = self._borrowed(True, picture)
        return super().read(picture) if outputs is None else Reading(*map(torch.from_numpy, outputs))

    def _borrowed(self, reading: bool, picture: Array) -> Any:
        if time.monotonic() < self._resting_until:
            return None
        try:
            return _on_gpu(reading, picture)
        except Exception as error:  # A spent quota, no free GPU and a dead worker share no class.
            logging.getLogger(__name__).warning("Using the CPU, since no GPU was lent: %s", error)
            self._resting_until = time.monotonic() + REST_SECONDS
            return None
