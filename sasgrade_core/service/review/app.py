"""The routes. They serve the page alone, and are no public interface."""

from collections.abc import Callable
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from pydantic import Field
from pydantic_core import to_json
from starlette.staticfiles import StaticFiles

from sasgrade_core.answers.output import OutputRow, as_csv
from sasgrade_core.errors import InputError, SasgradeError
from sasgrade_core.records import Record
from sasgrade_core.review.ledger import Outdated
from sasgrade_core.review.review import Judgement, Review
from sasgrade_core.service.review.guard import LocalGuard
from sasgrade_core.service.review.views import Filters, Views

MAX_COMMENT_CHARACTERS = 5000


class Removal(Record):
    seen: dict[int, str | None]


class Grading(Removal):
    scoring: int
    grade: float | None = None
    marks: dict[str, str | float] = Field(default_factory=dict)
    comment: str = Field("", max_length=MAX_COMMENT_CHARACTERS)
    is_drawn: bool = False


class Marks(Record):
    row: int = Field(ge=0)
    marks: dict[str, str | float]


class Undo(Record):
    change: int


def create_app(review: Review, key: str, title: str, scored_rows: Callable[[], list[OutputRow]]) -> FastAPI:
    app, routes, views = FastAPI(openapi_url=None), APIRouter(prefix=f"/{key}"), Views(review)
    app.add_middleware(LocalGuard, key=key)

    @app.exception_handler(SasgradeError)
    async def refused(_: Request, error: SasgradeError) -> Response:
        status = 422 if isinstance(error, InputError) else 503
        return PlainTextResponse(str(error), 409 if isinstance(error, Outdated) else status)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return PlainTextResponse(f"{error.errors()[0]['msg']}.", 422)

    @routes.get("/quiz")
    def quiz() -> Response:
        return _json({"title": title, "model": review.model, "questions": views.questions})

    @routes.get("/view")
    def view(filters: Annotated[Filters, Query()]) -> Response:
        return _json(views.view(filters))

    @routes.post("/grade")
    def grade(body: Grading) -> Response:
        judgement = Judgement(body.grade, body.marks, body.comment)
        return _json(review.grade(body.seen, judgement, scoring=body.scoring, is_drawn=body.is_drawn))

    @routes.post("/remove")
    def remove(body: Removal) -> Response:
        return _json(review.remove(body.seen))

    @routes.post("/undo")
    def undo(body: Undo) -> Response:
        return _json(review.ledger.undo(body.change))

    @routes.post("/sum")
    def sum_of_marks(body: Marks) -> Response:
        if body.row >= len(review.answers):
            raise InputError("There is no such answer.")
        return _json(review.given_by(Judgement(marks=body.marks), review.answers[body.row]).grade)

    @routes.get("/scores.csv")
    def scores() -> Response:
        if not review.rescorer.has_scored_all:
            raise InputError("Some answers are still being scored. Try again when the page shows none.")
        headers = {"Content-Disposition": 'attachment; filename="scores.csv"'}
        return Response(as_csv(scored_rows()), headers=headers, media_type="text/csv")

    @routes.get("/page.css")
    def shared_style() -> Response:
        return Response((files("sasgrade_core.reports") / "templates/page.css").read_bytes(), media_type="text/css")

    app.include_router(routes)
    app.mount(f"/{key}", StaticFiles(packages=[(__package__ or "", "static")], html=True))
    return app


def _json(value: object) -> Response:
    return Response(to_json(value), media_type="application/json")
