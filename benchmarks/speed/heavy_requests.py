"""Requests that are as much work as the service's limits allow, each in another way. The texts are seeded noise."""

import json
import random
import string
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sasgrade_core.answers.answer import MAX_ANSWER_CHARACTERS
from sasgrade_core.service.guard import MAX_BODY_BYTES
from sasgrade_core.service.limits import MAX_WORK, work_of
from sasgrade_core.service.schemas import MAX_BATCH, MAX_REFERENCES, ClassRequest
from sasgrade_core.text.spelling import dictionary

Body = dict[str, Any]
Write = Callable[[int], str]
"""Writes a text of about so many characters."""


def kinds_of_text(rng: random.Random) -> dict[str, Write]:
    words = sorted(word for word in dictionary("en") if word.isalpha() and len(word) < 9)

    def text(piece: Callable[[], str], separator: str, characters: int) -> str:
        written = piece()
        while len(written) < characters:
            written += separator + piece()
        return written[:characters]

    pieces: dict[str, tuple[Callable[[], str], str]] = {
        "words": (lambda: rng.choice(words), " "),
        "lines": (lambda: rng.choice(words), "\n"),
        "one word": (lambda: "stack", " "),
        "non-words": (lambda: "".join(rng.choices(string.ascii_lowercase, k=40)), " "),
        "signs": (lambda: rng.choice(string.punctuation), ""),
        "values": (lambda: f"{rng.randrange(999)} {rng.choice(['km', 'May', 'x^2', '+', 'hundred', '/'])}", " "),
    }
    return {name: partial(text, *how) for name, how in pieces.items()}


def is_allowed(body: Body, max_word_pairs: int) -> bool:
    answers, graded = ClassRequest.model_validate(body).records()
    work = work_of([*answers, *graded], max_word_pairs, explain=body["explain"])
    return work <= MAX_WORK and len(json.dumps(body)) <= MAX_BODY_BYTES


def largest(body: Body, more: Callable[[], Any], key: str, max_word_pairs: int) -> Body:
    """With as many items under this key as the limits allow, and at least one."""
    items = [more()]
    while len(items) < MAX_BATCH and is_allowed(body | {key: items}, max_word_pairs):
        items += [more() for _ in range(min(len(items), MAX_BATCH - len(items)))]
    too_many = bisect(
        range(1, len(items) + 1), False, key=lambda n: not is_allowed(body | {key: items[:n]}, max_word_pairs)
    )
    return body | {key: items[: max(too_many, 1)]}


def heavy_requests(max_word_pairs: int) -> Iterator[tuple[str, Body]]:
    rng, longest = random.Random(0), MAX_ANSWER_CHARACTERS
    for kind, write in kinds_of_text(rng).items():
        shapes: dict[str, tuple[Body, int]] = {
            "a full class": ({"reference": write(100)}, 150),
            "long answers": ({"reference": write(150)}, longest),
            "long answers and reference": ({"reference": write(longest)}, longest),
            "middling answers and reference": ({"reference": write(3000)}, 3000),
            "many references": ({"reference": [write(400) for _ in range(MAX_REFERENCES)]}, 20),
            "many short references": (
                {"reference": [write(5) for _ in range(MAX_REFERENCES)], "measure": "paraphrase"},
                50,
            ),
            "long question and passage": (
                {"reference": write(100), "question": write(longest // 2), "text": write(longest)},
                1000,
            ),
        }
        for shape, (asked, characters) in shapes.items():
            body = asked | {"explain": rng.random() < 0.5}
            yield f"{shape}, of {kind}", largest(body, partial(write, characters), "answers", max_word_pairs)

    write = kinds_of_text(rng)["words"]
    full_class = {"reference": write(30), "answers": [write(10) for _ in range(MAX_BATCH)], "explain": False}
    references = [write(10) for _ in range(MAX_BATCH)]
    for name, choice in (("graded answers", [None]), ("graded answers to other questions", references)):
        graded = partial(_graded, rng, write, choice)
        yield f"a full class, and {name}", largest(full_class, graded, "graded", max_word_pairs)


def _graded(rng: random.Random, write: Write, references: list[Any]) -> Body:
    return {"answer": write(20), "grade": rng.random(), "reference": rng.choice(references)}
