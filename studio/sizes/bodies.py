"""Adults of every build, and what a tape says of them. Lengths are metres until they are returned."""

from dataclasses import replace

import numpy as np

from pipeline.core.arrays import Array
from pipeline.sizing.measuring import tape_round
from studio.body_model import random_adult
from studio.figures.bodies import RiggedBody
from studio.figures.cast import CastMember, Stance, load_cast
from studio.figures.mesh import Mesh, edges
from studio.figures.poses import standing

BEYOND_THE_BASIS = (
    *("torso-scale-horiz", "torso-scale-depth", "torso-vshape", "hip-scale-horiz", "hip-scale-depth"),
    *("buttocks-volume", "measure-bust-circ", "measure-shoulder-dist", "measure-napetowaist-dist"),
    *("measure-upperleg-height", "measure-lowerleg-height", "measure-upperarm-length"),
)
"""Shapes that `studio.body_model` never varies."""
SPREAD = 0.25
TAPES = {"chest": (0.32, 0.47), "waist": (0.62, 0.74), "hips": (0.92, 1.15)}
"""Shares of the way from the shoulder joints to the hip joints."""
STRAIGHT = Stance(weight=1, sway=0, feet_apart=0.2, turn_degrees=0, head_tilt_degrees=0)


def random_figure(rng: np.random.Generator) -> CastMember:
    """The skin, hair and colours are those of an example person."""
    adult, cast = random_adult(rng), load_cast()
    own = {"gender": float(rng.random() < 0.5), "height": rng.uniform(0.22, 0.5), "proportions": rng.random()}
    own |= {"weight": rng.uniform(0.25, 1.4), "cupsize": rng.uniform(0.4, 0.9)}
    shape = adult.shape | {f"{name}-incr": rng.normal(0, SPREAD) for name in BEYOND_THE_BASIS}
    shape |= {"breast-trans-up": rng.uniform(-0.9, 0)}
    shape["stomach-pregnant-incr"] *= own["gender"]
    stance = Stance(
        weight=int(rng.choice([-1, 1])),
        sway=rng.uniform(0, 0.7),
        feet_apart=rng.uniform(0.18, 0.3),
        turn_degrees=rng.uniform(-12, 12),
        head_tilt_degrees=rng.uniform(-4, 4),
    )
    return replace(cast[rng.integers(len(cast))], phenotype=adult.phenotype | own, shape=shape, stance=stance)


def true_measurements(body: RiggedBody) -> dict[str, float]:
    """Centimetres, of the bare body standing straight."""
    pose = standing(body, STRAIGHT)
    skin = body.skin.moved(pose.skin_points())
    shoulders, hips = (pose.joint(f"{bone}.L")[2] for bone in ("upperarm01", "upperleg01"))
    found = {"height": np.ptp(skin.points[:, 2])}
    for name, shares in TAPES.items():
        heights = shoulders + np.linspace(*shares, 7) * (hips - shoulders)
        girths = [tape_round(ring) for ring in trunk_slices(skin, heights)]
        found[name] = min(girths) if name == "waist" else max(girths)
    found["inseam"] = skin.points[np.abs(body.skin.points[:, 0]) < 1e-3, 2].min() - skin.points[:, 2].min()
    return {name: round(100 * float(value), 1) for name, value in found.items()}


def trunk_slices(skin: Mesh, heights: Array) -> list[Array]:
    """At each height, the `(N, 2)` places where the skin crosses it, without the arms."""
    pairs = edges(skin)[0]
    first, second = skin.points[pairs[(skin.fields["arm"][pairs] < 0.35).all(1)].T]
    slices = []
    for height in heights:
        crossing = (first[:, 2] < height) != (second[:, 2] < height)
        start, step = first[crossing], (second - first)[crossing]
        slices.append((start + step * ((height - start[:, 2]) / step[:, 2])[:, None])[:, :2])
    return slices
