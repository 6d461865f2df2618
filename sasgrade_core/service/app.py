"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated, Any

from anyio import to_thread
from fastapi import Body, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from pydantic import TypeAdapter

from sasgrade_core.errors import InputError
from sasgrade_core.grading.result import Result
from sasgrade_core.grading.scorer import Scorer
from sasgrade_core.judges.language_model.server import LanguageModel
from sasgrade_core.service.catalogue import Catalogue
from sasgrade_core.service.guard import Guard
from sasgrade_core.service.jobs import Job
from sasgrade_core.service.lanes import Lanes, Overloaded
from sasgrade_core.service.metrics import Drift, ServedModels
from sasgrade_core.service.schemas import ClassReply, ClassRequest, Problem, Readiness, ScoreRequest
from sasgrade_core.version import SASGRADE_VERSION

_RESULT = TypeAdapter(Result)
_UNAUTHORIZED = {"description": "The token is missing or wrong", "content": {"application/json": {}}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Problem, "description": "The body cannot be read"},
    401: _UNAUTHORIZED,
    413: {"model": Problem, "description": "The body is too large"},
    422: {"model": Problem, "description": "Bad input, or past a limit"},
    503: {"model": Problem, "description": "Too many requests are waiting. Retry-After says when to try again"},
}
_RETRY_SECONDS = 5
_ANSWERS = ["The newest item leaves first.", "The oldest item leaves first."]


def create_app(
    catalogue: Catalogue, token: str | None = None, workers: int = 1, judge: LanguageModel | None = None
) -> FastAPI:
    metrics = CollectorRegistry()
    metrics.register(ServedModels(catalogue))
    lanes = Lanes(catalogue, workers, Drift(metrics).observe, judge)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        lanes.start()
        yield
        lanes.stop()

    app: FastAPI = FastAPIOffline(title="sasgrade", version=SASGRADE_VERSION, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Guard, token=token, metrics=metrics)
    # The guard checks the token. This only tells the page /docs to ask for it.
    guarded = [Depends(HTTPBearer(auto_error=False))] if token else []

    def example(**answered: object) -> Any:
        """The page /docs sends it as it is."""
        asked = {"model": next(iter(catalogue.watchers)), "reference": "The element added last is removed first."}
        return Body(openapi_examples={"A stack": {"value": asked | answered | {"max_grade": 5}}})

    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(Overloaded)
    async def overloaded(*_: object) -> Response:
        detail = "Too many requests are waiting. Try again in a moment."
        return JSONResponse({"detail": detail}, 503, {"Retry-After": str(_RETRY_SECONDS)})

    @app.exception_handler(RequestValidationError)
    async def bad_body(_: Request, error: RequestValidationError) -> Response:
        """FastAPI's own reply would repeat the whole input."""
        problems = (
            f"{'.'.join(map(ascii, problem['loc'][1:]))}: {problem['msg']}".replace("'", "")
            for problem in error.errors()[:5]
        )
        return JSONResponse({"detail": "; ".join(problems)}, 422)

    @app.post("/v1/score", response_model=Result, responses=_REFUSALS, dependencies=guarded)
    async def score(body: Annotated[ScoreRequest, example(answer=_ANSWERS[0])]) -> Response:
        """Score one answer."""
        model, answers = catalogue.model(body.model), [replace(body.unanswered(), text=body.answer)]
        (result,) = await lanes.score(model, Job(answers, body.options()))
        return Response(_RESULT.dump_json(result), media_type="application/json")

    @app.post("/v1/score-class", response_model=ClassReply, responses=_REFUSALS, dependencies=guarded)
    async def score_class(body: Annotated[ClassRequest, example(answers=_ANSWERS)]) -> Response:
        """Score a class's answers to one question, in order."""
        model, (answers, graded) = catalogue.model(body.model), body.records()
        results = await lanes.score(model, Job(answers, body.options() | {"review_share": body.review_share}, graded))
        reply = ClassReply(model=model.manifest.label, results=results)
        return Response(await to_thread.run_sync(reply.model_dump_json), media_type="application/json")

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/readyz")
    async def readiness() -> Readiness:
        """The port opens only once every model is verified and loaded."""
        first, labels = Scorer(catalogue.models[0]), [model.manifest.label for model in catalogue.models]
        return Readiness(model=first.model, measures=first.measures, models=labels)

    @app.get("/metrics", response_class=PlainTextResponse, responses={401: _UNAUTHORIZED}, dependencies=guarded)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics), media_type=CONTENT_TYPE_LATEST)

    return app
