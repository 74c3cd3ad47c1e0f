"""Shops' exports, words and paths, and what a dry run finds: no model is needed."""

import csv

import pytest

from pipeline.catalogue.categories import category_named
from pipeline.catalogue.run import dry_run
from pipeline.catalogue.table import read_table
from pipeline.cli import main

CDN = "https://shop.example/files"
BODY = '<p class="lead">Soft, "easy" fit</p>\n<img src="chart.jpg">\n' + "<br>" * 40_000
SHOPIFY = (
    "Handle,Title,Body (HTML),Product Category,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Price,Image Src,Image Position,Variant Image",
    "URL handle,Title,Description,Product category,Type,Option1 name,Option1 value,Option2 name,"
    "Option2 value,SKU,Price,Product image URL,Image position,Variant image URL",
)


def saved(folder, header, rows, photos=()):
    for name in photos:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    with (folder / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return folder / "table.csv"


def with_rules(table, *rules):
    (table.parent / "rules.toml").write_text("\n[[rule]]\n".join(["version = 1", *rules]))
    return dry_run(table, table.parent / "rules.toml")


def garments(table):
    return [
        (row.number, row.sku, row.cells["image"].rpartition("/")[2], category_named(row.cells["category"]))
        for row in read_table(table)
    ]


@pytest.mark.parametrize("header", SHOPIFY)
def test_a_shopify_export_has_a_garment_for_each_photo_of_its_variants(tmp_path, header):
    red, blue, back = (f"{CDN}/{name}.jpg?v=17" for name in ("red", "blue", "back"))
    coats = "Apparel & Accessories > Clothing > Outerwear > Coats & Jackets"
    rows = [
        ["tee", "Tee", BODY, "", "T-Shirts", "Color", "Red", "Size", "S", "'0101", "9.50", red, "1", red],
        ["tee", "", "", "", "", "", "Red", "", "M", "0102", "9.50", back, "2", red],
        ["tee", "", "", "", "", "", "Blue", "", "S", "0103", "9.50", blue, "3", ""],
        ["tee", "", "", "", "", "", "Blue", "", "M", "0104", "9.50", "", "", blue],
        ["tee", "", "", "", "", "", "", "", "", "", "", f"{CDN}/label.jpg", "4", ""],
        ["mac", "Mac", "", coats, "New in", "Size", "S", "", "", "", "80", f"{CDN}/rain%20mac.jpg", "1", ""],
        ["mac", "", "", "", "", "", "M", "", "", "", "80", back, "2", ""],
        ["tote", "Tote", "", "", "Tote Bags", "Title", "Default Title", "", "", "T1", "5", back, "1", ""],
    ]
    table = saved(tmp_path, header, rows, ["red.jpg", "Blue.JPG", "rain mac.jpg"])
    assert garments(table) == [
        (2, "0101", "red.jpg?v=17", "top"),
        (4, "0103", "blue.jpg?v=17", "top"),
        (7, "mac", "rain%20mac.jpg", "outerwear"),
    ]
    outcomes = with_rules(table, "match.title = 'tee'\nstyles = 'full-tuck'")
    assert [(one.status, one.rule) for one in outcomes] == [("planned", "rule 1")] * 2 + [("planned", "")]
    assert outcomes[0].message == "Left out, as they are not garments: T1."


def test_a_woocommerce_export_joins_variations_to_their_parents(tmp_path):
    header = "ID,Type,SKU,Name,Regular price,Categories,Images,Parent,Attribute 1 name,Attribute 1 value(s)"
    rows = [
        [
            1,
            "variable",
            "JN",
            "Jean",
            "",
            "Sale, Men > Jeans",
            f"{CDN}/j.jpg, {CDN}/k.jpg",
            "",
            "Size",
            "S, M",
        ],
        [2, "variable", "", "Hoodie", "", "Clothing > Hoodies", f"{CDN}/all.jpg", "", "Color", "Red, Tan"],
        [3, "simple", "", "Wrap", "30", "Shirt dresses", f"{CDN}/wrap.jpeg,{CDN}/back.jpg"],
        [4, "simple, downloadable, virtual", "PDF", "Pattern", "2", "Dresses", f"{CDN}/pdf.jpg"],
        [5, "variation", "JN-S", "Jean - S", "50", "", "", "JN", "Size", "S"],
        [6, "variation", "JN-M", "Jean - M", "50", "", f"{CDN}/j.jpg", "JN", "Size", "M"],
        [7, "variation", "HD-R", "Hoodie - Red", "40", "", f"{CDN}/red.jpg", "id:2", "Color", "Red"],
        [8, "variation", "HD-T", "Hoodie - Tan", "40", "", f"{CDN}/tan.jpg", "id:2", "Color", "Tan"],
    ]
    table = saved(tmp_path, header, rows)
    assert garments(table) == [
        (2, "JN", "j.jpg", "trousers"),
        (4, "3", "wrap.jpeg", "dress"),
        (8, "HD-R", "red.jpg", "top"),
        (9, "HD-T", "tan.jpg", "top"),
    ]
    assert read_table(table)[0].cells["regular price"] == "50"


@pytest.mark.parametrize(
    "header", ["Item No.,Photo,Category", "id,image_link,product_type", "SKU,Images,Type"]
)
def test_usual_header_names(tmp_path, header):
    table = saved(tmp_path, header, [["A", "a.jpg", "Blazers"], ["B", "a.jpg", "Spring"]])
    assert garments(table) == [(2, "A", "a.jpg", "outerwear"), (3, "B", "a.jpg", None)]


def test_shop_words_for_categories():
    words = {
        "top": ["T-Shirts", "Men's dress shirts", "Short sleeve tee", "Women > Tops > Blouses"],
        "trousers": ["JEANS", "Dress pants", "Shorts", "trouser", "Chinos with belt"],
        "outerwear": ["coats", "Coats & Jackets", "Shirt jacket"],
        "dress": ["Dresses", "T-shirt dress"],
        None: ["", "Knitwear", "Tops & Skirts", "Apparel & Accessories > Clothing"],
    }
    for category, texts in words.items():
        assert {text: category_named(text) for text in texts} == dict.fromkeys(texts, category)


def test_a_rule_for_jeans_does_not_take_all_trousers(tmp_path):
    table = saved(
        tmp_path, "sku,image,category", [["A", "a.jpg", "Slim jeans"], ["B", "a.jpg", "Chinos"]], ["a.jpg"]
    )
    outcomes = with_rules(table, "match.category = 'Jeans'", "match.category = 'trousers'")
    assert [one.rule for one in outcomes] == ["rule 1", "rule 2"]


@pytest.mark.parametrize(
    "written",
    [
        '"PHOTOS\\summer\\TEE.JPG"',
        "\u201c.\\photos\\Summer\\tee.jpg\u201d",
        '"C:\\Users\\Shop\\Photos\\Summer\\tee.jpg"',
        "\\\\server\\share\\photos\\summer\\tee.jpg",
        "file:///D:/Photos/Summer/tee.jpg",
    ],
)
def test_paths_as_windows_writes_them(tmp_path, written):
    table = saved(tmp_path, "sku,image", [["A", written]], ["Photos/Summer/Tee.jpg"])
    for root in (None, tmp_path):
        assert [(one.status, one.message) for one in dry_run(table, None, root=root)] == [("planned", "")]


@pytest.mark.parametrize("confined", [False, True])
def test_an_address_needs_a_file_that_is_its_alone(tmp_path, confined):
    names = ["red/front.jpg", "blue/front.jpg", "absent.jpg", "tee.jpg?v=1", "tee.jpg?v=2"]
    table = saved(
        tmp_path, "sku,image", [[name, f"{CDN}/{name}"] for name in names], ["front.jpg", "tee.jpg"]
    )
    red, blue, absent, *tees = dry_run(table, None, root=tmp_path if confined else None)
    assert "more than one file" in red.message and "more than one file" in blue.message
    assert "not fetched" in absent.message and [one.status for one in tees] == ["planned"] * 2


@pytest.mark.parametrize(
    ("category", "rule", "words"),
    [
        ("dress", "styles = 'full-tuck'", "fits nothing in an outfit with dress"),
        ("top", "styles = 'top:open'", "'top:open' is for outerwear"),
        ("skirt", "offsets.trousers.left_waist = [0, 0.1]", "offsets for trousers"),
        ("coat", "styles = 'full-tuck'\ncompanions = { image = 'b.jpg', category = 'dress' }", "and dress"),
        ("jeans", "styles = 'full-tuck'", ""),
        ("dress", "styles = 'open'", ""),
        ("", "styles = 'full-tuck'", ""),
    ],
)
def test_a_dry_run_finds_a_look_that_can_suit_nobody(tmp_path, category, rule, words):
    table = saved(tmp_path, "sku,image,category", [["A", "a.jpg", category]], ["a.jpg", "b.jpg"])
    (outcome,) = with_rules(table, rule)
    assert (outcome.status, outcome.rule) == ("failed" if words else "planned", "rule 1")
    assert words in outcome.message


def test_the_command_says_what_it_left_out(tmp_path, capfd):
    table = saved(tmp_path, "ref,photo,type", [["A", "a.jpg", "Polo"], ["B", "a.jpg", "Belts"]], ["a.jpg"])
    main(["catalogue", str(table), "--dry-run"])
    assert capfd.readouterr() == (
        "Row 2 (A): no rule\n",
        "table.csv: Left out, as they are not garments: B.\n",
    )
