"""Part ``annotation``: the settings of preprocessing, with the spaCy model and thesaurus if there are any."""

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.paraphrase.relations import thesaurus_arrays
from sasgrade_core.parts import annotation
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_core.text import spacy_model
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    settings = task.settings(annotation.PART)
    recorded = settings.model_dump(include={"repair_spelling", "replace_entities"}) | {"tagger": "HanTa", "spacy": None}
    arrays: dict[str, Array] = {}
    if name := settings.spacy_folder or settings.spacy:
        recorded["spacy"], arrays = spacy_model.pack(name, task.profile.language)
    if settings.thesaurus:
        arrays |= thesaurus_arrays(read_text(Location(settings.thesaurus)))
        if not len(arrays["thesaurus"]):
            raise InputError(f"{settings.thesaurus} holds no synonyms. Put a set on each line, split by semicolons.")
    task.save_part(Part(recorded, arrays))
    return Outcome(counts={"thesaurus words": len(arrays["thesaurus"])} if settings.thesaurus else {})
