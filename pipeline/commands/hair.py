"""Find the hairstyles that suit a face, and show them on its photo."""

import argparse
from pathlib import Path

from pipeline.errors import InputError
from pipeline.hair.choices import COLOURS, CORRECTIONS, FILTERS

HELP = {
    "volume": "of your own hair",
    "hardness": "of your own hair",
    "worn_by": "whose cuts to show; anyone shows all (default: cuts for anyone, and those near yours)",
} | dict.fromkeys(CORRECTIONS, "of your own hair, if it was misread")
RECOLOURED = "recoloured.png"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("portrait", type=Path, metavar="PORTRAIT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--top", type=int, metavar="K", help="how many (default: the best of each length)")
    parser.add_argument("--gallery", type=Path, metavar="DIR", help="made by the gallery command")
    for name, values in (FILTERS | CORRECTIONS).items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=str.lower, choices=values, help=HELP.get(name)
        )
    parser.add_argument("--weights", type=float, nargs=6, metavar="K", help="one for each ratio of the face")
    parser.add_argument("--colour", help=f"#rrggbb or one of {', '.join(COLOURS)} (default: your own)")
    parser.add_argument("--highlights", metavar="COLOUR", help="streaks of this colour")
    parser.add_argument(
        "--card", nargs="?", const="pdf", type=str.lower, choices=("pdf", "png"),
        help="also write a card for the hairdresser with each cut (default format: pdf)",
    )  # fmt: skip
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--cut", metavar="NAME", help="show this cut instead of advice")
    instead.add_argument("--reference", type=Path, metavar="PHOTO", help="show the cut in this photo instead")
    instead.add_argument("--recolour", action="store_true", help=f"only colour your own cut, as {RECOLOURED}")


def run(args: argparse.Namespace) -> None:
    if args.recolour:
        _recolour(args)
    else:
        _advise(args)


def _advise(args: argparse.Namespace) -> None:
    from pipeline.hair.advice_folder import AdviceFolder

    # It may refuse, so it comes before the slow imports.
    folder = AdviceFolder(args.output, filter(None, (args.portrait, args.reference)), args.card)

    from pipeline.hair.advisor import HairAdvisor
    from pipeline.hair.card import encode_card

    wishes = {
        name: getattr(args, name)
        for name in (*FILTERS, *CORRECTIONS, "top", "weights", "colour", "highlights")
    }
    advisor = HairAdvisor(args.device, args.gallery)
    cut = advisor.style_from(args.reference) if args.reference else args.cut
    portrait = advisor.portrait(args.portrait)
    folder.check_room_for(advisor.choose(portrait, cut, **wishes))
    advice = advisor.advise(portrait, cut=cut, **wishes)
    paths = folder.write(
        advice, lambda match: encode_card(advisor.card(portrait, match.style, **wishes), f".{args.card}")
    )
    print(f"Face shape: {advice.face.shape_name}")
    print(
        f"Your hair: {advice.face.own}. Correct it with --own-length, --own-texture, --volume or --hairline."
    )
    for path, found in zip(paths, advice.suggestions, strict=True):
        print(f"{path}: {found.name} ({found.length}). {found.reason} {found.prospect}")
    if advice.note:
        print(advice.note)


def _recolour(args: argparse.Namespace) -> None:
    from pipeline.output_folder import OutputFolder

    if args.colour is None and args.highlights is None:
        raise InputError("--recolour has no colour to use. Add --colour, --highlights or both.")
    if args.card:
        raise InputError("A card shows a cut, and --recolour keeps yours. Leave out one of the two.")
    folder = OutputFolder(args.output, [args.portrait])
    folder.check(RECOLOURED)

    from pipeline.hair.advisor import HairAdvisor

    folder.save_picture(
        RECOLOURED, HairAdvisor(args.device).recolour(args.portrait, args.colour, args.highlights)
    )
    print(args.output / RECOLOURED)
