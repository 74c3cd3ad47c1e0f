"""Tables, rules and paths, through the dry run: no model is needed."""

import csv
import io
import shutil
import sys
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.catalogue.rules import read_rules
from pipeline.catalogue.run import dry_run
from pipeline.catalogue.sources import Finder
from pipeline.catalogue.table import read_table
from pipeline.outfit.styles import Style, read_stored

EXAMPLE = Path(__file__).parents[1] / "examples" / "catalogue"
VERSION_1 = Path(__file__).parent / "rules" / "version-1.toml"
CLEAN = 'sku,image,type\nÉTÉ-1,a.jpg,"Débardeur, côtelé"\n007,a.jpg,Größe €\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "a.jpg").write_bytes(b"a")
    return folder


def written(folder, text, name="table.csv"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def read(path):
    return [
        (row.sku, row.cells["image"], unicodedata.normalize("NFC", row.cells["type"]))
        for row in read_table(path)
    ]


def test_the_example_gives_each_row_its_rule():
    assert [(one.row, one.rule) for one in dry_run(EXAMPLE / "garments.csv", EXAMPLE / "rules.toml")] == [
        (2, "T-shirts tucked"),
        (3, "Shirts tucked in front"),
        (4, "Sweaters untucked"),
        (5, "Cropped jackets closed"),
        (6, "Other outerwear open"),
        (7, "Waistbands on show"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("\n", "\r"),
        "sep=;\r\nSummer, 2026;;\r\n;;\r\n SKU ;Image;TYPE;\r\n"
        "ÉTÉ-1;a.jpg;Débardeur, côtelé;\r\n;;\r\n007;a.jpg;Größe €;",
        '"sku"\t"image"\ttype\nÉTÉ-1 \t a.jpg\t "Débardeur, côtelé" \nsku\timage\ttype\n007\ta.jpg\tGröße €',
    ],
)
def test_tables_as_spreadsheets_save_them(folder, saved):
    assert read(written(folder, saved)) == [
        ("ÉTÉ-1", "a.jpg", "Débardeur, côtelé"),
        ("007", "a.jpg", "Größe €"),
    ]


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [
        ["Summer"],
        [],
        [None, "SKU", "Image", "Type"],
        [None, 7, "a.jpg", "été"],
        [None, 4006381333931, "a.jpg"],
    ]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(folder / "table.xlsx")
    assert read(folder / "table.xlsx") == [("007", "a.jpg", "été"), ("4006381333931", "a.jpg", "")]
    assert [row.number for row in read_table(folder / "table.xlsx")] == [4, 5]
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_table(written(folder, (folder / "table.xlsx").read_bytes()[:-99]))


cells = st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(' ,;"\néßñ'), max_size=12)


@given(
    st.lists(cells, min_size=1, max_size=4), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig"])
)
def test_any_text_survives_a_table(folder, texts, delimiter, encoding):
    text, rows = io.StringIO(), [(f"n{index}", "a.jpg", cell) for index, cell in enumerate(texts)]
    csv.writer(text, delimiter=delimiter).writerows([("sku", "image", "type"), *rows])
    found = read_table(written(folder, text.getvalue().encode(encoding)))
    assert [row.cells["type"].replace(" ", "") for row in found] == [
        cell.strip().replace(" ", "") for cell in texts
    ]


@given(
    st.binary(max_size=60) | st.text('sku,image\n";\0', max_size=40).map(lambda text: f"sku,image\n{text}")
)
def test_junk_is_read_or_refused_by_name(folder, junk):
    try:
        assert dry_run(written(folder, junk), None)
    except InputError as error:
        assert str(error).startswith("table.csv: ")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no column called sku or image"),
        ("sku,colour\n1,red", "no column called image"),
        ("sku,image\n,\n", "no rows"),
        ("sku,image,SKU\n1,a.jpg,2", "both called 'sku'"),
        (b"\xd0\xcf\x11\xe0", ".xlsx"),
        ("sku,image" + "," * 498 + "\n1" * 10_001, "over 10,000 rows"),
    ],
    ids=range(6),
)
def test_unusable_tables_name_the_cause(folder, text, words):
    with pytest.raises(InputError, match=words):
        read_table(written(folder, text))


def test_each_bad_row_has_its_number_and_cause(folder):
    rows = {
        '1,A.JPG,Tops,"Sunset" tee': "",
        "1,a.jpg": "Row 3 has the same SKU",
        ",a.jpg": "sku is empty",
        '2,a.jpg,top,"never closed': "",
        "3,": "image is empty",
        "4,b.jpg": "b.jpg: there is no such file",
        "5,a.jpg,hat": "no category 'hat'",
        "6,a.jpg,top,red,large": "more cells",
        "4.00638E+12,a.jpg": "rounded",
        f"7,..\\{folder.name}\\a.jpg": "",
    }
    outcomes = dry_run(written(folder, "\n".join(["Title", "sku,image,category,name", *rows])), None)
    for number, (words, outcome) in enumerate(zip(rows.values(), outcomes, strict=True), 3):
        assert (outcome.row, outcome.status) == (number, "failed" if words else "planned")
        assert words in outcome.message


