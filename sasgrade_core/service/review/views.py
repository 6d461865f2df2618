"""All that the page shows at one moment."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from sasgrade_core.answers.answer import classes_of
from sasgrade_core.records import Record
from sasgrade_core.review.flow import Flow
from sasgrade_core.review.groups import Group, in_order
from sasgrade_core.review.review import MAX_ANSWERS, Review
from sasgrade_core.service.review.cards import Card, QuestionCard, card_of, name_of, question_card
from sasgrade_core.text.folding import fold


class Filters(Record):
    show: Literal["open", "review", "alone", "graded"] = "open"
    question: int | None = None
    search: str = Field("", max_length=500)
    names: bool = False
    limit: int = Field(20, ge=1, le=MAX_ANSWERS)
    last_question: int | None = None
    """The one that the person has in mind."""
    pinned: int | None = None
    """A row whose group comes first, whatever the filters."""


@dataclass(frozen=True)
class Progress:
    answers: int
    graded: int
    to_read: int
    unscored: int


@dataclass(frozen=True)
class CheckSoFar:
    max_error: float
    draws: int
    errors: int


@dataclass(frozen=True)
class View:
    scoring: int
    is_current: bool
    failure: str
    progress: Progress
    to_review_by_question: dict[int, int]
    stage: str
    check: CheckSoFar
    statement: str
    found: int
    cards: list[Card]


class Views:
    def __init__(self, review: Review) -> None:
        self._review = review
        numbers = {question: number for number, question in enumerate(classes_of(review.answers))}
        self.questions: list[QuestionCard] = list(map(question_card, numbers))
        self._question_of = [numbers[answer.question] for answer in review.answers]
        self._searched = [_searchable(answer.text) for answer in review.answers]

    def view(self, filters: Filters) -> View:
        review = self._review
        is_current, scoring, given = review.rescorer.is_current, review.rescorer.latest, review.ledger.given
        check, flow = review.standing()
        found = self._found(flow, filters)
        cards = [
            card_of(
                group,
                self._question_of[group.rows[0]],
                review.answers,
                given,
                scoring.proposals,
                is_drawn=flow.drawn in group.rows,
                shows_names=filters.names,
            )
            for group in found[: filters.limit]
        ]
        waiting = Counter(self._question_of[row] for group in flow.groups if group.needs_review for row in group.rows)
        graded = sum(len(group.rows) for group in flow.groups if group.is_graded)
        total, scored = len(review.answers), sum(len(group.rows) for group in flow.groups)
        return View(
            scoring=scoring.number,
            is_current=is_current,
            failure=review.rescorer.failure,
            progress=Progress(total, graded, flow.left * total // max(scored, 1), total - scored),
            to_review_by_question=waiting,
            stage=flow.stage,
            check=CheckSoFar(check.max_error, len(check.draws), int(check.erred[check.draws].sum())),
            statement=check.statement(total, review.model) if flow.stage == "done" else "",
            found=len(found),
            cards=cards,
        )

    def _found(self, flow: Flow, filters: Filters) -> list[Group]:
        """A search gives only the members that it finds, so that no other gets their grade or comment."""
        wanted, pinned, found = _searchable(filters.search), [], []
        for group in flow.groups:
            if wanted:
                rows = [row for row in group.rows if wanted in self._text_of(row, with_name=filters.names)]
                is_pinned_apart = filters.pinned in group.rows and filters.pinned not in rows
                group = group if is_pinned_apart else replace(group, rows=rows)
            if filters.pinned in group.rows:
                pinned.append(group)
            elif group.rows and self._fits(group, flow, filters):
                found.append(group)
        if filters.show == "graded":
            return pinned + sorted(found, key=lambda group: group.graded_at, reverse=True)
        return pinned + in_order(found, lambda group: self._question_of[group.rows[0]] == filters.last_question)

    def _fits(self, group: Group, flow: Flow, filters: Filters) -> bool:
        """A search among the open answers finds all others too."""
        is_next = {"check": flow.drawn in group.rows, "done": False}.get(flow.stage, not group.is_graded)
        is_shown = {
            "open": is_next or bool(filters.search.strip()),
            "review": group.needs_review,
            "alone": group.is_left_to_model,
            "graded": group.is_graded,
        }[filters.show]
        is_of_any_question = filters.question is None or flow.drawn in group.rows
        return is_shown and (is_of_any_question or filters.question == self._question_of[group.rows[0]])

    def _text_of(self, row: int, *, with_name: bool) -> str:
        name = _searchable(name_of(self._review.answers[row])) if with_name else ""
        return f"{self._searched[row]}\n{name}"


def _searchable(text: str) -> str:
    return " ".join(fold(text).split())
