"""The work on one item, which is the same on this machine and on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pipeline.errors import InputError
from pipeline.perception.garment import Garment
from pipeline.perception.person import Person
from pipeline.photos import PhotoFile, encode_picture
from pipeline.points import Category
from pipeline.room import FittingRoom


def analyse(
    room: FittingRoom, photo: PhotoFile, is_person: bool, category: Category | None
) -> tuple[Person | Garment, Category | None]:
    with _alone(f"{photo.name}: it could not be analysed"):
        if is_person:
            return room.person(photo), None
        garment = room.garment(photo, category)
        return garment, garment.category


def dress(room: FittingRoom, look: dict[str, Any], suffix: str, person: Person, *garments: Garment) -> bytes:
    with _alone("The outfit could not be drawn"):
        return encode_picture(room.dress(person, garments, look=look).image, suffix)


@contextmanager
def _alone(what: str) -> Iterator[None]:
    """An unforeseen failure on one odd photo must not end a run of thousands."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{what} ({type(error).__name__}: {error}). Try another photo.") from error
