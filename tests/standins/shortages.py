"""Runs a script on a computer that lacks memory or disk space while a file of that name is in TMPDIR."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import torch

FOLDER = Path(os.environ["TMPDIR"])
real_usage = shutil.disk_usage


def disk_usage(path):
    usage = real_usage(path)
    return usage._replace(free=0) if (FOLDER / "disk").exists() else usage


def allocate(*_):
    if (FOLDER / "memory").exists():
        torch.empty(2**60, dtype=torch.uint8)


shutil.disk_usage = disk_usage
torch.nn.modules.module.register_module_forward_pre_hook(allocate)
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)
runpy.run_path(sys.argv[0], run_name="__main__")
