"""What a language model is asked about one answer. It is never told a name, an id or the answer's own grade."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from rapidfuzz import fuzz, process

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.identity import wording
from sasgrade_core.errors import InputError
from sasgrade_core.judges.language_model.injection import addresses_the_grader, inert

EXAMPLES = 4
_LONGEST_EXAMPLE = 2000


def usual_template() -> str:
    return (files(__package__) / "prompt.jinja").read_text("utf-8")


@dataclass(frozen=True)
class Request:
    text: str
    question: Question
    max_grade: float
    examples: tuple[tuple[str, float], ...] = ()
    """Other answers to the question, each with the share of the marks that a person gave."""

    def messages(self, template: str) -> list[Any]:
        """The answer is a message of its own, so there is no delimiter that it could close."""
        question, rubric = self.question, self.question.rubric
        examples = ({"answer": inert(text), "score": round(share, 2)} for text, share in self.examples)
        points = [
            {"id": point.id or place, "points": f"{point.points:g}", "wordings": point.wordings}
            for place, point in enumerate(rubric.key_points if rubric else (), 1)
        ]
        try:
            instructions = _compiled(template).render(
                question=question.prompt,
                passage=question.text,
                references=() if rubric and question.references == (rubric.as_reference,) else question.references,
                criteria=question.criteria,
                key_points=points,
                levels=rubric.levels if rubric else (),
                max_grade=f"{self.max_grade:g}",
                examples=[json.dumps(example, ensure_ascii=False) for example in examples],
            )
        except TemplateError as error:
            raise InputError(f"The judge's prompt is faulty: {error}. 'sasgrade prompt' prints a sound one.") from None
        return [{"role": "system", "content": instructions}, {"role": "user", "content": inert(self.text.strip())}]


def requests_about(answers: Sequence[Answer], graded: Sequence[Answer]) -> list[Request]:
    """All are answers to one question. Each is shown the graded ones that are most like it, but for its own words."""
    usable = [answer for answer in graded if 0 < len(answer.text.strip()) <= _LONGEST_EXAMPLE]
    examples = {
        wording(answer).casefold(): (answer.text.strip(), answer.share)
        for answer in sorted(usable, key=lambda answer: (answer.text, answer.share or 0))
        if answer.share is not None and not addresses_the_grader(answer)
    }
    wordings, requests = list(examples), []
    for answer in answers:
        own = wording(answer).casefold()
        nearest = process.extract(own[:_LONGEST_EXAMPLE], wordings, scorer=fuzz.token_sort_ratio, limit=EXAMPLES + 1)
        shown = [examples[text] for text, _, _ in nearest if text != own][:EXAMPLES]
        requests.append(Request(answer.text, answer.question, answer.max_grade, tuple(shown)))
    return requests


@lru_cache(4)
def _compiled(template: str) -> Template:
    return SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True).from_string(template)
