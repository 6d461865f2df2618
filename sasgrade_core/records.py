"""The base of everything that is read from a profile or kept as JSON."""

import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location


class Record(BaseModel):
    """Immutable, and strict about keys that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    @classmethod
    def parse(cls, file: Location) -> Self:
        try:
            return cls.model_validate_json(file.read())
        except ValidationError:
            raise InputError(f"{file} is damaged, or written by a newer sasgrade. Upgrade, or restore it.") from None

    def to_json(self) -> bytes:
        return self.model_dump_json(indent=1).encode()


class _Format(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: int = 1


class VersionedRecord(Record):
    """One that other releases will open. Without ``format``, it is of format 1, as 0.1 and 0.2 wrote it.

    A record that gains a key, or changes the meaning of a key, declares ``format`` again with a higher default.
    """

    format: int = 1

    @classmethod
    def parse(cls, file: Location) -> Self:
        return cls.from_json(file.read(), file)

    @classmethod
    def from_json(cls, content: bytes, origin: Location) -> Self:
        try:
            stated, newest = _Format.model_validate_json(content).format, cls.model_fields["format"].default
            if stated > newest:
                raise InputError(
                    f"{origin} has format {stated}, and this sasgrade reads up to {newest}. Upgrade sasgrade."
                )
            return cls.model_validate_json(content)
        except ValidationError:
            raise InputError(f"{origin} is damaged. Restore it.") from None


Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(ge=1)]


def digest(value: object) -> str:
    """SHA-256 of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def flattened(value: Any, prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        return {prefix: value}
    flat: dict[str, Any] = {}
    for key, item in value.items():
        flat |= flattened(item, f"{prefix}.{key}" if prefix else str(key))
    return flat
