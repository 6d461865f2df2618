from threading import Event

import anyio
import httpx

from sasgrade_core import Scorer
from sasgrade_core.service.app import create_app
from sasgrade_core.service.catalogue import Catalogue


def test_requests_past_a_full_queue_are_turned_away_at_once(tiny, monkeypatch):
    app, may_go_on, replies = create_app(Catalogue(["tiny"], tiny.registry)), Event(), []
    score_class = Scorer.score_class

    def held_up(*arguments, **options):
        may_go_on.wait(60)
        return score_class(*arguments, **options)

    async def ask(client):
        replies.append(await client.post("/v1/score", json={"answer": "a ship", "reference": "ship", "measure": "lsa"}))
        if len(replies) == 8:
            may_go_on.set()

    async def rush():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            async with anyio.create_task_group() as clients:
                for _ in range(80):
                    clients.start_soon(ask, client)
            await ask(client)

    monkeypatch.setattr(Scorer, "score_class", held_up)
    anyio.run(rush)
    assert [reply.status_code for reply in replies] == [503] * 8 + [200] * 73
    assert replies[0].headers["Retry-After"] == "5"
