"""Part ``variants``. Redirects are streamed, and only the few that look like variants are kept."""

from collections.abc import Iterator
from itertools import chain, combinations

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.measures.variants import variant_arrays
from sasgrade_core.parts import lexicon
from sasgrade_core.wordnet.database import Database
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.wordnet import read_wordnet
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    if not task.has("parse") and lexicon.PART.name not in task.profile.parts:
        raise InputError("[variants] needs a [dump] or a [lexicon] to take them from. Add one, or remove it.")
    arrays = variant_arrays(chain(_redirects(task), _synonyms(task)))
    task.save_part(Part({}, arrays))
    return Outcome(counts={"phrases": len(arrays["phrases"]), "pairs": len(arrays["partners"]) // 2})


def _redirects(task: Task) -> Iterator[tuple[str, str]]:
    if task.has("parse"):
        for batch in task.table("parse", "pages").of_kind("redirect").batches("title", "redirect"):
            for title, target in zip(*batch.to_pydict().values(), strict=True):
                yield title, target.partition(" (")[0]


def _synonyms(task: Task) -> Iterator[tuple[str, str]]:
    if lexicon.PART.name in task.profile.parts:
        settings = task.settings(lexicon.PART)
        for synset in Database.parse(read_wordnet(settings.wordnet, settings.sha256)).synsets:
            yield from combinations(synset.lemmas, 2)
