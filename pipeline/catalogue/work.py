"""The work on one item, which is the same on this machine and on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pipeline.catalogue.sizing import Scale
from pipeline.crashes import NO_MEMORY
from pipeline.errors import InputError, is_out_of_memory
from pipeline.perception.garment import Garment
from pipeline.person import Person
from pipeline.photos import PhotoFile, encode_picture
from pipeline.points import Category
from pipeline.room import FittingRoom
from pipeline.sizing.sizes import BEST


class Made(NamedTuple):
    file: bytes
    warnings: str


def analyse(
    room: FittingRoom, photo: PhotoFile, is_person: bool, category: Category | None
) -> tuple[Person | Garment, Category | None]:
    with _alone(f"{photo.name}: it could not be analysed"):
        if is_person:
            return room.person(photo), None
        garment = room.garment(photo, category)
        return garment, garment.category


def dress(
    room: FittingRoom,
    look: dict[str, Any],
    suffix: str,
    scale: Scale | None,
    person: Person,
    *garments: Garment,
) -> Made:
    with _alone("The outfit could not be drawn"):
        if scale:
            person = person.with_measurements(scale.measurements)
            garments = (garments[0].with_chart(scale.chart), *garments[1:])
        result = room.dress(person, garments, look=look)
        best = [
            f"Drawn in size {size}." for name, size in result.sizes.items() if look["sizes"][name] == BEST
        ]
        return Made(encode_picture(result.image, suffix), " ".join([*best, *result.warnings]))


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
