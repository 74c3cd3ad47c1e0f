"""Perception on a ZeroGPU Space, which lends a GPU to a forked worker for one call at a time.

MediaPipe's graphs do not survive the fork, so only the networks' passes go there: an array in, arrays out.
"""

import logging
from typing import Any

import cv2
import spaces
import torch

from pipeline.core.arrays import Array
from pipeline.networks.backbone import PATCH
from pipeline.networks.reader import Reading
from pipeline.perception.perceiver import Perceiver
from pipeline.ui.turns import current_turns, gpu_allowance

GPU_SECONDS = 10
"""A visitor needs this much quota left. Only the time used is taken from it."""
LARGE_PATCHES = 450
"""The search for the person has fewer, and leaves the call for the labelling that follows."""

# ZeroGPU takes over the tensors that are on `cuda` when Gradio launches, if this thread put them there.
_lent = Perceiver(torch.device("cuda"))


@spaces.GPU(duration=GPU_SECONDS)
def _on_gpu(reading: bool, picture: Array) -> Any:
    torch.set_num_threads(1)  # Their threads stayed behind in the fork, and would be waited for.
    cv2.setNumThreads(0)
    return [output.numpy() for output in _lent.read(picture)] if reading else _lent.parse(picture)


class ZeroGpuPerceiver(Perceiver):
    """On the CPU, but for one large pass of each photo that a visitor sends."""

    def __init__(self) -> None:
        super().__init__(torch.device("cpu"))

    def parse(self, picture: Array) -> Array:
        is_large = picture.shape[0] * picture.shape[1] >= LARGE_PATCHES * PATCH**2
        logits = _borrowed(False, picture) if is_large else None
        return super().parse(picture) if logits is None else logits

    def read(self, picture: Array) -> Reading:
        outputs = _borrowed(True, picture)
        return super().read(picture) if outputs is None else Reading(*map(torch.from_numpy, outputs))


def _borrowed(reading: bool, picture: Array) -> Any:
    """None if the CPU must do it. A refusal concerns only this visitor, so nothing is kept of it."""
    allowance, turns = gpu_allowance.get(), current_turns.get()
    if not (allowance and allowance.calls and turns):
        return None
    allowance.calls -= 1
    try:
        return turns.step_aside(lambda: _on_gpu(reading, picture))
    except Exception as error:  # A spent quota, no free GPU and a dead worker share no class.
        logging.getLogger(__name__).warning("Using the CPU, since no GPU was lent: %s", error)
        return None
