"""Where a model's copy lies. Reading this needs no MLflow."""

import os
import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, ValidationInfo

from sasgrade_core.errors import InputError
from sasgrade_core.places import resolve_place
from sasgrade_core.records import Record, VersionedRecord

SQLITE = "sqlite:///"
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SERVICE = re.compile(r"databricks(-uc)?$|(?!file:)[a-z][\w+-]+://")


def _resolve_uri(text: str, info: ValidationInfo) -> str:
    """A variable that holds a password stays a variable, because plans and the registry keep this text."""
    uri = os.path.expandvars(text)
    if not info.context or not _SERVICE.match(uri):
        return resolve_place(text, info)
    if urlsplit(uri).password:
        if _VARIABLE.fullmatch(text):
            return text
        raise ValueError("it holds a password, which would be saved. Put the whole URI in a variable, as '${NAME}'")
    if uri.startswith(SQLITE):
        return SQLITE + resolve_place(uri.removeprefix(SQLITE), info)
    return uri


class Mlflow(Record):
    """Where a copy of each version is registered: a server, a database's URI or a folder."""

    tracking_uri: Annotated[str, AfterValidator(_resolve_uri)]

    def uri(self) -> str:
        variable = _VARIABLE.fullmatch(self.tracking_uri)
        if variable is None:
            return self.tracking_uri
        if not os.environ.get(variable[1]):
            raise InputError(f"MLflow's address is in the environment variable {variable[1]}, which is not set.")
        return os.environ[variable[1]]


class StoredMlflow(Mlflow, VersionedRecord):
    """What a build leaves in the registry, for ``promote`` and ``rollback``."""
