"""Where the files that ship with the package are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """`weights` or `examples`: inside the package in a wheel, beside it in a checkout."""
    installed = Path(__file__).parent / "shipped"
    return (installed if installed.is_dir() else Path(__file__).parents[1]) / folder
