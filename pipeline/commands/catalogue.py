"""Dress a folder of people in a table of garments, styled by rule."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from pipeline.errors import InputError

STEPS = 20
"""How many lines of progress go to a log."""
INTERRUPTED = 130


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", type=Path, metavar="CSV", help="CSV or xlsx with sku and image, or a shop's export"
    )
    parser.add_argument("--people", type=Path, metavar="DIR", help="a folder of photos of people")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR")
    parser.add_argument("--rules", type=Path, metavar="FILE.toml")
    parser.add_argument(
        "--dry-run", action="store_true", help="only say which rule each row gets, and what is wrong"
    )
    parser.add_argument("--format", choices=("png", "jpg", "webp"), default="png")
    parser.add_argument("--ray", metavar="ADDRESS", help="a Ray cluster, or local to start one")


def run(args: argparse.Namespace) -> None:
    if not args.dry_run and not (args.people and args.output):
        raise InputError("A catalogue needs --people DIR and -o DIR, unless it is a --dry-run.")
    from pipeline.catalogue.reports import failures
    from pipeline.catalogue.run import LOOKBOOK, dry_run, run_catalogue

    if args.dry_run:
        outcomes = dry_run(args.table, args.rules, device=args.device)
        for one in outcomes:
            if one.status == "planned":
                print(f"Row {one.row} ({one.sku}): {one.rule or 'no rule'}")
    else:
        options = {"device": args.device, "ray": args.ray, "suffix": f".{args.format}"}
        try:
            outcomes = run_catalogue(
                args.table, args.people, args.output, args.rules, progress=_show, **options
            )
        except KeyboardInterrupt:
            print("\nStopped. Run the same command to carry on.", file=sys.stderr)
            raise SystemExit(INTERRUPTED) from None
        counts = Counter(one.status for one in outcomes)
        summary = ", ".join(f"{counts[status]} {status}" for status in ("made", "unchanged", "failed"))
        print(f"{summary}. Open {args.output / LOOKBOOK}")
    for note in dict.fromkeys(one.message for one in outcomes if one.message and one.status != "failed"):
        print(f"{args.table.name}: {note}", file=sys.stderr)
    if lines := failures(outcomes):
        print(*(f"{args.table.name}: {line}" for line in lines), sep="\n", file=sys.stderr)
        raise SystemExit(1)


def _show(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done}/{total} pictures", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done and done * STEPS // total > (done - 1) * STEPS // total:
        print(f"{done}/{total} pictures", file=sys.stderr)
