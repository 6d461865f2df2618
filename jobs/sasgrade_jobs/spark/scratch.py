"""Values that a stage's tasks hand to each other through the workspace. They go when the stage ends."""

import pickle
import uuid
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.storage import Location

T = TypeVar("T")


@dataclass(frozen=True)
class Stored(Generic[T]):
    """It is small, so it can go wherever the value would be too large."""

    file: Location

    def get(self) -> T:
        value: T = pickle.loads(self.file.read())
        return value


def store(folder: Location, value: T) -> Stored[T]:
    file = folder / uuid.uuid4().hex
    file.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    return Stored(file)


@dataclass(frozen=True)
class StoredMatrix:
    """Of float32. It is read straight into NumPy's own memory, whose large pages make scattered reads quicker."""

    file: Location
    columns: int

    def get(self) -> Array:
        with self.file.on_disk() as path:
            return np.fromfile(path, np.float32).reshape(-1, self.columns)


def store_matrix(folder: Location, matrix: Array) -> StoredMatrix:
    file = folder / uuid.uuid4().hex
    file.write(matrix.astype(np.float32, copy=False).tobytes())
    return StoredMatrix(file, matrix.shape[1])
