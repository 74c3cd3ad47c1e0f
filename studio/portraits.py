"""Render the example portraits: `python -m studio.portraits -o examples/portraits`."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from pipeline.core.arrays import Array
from pipeline.hair.dye import dyed
from studio.figures.assembly import ScenePart
from studio.figures.cast import CastMember, linear, load_cast
from studio.figures.mesh import Strands
from studio.hair.camera import PortraitCamera
from studio.hair.cuts import Haircut, load_cuts
from studio.hair.layers import render_layers
from studio.hair.salon import style
from studio.hair.sitter import make_sitter
from studio.hair.sitting import between_eyes, cut_out, seat, surfaces
from studio.hair.strands import WIDTH, Hair
from studio.people import JPEG_QUALITY

SITTINGS = {  # the figure in `cast.json`, the cut, and the colours of hair and wall
    "woman-long-hair": ("woman-slim", "beach-waves", "#5a3e2b", "#c3cdd3"),
    "woman-curly-hair": ("woman-curvy", "curly-bob", "#211a17", "#dccfc0"),
    "man-short-hair": ("man-slim", "side-parting", "#1e1b1a", "#d3d5cd"),
    "man-with-beard": ("man-plus-size", "crew-cut", "#54402f", "#cfcac6"),
}
SIZE = (768, 1024)
CAMERA = PortraitCamera((1152, 1536), 2750, 570)
SHADE_SEGMENTS = 120_000  # of the hair, thickened to stand in for all of it when it shades the skin


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the example portraits that are not there yet.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the pictures")
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    cast, cuts = {figure.name: figure for figure in load_cast()}, {cut.id: cut for cut in load_cuts()}
    for name, (figure, cut, colour, wall) in SITTINGS.items():
        path = folder / f"{name}.jpg"
        if not path.exists():
            _portrait(cast[figure], cuts[cut], colour, wall).save(path, quality=JPEG_QUALITY, subsampling=0)
            print(f"Wrote {path}")


def _portrait(figure: CastMember, cut: Haircut, colour: str, wall: str) -> Image.Image:
    parts = seat(replace(figure, shape=figure.shape | {"measure-neck-height-incr": 0.3}))
    sitter = make_sitter(*surfaces(parts))
    hair = style(cut, sitter)
    front, back = (_coloured(layer, colour) for layer in render_layers(hair, sitter, CAMERA))
    body = cut_out(figure, [*parts, _shade(hair, between_eyes(parts), colour)], CAMERA)
    picture = _wall(wall)
    for layer in (back, body, front):
        picture.alpha_composite(layer)
    return picture.convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)


def _coloured(layer: Array, colour: str) -> Image.Image:
    return Image.fromarray(np.dstack([dyed(layer[..., :3], ImageColor.getrgb(colour)), layer[..., 3]]))


def _shade(hair: Hair, origin: Array, colour: str) -> ScenePart:
    solid = np.flatnonzero(hair.width > 0.7 * WIDTH)  # Thickened, fine hairs would speckle the forehead.
    chosen = np.random.default_rng(0).choice(solid, SHADE_SEGMENTS)
    radius = 0.3 * hair.width[solid].mean() * len(solid) / SHADE_SEGMENTS
    points = origin + hair.points[chosen[:, None] + (0, 1)]
    return ScenePart(Strands(points, radius, np.tile(linear(colour), (SHADE_SEGMENTS, 1))), "shade")


def _wall(colour: str) -> Image.Image:
    """Lit a little more from the upper left."""
    down, across = np.indices(CAMERA.size[::-1]) / CAMERA.size[1]
    light = 1.05 - 0.2 * np.hypot(across - 0.15, down - 0.25)[..., None]
    return Image.fromarray(np.rint(light * ImageColor.getrgb(colour)).astype(np.uint8)).convert("RGBA")


if __name__ == "__main__":
    main()
