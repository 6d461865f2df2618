"""What the exact comparison finds, for the estimate to weigh."""

from collections.abc import Sequence

from sasgrade_core.judges.exact.comparison import Compared
from sasgrade_core.judges.exact.differences import OPTIONS, TERM, Mismatch, mismatches
from sasgrade_core.judges.exact.items import item_reader
from sasgrade_core.judges.exact.sameness import is_same
from sasgrade_core.judges.protocol import Findings, Judge, Remark, remarked
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts import annotation, variants
from sasgrade_core.parts.toolkit import Toolkit

INCOMPLETE = "incomplete"
NEGATED = "reference negated"
_FINDINGS = ("exact", "exact_contradicted", "differs", "reworded", "hedged", "negated", "excerpt", "close")
"""``close`` says that both texts are brief, or the answer nearly a copy. Inference is most to be trusted there."""


def compare(toolkit: Toolkit, answer: str, reference: str, question: str) -> Compared | None:
    return Compared.of(answer, reference, question, item_reader(toolkit.analyzer), toolkit.find(variants.PART))


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    remarks = [_remarks(toolkit, reading) for reading in readings]
    flagged = [tuple(remark for remark in made if remark.flag) for made in remarks]
    return Findings.of("exact", details=remarked(_FINDINGS, remarks), remarks=flagged)


def _remarks(toolkit: Toolkit, reading: Reading) -> list[Remark]:
    """An answer may be the same as any wording of the claim. Its differences are from the nearest."""
    nearest, *others = [
        compare(toolkit, reading.text.source, wording.source, reading.question.source) for wording in reading.references
    ]
    if any(compared and is_same(compared) for compared in (nearest, *others)):
        return [Remark("exact", "")]
    remarks = [Remark("negated", NEGATED)] if _negates_the_reference(reading) else []
    if nearest is None or not nearest.answer:
        return remarks
    differences = mismatches(nearest, toolkit.get(annotation.PART).annotator.is_known)
    if sum(wording.stems <= reading.text.stems for wording in reading.references if wording.stems) > 1:
        differences = [found for found in differences if found.kind != OPTIONS]  # To name two right ones is no hedge.
    remarks += [Remark(_finding_of(found), found.kind, found.reference, found.answer) for found in differences]
    if nearest.is_brief or nearest.is_nearly_a_copy:
        remarks.append(Remark("close", ""))
    if nearest.is_an_excerpt and (nearest.is_a_list or nearest.is_nearly_a_copy) and not differences:
        remarks.append(Remark("excerpt", INCOMPLETE))
    return remarks


def _finding_of(mismatch: Mismatch) -> str:
    if mismatch.kind == OPTIONS:
        return "hedged"
    if mismatch.is_sure:
        return "exact_contradicted"
    return "reworded" if mismatch.kind == TERM else "differs"


def _negates_the_reference(reading: Reading) -> bool:
    """It has most of the reference and not much else, with another number of negations."""
    answer, reference = reading.text, reading.reference
    shared = len(answer.stems & reference.stems)
    is_a_copy = shared > 0 and shared >= 0.7 * len(reference.stems) and shared >= 0.5 * len(answer.stems)
    return is_a_copy and answer.negators != reference.negators


JUDGE = Judge(name="exact", examine=_examine)
