"""``score --master``, on real Spark. The answers are model-written."""

import json
import random
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.batch_scoring import waiting_batches
from support import TOPICS, delimited


def records(count=90):
    """The classes are mixed, so that each file has some of each."""
    draw, topics = random.Random(0), [words.split() for words in TOPICS.values()]
    rows = []
    for number in range(count):
        question = number % 5
        words = topics[question % len(topics)]
        rows.append(
            {
                "question_id": question,
                "reference": [" ".join(words[:4]), " ".join(words[2:5])],
                "answer": " ".join(draw.sample(words, draw.randint(0, 4))) or None,
                "max_grade": 5,
                "score": date(2026, 1, 1 + question),
            }
        )
    return rows


def saved(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=20)
    return path


def on_spark(project, source, *flags):
    return project.run(
        "score", source, "--model", "tiny", "--master", "local[2]", "--out", source.parent / "out", *flags
    )


def scores_in(folder):
    return pq.read_table(folder).sort_by("row").to_pylist()


@pytest.mark.parametrize("flags", [(), ("--measure", "lsa", "--feedback", 2)])
def test_the_scores_are_those_of_one_machine(tiny, tmp_path, flags):
    rows = records()
    whole = saved(tmp_path / "whole.parquet", rows)
    for name, some in {"a": rows[:50], "day=2/b": rows[50:], "_temporary/c": rows}.items():
        saved(tmp_path / f"parts/{name}.parquet", some)
    here = tiny.run("score", whole, "--model", "tiny", "--format", "jsonl", *flags).ok().splitlines()
    on_spark(tiny, tmp_path / "parts", *flags).ok()

    there = scores_in(tmp_path / "out")
    assert [row["row"] for row in there] == list(range(1, 91))
    for given, one, other in zip(rows, map(json.loads, here), there, strict=True):
        ours = {name: one[name] for name in list(one)[len(given) :]}
        assert {name: other[name] for name in ours} == ours
        assert (other["input_score"], other["reference"]) == (given["score"], given["reference"])
    assert flags or {row["mode"] for row in there} == {"class"}
    assert json.loads((tmp_path / "out/_SUCCESS").read_text())["answers"] == 90


def test_only_some_questions_have_a_rubric(tiny, tmp_path):
    rows = records(10)
    (tmp_path / "rubric.csv").write_text(
        delimited([("question_id", "key_point", "points"), (1, rows[1]["reference"][0], 5)])
    )
    on_spark(tiny, saved(tmp_path / "a.parquet", rows), "--rubric", tmp_path / "rubric.csv").ok()
    assert [bool(row["key_points"]) for row in scores_in(tmp_path / "out")] == [row["question_id"] == 1 for row in rows]


@pytest.mark.parametrize("column", ["reference", "max_grade"])
def test_a_bad_row_is_named_and_nothing_is_written(tiny, tmp_path, column):
    rows = records()
    rows[44][column] = None
    on_spark(tiny, saved(tmp_path / "a.parquet", rows)).refused(f"a.parquet, row 45, column {column}")
    assert not (tmp_path / "out").exists()


def test_what_cannot_work_is_refused_and_no_file_is_lost(tiny, tmp_path):
    source = saved(tmp_path / "in/a.parquet", records(5))
    on_spark(tiny, source, "--graded", source).refused("[[answers]]")
    on_spark(tiny, source, "--review-share", 0).refused("--review-share")
    on_spark(tiny, source, "--measure", "nonsense").refused("no measure")
    on_spark(tiny, source, "--column", "answer=Reply").refused("Reply")
    on_spark(tiny, tmp_path / "answers.csv").refused("no Parquet file")
    (tmp_path / "cut.parquet").write_bytes(source.read_bytes()[:-9])
    on_spark(tiny, tmp_path / "cut.parquet").refused("damaged")
    on_spark(tiny, source, "--out", source.parent).refused("not empty")
    saved(tmp_path / "in/b.parquet", [{"answer": "a", "reference": "b"}])
    on_spark(tiny, source.parent).refused("other columns")
    assert source.exists()


def test_a_batch_waits_once_it_is_whole_and_until_it_is_scored(tmp_path):
    inbox, outbox = Location.of(tmp_path / "in"), Location.of(tmp_path / "out")
    for name in ("a.parquet", "done.parquet", ".c.parquet", "whole/_SUCCESS", "whole/1.parquet", "open/1.parquet"):
        (inbox / f"law/{name}").write(b"")
    (outbox / "law/done.parquet/_SUCCESS").write(b"")
    (outbox / "law/whole/part-0.parquet").write(b"")
    assert waiting_batches(inbox, outbox) == ["law/a.parquet", "law/whole"]
    with pytest.raises(InputError, match="apart"):
        waiting_batches(inbox, inbox)


def test_partitions_are_columns_and_every_data_file_is_read(spark, tiny, tmp_path):
    names = {"course=art%2F1/max_grade=5": ["000000_0", "b.parq"], "course=007/max_grade=2.5": ["c.PARQUET"]}
    rows = [{"reference": "ship sail", "answer": "ship sail"}] * 2
    for folder, files in names.items():
        for name in files:
            saved(tmp_path / "in" / folder / name, rows)
    (tmp_path / "in/_SUCCESS").write_text("done")
    on_spark(tiny, tmp_path / "in").ok()
    found = [(row["course"], row["max_grade"], row["points"]) for row in scores_in(tmp_path / "out")]
    assert found == [("007", 2.5, 2.5)] * 2 + [("art/1", 5, 5)] * 4

    (tmp_path / "in/course=007/max_grade=2.5/more.csv").write_text("reference,answer\na,b")
    on_spark(tiny, tmp_path / "in", "--out", tmp_path / "other").refused("more.csv", "no Parquet file")
