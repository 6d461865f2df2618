"""Part ``lexicon``: WordNet as arrays."""

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.parts import lexicon
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_core.wordnet import content
from sasgrade_core.wordnet.database import Database, compile_arrays
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.wordnet import read_wordnet
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    settings = task.settings(lexicon.PART)
    files = read_wordnet(settings.wordnet, settings.sha256)
    try:
        database = Database.parse(files)
        arrays = compile_arrays(database, task.analyzer)
    except (KeyError, ValueError, IndexError) as error:
        raise InputError(f"{settings.wordnet} is a damaged WordNet ({error!r}). Get it again.") from None
    if settings.information_content:
        arrays |= content.from_file(database, arrays["classes"], read_text(Location(settings.information_content)))
    else:
        known = Frequencies.load(task.input("corpus") / "frequencies")
        arrays |= content.from_corpus(database, arrays, known.vocabulary, known.occurrences, task.analyzer)
    task.save_part(Part({"normalization": settings.normalization}, arrays))
    return Outcome(counts={"synsets": len(database.synsets), "word forms": len(arrays["forms"])})
