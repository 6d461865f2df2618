"""Requests that arrive together: they are scored in batches, and those past a full queue are turned away."""

from threading import Event

import anyio
import httpx
import pytest

from sasgrade_core import Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.errors import InputError
from sasgrade_core.service.app import create_app
from sasgrade_core.service.catalogue import Catalogue
from sasgrade_core.storage import Location
from support import SAMPLES

ADMITTED = 66
BODIES = [
    {"answer": one.text, "reference": one.question.references, "question": one.question.prompt, "max_grade": scale}
    for one in read_answers(Location.of(SAMPLES / "training"))[: ADMITTED // 2]
    for scale in (1, 5)
]


class Rush:
    """Holds all scoring up until the queue is full, which the first refusal shows."""

    def __init__(self, tiny, monkeypatch):
        self.app, self.batch_sizes = create_app(Catalogue(["tiny"], tiny.registry)), []
        self._is_full, score_class = Event(), Scorer.score_class

        def held_up(scorer, answers, **options):
            self._is_full.wait(60)
            self.batch_sizes.append(len(answers))
            if any(answer.text == "spoilt" for answer in answers):
                raise InputError("This one is spoilt.")
            return score_class(scorer, answers, **options)

        monkeypatch.setattr(Scorer, "score_class", held_up)

    def replies(self, bodies):
        replies = {}

        async def ask(client, number):
            replies[number] = await client.post("/v1/score", json=bodies[number])
            if sum(reply.status_code == 503 for reply in replies.values()) == len(bodies) - ADMITTED:
                self._is_full.set()

        async def ask_all():
            client = httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url="http://localhost")
            async with client, anyio.create_task_group() as clients:
                for number in range(len(bodies)):
                    clients.start_soon(ask, client, number)

        anyio.run(ask_all)
        return [replies[number] for number in range(len(bodies))]


def test_requests_past_a_full_queue_are_turned_away_at_once(tiny, monkeypatch):
    replies = Rush(tiny, monkeypatch).replies([BODIES[0]] * (ADMITTED + 8))
    assert sorted(reply.status_code for reply in replies) == [200] * ADMITTED + [503] * 8
    assert {reply.headers.get("Retry-After") for reply in replies} == {None, "5"}


@pytest.mark.parametrize("more", [{}, {"explain": True}, {"measure": "lsa"}])
def test_waiting_answers_are_scored_together_each_as_if_alone(tiny, monkeypatch, more):
    scorer, bodies = Scorer.load("tiny", tiny.registry), [body | more for body in (*BODIES, BODIES[0])]
    alone = [scorer.score(**body) for body in bodies]
    rush = Rush(tiny, monkeypatch)
    fields = ("score", "low", "high", "needs_review", "mode", "calibrated", "context")
    for reply, expected in zip(rush.replies(bodies), alone, strict=True):
        if reply.status_code != 503:
            assert [reply.json()[name] for name in fields] == [getattr(expected, name) for name in fields]
    assert sum(rush.batch_sizes) == ADMITTED
    assert max(rush.batch_sizes) > 4


def test_a_request_that_fails_takes_no_other_with_it(tiny, monkeypatch):
    bodies = [BODIES[0] | {"answer": "spoilt" if number % 5 == 0 else "fine"} for number in range(ADMITTED + 1)]
    replies = Rush(tiny, monkeypatch).replies(bodies)
    outcomes = {(body["answer"], reply.status_code) for body, reply in zip(bodies, replies, strict=True)}
    assert {outcome for outcome in outcomes if outcome[1] != 503} == {("spoilt", 422), ("fine", 200)}
