"""Cells and numbers as spreadsheets save them, through the dry run: no model is needed."""

import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.catalogue.number_formats import formatted
from pipeline.catalogue.numbers import decimal_mark, readings
from pipeline.catalogue.run import dry_run
from pipeline.catalogue.table import read_table

PRICES = """version = 1
[[rule]]
name = "Dear"
match.price = 1200
[[rule]]
name = "Cheap"
match.price = 19.5
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.jpg").write_bytes(b"a")
    (tmp_path / "rules.toml").write_text(PRICES)
    return tmp_path


def saved(folder, text, encoding="utf-8"):
    (folder / "table.csv").write_bytes(text.encode(encoding))
    return folder / "table.csv"


def workbook(folder, formats=None, merges=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    for cells in merges:
        sheet.merge_cells(cells)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


@pytest.mark.parametrize(
    ("encoding", "skus"),
    [
        ("cp1250", ["Płaszcz wełniany", "Spódnica różowa", "Koszula z długim rękawem"]),
        ("cp1250", ["Tričko žluté", "Sukně červená", "Kabát šedý"]),
        ("cp1251", ["Футболка белая", "Юбка красная", "Пальто"]),
        ("cp1252", ["ÜBERGRÖSSE", "JÄCKCHEN GRÜN", "DÉCOLLETÉ"]),
        ("cp1253", ["Μπλούζα λευκή", "Φούστα", "Παλτό"]),
        ("cp1254", ["Kırmızı gömlek", "Yeşil tişört", "Sarı yağmurluk"]),  # noqa: RUF001
        ("cp1257", ["Marškinėliai", "Suknelė žalia", "Kelnės"]),
        ("cp932", ["白いシャツ", "スカート", "コート"]),
    ],
)
def test_a_code_page_is_read_and_the_guess_is_shown(folder, encoding, skus):
    text = "sku;image\r\n" + "".join(f"{sku};a.jpg\r\n" for sku in skus)
    outcomes = dry_run(saved(folder, text, encoding), None)
    assert [(one.sku, one.status) for one in outcomes] == [(sku, "planned") for sku in skus]
    assert skus[1].split()[0] in outcomes[0].message and "UTF-8" in outcomes[0].message
    assert not any(one.message for one in dry_run(saved(folder, text), None))


def test_a_table_too_short_to_tell_shows_its_letters_as_they_were_read(folder):
    text = "sku;image\r\nGömlek;a.jpg\r\nYeşil tişört;a.jpg\r\nYağmurluk;a.jpg\r\n"
    first, second, _ = dry_run(saved(folder, text, "cp1254"), None)
    assert second.sku in first.message and "save it as UTF-8" in first.message


def test_an_accent_late_in_a_long_table_is_read(folder):
    text = "sku,image\n" + "".join(f"{number},{'x' * 300}.jpg\n" for number in range(1000)) + "Größe,a.jpg"
    for encoding in ("utf-8", "cp1252"):
        assert read_table(saved(folder, text, encoding))[-1].sku == "Größe"


def test_every_sheet_is_read_or_named(folder):
    table = workbook(
        folder,
        Summer=[["sku", "image", "price"], ["A", "a.jpg", 1200]],
        Empty=[],
        Winter=[["Photo", "Item code"], ["a.jpg", "B"], ["b.jpg", "C"]],
        Spring=[["D", "a.jpg"]],
    )
    first, second, third = dry_run(table, folder / "rules.toml")
    assert [(one.row, one.sku, one.rule) for one in (first, second)] == [(2, "A", "Dear"), (4, "B", "")]
    assert third.message.startswith("Row 3 of sheet 'Winter': b.jpg")
    assert "'Spring' was not read" in first.message and "Empty" not in first.message


def test_merged_cells_give_every_row_their_value(folder):
    rows = [
        ["Summer"],
        ["sku", "image", "type"],
        ["A", "a.jpg", "polo"],
        ["B"],
        ["C", "c.jpg"],
        ["D", "d.jpg"],
    ]
    table = workbook(folder, merges=["A1:D1", "C2:D2", "B3:B4", "C3:D5"], Sheet=rows)
    assert [(row.sku, row.cells["image"], row.cells["type"], row.fault) for row in read_table(table)] == [
        ("A", "a.jpg", "polo", ""),
        ("B", "a.jpg", "polo", ""),
        ("C", "c.jpg", "polo", ""),
        ("D", "d.jpg", "", ""),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (4321, "000-000", "004-321"),
        (52, '"TS"0000', "TS0052"),
        (52, r"\T\S\-000", "TS-052"),
        (52, '"No. "General', "No. 52"),
        (52, '"A"@', "A52"),
        (1234567, "00\\.00", "12345.67"),
        (12.1, "0.00", "12.10"),
        (2.345, "0.00", "2.35"),
        (0.1 + 0.2, "General", "0.3"),
        (5012345678900, "0.00E+00", "5012345678900"),
        (1200, "#,##0.00\\ [$€-407]", "1,200.00 €"),
        (-5, "0_);[Red](0)", "(5)"),
        (-5, "000", "-005"),
        (0.25, "0%", "25%"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
    ],
)
def test_a_number_is_read_as_its_cell_shows_it(folder, value, number_format, shown):
    table = workbook(folder, {"A2": number_format}, Sheet=[["sku", "image"], [value, "a.jpg"]])
    assert [(row.sku, row.fault) for row in read_table(table)] == [(shown, "")]


@given(st.integers(0, 10**15) | st.floats(-1e20, 1e20), st.text('0#?.,;%"\\[]<=$-_ E+@/a', max_size=12))
def test_any_format_keeps_a_number_readable(value, number_format):
    assert isinstance(formatted(value, number_format), str)
    assert float(formatted(value, "General")) == pytest.approx(value)


def test_a_sku_that_a_spreadsheet_spoilt_is_refused(folder):
    text = 'sku,image\n5E+12,a.jpg\n"4,01e+15",a.jpg\n#REF!,a.jpg\n5E12,a.jpg\n="007",a.jpg\n\'008,a.jpg'
    *spoilt, plain, formula, marked = read_table(saved(folder, text))
    assert ["rounded" in row.fault for row in spoilt] == [True, True, False] and "error" in spoilt[2].fault
    assert [(row.sku, row.fault) for row in (plain, formula, marked)] == [
        ("5E12", ""),
        ("007", ""),
        ("008", ""),
    ]
    rows = [["sku", "image"], [1.23456789012345e17, "a.jpg"], [datetime.datetime(2026, 3, 1), "a.jpg"]]
    long, date = read_table(workbook(folder, Sheet=rows))
    assert "rounded" in long.fault and "date" in date.fault


@pytest.mark.parametrize(
    "text",
    [
        'sku,name,image\nA,"Wide tee,a.jpg\nB,Belt 30",a.jpg\nC,Plain,a.jpg',
        'sku;image;name\nA;a.jpg;"Wide tee\nX;a.jpg;Polo\nB;a.jpg;Belt 30"\nC;a.jpg;Plain',
        'Item code,Photo\nA,"a.jpg\nB,a.jpg"\nC,a.jpg',
    ],
)
def test_a_stray_quote_is_named_by_its_row(folder, text):
    joined, last = dry_run(saved(folder, text), None)
    assert (joined.row, joined.status, last.sku, last.status) == (2, "failed", "C", "planned")
    assert "quote" in joined.message


@pytest.mark.parametrize(
    ("value", "cells"),
    [
        (1200, ["1200", "$1,200", "1.200 €", "1,200.00", "1.200,00", "1\u202f200 zł", "CHF 1'200.-"]),
        (1200, ["US$ 1,200", "1 200 Kč", "1200円", "1.2E+03", "kr. 1.200,00", "1 200:-", "EUR1200"]),
        (19.5, ["£19.50", "19,5", "19,50 EUR", "R$ 19,50", "19.50 USD", "19,50 лв.", "+19.5"]),
        (120000, ["₹1,20,000", "Rs. 1,20,000"]),
        (-5, ["-5", "(5)", "\u22125", "-$5.00", "5-"]),
        (0.125, ["0,125", ".125", "12.5%"]),
    ],
)
def test_numbers_as_people_write_them(value, cells):
    assert {cell: readings(cell) for cell in cells} == {cell: {value} for cell in cells}


def test_other_text_is_no_number():
    cells = ["", "2XL", "32W", "32R", "38-40", "1.2.3", "38 40", "ABC123", "nan", "inf", "€", "2026-03-01"]
    assert not [cell for cell in cells if readings(cell)]


@given(
    st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["{}", "${}", "{} kr"])
)
def test_any_price_survives_its_spelling(cents, marks, pattern):
    cell = pattern.format(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert readings(cell) == {cents / 100} and decimal_mark([cell]) == marks[1]


@pytest.mark.parametrize("prices", [["1,200", "£19.50"], ["1.200", "19,50 €"]])
def test_a_column_settles_its_own_separator(folder, prices):
    table = saved(folder, "sku;image;price\nA;a.jpg;{}\nB;a.jpg;{}".format(*prices))
    assert [one.rule for one in dry_run(table, folder / "rules.toml")] == ["Dear", "Cheap"]


def test_a_doubtful_number_fails_only_where_it_decides(folder):
    table = saved(folder, "sku;image;price\nA;a.jpg;1.200\nB;a.jpg;3.400")
    doubtful, other = dry_run(table, folder / "rules.toml")
    assert doubtful.status == "failed" and "may be 1.2 or 1200" in doubtful.message
    assert (other.status, other.rule) == ("planned", "")


def test_a_number_among_words_fails_only_where_it_decides(folder):
    table = saved(
        folder, "sku;image;price\nA;a.jpg;about 19,50\nB;a.jpg;1 200 Kz\nC;a.jpg;from 30\nD;a.jpg;n/a"
    )
    outcomes = dry_run(table, folder / "rules.toml")
    assert ["has words beside" in one.message for one in outcomes] == [True, True, False, False]


def test_rules_pasted_from_a_page_and_saved_in_a_code_page(folder):
    (folder / "rules.toml").write_bytes(
        'version =\xa01\n[[rule]]\nname = "Größe für Männer"'.encode("cp1252")
    )
    (outcome,) = dry_run(saved(folder, "sku,image\nA,a.jpg"), folder / "rules.toml")
    assert outcome.rule == "Größe für Männer" and "The rule file was read as" in outcome.message


def test_a_workbooks_number_matches_by_its_value(folder):
    rows = [["sku", "image", "price"], ["A", "a.jpg", 1200], ["B", "a.jpg", 19.5], ["C", "a.jpg", 1.2]]
    table = workbook(folder, {"C2": "#,##0", "C3": '"£"0', "C4": "0.000"}, Sheet=rows)
    assert [(one.rule, one.status) for one in dry_run(table, folder / "rules.toml")] == [
        (rule, "planned") for rule in ("Dear", "Cheap", "")
    ]
