"""Why an answer got its score, as places in the texts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sasgrade_core.grading import checks
from sasgrade_core.grading.findings import Findings
from sasgrade_core.grading.parts import aligner, esa
from sasgrade_core.grading.rules import MeaningRules
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.measures.entailment import JudgedClaim
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.paraphraser import Comparison
from sasgrade_core.text.annotated import Text

Span = tuple[int, int]
_WEAKEST_LINK = 0.25
_HALF_OF_A_CLAIM = 0.5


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


def explain(toolkit: Toolkit, readings: Sequence[Reading]) -> list[Explanation]:
    compared = toolkit.get(aligner.PART).compare([reading.direct() for reading in readings])
    return [explain_aligned(toolkit, *both) for both in zip(readings, compared, strict=True)]


def explain_aligned(toolkit: Toolkit, reading: Reading, compared: Comparison) -> Explanation:
    reference, answer, paraphraser = reading.reference, reading.text, toolkit.get(aligner.PART)
    links = [link for sentence in compared.sentences for link in sentence.links if link.source_score >= _WEAKEST_LINK]
    covered = {link.source for link in links} | {
        at for at in reference.content if reference.tokens[at].stem in answer.stems
    }
    supporting = frozenset().union(*(text.stems for text in (*reading.references, reading.question, reading.passage)))
    linked, given = {link.target for link in links}, reading.given
    fragments = (
        Paraphrase(reference.characters(one.source), answer.characters(one.target), paraphraser.conflict(compared, one))
        for one in compared.fragments(paraphraser.settings)
        if any(link.source_score >= _WEAKEST_LINK for link in one.links)
    )
    words = Explanation(
        reference.source,
        _spans(reference, covered.__contains__),
        _spans(reference, lambda at: at not in covered and reference.tokens[at].stem not in given),
        _spans(answer, lambda at: at not in linked and answer.tokens[at].stem not in supporting),
        tuple(fragments),
        tuple(toolkit.get(esa.PART).concepts(answer.clean, 3) if toolkit.has(esa.PART) else ()),
    )
    rules = toolkit.rules.grading.meaning
    return _with_findings(words, reading, toolkit, rules) if rules else words


def _with_findings(words: Explanation, reading: Reading, toolkit: Toolkit, rules: MeaningRules) -> Explanation:
    """Where the meaning is settled, single words that differ would only mislead."""
    findings = Findings.of(toolkit, reading)
    if findings.is_same:
        claim = Claim(reading.reference.clean, "supported", reading.text.clean)
        whole = ((0, len(words.reference)),)
        return replace(words, covered=whole, missed=(), unsupported=(), fragments=(), claims=(claim,))
    mismatches = checks.flagged_mismatches(findings, rules)
    is_refuted = any(checks.is_decisive(mismatch, findings, rules) for mismatch in mismatches)
    claims = []
    for judged in findings.claims:
        text, evidence = reading.reference.clean[slice(*judged.reference)], reading.text.clean[slice(*judged.answer)]
        # A value that surely differs outweighs the inference model, which often overlooks that.
        if checks.is_contradicted(judged, findings, rules) or (is_refuted and len(findings.claims) == 1):
            verdict = "contradicted"
        else:
            verdict = _verdict(judged, _share_repeated(text, evidence, reading, toolkit), rules)
        claims.append(Claim(text, verdict, "" if verdict == "missing" else evidence))
    differences = tuple(Difference(one.kind, one.reference, one.answer) for one in mismatches)
    if claims and all(claim.verdict == "supported" for claim in claims):
        words = replace(words, missed=(), fragments=tuple(one for one in words.fragments if not one.conflict))
    return replace(words, claims=tuple(claims), differences=differences)


def _verdict(judged: JudgedClaim, share_repeated: float, rules: MeaningRules) -> str:
    """The model has no label for half an answer, so the claim's words help to tell that from none."""
    if checks.may_be_contradicted(judged, rules):
        return "perhaps contradicted"
    if judged.support >= rules.supports:
        return "supported"
    has_half = share_repeated >= _HALF_OF_A_CLAIM and judged.contradiction < rules.contradicts
    has_a_hint = share_repeated > 0 and judged.support >= rules.lacks_support
    return "partly supported" if has_half or has_a_hint else "missing"


def _share_repeated(claim: str, evidence: str, reading: Reading, toolkit: Toolkit) -> float:
    """Of the terms that a claim adds to the question."""
    terms = toolkit.analyzer.terms
    claimed = set(terms(claim)) - set(terms(reading.question.clean))
    return len(claimed.intersection(terms(evidence))) / max(len(claimed), 1)


def _spans(text: Text, holds: Callable[[int], bool]) -> tuple[Span, ...]:
    """Runs of content words for which this holds, with the small words between them."""
    runs = (list(run) for held, run in groupby(text.content, holds) if held)
    return tuple(text.characters(range(run[0], run[-1] + 1)) for run in runs)
