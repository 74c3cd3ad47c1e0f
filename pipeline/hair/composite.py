"""Section 4: a style, dyed, lit and fitted, over a cleared portrait."""

import cv2
import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.core.geometry import Box, polygon, ramp
from pipeline.core.masks import blurred
from pipeline.hair.alignment import GRID, SKULL, Alignment, fit_to
from pipeline.hair.clearing import ClearedHead
from pipeline.hair.colouring import SAMPLE, HairDye, coloured
from pipeline.hair.gallery import studio
from pipeline.hair.likeness import likened
from pipeline.hair.mesh import OVAL, FaceMesh
from pipeline.hair.portrait import Face, Portrait
from pipeline.hair.roots import thinned
from pipeline.hair.splicing import SIDES, Splice, bent, drawn_share, keeps_hairline, splice_for
from pipeline.hair.style import Hairstyle, Layer
from pipeline.paint.overlay import Overlay, faded, over, premultiplied, to_bytes
from pipeline.paint.sprites import blend

SHADOWS = ((0.25, 0.15, 0.3), (0.9, 0.6, 0.28))
"""Close and wide: the blur and the drop in centimetres, and the strength."""
SHADOW_COLOUR = (22, 8, 4)
UNDERCUT, TEMPLES = "buzz-cut", (0.25, 0.42)
"""The cut that lies under a photographed style, from these face widths outwards."""
CLIPPED, GROWN = 2.5, 0.72
"""Centimetres on top, and the share of its brightness that such hair keeps."""
PALE = 170
"""Hair this bright has no room to be lighter on the lit side."""
SIDE_LIGHT = (0.55, 0.3)
"""How much of the difference between the cheeks goes on across the hair, for each face width: on a bare
head, and where their own hair has already shown the light."""
FOREHEAD = np.array(
    [(-0.5, -0.05, -0.1), (-0.48, -0.65, -0.2), (0, -0.85, -0.3), (0.48, -0.65, -0.2), (0.5, -0.05, -0.1)]
)
"""Right, down and back from between the ears, in face widths."""


def draw(
    portrait: Portrait,
    style: Hairstyle,
    dye: HairDye,
    shift: tuple[float, float] = (0, 0),
    scale: float = 1.0,
) -> Overlay:
    mesh, cleared, own = portrait.outline.mesh, portrait.cleared, portrait.face.own
    fit = fit_to(style.wearer, portrait.outline, keep_shape=style.notes is None).nudged(mesh, shift, scale)
    stored = style.layers(fit.scale)
    box = _reach(stored, fit, mesh).within(size_of(cleared.patch))
    pixels = cleared.patch.copy()
    if not box.empty:
        places = fit.lookup(box.corner, box.size, mesh.width / GRID)
        layers = [_placed(layer, places) for layer in stored]
        if style.notes is None:
            layers[0] = _with_temples(layers[0], portrait, box)
        as_it_grows = not any(shift) and scale == 1 and dye == HairDye(portrait.face.colour)
        splice = splice_for(style, own) if as_it_grows else None
        joined = splice and _joined(layers, portrait, box, splice)
        rooted = bool(joined) and splice is SIDES and keeps_hairline(style, own)
        pixels[box.slices] = _worn(joined or layers, portrait, box, style, dye, rooted)
        if splice and joined:
            share = drawn_share(splice, size_of(pixels), mesh)
            if splice is SIDES and not rooted:
                share |= to_bytes(
                    blurred(mesh.region(FOREHEAD * (0.8, 1, 1), size_of(pixels)), 0.4 * mesh.cm)
                )
            pixels = faded(pixels, share)
    return Overlay(portrait.box, pixels, portrait.lighting.grain)


def _joined(layers: list[Array], portrait: Portrait, box: Box, splice: Splice) -> list[Array] | None:
    """At the crown, hair meets hair. At the sides it is too thin to find, and the head's outline is used."""
    cleared = portrait.cleared
    person, hair, outline = (
        mask[box.slices] > 127 for mask in (cleared.person, cleared.hair, cleared.outline)
    )
    front, back = (layer[..., 3] > 127 for layer in layers)
    cut, own = (front | back | person, outline) if splice is SIDES else (front | (back & ~person), hair)
    return bent(layers, cut, own, splice, portrait.outline.mesh, box.corner)


