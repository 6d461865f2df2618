"""What a corpus is worth that is chosen for a course, and one that is read from a book's files."""

import copy
import html
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from benchmarks.data import data, ready
from benchmarks.quality.courses import COURSES, Course, Sample
from benchmarks.quality.figures import Figures
from benchmarks.quality.fit import fit
from benchmarks.quality.kept import grader_with
from benchmarks.quality.mohler2009 import REFERENCE, TEST, as_model, built
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import Answer
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.grading.claims import Scheme
from sasgrade_core.grading.examiner import Examiner
from sasgrade_core.judges.protocol import Findings
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_jobs.config import Corpus
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import completed

TRIED = [
    Course("Mohler 2009", Sample("mohler-2009")),
    *(course for course in COURSES if course.name in ("SciEntsBank", "Beetle")),
]
_LINES_PER_PAGE = 48


class WithLsa(Examiner):
    """Adds what a plan's LSA finds to what the networks have found before."""

    def __init__(self, networks: Examiner, plan: Plan) -> None:
        parts = {"annotation": ready().bundle.part("annotation"), "lsa": as_model(plan).bundle.part("lsa")}
        super().__init__(Toolkit(parts, parts.__getitem__, plan.rules), ())
        self._networks = networks

    def findings(self, classes: Mapping[Scheme, Sequence[Answer]]) -> dict[Scheme, Findings]:
        own = super().findings(classes)
        kept = self._networks.findings(classes).items()
        return {scheme: replace(found, values=own[scheme].values | found.values) for scheme, found in kept}


def r_of_lsa(plan: Plan, answers: Sequence[Answer]) -> float:
    return agreement(answers, as_model(plan, demote=True).similarity(answers, "lsa"))["pearson"] or 0


def r_of_both(plan: Plan, course: Course) -> list[float]:
    answers = course.tried.read()
    grader = copy.copy(grader_with(fit(left_out=course.name) if course.fitted else None, left_out=course.name))
    grader.examiner = WithLsa(grader.examiner, plan)
    return [r_of_lsa(plan, answers), Figures.of(answers, grader.grade(answers)).r]


def by_course() -> None:
    figures = []
    for course in TRIED:
        chosen = built("lsa", Corpus(course=str(data(f"answers/{course.tried.path}"))))
        marker = completed(chosen, "corpus:study")[1]
        at_random = built("lsa", Corpus(size=marker.counts["documents"]))
        print(f"{course.name}: {marker.counts['documents']:,} articles in {marker.seconds:.1f} s")
        figures.append([r_of_both(plan, course) for plan in (chosen, at_random, built("lsa", Corpus()))])
    rows = [*zip((course.name for course in TRIED), figures, strict=True), ("Mean", np.mean(figures, axis=0))]
    cells = [[name, *(f"{lsa:.3f} / {whole:.3f}" for lsa, whole in row), ""] for name, row in rows]
    cells[0][-1] = "{:.3f} / {:.3f}".format(*r_of_both(built("lsa", REFERENCE.corpus("cs")), TRIED[0]))
    headers = ("r of `lsa` / of the grader", "By `course`", "As many at random", "All articles", "The paper's keywords")
    write_table("by-course", headers, cells)


def write_books(folder: Path) -> None:
    """The notes in three forms, with what surrounds a text in each."""
    files = sorted(data("notes").glob("*.jsonl"))
    notes = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    for name in ("Markdown", "HTML", "PDF"):
        (folder / name).mkdir()
    (folder / "Markdown/book.md").write_text("\n\n".join(f"# {note['title']}\n\n{note['text']}" for note in notes))
    menu = "".join(f'<li><a href="{number}.html">{note["title"]}</a>' for number, note in enumerate(notes))
    for number, note in enumerate(notes):
        text = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in note["text"].split("\n\n"))
        page = f"<meta charset=utf-8><script>var stack = []</script><ul>{menu}</ul><h1>{note['title']}</h1>{text}"
        (folder / f"HTML/{number}.html").write_text(page)
    book = Canvas(str(folder / "PDF/book.pdf"))
    for note in notes:
        lines = [
            line
            for part in note["text"].split("\n\n")
            for line in simpleSplit(" ".join(part.split()), "Helvetica", 12, 480)
        ]
        for start in range(0, len(lines), _LINES_PER_PAGE):
            head = f"Data Structures and Algorithms, page {book.getPageNumber()}"
            for row, line in enumerate([head, *lines[start : start + _LINES_PER_PAGE]]):
                book.drawString(50, 800 - 15 * row, line)
            book.showPage()
    book.save()


def from_books() -> None:
    with TemporaryDirectory() as scratch:
        write_books(Path(scratch))
        plans = {folder.name: built("lsa", Corpus(folder=str(folder))) for folder in sorted(Path(scratch).iterdir())}
    rows = [
        [name, completed(plan, "corpus:study")[1].counts["documents"], r_of_lsa(plan, TEST)]
        for name, plan in plans.items()
    ]
    write_table("books", ("The notes as", "Documents", "r of `lsa` on Mohler 2009"), rows)


def main(*studies: str) -> None:
    for name in studies or ("course", "books"):
        {"course": by_course, "books": from_books}[name]()
