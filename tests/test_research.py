import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter
from running import fitting_room
from torch_fidelity import feature_extractor_inceptionv3 as inception

from pipeline import HairAdvisor, InputError, ModelError
from pipeline.core.geometry import Box
from pipeline.research.by_style import STYLES, StyledPerson, comparisons
from pipeline.research.distances import Comparison, Judge, frechet, kernel, ssim
from pipeline.research.fidelity import gaussian_mmd
from pipeline.research.sheets import TILE, head_to_foot
from pipeline.research.study.answers import read_answers
from pipeline.research.study.key import Key, StudyQuestion, read_key
from pipeline.research.study.scoring import score
from pipeline.research.viton import paired, unpaired

LETTERS = tuple("ABCDEFGHIJ")
HAIR = Key(
    kind="hair",
    name="hair-1",
    seed=0,
    models={},
    questions=[StudyQuestion(group="hair", text="", choices=LETTERS, right=("A", "B"), shows=())] * 2,
)
HEADER = "study,question,first,second,third\n"


def lay_out(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    return folder


def test_distances_have_their_known_values():
    generator = torch.Generator().manual_seed(0)
    real, other = torch.randn(2, 400, 6, generator=generator)
    assert frechet(real + 2, real) == pytest.approx(6 * 2**2, abs=1e-3)
    assert (
        abs(kernel(other, real, 0))
        < 0.05
        < 1
        < kernel(other[:99] + 1, real, 0)
        == kernel(other[:99] + 1, real, 0)
    )
    assert (
        abs(gaussian_mmd(other.numpy(), real.numpy()))
        < 0.005
        < 0.1
        < gaussian_mmd(other.numpy() + 1, real.numpy())
    )
    flat = np.full((40, 40, 3), 100, np.uint8)
    assert ssim(flat, np.full((80, 80, 3), 200, np.uint8)) == pytest.approx(
        2 * 100 * 200 / (100**2 + 200**2), abs=0.01
    )


@given(st.lists(st.sampled_from([*STYLES, None]), max_size=12))
def test_no_row_has_a_person_on_both_sides(styles):
    sitters = [
        StyledPerson(style, index, {name: index for name in STYLES if name != style})
        for index, style in enumerate(styles)
    ]
    table = comparisons(sitters)
    assert not any(set(row.made) & set(row.real) for row in table.values())
    assert all(len(table[name].real) == styles.count(name) for name in STYLES)


def test_fid_is_only_ever_inceptions(monkeypatch, tmp_path, pixels):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    weights = tmp_path / "hub" / "checkpoints" / inception.URL_INCEPTION_V3.rpartition("/")[2]
    weights.parent.mkdir(parents=True)
    weights.write_bytes(b"cut off")
    with pytest.raises(ModelError, match="checkpoints"):
        Judge(torch.device("cpu"), fid=True).networks  # noqa: B018
    torch.save({}, weights)
    monkeypatch.setattr(inception.FeatureExtractorInceptionV3, "load_state_dict", lambda *_: None)
    features = Judge(torch.device("cpu"), fid=True)(pixels("woman-slim"))
    assert {name: len(vector) for name, vector in features.items()} == {"dinov2": 384, "inception": 2048}
    for network, columns in (("dinov2", {"frechet_dinov2", "kernel_dinov2"}), ("inception", {"fid", "kid"})):
        sides = [[{network: vector} for vector in torch.eye(3) * scale] for scale in (1, 2)]
        assert set(Comparison(*sides).figures(0)) == {"made", "real", *columns}


def test_a_folder_of_results(photos, tmp_path):
    for folder in ("real", "results/same", "results/blurred"):
        (tmp_path / folder).mkdir(parents=True)
        for name in ("woman-slim", "man-slim", "woman-curvy"):
            picture = Image.open(photos[name]).resize((192, 256))
            picture.filter(ImageFilter.BoxBlur(5 * ("blurred" in folder))).save(
                tmp_path / folder / f"{name}.PNG"
            )
    fitting_room("evaluate", "--results", tmp_path / "results", "--real", tmp_path / "real", "-o", tmp_path)
    figures = json.loads((tmp_path / "figures.json").read_text())
    same, blurred, combined = (figures["distances"][row] for row in ("same", "blurred", "combined"))
    assert same["ssim"] == 1 > blurred["ssim"] and abs(same["frechet_dinov2"]) < 1 < blurred["frechet_dinov2"]
    assert (combined["made"], combined["real"]) == (6, 3)
    assert "dinov2-small" in figures["feature_networks"]["dinov2"]
    assert "fid" not in (tmp_path / "figures.md").read_text().lower().replace("fidelity", "")


def test_the_viton_layout(photos, tmp_path):
    names = {
        "image/a.jpg": "woman-slim",
        "image/b.jpg": "man-slim",
        "cloth/a.jpg": "breton-top",
        "cloth/b.png": "palm-shirt",
        "cloth/._a.jpg": "palm-shirt",
    }
    data = lay_out(tmp_path / "data" / "test", {path: photos[name] for path, name in names.items()}).parent
    assert [(person.name, top.name) for person, top in paired(data, "test")] == [
        ("a.jpg", "a.jpg"),
        ("b.jpg", "b.png"),
    ]
    (data / "test_pairs.txt").write_text("a.jpg c.jpg")
    with pytest.raises(InputError, match="line 1"):
        unpaired(data, "test")
    (data / "test_pairs.txt").write_bytes("a.jpg\tb.jpg\r\n\r\n".encode("utf-8-sig"))
    fitting_room("evaluate", "--data", data, "-o", tmp_path)
    table = json.loads((tmp_path / "figures.json").read_text())["viton"]
    assert 0.7 < table["paired"]["ssim"] < 1 and table["paired"]["frechet_dinov2"] > 0
    assert table["unpaired"] == {"made": 1, "real": 1} and (tmp_path / "unpaired" / "a-b.png").is_file()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--data nowhere", "no such folder"),
        ("--data .", "parser needs a folder people"),
        ("--data . --only hair", "hair needs a folder portraits"),
        ("--data . --limit 0", "2 or more"),
        ("--real .", "Give both"),
        ("--real . --results .", "no pictures"),
        ("--real . --results . --only parser", "Leave out --only"),
    ],
)
def test_evaluate_names_what_is_wrong(monkeypatch, tmp_path, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        fitting_room("evaluate", *options.split())


def test_a_narrow_photo_keeps_its_head(dress):
    result = dress("woman-slim", "breton-top")
    figure = replace(result.person.figure, box=Box(0, 0, 100, 800))
    image = Image.new("RGB", (100, 800))
    image.paste("red", (0, 0, 100, 10))
    tile = head_to_foot(replace(result, image=image, person=replace(result.person, figure=figure)))
    assert tile.getpixel((TILE[0] // 2, 1)) == (255, 0, 0)


def test_the_hair_papers_table_1():
    rankings = ["ACD"] * 20 + ["CBD"] * 38 + ["CDA"] * 22 + ["CDE"] * 10
    first, second, third = score(HAIR, [{0: tuple(ranking)} for ranking in rankings]).values()
    assert [row["hits"] for row in (first, second, third)] == [20, 58, 80]
    assert [row["chance"] for row in (first, second, third)] == pytest.approx([1 / 5, 17 / 45, 8 / 15])
    assert round(first["p"], 2) == 0.34 and second["p"] < 1e-6


@given(
    st.permutations(LETTERS),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([str.lower, str.upper]),
    st.sampled_from(["", "Returned on Friday\r\n\r\n"]),
)
def test_sheets_as_spreadsheets_save_them(tmp_path_factory, letters, delimiter, encoding, case, title):
    text = title + case(f"{HEADER}hair-1,1,,,\n\nhair-1,2, {letters[0]} ,{letters[1]},{letters[2]}\n")
    path = tmp_path_factory.getbasetemp() / "answers.csv"
    path.write_bytes(text.replace(",", delimiter).encode(encoding))
    assert read_answers(path, HAIR) == {1: tuple(letters[:3])}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "hair-2,1,A,B,C", "row 2 is not marked hair-1"),
        (HEADER + "hair-1,3,A,B,C", "no question number"),
        (HEADER + "hair-1,1,A,B,Z", "question 1 has 'z'"),
        (HEADER + "hair-1,1,A,,C", "a gap"),
        (HEADER + "hair-1,1,A,B,A", "one hairstyle twice"),
        (HEADER + "hair-1,1,A,B,C\n" * 2, "answered twice"),
        (HEADER + "hair-1,1,,,", "no answers"),
        ("question,answer\n1,same", "no row names the columns"),
    ],
)
def test_a_wrong_sheet_is_refused(tmp_path, text, message):
    (tmp_path / "kim.csv").write_text(text)
    with pytest.raises(InputError, match=f"kim.csv: .*{message}"):
        read_answers(tmp_path / "kim.csv", HAIR)