def test_a_version_1_rule_file_opens(folder):
    table = """sku;image;category;name;type;size;On sale
        1;a.jpg;Outerwear;A CROPPED jacket
        2;a.jpg;top;Cropped tee;t-SHIRT;38,0;Yes
        3;a.jpg;top;;polo;38;no
        4;a.jpg;top;;polo shirt;38;TRUE"""
    rules = [one.rule for one in dry_run(written(folder, table), VERSION_1)]
    assert rules == ["Cropped jackets closed", "Tees", "rule 3", "rule 3"]
    jackets, tees, _ = read_rules(VERSION_1, read_table(folder / "table.csv")[0].cells)
    assert [(one.path.stem, one.category) for one in jackets.companions] == [
        ("blue-jeans", None),
        ("breton-top", "top"),
    ]
    assert jackets.look.styles == ("closed",) and len(tees.look.styles) > 1
    assert tees.look.styles[-1] == "top:side-tuck" and tees.look.offsets["top"]["right_hem"] == (0, -0.05)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[rule]]", "version = 1"),
        ("version = 2", "'version'"),
        ("version = 1\n[[rule]]\nname = “Tees”", "line 3"),
        ("version = 1\n[[rule]]\n[[rule]]\nstyle = 'open'", "rule 2: the field 'style'"),
        ("version = 1\n[[rule]]\nstyles = ['tucked']", "rule 1: There is no style 'tucked'"),
        ("version = 1\n[[rule]]\nmatch.kind = 'tee'", "no column 'kind'"),
        ("version = 1\n[[rule]]\nmatch.category = 'hat'", "no category 'hat'"),
        ("version = 1\n[[rule]]\noffsets.top.nose = [0, 0]", "no point 'nose'"),
        ("version = 1\n[[rule]]\ncompanions = 'b.jpg'", "b.jpg: there is no such file"),
    ],
)
def test_mistakes_in_rules_name_the_place(folder, text, words):
    with pytest.raises(InputError, match=rf"rules\.toml.*{words}"):
        dry_run(written(folder, CLEAN), written(folder, text.encode("utf-8-sig"), "rules.toml"))


def test_a_broken_style_file_is_named(folder):
    with pytest.raises(InputError, match=r"mine\.json: it is not JSON"):
        read_stored(Style, written(folder, '{"label": "Mine",}', "mine.json"))


def test_under_a_root_no_other_file_is_opened(tmp_path):
    root, secret = tmp_path / "root", written(tmp_path, "{}", "private.jpg")
    (root / "photos").mkdir(parents=True)
    (root / "link.jpg").symlink_to(secret)
    (root / "up").symlink_to(tmp_path)
    written(root / "photos", "a", "tee.jpg")
    opened = []
    sys.addaudithook(
        lambda event, args: event == "open" and "private.jpg" in str(args[0]) and opened.append(args)
    )
    for path in [secret, "../private.jpg", "link.jpg", "up/private.jpg", "absent.jpg"]:
        table = written(root, f"sku,image\n1,{path}\n2,C:\\Shop\\Photos\\Tee.jpg\n3,red/tee.jpg")
        refused, found, ambiguous = dry_run(table, None, root=root)
        assert "not among the uploaded" in refused.message and found.status == "planned"
        assert "more than one file" in ambiguous.message
        for field in ("look", "companions"):
            with pytest.raises(InputError, match="not among the uploaded"):
                dry_run(
                    table, written(root, f"version = 1\n[[rule]]\n{field} = '{path}'", "r.toml"), root=root
                )
    assert not opened


@pytest.mark.parametrize(
    ("uploads", "meant"),
    [
        (["front.jpg"], [None, None]),
        (["one/front.jpg", "two/front.jpg"], [None, None]),
        (["shop/blue/front.jpg"], [None, "shop/blue/front.jpg"]),
        (["shop/Red/front.jpg", "front.jpg", "blue/front.jpg"], ["shop/Red/front.jpg", "blue/front.jpg"]),
    ],
)
@pytest.mark.parametrize("start", ["", "C:\\Shop\\", "https://shop.example/"])
def test_uploads_of_one_name_are_told_apart_by_their_folders_or_not_at_all(tmp_path, uploads, meant, start):
    root = tmp_path.resolve() / "uploads"
    for name in uploads:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    named = [f"{start}{colour}/front.jpg" for colour in ("red", "blue")]
    find = Finder(tmp_path / "table.csv", root, named)
    for name, upload in zip(named, meant, strict=True):
        if upload:
            assert find.file(name) == root / upload
        else:
            with pytest.raises(InputError, match="more than one file"):
                find.file(name)


def test_the_example_works_as_a_flat_upload(tmp_path, photos):
    for path in [*EXAMPLE.iterdir(), *photos.values()]:
        shutil.copy(path, tmp_path)
    outcomes = dry_run(tmp_path / "garments.csv", tmp_path / "rules.toml", root=tmp_path)
    assert outcomes == dry_run(EXAMPLE / "garments.csv", EXAMPLE / "rules.toml")
