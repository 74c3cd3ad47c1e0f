"""Figures as JSON and as Markdown, with what it takes to get them again."""

import json
import math
import platform
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from numbers import Integral
from typing import Any

from pipeline.output_folder import OutputFolder

Figures = dict[str, float]
Table = dict[str, Figures]

VERSION = 1
DIGITS = 4
"""After the point, or significant ones in a figure under 1."""
PACKAGES = (
    "fitting-room", "torch", "torchvision", "torchmetrics", "torch-fidelity", "transformers", "mediapipe",
    "opencv-contrib-python", "numpy", "scipy", "pillow",
)  # fmt: skip


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


def write_report(
    out: OutputFolder, stem: str, about: Mapping[str, Any], parts: Mapping[str, Figures | Table]
) -> str:
    """Write `stem.json` and `stem.md`, and return the Markdown."""
    figures = _plain(parts)
    facts = {name: {"value": _in_words(value)} for name, value in about.items() if value not in (None, [])}
    sections = [f"## {name}\n\n{markdown_table(part)}" for name, part in figures.items() if part]
    text = "\n\n".join([*sections, f"## Run\n\n{markdown_table(facts)}"]) + "\n"
    data = json.dumps({"version": VERSION, **about, **figures}, indent=2)
    out.write(f"{stem}.json", f"{data}\n".encode())
    out.write(f"{stem}.md", text.encode())
    return text


def markdown_table(part: Mapping[str, Any]) -> str:
    table = {name: row if isinstance(row, Mapping) else {"figure": row} for name, row in part.items()}
    columns = list(dict.fromkeys(column for row in sorted(table.values(), key=len)[::-1] for column in row))
    lines = [["", *columns], ["---"] * (1 + len(columns))]
    lines += [[name, *(row.get(column) for column in columns)] for name, row in table.items()]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: object) -> str:
    text = "" if value is None else " ".join(str(value).split())
    return "".join(f"\\{letter}" if letter in "\\|<[" else letter for letter in text)


def _in_words(value: object) -> object:
    if isinstance(value, Mapping):
        return "; ".join(f"{name} {item}" for name, item in value.items())
    return "; ".join(value) if isinstance(value, list) else value


def _plain(value: Any) -> Any:
    """Python's own numbers, rounded. JSON has no NaN, so what could not be measured is null."""
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, Integral):
        return int(value)
    if not math.isfinite(value):
        return None
    return float(f"{value:.{DIGITS}g}") if abs(value) < 1 else round(float(value), DIGITS)
