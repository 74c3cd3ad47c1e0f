"""Sizes in the page and the API."""

import json

import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect
from serving import choose, control, downloaded, picture, press, said, settle, tick, tiles

from pipeline.ui.hair.haircuts import ChosenHaircut, HairWork
from pipeline.ui.tryon.measures import PersonMeasures
from pipeline.ui.tryon.outfits import ChosenOutfit, ClothesWork
from pipeline.ui.visits import Visit

CHART = "Size\tChest\nS\t96\n<b>M\t108\nL\t120"


def test_from_a_height_and_a_chart_to_a_size_and_back_to_nothing(visit):
    page = visit()
    plain = picture(page)
    choose(page, "Size", "Oversized")
    assert picture(page) != plain
    page.get_by_role("button", name="Which size?").click()
    control(page, "Height").fill("17")
    control(page, "Chest").fill("95,5")
    press(page, "Use these measurements")
    said(page, "168 cm")
    expect(control(page, "Chest")).to_have_value("95,5")
    control(page, "Height").fill("5'10\"")
    press(page, "Use these measurements")
    expect(page.locator("#measured")).to_contain_text("from the photo")

    control(page, "Size chart").fill(CHART)
    press(page, "Read the chart")
    expect(page.locator("#chart-question")).to_contain_text("the garment, or the body")
    tick(page, "The garment")
    expect(page.locator("#chart-read td").first).to_have_text("S")
    expect(page.locator("#size-advice")).to_contain_text("The best size is <b>M.")
    choose(page, "Size", "L")
    look = downloaded(page, "Save look").decode()
    assert json.loads(look)["sizes"] == {"outerwear": "L"} and "95.5" not in look and "177.8" not in look
    press(page, "Sizes side by side")
    expect(tiles(page, "pictures")).to_have_count(3)

    page.reload()
    settle(page)
    page.get_by_role("button", name="Which size?").click()
    expect(control(page, "Chest")).to_have_value("95,5")
    press(page, "Delete my photos now")
    expect(control(page, "Chest")).to_have_value("")
    expect(page.locator("#measured")).to_be_hidden()


def test_measurements_go_with_their_photo_and_expire_like_one():
    visit = Visit(ClothesWork(ChosenOutfit(person="example")), HairWork(ChosenHaircut(portrait="example")))
    measures, visit.uploads["uploads/me"] = visit.clothes.measures, None
    for id in ("uploads/me", "example"):
        measures.people[id] = PersonMeasures(values={"height": 168})
        measures.ages.note(id, 0)
    visit.remove_upload("uploads/me")
    for minute, kept in ((54, ["example"]), (56, [])):
        visit.last_seen = 60 * minute
        visit.expire_photos(60 * minute)
        assert list(measures.people) == kept


def test_the_api_advises_and_never_reads_a_chart_from_a_path(server, photos, tmp_path):
    client, outfit = (
        server.client(tmp_path),
        (handle_file(photos["man-slim"]), [handle_file(photos["breton-top"])]),
    )
    options = {
        "measurements": {"height": "1,81 m", "chest": 101},
        "chart_is": ["garment"],
        "api_name": "/tryon",
    }
    _, report = client.predict(*outfit, with_warnings=True, sizes={"top": "L"}, charts=[CHART], **options)
    assert (report["look"]["sizes"], report["sizes"]["top"]["best"]) == ({"top": "L"}, "<b>M")
    (tmp_path / "chart.csv").write_text(CHART)
    with pytest.raises(AppError, match="no sizes"):
        client.predict(*outfit, charts=[str(tmp_path / "chart.csv")], **options)
    client.close()
