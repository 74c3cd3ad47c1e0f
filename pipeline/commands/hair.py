"""Find the hairstyles that suit a face, and show them on its photo."""

import argparse
import json
from pathlib import Path
from typing import Any

from pipeline.errors import InputError
from pipeline.hair.choices import COLOURS, FILTERS

ADVICE = "advice.json"
HELP = {"volume": "of your own hair", "hardness": "of your own hair", "worn_by": "whose cuts to show"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("portrait", type=Path, metavar="PORTRAIT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--top", type=int, metavar="K", help="how many (default: the best of each length)")
    parser.add_argument("--gallery", type=Path, metavar="DIR", help="made by the gallery command")
    for name, values in FILTERS.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=str.lower, choices=values, help=HELP.get(name)
        )
    parser.add_argument("--weights", type=float, nargs=6, metavar="K", help="one for each ratio of the face")
    parser.add_argument("--colour", help=f"#rrggbb or one of {', '.join(COLOURS)} (default: your own)")


def run(args: argparse.Namespace) -> None:
    from pipeline.hair.advisor import HairAdvisor
    from pipeline.photos import save_picture
    from pipeline.writing import write_whole

    wishes = {name: getattr(args, name) for name in (*FILTERS, "top", "weights", "colour")}
    advice = HairAdvisor(args.device, args.gallery).advise(args.portrait, **wishes)
    summary = advice.summary()
    entries: list[dict[str, Any]] = summary["suggestions"]
    paths = [args.output / f"{rank}-{entry['id']}.png" for rank, entry in enumerate(entries, 1)]
    if args.portrait.resolve() in [path.resolve() for path in paths]:
        raise InputError(f"{args.portrait.name}: a result would overwrite it. Choose another folder for -o.")
    for path, entry, found in zip(paths, entries, advice.suggestions, strict=True):
        save_picture(found.overlay.on(found.photo), path)  # `image` would keep every picture in memory.
        entry["image"] = path.name
    write_whole(args.output / ADVICE, f"{json.dumps(summary, indent=2)}\n".encode())
    print(f"Face shape: {advice.face.shape}")
    for path, found in zip(paths, advice.suggestions, strict=True):
        print(f"{path}: {found.name} ({found.length}). {found.reason}")
    if advice.note:
        print(advice.note)
