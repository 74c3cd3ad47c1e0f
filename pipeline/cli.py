"""The `fitting-room` command."""

import argparse
import importlib
import io
import pkgutil
import sys
from typing import NoReturn

from pipeline import commands
from pipeline.crashes import divert_native_logs
from pipeline.errors import explanation


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may be in any script, whatever the locale.
    try:
        divert_native_logs()
        _check_device(args)
        args.run(args)
    except Exception as error:
        if (message := explanation(error)) is None:
            raise
        _fail(message)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="fitting-room", description="Try on outfits and hairstyles, from ordinary photos.")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")

    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        command = choices.add_parser(found.name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
        command.set_defaults(run=module.run)
    return parser


def _check_device(args: argparse.Namespace) -> None:
    """With Ray, the GPUs that count are the cluster's."""
    if args.device == "cuda" and not getattr(args, "ray", None):
        from pipeline.core.tensors import choose_device

        choose_device(args.device)


def _fail(message: str) -> NoReturn:
    print("fitting-room:", *message.split(), file=sys.stderr)
    raise SystemExit(2)
