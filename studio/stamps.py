"""Render the shoes that stand in for hidden ones: `python -m studio.stamps`."""

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, resize
from pipeline.core.space import unit
from pipeline.paint.raster import interpolated, rasterise
from pipeline.paint.shading import LAMP_REACH, DepthMap, brightness, openness
from pipeline.paint.shoes import ANCHOR, FOLDER, SCALE, SIDE, TURNS
from pipeline.perception.light import Light
from studio.figures.bodies import build_body
from studio.figures.cast import load_cast
from studio.figures.mesh import Mesh, X, Y, Z, normals
from studio.figures.poses import RigPose, about, frame, standing
from studio.figures.shoes import shoe

OVERSAMPLING, BOUNCE, GAMMA = 3, 0.16, 2.2
LOOKING_DOWN = 14
"""Degrees."""
INSIDE = 0.35
"""What faces away from the camera by more than this is the inside of a shoe, where the leg goes."""
CANVAS = np.full(3, 0.62)
LIGHT = Light(np.ones(3), 0.0, 0.0)
TO_APP = np.array([X, -Z, Y]).T
"""From the figures' axes to the app's."""


def shoes(pose: RigPose) -> list[Mesh]:
    """The left one at each of `TURNS`, with the ankle at the origin."""
    parts, _ = shoe(pose, "L", CANVAS)
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    faces = np.vstack([_triangles(part) + start for part, start in zip(parts, starts, strict=False)])
    points = np.vstack([part.points for part in parts]) - pose.joint("foot.L")
    whole = Mesh(points, faces, {"colour": np.vstack([part.fields["colour"] for part in parts])})
    ahead = unit(points[points[:, 1].argmin()] * (1, 1, 0))
    straight = frame(-Y, Z) @ frame(ahead, Z).T
    return [whole.moved(points @ (about(X, LOOKING_DOWN) @ about(Z, turn) @ straight).T) for turn in TURNS]


def rendered(mesh: Mesh) -> Image.Image:
    """RGBA, from the front."""
    points, facing = 100 * mesh.points @ TO_APP, normals(mesh) @ TO_APP
    scene = DepthMap.empty(points, LAMP_REACH).showing(points, mesh.faces)
    light = brightness(facing, openness(points, facing, scene, LIGHT), LIGHT)
    colours = mesh.fields["colour"] * ((light / np.percentile(light, 85) + BOUNCE) / (1 + BOUNCE))[:, None]
    values = np.c_[colours ** (1 / GAMMA), np.ones(len(points))] * (facing[:, 2:] < INSIDE)
    corners = ((points[:, :2] * SCALE + ANCHOR) * OVERSAMPLING)[mesh.faces]
    fragments = rasterise(corners, points[mesh.faces, 2], (SIDE * OVERSAMPLING, SIDE * OVERSAMPLING))
    picture = fragments.picture(interpolated(fragments, corners, values[mesh.faces]).numpy().T)
    premultiplied = (255 * resize(picture, (SIDE, SIDE)).clip(0, 1)).astype(np.uint8)
    return Image.frombytes("RGBa", (SIDE, SIDE), premultiplied.tobytes()).convert("RGBA")


def _triangles(mesh: Mesh) -> Array:
    return np.vstack([mesh.faces[:, [0, last - 1, last]] for last in range(2, mesh.faces.shape[1])])


def main() -> None:
    figure = load_cast()[0]
    pose = standing(build_body(figure), figure.stance)
    for turn, mesh in zip(TURNS, shoes(pose), strict=True):
        rendered(mesh).save(FOLDER / f"shoe-{turn}.png", optimize=True)


if __name__ == "__main__":
    main()
