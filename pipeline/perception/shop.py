"""Reads whatever kind of garment photo a shopper brings: flat, on a model, or on part of one."""

from collections.abc import Iterator
from contextlib import suppress

from pipeline.core.arrays import Array, Pixels
from pipeline.errors import InputError
from pipeline.perception.cropped import cut_out, is_waist_down, wearer_labels
from pipeline.perception.garment import Garment, cut_garment
from pipeline.perception.lift import lift_garments, read_cut_out
from pipeline.perception.outline import glance, may_be_worn, read_outline
from pipeline.perception.perceiver import Perceiver
from pipeline.person import read_person
from pipeline.points import Category


def read_garments(
    photo: Pixels, alpha: Array | None, wanted: Category | None, perceiver: Perceiver
) -> Iterator[Garment]:
    """At least one, the likeliest first. Each is read only when it is asked for."""
    first = glance(photo, perceiver)
    labels = wearer_labels(photo, perceiver) if may_be_worn(first) else None
    if labels is None:
        yield cut_garment(*read_outline(photo, alpha, first, wanted, perceiver))
        return
    model = garment = None
    with suppress(InputError):
        model = None if is_waist_down(labels) else read_person(photo, perceiver)
    for lifted in (model and lift_garments(model, wanted)) or [cut_out(photo, labels, wanted)]:
        with suppress(InputError):  # Too little of this one shows.
            garment = cut_garment(read_cut_out(lifted, perceiver)[0], lifted.mask)
            yield garment
    if garment is None:
        raise InputError("too little of the garment shows on the model. Use a photo in which it shows whole.")
