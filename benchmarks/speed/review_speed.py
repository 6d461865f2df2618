"""How long a person waits in a real browser.

It needs the models ``ready`` and ``demo``.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.data import answers
from benchmarks.tables import write_table
from benchmarks.timing import run
from sasgrade_core.answers.output import as_csv
from sasgrade_core.review.grade_file import answer_cells

REVIEWED, REPORTED, PRESSES = 2000, 5000, 60
READING_SECONDS = 0.3
TIME_EACH_KEY = """() => {
  const desk = document.getElementById("desk");
  let pressed;
  window.waits = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    if (desk.ariaBusy === "false") requestAnimationFrame(() => waits.push(performance.now() - pressed));
  }).observe(desk, { attributeFilter: ["aria-busy"] });
}"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def waits_after(page: Page, keys: Callable[[int], list[str]]) -> list[float]:
    """In milliseconds, from the last key to the frame that shows the next answer."""
    waits = []
    for number in range(PRESSES):
        page.locator("#card").wait_for(timeout=120_000)  # This teacher is quicker than the model reads.
        page.wait_for_timeout(1000 * READING_SECONDS)
        page.evaluate("() => { waits.length = 0; }")
        for key in keys(number):
            page.keyboard.press(key)
        page.wait_for_timeout(1000 * READING_SECONDS)
        expect(page.locator("#desk")).to_have_attribute("aria-busy", "false")
        waits.append(page.evaluate("() => waits[0]"))
    return waits


def time_review(page: Page, folder: Path) -> None:
    table = folder / "answers.csv"
    table.write_text(as_csv([answer_cells(answer) for answer in answers("mohler-2011")[:REVIEWED]]))
    program, grades = Path(sys.executable).with_name("sasgrade"), folder / "grades.csv"
    command: list[str | Path] = [program, "review", table, "--model", "ready", "--graded", grades]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline())
            page.locator("#card").wait_for()
            page.evaluate(TIME_EACH_KEY)
            waits = {"A grade, while the model still reads": waits_after(page, grading_keys)}
            print("Waiting until the model has read all", flush=True)
            page.locator("#counts", has_not_text="Not scored").wait_for(timeout=900_000)
            print("It has", flush=True)
            waits["A grade, once it has read all"] = waits_after(page, grading_keys)
            waits["A skip"] = waits_after(page, lambda _: ["j"])
        finally:
            server.terminate()
    peer = median(waits["A skip"])
    rows = [
        [
            name,
            *(f"{wait:.0f} ms" for wait in (median(all_), quantiles(all_, n=20)[-1], max(all_))),
            median(all_) / peer,
        ]
        for name, all_ in waits.items()
    ]
    write_table("review-speed", ("After", "Median", "95 in 100", "Longest", "Times a skip"), rows)


def grading_keys(number: int) -> list[str]:
    return [str(2 + number % 4), "Enter"]


def seconds_until_painted(page: Page, action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    page.evaluate(PAINTED)
    return time.perf_counter() - started


def time_report(page: Page, folder: Path) -> None:
    """The peer is the same page, laid out whole."""
    table, report = folder / "many.csv", folder / "scores.html"
    many = [*answers("mohler-2011"), *answers("semeval-2013/training/2way/beetle")][:REPORTED]
    table.write_text(as_csv([answer_cells(answer) for answer in many]))
    run("sasgrade", "score", table, "--model", "demo", "--out", folder / "scores.csv", "--report", report)
    whole = folder / "whole.html"
    whole.write_text(report.read_text().replace("content-visibility", "--unused"))
    rows = []
    for name, file in {"As written": report, "With every answer laid out at once": whole}.items():
        opening = seconds_until_painted(page, partial(page.goto, file.as_uri()))
        filtering = seconds_until_painted(page, page.locator("label", has_text="Needs review").first.click)
        rows.append([name, f"{opening:.1f} s", f"{filtering:.1f} s"])
    write_table("report-speed", (f"{REPORTED:,} answers", "Opening", "A filter"), rows)


def main() -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        program = os.environ.get("SASGRADE_BROWSER") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        for name in sys.argv[1:] or ("report", "review"):
            {"report": time_report, "review": time_review}[name](browser.new_page(), Path(folder))


if __name__ == "__main__":
    main()
