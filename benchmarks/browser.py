"""Time the page in Chromium, in the Y of `speed.py`, and find the server's peak memory. Prints JSON."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.serving import CHROMIUM, CHROMIUM_FLAGS, PATIENCE_SECONDS, running_app
from benchmarks.speed import USUAL, Stopwatch, resized, yardstick
from pipeline.examples import find_examples

HUGE = (6000, 8000)
USABLE, EDIT = "start to usable page", "slider release to new picture"
BUDGETS = {USABLE: 30.0, EDIT: 1.2, f"{EDIT}, hair": 1.2}
MEMORY_BUDGET = 2.5
SLIDER_VALUES = (-40, 30, -20, 40, 10)
IDLE = '[data-busy="false"]'
RELEASE = """(slider, [picture, value]) => new Promise((done) => {
    const shown = document.querySelector(picture), start = performance.now();
    const painted = () => requestAnimationFrame(() => done(performance.now() - start));
    shown.addEventListener("load", () => shown.decode().then(painted), { once: true });
    slider.value = value;
    for (const name of ["input", "pointerup"]) slider.dispatchEvent(new Event(name, { bubbles: true }));
})"""
"""Milliseconds to the frame that draws the answer."""


def new_page(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    return page


def until(page: Page, selector: str) -> None:
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, polling=20)


def settle(page: Page) -> None:
    page.wait_for_timeout(300)
    until(page, IDLE)


def upload(page: Page, tab: str, kind: str, photo: Path) -> None:
    page.get_by_role("tab", name=tab).click()
    settle(page)
    page.set_input_files(f"#{kind}-file input", photo)
    settle(page)
    if errors := page.locator(".toast-body.warning").all_inner_texts():
        raise RuntimeError(errors[0])


def time_start(browser: Browser, folder: Path, watch: Stopwatch) -> None:
    """Usable is when the examples are on show and the page takes clicks and uploads."""
    page, start = new_page(browser), time.perf_counter()
    with running_app(folder, "--device", "cpu") as server:
        watch.laps["start to server answering"].append(time.perf_counter() - start)
        page.goto(server.address, wait_until="commit")
        for name, selector in (
            (USABLE, "#wardrobe img"),
            ("start to first dressed picture", "#outfit-picture .frame:not([hidden])"),
        ):
            until(page, selector)
            watch.laps[name].append(time.perf_counter() - start)
        page.context.close()


def time_edits(page: Page, picture: str, label: str, laps: list[float]) -> None:
    slider = page.get_by_role("slider", name=f"range slider for {label}")
    for value in SLIDER_VALUES:
        laps.append(slider.evaluate(RELEASE, [f"#{picture}-picture .after", value]) / 1000)
        settle(page)


def use(
    browser: Browser, cases: Sequence[tuple[Path, ...]], size: tuple[int, int], folder: Path
) -> tuple[Stopwatch, float]:
    """One visitor uses both tabs on each case. Returns the edits' times and the server's peak memory."""
    page, watch = new_page(browser), Stopwatch()
    with running_app(folder, "--device", "cpu") as server:
        page.goto(server.address)
        until(page, IDLE)
        for case in cases:
            person, garment, portrait = (
                resized(photo, size, folder / f"{n}.jpg") for n, photo in enumerate(case)
            )
            upload(page, "Clothes", "person", person)
            upload(page, "Clothes", "garment", garment)
            if page.locator("#on-model").is_visible():
                page.locator("#on-model button").first.click()
                settle(page)
            time_edits(page, "outfit", "Hem", watch.laps[EDIT])
            download(page)
            upload(page, "Hairstyles", "portrait", portrait)
            time_edits(page, "hair", "Size", watch.laps[f"{EDIT}, hair"])
            download(page)
            page.get_by_role("button", name="Delete my photos now").click()
            settle(page)
        page.context.close()
        return watch, server.gigabytes(peak=True)


def download(page: Page) -> None:
    with page.expect_download():
        page.get_by_role("button", name="Download picture").click()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, help="as for speed.py (default: the examples)")
    parser.add_argument("--count", type=int, default=4, help="starts, and photos to edit")
    args = parser.parse_args()
    examples = find_examples()
    tops = [example.path for example in examples.garments if example.category == "top"]
    pairs = [(person.path, top) for person, top in zip(examples.people, tops, strict=False)]
    if args.pairs:
        pairs = [(folder / "person.jpg", folder / "garment.jpg") for folder in sorted(args.pairs.iterdir())]
    cases = [
        (*pair, portrait.path) for pair, portrait in zip(pairs, examples.portraits * args.count, strict=False)
    ]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        watch = use(browser, cases[: args.count], USUAL, Path(folder))[0]
        for _ in range(args.count):
            time_start(browser, Path(folder), watch)
        huge, peak = use(browser, cases[:2], HUGE, Path(folder))
    watch.laps.update({f"{name}, 48 megapixels": laps for name, laps in huge.laps.items()})
    y, medians = yardstick(), {name: statistics.median(laps) for name, laps in watch.laps.items()}
    times = {
        name: {"ms": round(1000 * seconds), "Y": round(seconds / y, 2), "budget": BUDGETS.get(name)}
        for name, seconds in medians.items()
    }
    memory = {"GB": round(peak, 2), "budget": MEMORY_BUDGET}
    print(json.dumps({"Y_ms": round(1000 * y), **times, "peak memory, 48 megapixels": memory}, indent=2))


if __name__ == "__main__":
    main()
