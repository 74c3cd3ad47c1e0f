"""Typed lengths, charts, advice, and sizes as they are drawn."""

import io
import json
import pickle

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import InputError
from pipeline.catalogue.run import dry_run, run_catalogue
from pipeline.cli import main
from pipeline.sizing.advice import advise
from pipeline.sizing.comparing import COLOURS, with_overlay
from pipeline.sizing.lengths import read_measurements
from pipeline.sizing.measuring import BodyMeasurements
from pipeline.sizing.reading import UnclearChart, chart_in, read_chart

SHIRT = {
    "S": {"chest": 91.44, "length": 63.5},
    "M": {"chest": 101.6, "length": 68.58},
    "L": {"chest": 111.76, "length": 73.66},
}
SHIRT_CSV = "Size,Chest (cm),Length (cm)\nS,91.44,63.5\nM,101.6,68.58\nL,111.76,73.66\n"
MAN = {"height": 180.9, "chest": 92.7, "waist": 80.1, "hips": 95.1}
"""The example `man-slim`, measured on the studio's mesh."""


def middles(chart):
    return {name: {place: span.middle for place, span in size.items()} for name, size in chart.sizes.items()}


def shopper(doubt=0.0, **values):
    values = {"height": 170, "chest": 95, "waist": 80, "hips": 98, "inseam": 78} | values
    return BodyMeasurements(values, dict.fromkeys(values, doubt), 1.0, 58.0)


@pytest.mark.parametrize(
    "text",
    [
        170.18,
        "170,18",
        "1,7018 m",
        "1.7018",
        "5'7\"",
        "5\u2019 7\u201d",
        "5 ft 7",
        "5'7''",
        "67 in",
        " 170.18CM ",
    ],
)
def test_a_height_as_people_type_it(text):
    assert read_measurements({"height": text}) == {"height": 170.18}


def test_fractions_and_the_unit_of_bare_numbers():
    typed = {"height": "1m68", "chest": "34½", "waist": "28 1/2 in", "hips": "96 cm", "inseam": ""}
    assert read_measurements(typed, "in") == {"height": 168, "chest": 87.63, "waist": 72.39, "hips": 96}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        *[
            ({"height": one}, "168 cm")
            for one in (17, -170, "5.7", "5'13", "tall", float("nan"), True, "160-170")
        ],
        ({"chest": 90}, "height too"),
        ({"height": 170, "chest": 36}, "36 in"),
        ({"height": 170, "neck": 36}, "Choose from"),
        ({"height": 150, "inseam": 105}, "crotch"),
    ],
)
def test_nonsense_is_told_what_to_give(typed, words):
    with pytest.raises(InputError, match=words):
        read_measurements(typed)


@pytest.mark.parametrize(
    "text",
    [
        SHIRT_CSV,
        "\ufeffGröße;Brustumfang;Länge\r\nS;91,44;63,5\r\nM;101,6;68,58\r\nL;111,76;73,66",
        'Size guide\n\nS\tM\tL\nChest\t36"\t40"\t44"\nBody length\t25"\t27"\t29"\nModel wears M',
        "| Size | Pit to pit | Length |\n|---|---|---|\n| S | 18 | 25 |\n| M | 20 | 27 |\n| L | 22 | 29 |",
        "Size Chest (in) Length (in)\nS 36 25\nM 40 27\nL 44 29",
        "Size   S   M   L\n1/2 Chest   45.72   50.8   55.88\nLength   63.5   68.58   73.66",
        "Size,Chest,Length,Shoulder\n,inches,inches,inches\nS,36,25,16\nM,40,27,17\nL,44,29,18",
        "Size,Chest,Length\nS,91.44 cm / 36 in,63.5\nM,40 (101.6),68.58\nL,111.76,73.66",
        SHIRT_CSV + "\nSize,Chest (in),Length (in)\nS,36,25\nM,40,27\nL,44,29",
    ],
)
def test_every_form_of_a_chart_reads_alike(text):
    chart = read_chart(text)
    assert (middles(chart), chart.of_body) == (SHIRT, False)


def test_a_workbook_with_a_merged_title():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Laid flat, in inches"], ["Size", *SHIRT], ["Chest", 18, 20, 22], ["Length", 25, 27, 29]):
        book.active.append(row)
    book.active.merge_cells("A1:D1")
    book.save(file)
    chart = chart_in(file.getvalue())
    assert middles(chart) == SHIRT
    assert all(words in " ".join(chart.notes) for words in ("across", "inches", "doubled: chest"))


