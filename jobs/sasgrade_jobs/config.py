"""The settings of a profile, apart from those that the parts declare. ``docs/profiles.md`` is made from them."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    create_model,
    field_validator,
    model_serializer,
    model_validator,
)

from sasgrade_core.bundles.bundle import MANIFEST
from sasgrade_core.bundles.manifest import Manifest, Name, Scoring
from sasgrade_core.errors import InputError, choices
from sasgrade_core.evaluation.gate_limits import GateLimits
from sasgrade_core.parts.table import PARTS
from sasgrade_core.places import Place, Source, resolve_place
from sasgrade_core.records import Count, Positive, Record
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import checked_encoding
from sasgrade_core.text.any_language import language_of
from sasgrade_core.text.language import ENGLISH
from sasgrade_jobs.mlflow_copy.address import Mlflow

Word = Annotated[str, Field(pattern=r"\S")]


class Dump(Record):
    """Either ``files``, or a ``wiki`` on a ``mirror``."""

    files: list[Place] = Field(default_factory=list)
    mirror: Place | None = None
    wiki: str | None = Field(None, pattern=r"^[a-z0-9_]+$")
    date: str = Field("latest", pattern=r"^(latest|\d{8})$")
    layout: Literal["any", "dated", "exports"] = "any"
    contact: str = ""
    """Your address, which Wikimedia wants with each request. ``SASGRADE_CONTACT`` will do too."""

    @field_validator("date", mode="before")
    @classmethod
    def _digits(cls, value: object) -> str:
        return str(value).replace("-", "")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if not self.files and not (self.mirror and self.wiki):
            raise ValueError("give either files, or mirror and wiki")
        return self


class Corpus(Record):
    """A course, keywords, categories and titles each add articles; a sample is drawn from those, or from all."""

    course: Source | None = None
    """A table of questions and references, which chooses the articles that are most about them."""
    keywords: list[Word] = Field(default_factory=list)
    min_hits: Positive = 1
    """How often the keywords must occur, as whole words in any case."""
    categories: list[Word] = Field(default_factory=list)
    depth: int = Field(2, ge=0, le=20)
    """Of subcategories."""
    titles: list[Word] = Field(default_factory=list)
    titles_file: Source | None = None
    share: float | None = Field(None, gt=0, le=1)
    size: Positive | None = None
    """How many articles a course keeps, by default 3,000. Without a course, the size of a sample."""
    seed: Count = 0
    folder: Source | None = None
    """Your own documents. A section with nothing else needs no dump."""

    @property
    def selects(self) -> bool:
        return any((self.course, self.keywords, self.categories, self.titles, self.titles_file, self.share, self.size))

    @property
    def uses_dump(self) -> bool:
        """A folder and nothing else is a corpus by itself."""
        return self.selects or not self.folder

    @property
    def is_whole_dump(self) -> bool:
        return not self.selects and not self.folder

    @model_validator(mode="after")
    def _one_sample(self) -> Self:
        if self.share and self.size:
            raise ValueError("give share or size, not both")
        return self


def _known_encoding(name: str) -> str:
    try:
        return checked_encoding(name)
    except InputError as error:
        raise ValueError(str(error)) from None


class AnswerSet(Record):
    """Graded answers, in a file, a folder or at a web address."""

    path: Source
    assignments: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = Field(default_factory=list)
    columns: dict[str, str] = Field(default_factory=dict)
    """The file's own headers, as ``--column`` names them."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    links: Source | None = None
    """Gold sentence links, as in CREG."""
    rubric: Source | None = None
    """The model keeps it, with what it learns from these grades."""
    licence: str = ""


def _address(url: str) -> str:
    from sasgrade_core.judges.language_model.server import check_address

    try:
        check_address(os.path.expandvars(url))
    except InputError as error:
        raise ValueError(str(error)) from None
    return os.path.expandvars(url)


