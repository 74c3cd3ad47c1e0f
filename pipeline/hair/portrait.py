"""Everything that advice and pictures need to know of a portrait, worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.core.arrays import Array, Pixels, Size, resize, size_of
from pipeline.core.geometry import Box
from pipeline.hair.bare import make_bare, own_hair
from pipeline.hair.choices import Colour, Length, Texture
from pipeline.hair.clearing import ClearedHead, clear
from pipeline.hair.head import Head, bounded_size
from pipeline.hair.lighting import Lighting, hair_colour, hair_tones, read_lighting
from pipeline.hair.likeness import Likeness, read_likeness
from pipeline.hair.matting import make_trimap, solved
from pipeline.hair.reading import OwnHair, read_hair
from pipeline.hair.shape import FaceOutline, Shape, find_outline, shape_in_words, shape_of
from pipeline.paint.overlay import to_bytes
from pipeline.paint.sprites import box_around
from pipeline.perception.perceiver import Perceiver

WIDEST_FACE, MOST_PIXELS = 420, 1_600_000
"""Of the picture that new hair is drawn in. The cuts hold no more detail."""
SHOULDERS = np.array([(-1.5, -1.45), (1.5, 2.1)])
"""The corners of a head-and-shoulders view, in face widths from between the ears."""


@dataclass(frozen=True, eq=False)
class Face:
    """In the pixels of the upright photo."""

    vector: Array
    """The paper's V: see `choices.RATIOS`."""
    shape: Shape
    """The nearest of the four. `shape_name` says if the face is between two."""
    own: OwnHair
    segments: dict[str, tuple[tuple[float, ...], ...]]
    box: Box
    """The head and shoulders."""
    colour: Colour
    """Of their own hair."""
    tones: Array | None
    """Its shadows to its highlights, if enough of it is seen: see `tones.RANKS`."""
    _hair: tuple[Array, Box, Size]

    @property
    def shape_name(self) -> str:
        return shape_in_words(self.vector)

    @property
    def texture(self) -> Texture | None:
        return self.own.texture

    @property
    def length(self) -> Length:
        return self.own.length

    @cached_property
    def hair(self) -> Array:
        matte, box, size = self._hair
        mask = np.zeros(size[::-1], bool)
        mask[box.slices] = resize(matte, box.size) > 127
        return mask


@dataclass(frozen=True, eq=False)
class Portrait:
    """A plain value that pickles. `outline` and `cleared` are in the pixels of a picture of `box`."""

    photo: Pixels
    face: Face
    box: Box
    outline: FaceOutline
    cleared: ClearedHead
    lighting: Lighting
    trimap: Array
    """Of their own hair, as uint8, at any size."""
    likeness: Likeness | None

    @cached_property
    def cutout(self) -> tuple[Box, Array]:
        """Their own hair as straight RGBA, and its place in `cleared`. Only recolouring needs it."""
        size, cm = size_of(self.cleared.patch), self.outline.mesh.cm
        trimap = (resize(self.trimap, size) / 127.5).round() / 2
        box = box_around(trimap > 0, cm)
        alpha, colours = solved(self.box.cut(self.photo, size)[box.slices] / 255, trimap[box.slices], cm)
        return box, np.dstack([to_bytes(colours), to_bytes(alpha)])


def read_portrait(photo: Pixels, head: Head, perceiver: Perceiver) -> Portrait:
    outline = find_outline(head.mesh, head.labels)
    face = describe_face(head, outline, size_of(photo), perceiver)
    small = clear(
        head, make_bare(head, outline, face.own.hairline == "bald"), np.array(face.colour), perceiver
    )
    in_photo = head.box.to_picture(head.mesh.points[:, :2], head.size)
    size = bounded_size(head.box, head.mesh.moved(in_photo).width / WIDEST_FACE, MOST_PIXELS)
    cleared = ClearedHead(*(resize(part, size) for part in vars(small).values()))
    drawn = FaceOutline(head.mesh.moved(head.box.to_cut(in_photo, size)), outline.rise)
    trimap = to_bytes(make_trimap(head))
    likeness = read_likeness(head.box.cut(photo, size), resize(trimap, size) == 255, drawn.mesh.cm)
    return Portrait(photo, face, head.box, drawn, cleared, read_lighting(photo, head), trimap, likeness)


def describe_face(head: Head, outline: FaceOutline, size: Size, perceiver: Perceiver) -> Face:
    hair, mesh = own_hair(head), head.mesh
    tones = hair_tones(head, hair)
    segments = {name: head.box.to_picture(ends, head.size) for name, ends in outline.segments.items()}
    view = head.box.to_picture(mesh.centre[:2] + SHOULDERS * mesh.width, head.size)
    return Face(
        vector=outline.vector,
        shape=shape_of(outline.vector),
        own=read_hair(head, hair, perceiver),
        segments={name: tuple(map(tuple, ends.tolist())) for name, ends in segments.items()},
        box=Box.of_points(view).within(size),
        colour=hair_colour(head, tones),
        tones=tones,
        _hair=(to_bytes(hair), head.box, size),
    )
