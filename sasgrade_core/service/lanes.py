"""Large requests take turns in a lane of their own. That bounds the memory, and no small one queues behind them."""

from collections.abc import Callable, Sequence

from anyio import CapacityLimiter, to_thread

from sasgrade_core.answers.answer import Answer
from sasgrade_core.grading.model import Model
from sasgrade_core.service.limits import check_work, work_of

_MOST_SMALL_WORK = 5000
_SMALL_AT_ONCE = 8
_LARGE_AT_ONCE = 2
_WAITING_PER_PLACE = 8


class Overloaded(Exception):
    """So many requests wait that one more would only time out."""


class Lanes:
    def __init__(self) -> None:
        self._small = CapacityLimiter(_SMALL_AT_ONCE)
        self._large = CapacityLimiter(_LARGE_AT_ONCE)
        self._admitted = {self._small: 0, self._large: 0}

    async def run(self, reply: Callable[[], bytes], answers: Sequence[Answer], model: Model, explain: bool) -> bytes:
        """In a thread, so that the event loop goes on answering."""
        work = await to_thread.run_sync(
            lambda: work_of(model.with_stored_rubrics(answers), model.analyzer.max_word_pairs, explain=explain)
        )
        check_work(work)
        lane = self._large if work > _MOST_SMALL_WORK else self._small
        if self._admitted[lane] >= (1 + _WAITING_PER_PLACE) * lane.total_tokens:
            raise Overloaded
        self._admitted[lane] += 1
        try:
            return await to_thread.run_sync(reply, limiter=lane)
        finally:
            self._admitted[lane] -= 1
