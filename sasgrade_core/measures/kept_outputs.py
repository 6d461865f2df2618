"""What a slow network has said before, kept on this machine between runs. It holds digests, and no text."""

import hashlib
import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from threading import Lock

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.errors import InputError
from sasgrade_core.measures.networks import Tokens

_VARIABLE = "SASGRADE_KEPT_INFERENCES"
_MOST_BY_DEFAULT = 2_000_000


class KeptOutputs:
    """It only saves time. So where the file cannot be used, as on a read-only disk, every output is computed."""

    def __init__(self, folder: Path | None, network: bytes) -> None:
        """``network`` is a digest of all that shapes an output, beside the input."""
        self._network, self._most, self._lock = network, _most_kept(), Lock()
        self._database: sqlite3.Connection | None = None
        if folder and self._most:
            with suppress(OSError, sqlite3.Error):
                self._database = _opened(folder / "inferences.sqlite")

    def find(self, text: Tokens) -> Array | None:
        if self._database is None:
            return None
        with self._lock, suppress(sqlite3.Error):
            if kept := self._database.execute("SELECT output FROM outputs WHERE key = ?", [self._key(text)]).fetchone():
                return np.frombuffer(kept[0], np.float64)
        return None

    def keep(self, text: Tokens, output: Array) -> None:
        if self._database is None:
            return
        row = self._key(text), output.astype(np.float64).tobytes()
        with self._lock, suppress(sqlite3.Error), self._database as transaction:
            transaction.execute("INSERT OR IGNORE INTO outputs VALUES (?, ?)", row)
            transaction.execute("DELETE FROM outputs WHERE rowid <= (SELECT max(rowid) FROM outputs) - ?", [self._most])

    def _key(self, text: Tokens) -> bytes:
        return hashlib.sha256(self._network + np.array(text, np.int64).tobytes()).digest()[:16]


def _most_kept() -> int:
    most = os.environ.get(_VARIABLE) or str(_MOST_BY_DEFAULT)
    if not most.isdecimal():
        raise InputError(f"{_VARIABLE} is '{most}'. Give a whole number, or 0 to keep none.")
    return int(most)


def _opened(file: Path) -> sqlite3.Connection:
    file.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(file, timeout=1, check_same_thread=False)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, output BLOB)")
    return database
