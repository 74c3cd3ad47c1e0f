"""Shops' words for garments, and the category that each means."""

import re

from pipeline.catalogue.text import folded
from pipeline.errors import InputError
from pipeline.points import CATEGORIES, Category

WORDS: dict[Category, str] = {
    "top": "top tshirt tee shirt blouse polo tank cami camisole tunic sweater jumper pullover sweatshirt "
    "hoodie hoody jersey turtleneck henley bodysuit",
    "outerwear": "outerwear outwear coat jacket blazer parka anorak raincoat overcoat peacoat trench "
    "trenchcoat windbreaker bomber puffer gilet waistcoat shacket",
    "dress": "dress gown sundress shirtdress minidress frock",
    "skirt": "skirt miniskirt skort kilt",
    "trousers": "trousers pant jean chino shorts legging jegging jogger sweatpant slacks culotte capri",
}
UNDECIDED = "clothing clothes apparel bottom knitwear knit cardigan vest activewear sportswear"
"""Garments of more than one category."""
OTHER_GOODS = (
    "accessory accessories shoe footwear boot sandal sneaker trainer slipper hat cap beanie scarf scarves "
    "glove belt tie sock bag handbag backpack wallet sunglasses jewelry jewellery necklace bracelet earring "
    "ring watch card mug poster sticker"
)
CATEGORY_OF = {word: category for category, words in WORDS.items() for word in words.split()}
KNOWN = {
    form: word
    for word in (*CATEGORY_OF, *UNDECIDED.split(), *OTHER_GOODS.split())
    for form in (word, f"{word}s", f"{word}es")
} | {"trouser": "trousers"}
"""Each word by its singular and plural."""


def kinds_in(text: str) -> set[str]:
    """The known words that say what a thing is. `Men > Coats & Jackets, Sale` gives coat and jacket."""
    kinds: set[str] = set()
    for path in re.sub(r"\bt[- ]?shirt", "tshirt", folded(text)).split(","):
        levels = (set(filter(None, map(_kind, re.split(r"&|\band\b", level)))) for level in _levels(path))
        kinds |= next(filter(None, levels), set())
    return kinds


def category_in(text: str) -> Category | None:
    """None unless the text's words agree on one."""
    categories = {CATEGORY_OF[kind] for kind in kinds_in(text) if kind in CATEGORY_OF}
    return categories.pop() if len(categories) == 1 else None


def is_other_goods(text: str) -> bool:
    kinds = kinds_in(text)
    return bool(kinds) and kinds <= set(OTHER_GOODS.split())


def category_named(text: str) -> Category | None:
    """None if the text is empty or leaves it open. Text that names no garment is refused."""
    if folded(text) and (not kinds_in(text) or is_other_goods(text)):
        raise InputError(
            f"There is no category {text!r}. Choose from {', '.join(CATEGORIES)}, or leave it empty."
        )
    return category_in(text)


def _levels(path: str) -> list[str]:
    """The most particular first."""
    return path.replace("/", "&").split(">")[::-1]


def _kind(phrase: str) -> str | None:
    """The last known word, since a shirt dress is a dress and a dress shirt a shirt."""
    words = re.findall(r"\w+", phrase.partition(" with ")[0])
    return next((KNOWN[word] for word in reversed(words) if word in KNOWN), None)
