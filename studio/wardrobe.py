"""Render the built-in garments, as product photos, from `flats/wardrobe.json`."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from pipeline.paint.sprites import blend
from studio.flats.pattern import Cut, Material
from studio.flats.prints import swatch
from studio.flats.render import Finish, Flat, render

SIZE = (900, 1100)
SWATCH_PIXELS = 720
BACKDROP = 238


def designs() -> dict[str, dict[str, Any]]:
    return json.loads((Path(__file__).parent / "flats" / "wardrobe.json").read_bytes())


def product_photo(name: str) -> Flat:
    design, rng = designs()[name], np.random.default_rng(list(name.encode()))

    def woven(pattern: str, *colours: str) -> np.ndarray:
        inks = np.array([ImageColor.getrgb(colour) for colour in colours], float)
        return swatch(pattern, inks, SWATCH_PIXELS, rng, design["repeats"])

    main = woven(design["print"], *design["colours"])
    ground = woven("plain", *design["colours"][:1] * 3)
    fabrics: dict[Material, np.ndarray] = {
        "main": main,
        "sleeve": ground if design["print"] == "sunset" else main,
        "inside": (0.45 * ground + 0.3 * main).astype(np.uint8),
        "label": woven("plain", *["#ece7dc"] * 3),
        "trim": woven("plain", *[design["trim"]] * 3) if "trim" in design else main,
        "button": woven("plain", *[design.get("button", "#e8e2d4")] * 3),
    }
    flat = render(Cut(**design["cut"]), Finish(fabrics, wrinkles=0.45, roundness=0.1, crumple=0.2), SIZE, rng)
    return Flat(
        blend(np.full_like(flat.picture, BACKDROP), flat.picture, flat.alpha),
        flat.alpha,
        flat.parts,
        flat.points,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--out", type=Path, default=Path("examples/garments"))
    out = parser.parse_args().out
    for name, design in designs().items():
        folder = out / design["cut"]["category"]
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(product_photo(name).picture).save(folder / f"{name}.jpg", quality=90)


if __name__ == "__main__":
    main()
