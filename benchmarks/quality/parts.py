"""What each part of a bundle adds on courses that it has not seen, given no grades. Also writes the cards' figures."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from benchmarks.data import HERE, model
from benchmarks.quality.courses import COURSES, Course
from benchmarks.quality.figures import Figures
from benchmarks.quality.fit import CHOICES_OF_NETWORKS, fit
from benchmarks.quality.kept import NETWORKS, grader_with, split
from benchmarks.tables import write_table
from sasgrade_core.evaluation.metrics import correlation
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.judges import words
from sasgrade_core.judges.panel import examine
from sasgrade_core.parts import annotation

CARDS_FILE = HERE.parent / "sasgrade_core/reports/new_courses.json"
ADDED = {"LSA": "lsa", "ESA": "esa", "tf-idf": "tfidf", "WordNet's measures": "hso"}
ALIGNER = "direct_lexical_score"


def tried(courses: Sequence[Course], name: str, networks: tuple[str, ...], parts: Collection[str]) -> Figures:
    """The mean over these courses, with weights for these networks and, of the other parts, for just these."""
    figures = []
    for course in courses:
        weights = fit(networks, course.name if course.fitted else "")
        of_parts = {finding: terms for finding, terms in weights.of_parts.items() if finding in (*parts, *networks)}
        # What all the judges find is kept, and serves weights that heed only some.
        heeded = weights.model_copy(update={"of_parts": of_parts, "judges": (*weights.judges, *NETWORKS)})
        grader, answers = grader_with(heeded, name, course.name), course.tried.read()
        options = GradingOptions(marking=course.marking)
        grades = grader.grade(*split(answers, np.zeros(len(answers), bool)), options)
        figures.append(Figures.of(answers, grades))
    return Figures(*np.mean(figures, axis=0).round(4).tolist())


def alone(course: Course) -> list[float | None]:
    """The r of word overlap, and of the encoder."""
    ready, answers = model(f"ready-{course.language}"), course.tried.read()
    overlap = examine(ready.toolkit, [words.JUDGE], ready.toolkit.get(annotation.PART).read(answers)).values
    shares = np.array([answer.share for answer in answers], float)
    return [correlation(scores, shares) for scores in (overlap["stems_recall"], ready.similarity(answers, "encoder"))]


def main() -> None:
    english = [course for course in COURSES if course.language == "en"]
    steps: list[tuple[str, str, tuple[str, ...], list[str]]]
    steps = [("`ready` without the adapter and the aligner", "ready", NETWORKS[:2], [])]
    steps += [("The adapter", "ready", NETWORKS, []), ("The aligner: `ready`", "ready", NETWORKS, [ALIGNER])]
    steps.append(("Synonyms and variants in word overlap", "mirror", NETWORKS, [ALIGNER]))
    for label, finding in ADDED.items():
        steps.append((label, "mirror", NETWORKS, [*steps[-1][3], finding]))
    means = [tried(english, *step[1:]).r for step in steps]
    gains = ["", *(f"{gain:+.4f}" for gain in np.diff(means))]
    rows = zip((step[0] for step in steps), (f"{mean:.4f}" for mean in means), gains, strict=True)
    write_table("parts", ("Added in turn", "Mean r", "Gain"), rows)

    cards, beside = [], []
    for course in (course for course in COURSES if course.language != "en"):
        figures = tried([course], f"ready-{course.language}", NETWORKS, [ALIGNER])
        cards.append({"language": course.language, "parts": NETWORKS, "courses": 1, **figures._asdict()})
        beside.append([course.name, *alone(course), figures.r])
    write_table("alone", ("r", "Word overlap", "The encoder", "`ready`"), beside)
    by_reference = [course for course in english if not course.tried.rubric]
    for networks in CHOICES_OF_NETWORKS:
        figures = tried(by_reference, "ready", networks, [ALIGNER])
        cards.append({"language": "en", "parts": networks, "courses": len(by_reference), **figures._asdict()})
    CARDS_FILE.write_text("[\n" + ",\n".join(f" {json.dumps(card)}" for card in cards) + "\n]\n")
