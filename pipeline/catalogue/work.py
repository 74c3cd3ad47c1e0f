"""The work on one item, which is the same on this machine and on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pipeline.crashes import NO_MEMORY
from pipeline.errors import InputError, is_out_of_memory
from pipeline.perception.garment import Garment
from pipeline.person import Person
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
    """An unforeseen failure on one odd photo must not end a run of thousands.

    Its own words are left out of the message, which goes into the lookbook: they may hold paths.
    """
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise InputError(f"{what}: {NO_MEMORY}") from error
        raise InputError(f"{what} ({type(error).__name__}). Try another photo.") from error
