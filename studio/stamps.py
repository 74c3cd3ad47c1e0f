"""Render the hand and the shoes that stand in for hidden ones: `python -m studio.stamps`."""

import numpy as np
from PIL import Image

from pipeline.arrays import resize
from pipeline.perception.extremities import ANCHOR, FOLDER, SCALE, SIDE, TURNS
from studio.draping.light import sky_over
from studio.draping.raster import interpolated, rasterise
from studio.figures.bodies import build_body
from studio.figures.cast import load_cast
from studio.figures.mesh import Array, Mesh, X, Y, Z, kept, normals, ramp, subdivided, unit
from studio.figures.poses import Pose, about, frame, standing
from studio.figures.shoes import shoe

OVERSAMPLING, BOUNCE, GAMMA = 3, 0.16, 2.2
HAND_TURN, LOOKING_DOWN = 38, 14
"""Degrees."""
INSIDE = 0.35
"""What faces away from the camera by more than this is the inside of a shoe, where the leg goes."""
CANVAS = np.full(3, 0.62)
MIDDLE_GREY = 0.45
"""The hand's linear colour, which leaves room for its highlights."""


def hand(pose: Pose) -> Mesh:
    """The left one, hanging straight down from the origin with its back turned a little to the camera."""
    body, wrist = pose.body, pose.joint("wrist.L")
    skin = Mesh(pose.skin_points() - wrist, body.skin.faces, {"nails": body.skin.fields["fingernails"]})
    skin = kept(skin, (body.skin.fields["forearm"] > 0.5) & (np.linalg.norm(skin.points, axis=1) < 0.22))
    along = pose.joint("finger3-1.L") - wrist
    skin = subdivided(skin.moved(skin.points @ (about(Z, -HAND_TURN) @ frame(-Z, X) @ frame(along, X).T).T))
    colour = MIDDLE_GREY * (1 + 0.25 * skin.fields["nails"][:, None]) * np.ones(3)
    return skin.having(colour=colour, alpha=ramp(skin.points[:, 2], 0.025, -0.005))


def shoes(pose: Pose) -> list[Mesh]:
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
    """RGBA, from the front under an open sky."""
    mesh = Mesh(mesh.points.astype(np.float32), _triangles(mesh), mesh.fields)
    facing, ones = normals(mesh).astype(np.float32), np.ones(len(mesh.points), np.float32)
    sky = sky_over(mesh.having(normal=facing, keep=ones, lead=0 * ones))
    glow = np.exp(0.7 * sky.directions[:, 2] - 0.6 * sky.directions[:, 1])
    light = (sky.seen * (facing @ sky.directions.T).clip(0)) @ glow
    colours = mesh.fields["colour"] * ((light / np.percentile(light, 85) + BOUNCE) / (1 + BOUNCE))[:, None]
    alpha = mesh.fields.get("alpha", ones) * (facing[:, 1] < INSIDE)
    places = np.c_[(mesh.points[:, ::2] * (100, -100) * SCALE + ANCHOR) * OVERSAMPLING, mesh.points[:, 1]]
    places, side = places.astype(np.float32), SIDE * OVERSAMPLING
    numbers = rasterise(places, ones, mesh.faces, side, side)[1]
    picture = np.zeros((side, side, 4), np.float32)
    picture[numbers >= 0] = interpolated(
        np.c_[colours ** (1 / GAMMA), ones] * alpha[:, None], places, mesh.faces, numbers
    )
    premultiplied = (255 * resize(picture, (SIDE, SIDE)).clip(0, 1)).astype(np.uint8)
    return Image.frombytes("RGBa", (SIDE, SIDE), premultiplied.tobytes()).convert("RGBA")


def _triangles(mesh: Mesh) -> Array:
    return np.vstack([mesh.faces[:, [0, last - 1, last]] for last in range(2, mesh.faces.shape[1])])


def main() -> None:
    figure = load_cast()[0]
    pose = standing(build_body(figure), figure.stance)
    rendered(hand(pose)).save(FOLDER / "hand.png", optimize=True)
    for turn, mesh in zip(TURNS, shoes(pose), strict=True):
        rendered(mesh).save(FOLDER / f"shoe-{turn}.png", optimize=True)


if __name__ == "__main__":
    main()
