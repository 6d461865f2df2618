"""Rules beside the fitted model. Real training answers hold too few traps for it to learn these.

A check that overrules the model asks for a review, unless the answer is blank, an excuse or the reference itself.
"""

from typing import NamedTuple

from sasgrade_core.answers.language_check import is_in_another_language
from sasgrade_core.grading import gaming
from sasgrade_core.grading.findings import Findings
from sasgrade_core.grading.parts import annotation
from sasgrade_core.grading.rules import MeaningRules
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.measures.entailment import JudgedClaim
from sasgrade_core.measures.exact.differences import NEGATION, TERM, Mismatch
from sasgrade_core.paraphrase.corpus import Reading

CONTRADICTS = "contradiction"
MAY_CONTRADICT = "may contradict"
UNSUPPORTED = "key missing"
INCOMPLETE = "incomplete"
TOO_LONG = "too long"


class Check(NamedTuple):
    flags: tuple[str, ...] = ()
    floor: float = 0
    ceiling: float = 1
    """The score must lie between these."""

    @property
    def is_certain(self) -> bool:
        return self.floor == self.ceiling

    def bounded(self, score: float) -> float:
        return min(max(score, self.floor), self.ceiling)


def check(toolkit: Toolkit, reading: Reading, rules: MeaningRules) -> Check:
    findings = Findings.of(toolkit, reading)
    if findings.is_same:
        return Check(floor=1)
    meaning = toolkit.analyzer.meaning
    if gaming.is_blank(reading):
        return Check((gaming.BLANK,), ceiling=0)
    if gaming.is_excuse(reading, meaning, rules.longest_excuse):
        return Check((gaming.NO_ATTEMPT,), ceiling=0)
    flags = gaming.flags(reading, meaning, toolkit.rules.grading.gaming)
    if gaming.is_gibberish(reading, toolkit.get(annotation.PART).annotator.is_known):
        return Check((*flags, gaming.GIBBERISH), ceiling=rules.rejected_at_most)
    if reasons := _reasons_to_reject(findings, rules):
        return Check((*flags, *reasons), ceiling=rules.rejected_at_most)
    flags += tuple(dict.fromkeys(mismatch.kind for mismatch in flagged_mismatches(findings, rules)))
    if any(may_be_contradicted(claim, rules) for claim in findings.claims):
        flags += (MAY_CONTRADICT,)
    if not flags:
        flags = _omissions(findings, rules)
    if gaming.is_evasive(reading, meaning, rules.longest_excuse) and (findings.support or 0) < rules.supports:
        flags += (gaming.NO_ATTEMPT,)
    if not flags and (findings.support or 0) >= rules.surely_supports:
        return Check(floor=rules.accepted_at_least)
    return Check(flags)


def with_limits_flagged(checked: Check, reading: Reading) -> Check:
    """Very long texts were compared only in part, and another language is beyond the model."""
    if checked.is_certain:
        return checked
    flags = checked.flags
    if reading.direct().is_too_long:
        flags += (TOO_LONG,)
    if is_in_another_language(reading.answer, reading.text.analyzer.language):
        flags = (*(flag for flag in flags if flag != gaming.GIBBERISH), gaming.OTHER_LANGUAGE)
    return checked._replace(flags=flags)


def _reasons_to_reject(findings: Findings, rules: MeaningRules) -> tuple[str, ...]:
    reasons = [mismatch.kind for mismatch in findings.mismatches if is_decisive(mismatch, findings, rules)]
    if any(is_contradicted(claim, findings, rules) for claim in findings.claims):
        reasons.append(CONTRADICTS)
    if not reasons and _lacks_the_key(findings, rules):
        reasons.append(UNSUPPORTED)
    return tuple(dict.fromkeys(reasons))


def _omissions(findings: Findings, rules: MeaningRules) -> tuple[str, ...]:
    """The inference model cannot vouch for a value, so a missing one is always flagged."""
    compared = findings.compared
    if compared is None:
        return ()
    if compared.lacks_a_value:
        return (UNSUPPORTED,)
    is_unsupported = findings.support is not None and findings.support < rules.supports
    looks_whole = compared.is_a_list or compared.is_nearly_a_copy
    return (INCOMPLETE,) if compared.is_an_excerpt and is_unsupported and looks_whole else ()


def flagged_mismatches(findings: Findings, rules: MeaningRules) -> list[Mismatch]:
    """Another word, or a denial of something else, is no cause for doubt in an answer that supports the reference.

    A bare term gives the inference model little to go on, so there it must be surer.
    """
    is_brief = findings.compared is not None and findings.compared.is_brief
    is_supported = (findings.support or 0) >= (rules.surely_supports if is_brief else rules.supports)
    return [one for one in findings.mismatches if one.is_sure or not (is_supported and one.kind in (TERM, NEGATION))]


def is_decisive(mismatch: Mismatch, findings: Findings, rules: MeaningRules) -> bool:
    if mismatch.is_sure:
        return True
    return findings.support is not None and findings.support < rules.lacks_support and _is_close(findings, rules)


def is_contradicted(claim: JudgedClaim, findings: Findings, rules: MeaningRules) -> bool:
    least = rules.contradicts if _is_close(findings, rules) else rules.surely_contradicts
    return claim.contradiction >= max(least, claim.support)


def may_be_contradicted(claim: JudgedClaim, rules: MeaningRules) -> bool:
    return claim.contradiction >= max(rules.may_contradict, claim.support)


def _is_close(findings: Findings, rules: MeaningRules) -> bool:
    """Both texts are brief, or the answer is nearly a copy. Likeness misleads most there, and inference least."""
    compared = findings.compared
    if compared is None:
        return False
    return compared.is_brief or compared.is_nearly_a_copy


def _lacks_the_key(findings: Findings, rules: MeaningRules) -> bool:
    compared, support = findings.compared, findings.support
    if compared is None or not compared.names_a_term or support is None or support >= rules.lacks_support:
        return False
    return {item.root for item in compared.key}.isdisjoint(item.root for item in compared.answer)
