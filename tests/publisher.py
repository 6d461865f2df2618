"""Small real bundles. As a program: publisher.py REGISTRY FOLDER NUMBER [WRITES] publishes and promotes one,
and kills itself before its WRITES-th write."""

import os
import signal
import sys
from itertools import count

import numpy as np

from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import File, Lineage, Manifest, ModelLanguage
from sasgrade_core.measures.tfidf import tfidf_part
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import Registry, now
from sasgrade_core.storage import Location
from sasgrade_core.text.vocabulary import Vocabulary


def bundle(folder, number, date=None):
    """Versions share their terms and settings, and differ in idf."""
    part_folder = Location.of(folder) / f"{number}-{os.getpid()}"
    tfidf_part(Vocabulary.of(["sail", "ship"]), np.array([1, number]), 999).save(part_folder / "tfidf")
    files = {file.relative_to(part_folder): file for file in part_folder.files()}
    listed = {path: File(sha256=file.checksum(), size=file.size()) for path, file in files.items()}
    fields = {"name": "m", "version": f"{number:012x}", "created": now(), "lineage": Lineage(dump_date=date)}
    return Bundle(Manifest(**fields, analyzer=ModelLanguage(), files=listed), files)


def dying(method, writes, limit):
    def wrapped(*arguments, **options):
        if next(writes) == limit:
            os.kill(os.getpid(), signal.SIGKILL)
        return method(*arguments, **options)

    return wrapped


if __name__ == "__main__":
    registry, made, writes = Registry.at(sys.argv[1]), bundle(sys.argv[2], int(sys.argv[3])), count(1)
    for name in ("write", "create", "delete") if sys.argv[4:] else ():
        setattr(Location, name, dying(getattr(Location, name), writes, int(sys.argv[4])))
    registry.publish(made)
    promote(registry, made.manifest)
