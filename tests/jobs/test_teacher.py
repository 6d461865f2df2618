import json
import random

import numpy as np
import pytest

from benchmarks.judge_server import Response, serving, verdict
from sasgrade_core import Answer, Question, Scorer
from sasgrade_core.registry.cache import open_bundle
from support import TOPICS, Project, delimited

REFERENCE, KEY = "The crew drops the anchor.", "sk-not-to-be-stored"


def grade_of(text):
    """In this course, only bread earns marks. No shipped weight would guess that."""
    return int("bread" in text)


def texts(count, seed):
    rng, words = random.Random(seed), TOPICS["Sailing"].split()
    drawn = (" ".join(rng.sample(words, 3) + ["bread and more bread and butter"] * (row % 2)) for row in range(count))
    return list(dict.fromkeys(drawn))


@pytest.fixture
def server():
    with serving(lambda request: verdict(grade_of(request.answer))) as started:
        yield started


@pytest.fixture
def taught(spark, server, tmp_path, monkeypatch):
    """People have graded ten answers, and two of those against the judge."""
    monkeypatch.setenv("SASGRADE_JUDGE_KEY", KEY)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    written = texts(90, 0)
    rows = [
        (REFERENCE, text, 5 * (grade_of(text) ^ (row < 2)) if row < 10 else "", 5) for row, text in enumerate(written)
    ]
    rows += [(REFERENCE, written[0], "", 5), (REFERENCE, "", "", 5)]
    (tmp_path / "answers.csv").write_text(delimited([("reference", "answer", "grade", "max_grade"), *rows]))
    (tmp_path / "profile.toml").write_text(
        'name = "taught"\npromote = true\nanswers = [{ path = "answers.csv" }]\n'
        f'teacher = {{ url = "{server.url}", model = "wise", requests_per_minute = 1500 }}'
    )
    return Project(tmp_path)


def test_a_taught_model_needs_no_server_and_says_who_graded(taught, server):
    assert "teacher" in taught.build().steps("ran")
    asked = len(texts(90, 0))
    assert len(server.received) == asked
    times = np.sort([request.time for request in server.received])
    assert times[-1] - times[1] >= 0.9 * (asked - 2) * 60 / 1500
    assert {request.headers["authorization"] for request in server.received} == {f"Bearer {KEY}"}

    bundle = open_bundle("taught", taught.registry)
    counts = {"model-labelled": asked - 10, "graded by both": 10, "agreed": 8}
    assert bundle.manifest.lineage.counts["teacher"] == counts | {
        "left to a person's grade": 1,
        "empty, or the reference": 1,
    }
    card = " ".join(bundle.files["card/card.html"].read().decode().split())
    assert f"{asked - 10} of those grades are model-labelled" in card
    assert "agreed with them on 8 (80%)" in card
    stored = [file.read_bytes() for file in taught.folder.rglob("*") if file.is_file()]
    assert not any(KEY.encode() in content for content in stored)
    assert "127.0.0.1" not in json.dumps(bundle.manifest.model_dump()) + card

    new = [Answer(text, Question((REFERENCE,)), max_grade=5) for text in texts(30, 1)]
    results = Scorer.load("taught", taught.registry).score_class(new, same_course=True)
    assert np.mean([result.accept == grade_of(answer.text) for answer, result in zip(new, results, strict=True)]) > 0.8
    assert not any(result.calibrated for result in results)
    assert taught.build("teacher.requests_per_minute=9", f"teacher.url={server.url}/").steps("ran") == []
    assert len(server.received) == asked


def test_a_failed_stage_resumes_and_a_wrong_key_or_a_small_budget_stops_it(taught, server):
    usual, until = server.respond, ["--until", "teacher"]
    taught.build("teacher.budget=5", flags=until).refused("teacher.budget")
    assert not server.received
    server.respond = lambda _: Response({}, 401)
    taught.build(flags=until).refused("SASGRADE_JUDGE_KEY")
    assert len(server.received) == 1

    unlucky = texts(90, 0)[50]
    server.respond = lambda request: (
        Response({}, 429, {"Retry-After": "3600"}) if request.answer == unlucky else usual(request)
    )
    taught.build("teacher.requests_per_minute=60000", flags=until).refused("1 verdicts are missing", code=3)
    server.respond, server.received = usual, []
    taught.build(flags=until).ok()
    assert [request.answer for request in server.received] == [unlucky]
