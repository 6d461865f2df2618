"""Reads a profile from TOML and ``--set`` overrides."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sasgrade_core.bundles.bundle import MANIFEST
from sasgrade_core.bundles.manifest import NAME
from sasgrade_core.errors import InputError, choices
from sasgrade_core.places import holds_place
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_jobs.config import Profile
from sasgrade_jobs.mlflow_copy.address import SQLITE

BUILT_IN = Path(__file__).parent


def built_in_profiles() -> list[str]:
    return sorted(file.stem for file in BUILT_IN.glob("*.toml"))


def load_profile(name: str, overrides: Sequence[str] = ()) -> Profile:
    """A built-in profile, or the one in a file."""
    file = Location.of(BUILT_IN / f"{name}.toml" if name in built_in_profiles() else name)
    if not file.is_file():
        raise InputError(f"'{name}' is no file and no built-in profile. {choices(name, built_in_profiles())}")
    try:
        settings = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from None
    for override in overrides:
        _apply(settings, override)
    try:
        return Profile.model_validate(settings, context={"base": file.parent})
    except ValidationError as error:
        raise InputError(
            f"Profile {name}: "
            + " ".join(_explain(fault) for fault in error.errors() if fault["type"] != "default_factory_not_called")
        ) from None


def _apply(settings: dict[str, Any], override: str) -> None:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise InputError(f"--set {override} has no value. Write it like lsa.rank=200.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    # Spark's own keys hold dots.
    *parents, last = key.split(".", 2 if key.startswith("spark.conf.") else -1)
    node: Any = settings
    try:
        for parent in parents:
            node = node[int(parent)] if isinstance(node, list) else node.setdefault(parent, {})
        node[last] = _from_here(last, value)
    except (AttributeError, IndexError, TypeError, ValueError):
        raise InputError(f"--set {key}: there is no such section. Number list items from 0: answers.0.path.") from None


def _from_here(key: str, value: Any) -> Any:
    """Paths on the command line start at the working folder, not at the profile."""
    if isinstance(value, dict):
        return {name: _from_here(name, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_from_here(key, item) for item in value]
    if key == "base" and isinstance(value, str) and Path(value, MANIFEST).is_file():
        return Location.of(value).url
    if key == "tracking_uri" and isinstance(value, str) and value.startswith(SQLITE):
        return SQLITE + Location.of(value.removeprefix(SQLITE)).url
    if key in {*_path_keys(Profile), "tracking_uri"} and isinstance(value, str) and os.path.lexists(value):
        return Location.of(value).url
    return value


@cache
def _path_keys(section: type[BaseModel]) -> set[str]:
    """The names of the settings that are places, at any depth."""
    fields = section.model_fields.items()
    inner = (_path_keys(subsection) for _, field in fields for subsection in sections_in(field.annotation))
    return {name for name, field in fields if holds_place(field.rebuild_annotation())}.union(*inner)


def _explain(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"unknown setting '{key}'. {choices(str(error['loc'][-1]), _section(error['loc'][:-1]).model_fields)}"
    if error["type"] == "missing":
        return f"'{key}' is missing. Add it."
    if error["type"] == "string_pattern_mismatch" and NAME in error["msg"]:
        return f"{key} = {error['input']!r}: a name has only ASCII letters, digits, '.', '_' and '-'."
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    if isinstance(error["input"], dict) or not key:
        return f"{key}: {message}.".removeprefix(": ").replace("?.", "?")
    without_password = re.sub(r"(://[^/@:]*):[^/]*@", r"\1:***@", repr(error["input"]))
    return f"{key} = {without_password}: {message[0].lower()}{message[1:]}."


def _section(keys: tuple[int | str, ...]) -> type[BaseModel]:
    section: type[BaseModel] = Profile
    for key in keys:
        if key in section.model_fields:
            section = next(sections_in(section.model_fields[str(key)].annotation), section)
    return section


def sections_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from sections_in(argument)
