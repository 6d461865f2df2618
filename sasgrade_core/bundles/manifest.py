"""What a bundle holds, and where it came from."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError

from sasgrade_core.errors import InputError
from sasgrade_core.progress import counting
from sasgrade_core.records import Record
from sasgrade_core.storage import Location

T = TypeVar("T")

FORMAT = 3
NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}"

Name = Annotated[str, Field(pattern=f"^{NAME}$")]
# "part/file". The pattern leaves no way out of the bundle's folder.
FilePath = Annotated[str, Field(pattern=f"^{NAME}/{NAME}$")]


class File(Record):
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    size: int


class Probe(Record):
    """A pair with the scores that it got when the bundle was built."""

    answer: str
    reference: str
    scores: dict[str, float]


class ModelLanguage(Record):
    language: str = "en"


class Scoring(Record):
    """How the measures are applied."""

    demote_question: bool = True


class Lineage(Record):
    profile: dict[str, Any] = Field(default_factory=dict)
    """The resolved profile, with checksums in place of locations."""
    base: str | None = None
    dump_date: str | None = None
    dump_checksums: dict[str, str] = Field(default_factory=dict)
    packages: dict[str, str] = Field(default_factory=dict)
    fingerprints: dict[str, str] = Field(default_factory=dict)
    counts: dict[str, dict[str, int]] = Field(default_factory=dict)
    common_terms: dict[str, str] = Field(default_factory=dict)
    """Of each corpus from the dump, for the next build's data gate."""
    answers: dict[str, int] = Field(default_factory=dict)
    """Likewise, the training answers by scale and by grade."""
    run: str | None = None
    """The run that built it, by the name of its folder in the workspace."""
    built_by: str | None = None


class Manifest(Record):
    format: int = FORMAT
    name: Name
    version: Name
    created: str
    analyzer: ModelLanguage
    scoring: Scoring = Scoring()
    rules: dict[str, Any] | None = None
    """Under "text", how its texts were cut into terms. Format 1 did not record that."""
    files: dict[FilePath, File]
    lineage: Lineage = Lineage()
    metrics: dict[str, dict[str, float | None]] = Field(default_factory=dict)
    usual: dict[str, float] = Field(default_factory=dict)
    """Its scores, reviews, flags and unknown words on the held-out answers, against which a service shows drift."""
    licences: list[str] = Field(default_factory=list)
    probes: list[Probe] = Field(default_factory=list)

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def parts(self) -> list[str]:
        return sorted({path.partition("/")[0] for path in self.files} - {"card"})

    def map_files(self, work: Callable[[str, File], T]) -> dict[str, T]:
        """By path. Files are worked on side by side, the largest first."""
        paths = sorted(self.files, key=lambda path: -self.files[path].size)
        with ThreadPoolExecutor(4) as pool:
            results = zip(paths, pool.map(lambda path: work(path, self.files[path]), paths), strict=True)
            size = sum(file.size for file in self.files.values())
            done = dict(counting(results, size, "bytes", lambda result: self.files[result[0]].size))
        return {path: done[path] for path in self.files}

    @classmethod
    def parse(cls, origin: Location) -> Manifest:
        content = origin.read()
        try:
            fields = json.loads(content)
            if fields["format"] > FORMAT:
                raise InputError(
                    f"{origin} has format {fields['format']}, and this sasgrade reads up to {FORMAT}. Upgrade sasgrade."
                )
            return cls.model_validate(fields)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"{origin} is damaged at '{place}'. Pull the model again.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{origin} is not a manifest. Pull the model again.") from None


def of_part(files: Mapping[str, T], part: str) -> dict[str, T]:
    """From ``part/name`` to ``name``."""
    return {path.removeprefix(f"{part}/"): files[path] for path in files if path.startswith(f"{part}/")}
