"""Render the built-in cuts: `python -m studio.hairstyles -o examples/hairstyles/cuts`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array
from pipeline.hair.lie import measure_lie
from pipeline.hair.mesh import FaceMesh
from pipeline.hair.style import seen_matte
from studio.hair.camera import FRAME
from studio.hair.cuts import Haircut, load_cuts
from studio.hair.layers import render_layers
from studio.hair.model import landmarks, model
from studio.hair.salon import lengths_of, style
from studio.hair.sitter import Sitter, make_sitter
from studio.hair.sitting import cut_out, seat, surfaces
from studio.hair.views import body_depths, mannequin, render_views

VERSION = 1
QUALITIES = {"front": 82, "back": 50, "views": 70}  # of the light; WebP keeps the alpha exactly


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the cuts that are not there yet.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the layers")
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    figure, cuts = model(), load_cuts()
    parts = seat(figure)
    sitter, depths = make_sitter(*surfaces(parts)), body_depths(surfaces(parts))
    if not (folder / "head.png").exists():
        cut_out(figure, parts, FRAME).save(folder / "head.png")
    if not (folder / "mannequin.png").exists():
        Image.fromarray(mannequin(depths)).save(folder / "mannequin.png")
    for cut in cuts:
        _render(cut, sitter, depths, folder)
    with Image.open(folder / "head.png") as head:
        marks = landmarks(head, sitter)
    entries = [_entry(cut, sitter, FaceMesh(np.array(marks["mesh"])), folder) for cut in cuts]
    index = {"version": VERSION, "head": marks, "cuts": entries}
    (folder / "cuts.json").write_text(json.dumps(index) + "\n", encoding="utf-8")


def _render(cut: Haircut, sitter: Sitter, depths: list[Array], folder: Path) -> None:
    missing = {name for name in QUALITIES if not (folder / f"{cut.id}-{name}.webp").exists()}
    pictures = {"views": render_views(cut, sitter, depths)} if "views" in missing else {}
    if missing - {"views"}:
        pictures["front"], pictures["back"] = render_layers(style(cut, sitter), sitter, FRAME)
    for name, picture in pictures.items():
        unfinished = folder / f"{cut.id}-{name}.part"
        Image.fromarray(picture).save(unfinished, "WEBP", quality=QUALITIES[name], exact=True)
        unfinished.replace(unfinished.with_suffix(".webp"))
    print(f"{'Wrote' if missing else 'Kept'} {cut.id}")


def _entry(cut: Haircut, sitter: Sitter, mesh: FaceMesh, folder: Path) -> dict[str, Any]:
    lie = measure_lie(seen_matte(folder / f"{cut.id}-front.webp", folder / f"{cut.id}-back.webp"), mesh)
    return {
        "id": cut.id,
        **cut.label,
        "notes": cut.notes | {"lengths": lengths_of(cut, sitter)},
        "lie": asdict(lie),
    }


if __name__ == "__main__":
    main()
