"""The grades that a person has given. Nothing changes here before it is saved."""

from collections.abc import Callable, Mapping
from threading import Event, Lock

from sasgrade_core.errors import InputError
from sasgrade_core.review.given import Given

Entries = Mapping[int, Given | None]
"""By row of the answers. None stands for no grade."""


class Outdated(InputError):
    """The change was meant for grades that have since been changed, as in a second tab."""


class Ledger:
    def __init__(self, given: Mapping[int, Given], save: Callable[[Mapping[int, Given]], None]) -> None:
        self.given = given
        """Each change makes a new mapping, so that other threads can read one without a lock."""
        self.has_changed = Event()
        self._save, self._lock = save, Lock()
        self._changes: list[tuple[Entries, Entries]] = []

    def change(self, before: Entries, after: Entries) -> int:
        """Returns the number by which it can be undone."""
        with self._lock:
            if any(self.given.get(row) != expected for row, expected in before.items()):
                raise Outdated("That grade has been changed in another tab.")
            changed = {row: given for row, given in {**self.given, **after}.items() if given is not None}
            self._save(changed)
            self.given = changed
            self._changes.append((before, after))
            self.has_changed.set()
            return len(self._changes) - 1

    def undo(self, number: int) -> list[int]:
        """Returns the rows that it concerned."""
        if not 0 <= number < len(self._changes):
            raise InputError("There is no such change to undo.")
        before, after = self._changes[number]
        self.change(after, before)
        return sorted(before)
