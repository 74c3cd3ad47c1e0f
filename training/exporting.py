"""Where trained weights go: never over the shipped ones, nor over any that training did not write."""

import argparse
import filecmp
import sys
from pathlib import Path

from safetensors.torch import save
from torch import nn

from pipeline.errors import InputError
from pipeline.folders import shipped
from pipeline.output_folder import OutputFolder

TRAINED = Path("trained")
TRIAL = TRAINED / "trial"
"""For a run at less than full scale, so that it does not replace hours of training."""


def weights_folder(args: argparse.Namespace, *networks: str) -> OutputFolder:
    """Ends the run now if it could not write these networks later."""
    originals = [shipped("weights") / f"{name}.safetensors" for name in networks]
    out = OutputFolder(args.out or (TRIAL if args.scale < 1 else TRAINED), originals)
    for original in filter(Path.is_file, originals):
        if out.unrecorded(original.name) and filecmp.cmp(original, out.path / original.name, shallow=False):
            out.adopt(original.name)
    try:
        out.check(*(original.name for original in originals))
    except InputError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None
    return out


def export(network: nn.Module, out: OutputFolder, name: str) -> None:
    state = {
        key: (value.half() if value.is_floating_point() else value).contiguous()
        for key, value in network.state_dict().items()
    }
    out.write(f"{name}.safetensors", save(state))
    print(f"Wrote {out.path / name}.safetensors")
