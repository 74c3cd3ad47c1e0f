"""Render the built-in cuts: `python -m studio.hairstyles -o examples/hairstyles/cuts`."""

import argparse
import json
from pathlib import Path

from PIL import Image

from studio.hair.camera import FRAME
from studio.hair.cuts import Haircut, load_cuts
from studio.hair.layers import render_layers
from studio.hair.model import landmarks, model
from studio.hair.salon import style
from studio.hair.sitter import Sitter, make_sitter
from studio.hair.sitting import cut_out, seat, surfaces

VERSION = 1
QUALITIES = {"front": 82, "back": 50}  # of the light; WebP keeps the alpha exactly


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the cuts that are not there yet.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the layers")
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    figure, cuts = model(), load_cuts()
    parts = seat(figure)
    sitter = make_sitter(*surfaces(parts))
    if not (folder / "head.png").exists():
        cut_out(figure, parts, FRAME).save(folder / "head.png")
    for cut in cuts:
        _render(cut, sitter, folder)
    with Image.open(folder / "head.png") as head:
        index = {"version": VERSION, "head": landmarks(head, sitter)}
    index["cuts"] = [{"id": cut.id, **cut.label} for cut in cuts]
    (folder / "cuts.json").write_text(json.dumps(index) + "\n", encoding="utf-8")


def _render(cut: Haircut, sitter: Sitter, folder: Path) -> None:
    paths = [folder / f"{cut.id}-{name}.webp" for name in QUALITIES]
    if all(path.exists() for path in paths):
        print(f"Kept {cut.id}")
        return
    layers = render_layers(style(cut, sitter), sitter, FRAME)
    for path, layer, quality in zip(paths, layers, QUALITIES.values(), strict=True):
        unfinished = path.with_suffix(".part")
        Image.fromarray(layer).save(unfinished, "WEBP", quality=quality, exact=True)
        unfinished.replace(path)
    print(f"Wrote {cut.id}")


if __name__ == "__main__":
    main()
