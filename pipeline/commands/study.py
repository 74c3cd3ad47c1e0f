"""Make the stimuli and answer sheet of a user study, or score filled sheets."""

import argparse
from pathlib import Path

from pipeline.errors import InputError
from pipeline.hair.choices import WORN_BY

STUDIES = {
    "identity": ("is it the same garment in both pictures?", 22),
    "style": ("which style is this outfit worn in?", 22),
    "hair": ("which three of ten hairstyles suit best?", 9),
}
"""What each asks, and how many questions its paper had."""
MOST_QUESTIONS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, dest="kind")
    for kind, (asks, count) in STUDIES.items():
        study = kinds.add_parser(kind, help=asks, description=asks)
        study.add_argument("-o", "--out", type=Path, required=True, metavar="DIR", help="a new folder")
        study.add_argument("--questions", type=int, default=count, metavar="N", help=f"default: {count}")
        study.add_argument("--seed", type=int, default=0)
        study.add_argument("--device", choices=("auto", "cpu", "cuda"), default=argparse.SUPPRESS)
        if kind == "hair":
            study.add_argument("--portraits", type=Path, metavar="DIR", help="default: the built-in ones")
            study.add_argument("--gallery", type=Path, metavar="DIR")
            study.add_argument("--worn-by", choices=WORN_BY)
        else:
            study.add_argument("--examples", type=Path, metavar="DIR", help="your own people/ and garments/")
    scoring = kinds.add_parser("score", help="score filled answer sheets")
    scoring.add_argument("study", type=Path, metavar="DIR", help="the study's folder")
    scoring.add_argument("sheets", type=Path, nargs="+", metavar="SHEET", help="one for each respondent")


def run(args: argparse.Namespace) -> None:
    if args.kind == "score":
        print(_score(args.study, args.sheets))
        return
    if not 1 <= args.questions <= MOST_QUESTIONS or args.seed < 0:
        raise InputError(f"--questions must be from 1 to {MOST_QUESTIONS}, and --seed 0 or more.")
    if (args.out / "key.json").exists():
        raise InputError(
            f"{args.out}: it holds a study, whose key would be lost. Choose a new folder for -o."
        )
    (_hair if args.kind == "hair" else _outfits)(args)
    print(f"Hand out {args.out / 'respondents'}, and keep {args.out / 'key.json'} to yourself.")


def _outfits(args: argparse.Namespace) -> None:
    from numpy.random import default_rng

    from pipeline.examples import find_examples
    from pipeline.research.study.kit import kit_folder, write_kit
    from pipeline.research.study.outfits import OutfitStudies
    from pipeline.room import FittingRoom

    photos = find_examples(args.examples)
    out = kit_folder(args.out, [example.path for example in (*photos.people, *photos.garments)])
    room = FittingRoom(args.device)
    studies = OutfitStudies(room, photos, default_rng(args.seed))
    examples = studies.style_examples() if args.kind == "style" else ()
    write_kit(out, args.kind, getattr(studies, args.kind)(args.questions), examples, args.seed, room.models)


def _hair(args: argparse.Namespace) -> None:
    from numpy.random import default_rng

    from pipeline.folders import shipped
    from pipeline.hair.advisor import HairAdvisor
    from pipeline.networks.weights import model_versions
    from pipeline.research.study.hairstyles import hair_sets
    from pipeline.research.study.kit import kit_folder, write_kit
    from pipeline.research.viton import photos_in

    folder = args.portraits or shipped("examples") / "portraits"
    if not (portraits := list(photos_in(folder).values())):
        raise InputError(f"{folder}: there are no portraits in it. Check the path.")
    out = kit_folder(args.out, portraits)
    advisor = HairAdvisor(args.device, args.gallery)
    sets = hair_sets(advisor, portraits, args.questions, args.worn_by, default_rng(args.seed))
    write_kit(out, "hair", sets, (), args.seed, model_versions())


def _score(study: Path, paths: list[Path]) -> str:
    from pipeline.output_folder import OutputFolder
    from pipeline.research.report import versions, write_report
    from pipeline.research.study.answers import read_answers
    from pipeline.research.study.key import read_key
    from pipeline.research.study.scoring import score

    key = read_key(study)
    out = OutputFolder(study, paths)
    out.check("scores.json", "scores.md")
    sheets = [read_answers(path, key) for path in {path.resolve(): path for path in paths}.values()]
    about = {
        "study": key.name,
        "respondents": len(sheets),
        "left_blank": sum(len(key.questions) - len(answers) for answers in sheets),
        "seed": key.seed,
        "models": key.models,
        "versions": versions(),
    }
    return write_report(out, "scores", about, {key.kind: score(key, sheets)})
