"""Puts one figure together: posed, dressed, shod and groomed."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.space import unit
from studio.figures.bodies import SIDES, build_body
from studio.figures.cast import CastMember, linear
from studio.figures.clothes import dress, uncovered
from studio.figures.face import brows_and_lashes, complexion, eyeball
from studio.figures.grooming import groom
from studio.figures.materials import Material
from studio.figures.mesh import Mesh, Strands, kept, subdivided
from studio.figures.patterns import measure
from studio.figures.poses import RigPose, spread, standing
from studio.figures.shoes import inside_shoe, shoe

GAZE = unit(np.array([0, -1, -0.1]))


@dataclass(frozen=True)
class ScenePart:
    shape: Mesh | Strands
    material: Material


def assemble(figure: CastMember) -> list[ScenePart]:
    rng = np.random.default_rng(figure.seed)
    body = build_body(figure)
    pose, apart = standing(body, figure.stance), spread(body)
    masks = {name: value for name, value in body.skin.fields.items() if name != "weights"}
    skin = Mesh(pose.skin_points(), body.skin.faces, masks)
    skin = subdivided(skin.having(rest=apart.skin_points(), unposed=body.skin.points))
    fit = measure(apart, skin, figure.top, figure.bottoms)
    parts = [ScenePart(garment, "fabric") for garment in dress(fit, skin, rng)]
    above_shoes = inside_shoe(skin.fields["unposed"], body.joints["foot.L"]) < 0.015
    skin = subdivided(kept(skin, uncovered(fit, skin) & above_shoes))
    unposed = skin.moved(skin.fields["unposed"])
    parts.append(ScenePart(skin.having(colour=complexion(figure, body, unposed, rng)), "skin"))
    for side in SIDES:
        pieces, laces = shoe(pose, side, linear(figure.shoes))
        parts += [ScenePart(piece, "canvas") for piece in pieces] + [ScenePart(laces, "canvas")]
    return parts + _head(figure, pose, kept(unposed, unposed.fields["head"] > 0.3), rng)


def _head(figure: CastMember, pose: RigPose, head: Mesh, rng: np.random.Generator) -> list[ScenePart]:
    body = pose.body
    eyes = [eyeball(eye, body.eye_radius, GAZE, linear(figure.iris)) for eye in pose.carry("head", body.eyes)]

    def posed(strands: list[Strands], material: Material) -> list[ScenePart]:
        return [
            ScenePart(replace(part, points=pose.carry("head", part.points)), material) for part in strands
        ]

    hair = posed(groom(figure.hair, body, head, rng), "coils" if figure.hair.style == "coils" else "hair")
    return (
        [ScenePart(eye, "eye") for eye in eyes]
        + hair
        + posed(brows_and_lashes(figure, body, head, rng), "coils")
    )
