"""Keeps ``gc`` from removing what a publish or promotion is about to rely on, without a lock.

Each side first writes down the files and versions that it means to touch, and then reads what the
other side has written. So at least one of them sees the other: ``gc`` spares what is claimed, and a
claim waits for a sweep that may have missed it. Notes expire, in case their writer was killed.
"""

from __future__ import annotations

import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.records import VersionedRecord
from sasgrade_core.storage import Location

CLAIM_SECONDS = 24 * 3600
SWEEP_SECONDS = 600


class Note(VersionedRecord):
    keys: list[str]
    expires: float


@contextmanager
def noted(folder: Location, keys: Iterable[str], seconds: float) -> Iterator[None]:
    file = folder / f"{uuid.uuid4().hex}.json"
    file.write(Note(keys=sorted(keys), expires=time.time() + seconds).to_json())
    try:
        yield
    finally:
        with suppress(PassingFault):  # The work inside is done, and the note expires.
            file.delete()


def noted_keys(folder: Location) -> set[str]:
    keys: set[str] = set()
    for file in folder.files(".json"):
        try:
            content = file.read()
        except InputError:  # Its writer has just finished.
            continue
        note = Note.from_json(content, file)  # One that cannot be understood may claim anything, so it stops the work.
        if note.expires > time.time():
            keys.update(note.keys)
        else:
            with suppress(InputError):
                file.delete()
    return keys


@contextmanager
def claimed(root: Location, keys: set[str]) -> Iterator[None]:
    """Inside, whichever of these exists will go on existing."""
    with noted(root / "claims", keys, CLAIM_SECONDS):
        while keys & noted_keys(root / "sweeps"):
            time.sleep(0.2)
        yield
