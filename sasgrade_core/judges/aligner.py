"""The fragments of an answer that paraphrase a claim (Koleva et al. 2014)."""

from collections.abc import Sequence

from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.features import Evidence, named_features
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.parts import aligner
from sasgrade_core.parts.toolkit import Toolkit


def findings_in(evidence: Sequence[Evidence], settings: AlignerSettings) -> Findings:
    return Findings.of("aligner", details=named_features(evidence, settings))


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    paraphraser = toolkit.get(aligner.PART)
    return findings_in(Evidence.gather(readings, paraphraser), paraphraser.settings)


JUDGE = Judge(name="aligner", examine=_examine, needs=("aligner",), learns_from_grades=True)
