"""Text as learners type it."""

import unicodedata

import pytest

from sasgrade_core import Scorer
from sasgrade_core.answers.language_check import is_foreign
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.storage import Location
from support import delimited

CLEAN = "The ship's crew isn't at the café in the Straße & the harbour"


@pytest.fixture(scope="module")
def scorer(tiny):
    return Scorer.load("tiny", tiny.registry)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("'", "’"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("ß", "ss"),
        CLEAN.replace(" ", "\xa0"),
    ],
)
def test_another_spelling_scores_the_same(scorer, typed):
    for measure in (*scorer.measures, "grader"):
        clean, other = (
            scorer.score(text, "A crew isn't in the Straße café", measure=measure) for text in (CLEAN, typed)
        )
        assert other.score == pytest.approx(clean.score, abs=0.01), measure


@pytest.mark.parametrize("code", ["C++", "O(n log n)", "a[i]", "i++", "42", "0", "3.14", "==", "*", "👍"])
def test_code_and_signs_are_answers(scorer, code):
    for measure in scorer.measures:
        assert scorer.score(code, code, measure=measure).score > 0.5, measure
    right, wrong = (scorer.score(text, code) for text in (code, "!= 7"))
    assert right.accept
    assert not wrong.accept


@pytest.mark.parametrize("code", ["C++", "O(n log n)", "a[i]", "42"])
def test_code_counts_inside_a_sentence(scorer, code):
    assert scorer.score(f"{code} 🙂", f"It takes {code}.", measure="tfidf").score > 0.5


@pytest.mark.parametrize("blank", ["", "  \n", "\xa0\u200b"])
def test_a_blank_answer_scores_nothing(scorer, blank):
    for reference in ("A ship", "*"):
        assert {scorer.score(blank, reference, measure=name).score for name in (*scorer.measures, "grader")} == {0}


@pytest.mark.parametrize(
    ("text", "foreign_to"),
    [
        ("The last element is removed first", ["de"]),
        ("Das letzte Element wird zuerst entfernt", ["en"]),
        ("Le dernier élément est retiré en premier", ["en", "de"]),
        ("最后一个元素最先被移除", ["en", "de"]),
        ("for (int idx = 0; idx < len; idx++) foo(bar)", []),
        ("LIFO", []),
    ],
)
def test_languages_are_told_apart(text, foreign_to):
    assert [language for language in ("en", "de") if is_foreign(text, language)] == foreign_to


@pytest.mark.parametrize(
    ("path", "language_code", "other"), [("mohler-2011", "en", "de"), ("saf/training/german", "de", "en")]
)
def test_languages_on_real_answers(data, path, language_code, other):
    texts = [answer.text for answer in read_answers(Location.of(data / "answers" / path))]
    assert sum(is_foreign(text, language_code) for text in texts) < 0.003 * len(texts)
    assert sum(is_foreign(text, other) for text in texts) > 0.75 * len(texts)


def test_another_language_gets_a_warning_and_a_score(tiny, tmp_path):
    (tmp_path / "a.csv").write_text("Key,answer\nA ship,Das ist ein Schiff mit Segeln\nA ship,It is a ship\n")
    arguments = ("score", tmp_path / "a.csv", "--model", "tiny", "--format", "jsonl", "--column", "reference=Key")
    ran = tiny.run(*arguments)
    assert len(ran.ok().splitlines()) == 2
    assert "warning: 1 of 2 answers seem to be in another language than English" in ran.err
    tiny.run(*arguments, "--column", "grade=Marks").refused("No table has a column 'Marks'")


def test_markup_stays_text_in_both_reports(tiny, tmp_path):
    hostile = "<script>alert(1)</script>&lt;img src=x&gt; ship"
    rows = [[f"{hostile}{grade}", hostile, hostile, hostile, hostile * grade, grade] for grade in (1, 2, 3)]
    header = ["id", "question_id", "question", "reference", "answer", "grade"]
    (tmp_path / "a.csv").write_text(delimited([header, *rows]))
    for command in ("score", "evaluate"):
        tiny.run(command, tmp_path / "a.csv", "--model", "tiny", "--report", tmp_path / "r.html").ok()
        page = (tmp_path / "r.html").read_text()
        assert "alert" in page
        assert "<script" not in page
        assert "<img" not in page
