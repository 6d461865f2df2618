"""Why an answer got its score, as places in the texts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.grading.alternatives import with_alternatives
from sasgrade_core.judges import exact
from sasgrade_core.judges.entailment import CONTRADICTS
from sasgrade_core.measures.entailment import JudgedSentence
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.paraphrase.paraphraser import Comparison
from sasgrade_core.parts import aligner, annotation, entailment, esa
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.text.annotated import Text
from sasgrade_core.workloads import CHARACTERS_AT_ONCE, batches

Span = tuple[int, int]
SUPPORTED, PARTLY, MISSING = "supported", "partly supported", "missing"
_WEAKEST_LINK = 0.25
_ANSWERS_AT_ONCE = 256


@dataclass(frozen=True)
class Paraphrase:
    """A part of the reference, and the part of the answer that says it."""

    reference: Span
    answer: Span
    conflict: str
    """"negation" or "antonym" if the two differ by one."""


@dataclass(frozen=True)
class Claim:
    """A sentence of the reference, and what the inference model makes of the answer."""

    text: str
    verdict: str
    """"supported", "partly supported", "missing", "perhaps contradicted" or "contradicted"."""
    evidence: str
    """The passage of the answer that supports or contradicts it."""


@dataclass(frozen=True)
class Difference:
    """A value or term of the reference, and what the answer has in its place."""

    kind: str
    """One of the flags, such as "value differs"."""
    reference: Span
    answer: Span


@dataclass(frozen=True)
class Explanation:
    """Spans are (start, end) in characters."""

    reference: str
    """The nearest of the references."""
    covered: tuple[Span, ...]
    """Of the reference."""
    missed: tuple[Span, ...]
    """Of the reference. Words that the question gives are never missed."""
    unsupported: tuple[Span, ...]
    """Of the answer: in neither the references, the question nor the reading text."""
    fragments: tuple[Paraphrase, ...]
    concepts: tuple[str, ...]
    """The Wikipedia articles that the answer is most about, by ESA."""
    claims: tuple[Claim, ...] = ()
    """Empty for a model without the part ``entailment``."""
    differences: tuple[Difference, ...] = ()


class Outcome(NamedTuple):
    """Of an answer's grade, what its explanation must agree with."""

    share: float
    flags: Collection[str]


def explain(toolkit: Toolkit, answers: Sequence[Answer], outcomes: Sequence[Outcome] | None) -> list[Explanation]:
    """With each answer's outcome, it names only the doubts that the grade has weighed, and never speaks against it."""
    explanations: list[Explanation] = []
    answers = [replace(answer, question=with_alternatives(answer.question)) for answer in answers]
    for batch in batches(answers, lambda answer: len(answer.text), CHARACTERS_AT_ONCE, _ANSWERS_AT_ONCE):
        readings, inference = toolkit.get(annotation.PART).read(batch), toolkit.find(entailment.PART)
        aligned = toolkit.get(aligner.PART).compare([reading.direct() for reading in readings])
        compared = exact.JUDGE.examine(toolkit, readings)
        judged = inference.judge(list(map(pair_of, readings))) if inference else [[] for _ in readings]
        for row, reading in enumerate(readings):
            words, outcome = _of_words(toolkit, reading, aligned[row]), outcomes and outcomes[len(explanations)]
            if compared.values["exact"][row] and (not outcome or outcome.share > CORRECT_ABOVE):
                explanations.append(_as_the_same(words, reading))
                continue
            differences = tuple(
                Difference(remark.flag, remark.in_claim, remark.in_answer)
                for remark in compared.remarks[row]
                if remark.in_claim and remark.in_answer and (not outcome or remark.flag in outcome.flags)
            )
            # A value that surely differs outweighs the inference model, which often overlooks that.
            is_refuted = bool(compared.values["exact_contradicted"][row]) and len(judged[row]) == 1
            is_denied = not outcome or CONTRADICTS in outcome.flags
            claims = [_claim(sentence, reading, is_refuted, is_denied) for sentence in judged[row]]
            if claims and outcome:
                claims = _agreeing(claims, judged[row], reading, outcome.share)
            if claims and all(claim.verdict == SUPPORTED for claim in claims):
                fragments = tuple(fragment for fragment in words.fragments if not fragment.conflict)
                words = replace(words, missed=(), fragments=fragments)
            explanations.append(replace(words, claims=tuple(claims), differences=differences))
    return explanations


