"""Labels made by the project's own models, and the data set's 59 tags as the project's 16 classes."""

from collections.abc import Sequence

import numpy as np

from pipeline.core.arrays import Array, resize, size_of
from pipeline.networks.backbone import PATCH
from pipeline.perception.figure import find_figure, label_picture
from pipeline.perception.labels import CLOTHES, Label, any_of
from pipeline.perception.perceiver import Perceiver
from pipeline.perception.refine import label_pixels
from pipeline.person import in_photo

TAGS = {
    Label.BACKGROUND: "null",
    Label.HAIR: "hair",
    Label.SKIN: "skin",
    Label.TOP: "blouse bodysuit bra hoodie intimate jumper shirt sweater sweatshirt swimwear t-shirt top",
    Label.OUTERWEAR: "blazer cape cardigan coat jacket suit vest",
    Label.DRESS: "dress romper",
    Label.SKIRT: "skirt",
    Label.TROUSERS: "jeans leggings panties pants shorts",
    Label.TIGHTS: "socks stockings tights",
    Label.SHOES: "boots clogs flats heels loafers pumps sandals shoes sneakers wedges",
    Label.BAG: "bag purse wallet",
    Label.HAT: "hat",
    Label.GLASSES: "glasses sunglasses",
    Label.NECKWEAR: "necklace scarf tie",
    Label.BELT: "belt",
    Label.ACCESSORY: "accessories bracelet earrings gloves ring watch",
}
LABEL_OF_TAG = {tag: label for label, tags in TAGS.items() for tag in tags.split()}
PATCHES_HIGH = 40
RULED_OUT = -30.0
"""A logit."""


def street_labels(photo: Array, tags: Sequence[str], perceiver: Perceiver) -> Array:
    """Of the main person only, and only with the classes that the photo's tags allow."""
    allowed = {Label.BACKGROUND, Label.HAIR, Label.SKIN, *(LABEL_OF_TAG[tag] for tag in tags)}
    figure = find_figure(photo, perceiver)
    width, height = size_of(figure.canvas)
    size = (round(PATCHES_HIGH * width / height) * PATCH, PATCHES_HIGH * PATCH)
    logits = perceiver.parse(resize(figure.canvas, size))
    logits[[label for label in Label if label not in allowed]] = RULED_OUT
    return in_photo(label_pixels(figure.canvas, logits) * (figure.labels > 0), figure.box, photo)


def portrait_labels(photo: Array, perceiver: Perceiver) -> Array:
    """All clothing counts as a top."""
    labels = label_picture(photo, perceiver)
    return np.where(any_of(labels, *CLOTHES), np.uint8(Label.TOP), labels)