class Teacher(Record):
    """A language model that grades the ungraded rows of ``[[answers]]``."""

    url: Annotated[str, AfterValidator(_address)]
    model: Word
    prompt: Source | None = None
    requests_per_minute: float = Field(600, gt=0)
    """For all executors together, retries included."""
    concurrency: Positive = 4
    timeout: float = Field(120, gt=0)
    budget: Count = 20_000
    """A build that would send more answers sends none."""

    @model_serializer(mode="wrap")
    def _what_shapes_a_model(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """A fingerprint and a manifest are dumped with a context. They hold no address, and nothing of the pace."""
        return {key: value for key, value in dump(self).items() if key in ("model", "prompt") or not info.context}


class Gate(GateLimits):
    """Held-out answers on which a new version must not do worse than production."""

    answers: list[AnswerSet] = Field(min_length=1)


class DataGate(Record):
    """How far a new dump, or changed answers, may differ from the last good ones."""

    enabled: bool = True
    max_change: float = Field(0.2, ge=0)
    """Relative: in articles' text and links, a subset's size, and the rows, questions and grades of the answers."""
    max_share_change: float = Field(0.05, ge=0)
    """Absolute: in the shares of articles with stray markup, of redirects and of oversized pages."""
    min_overlap: float = Field(0.7, ge=0, le=1)
    """Of a corpus's 500 commonest terms, and of the two spreads of grades."""


class Spark(Record):
    """How the work is run. None of this changes a model."""

    driver_memory: str = Field("3g", pattern=r"^\d+[mMgG]$")
    partitions: Positive | None = None
    """By default one for each core."""
    split_bytes: Positive | None = None
    """Dump files are cut into such pieces, by default of 1 to 8 MB."""
    conf: dict[str, str | int | float | bool] = Field(default_factory=dict)
    """Any Spark properties."""
    environment: Place | None = None
    """An archive of a Python environment, for executors that lack the dependencies."""

    def named_master(self) -> str:
        """By the profile, or else by the environment. Empty if neither names one."""
        return self.properties().get("spark.master") or os.environ.get("SPARK_REMOTE", "")

    def properties(self) -> dict[str, str]:
        defaults = {"spark.driver.memory": self.driver_memory}
        if self.environment:
            defaults |= {
                "spark.archives": f"{self.environment}#environment",
                "spark.pyspark.python": "./environment/bin/python",
            }
            defaults["spark.pyspark.driver.python"] = sys.executable
        return defaults | {
            key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in self.conf.items()
        }


def _resolve_base(text: str, info: ValidationInfo) -> str:
    """A reference to the registry stays as it is, and the folder of a pulled model starts at the profile."""
    place = resolve_place(text, info)
    if "/" in text:
        return place
    manifest = Location(place) / MANIFEST
    if info.context and manifest.is_file() and Manifest.parse(manifest).name != text:
        return place
    return os.path.expandvars(text)


class _Inputs(Record):
    name: Name
    language: str = ENGLISH
    """An ISO 639-1 code."""
    seed: Count = 0
    promote: bool = False
    """Move ``production``, as ``--promote`` does."""
    base: Annotated[str, AfterValidator(_resolve_base)] | None = None
    """A model whose corpus models, lexicon, variants and networks are reused."""
    dump: Dump | None = None
    corpora: dict[Name, Corpus] = Field(default_factory=dict)
    answers: list[AnswerSet] = Field(default_factory=list)
    teacher: Teacher | None = None


if TYPE_CHECKING:
    _InputsAndParts = _Inputs
else:
    _SECTIONS = {name: (kind.settings | None, None) for name, kind in PARTS.items()}
    _InputsAndParts = create_model("_InputsAndParts", __base__=_Inputs, **_SECTIONS)


class Profile(_InputsAndParts):
    """Beside these fields it has an optional section for each kind of part."""

    data_gate: DataGate = DataGate()
    gate: Gate | None = None
    evaluate: list[AnswerSet] = Field(default_factory=lambda given: given["gate"].answers if given.get("gate") else [])
    """Held-out answers for the card's figures, by default the gate's. They have the keys of ``answers``."""
    mlflow: Mlflow | None = None
    scoring: Scoring = Scoring()
    spark: Spark = Spark()

    @property
    def subsets(self) -> list[str]:
        """The corpora in use that select some of the dump's articles."""
        return [name for name in self.corpora_in_use() if self.corpus(name).selects]

    @property
    def parts(self) -> dict[str, Any]:
        """The settings of each part that the profile builds."""
        return {name: getattr(self, name) for name in PARTS if getattr(self, name) is not None}

    def corpus(self, name: str) -> Corpus:
        """``all`` needs no section of its own."""
        return self.corpora.get(name, Corpus())

    def corpus_of_parts(self) -> dict[str, str]:
        return {name: settings.corpus for name, settings in self.parts.items() if getattr(settings, "corpus", None)}

    def corpora_in_use(self) -> list[str]:
        return sorted(set(self.corpus_of_parts().values()))

    @field_validator("language", mode="before")
    @classmethod
    def _known_language(cls, value: object) -> str:
        try:
            return language_of(str(value).lower()).code
        except InputError as error:
            raise ValueError(str(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _with_implied_parts(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = dict(given)
        if str(given.get("language", ENGLISH)).lower() != ENGLISH:
            for name, kind in PARTS.items():
                section = given.get(name)
                if kind.multilingual and isinstance(section, dict) and not section.keys() & {"name", "folder"}:
                    given[name] = {"name": kind.multilingual, **section}
        # With both networks, a model needs no grades to have a grader.
        if not given.get("answers") and all(given.get(part) is not None for part in ("encoder", "entailment")):
            given.setdefault("grader", {})
        if given.get("teacher") is not None:
            given.setdefault("grader", {})
        for name, kind in reversed(PARTS.items()):
            if given.get(name) is not None:
                given = {implied: {} for implied in kind.implies} | given
        return given

    @model_validator(mode="after")
    def _corpora_exist(self) -> Self:
        known = {"all", *self.corpora}
        for name, corpus in self.corpus_of_parts().items():
            if corpus not in known:
                raise ValueError(f"{name}.corpus is '{corpus}'. {choices(corpus, known)}")
            if self.dump is None and self.corpus(corpus).uses_dump:
                raise ValueError(f"[{name}] needs a [dump] to take its corpus from")
        return self

    @model_validator(mode="after")
    def _parts_can_be_built(self) -> Self:
        kinds = [PARTS[name] for name in self.parts]
        if self.teacher and not self.answers:
            raise ValueError("[teacher] needs [[answers]] to grade")
        for kind in reversed(kinds):
            if kind.languages and self.language not in kind.languages:
                served = " and ".join(language_of(code).name for code in kind.languages)
                raise ValueError(f"[{kind.name}] is for {served}; remove it from a profile in another language")
            if kind.learns_from_grades and not kind.has_a_start and not self.answers:
                raise ValueError(f"[{kind.name}] needs [[answers]] to learn from")
        if not any(kind.measures and (self.answers or self.base or not kind.learns_from_grades) for kind in kinds):
            sections = ", ".join(f"[{name}]" for name, kind in PARTS.items() if kind.measures)
            raise ValueError(f"there is nothing to build; add one of {sections}")
        return self
