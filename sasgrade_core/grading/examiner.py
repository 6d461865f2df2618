"""Puts claims and answers before the judges. This is the slow step. It rests on no grade, so it can be kept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from sasgrade_core.answers.answer import Answer, characters_in
from sasgrade_core.grading.claims import KeyPoints, Scheme
from sasgrade_core.grading.passages import PassageFinder
from sasgrade_core.grading.weights import PARTIAL_CREDIT, shipped_for
from sasgrade_core.judges.panel import READINGS_AT_ONCE, examine, judges_of
from sasgrade_core.judges.protocol import Findings, Judge, Remark, columns
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts import annotation, entailment
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.workloads import CHARACTERS_AT_ONCE, batches

CERTAIN = "certain"
"""The finding that holds a claim's credit where that is beyond doubt, and else NaN."""
EVIDENCE = "evidence"
"""The remark that says where a key point's passage is, and the view that says what it is about."""
_OF_THE_WHOLE_ANSWER = ("attempt", "words", "encoder")
_SURELY_WRONG, _SURELY_RIGHT = -9, 4
"""In log-odds. Likeness alone reaches neither, so an answer that only looks right is still read for contradictions."""
_KEPT_BYTES = 64 << 20
_BYTES_PER_ROW, _BYTES_PER_CHARACTER = 10_000, 16
"""Roughly: its dense vectors, and its text with the sparse ones."""


class _Examined(NamedTuple):
    texts: list[str]
    findings: Findings
    """With a row for each claim in the first text, then for each in the second, and so on."""
    size: int = 0

    def of(self, texts: Sequence[str]) -> Findings:
        claims, place = len(self.findings) // len(self.texts), {text: at for at, text in enumerate(self.texts)}
        return self.findings[[place[text] * claims + claim for text in texts for claim in range(claims)]]


class Examiner:
    """Examines equal answers once. It keeps what it found in graded ones, as they come again with each call."""

    def __init__(self, toolkit: Toolkit, of_key_points: Collection[str]) -> None:
        self._toolkit, self._lock = toolkit, Lock()
        self._judges = judges_of(toolkit)
        self._judges_of_key_points = [judge for judge in self._judges if judge.name in of_key_points]
        self._is_bounded = True
        self._kept: MutableMapping[Scheme, _Examined] = LRUCache(_KEPT_BYTES, lambda examined: examined.size)
        self._finder = lru_cache(4)(partial(PassageFinder, toolkit))

    def keep_all(self, kept: dict[Scheme, _Examined] | None = None) -> None:
        """So that the same answers can be graded again and again with new grades."""
        if self._is_bounded:
            self._kept, self._is_bounded = {} if kept is None else kept, False

    def findings(self, classes: Mapping[Scheme, Sequence[Answer]]) -> dict[Scheme, Findings]:
        """Each has a row for each claim in the first answer, then for each in the second, and so on."""
        with self._lock:
            pieces = {scheme: [self._kept[scheme]] if scheme in self._kept else [] for scheme in classes}
        kept = {scheme: dict.fromkeys(pieces[scheme][0].texts if pieces[scheme] else ()) for scheme in classes}
        new = []
        for scheme, answers in classes.items():
            known = kept[scheme]
            new += [(scheme, text) for text in dict.fromkeys(answer.text for answer in answers) if text not in known]
        for scheme, examined in self._examined(new):
            pieces[scheme].append(examined)

        found = {}
        for scheme, answers in classes.items():
            texts = [text for piece in pieces[scheme] for text in piece.texts]
            examined = _Examined(texts, Findings.joined([piece.findings for piece in pieces[scheme]]))
            found[scheme] = examined.of([answer.text for answer in answers])
            self._keep(scheme, examined, [*kept[scheme], *(answer.text for answer in answers if answer.is_graded)])
        return found

    def _keep(self, scheme: Scheme, examined: _Examined, graded: list[str]) -> None:
        if self._is_bounded:
            texts = list(dict.fromkeys(graded))
            characters = characters_in(scheme.question) + sum(map(len, texts))
            size = _BYTES_PER_ROW * len(texts) * len(scheme.claims) + _BYTES_PER_CHARACTER * characters
            if not texts or size > _KEPT_BYTES:
                return
            examined = _Examined(texts, examined.of(texts), size)
        with self._lock:
            self._kept[scheme] = examined

    def _examined(self, new: Sequence[tuple[Scheme, str]]) -> Iterator[tuple[Scheme, _Examined]]:
        for has_key_points, judge_all in ((False, self._against_claims), (True, self._against_key_points)):
            for batch in _few_at_a_time([pair for pair in new if isinstance(pair[0], KeyPoints) == has_key_points]):
                findings, texts, start = judge_all(batch), defaultdict(list), 0
                for scheme, text in batch:
                    texts[scheme].append(text)
                for scheme, of_scheme in texts.items():
                    rows = start + np.arange(len(of_scheme) * len(scheme.claims))
                    start += len(rows)
                    yield scheme, _Examined(of_scheme, findings[rows])

    def _against_claims(self, batch: Sequence[tuple[Scheme, str]]) -> Findings:
        cases = _cases(batch)
        certain = Findings.of(CERTAIN, stated=np.array(list(map(certain_credit, cases))))
        return self._judged(partial(quick_judges_first, self._toolkit, self._judges), cases) | certain

    def _against_key_points(self, batch: Sequence[tuple[Scheme, str]]) -> Findings:
        """The judges read each point's passage. Whether it is an attempt, and like which others, is about all of it."""
        answers = [_with_all_wordings(scheme, text) for scheme, text in batch]
        readings = self._toolkit.get(annotation.PART).read(answers)
        judges = self._judges_of_key_points
        of_whole = examine(self._toolkit, [judge for judge in judges if judge.name in _OF_THE_WHOLE_ANSWER], readings)
        found = [self._finder(scheme).find(reading.text) for (scheme, _), reading in zip(batch, readings, strict=True)]
        evidence = [of_point for of_answer in found for of_point in of_answer]
        others = [judge for judge in judges if judge.name != "attempt"]
        of_passages = self._judged(partial(examine, self._toolkit, others), [point.to_judge for point in evidence])
        details = columns([point.details for point in evidence])
        located = Findings.of(
            CERTAIN,
            stated=np.where(details["repeat"], 0, list(map(certain_credit, _cases(batch)))),
            details=details,
            remarks=[(Remark(EVIDENCE, "", in_answer=point.span),) for point in evidence],
            views={EVIDENCE: np.array([point.vector for point in evidence])},
        )
        by_point = np.arange(len(batch)).repeat(list(map(len, found)))
        return of_whole[by_point] | replace(of_passages, views={}) | located

    def _judged(self, judge_all: Callable[[list[Reading]], Findings], cases: Sequence[Answer]) -> Findings:
        read = self._toolkit.get(annotation.PART).read
        few = batches(cases, lambda case: len(case.text), CHARACTERS_AT_ONCE, READINGS_AT_ONCE)
        return Findings.joined([judge_all(read(batch)) for batch in few])


