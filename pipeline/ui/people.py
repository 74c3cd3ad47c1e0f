"""A photo of someone, which both tabs share: one reads the body in it, and the other the head."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import Array, size_of
from pipeline.core.geometry import Box, distance
from pipeline.hair.advisor import HairAdvisor
from pipeline.hair.head import NEIGHBOUR
from pipeline.person import Person, in_photo
from pipeline.room import FittingRoom
from pipeline.ui.hair.heads import FramedHead, read_head
from pipeline.ui.previews import THUMBNAIL, preview
from pipeline.ui.uploads import Item, Upload, bytes_in, new_id

FRAME = 3 / 4
"""The width over the height that the page would like."""
SQUARE, MOST_SQUARES = 0.4, 12
"""Small faces are sought in squares of this share of the photo's height, up to so many to a row."""


@dataclass(frozen=True, eq=False)
class Wearer:
    whole: Person
    framed: Person

    def in_frame(self, box: Box) -> Box:
        """Where a part of the whole photo is in the framed one."""
        size = size_of(self.whole.figure.canvas)
        corners = self.whole.figure.box.to_cut(np.array([box.corner, box.corner + box.size]), size)
        return Box.of_points(self.framed.figure.box.to_picture(corners, size))


@dataclass(frozen=True, eq=False)
class Subject(Item):
    """The body and the head are each read once, from the photo as it came, when first needed."""

    photo: Array
    faces: tuple[Box, ...] = ()
    """From left to right, if there are several."""
    taken: int = 0
    """Which of them is meant."""
    readings: dict[str, Any] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.photo.nbytes + sum(self.sizes)

    @property
    def face(self) -> Box | None:
        return self.faces[self.taken] if self.faces else None

    def wearer(self, room: FittingRoom) -> Wearer:
        if "body" not in self.readings:
            person = self._among_others(room) if self.faces else room.person(self.photo)
            person = replace(person, photo=self.photo)
            self.keep("body", Wearer(person, framed(person)))
        return self.readings["body"]

    def head(self, advisor: HairAdvisor) -> FramedHead:
        if "head" not in self.readings:
            self.keep("head", read_head(advisor, self.photo, self.face))
        return self.readings["head"]

    def keep(self, name: str, reading: Wearer | FramedHead) -> None:
        self.readings[name] = reading
        self.sizes.append(max(0, bytes_in(reading) - self.photo.nbytes))

    def taking(self, index: int) -> "Subject":
        """The same photo, for another of the people in it."""
        thumbnail = self.face_picture(index)
        return replace(self, thumbnail=thumbnail, taken=index, readings={}, sizes=[])

    def face_picture(self, index: int) -> str:
        face = self.faces[index]
        box = face.grown(*[0.5 * face.size[0]] * 2).within(size_of(self.photo))
        return preview(Image.fromarray(self.photo[box.slices]), THUMBNAIL)

    def _among_others(self, room: FittingRoom) -> Person:
        """Read in the strip of the photo that is nearer to their face than to any other."""
        middles = [_centre(face)[0] for face in self.faces]
        borders = [0, *np.convolve(middles, [0.5, 0.5], "valid").astype(int).tolist(), self.photo.shape[1]]
        left, right = borders[self.taken : self.taken + 2]
        person = room.person(np.ascontiguousarray(self.photo[:, left:right]))
        box = person.figure.box
        return _placed(person, self.photo, replace(box, left=box.left + left, right=box.right + left))


def read_for_clothes(room: FittingRoom, advisor: HairAdvisor, upload: Upload) -> Subject:
    person = room.person(upload)
    wearer, figure = Wearer(person, framed(person)), person.figure
    nose = figure.box.to_picture(figure.pose["nose"], size_of(figure.canvas))
    subject = _subject(advisor, upload, person.photo, wearer.framed.photo, nose)
    subject.keep("body", wearer)
    return subject


def read_for_hair(advisor: HairAdvisor, upload: Upload) -> Subject:
    head = read_head(advisor, upload)
    middle = np.mean(head.whole.face.segments["h"], axis=0)
    subject = _subject(advisor, upload, head.whole.photo, head.near.photo[head.bust.slices], middle)
    subject.keep("head", head)
    return subject


def framed(person: Person) -> Person:
    """The person with their photo cut to a portrait round them, at the scale of their canvas.

    Dressing this costs the same whatever the size of the photo, and `body.unit` is in its pixels.
    """
    figure = person.figure
    width, height = figure.box.size
    frame = figure.box.grown(max(0, FRAME * height - width) / 2, 0.03 * height).within(size_of(person.photo))
    scale, size = len(figure.canvas) / height, size_of(figure.canvas)
    left, top = ((figure.box.corner - frame.corner) * scale).round().astype(int).tolist()
    box = Box(left, top, left + size[0], top + size[1])
    whole = (max(box.right, round(frame.size[0] * scale)), max(box.bottom, round(frame.size[1] * scale)))
    photo = frame.cut(person.photo, whole)
    photo[box.slices] = figure.canvas
    return _placed(person, photo, box)


def _placed(person: Person, photo: Array, box: Box) -> Person:
    figure = replace(person.figure, box=box)
    return replace(person, photo=photo, labels=in_photo(figure.labels, box, photo), figure=figure)


def _subject(advisor: HairAdvisor, upload: Upload, photo: Array, shown: Array, face_at: Array) -> Subject:
    faces = _faces(advisor, photo, face_at)
    taken = min(range(len(faces)), key=lambda index: distance(_centre(faces[index]), face_at), default=0)
    thumbnail = preview(Image.fromarray(shown), THUMBNAIL)
    return Subject(new_id(), upload.label or "Your photo", thumbnail, photo, faces, taken)


def _faces(advisor: HairAdvisor, photo: Array, face_at: Array) -> tuple[Box, ...]:
    """None unless there are several of a size. The detector misses small ones, so it also looks closer."""
    width, height = size_of(photo)
    side = min(width, round(SQUARE * height))
    top = int(np.clip(face_at[1] - side / 2, 0, height - side))
    faces = advisor.finder.boxes(photo)
    for left in np.linspace(0, width - side, min(MOST_SQUARES, 2 * width // side)).astype(int).tolist():
        for box in advisor.finder.boxes(photo[top : top + side, left : left + side]):
            face = Box(box.left + left, box.top + top, box.right + left, box.bottom + top)
            if all(distance(_centre(face), _centre(other)) > other.size[0] for other in faces):
                faces.append(face)
    widest = max((face.size[0] for face in faces), default=0)
    faces = sorted((face for face in faces if face.size[0] > NEIGHBOUR * widest), key=lambda face: face.left)
    return tuple(faces) if len(faces) > 1 else ()


def _centre(box: Box) -> Array:
    return box.corner + np.divide(box.size, 2)
