import csv
import json
import shutil
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import ray
import torch
from PIL import Image
from playwright.sync_api import sync_playwright

from pipeline import InputError
from pipeline.catalogue import ray_workers
from pipeline.catalogue.cluster import local_cluster
from pipeline.catalogue.ledger import FILE, open_ledger
from pipeline.catalogue.run import LOOKBOOK, OUTCOMES, dry_run, run_catalogue
from pipeline.outfit.styles import built_in_styles

TABLE = "sku,image,type\nT1,green-polo.jpg,tee\nJ1,red-bomber.jpg,jacket\nB1,blue-jeans.jpg,jeans\n"
RULES = """version = 1
[[rule]]
name = "Tees"
match.type = "tee"
styles = ["full-tuck"]
offsets.top.left_side = [0.05, 0]
companions = ["blue-jeans.jpg"]
[[rule]]
name = "Bottoms"
match.category = "trousers"
companions = ["tartan-skirt.jpg", "green-polo.jpg"]
"""


class Shop:
    """A catalogue's folder, and a real room that counts what it is asked to analyse."""

    def __init__(self, folder, room):
        self.folder, self.room, self.out = folder, room, folder / "out"
        self.table, self.rules, self.people = folder / "table.csv", folder / "rules.toml", folder / "people"
        self.models, self.dress, self.analysed = room.models, room.dress, Counter()

    def person(self, photo):
        self.analysed[photo.name] += 1
        return self.room.person(photo)

    def garment(self, photo, category):
        self.analysed[photo.name] += 1
        return self.room.garment(photo, category)

    def run(self, **options):
        return run_catalogue(self.table, self.people, self.out, self.rules, room=self, **options)

    def made(self):
        outcomes = self.run()
        assert [one.message for one in outcomes if one.status == "failed"] == []
        return [one.picture.stem for one in outcomes if one.status == "made"]

    def edit_rules(self, old, new):
        self.rules.write_text(self.rules.read_text().replace(old, new))

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.glob("*_*")}


@pytest.fixture(scope="module")
def first(tmp_path_factory, room, photos):
    shop = Shop(tmp_path_factory.mktemp("shop"), room)
    shop.people.mkdir()
    for name in ("green-polo", "red-bomber", "blue-jeans", "tartan-skirt"):
        Image.open(photos[name]).reduce(2).save(shop.folder / f"{name}.jpg")
    for name, who in (("man-slim", "al"), ("woman-curvy", "bo")):
        Image.open(photos[name]).reduce(3).save(shop.people / f"{who}.jpg")
    shop.table.write_text(TABLE)
    shop.rules.write_text(RULES)
    shop.steps = []
    shop.outcomes = shop.run(progress=lambda *step: shop.steps.append(step))
    return shop


@pytest.fixture
def shop(first, tmp_path, room):
    """A finished catalogue, moved to another folder, with one of its people left."""
    shop = Shop(shutil.copytree(first.folder, tmp_path / "shop"), room)
    (shop.people / "bo.jpg").unlink()
    return shop


def test_each_row_is_styled_by_its_rule_and_each_photo_analysed_once(first, room):
    assert [(one.row, one.rule, one.status, one.picture.name) for one in first.outcomes] == [
        (row, rule, "made", f"{sku}_{who}.png")
        for row, sku, rule in [(2, "T1", "Tees"), (3, "J1", ""), (4, "B1", "Bottoms")]
        for who in ("al", "bo")
    ]
    assert list(first.analysed.values()) == [1] * 6
    assert first.steps == [(done, 6) for done in range(7)]
    outfit = [first.folder / "green-polo.jpg", first.folder / "blue-jeans.jpg"]
    expected = room.dress(first.people / "bo.jpg", outfit, ["full-tuck"], {"top": {"left_side": (0.05, 0)}})
    assert Image.open(first.out / "T1_bo.png").tobytes() == expected.image.tobytes()
    assert json.loads((first.out / "T1_bo.json").read_text()) == expected.look


def test_a_dry_run_reads_a_photo_only_for_a_category_that_decides(shop):
    assert [one.rule for one in dry_run(shop.table, shop.rules, room=shop)] == ["Tees", "", "Bottoms"]
    assert set(shop.analysed) == {"red-bomber.jpg", "blue-jeans.jpg"}