def scores_of(study, answer):
    """Fill in the handout's own sheet, save it as a workbook, and score it."""
    key, book = read_key(study), openpyxl.Workbook()
    header, *lines = csv.reader((study / "respondents" / "answers.csv").read_text().splitlines())
    book.active.append(header)
    for line, question in zip(lines, key.questions, strict=True):
        book.active.append([line[0], int(line[1]), line[2], *answer(question)])
    book.save(study / "filled.xlsx")
    fitting_room("study", "score", study, study / "filled.xlsx", study / "filled.xlsx")
    return json.loads((study / "scores.json").read_text())[key.kind]


@pytest.fixture(scope="module")
def few(tmp_path_factory, photos):
    garments = ("green-polo", "palm-shirt", "sunset-t-shirt", "blue-jeans")
    files = {f"garments/{name}.jpg": photos[name] for name in garments}
    return lay_out(tmp_path_factory.mktemp("few"), files | {"people/one.jpg": photos["woman-slim"]})


def test_the_identity_study(few, tmp_path):
    command = ("study", "identity", "-o", tmp_path, "--examples", few, "--questions", 4)
    fitting_room(*command)
    for question in read_key(tmp_path).questions:
        (first, one_way), (second, another) = (side.split() for side in question.shows[1:])
        assert one_way != another and question.right == ("same" if first == second else "different",)
        assert first == second or {first, second} == {"green-polo", "palm-shirt"}
    handout = tmp_path / "respondents"
    assert (
        len(list(handout.glob("question-*.jpg"))) == 4 and "polo" not in (handout / "index.html").read_text()
    )
    assert scores_of(tmp_path, lambda question: question.right)["same"]["p"] == 0.5**3
    blind = scores_of(tmp_path, lambda _: ["Same"])["all"]
    assert blind["share"] == blind["chance"] == 0.75
    with pytest.raises(InputError, match="key would be lost"):
        fitting_room(*command)


