"""Reads whatever kind of garment photo a shopper brings: flat, on a model, or on part of one."""

from contextlib import suppress

from pipeline.arrays import Array
from pipeline.errors import InputError
from pipeline.perception.cropped import cut_out, is_waist_down, wearer_labels
from pipeline.perception.garment import Garment, flat_garment
from pipeline.perception.lift import lift_garments
from pipeline.perception.outline import glance, may_be_worn, read_outline
from pipeline.perception.person import read_person
from pipeline.perception.sight import Sight
from pipeline.points import Category


def read_garments(photo: Array, alpha: Array | None, wanted: Category | None, sight: Sight) -> list[Garment]:
    first = glance(photo, sight)
    labels = wearer_labels(photo, sight) if may_be_worn(first) else None
    if labels is not None:
        model = None
        with suppress(InputError):
            model = None if is_waist_down(labels) else read_person(photo, sight)
        if model and (lifted := lift_garments(model, wanted)):
            return lifted
        photo, alpha, wanted = cut_out(photo, labels, wanted)
        first = glance(photo, sight)
    return [flat_garment(*read_outline(photo, alpha, first, wanted, sight))]
