"""Fits the body to a photo: its build first, and then a smooth bend that takes it to the real outline.

Each step is the mean of a Gaussian process (Rasmussen and Williams 2006), given the gaps to the edges.
"""

import cv2
import numpy as np

from pipeline.body.edges import Edges, find_edges
from pipeline.body.form import Form, posed
from pipeline.body.model import body_model
from pipeline.body.outline import CROTCH, KNEE
from pipeline.body.skeleton import Joints
from pipeline.core.arrays import Array, Labels
from pipeline.core.geometry import ramp
from pipeline.core.space import Camera, blend_moves, dot

SHIFT, SWELL, REACH = 1.3, 0.6, 15.0
"""Centimetres: how far a limb is likely to be off, how much thicker in places, and over what distance."""
LEGS_APART = 25.0
"""Centimetres by which each leg is taken to be further from the other, so that they bend separately."""


def fit_form(joints: Joints, camera: Camera, labels: Labels) -> Form:
    form = posed(body_model().points, joints, camera)
    for build in (1.0, 0.4):
        edges = find_edges(form, labels)
        # The second time, the share of loose clothes that is the person has already been counted.
        edges = edges._replace(gaps=edges.gaps * edges.clings ** (1 if build == 1 else 3))
        if len(edges.gaps):
            form = posed(form.rest + _change(form, edges, build), joints, camera)
    return form


def _change(form: Form, edges: Edges, build: float) -> Array:
    """How the vertices move at rest. `build` is the prior's spread along the basis."""
    model, at = body_model(), edges.vertices
    linear = blend_moves(model.weights, form.moves)[..., :3]
    outward = np.pad(edges.outward, ((0, 0), (0, 1)))
    by_build = build * np.einsum("kni,nji,nj->nk", model.basis[:, at], linear[at], outward)
    wide = _nearness(model.points, at)
    narrow = np.square(np.square(np.square(wide)))
    facing = dot(form.normals[at], outward)
    covariance = (
        by_build @ by_build.T
        + SHIFT**2 * wide[at] * (outward @ outward.T)
        + SWELL**2 * narrow[at] * np.outer(facing, facing)
        + np.diag(edges.errors**2)
    )
    pulls = cv2.solve(covariance, edges.gaps[:, None], flags=cv2.DECOMP_CHOLESKY)[1].astype(np.float32)
    bend = SHIFT**2 * wide @ (pulls * outward).astype(np.float32)
    bend += SWELL**2 * (narrow @ (pulls * facing[:, None]).astype(np.float32)) * form.normals
    # The bones' moves are nearly turns, so their transposes undo them.
    return np.einsum("k,kvi->vi", build * pulls[:, 0] @ by_build, model.basis) + np.einsum(
        "vji,vj->vi", linear, bend
    )


def _nearness(points: Array, chosen: Array) -> Array:
    """`(V, N)`: a Gaussian of each vertex's distance from each chosen one."""
    places = points.astype(np.float32)
    places[:, 0] += np.sign(places[:, 0]) * LEGS_APART * ramp(places[:, 1], CROTCH - 6, KNEE - 15)
    places /= REACH
    halves = dot(places, places) / 2
    return np.exp((places @ places[chosen].T - halves[:, None] - halves[chosen]).clip(-9, 0))
