"""Finds a question of one table in another, by its id and its wording."""

import re
from collections import defaultdict
from collections.abc import Iterable

from sasgrade_core.answers.answer import NO_REFERENCE, Question
from sasgrade_core.answers.resaved import key_of, may_be_one

_TELLING_WORDS = 3
"""A shorter text, such as "true", is part of many."""
_EDGES = re.compile(r"^\W+|\W+$")
_RUN_OF_LETTERS = re.compile(r"(?=(\w{5}))")


class Questions:
    def __init__(self, questions: Iterable[Question]) -> None:
        self._all = dict.fromkeys(questions)
        self._by: dict[tuple[str, object], list[Question]] = defaultdict(list)
        for question in self._all:
            for key in ("id", key_of(question.id)), ("prompt", key_of(question.prompt)), ("key", _references(question)):
                self._by[key].append(question)

    def same_as(self, question: Question) -> Question:
        """The one among these, as far as the texts alone can tell, or else the question itself."""
        fitting = self.worded_as(question) or [known for known in self.namesakes(question) if is_like(known, question)]
        return fitting[0] if len(fitting) == 1 else question

    def worded_as(self, question: Question) -> list[Question]:
        """Those with its references and prompt. Under another id, both tables must give the prompt."""
        if question in self._all:
            return [question]
        alike = [known for known in self._by["key", _references(question)] if have_one_prompt(known, question)]
        numbered = [known for known in alike if _have_one_id(known, question)]
        fitting = numbered or [known for known in alike if known.prompt and question.prompt]
        return [known for known in fitting if known.references == question.references] or fitting

    def namesakes(self, question: Question) -> list[Question]:
        """Those that it may be under another wording. Every quiz has a question 1, so that proves nothing."""
        if question.id and (numbered := self._by["id", key_of(question.id)]):
            return numbered
        prompted = self._by["prompt", key_of(question.prompt)] if question.prompt else []
        if question.references == (NO_REFERENCE,) and not question.prompt:
            prompted = list(self._all)
        return [known for known in prompted if _have_one_id(known, question)]


def _have_one_id(first: Question, second: Question) -> bool:
    """Or else one of the tables has none."""
    return not first.id or not second.id or key_of(first.id) == key_of(second.id) or may_be_one(first.id, second.id)


def have_one_prompt(first: Question, second: Question) -> bool:
    """Or else one of the tables has none."""
    return not first.prompt or not second.prompt or may_be_one(first.prompt, second.prompt)


def keeps_its_wording(first: Question, second: Question) -> bool:
    """The prompt or the references have only gained something. A word in another's place may make a new question."""
    shares_one = any(may_be_one(ours, theirs) for ours in first.references for theirs in second.references)
    if not have_one_prompt(first, second):
        return shares_one and is_extended(first.prompt, second.prompt)
    return shares_one or any(is_extended(ours, theirs) for ours in first.references for theirs in second.references)


def is_extended(first: str, second: str) -> bool:
    """One has all the words of the other, in their order."""
    fewer, more = sorted(map(_words, (first, second)), key=len)
    rest = iter(more)
    return len(fewer) >= _TELLING_WORDS and all(word in rest for word in fewer)


def have_anything_in_common(first: Question, second: Question) -> bool:
    """As much as a longer word, anywhere in their texts."""
    ours, theirs = (key_of(" ".join((question.prompt, *question.references))) for question in (first, second))
    return not set(_RUN_OF_LETTERS.findall(ours)).isdisjoint(_RUN_OF_LETTERS.findall(theirs))


def is_like(first: Question, second: Question) -> bool:
    """It keeps its wording, or half the words of its reference under the same prompt, or with none nearly all."""
    fewer, more = sorted((set(_words(" ".join(question.references))) for question in (first, second)), key=len)
    least = 0.5 if first.prompt and second.prompt else 0.8
    is_alike = have_one_prompt(first, second) and len(fewer & more) >= least * len(fewer)
    return is_alike or keeps_its_wording(first, second)


def _references(question: Question) -> frozenset[str]:
    return frozenset(map(key_of, question.references))


def _words(text: str) -> list[str]:
    return [_EDGES.sub("", word) or word for word in key_of(text).split()]
