"""Measure the models on a data set, or score a folder of results."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.errors import InputError, ModelError

NEEDS = {
    "parser": ("people",),
    "garments": ("garments",),
    "street": ("people", "garments"),
    "swaps": ("studio/swaps",),
    "fidelity": ("studio/swaps", "studio/real"),
    "styles": ("people", "garments"),
    "distances": ("people", "garments"),
    "hair": ("portraits",),
    "pairs": ("studio/pairs",),
    "networks": ("studio/swaps", "studio/real"),
    "viton": ("test/image", "test/cloth"),
}
"""The folders of the data that each part reads."""
PICTURES = {
    "street": ("street-[0-9]*.jpg",),
    "swaps": ("swaps.jpg", "swaps/*.png"),
    "fidelity": ("swaps/*.png",),
    "styles": ("tucks.jpg", "fronts.jpg"),
    "hair": ("hair-[0-9]*.jpg",),
    "pairs": ("pairs-[0-9]*.jpg", "redressed-[0-9]*.jpg"),
    "viton": ("paired/*.png", "unpaired/*.png"),
}
"""What each part writes, unless it only scores --results."""
CIRCULAR = (
    "this data's model labels were made by the project's own models, so agreement with garment masks and "
    "portrait labels says nothing of accuracy"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    against = parser.add_mutually_exclusive_group(required=True)
    against.add_argument("--data", type=Path, metavar="DIR", help="the project's data, or VITON-HD's layout")
    against.add_argument("--real", type=Path, metavar="DIR", help="real photos to compare --results with")
    parser.add_argument("--results", type=Path, metavar="DIR", help="score these pictures, and make none")
    parser.add_argument("-o", "--out", type=Path, default=Path(".cache/evaluation"), metavar="DIR")
    parser.add_argument("--only", choices=NEEDS, nargs="+", metavar="PART", help=f"of {', '.join(NEEDS)}")
    parser.add_argument("--limit", type=int, metavar="N", help="a quick trial, on N photos of each kind")
    parser.add_argument("--fid", action="store_true", help="add standard Inception FID and KID")
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> None:
    from pipeline.output_folder import OutputFolder

    _check(args)
    if args.results and args.data and (args.data / "test" / "image").is_dir():
        args.data, args.real = None, args.data / "test" / "image"
    parts, out = _parts(args), OutputFolder(args.out)
    out.check("figures.json", "figures.md")
    for part in () if args.results else parts:
        out.check_matching(*PICTURES.get(part, ()))
    try:
        from pipeline.research.evaluation import Evaluation
    except ModuleNotFoundError as error:
        raise ModelError(
            f'Evaluation needs {error.name}. In a clone, run pip install ".[research]".'
        ) from error
    from pipeline.core.tensors import choose_device
    from pipeline.research.distances import Judge
    from pipeline.research.excerpt import copy_excerpt
    from pipeline.research.report import write_report

    judge, figures = Judge(choose_device(args.device), args.fid), {}
    about = _about(args, parts) | {"device": judge.device.type, "feature_networks": judge.names}
    if args.fid:
        judge.networks  # noqa: B018  # Missing weights are reported before the long parts, not after.
    with TemporaryDirectory() as scratch:
        data = args.data or Path(scratch)
        if args.limit and "viton" not in parts:
            copy_excerpt(data, args.limit, data := Path(scratch))
        evaluation = Evaluation(data, out, judge, args.seed, args.results, args.real, args.limit)
        for part in parts:
            figures[part] = getattr(evaluation, part)()
            report = write_report(out, "figures", about, figures)  # A later failure loses nothing.
    print(report)


def _check(args: argparse.Namespace) -> None:
    for folder in (args.data, args.real, args.results):
        if folder and not folder.is_dir():
            raise InputError(f"{folder}: there is no such folder. Check the path.")
    if args.real and not args.results:
        raise InputError("--real is what --results is compared with. Give both.")
    if args.limit is not None and args.limit < 2:
        raise InputError(f"--limit {args.limit} is too few photos to compare. Give 2 or more.")
    if args.seed < 0:
        raise InputError(f"--seed {args.seed} is negative. Give 0 or more.")


def _parts(args: argparse.Namespace) -> list[str]:
    """Those asked for, or else all that these inputs allow."""
    offered = ["distances"] if args.real else ["fidelity"] if args.results else list(NEEDS)
    if unfit := [part for part in args.only or () if part not in offered]:
        raise InputError(f"{unfit[0]} cannot be measured on these --results. Leave out --only.")
    if args.real:
        return offered
    lacking = {
        part: folder for part in offered for folder in NEEDS[part] if not (args.data / folder).is_dir()
    }
    parts = list(dict.fromkeys(args.only or [part for part in offered if part not in lacking] or offered))
    if unfit := [part for part in parts if part in lacking]:
        raise InputError(
            f"{args.data}: {unfit[0]} needs a folder {lacking[unfit[0]]} in it. See docs/research.md for the "
            "layouts, and for the command that rebuilds the data."
        )
    return parts


def _about(args: argparse.Namespace, parts: list[str]) -> dict[str, object]:
    from pipeline.networks.weights import model_versions
    from pipeline.research.data import RECORD
    from pipeline.research.report import versions

    everything = args.data and not (args.only or args.results or "viton" in parts)
    return {
        "seed": args.seed,
        "limit": args.limit,
        "skipped_for_lack_of_data": [part for part in NEEDS if everything and part not in [*parts, "viton"]],
        "caution": CIRCULAR if args.data and (args.data / RECORD).is_file() else None,
        "models": None if args.results else model_versions(),
        "versions": versions(),
    }