def _agreeing(claims: list[Claim], judged: Sequence[JudgedSentence], reading: Reading, share: float) -> list[Claim]:
    """The grade has heard all the judges, so where the inference model alone says otherwise, it gives way.

    A rejected answer supports at most half of the sentences, and an accepted one at least a part of half of them.
    """
    best_first = sorted(range(len(claims)), key=lambda at: (claims[at].verdict != SUPPORTED, -judged[at].earned))
    for rank, at in enumerate(best_first):
        claim, evidence = claims[at], reading.text.clean[slice(*judged[at].answer)]
        if share <= CORRECT_ABOVE and claim.verdict == SUPPORTED and rank >= len(claims) // 2:
            claims[at] = Claim(claim.text, PARTLY, evidence) if share else Claim(claim.text, MISSING, "")
        elif share > CORRECT_ABOVE and claim.verdict not in (SUPPORTED, PARTLY) and rank < len(claims) / 2:
            claims[at] = Claim(claim.text, SUPPORTED if share == len(claims) == 1 else PARTLY, evidence)
    return claims


def _of_words(toolkit: Toolkit, reading: Reading, compared: Comparison) -> Explanation:
    reference, answer, paraphraser = reading.reference, reading.text, toolkit.get(aligner.PART)
    links = [link for sentence in compared.sentences for link in sentence.links if link.source_score >= _WEAKEST_LINK]
    covered = {link.source for link in links} | {
        at for at in reference.content if reference.tokens[at].stem in answer.stems
    }
    supporting = frozenset().union(*(text.stems for text in (*reading.references, reading.question, reading.passage)))
    linked, given = {link.target for link in links}, reading.given
    fragments = (
        Paraphrase(
            reference.characters(fragment.source),
            answer.characters(fragment.target),
            paraphraser.conflict(compared, fragment),
        )
        for fragment in compared.fragments(paraphraser.settings)
        if any(link.source_score >= _WEAKEST_LINK for link in fragment.links)
    )
    return Explanation(
        reference.source,
        _spans(reference, covered.__contains__),
        _spans(reference, lambda at: at not in covered and reference.tokens[at].stem not in given),
        _spans(answer, lambda at: at not in linked and answer.tokens[at].stem not in supporting),
        tuple(fragments),
        tuple(toolkit.get(esa.PART).concepts(answer.clean, 3) if toolkit.has(esa.PART) else ()),
    )


def _as_the_same(words: Explanation, reading: Reading) -> Explanation:
    """Where the meaning is settled, single words that differ would only mislead."""
    claim, whole = Claim(reading.reference.clean, SUPPORTED, reading.text.clean), ((0, len(words.reference)),)
    return replace(words, covered=whole, missed=(), unsupported=(), fragments=(), claims=(claim,))


def _claim(judged: JudgedSentence, reading: Reading, is_refuted: bool, is_denied: bool) -> Claim:
    """The inference model has no label for half an answer, so the sentence's words help to tell that from none."""
    text, evidence = reading.reference.clean[slice(*judged.reference)], reading.text.clean[slice(*judged.answer)]
    terms = reading.text.analyzer.terms
    claimed = set(terms(text)) - set(terms(reading.question.clean))
    repeated = len(claimed.intersection(terms(evidence))) / max(len(claimed), 1)
    if is_refuted or (is_denied and judged.contradiction > max(judged.support, 0.5)):
        return Claim(
            text, "contradicted" if is_refuted or judged.contradiction > 0.99 else "perhaps contradicted", evidence
        )
    if judged.earned >= 0.5:
        return Claim(text, SUPPORTED, evidence)
    is_partly_there = (repeated >= 0.5 and judged.contradiction < 0.5) or (repeated > 0 and judged.earned >= 0.1)
    return Claim(text, PARTLY, evidence) if is_partly_there else Claim(text, MISSING, "")


def _spans(text: Text, holds: Callable[[int], bool]) -> tuple[Span, ...]:
    """Runs of content words for which this holds, with the small words between them."""
    runs = (list(run) for held, run in groupby(text.content, holds) if held)
    return tuple(text.characters(range(run[0], run[-1] + 1)) for run in runs)
