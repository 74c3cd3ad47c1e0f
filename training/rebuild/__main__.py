"""Rebuild the real photos' folder from pinned public sources, making the model labels anew."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from pipeline.core.writing import write_whole
from pipeline.errors import InputError, ModelError
from pipeline.research.data import RECORD
from pipeline.room import FittingRoom
from training.rebuild.folders import Rebuild
from training.rebuild.sources import LISTS, SourceList, read_list

FOLDERS = ("studio", "portraits", "garments", "people")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.rebuild", description=__doc__)
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DATA")
    parser.add_argument("--viton", type=Path, metavar="DIR", help="your copy of VITON-HD, for studio/")
    parser.add_argument("--only", choices=FOLDERS, nargs="+", default=FOLDERS)
    parser.add_argument("--lists", type=Path, default=LISTS, metavar="DIR", help="other sources and splits")
    parser.add_argument("--cache", type=Path, default=Path(".cache/sources"), metavar="DIR")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    args = parser.parse_args(arguments)
    try:
        _rebuild(args)
    except (InputError, ModelError) as error:
        parser.exit(2, f"{error}\n")
    except OSError as error:
        parser.exit(2, f"{error.filename}: {error.strerror}. Check that it is there and can be used.\n")


def _rebuild(args: argparse.Namespace) -> None:
    if args.viton and not (args.viton / "test" / "image").is_dir():
        raise InputError(f"{args.viton}: it has no test/image. Give the folder that holds VITON-HD's splits.")
    sources, room = SourceList(args.lists, args.cache), FittingRoom(args.device)
    record = _record(args.out, {"version": 1, "sources": sources.pins, "models": room.models})
    rebuild = Rebuild(sources, room, args.out, args.viton)
    _save(record, args.out)
    for folder in args.only:
        record["left_out"][folder] = getattr(rebuild, folder)(entries := read_list(args.lists, folder))
        _save(record, args.out)
        reasons = Counter(reason.partition(":")[0] for reason in record["left_out"][folder].values())
        notes = "".join(f"; {count} left out, as {reason}" for reason, count in reasons.items())
        print(f"{folder}: {len(entries) - reasons.total()} of {len(entries)} photos{notes}")


def _record(out: Path, origin: dict[str, Any]) -> dict[str, Any]:
    """An earlier run's, if this one may go on from it. Labels from elsewhere are never mixed or replaced."""
    if (out / RECORD).is_file():
        record = json.loads((out / RECORD).read_bytes())
        if any(record.get(name) != value for name, value in origin.items()):
            raise InputError(f"{out}: it was made from other sources or weights. Choose a new folder for -o.")
        return record
    if any((out / folder).exists() for folder in FOLDERS):
        raise InputError(f"{out}: it holds data that this command did not make. Choose a new folder for -o.")
    return origin | {"left_out": {}}


def _save(record: dict[str, Any], out: Path) -> None:
    write_whole(out / RECORD, json.dumps(record, indent=2).encode() + b"\n")


if __name__ == "__main__":
    main()
