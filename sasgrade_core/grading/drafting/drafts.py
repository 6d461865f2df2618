"""A first rubric for a teacher to edit, from a reference or from a marking scheme in prose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sasgrade_core.answers.formats.scheme_table import ExamTask
from sasgrade_core.answers.rubric import MAX_WORDING_CHARACTERS, KeyPoint, Level, Rubric, name_key
from sasgrade_core.errors import InputError
from sasgrade_core.grading.drafting.schemes import SchemeItem, items_of, without_bullet
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.sentences import split_sentences

_ASIDE = re.compile(r"\([^()]*\)|.*:|\W*")
"""A remark in brackets, the opening of a list, or no word at all."""
_MOST_POINTS = 12
_LONGEST_ENTRY = 3
_LEAST_ENTRIES = 3
_SHORTEST_STATEMENT = 3
"""In content words. An item of a scheme that adds fewer to the question only names a topic."""


class Draft(NamedTuple):
    rubric: Rubric
    advice: str = ""
    """What the teacher should look at."""


def draft(task: ExamTask, analyzer: Analyzer) -> Draft:
    items = items_of(task.scheme, analyzer)
    parts = [item for item in items if item.points and not item.repeats]
    repeated = next((item for item in items if item.repeats), None)
    total = task.max_grade or (repeated.repeats * repeated.points if repeated else None)
    worths = [item.points for item in parts]
    if len(parts) > 1 and total and max(worths) == total and len(set(worths)) == len(worths):
        return Draft(_of_levels(parts, analyzer), "Its scheme is read as levels, of which an answer reaches one.")
    if parts and (not repeated or not task.reference or np.isclose(sum(worths), total or 0)):
        return _of_items(task, parts, [item for item in items if not item.points], analyzer)
    if len(items) > 1 and not repeated:
        return Draft(_sharing([item.text for item in items], total), "Its scheme gives no points, so all count alike.")
    advice = "Its scheme does not say what each part must hold, so the key points are the reference's sentences."
    return Draft(_sharing(statements_of(task.reference or task.scheme, analyzer), total), advice if task.scheme else "")


def statements_of(reference: str, analyzer: Analyzer) -> list[str]:
    """Its sentences and the clauses between semicolons or, if it is only a list, its entries."""
    lines = "\n".join(map(without_bullet, re.sub(r";\s", "\n", _by_case(reference)).splitlines()))
    spans = split_sentences(lines, analyzer)
    statements = [lines[tokens[0][0] : tokens[-1][1]] for tokens in spans]
    statements = [statement for statement in statements if not _ASIDE.fullmatch(statement)] or statements
    if len(statements) == 1:
        joiners = "|".join(map(re.escape, sorted(analyzer.values.joiners))) or ","
        entries = [entry.strip(" .") for entry in re.split(rf",\s|\b(?:{joiners})\b", statements[0])]
        entries = [entry for entry in entries if entry]
        if len(entries) >= _LEAST_ENTRIES and all(len(entry.split()) <= _LONGEST_ENTRY for entry in entries):
            return entries
    if len(statements) <= _MOST_POINTS:
        return statements
    return [" ".join(run) for run in np.array_split(np.array(statements), _MOST_POINTS)]


def _by_case(reference: str) -> str:
    """A text that keeps starting again with its first two words goes through cases. Each gets a line."""
    opening = " ".join(reference.split()[:2])
    is_of_cases = opening[:1].isupper() and reference.count(opening) >= _LEAST_ENTRIES
    return reference.replace(opening, f"\n{opening}") if is_of_cases else reference


def _sharing(statements: Sequence[str], total: float | None) -> Rubric:
    """Equal shares of the total. The last takes what rounding leaves."""
    statements = list({name_key(statement): statement[:MAX_WORDING_CHARACTERS] for statement in statements}.values())
    if not statements:
        raise InputError("It has neither a reference nor a marking scheme. Give one of the two.")
    worths = [round(total / len(statements), 2) if total else 1.0] * len(statements)
    if total:
        worths[-1] = round(total - sum(worths[:-1]), 6)
    points = (
        KeyPoint((text,), worth, _id(place)) for place, (text, worth) in enumerate(zip(statements, worths, strict=True))
    )
    return Rubric(tuple(points), max_grade=total)


def _id(place: int) -> str:
    return f"p{place + 1}"


def _of_levels(items: Sequence[SchemeItem], analyzer: Analyzer) -> Rubric:
    lowest = Level(0, language_or_english(analyzer.language).schemes.no_level)
    return Rubric(levels=(lowest, *(Level(item.points, item.text) for item in items if item.points > 0)))


def _of_items(task: ExamTask, items: Sequence[SchemeItem], unused: Sequence[SchemeItem], analyzer: Analyzer) -> Draft:
    """An item that only names a topic is worded as the sentence of the reference that shares most with it."""
    free, asked = statements_of(task.reference, analyzer), set(analyzer.terms(task.prompt))
    points: dict[str, KeyPoint] = {}
    topics = []
    for place, item in enumerate(items):
        wording, terms = item.text, set(analyzer.terms(item.text))
        shared = [len(terms & set(analyzer.terms(statement))) for statement in free]
        if len(terms - asked) < _SHORTEST_STATEMENT and not item.is_quoted and task.prompt and any(shared):
            wording = free.pop(shared.index(max(shared)))
            topics.append(_id(place))
        duplicate = points.get(name_key(wording))
        worth = item.points + (duplicate.points if duplicate else 0)
        points[name_key(wording)] = KeyPoint((wording[:MAX_WORDING_CHARACTERS],), worth, _id(place))
    advice = [f"The scheme only names the topic of {', '.join(topics)}, so the reference words them."] if topics else []
    advice += [f"This has no points, and is left out: '{item.text[:60]}'." for item in unused]
    return Draft(Rubric(tuple(points.values()), max_grade=task.max_grade), " ".join(advice))
