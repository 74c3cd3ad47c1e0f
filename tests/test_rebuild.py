import json
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from running import fitting_room
from scipy.io import savemat

from pipeline.perception.labels import Label
from pipeline.research.data import rows
from training.rebuild.__main__ import main
from training.rebuild.labelling import LABEL_OF_TAG
from training.rebuild.sources import LISTS, read_list

TAGS = sorted(LABEL_OF_TAG, key=lambda tag: (tag != "null", tag))
GARMENTS = {
    "breton-top": "Longsleeve",
    "blue-jeans": "Pants",
    "denim-jacket": "Outwear",
    "poppy-dress": "Dress",
    "leaf-skirt": "Skirt",
}
PEOPLE = {"0001": "woman-slim", "0002": "man-slim", "0003": "woman-curvy", "2001": "man-athletic"}
LISTED = {
    "people": [
        *(f"{name},test,co-parsing,photos/{name}.jpg" for name in ("0001", "0002")),
        *(f"{name},train,co-parsing,photos/{name}.jpg" for name in ("0003", "2001", "2002")),
    ],
    "garments": [f"{name[:6]},test,clothing,images/{name}.jpg" for name in GARMENTS],
    "portraits": ["faker-f01,test,faker,1.jpg", "london-001-neutral,train,london,001.jpg", "sfhq-01,test,,"],
    "studio": [
        *(f"swaps/{name}/person,test,viton-hd,test/image/{name}_00.jpg" for name in ("0001", "0002")),
        *(f"swaps/{name}/idm-vton,test,idm-vton,{name}.jpg" for name in ("0001", "0002")),
        "swaps/0001/garment,test,viton-hd,test/cloth/0001_00.jpg",
        "swaps/0002/garment,test,viton-hd,test_pairs.txt",
        *(f"real/{name},test,viton-hd,test/image/{name}_00.jpg" for name in ("0003", "2001")),
    ],
}


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        savemat(path, content)
    elif isinstance(content, str):
        path.write_text(content)
    elif isinstance(content, Image.Image):
        content.save(path)
    else:
        shutil.copyfile(content, path)


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Stand in", "--no-gpg-sign"]):
        subprocess.run(git + arguments, check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@pytest.fixture(scope="module")
def upstream(tmp_path_factory, photos, person):
    """The sources' layouts, holding the project's own renders."""
    root = tmp_path_factory.mktemp("upstream")
    numbers = np.array(
        [min(TAGS.index(tag) for tag in TAGS if LABEL_OF_TAG[tag] == label) for label in Label]
    )
    put(root / "co-parsing/label_list.mat", {"label_list": np.array(TAGS, object)})
    for name, who in PEOPLE.items():
        for path in (
            f"co-parsing/photos/{name}.jpg",
            f"viton/test/image/{name}_00.jpg",
            f"idm-vton/{name}.jpg",
        ):
            put(root / path, photos[who])
        if name < "2000":
            drawn = numbers[person(who).labels].astype(np.uint8)
            put(root / f"co-parsing/annotations/pixel-level/{name}.mat", {"groundtruth": drawn})
    put(root / "co-parsing/photos/2002.jpg", Image.new("RGB", (300, 500), "grey"))
    for name in ("2001", "2002"):
        tags = [[TAGS.index(tag)] for tag in ("null", "coat", "jeans", "shoes")]
        put(root / f"co-parsing/annotations/image-level/{name}.mat", {"tags": tags})
    for name in GARMENTS:
        put(root / f"clothing/images/{name}.jpg", photos[name])
    put(root / "clothing/images.csv", "image,label\n" + "\n".join(map(",".join, GARMENTS.items())))
    head = Image.open(photos["woman-slim"]).crop((234, 20, 534, 320))
    put(root / "faker/1.jpg", head)
    put(root / "london/001.jpg", head.resize((1350, 1350)))
    put(root / "london/001.tem", "2\n565.0\t632.0\n778.0\t624.0\n1\n0\n")
    put(root / "viton/test/cloth/0001_00.jpg", photos["breton-top"])
    put(root / "viton/test/cloth/0003_00.jpg", photos["palm-shirt"])
    put(root / "viton/test_pairs.txt", "0002_00.jpg 0003_00.jpg\n")

    names = ("co-parsing", "clothing", "faker", "london", "idm-vton")
    pins = {name: {"url": (root / name).as_uri(), "commit": commit(root / name)} for name in names}
    put(root / "lists/sources.json", json.dumps({"version": 1, "sources": pins}))
    for name, lines in LISTED.items():
        put(root / f"lists/{name}.csv", "\n".join(["id,split,source,path", *lines]))
    put(root / "clothing/images.csv", "changed since the pin")
    commit(root / "clothing")
    return root


def rebuild(upstream, out, *options):
    main([*map(str, ("-o", out, "--lists", upstream / "lists", "--cache", upstream / "cache", *options))])


@pytest.fixture(scope="module")
def data(upstream):
    rebuild(upstream, upstream / "data", "--viton", upstream / "viton")
    return upstream / "data"


def test_the_lists_hold_the_published_splits():
    pins = json.loads((LISTS / "sources.json").read_text())["sources"]
    expected = {"people": (1655, 100), "garments": (1664, 197), "portraits": (307, 101), "studio": (0, 285)}
    for name, (train, test) in expected.items():
        entries = read_list(LISTS, name)
        assert Counter(entry.split for entry in entries) == +Counter(train=train, test=test)
        assert len({entry.id for entry in entries}) == len(entries)
        assert {entry.source for entry in entries if not entry.id.startswith("sfhq")} <= {*pins, "viton-hd"}
    assert len(TAGS) == 59


def test_street_photos_keep_their_labels_or_get_the_models(data, person):
    assert (rows(data, "people", "test")[0].labels() == person("woman-slim").labels).all()
    drawn, modelled = rows(data, "people", "train")
    assert np.flatnonzero(drawn.labels().any(0))[0] == 60
    assert modelled.fields == {
        "id": "2001",
        "split": "train",
        "labelled_by": "model",
        "tags": "coat jeans shoes",
    }
    assert modelled.photo().shape[:2] == modelled.labels().shape
    allowed = {Label.BACKGROUND, Label.HAIR, Label.SKIN, Label.OUTERWEAR, Label.TROUSERS, Label.SHOES}
    assert {Label.SKIN, Label.TROUSERS} <= set(np.unique(modelled.labels())) <= allowed
    assert (modelled.labels() > 0).sum() == pytest.approx((person("man-athletic").labels > 0).sum(), rel=0.15)


def test_garments_portraits_and_studio(data, photos, garment):
    garments = rows(data, "garments", "test")
    assert [row.category for row in garments] == ["top", "trousers", "outerwear", "dress", "skirt"]
    assert garments[0].mask().mean() == pytest.approx(garment("breton-top").mask.mean(), rel=0.05)
    (faker,), (london,) = rows(data, "portraits", "test"), rows(data, "portraits", "train")
    assert faker.labels().shape == (768, 768) and {Label.HAIR, Label.SKIN} <= set(np.unique(faker.labels()))
    assert london.fields["person"] == "london-001"
    landmarks = json.loads((data / "portraits/london_landmarks.json").read_text())
    assert landmarks == {"london-001-neutral": [[282.5, 316.0], [389.0, 312.0]]}
    assert (data / "studio/swaps/0002/garment.jpg").read_bytes() == photos["palm-shirt"].read_bytes()
    left_out = json.loads((data / "rebuilt.json").read_text())["left_out"]
    assert [name for folder in left_out.values() for name in folder] == ["sfhq-01", "2002"]


def test_a_second_run_makes_only_what_is_missing(upstream, data):
    lost, kept = sorted((data / "garments/masks").iterdir())[:2]
    content, written = lost.read_bytes(), kept.stat().st_mtime_ns
    lost.unlink()
    rebuild(upstream, data, "--only", "garments")
    assert (lost.read_bytes(), kept.stat().st_mtime_ns) == (content, written)


def test_other_data_and_lost_sources_are_refused(upstream, tmp_path, capsys):
    put(tmp_path / "theirs/people/index.csv", "id,split")
    with pytest.raises(SystemExit, match="2"):
        rebuild(upstream, tmp_path / "theirs")
    assert "did not make" in capsys.readouterr().err
    pins = {"clothing": {"url": (upstream / "clothing").as_uri(), "commit": "1" * 40}}
    put(
        shutil.copytree(upstream / "lists", tmp_path / "lists") / "sources.json",
        json.dumps({"version": 1, "sources": pins}),
    )
    with pytest.raises(SystemExit, match="2"):
        rebuild(tmp_path, tmp_path / "data", "--only", "garments")
    assert "could not fetch 111111111111" in capsys.readouterr().err


def test_rebuilt_data_can_be_evaluated(data, tmp_path):
    parts = ["parser", "garments", "street", "swaps", "fidelity", "distances"]
    fitting_room("evaluate", "--data", data, "-o", tmp_path, "--limit", 2, "--seed", 3, "--only", *parts)
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert (figures["seed"], figures["swaps"]) == (3, {"dressed": 2, "cases": 2})
    assert "own models" in figures["caution"] and "torchmetrics" in figures["versions"]
    assert figures["parser"]["skin"] > 0.9 and figures["garments"]["mask_iou"] > 0.95
    assert figures["street"]["dressed"] == 1 and (tmp_path / "street-1.jpg").is_file()
    ours, untouched = figures["fidelity"]["Fitting Room"], figures["fidelity"]["IDM-VTON"]
    assert ours["garment"] > untouched["garment"] and ours["colour"] < untouched["colour"]
    assert ours["print"] > untouched["print"]
    assert figures["distances"]["dress"]["made"] == 2 and 0.5 < figures["distances"]["combined"]["ssim"] < 1
    assert "| t+b+o open | 2 | 0 |" in (tmp_path / "figures.md").read_text()

    fitting_room("evaluate", "--data", data, "--results", tmp_path / "swaps", "-o", tmp_path / "again")
    assert json.loads((tmp_path / "again/figures.json").read_text())["fidelity"]["results"] == ours
