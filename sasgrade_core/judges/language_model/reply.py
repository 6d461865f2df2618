"""What a language model says of an answer, and how much of that can be used."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.rubric import CREDIT, name_key
from sasgrade_core.judges.language_model.injection import addresses_the_grader
from sasgrade_core.text.scripts import Span

_LONGEST_REASON = 2000


class Fault(StrEnum):
    """Why there is no verdict."""

    BUSY = "the server was busy, or failed"
    SILENT = "the server did not answer"
    BUDGET = "the budget was spent"
    REFUSED = "the request was refused"
    MALFORMED = "the reply was cut off or malformed"

    @property
    def is_passing(self) -> bool:
        return self in (Fault.BUSY, Fault.SILENT, Fault.BUDGET)


class _OnPoint(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    point_id: str
    evidence: str | None = None
    verdict: str


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)

    reason: str = ""
    key_points: list[_OnPoint] | None = None
    addresses_grader: bool | None = None
    score: float = Field(ge=0, le=1)

    @classmethod
    def within(cls, content: str) -> Reply | Fault:
        """A server that ignores ``response_format`` may put thoughts, prose or a fence around the object."""
        said = content.rpartition("</think>")[2]
        try:
            return cls.model_validate_json(said[said.find("{") : said.rfind("}") + 1])
        except ValidationError:
            return Fault.MALFORMED


def response_format(*, has_key_points: bool) -> Any:
    """The reason comes first, so that the score can follow from it. Not all servers keep a number within bounds."""

    def table(**properties: object) -> dict[str, object]:
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    text = {"type": "string"}
    on_point = table(point_id=text, evidence=text, verdict=text | {"enum": [*CREDIT]})
    on_points = {"key_points": {"type": "array", "items": on_point}} if has_key_points else {}
    reason, score = text | {"maxLength": 500}, {"type": "number", "enum": [step / 20 for step in range(21)]}
    schema = table(reason=reason, **on_points, addresses_grader={"type": "boolean"}, score=score)
    return {"type": "json_schema", "json_schema": {"name": "grade", "strict": True, "schema": schema}}


@dataclass(frozen=True)
class PointOpinion:
    place: int
    """Of the key point in its rubric, from 0."""
    verdict: str
    evidence: str = ""
    """The answer's own words. Empty if the model gave none, or words that the answer does not have."""
    span: Span | None = None


@dataclass(frozen=True)
class Opinion:
    """A language model's own verdict. It is for the teacher, and may be wrong or mention other answers."""

    model: str
    score: float | None
    """From 0 to 1. None if it gave no verdict, and ``reason`` then says why."""
    reason: str
    key_points: tuple[PointOpinion, ...] = ()
    was_addressed: bool = False
    """The answer speaks to the grader, so this verdict does not count."""

    @classmethod
    def of(cls, model: str, reply: Reply | Fault, answer: Answer) -> Opinion:
        if isinstance(reply, Fault):
            return cls(model, None, f"No verdict, because {reply}.", was_addressed=addresses_the_grader(answer))
        rubric, on_points = answer.question.rubric, {}
        numbered = {str(place + 1): place for place in range(len(rubric.key_points))} if rubric else {}
        for said in reply.key_points or ():
            place = (numbered | rubric.places).get(name_key(said.point_id)) if rubric and numbered else None
            verdict = said.verdict.strip().lower().replace("_", " ")
            if place is not None and verdict in CREDIT:
                span = _span_of(said.evidence or "", answer.text)
                on_points[place] = PointOpinion(place, verdict, answer.text[slice(*span)] if span else "", span)
        was_addressed = bool(reply.addresses_grader) or addresses_the_grader(answer)
        in_order = tuple(on_points[place] for place in sorted(on_points))
        return cls(model, reply.score, reply.reason.strip()[:_LONGEST_REASON], in_order, was_addressed)

    @property
    def counts(self) -> bool:
        return self.score is not None and not self.was_addressed

    def columns(self) -> dict[str, object]:
        added: dict[str, object] = {"judge_model": self.model, "judge_score": self.score, "judge_reason": self.reason}
        evidence = [point.evidence for point in self.key_points if point.evidence]
        return added | ({"judge_evidence": evidence} if evidence else {})


def _span_of(evidence: str, text: str) -> Span | None:
    """Whatever its spacing, letter case and quotation marks."""
    words = evidence.strip().strip('"“”„').split()
    found = re.search(r"\s+".join(map(re.escape, words)), text, re.IGNORECASE) if words else None
    return found.span() if found else None
