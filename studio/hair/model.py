"""The one head that every cut is made on, and its landmarks."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from PIL import Image

from pipeline.hair.mesh import FaceFinder
from studio.figures.cast import CastMember, load_cast
from studio.hair.camera import FRAME
from studio.hair.scalp import HAIRLINES, MM
from studio.hair.sitter import Sitter

# Between the sexes, and shaped so that its skull and shoulders lie near the mean of real portraits.
PHENOTYPE = {"gender": 0.6, "african": 0.2, "asian": 0.25, "caucasian": 0.55, "weight": 0.6}
SHAPE = {
    "head-scale-horiz-incr": 0.15,
    "forehead-scale-vert-incr": -0.25,
    "measure-neck-height-incr": 0.7,
    "measure-neck-circ-incr": -0.2,
    "*-ear-wing-incr": -0.2,
    "*-eye-height2-incr": 0.2,
    "breast-point-incr": -0.5,
}
EAR_LOBES = -0.045  # the height down to which the skull's outline runs


def model() -> CastMember:
    figure = load_cast()[0]
    return replace(
        figure,
        phenotype=figure.phenotype | PHENOTYPE,
        shape=SHAPE,
        expression={"mouthSmile*": 0.2},
        skin="#c9a086",
        top=replace(figure.top, colour="#8b9096", neck_drop=0.06),
    )


def landmarks(head: Image.Image, sitter: Sitter) -> dict[str, Any]:
    """The face mesh, the middle of the hairline, and the outline of skull and ears, in pixels of `head`."""
    picture = np.asarray(Image.alpha_composite(Image.new("RGBA", head.size, "grey"), head).convert("RGB"))
    finder = FaceFinder()
    mesh = finder.mesh(picture, finder.boxes(picture)[0])
    assert mesh is not None
    ahead = (0, -0.03, MM * HAIRLINES["round"][0])
    hairline = ahead - np.multiply(*sitter.clearance(np.array(ahead)))
    above_lobes = np.asarray(head)[: round(FRAME.eye_row - EAR_LOBES * FRAME.scale), :, 3] > 127
    outlines = cv2.findContours(above_lobes.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return {
        "mesh": mesh.points.round(1).tolist(),
        "hairline": FRAME.project(hairline[None])[0, :2].round(1).tolist(),
        "skull": cv2.approxPolyDP(max(outlines, key=len), 0.8, closed=True)[:, 0].tolist(),
    }
