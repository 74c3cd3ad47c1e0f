"""The `fitting-room` command."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from typing import NoReturn

from pipeline import commands
from pipeline.errors import InputError, ModelError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    _silence_native_logs()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may be in any script, whatever the locale.
    try:
        args.run(args)
    except (InputError, ModelError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}. Choose another path." if error.filename else str(error))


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


def _silence_native_logs() -> None:
    """MediaPipe's C++ writes notices straight to descriptor 2, whatever its settings. Python keeps a copy."""
    sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _fail(message: str) -> NoReturn:
    print("fitting-room:", *message.split(), file=sys.stderr)
    raise SystemExit(2)
