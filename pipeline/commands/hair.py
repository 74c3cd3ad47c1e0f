"""Find the hairstyles that suit a face, and show them on its photo."""

import argparse
from pathlib import Path

from pipeline.hair.choices import COLOURS, FILTERS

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
    from pipeline.hair.advice_folder import AdviceFolder

    folder = AdviceFolder(args.output, args.portrait)  # It may refuse, so it comes before the slow imports.

    from pipeline.hair.advisor import HairAdvisor

    wishes = {name: getattr(args, name) for name in (*FILTERS, "top", "weights", "colour")}
    advisor = HairAdvisor(args.device, args.gallery)
    portrait = advisor.portrait(args.portrait)
    folder.check_room_for(advisor.choose(portrait, **wishes))
    advice = advisor.advise(portrait, **wishes)
    paths = folder.write(advice)
    print(f"Face shape: {advice.face.shape}")
    for path, found in zip(paths, advice.suggestions, strict=True):
        print(f"{path}: {found.name} ({found.length}). {found.reason}")
    if advice.note:
        print(advice.note)
