"""Shopify's and WooCommerce's product exports, turned into one record for each garment."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from pipeline.catalogue.records import Record

VARIANT_COLUMN = re.compile(r"variant .*|option\d value|sku|barcodes?|.*price|cost per item|inventory .*")
"""In Shopify's export. Other columns are filled in on a product's first row only."""
OPTION_NAME = re.compile(r"(option\d|attribute \d+) name")
COLOUR = re.compile(r"colou?r|farbe|couleur|kleur|kolor|färg|farve|^cor$", re.IGNORECASE)
NEXT_PHOTO = re.compile(r"(?:(?<=\.\w{3})|(?<=\.\w{4}))\s*[,;|\n].*|\s*[,;|\n]\s*(?=https?://).*", re.DOTALL)
NOT_WORN = re.compile("grouped|virtual|downloadable")
"""WooCommerce's types for a set of other products, and for what is not shipped."""


def garments_in(records: list[Record], names: Collection[str]) -> list[Record]:
    """Variants of a product that share a photo become one record. Other tables' records stay as they are."""
    if {"handle", "url handle"} & {*names}:
        products = list(_shopify_products(records))
    elif {"type", "images"} <= {*names} and {"parent", "published", "regular price"} & {*names}:
        products = list(_woocommerce_products(records))
    else:
        return [_with(record, image=_first_photo(record.cells["image"])) for record in records]
    garments = [garment for variants in products for garment in _one_for_each_photo(variants)]
    return sorted(garments, key=lambda garment: garment.number)


def _shopify_products(records: list[Record]) -> Iterator[list[Record]]:
    """A product's rows share a handle. They list its variants and, unrelated to those, its photos."""
    products = defaultdict(list)
    for record in records:
        products[_cell(record, "handle", "url handle") or f"row {record.number}"].append(record)
    for handle, rows in products.items():
        shared = {name: text for name, text in rows[0].cells.items() if not VARIANT_COLUMN.fullmatch(name)}
        photos = [row for row in rows if row.cells["image"]]
        photos.sort(key=lambda row: _cell(row, "image position") != "1")
        variants = [
            _with(_filled(row, shared), image=_cell(row, "variant image", "variant image url"))
            for row in rows
            if row is rows[0] or row.fault or _is_variant(row)
        ]
        variants = _with_photos(variants, photos[0].cells["image"] if photos else "")
        yield [_with(one, sku=_shopify_sku(one, handle, variants)) for one in variants]


def _is_variant(row: Record) -> bool:
    return bool(_cell(row, "variant sku", "option1 value", "variant price", "price", "variant image")) or (
        row.cells["sku"] not in ("", _cell(row, "handle", "url handle"))
    )


def _shopify_sku(variant: Record, handle: str, variants: list[Record]) -> str:
    """Shops need not keep SKUs. The handle stands in, with the options where they change the photo."""
    if variant.cells["sku"] not in ("", handle):
        return variant.cells["sku"]
    if all(other.cells["image"] == variant.cells["image"] for other in variants):
        return handle
    return "-".join([handle, *filter(None, _options(variant).values())])


def _woocommerce_products(records: list[Record]) -> Iterator[list[Record]]:
    """A variation names its parent by SKU or as `id:12`, and may come anywhere in the file."""
    records = [
        _with(one, sku=_cell(one, "sku", "id"), image=_first_photo(one.cells["image"]))
        for one in records
        if one.fault or not NOT_WORN.search(one.cells["type"])
    ]
    parents = {key: one for one in records for key in (one.cells["sku"], f"id:{_cell(one, 'id')}") if key}
    variations = defaultdict(list)
    products = []
    for one in records:
        parent = parents.get(_cell(one, "parent"))
        if parent and "variation" in one.cells["type"]:
            variations[parent.number].append(one)
        else:
            products.append(one)
    for product in products:
        own = [_filled(one, product.cells | {"image": ""}) for one in variations[product.number]]
        own = _with_photos(own, product.cells["image"])
        if all(one.cells["image"] == product.cells["image"] for one in own):
            yield [_filled(product, own[0].cells if own else {}), *own]
        else:
            yield [product, *own] if product.fault else own


def _with_photos(variants: list[Record], main: str) -> list[Record]:
    """A variant without a photo has that of another in its colour, or else the product's."""
    by_colour = {_colour(one): one.cells["image"] for one in reversed(variants) if one.cells["image"]}
    by_colour.pop("", None)
    return [_with(one, image=one.cells["image"] or by_colour.get(_colour(one), main)) for one in variants]


def _one_for_each_photo(variants: list[Record]) -> list[Record]:
    """The first stands for the others. One with a fault is kept, to be reported."""
    first: dict[str | int, Record] = {}
    for one in variants:
        photo = one.cells["image"].partition("?")[0]
        first.setdefault(one.number if one.fault else photo, one)
    return list(first.values())


def _options(variant: Record) -> dict[str, str]:
    """Such as Size: M."""
    columns = filter(None, map(OPTION_NAME.fullmatch, variant.cells))
    return {variant.cells[it[0]]: _cell(variant, f"{it[1]} value", f"{it[1]} value(s)") for it in columns}


def _colour(variant: Record) -> str:
    return next((value for name, value in _options(variant).items() if COLOUR.search(name)), "")


def _first_photo(cell: str) -> str:
    return NEXT_PHOTO.sub("", cell)


def _cell(record: Record, *names: str) -> str:
    """The first of these that is filled in."""
    return next(filter(None, map(record.cells.get, names)), "")


def _filled(record: Record, others: dict[str, str]) -> Record:
    return replace(record, cells={name: text or others.get(name, "") for name, text in record.cells.items()})


def _with(record: Record, **cells: str) -> Record:
    return replace(record, cells=record.cells | cells)
