"""Settings that name a file, a folder or a pretrained model outside the workspace."""

import os
import re
from collections.abc import Callable
from importlib.util import find_spec
from typing import Annotated, get_args

from pydantic import AfterValidator, PlainSerializer, SerializationInfo, ValidationInfo

from sasgrade_core.records import Record
from sasgrade_core.storage import Location, is_web

_PACKAGE = "package:"


def resolve_place(text: str, info: ValidationInfo) -> str:
    """Fill in ``${VARIABLE}`` and ``package:NAME/FILE``, and start relative paths at the profile."""
    if not info.context:
        return text  # From a plan, and resolved when that was frozen.
    if text.startswith(_PACKAGE):
        package, _, inside = text.removeprefix(_PACKAGE).partition("/")
        spec = find_spec(package)
        if spec is None or spec.origin is None:
            raise ValueError(f"it lies in the package {package}; install sasgrade's 'pipeline' extra")
        return (Location.of(spec.origin).parent / inside).url
    for name in re.findall(r"\$\{(\w+)\}", text):
        if not os.environ.get(name):
            raise ValueError(f"it uses the environment variable {name}, which is not set")
    # A relative path in a variable was typed in a shell, so it starts at the working folder.
    base = None if text.startswith("${") else info.context["base"]
    return Location.of(os.path.expandvars(text), base).url


def _identify(url: str, info: SerializationInfo) -> str:
    identify: Callable[[str], str] | None = info.context
    return url if identify is None else identify(url)


def _identify_unless_on_the_web(url: str, info: SerializationInfo) -> str:
    return "web" if info.context and is_web(url) else _identify(url, info)


Place = Annotated[str, AfterValidator(resolve_place)]
Source = Annotated[Place, PlainSerializer(_identify)]
"""A place whose content shapes a model. Dumped with a function as context, it gives that function's value."""
PinnedSource = Annotated[Place, PlainSerializer(_identify_unless_on_the_web)]
"""A source that another setting pins by its checksum, so a web address is fetched only when its stage runs."""


def holds_place(annotation: object) -> bool:
    return annotation == AfterValidator(resolve_place) or any(map(holds_place, get_args(annotation)))


class HubModel(Record):
    """A pretrained model on Hugging Face, or in a folder. A plan pins ``revision`` to the commit that it names."""

    name: str
    revision: str = "main"
    folder: Source | None = None
    file: str = "onnx/model.onnx"
    """If the model lacks it, its weights are exported. That needs the ``torch`` extra."""
    licence: str = ""
