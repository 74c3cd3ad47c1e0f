"""Photographs a scene: albedo, shading and labels, with fine creases where the cloth is squeezed."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from pipeline.arrays import resize
from pipeline.perception.labels import CLOTHES, any_of
from studio.draping.light import Sky, lit
from studio.draping.raster import interpolated, rasterise
from studio.draping.scene import CREASE_WAYS, GAMMA, Scene
from studio.figures.mesh import Array, Y, Z, unit
from studio.figures.poses import about

SIZE, OVERSAMPLING = (448, 672), 2
BOUNCE = (0.05, 0.14)
"""Light that reaches even the deepest fold."""
EDGE_ON = -0.3
"""The cosine to the camera below which it sees the inside of a surface."""
CREASE_DEPTH = (1.0, 2.4)
CREASE_TEXELS = (320, 650)
"""To a metre."""
WANDER = 0.022
"""How far creases curve from their course."""


@dataclass(frozen=True)
class Camera:
    """`axes` are right, down and forwards. `scale` and `shift` frame the person."""

    degrees: float
    place: Array
    axes: Array
    scale: float = 1.0
    shift: tuple[float, float] = (0, 0)

    def project(self, points: Array) -> Array:
        """(N, 3): x and y in the picture, and depth in metres."""
        local = (points - self.place) @ self.axes.T
        return np.c_[local[:, :2] / local[:, 2:] * self.scale + self.shift, local[:, 2]]


@dataclass(frozen=True)
class Shot:
    camera: Camera
    photo: Array
    albedo: Array
    shading: Array
    labels: Array
    places: Array
    """Each vertex's x, y and depth, less its layer's lead."""
    depths: Array


def aim(points: Array, degrees: float, rng: np.random.Generator) -> Camera:
    """From `degrees` round to the wearer's left, with the person filling the height."""
    place = about(Z, degrees) @ -Y * rng.uniform(2.6, 5) + rng.uniform(0.95, 1.5) * Z
    forwards = unit(0.95 * Z - place)
    right = unit(np.cross(forwards, Z))
    axes = np.array([right, np.cross(forwards, right), forwards])
    seen = Camera(degrees, place, axes).project(points[::7])[:, :2]
    scale = float(rng.uniform(0.93, 0.97) * (SIZE / np.ptp(seen, axis=0)).min())
    return Camera(degrees, place, axes, scale, tuple((SIZE - scale * (seen.min(0) + seen.max(0))) / 2))


def shoot(scene: Scene, sky: Sky, camera: Camera, rng: np.random.Generator) -> Shot:
    mesh, fields = scene.mesh, scene.mesh.fields
    places = camera.project(mesh.points).astype(np.float32)
    places[:, 2] -= fields["lead"]
    large = places.copy()
    large[:, :2] = (places[:, :2] + 0.5) * OVERSAMPLING - 0.5
    depths, numbers = rasterise(large, fields["keep"], mesh.faces, *(OVERSAMPLING * side for side in SIZE))
    inside = np.einsum("nk,nk->n", unit(camera.place - mesh.points), fields["normal"]) < EDGE_ON
    facing = np.where(inside[:, None], -fields["normal"], fields["normal"])
    light = lit(mesh, facing, sky, camera.degrees, rng)
    level = np.einsum("nk,nk->n", light, facing)
    slopes = np.einsum("nwk,nk->nw", fields["crease"].reshape(len(light), -1, 3), light)
    values = np.c_[fields["colour"], fields["texel"], fields["pattern"], level, slopes]
    found = interpolated(values, large, mesh.faces, numbers)
    albedo = found[:, :3] * _looked_up(scene.atlas, found[:, 3:5])
    shading = _shading(found[:, 5:7], found[:, 7], found[:, 8:], rng)
    covered, middle = np.flatnonzero(numbers >= 0), (slice(OVERSAMPLING // 2, None, OVERSAMPLING),) * 2
    of_triangles = np.r_[fields["label"][mesh.faces[:, 0]], 0].astype(np.uint8)
    shading /= np.median(shading[::9][any_of(of_triangles[numbers.flat[covered[::9]]], *CLOTHES).ravel()])
    backdrop = rng.uniform(150, 250) * rng.uniform(0.94, 1, 3)
    small = _spread(albedo, covered, backdrop), _spread(shading[:, None], covered, np.ones(1))
    photo = (small[0] * small[1][..., None] + 0.5).clip(0, 255).astype(np.uint8)
    labels = of_triangles[numbers[middle]]
    return Shot(camera, photo, (small[0] + 0.5).astype(np.uint8), small[1], labels, places, depths[middle])


def _spread(values: Array, covered: Array, elsewhere: Array) -> Array:
    """A picture of the final size, from the values of the oversampled pixels that are covered."""
    planes = []
    for channel, rest in zip(values.T, elsewhere, strict=True):
        plane = np.full((OVERSAMPLING * SIZE[1], OVERSAMPLING * SIZE[0]), rest, np.float32)
        plane.reshape(-1)[covered] = channel
        planes.append(resize(plane, SIZE))
    return cv2.merge(planes)


def _looked_up(texture: Array, places: Array) -> Array:
    """(N, channels) of a texture that repeats. OpenCV takes no map longer than 32,767."""
    padded = np.pad(places.astype(np.float32), ((0, -len(places) % 1024), (0, 0))).reshape(-1, 1024, 2)
    found = cv2.remap(texture, padded, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)  # type: ignore[call-overload]
    return found.reshape(padded.size // 2, -1)[: len(places)]


def _shading(pattern: Array, level: Array, slopes: Array, rng: np.random.Generator) -> Array:
    """A factor on sRGB values. A crease tilts the normal along the way in which the cloth is squeezed."""
    texels, tilt = rng.uniform(*CREASE_TEXELS), np.zeros_like(level)
    pattern = pattern + WANDER * np.sin(pattern @ rng.normal(0, 16, (2, 2)).astype(np.float32))
    for (x, y), slope in zip(CREASE_WAYS, slopes.T, strict=True):
        places = pattern @ (np.array([[x, -y], [y, x]]) * texels).astype(np.float32)
        tilt += slope * _looked_up(_ridges(), (places + rng.uniform(0, 512, 2).astype(np.float32)))[:, 0]
    light = np.maximum(level + rng.uniform(*CREASE_DEPTH) * tilt, 0.4 * level)
    return (light + rng.uniform(*BOUNCE)) ** (1 / GAMMA)


@cache
def _ridges(side: int = 512) -> Array:
    """A tile of the slope, along x, of sharp ridges that run along y and come in patches."""
    rng, (x, y) = np.random.default_rng(0), np.meshgrid(*[np.fft.fftfreq(side)] * 2)

    def noise(across: float, down: float) -> Array:
        spectrum = np.fft.fft2(rng.normal(size=(side, side))) * np.exp(-((x * across) ** 2) - (y * down) ** 2)
        values = np.fft.ifft2(spectrum).real
        return values / values.std()

    height = -np.sqrt(noise(26, 160) ** 2 + 0.12) / (1 + np.exp(-2 * noise(110, 150)))
    slope = np.roll(height, 1, axis=1) - np.roll(height, -1, axis=1)
    return np.tanh(0.6 * slope / slope.std()).astype(np.float32)
