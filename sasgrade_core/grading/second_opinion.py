"""How a language model's verdicts join the estimate. ``docs/grader.md`` describes that."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT
from sasgrade_core.arrays import Array
from sasgrade_core.grading.claims import Scheme
from sasgrade_core.grading.classes import Class
from sasgrade_core.grading.examiner import certain_credit
from sasgrade_core.grading.verdicts import PointEvidence
from sasgrade_core.judges.language_model.prompt import Request, requests_about
from sasgrade_core.judges.language_model.reply import Opinion
from sasgrade_core.judges.language_model.server import LanguageModel
from sasgrade_core.records import digest

NO_VERDICT, ADDRESSED, JUDGES_DISAGREE = "no verdict from the judge", "addresses the grader", "judges disagree"
MOST_GRADED = 200
"""So many graded answers are enough to learn what the judge is worth, and no more are paid for."""
_STRONG_DISAGREEMENT = 0.75

Opinions: TypeAlias = Mapping[tuple[Question, str, float, str], Opinion]


def key_of(answer: Answer) -> tuple[Question, str, float, str]:
    return answer.question, answer.question.criteria, answer.max_grade, answer.text


def to_ask(classes: Sequence[Class], rows: Collection[int | None] | None = None) -> tuple[list[Answer], list[Request]]:
    """The answers in these rows, or in all, and a sample of the graded ones. A certain grade needs no request."""
    graded = [member for class_ in classes for member in class_.members if member.grade is not None]
    sample = set(map(key_of, sorted(graded, key=lambda answer: digest(answer.text))[:MOST_GRADED]))
    answers, requests = [], []
    for class_ in classes:
        wanted = [
            member
            for member, row in zip(class_.members, class_.rows, strict=True)
            if (key_of(member) in sample if member.grade is not None else rows is None or row in rows)
            if np.isnan(certain_credit(member))
        ]
        answers += wanted
        requests += requests_about(wanted, [member for member in class_.members if member.grade is not None])
    return answers, requests


def opinions_of(judge: LanguageModel, classes: Sequence[Class], rows: Collection[int | None] | None = None) -> Opinions:
    answers, requests = to_ask(classes, rows)
    replies = zip(answers, judge.replies(requests), strict=True)
    return {key_of(answer): Opinion.of(judge.model, reply, answer) for answer, reply in replies}


@dataclass(frozen=True)
class SecondOpinion:
    """On one class."""

    opinions: list[Opinion | None]
    credits: Array
    """For each claim in each answer: the language model's or, where it has none, that of the other judges."""
    pull: Array
    """How far its share of the points lies above theirs."""

    @classmethod
    def on(cls, class_: Class, opinions: Opinions, local: Array) -> SecondOpinion:
        of_members = [opinions.get(key_of(member)) for member in class_.members]
        scheme, credits, is_partial = class_.scheme, local.copy(), class_.is_partial
        counted = [(row, opinion) for row, opinion in enumerate(of_members) if opinion and opinion.counts]
        for row, opinion in counted:
            credits[row] = _credits(scheme, opinion, local[row])
        pull = scheme.share(credits, is_partial=is_partial) - scheme.share(local, is_partial=is_partial)
        return cls(of_members, credits, pull)

    def doubts(self, place: int) -> tuple[str, ...]:
        """The flags that send an answer to a person."""
        opinion = self.opinions[place]
        if opinion is None:
            return ()
        signs = {
            NO_VERDICT: opinion.score is None,
            ADDRESSED: opinion.was_addressed,
            JUDGES_DISAGREE: abs(self.pull[place]) > _STRONG_DISAGREEMENT,
        }
        return tuple(flag for flag, is_there in signs.items() if is_there)

    def evidence(self, place: int, local: Iterable[PointEvidence], trust: float) -> list[PointEvidence]:
        """Its words bear out a key point as far as it is trusted, if the answer has them."""
        evidence, opinion = list(local), self.opinions[place]
        for point in opinion.key_points if opinion and opinion.counts else ():
            found = evidence[point.place]
            denied = trust * (point.verdict == CONTRADICTED) + (1 - trust) * found.contradicted
            found = replace(found, contradicted=denied)
            if point.span and trust > found.borne_out * bool(CREDIT[point.verdict]):
                found = replace(found, span=point.span, borne_out=trust * bool(CREDIT[point.verdict]))
            evidence[point.place] = found
        return evidence


def _credits(scheme: Scheme, opinion: Opinion, local: Array) -> Array:
    """By its verdicts on the key points, and else by its score. What is certain, such as a person's mark, stays."""
    is_certain = np.isin(local, (0, 1))
    credits = scheme.moved_to(opinion.score or 0, np.where(is_certain, local, local.clip(0.1, 0.9)))
    for point in opinion.key_points:
        credits[point.place] = CREDIT[point.verdict]
    return np.where(is_certain, local, credits)
