"""What goes into a step's fingerprint: all that shapes its result, and nothing else.

Code counts by its stage's revision. So wording, names, the layout of files and Python's version rebuild nothing.
"""

from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeAlias

from sasgrade_core.grading.weights import shipped
from sasgrade_core.parts.kind import STEMMER, RuleGroup
from sasgrade_core.parts.table import PARTS
from sasgrade_core.records import digest, flattened
from sasgrade_core.text.any_language import LIBRARIES, language_of
from sasgrade_core.text.language import TextRules, languages
from sasgrade_jobs.config import Profile
from sasgrade_jobs.pipeline import Stage

Ingredients: TypeAlias = dict[str, Any]
"""By "KIND NAME", as in "setting lsa.rank", so that a dry run can say which one has changed."""


def library_version(name: str) -> str | None:
    """None on a scheduler that leaves the library to its cluster."""
    try:
        return version(name).partition("+")[0]  # As in 2.13.0+cpu, which is the same release.
    except PackageNotFoundError:
        return None


def libraries_of(stage: Stage, profile: Profile) -> dict[str, str | None]:
    names = stage.libraries
    if STEMMER[0] in names and profile.language not in languages():
        names += LIBRARIES
    if stage.name in PARTS:
        names += PARTS[stage.name].packages(profile.parts[stage.name])
    return {name: library_version(name) for name in names}


def settings_of(stage: Stage, profile: Profile, corpus: str | None, identify: Callable[[str], str]) -> dict[str, Any]:
    """By dotted name. ``identify`` gives what stands for a location: the checksum of its content."""
    sections = profile.model_dump(include=set(stage.uses), context=identify)
    if stage.per_corpus and corpus:
        sections["corpus"] = profile.corpus(corpus).model_dump(context=identify)
    elif stage.section not in (None, "dump"):
        # The dump is known by its checksums and a corpus by its fingerprint, not by where or what they are called.
        sections |= profile.model_dump(include={stage.section}, exclude={stage.section: {"corpus"}}, context=identify)
    settings = {key: value for key, value in flattened(sections).items() if not _is_licence(key)}
    if stage.name == "bundle":  # Only the manifest holds the licences.
        everything = flattened(profile.model_dump(include={"answers", *PARTS}))
        settings |= {key: value for key, value in everything.items() if _is_licence(key)}
    return settings


def sources_of(stage: Stage, profile: Profile, corpus: str | None) -> list[str]:
    """The outside files and folders that the stage's settings name."""
    urls: list[str] = []

    def note(url: str) -> str:
        urls.append(url)
        return url

    settings_of(stage, profile, corpus, note)
    return urls


def _is_licence(key: str) -> bool:
    return key.endswith(".licence")


def rules_of(stage: Stage, rules: TextRules) -> dict[str, str]:
    """A digest of each group of rules that the stage names. Other languages' files play no part."""
    language = language_of(rules.language)
    groups: dict[RuleGroup, Any] = {
        "terms": rules.terms.model_dump(),
        "grammar": rules.grammar.model_dump() | {"max_word_pairs": rules.max_word_pairs},
        "meaning": rules.meaning.model_dump(),
        "values": rules.values.model_dump(),
        "grading": [weights.model_dump() for weights in shipped()],
        "wikipedia": language.model_dump(include={"months", "wikipedia"}),
        "probes": language.probes,
    }
    return {name: digest(groups[name]) for name in stage.rules}
