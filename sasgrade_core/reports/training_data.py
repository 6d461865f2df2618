"""What a manifest tells of the data that its model learnt from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from sasgrade_core.bundles.manifest import Manifest


@dataclass(frozen=True)
class TrainingData:
    grades: int | None
    """That its grader was trained on. 0 for the shipped weights, and None if the manifest does not say."""
    teacher: str
    """The language model that gave some of those grades, if any."""
    taught: Mapping[str, int]
    """The counts of that stage."""
    has_answers: bool | None
    """Whether it was given learners' answers, graded or not. None if the manifest does not say."""
    unlicensed_sets: int
    """Sets of training answers that state no licence."""
    has_wikipedia: bool
    dump_date: str | None
    folders: list[str]
    """The corpora that hold texts of the builder's own."""
    networks: list[str]
    base: str | None

    @classmethod
    def of(cls, manifest: Manifest) -> TrainingData:
        lineage, profile = manifest.lineage, manifest.lineage.profile
        sets = profile.get("answers")
        return cls(
            grades=lineage.counts.get("grader", {}).get("grades"),
            teacher=profile.get("teacher", {}).get("model", ""),
            taught=lineage.counts.get("teacher", {}),
            has_answers=None if sets is None else bool(sets),
            unlicensed_sets=sum(not answer_set.get("licence") for answer_set in sets or ()),
            has_wikipedia=any(licence.startswith("Wikipedia") for licence in manifest.licences),
            dump_date=lineage.dump_date,
            folders=[name for name, corpus in profile.get("corpora", {}).items() if corpus.get("folder")],
            networks=[
                profile.get(part, {}).get("name") or f"the {part} network"
                for part in ("encoder", "entailment")
                if part in manifest.parts
            ],
            base=lineage.base,
        )
