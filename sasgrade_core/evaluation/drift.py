"""Figures that need no grades. The build takes them on held-out answers, and the service on what it is sent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import PERSON, Result
from sasgrade_core.parts import annotation
from sasgrade_core.text import spelling
from sasgrade_core.text.analyzer import WORD
from sasgrade_core.text.folding import fold


@dataclass
class Tally:
    scores: list[float] = field(default_factory=list)
    for_review: int = 0
    flags: Counter[str] = field(default_factory=Counter)
    words: int = 0
    unknown_words: int = 0
    """Those that neither the model, the dictionary, the question nor its references have."""

    @classmethod
    def of(cls, model: Model, answers: Sequence[Answer], results: Sequence[Result]) -> Tally:
        """Of what the model itself scored in its usual way: not by another measure, and not by a person."""
        tally, is_known, words_of_question = cls(), cache(_knowledge(model)), cache(_teachers_words)
        for answer, result in zip(answers, results, strict=True):
            if result.measure != model.default_measure or result.mode == PERSON:
                continue
            words, given = _words(model.analyzer.plain(answer.text)), words_of_question(answer.question)
            tally.scores.append(result.score)
            tally.for_review += bool(result.needs_review)
            tally.flags.update(result.flags)
            tally.words += len(words)
            tally.unknown_words += sum(word not in given and not is_known(word) for word in words)
        return tally

    def shares(self) -> dict[str, float]:
        answers = len(self.scores) or 1
        return {
            "mean_score": sum(self.scores) / answers,
            "review_share": self.for_review / answers,
            "unknown_word_share": self.unknown_words / (self.words or 1),
            **{f"flag:{flag}": count / answers for flag, count in sorted(self.flags.items())},
        }


def _words(text: str) -> list[str]:
    return [word for word in WORD.findall(fold(text)) if word.isalpha()]


def _teachers_words(question: Question) -> set[str]:
    return set(_words(" ".join([question.prompt, *question.references])))


def _knowledge(model: Model) -> Callable[[str], bool]:
    if annotating := model.toolkit.find(annotation.PART):
        return annotating.annotator.is_known
    language = model.analyzer.grammar.dictionary
    return spelling.dictionary(language).__contains__ if language else lambda _: True