def test_the_style_study_is_balanced_and_repeats(few, tmp_path):
    for folder in ("first", "second"):
        fitting_room("study", "style", "-o", tmp_path / folder, "--examples", few, "--questions", 5)
    key = read_key(tmp_path / "first")
    assert key == read_key(tmp_path / "second") and len({question.right for question in key.questions}) == 5
    assert (tmp_path / "first" / "respondents" / "example-1.jpg").is_file()
    row = scores_of(tmp_path / "first", lambda question: [question.right[0].replace("-", " ")])["top"]
    assert (row["hits"], row["p"]) == (5, pytest.approx(0.2**5))


def test_the_hair_study(photos, room, tmp_path):
    portraits = tmp_path / "portraits"
    portraits.mkdir()
    Image.open(photos["woman-slim"]).crop((234, 20, 534, 380)).resize((750, 900)).save(portraits / "one.png")
    fitting_room("study", "hair", "-o", tmp_path, "--portraits", portraits, "--questions", 1)
    (question,) = read_key(tmp_path).questions
    shown = dict(zip(LETTERS, question.shows[1:], strict=True))
    nearest = HairAdvisor(perceiver=room.perceiver).choose(portraits / "one.png", top=2)
    assert len(set(shown.values())) == 10
    assert {shown[letter] for letter in question.right} == {match.name for match in nearest}
    others = [letter for letter in LETTERS if letter not in question.right]
    table = scores_of(tmp_path, lambda question: [others[0], question.right[0], others[1]])
    assert [row["hits"] for row in table.values()] == [0, 1, 1]