def quick_judges_first(toolkit: Toolkit, judges: Sequence[Judge], readings: Sequence[Reading]) -> Findings:
    """In place of an answer that is surely right or wrong, the inference model reads the claim or a blank."""
    if not toolkit.has(entailment.PART):
        return examine(toolkit, judges, readings)
    quick = [judge for judge in judges if not judge.is_slow]
    found, weights = examine(toolkit, quick, readings), shipped_for([judge.name for judge in quick])
    values = found.values | {PARTIAL_CREDIT: np.zeros(len(found))}
    log_odds = weights.alone.log_odds(values) + weights.checks.log_odds(values)
    blank, to_read = toolkit.get(annotation.PART).annotator.annotate_cached(""), list(readings)
    for row in np.flatnonzero((log_odds < _SURELY_WRONG) | (log_odds > _SURELY_RIGHT)).tolist():
        to_read[row] = replace(readings[row], transcripts=[readings[row].reference if log_odds[row] > 0 else blank])
    return found | examine(toolkit, [judge for judge in judges if judge.is_slow], to_read)


def by_claim(findings: Findings, scheme: Scheme) -> list[Findings]:
    """For each of its claims, a row for each answer."""
    return [findings[np.arange(claim, len(findings), len(scheme.claims))] for claim in range(len(scheme.claims))]


def _cases(batch: Sequence[tuple[Scheme, str]]) -> list[Answer]:
    return [Answer(*case) for scheme, text in batch for case in zip(scheme.texts(text), scheme.claims, strict=True)]


def certain_credit(case: Answer) -> float:
    """Only an empty answer, and one that is the claim to the letter."""
    text = case.text.strip()
    if text in map(str.strip, case.question.references):
        return 1
    return np.nan if any(character.isprintable() and not character.isspace() for character in text) else 0


def _with_all_wordings(scheme: Scheme, text: str) -> Answer:
    """Its spelling is repaired from these."""
    wordings = [wording for claim in scheme.claims for wording in claim.references]
    return Answer(text, replace(scheme.question, references=(*scheme.question.references, *wordings), rubric=None))


def _few_at_a_time(pairs: Sequence[tuple[Scheme, str]]) -> Iterator[list[tuple[Scheme, str]]]:
    """Batches whose annotated texts fit in memory. A question's own texts are held only once."""
    previous = None

    def characters(pair: tuple[Scheme, str]) -> int:
        nonlocal previous
        asked, is_new = pair[0].question, pair[0] is not previous
        previous = pair[0]
        return len(pair[1]) + is_new * sum(map(len, (*asked.references, asked.prompt, asked.text)))

    return batches(pairs, characters, CHARACTERS_AT_ONCE, READINGS_AT_ONCE)
