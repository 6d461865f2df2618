"""All that the page shows at one moment."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from sasgrade_core.answers.answer import classes_of
from sasgrade_core.records import Record
from sasgrade_core.review.audit import Audit
from sasgrade_core.review.groups import Group, groups_of, in_order
from sasgrade_core.review.review import MAX_ANSWERS, Review
from sasgrade_core.service.review.cards import Card, QuestionCard, card_of, name_of, question_card
from sasgrade_core.text.folding import fold


class Filters(Record):
    show: Literal["open", "review", "alone", "graded", "audit"] = "open"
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
    to_review: int
    alone: int
    unscored: int


@dataclass(frozen=True)
class View:
    scoring: int
    is_current: bool
    failure: str
    progress: Progress
    to_review_by_question: dict[int, int]
    grades_wanted: int
    audit: Audit
    audited: int | None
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
        groups = groups_of(review.near_equals, scoring.proposals, given)
        if filters.show == "audit" and filters.pinned is None:
            audited, proposals = review.audit_draw(groups), {}
            found = [group for group in groups if audited in group.rows]
        else:
            audited, proposals = None, dict(scoring.proposals)
            found = self._found(groups, filters)
        cards = [
            card_of(
                group, self._question_of[group.rows[0]], review.answers, given, proposals, shows_names=filters.names
            )
            for group in found[: filters.limit]
        ]
        waiting = Counter(self._question_of[row] for group in groups if group.needs_review for row in group.rows)
        graded = sum(len(group.rows) for group in groups if group.is_graded)
        scored = sum(len(group.rows) for group in groups)
        total = len(review.answers)
        return View(
            scoring=scoring.number,
            is_current=is_current,
            failure=review.rescorer.failure,
            progress=Progress(total, graded, waiting.total(), scored - graded - waiting.total(), total - scored),
            to_review_by_question=waiting,
            grades_wanted=max((grade.grades_wanted for grade in scoring.results.values()), default=0),
            audit=review.audit(),
            audited=audited,
            found=len(found),
            cards=cards,
        )

    def _found(self, groups: list[Group], filters: Filters) -> list[Group]:
        found = [group for group in groups if self._fits(group, filters) and filters.pinned not in group.rows]
        if filters.show == "graded":
            found.sort(key=lambda group: group.graded_at, reverse=True)
        else:
            found = in_order(found, lambda group: self._question_of[group.rows[0]] == filters.last_question)
        return [*(group for group in groups if filters.pinned in group.rows), *found]

    def _fits(self, group: Group, filters: Filters) -> bool:
        """A search among the open answers finds graded ones too."""
        is_shown = {
            "open": not group.is_graded or bool(filters.search.strip()),
            "review": group.needs_review,
            "alone": group.is_left_to_model,
            "graded": group.is_graded,
        }.get(filters.show)
        if not is_shown or filters.question not in (None, self._question_of[group.rows[0]]):
            return False
        wanted = _searchable(filters.search)
        return not wanted or any(wanted in self._text_of(row, with_name=filters.names) for row in group.rows)

    def _text_of(self, row: int, *, with_name: bool) -> str:
        name = _searchable(name_of(self._review.answers[row])) if with_name else ""
        return f"{self._searched[row]}\n{name}"


def _searchable(text: str) -> str:
    return " ".join(fold(text).split())
