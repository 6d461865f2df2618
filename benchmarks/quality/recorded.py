"""A judge that replays what language models said of ``khan``. The source recorded that under a prompt of its own."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from benchmarks.data import answers, data
from benchmarks.judge_server import Received, Response, Server, serving, verdict
from sasgrade_core import Answer, LanguageModel
from sasgrade_core.judges.language_model.injection import inert
from sasgrade_core.storage import Location

O4_MINI, LLAMA, GUESSING = "OpenAI o4 Mini", "Llama 3.1 8b", "A judge that guesses"


def recorded(model: str) -> dict[str, float]:
    """By the answer's id."""
    with data("answers/khan/recorded/verdicts.csv").open() as file:
        rows = list(csv.DictReader(file))
    return {
        row["id"]: zlib.crc32(row["id"].encode()) >> 7 & 1 if model == GUESSING else float(row[model]) for row in rows
    }


@contextmanager
def replaying(model: str) -> Iterator[Server]:
    scores, by_text = recorded(model), defaultdict[str, list[Answer]](list)
    for answer in answers("khan"):
        by_text[inert(answer.text.strip())].append(answer)

    def respond(request: Received) -> Response:
        asked = (answer for answer in by_text[request.answer] if answer.question.prompt in request.instructions)
        return verdict(scores[next(asked).id])

    with serving(respond) as server:
        yield server


@contextmanager
def judge_that_replays(model: str) -> Iterator[LanguageModel]:
    """What it keeps does not outlive it, so that no recorded verdict is taken for a real one."""
    with replaying(model) as server, TemporaryDirectory() as folder:
        yield LanguageModel(server.url, model, kept=Location.of(folder))
