"""Runs a command in the test's own process, which saves the seconds that imports take."""

from pipeline.cli import _parser


def fitting_room(*arguments):
    args = _parser().parse_args([*map(str, arguments)])
    args.run(args)