def test_a_rerun_does_nothing_for_changes_that_alter_no_picture(shop):
    before = shop.files()
    header, *rows = TABLE.splitlines()
    shop.table.write_text("\n".join([f"{header},price", *reversed(rows)]))
    shop.edit_rules("Tees", "Polos")
    (shop.out / "T1_al.json").unlink()
    assert shop.made() == [] and not shop.analysed and shop.files() == before


def test_a_rerun_redoes_what_is_missing_or_changed(shop, monkeypatch):
    (shop.out / "J1_al.png").unlink()
    (shop.out / "B1_al.png").write_bytes(shop.files()["B1_al.png"][:5000])
    assert shop.made() == ["J1_al", "B1_al"]
    shop.edit_rules("full-tuck", "untuck")
    assert shop.made() == ["T1_al"]
    monkeypatch.setitem(built_in_styles(), "untuck", built_in_styles()["side-tuck"])
    assert shop.made() == ["T1_al"]
    for photo, redone in [
        ("blue-jeans.jpg", ["T1_al", "B1_al"]),
        ("people/al.jpg", ["T1_al", "J1_al", "B1_al"]),
    ]:
        Image.open(shop.folder / photo).save(shop.folder / photo, quality=60)
        assert shop.made() == redone
    shop.table.write_text("sku,image,type\nJ1,red-bomber.jpg,jacket")
    shop.models = shop.models | {"parser": "another"}
    assert shop.made() == ["J1_al"]


def test_the_users_own_files_are_spared(shop):
    Image.open(shop.out / "T1_al.png").rotate(5).save(shop.out / "T1_al.png")
    (shop.out / "N1_al.json").write_text("mine")
    before = shop.files()
    assert shop.made() == []
    shop.edit_rules("full-tuck", "untuck")
    shop.table.write_text("sku,image,type\nT1,green-polo.jpg,tee\nN1,green-polo.jpg,tee")
    assert shop.made() == ["T1_al-2", "N1_al-2"]
    assert shop.made() == [] and before.items() <= shop.files().items()
    (shop.out / LOOKBOOK).write_text("mine")
    with pytest.raises(InputError, match="your own file"):
        shop.run()
    assert (shop.out / LOOKBOOK).read_text() == "mine"


@pytest.mark.parametrize("size", [(8200, 8200), (40, 60)])
def test_a_picture_retouched_past_a_limit_is_not_damaged(shop, size):
    Image.new("1", size).save(shop.out / "T1_al.png")
    before = shop.files()
    assert shop.made() == [] and shop.files() == before


def test_read_only_unreadable_and_input_pictures_are_spared(shop):
    (shop.out / "T1_al.png").chmod(0o444)
    (shop.out / "B1_al.png").write_bytes(b"8BPS, with layers")
    shop.table.write_text(TABLE.replace("red-bomber.jpg", "out/J1_al.png"))
    shop.edit_rules("full-tuck", "untuck")
    before = shop.files()
    assert shop.made() == ["T1_al-2", "J1_al-2", "B1_al-2"] and before.items() <= shop.files().items()
    (shop.out / OUTCOMES).chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        shop.run()


def test_a_rules_look_in_the_output_folder_is_spared(shop):
    shop.edit_rules('styles = ["full-tuck"]', 'look = "out/T1_al.json"\nstyles = ["untuck"]')
    before = shop.files()
    assert shop.made() == ["T1_al-2"] and before.items() <= shop.files().items()


def test_the_lookbook_shows_no_path_of_the_host(shop):
    def fail(*_, **__):
        raise FileNotFoundError(2, "No such file", str(shop.folder / "model"))

    shop.dress = fail
    rows = [
        "A,absent.jpg",
        f"B,{shop.folder}/my photos/gone.jpg",
        "C,C:\\Users\\Ann\\lost.jpg",
        "D,red-bomber.jpg",
    ]
    shop.table.write_text("\n".join(["sku,image,type", *rows]))
    shop.run()
    page = (shop.out / LOOKBOOK).read_text()
    assert all(words in page for words in ("absent.jpg", "gone.jpg", "lost.jpg", "could not be drawn"))
    assert not any(words in page for words in (shop.folder.parent.name, "my photos", "Ann"))