def _worn(
    layers: list[Array], portrait: Portrait, box: Box, style: Hairstyle, dye: HairDye, rooted: bool
) -> Array:
    """The part of the cleared portrait in `box`, with the hair on. If `rooted`, their hairline stays."""
    mesh = portrait.outline.mesh
    cleared = ClearedHead(*(part[box.slices] for part in vars(portrait.cleared).values()))
    base, person = cleared.patch, cleared.person
    front, back = _lit(layers, person, portrait, box, dye, _depth_gained(style, portrait.face, dye))
    if "bald" in style.hairlines:  # Stubble lies on their own skull, whatever its shape.
        return over(faded(front, cv2.min(person, cleared.changeable) // 5 * 4), base)
    outside = _beyond_hair(front, back, mesh, box)
    shaded = cv2.subtract(person, outside)
    if rooted:
        base, shaded = faded(base, ~cleared.scalp), cv2.subtract(shaded, cleared.scalp)
        front, back, outside = (
            faded(front, ~cleared.roots),
            faded(back, ~cleared.roots),
            cv2.subtract(outside, cleared.roots),
        )
    else:
        front = faded(front, thinned(layers[0], mesh.posed(FOREHEAD)[:, :2] - box.corner, mesh.cm))
    base = cv2.add(faded(base, ~outside), faded(cleared.headless, outside))
    under = over(_shadow(front, shaded, mesh.cm), faded(back, ~person))
    return over(faded(over(front, under), cleared.changeable), base)


def _with_temples(front: Array, portrait: Portrait, box: Box) -> Array:
    """A matte loses the short, thin hair at the temples. That of a rendered cut goes under it there."""
    mesh, cut = portrait.outline.mesh, studio().cuts[UNDERCUT]
    fit = fit_to(cut.wearer, portrait.outline)
    under = _placed(cut.layers(fit.scale)[0], fit.lookup(box.corner, box.size, mesh.width / GRID))
    aside = np.abs(np.arange(box.left, box.right) - mesh.centre[0]) / mesh.width
    above, below = front[..., 3] / np.float32(255), under[..., 3] / np.float32(255) * ramp(aside, *TEMPLES)
    alpha = above + (1 - above) * below
    merged = blend(under, front, np.where(alpha > 0, above / (alpha + 1e-6), 1))
    merged[..., 3] = to_bytes(alpha)
    return merged


def _reach(layers: tuple[Layer, ...], fit: Alignment, mesh: FaceMesh) -> Box:
    """Round the hair, its shadow and the skull."""
    corners = np.array(
        [layer.box.corner + np.multiply(layer.box.size, n) for layer in layers for n in (0, 1)]
    )
    across, down = np.linspace(corners.min(0), corners.max(0), 5).T
    hair = fit.forward(np.dstack(np.meshgrid(across, down))).reshape(-1, 2)
    return Box.of_points(np.vstack([hair, mesh.centre[:2] + SKULL * mesh.width])).grown(
        3 * mesh.cm, 3 * mesh.cm
    )


def _beyond_hair(front: Array, back: Array, mesh: FaceMesh, box: Box) -> Array:
    """A uint8 matte of what is above the ears and outside the hull of hair and face: no place for scalp."""
    hair = np.maximum(front[::2, ::2, 3], back[::2, ::2, 3]) > 100
    outlines = cv2.findContours(hair.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    points = np.vstack([mesh[OVAL] - box.corner, *(2 * outline[:, 0] for outline in outlines)])
    hull = cv2.convexHull(points.astype(np.float32))[:, 0]
    outside = ~polygon(hull, box.size)
    outside[max(0, round(mesh.centre[1]) - box.top) :] = False
    return cv2.blur(outside * np.uint8(255), (3, 3))


def _placed(layer: Layer, places: Array) -> Array:
    origin, unit = layer.box.to_cut(np.array([(0, 0), (1, 1)]), size_of(layer.pixels))
    matrix = np.column_stack([np.diag(unit - origin), origin])
    return cv2.remap(layer.pixels, cv2.transform(places, matrix), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]


def _depth_gained(style: Hairstyle, face: Face, dye: HairDye) -> float:
    """Scalp and sheen make dark hair that is clipped or tied look paler than it will when loose."""
    clipped, grown = (
        face.own.lengths.top < CLIPPED or face.own.form == "tied",
        style.lengths.top > 1.5 * CLIPPED,
    )
    return GROWN if clipped and grown and dye.colour == face.colour and max(dye.colour) < PALE / 2 else 1.0


def _lit(
    layers: list[Array], person: Array, portrait: Portrait, box: Box, dye: HairDye, depth: float
) -> list[Array]:
    """Front and back as premultiplied RGBA, in the portrait's tones, side light and sharpness."""
    lighting, mesh = portrait.lighting, portrait.outline.mesh
    aside = (np.arange(box.left, box.right) - mesh.centre[0]) / mesh.width
    gain = np.exp(SIDE_LIGHT[bool(portrait.likeness)] * lighting.side * np.tanh(2 * aside))
    gain /= gain.max() ** min(1, max(dye.colour) / PALE)
    row = np.rint(128 * np.column_stack([*[depth * gain] * 3, np.ones_like(gain)])).astype(np.uint8)[None]
    gains = cv2.repeat(row, len(person), 1)
    alphas = [cv2.extractChannel(layer, 3) for layer in layers]
    seen = (
        alphas[0][SAMPLE] > 200,
        (alphas[1][SAMPLE] > 200) & (alphas[0][SAMPLE] < 50) & (person[SAMPLE] < 50),
    )
    pictures = coloured(layers, seen, portrait, dye)
    if portrait.likeness:
        whole, own_colour = size_of(portrait.cleared.patch), dye.colour == portrait.face.colour
        pictures = likened(pictures, alphas[0], box, whole, portrait.likeness, mesh.cm, own_colour)
    pictures = [cv2.multiply(picture, gains, scale=1 / 128) for picture in pictures]
    lit, blur = list(map(faded, pictures, alphas)), lighting.blur * mesh.width
    return [cv2.GaussianBlur(layer, (0, 0), blur) for layer in lit] if blur > 0.35 else lit


def _shadow(front: Array, person: Array, cm: float) -> Array:
    """What the hair in front casts on the skin and clothes under it."""
    step = max(1.0, cm / 7)
    size = (max(1, round(front.shape[1] / step)), max(1, round(front.shape[0] / step)))
    alpha = cv2.resize(cv2.extractChannel(front, 3), size).astype(np.float32) / 255
    light = np.ones_like(alpha)
    for blur, drop, strength in SHADOWS:
        lowered = cv2.warpAffine(alpha, np.array([[1, 0, 0], [0, 1, drop * cm / step]]), size)
        light *= 1 - strength * blurred(lowered, blur * cm / step)
    shade = cv2.multiply(resize(to_bytes(1 - light), size_of(front)), person, scale=1 / 255)
    return premultiplied(cv2.merge([np.full_like(shade, level) for level in SHADOW_COLOUR]), shade)