def test_ranges_are_of_bodies_and_sizes_may_be_numbers():
    chart = read_chart("UK Bust Waist\n10 84 \u2013 88 66-70\n12 88 to 92 70-74")
    assert chart.of_body
    assert chart.table() == [
        ["Size", "Chest (cm)", "Waist (cm)"],
        ["10", "84-88", "66-70"],
        ["12", "88-92", "70-74"],
    ]


@pytest.mark.parametrize(
    ("text", "answers", "chest"),
    [("Size,Chest\nM,48\nL,50", ("cm", "in"), 96), ("Size,Chest\nM,96\nL,100", ("garment", "body"), 96)],
)
def test_an_unclear_chart_asks(text, answers, chest):
    with pytest.raises(UnclearChart) as asked:
        read_chart(text)
    assert pickle.loads(pickle.dumps(asked.value)).answers == answers
    assert middles(read_chart(text, answers[:1]))["M"] == {"chest": chest}
    assert middles(read_chart(f"{answers[0]}\n{text}"))["M"] == {"chest": chest}


@pytest.mark.parametrize(
    ("chart", "words"),
    [
        ({}, "no sizes"),
        ("Size,Chest\n", "no sizes"),
        ("Free returns\non all orders", "no sizes"),
        ({"M": {}}, "no measurements"),
        ({"M": {"chest": 5}}, "all the way round"),
        ({"M": {"chest": float("nan")}}, "not a length"),
        ("Size,Chest,Length\nS,96,60\nM,wide,62", "size M, 'wide'"),
        ("Size,Chest,Length\nM,96,60\nM,99,62", "twice"),
        ("nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_bad_chart_is_told_what_to_give(chart, words):
    with pytest.raises(InputError, match=words):
        read_chart(chart)


def test_a_title_that_says_flat_of_whole_girths_is_questioned():
    with pytest.raises(UnclearChart, match="flat garment"):
        read_chart(f"Measured flat\n{SHIRT_CSV}")
    assert middles(read_chart(f"Measured flat\n{SHIRT_CSV}", ["round"])) == SHIRT


CELLS = ["Size", "Chest", "Waist", "Length", "cm", "S", "M", "", "96", "38", "0", "1/0", "88-92", '"', "flat"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=5), st.sampled_from(",\t "))
def test_any_table_is_read_or_refused(rows, mark):
    try:
        assert chart_in("\n".join(map(mark.join, rows)).encode()).sizes
    except InputError as error:
        assert str(error).endswith(".")


def test_advice_gives_the_best_size_and_its_ease_in_words():
    chart = read_chart(
        {name: {"chest": chest, "sleeve": 56} for name, chest in (("S", 92), ("M", 99), ("L", 112))}
    )
    advice = advise(shopper(), chart, "top")
    assert (advice.best, advice.between, advice.ease["M"]) == ("M", (), {"chest": 4, "sleeve": -2})
    assert advice.words("M") == "4 cm of room at the chest; sleeves 2 cm short"
    assert advice.words("S", "in") == "1 in too tight at the chest; sleeves 1 in short"


def test_doubt_stretch_and_no_fit():
    chart = read_chart(SHIRT)
    assert "between two sizes, M and L" in advise(shopper(4.0, chest=97), chart, "top").headline
    for chest in (62, 115):
        advice = advise(shopper(chest=chest), chart, "top")
        assert advice.best is None and advice.headline.startswith("None fits")
    assert advise(shopper(chest=115), read_chart(SHIRT, stretchy=True), "top").best == "L"


@given(st.floats(80.1, 119.9))
def test_a_chart_of_bodies_gives_the_size_whose_range_holds_them(chest):
    chart = read_chart("Size,Chest\nS,80-88\nM,88-96\nL,96-106\nXL,106-120")
    span = chart.sizes[advise(shopper(chest=chest), chart, "top").best]["chest"]
    assert span.low - 0.1 <= chest <= span.high + 0.1


def test_estimates_are_near_the_truth_and_typed_ones_outrank_them(person):
    man = person("man-slim")
    estimated = man.with_measurements({"height": MAN["height"]})
    assert man.measurements == {} and len(estimated.measurements) == 5
    assert np.mean([abs(estimated.measurements[name] - MAN[name]) for name in ("chest", "waist", "hips")]) < 5
    typed = man.with_measurements({"height": MAN["height"], "chest": 120}).measured
    assert (typed.values["chest"], typed.doubts["chest"]) == (120, 0) and typed.doubts["waist"] > 2


def test_a_cropped_photo_needs_typed_girths(room, pixels, garment):
    photo = pixels("man-slim")
    cropped = room.person(photo[: len(photo) // 2])
    with pytest.raises(InputError, match="full-length photo"):
        cropped.with_measurements({"height": 180})
    shirt = garment("breton-top").with_chart(read_chart(SHIRT))
    assert room.advise_size(cropped.with_measurements({"height": 180, "chest": 94}), shirt).best == "M"


@pytest.mark.parametrize("name", ["breton-top", "blue-jeans", "pleated-skirt"])
def test_close_regular_and_oversized_need_no_numbers(dress, garment, name):
    category = garment(name).category
    results = [dress("man-slim", name, sizes={category: fit}) for fit in ("close", "regular", "oversized")]
    close, regular, oversized = (result.masks[0].sum() for result in results)
    assert close < regular < 0.95 * oversized
    assert np.array_equal(results[1].image, dress("man-slim", name).image)


def test_sizes_are_drawn_to_scale_and_the_look_holds_only_their_names(room, person, garment):
    man, shirt = (
        person("man-slim").with_measurements(MAN),
        garment("breton-top").with_chart(read_chart(SHIRT)),
    )
    cm = np.ptp(np.flatnonzero(man.labels.any(1))) / MAN["height"]
    results = {size: room.dress(man, [shirt], sizes={"top": size.lower()}) for size in ("S", "L")}
    for size, result in results.items():
        points = result.points[0]
        assert abs((points["left_hem"][1] - points["left_neck"][1]) / cm - SHIRT[size]["length"]) < 3.5
    look = results["L"].look
    assert (look["version"], look["sizes"]) == (2, {"top": "l"})
    assert not any(str(value) in json.dumps(look) + repr(man.measured) for value in MAN.values())
    assert np.array_equal(room.dress(man, [shirt], look=look).image, results["L"].image)
    overlay = np.array(with_overlay(results["S"], "top", room.advise_size(man, shirt).verdicts["S"]), float)
    changed = (overlay != np.array(results["S"].image)).any(2)
    assert np.abs(overlay[changed].mean(0) - COLOURS["tight"]).max() < 80


def test_a_size_that_cannot_be_drawn_says_what_is_missing(room, person, garment):
    plain, shirt = person("man-slim"), garment("breton-top")
    man, charted = plain.with_measurements(MAN), shirt.with_chart(read_chart(SHIRT))
    for who, what, sizes, words in (
        (plain, charted, {"top": "M"}, "height"),
        (man, shirt, {"top": "M"}, "no size chart"),
        (man, charted, {"top": "XXL"}, "Choose from S, M, L"),
        (man, charted, {"skirt": "close"}, "Leave it out"),
    ):
        with pytest.raises(InputError, match=words):
            room.dress(who, [what], sizes=sizes)


def test_the_commands(photos, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("pipeline.cli.divert_native_logs", lambda: None)
    (chart := tmp_path / "chart.csv").write_text(SHIRT_CSV)
    given = [str(photos["man-slim"]), str(photos["breton-top"]), "--chart", str(chart)]
    with pytest.raises(SystemExit, match="2"):
        main(["size", *given])
    assert "--height 168" in capsys.readouterr().err
    given += ["--height", "5'11\"", "--chest", "94", "-o", str(tmp_path / "out.png")]
    main(["size", *given, "--overlay"])
    said = capsys.readouterr().out
    assert "The best size is M." in said and "from the photo" in said and (tmp_path / "out.png").exists()
    main(["tryon", *given, "--size", "L"])
    assert "size L" in capsys.readouterr().out


def test_a_catalogue_draws_each_person_in_their_best_size(room, photos, tmp_path):
    (people := tmp_path / "people").mkdir()
    for name in ("al", "bo"):
        (people / f"{name}.jpg").write_bytes(photos["man-slim"].read_bytes())
    (people / "measurements.csv").write_text("Person;Height;Chest\nAl;1,81 m;94.3\n")
    (tmp_path / "chart.csv").write_text(SHIRT_CSV)
    photo = photos["breton-top"]
    (table := tmp_path / "table.csv").write_text(f"sku,image,Size chart\nA,{photo},chart.csv\nB,{photo},\n")
    (rules := tmp_path / "rules.toml").write_text('version = 1\n[[rule]]\nsize = "best"')
    assert [one.status for one in dry_run(table, rules, room=room)] == ["planned", "failed"]
    al, bo, *_ = run_catalogue(table, people, tmp_path / "out", rules, room=room)
    assert "Drawn in size M." in al.warnings and "measurements.csv" in bo.message
    assert "94.3" not in al.picture.with_suffix(".json").read_text()
    (people / "measurements.csv").write_text("person,height,chest\nal.jpg,181,104\n")
    assert "Drawn in size L." in run_catalogue(table, people, tmp_path / "out", rules, room=room)[0].warnings
