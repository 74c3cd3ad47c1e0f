"""The usual names of a catalogue's columns."""

from collections.abc import Collection

NAMES = {
    "sku": (
        *("sku", "variant sku", "product sku", "item sku", "seller sku", "sku code", "sku id", "sku number"),
        *("product code", "item code", "style code", "article code", "stock code"),
        *("item number", "item no", "article number", "article no", "style number", "style no"),
        *("product number", "product id", "item id", "reference", "ref", "code", "article", "id"),
        *("handle", "url handle"),
    ),
    "image": (
        *("image", "image src", "product image url", "image url", "image link", "image path", "image file"),
        *("image filename", "image file name", "image name", "main image", "main image url", "base image"),
        *("product image", "image 1", "image1", "images", "image urls", "img"),
        *("photo", "photo url", "photo path", "photo file", "product photo", "photos"),
        *("picture", "picture url", "pictures", "filename", "file name", "file"),
    ),
}
"""Of the columns that every table needs. Of two in one table, the earlier here is taken."""
CATEGORY_COLUMNS = ("category", "type", "product type", "product category", "categories")
"""Where a table that was not written for this program says what a product is."""


def needed_in(names: Collection[str]) -> dict[str, str]:
    """For `sku` and `image`, what the header calls it. One that it lacks is absent."""
    plain = {name.strip(" .:*#"): name for name in names} | {name: name for name in names}
    found = {
        needed: next((plain[one] for one in usual if one in plain), "") for needed, usual in NAMES.items()
    }
    return {needed: name for needed, name in found.items() if name}
