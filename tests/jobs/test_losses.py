"""Commands lose nothing of the user's, and recover from what the user has lost."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sasgrade_core import Scorer
from support import SAMPLES, delimited, sasgrade

DATA = Path(__file__).parent.parent / "data"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "score a.csv --model model --out a.csv",
        "score a.csv --model model --report ./a.csv",
        "score a.csv --model model --out soft.csv",
        "score soft.csv --model model --out a.csv",
        "score a.csv --model model --out hard.csv",
        "score quiz --model model --graded a.csv --out a.csv",
        "score quiz --model model --out quiz/questions.csv",
        "score a.csv --model model --out new.csv --report new.csv",
        "score a.csv --model model --report model/manifest.json",
        "evaluate a.csv --model model --report a.csv",
        "evaluate quiz --model model --train a.csv --measure paraphrase --sample soft.csv",
        "import export.csv --out export.csv",
        "import export.csv --questions a.csv --out hard.csv",
        "show model --card model/card/card.html",
        "export model --out model/lsa/vectors.npy",
        "pull model --out model",
        "show tiny --card registry/models/tiny/aliases/production/00000001.json --registry registry",
    ],
)
def test_no_output_replaces_an_input(tiny, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    tiny.run("pull", "tiny", "--out", "model").ok()
    shutil.copy(SAMPLES / "answers.csv", "a.csv")
    shutil.copy(DATA / "exports/moodle-cloze.csv", "export.csv")
    shutil.copytree(SAMPLES / "training", "quiz")
    shutil.copytree(tiny.registry, "registry")
    Path("soft.csv").symlink_to("a.csv")
    os.link("a.csv", "hard.csv")
    before = contents(tmp_path)
    sasgrade(*command.split()).refused("Name another")
    assert contents(tmp_path) == before


def test_an_output_may_lie_beside_the_inputs_and_be_written_again(tiny, tmp_path):
    quiz = shutil.copytree(SAMPLES / "training", tmp_path / "quiz #1")
    for _ in range(2):
        tiny.run("score", quiz, "--model", "tiny", "--measure", "lsa", "--out", quiz / "scores.csv").ok()


def scored(tiny, answers, graded):
    ran = tiny.run("score", answers, "--graded", graded, "--model", "tiny", "--format", "jsonl")
    return list(map(json.loads, ran.ok().splitlines())), ran.err


def test_grades_are_joined_by_question_id_and_the_rest_is_reported(tiny, tmp_path):
    graded = DATA / "faults/graded-one-question-differs.csv"
    rows, said = scored(tiny, DATA / "faults/answers.csv", graded)
    assert ({row["mode"] for row in rows}, "warning" in said) == ({"graded"}, False)
    (tmp_path / "more.csv").write_text(graded.read_text() + "7,Why?,Because.,So,1,5\n1,,r,no grade,,5\n")
    said = scored(tiny, DATA / "faults/answers.csv", tmp_path / "more.csv")[1]
    assert "1 grades are lent to the course, because their questions are not being scored" in said
    assert "1 grades are not used, because they have no grade" in said


def test_past_the_cap_on_grades_the_alphabet_does_not_choose(tiny, tmp_path):
    reference, header = "The element added last is removed first.", ("reference", "answer", "grade", "max_grade")
    (tmp_path / "new.csv").write_text(delimited([header, (reference, "the newest item leaves first", "", 5)]))
    points = []
    for wrong in ("a pile", "waiting pile"):
        kinds = ("the newest item leaves first", 5), (wrong, 0)
        rows = [(reference, f"{text} {number}", grade, 5) for number in range(1000) for text, grade in kinds]
        (tmp_path / "graded.csv").write_text(delimited([header, *rows]))
        (row,), said = scored(tiny, tmp_path / "new.csv", tmp_path / "graded.csv")
        assert "At most 1,000" in said
        points.append(row["points"])
    assert min(points) > 4
    assert points[0] == pytest.approx(points[1], abs=0.4)


def test_a_slip_in_a_grade_stops_the_build_before_it_publishes(project):
    rows = [("reference", "answer", "grade"), *(("r", f"a{row}", row % 6 or 5) for row in range(60)), ("r", "b", 55)]
    (project.folder / "typo.csv").write_text(delimited(rows))
    before = contents(project.registry / "models")
    project.build(f"answers.0.path={project.folder / 'typo.csv'}").refused("row 62, column grade")
    assert contents(project.registry / "models") == before
    assert "row 62, column grade" in project.run("status").out


def test_align_says_what_it_cannot_learn_from_or_align(tiny, tmp_path):
    def said(*lines):
        (tmp_path / "pairs.tsv").write_text("\n".join(lines))
        ran = tiny.run("align", tmp_path / "pairs.tsv", "--model", "tiny", "--fit")
        assert ran.ok().count("\n") == len(lines)
        return ran.err

    assert "learns nothing" in said("a ship\t", "\ta sail")
    assert "left out: 2" in said("a ship\ta sail", f"{'ship ' * 151}\tsail")
    assert "first 1,000 words of a sentence are aligned. Lines: 1" in said(f"{'ship ' * 1001}\tsail")
    assert said("a ship\ta sail") == ""


def test_a_stage_whose_files_are_gone_runs_again(project):
    stages = project.folder / "workspace/stages"
    shutil.rmtree(next(stages.glob("annotation/*/*/part")).parent)
    next(stages.glob("tfidf/*/*/part/idf.npy")).write_bytes(b"")
    assert "some of its files are gone" in project.build(flags=["--dry-run"]).ok()
    assert project.build().steps("ran") == ["tfidf", "annotation", "bundle"]
    assert project.build().steps("ran") == []


def test_a_build_restores_what_the_registry_has_lost(project):
    next((project.registry / "blobs").iterdir()).unlink()
    project.run("verify", "tiny").refused("lacks")
    assert project.build().steps("ran") == ["publish"]
    project.run("verify", "tiny").ok()


def test_a_corpus_folder_that_does_not_exist_is_named(project):
    project.build("corpora.cs.folder=nowhere", "lsa.corpus=cs").refused("nowhere does not exist")


def test_scoring_with_a_pulled_model_imports_nothing_that_only_unix_has(tiny, tmp_path):
    tiny.run("pull", "tiny", "--out", tmp_path / "model").ok()
    code = """if True:
        import builtins, sys
        usual = builtins.__import__
        def guarded(name, globals=None, *more, **named):
            is_ours = (globals or {}).get("__name__", "").startswith("sasgrade")
            assert not (is_ours and name in "fcntl resource pwd grp termios tty pty posix syslog".split()), name
            return usual(name, globals, *more, **named)
        builtins.__import__ = guarded
        from sasgrade_jobs.cli.main import main
        main()
    """
    arguments = "score", SAMPLES / "answers.csv", "--model", tmp_path / "model", "--report", tmp_path / "page.html"
    assert subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True).returncode == 0


def test_texts_too_long_to_compare_in_full_are_still_matched_and_go_to_a_person(tiny):
    scorer, lines = Scorer.load("tiny", tiny.registry), [f"ship{number}" for number in range(900)]
    result = scorer.score("\n".join(lines[::-1][:600]), "\n".join(lines), explain=True)
    assert ("too long" in result.flags, result.needs_review) == (True, True)
    assert len(result.explanation.fragments) == 600
    assert "too long" not in scorer.score("The ship has a sail. " * 900, "A ship sails with the wind.").flags
