"""Paints a pattern: fabric on each panel, seams, shadows between panels, and wrinkles over all."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Array, Size
from pipeline.core.geometry import SUBPIXEL_BITS, Box, along, arc_lengths, fixed_point, transformed
from pipeline.core.masks import blurred, distance_to
from pipeline.points import BOTTOMS, POINTS_OF, Part, Points
from studio.flats.bodices import draft_bodice
from studio.flats.bottoms import draft_skirt, draft_trousers
from studio.flats.pattern import Cut, FlatPanel, FlatPattern, Material, Stitching, path, whole
from studio.flats.prints import SWATCH

Random = np.random.Generator


@dataclass(frozen=True)
class Finish:
    fabrics: dict[Material, Array]
    """A swatch for each material."""
    wrinkles: float = 0.5
    roundness: float = 0.15
    seams: float = 1.0
    crumple: float = 0.3
    """Centimetres by which the outline wanders."""
    keystone: float = 0.0
    """How much wider the camera makes the bottom than the middle."""
    degrees: float = 0.0
    fill: float = 0.9
    """The garment's share of the picture's width or height."""
    hanger: bool = False


@dataclass(frozen=True)
class Flat:
    picture: Array
    alpha: Array
    parts: Array
    points: Points


def draft(cut: Cut) -> FlatPattern:
    return {"trousers": draft_trousers, "skirt": draft_skirt}.get(cut.category, draft_bodice)(cut)


def render(cut: Cut, finish: Finish, size: Size, rng: Random) -> Flat:
    pattern = draft(cut)
    layout = _Layout(pattern, finish, size, rng)
    canvas = _Canvas(layout, finish, size)
    under, over = _hanger(cut, rng) if finish.hanger else ([], [])
    for mark in [*under, *pattern.marks[:1], *over, *pattern.marks[1:]]:
        if isinstance(mark, FlatPanel):
            canvas.panel(mark)
        else:
            canvas.line(mark)
    light = canvas.light * (1 + finish.wrinkles * _wrinkles(size, layout.scale, rng))
    colours = canvas.colours / np.maximum(canvas.alpha, 1e-3)[..., None]
    picture = colours * light[..., None] + 22 * (light[..., None] - 1)
    points = {
        name: layout(pattern.points[name]) for name in POINTS_OF[cut.category] if name in pattern.points
    }
    return Flat(picture.clip(0, 255).astype(np.uint8), canvas.alpha, canvas.parts, points)


class _Layout:
    """From centimetres on the pattern to pixels: crumpled, in perspective, turned and framed."""

    def __init__(self, pattern: FlatPattern, finish: Finish, size: Size, rng: Random) -> None:
        wavelengths = np.geomspace(9, 110, 14)
        angles = rng.uniform(0, 2 * np.pi, 14)
        self.waves = 2 * np.pi * np.stack([np.cos(angles), np.sin(angles)]) / wavelengths
        self.phases = rng.uniform(0, 2 * np.pi, 14)
        self.sizes = rng.normal(0, finish.crumple, (14, 2)) * (wavelengths[:, None] / 90) ** 0.8
        outline = np.vstack([mark.outline for mark in pattern.marks])
        self.middle, self.tilt = (
            (outline.min(0) + outline.max(0)) / 2,
            2 * finish.keystone / np.ptp(outline[:, 1]),
        )
        self.matrix: Array = cv2.getRotationMatrix2D((0, 0), finish.degrees, 1)
        placed = self(outline)
        self.scale = float(finish.fill * (np.array(size) / np.ptp(placed, axis=0)).min())
        self.matrix = self.matrix * self.scale
        self.matrix[:, 2] = np.array(size) / 2 - self.scale * (placed.min(0) + placed.max(0)) / 2

    def __call__(self, points: Array) -> Array:
        moved = points + np.sin(points @ self.waves + self.phases) @ self.sizes - self.middle
        return transformed(moved / (1 - self.tilt * moved[..., 1:]), self.matrix)


class _Canvas:
    def __init__(self, layout: _Layout, finish: Finish, size: Size) -> None:
        self.layout, self.finish, self.size = layout, finish, size
        self.colours = np.zeros((size[1], size[0], 3), np.float32)
        self.alpha, self.light = np.zeros(size[::-1], np.float32), np.ones(size[::-1], np.float32)
        self.parts = np.zeros(size[::-1], np.uint8)

    def panel(self, panel: FlatPanel) -> None:
        scale = self.layout.scale
        outline, box = self._placed(path(panel.outline, panel.outline[0]))
        if box.empty:
            return
        mask = cv2.fillPoly(np.zeros(box.size[::-1], np.uint8), [outline], (255,), cv2.LINE_AA, SUBPIXEL_BITS)
        cover = mask.astype(np.float32) / 255
        if panel.part is None:
            cover *= self.alpha[box.slices]
        else:
            self.parts[box.slices][mask > 127] = panel.part
        halo = np.roll(blurred(cover, 0.55 * scale), round(0.25 * scale), axis=0)
        light = self.light[box.slices] * (1 - 0.6 * panel.shadow * self.finish.seams * halo)
        own = self.light[box.slices] if panel.part is None else self._rounded(mask, panel)
        self.light[box.slices] = cv2.blendLinear(own, light, cover, 1 - cover)
        self.colours[box.slices] = cv2.blendLinear(
            self._fabric(panel, box), self.colours[box.slices], cover, 1 - cover
        )
        self.alpha[box.slices] += cover * (1 - self.alpha[box.slices])

    def line(self, line: Stitching) -> None:
        outline, box = self._placed(line.outline)
        if box.empty:
            return
        width, depth = {"seam": (0.2, 0.4), "stitch": (0.12, 0.2), "zip": (0.6, 0.5), "fold": (1.3, 0.3)}[
            line.kind
        ]
        pixels = width * self.layout.scale
        drawn = np.zeros(box.size[::-1], np.uint8)
        cv2.polylines(drawn, [outline], False, (255,), max(1, round(pixels)), cv2.LINE_AA, SUBPIXEL_BITS)
        groove = blurred(drawn, 0.3 + 0.4 * pixels * (line.kind != "zip")) * (min(1, pixels + 0.3) / 255)
        ridge = np.roll(groove, (max(1, round(pixels)),) * 2, axis=(0, 1))
        self.light[box.slices] *= 1 - depth * self.finish.seams * (groove - 0.35 * ridge)

    def _placed(self, line: Array) -> tuple[Array, Box]:
        """A line in a box with room for its shadow, cut finely enough to follow the crumpling."""
        knots = arc_lengths(line)
        points = self.layout(along(line, np.union1d(knots, np.arange(0, knots[-1], 1.5)), knots))
        box = Box.of_points(points).grown(2.5 * self.layout.scale, 2.5 * self.layout.scale).within(self.size)
        return fixed_point(points - box.corner), box

    def _rounded(self, mask: Array, panel: FlatPanel) -> Array:
        depth = distance_to(mask < 128) / self.layout.scale
        light = (
            1 - self.finish.roundness * np.exp(-depth / 3.5) - 0.12 * self.finish.seams * np.exp(-depth / 0.3)
        )
        return light.astype(np.float32)

    def _fabric(self, panel: FlatPanel, box: Box) -> Array:
        fabric = self.finish.fabrics[panel.material]
        y, x = np.mgrid[box.slices].astype(np.float32)
        origin = self.layout(np.zeros(2)).astype(np.float32)
        x, y = (x - origin[0]) / self.layout.scale, (y - origin[1]) / self.layout.scale
        turn = np.radians(panel.grain + self.finish.degrees).item()
        u, v = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        v = v + self.finish.crumple * 0.5 * np.sin(u / 5 + v / 11)
        pitch = len(fabric) / SWATCH
        maps = ((u + SWATCH / 2) * pitch).astype(np.float32), (v * pitch).astype(np.float32)
        colours = cv2.remap(fabric, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP).astype(np.float32)
        if panel.ribbed and self.layout.scale > 6:
            colours *= 1 + 0.05 * np.sin(u * 14, dtype=np.float32)[..., None]
        return colours


def _wrinkles(size: Size, scale: float, rng: Random) -> Array:
    """Relative brightness of cloth with long creases, mostly downwards, lit from one side."""
    small = (round(size[0] / scale * 2), round(size[1] / scale * 2))
    side = 2 * max(small)
    height = np.zeros(small[::-1], np.float32)
    for width, stretch, swing in ((16, 5, 8), (9, 5, 25), (5, 4, 70)):
        noise = rng.standard_normal((side // (width * stretch) + 2, side // width + 2), np.float32)
        turn: Array = cv2.getRotationMatrix2D((side / 2, side / 2), rng.normal(0, swing), 1)
        turn[:, 2] -= side / 4
        creases = cv2.warpAffine(cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC), turn, small)
        patches = cv2.resize(
            rng.random((5, 5), np.float32) ** (24 / width + 1), small, interpolation=cv2.INTER_CUBIC
        )
        height -= np.sqrt(creases**2 + 0.15) * patches * width
    slope = np.gradient(height, axis=1) * rng.choice([-1, 1]) + 0.7 * np.gradient(height, axis=0)
    return cv2.resize(np.tanh(slope * 0.9) * 0.3, size, interpolation=cv2.INTER_CUBIC).astype(np.float32)


def _hanger(cut: Cut, rng: Random) -> tuple[list[FlatPanel], list[FlatPanel]]:
    """The panels under the garment's back, and those between its back and its front."""
    top = (
        -rng.uniform(3, 6)
        if cut.category in BOTTOMS
        else min(rng.uniform(-3, 1), 1 - cut.collar_height * (cut.collar in ("shirt", "stand", "lapel")))
    )
    angle = np.linspace(-0.4, 1.5 * np.pi, 14)
    hook = path(
        np.stack([-2.4 * np.cos(angle), top - 8 - 2.4 * np.sin(angle)], axis=1)[:12],
        (0, top - 4),
        (0, top + 1),
    )
    wire = FlatPanel(path(hook - 0.25, hook[::-1] + 0.3), Part.HANGER, "hanger")
    thick, reach = rng.uniform(0.6, 3), rng.uniform(16, 21)
    if cut.category in BOTTOMS:
        clips = [(reach - 4, top), (reach - 4, 1), (reach - 6.5, 1), (reach - 6.5, top + thick)]
        return [wire], [FlatPanel(whole(path((0, top), *clips, (0, top + thick))), Part.HANGER, "hanger")]
    reach = min(reach, cut.chest - 2)
    low = (reach - cut.neck) * cut.slope + 1
    arm = path(
        (0, top),
        (3, top + 0.5),
        (cut.neck, 1.2),
        (reach, low),
        (reach, low + thick),
        (0, top + 1.5 * thick + 1),
    )
    return [wire], [FlatPanel(whole(arm), Part.HANGER, "hanger")]
