"""Large requests take turns in a lane of their own. That bounds the memory, and no small one queues behind them.

Single answers that have to wait are scored together, each as if it were alone.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from anyio import CapacityLimiter, to_thread

from sasgrade_core.answers.answer import Answer
from sasgrade_core.evaluation.drift import Tally
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import GRADER, Result
from sasgrade_core.judges.language_model.server import LanguageModel
from sasgrade_core.service.catalogue import Catalogue
from sasgrade_core.service.jobs import Job
from sasgrade_core.service.limits import check_work, work_of
from sasgrade_core.service.processes import Processes, needs_processes

_MOST_SMALL_WORK = 5000
_WAITING_SMALL, _WAITING_LARGE = 64, 16


class Overloaded(Exception):
    """So many requests wait that one more would only time out."""


@dataclass
class _Lane:
    places: int
    most_waiting: int
    processes: Processes
    admitted: int = 0

    def __post_init__(self) -> None:
        self.turn = asyncio.Semaphore(self.places)
        self.threads = CapacityLimiter(self.places)

    @contextmanager
    def admitting(self) -> Iterator[None]:
        if self.admitted >= self.places + self.most_waiting:
            raise Overloaded
        self.admitted += 1
        try:
            yield
        finally:
            self.admitted -= 1


@dataclass
class _Batch:
    answers: list[Answer] = field(default_factory=list)
    work: int = 0
    results: asyncio.Task[list[Result]] = field(init=False)


class Lanes:
    def __init__(
        self,
        catalogue: Catalogue,
        workers: int,
        observe: Callable[[Model, Tally], None],
        judge: LanguageModel | None = None,
    ) -> None:
        def lane(places: int, most_waiting: int) -> _Lane:
            return _Lane(places, most_waiting, Processes(places, lambda: catalogue.models))

        self._catalogue, self._observe, self._judge = catalogue, observe, judge
        self._may_use_processes = workers > 1 and judge is None  # A judge has one budget, and one bound on requests.
        # With one place more than cores, a slow request holds up no quick one.
        self._small = lane(workers + 1, _WAITING_SMALL)
        self._large = lane(max(workers // 2, 2), _WAITING_LARGE)
        self._open_batches: dict[Hashable, _Batch] = {}

    def start(self) -> None:
        if any(map(self._uses_processes, self._catalogue.models)):
            self._small.processes.start_one()

    def stop(self) -> None:
        self._small.processes.stop()
        self._large.processes.stop()

    async def score(self, model: Model, job: Job) -> list[Result]:
        answers, work = await to_thread.run_sync(_weighed, model, job)
        check_work(work)
        if (job.options.get("measure") or model.default_measure) == GRADER:
            job = replace(job, options={**job.options, "judge": self._judge})
        lane = self._large if work > _MOST_SMALL_WORK else self._small
        # Answers to one rubric draw on each other, and a review share is one of all that are scored together.
        is_single = len(answers) == 1 and not answers[0].question.rubric and job.options.get("review_share") is None
        with lane.admitting():
            if is_single and lane is self._small and (result := await self._in_a_batch(model, job, work)):
                return [result]
            async with lane.turn:
                return await self._run(lane, model, job)

    async def _in_a_batch(self, model: Model, job: Job, work: int) -> Result | None:
        """None if the batch failed, which may be another request's fault."""
        key = model, *job.options.items()
        batch = self._open_batches.get(key)
        if batch is None or batch.work + work > _MOST_SMALL_WORK:
            batch = self._open_batches[key] = _Batch()
            together = replace(
                job, answers=batch.answers, options={**job.options, "alone": True}, is_of_several_requests=True
            )
            batch.results = asyncio.create_task(self._run_batch(key, batch, model, together))
        place = len(batch.answers)
        batch.answers += job.answers
        batch.work += work
        try:
            return (await asyncio.shield(batch.results))[place]
        except Exception:
            if len(batch.answers) == 1:
                raise
            return None

    async def _run_batch(self, key: Hashable, batch: _Batch, model: Model, together: Job) -> list[Result]:
        """Answers can join it until its turn comes."""
        async with self._small.turn:
            if self._open_batches.get(key) is batch:
                del self._open_batches[key]
            return await self._run(self._small, model, together)

    async def _run(self, lane: _Lane, model: Model, job: Job) -> list[Result]:
        """In a thread, so that the event loop goes on answering."""

        def run() -> list[Result]:
            scored = lane.processes.run(model, job) if self._uses_processes(model) else job.run(model)
            self._observe(model, scored.tally)
            return scored.results

        return await to_thread.run_sync(run, limiter=lane.threads)

    def _uses_processes(self, model: Model) -> bool:
        return self._may_use_processes and needs_processes(model)


def _weighed(model: Model, job: Job) -> tuple[list[Answer], int]:
    """All its answers, with the rubrics that the model has for them, and the work that they are."""
    answers = [*job.answers, *job.graded]
    if GRADER in model.scorers:
        answers = list(model.grader.rubrics.given_to(answers))
    return answers, work_of(answers, model.analyzer.max_word_pairs, explain=job.options["explain"])
