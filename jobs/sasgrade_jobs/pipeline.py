"""The stage table: the one definition of the build, for the CLI, spark-submit and Airflow.

The stages that make a part are declared with that part, in ``sasgrade_core.parts``.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sasgrade_core.parts.kind import SCORING_RULES, STEMMER, TEXT_LIBRARIES, PartKind, Recipe
from sasgrade_core.parts.table import PARTS
from sasgrade_jobs.config import Profile


@dataclass(frozen=True, kw_only=True)
class Stage(Recipe):
    name: str
    section: str | None = None
    """The profile's section that turns the stage on and holds its settings."""
    per_corpus: bool = False
    after: tuple[str, ...] = ()
    """Checks that must pass first. Unlike inputs, they do not shape its result."""
    group: str
    """Of the tasks in Airflow's graph."""
    outside: str = ""
    """Set if its result lies outside the workspace, where others may change it. It says why the stage would run.

    Such a stage's module says whether it is complete.
    """

    @property
    def module(self) -> str:
        return f"sasgrade_jobs.stages.{self.name}"

    def corpora(self, profile: Profile) -> list[str | None]:
        """One item for each time that the stage runs: the corpus that it works on, if any."""
        if self.name == "documents":
            return [name for name in profile.corpora_in_use() if profile.corpus(name).folder]
        if self.name == DATA_GATE:
            return [None] if profile.dump or profile.answers else []
        if self.per_corpus:
            return [*profile.corpora_in_use()]
        if self.section is None:
            return [None]
        section = getattr(profile, self.section)
        return [getattr(section, "corpus", None)] if section else []


DATA_GATE = "data_gate"
_DUMP, _CORPORA, _GRADES, _RELEASE = "read_dump", "select_and_check", "learn_from_grades", "release"
_BEFORE_THE_PARTS = (
    Stage(name="fetch", group=_DUMP, summary="Get the dump and verify its checksums", revision=1, section="dump"),
    Stage(
        name="parse",
        group=_DUMP,
        summary="Turn pages into text",
        revision=3,
        inputs=("fetch",),
        section="dump",
        rules=("wikipedia",),
        libraries=("mwparserfromhell",),
        spark=True,
    ),
    Stage(
        name="terms",
        group=_DUMP,
        summary="Count each article's terms",
        revision=3,
        inputs=("parse",),
        section="dump",
        rules=("terms",),
        libraries=STEMMER,
        spark=True,
    ),
    Stage(
        name="documents",
        group=_CORPORA,
        summary="Read a corpus's folder",
        revision=4,
        section="corpora",
        rules=("terms",),
        libraries=(*STEMMER, "pypdfium2", "mammoth", "python-pptx"),
        spark=True,
        per_corpus=True,
    ),
    Stage(
        name="corpus",
        group=_CORPORA,
        summary="Select a corpus",
        revision=2,
        inputs=("parse", "terms", "documents"),
        section="corpora",
        spark=True,
        per_corpus=True,
    ),
    Stage(
        name=DATA_GATE,
        group=_CORPORA,
        summary="Compare the dump and the answers with the last good ones",
        revision=1,
        inputs=("parse", "terms", "corpus"),
        section="dump",
        uses=("data_gate", "answers"),
        outside="this data has not been compared with the last good",
    ),
    Stage(
        name="tables",
        group=_CORPORA,
        summary="Publish the pages and subsets as tables",
        revision=1,
        inputs=("parse", "corpus"),
        after=(DATA_GATE,),
        section="dump",
        outside="this dump's tables are not published",
    ),
    Stage(
        name="teacher",
        group=_GRADES,
        summary="Let a language model grade the ungraded answers",
        revision=1,
        after=(DATA_GATE,),
        section="teacher",
        uses=("answers",),
        spark=True,
    ),
)
_AFTER_THE_PARTS = (
    Stage(
        name="evaluate",
        group=_RELEASE,
        summary="Score held-out answers",
        revision=4,
        reads_all_parts=True,
        section="evaluate",
        uses=("scoring", "answers"),
        rules=SCORING_RULES,
        libraries=TEXT_LIBRARIES,
    ),
    Stage(
        name="bundle",
        group=_RELEASE,
        summary="Write the manifest",
        revision=2,
        after=(DATA_GATE,),
        inputs=("evaluate",),
        reads_all_parts=True,
        uses=("name", "language", "scoring"),
        rules=(*SCORING_RULES, "probes"),
        libraries=TEXT_LIBRARIES,
    ),
    Stage(
        name="publish",
        group=_RELEASE,
        summary="Store the version as the candidate",
        revision=1,
        inputs=("bundle",),
        outside="this version is not the candidate",
    ),
    Stage(
        name="gate",
        group=_RELEASE,
        summary="Compare it with production",
        revision=2,
        inputs=("publish",),
        section="gate",
        outside="this gate has not compared it with today's production",
    ),
    Stage(
        name="promote",
        group=_RELEASE,
        summary="Move production",
        revision=1,
        inputs=("publish", "gate"),
        section="promote",
        outside="this version is not in production",
    ),
    Stage(
        name="mlflow",
        group=_RELEASE,
        summary="Mirror it into MLflow",
        revision=1,
        inputs=("publish", "promote"),
        section="mlflow",
        outside="aliases are copied on every build",
    ),
)


def _stage_of(kind: PartKind[Any, Any]) -> Stage:
    rests_on_the_dump = any(stage.name in kind.stage.inputs for stage in _BEFORE_THE_PARTS)
    stage = Stage(
        name=kind.name,
        section=kind.name,
        group="build_parts",
        after=(DATA_GATE,) if rests_on_the_dump or kind.learns_from_grades else (),
        **asdict(kind.stage),
    )
    return replace(stage, group=_GRADES, inputs=(*stage.inputs, "teacher")) if kind.learns_from_grades else stage


def _stage_table() -> dict[str, Stage]:
    of_parts = map(_stage_of, PARTS.values())
    stages: dict[str, Stage] = {}
    for stage in (*_BEFORE_THE_PARTS, *of_parts, *_AFTER_THE_PARTS):
        if later := set(stage.inputs) - stages.keys():
            raise ValueError(f"The stage {stage.name} needs {min(later)}. Give it a later position.")
        earlier_parts = [name for name in stages if name in PARTS and stage.reads_all_parts]
        stages[stage.name] = replace(stage, inputs=(*earlier_parts, *stage.inputs))
    return stages


STAGES = _stage_table()