def test_refusals_come_before_any_work(shop):
    with pytest.raises(InputError, match="3 pictures, and the most is 2"):
        shop.run(most=2)
    with open_ledger(shop.out), pytest.raises(InputError, match="another run"):
        shop.run()
    with pytest.raises(InputError, match="taken for people"):
        run_catalogue(shop.table, shop.people, shop.people)
    with socket.socket() as deaf, pytest.raises(InputError, match="no Ray cluster"):
        deaf.bind(("127.0.0.1", 0))
        shop.run(ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    assert not shop.analysed


def test_text_stays_text_and_a_bad_photo_costs_only_itself(shop):
    skus = ["../../a", "A", "/a", "=1+1", "x;@SUM(1)", '"><img src=x onerror=alert(1)>', "é" * 300]
    with shop.table.open("w", encoding="utf-8") as file:
        rows = [(sku, "green-polo.jpg", "<b>", "") for sku in skus]
        csv.writer(file).writerows([("sku", "image", "name", "type"), *rows, ("<i>", "rules.toml")])
    (shop.people / "empty.jpg").touch()
    outside = set(shop.folder.parent.rglob("*"))
    outcomes = shop.run()
    pictures = [one.picture for one in outcomes if one.picture]
    assert [path.stem for path in pictures[:3]] == ["a_al", "A_al-2", "a_al-3"] and len(pictures) == len(skus)
    assert {path.parent for path in set(shop.folder.parent.rglob("*")) - outside} == {shop.out}
    assert "empty.jpg" in outcomes[1].message and "rules.toml" in outcomes[-1].message
    assert set(shop.analysed.values()) == {1}
    with (shop.out / OUTCOMES).open(encoding="utf-8-sig") as file:
        assert [row["sku"] for row in csv.DictReader(file)][6:10:2] == ["'=1+1", "x;'@SUM(1)"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((shop.out / LOOKBOOK).as_uri())
        assert page.locator("h3").all_inner_texts() == [f"{sku} <b>" for sku in skus]
        assert "Row 9 (<i>): rules.toml" in page.inner_text("details")
        page.wait_for_function("[...document.images].filter(one => one.naturalWidth).length == 7")


def test_a_killed_command_leaves_whole_files_and_carries_on(first, shop):
    shutil.rmtree(shop.out)
    shop.table.write_text(TABLE + "X1,absent.jpg\n")
    options = [shop.table, "--people", shop.people, "-o", shop.out, "--rules", shop.rules, "--device", "cpu"]
    command, root = [sys.executable, "-m", "pipeline", "catalogue", *options], Path(__file__).parents[1]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=root) as process:
        assert "1/4 pictures\n" in process.stderr
        process.kill()
    left = shop.files()
    assert "T1_al.png" in left and left.items() <= first.files().items()
    (shop.out / ".fitting-room-0.part").touch()
    done = subprocess.run(command, capture_output=True, text=True, cwd=root)
    assert done.returncode == 1 and "Row 5 (X1): absent.jpg" in done.stderr
    assert f"{sum(name.endswith('.png') for name in left)} unchanged, 1 failed" in done.stdout
    assert shop.files() == {name: data for name, data in first.files().items() if "_al" in name}
    assert [path.name for path in shop.out.glob(".*")] == [FILE]


def test_ray_on_loopback_loses_nothing_when_a_worker_is_killed(first, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", str(torch.get_num_threads()))
    others, killed = set(psutil.Process().children(recursive=True)), []

    def cluster():
        for process in set(psutil.Process().children(recursive=True)) - others:
            with suppress(psutil.NoSuchProcess):
                yield process, " ".join(process.cmdline()), process.net_connections()

    with local_cluster(workers=2), ThreadPoolExecutor(1) as aside:
        files = first.table, first.people, tmp_path, first.rules
        run = aside.submit(run_catalogue, *files, device="cpu", ray="local")
        while not killed and not wait([run], 0.1).done:
            for worker in [process for process, title, _ in cluster() if "ray::_dress" in title][:1]:
                worker.kill()
                killed.append(worker)
        outcomes = run.result()
        ask = ray.remote(lambda: ray_workers._loaded.cache_info().misses)
        loads = ray.get([ask.remote() for _ in range(4)])
        addresses = {link.laddr.ip for _, _, links in cluster() for link in links}
        assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
        assert not any("dashboard.py" in title for _, title, _ in cluster())
    assert killed and max(loads) == 1 and [one.status for one in outcomes] == ["made"] * 6
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*_*")} == first.files()
