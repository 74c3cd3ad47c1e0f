"""Runs a script under the real `spaces` package on a computer with no GPU: its worker uses the CPU."""

import runpy
import sys
from pathlib import Path

import spaces.zero.torch

del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)

from pipeline.perception import perceiver  # noqa: E402


def on_cpu(self, device, build=perceiver.Perceiver.__init__):
    build(self, perceiver.torch.device("cpu"))


perceiver.Perceiver.__init__ = on_cpu
spaces.zero.torch.init = spaces.zero.torch.move = lambda *_, **__: None
runpy.run_path(sys.argv[0], run_name="__main__")
