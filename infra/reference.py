"""Writes the reference tables of the docs from the code. Usage: python infra/reference.py"""

import ast
import inspect
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from typer.main import get_command

from sasgrade_core.parts.table import PARTS
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_jobs.cli.main import app
from sasgrade_jobs.config import Profile

DOCS = Path(__file__).parent.parent / "docs"
_COMMON = 4
"""An option of so many commands is listed once."""


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headers, ["---"] * len(headers), *rows))


def commands() -> str:
    by_name: dict[str, Any] = get_command(app).commands  # type: ignore[attr-defined]
    users = defaultdict(list)
    for name, command in by_name.items():
        for option in (parameter for parameter in command.params if parameter.param_type_name == "option"):
            users[option.opts[0], option.help or ""].append(name)
    rows = []
    for name, command in by_name.items():
        arguments = [parameter.name.upper() for parameter in command.params if parameter.param_type_name == "argument"]
        own = [f"`{option}`" for (option, _), names in users.items() if name in names and len(names) < _COMMON]
        rows.append([f"`{' '.join([name, *arguments])}`", command.help, " ".join(own)])
    common = [(f"`{option}`", about) for (option, about), names in users.items() if len(names) >= _COMMON]
    return f"{table(('Command', 'Does', 'Its own options'), rows)}\n{table(('Common option', 'Meaning'), common)}"


def settings() -> str:
    sections = {name: model for name, field in Profile.model_fields.items() if (model := _model_in(field.annotation))}
    blocks, listed = ["\n".join(_lines(Profile, set()))], set[tuple[str, str]]()
    for name, model in sections.items():
        about = PARTS[name].card if name in PARTS else model.__doc__ or Profile.model_fields[name].description or ""
        header = {"corpora": "[corpora.NAME]", "answers": "[[answers]]", "evaluate": "[[evaluate]]"}.get(name)
        lines = [] if name == "evaluate" else _lines(model, listed)
        about = _meanings(Profile).get(name, about)
        blocks.append("\n".join([_commented(header or f"[{name}]", about), *lines]))
    return "```ini\n" + "\n\n".join(blocks) + "\n```\n"


def _lines(model: type[BaseModel], listed: set[tuple[str, str]]) -> Iterator[str]:
    """What several sections share is explained in the first."""
    meanings = _meanings(model)
    for name, field in model.model_fields.items():
        if model is not Profile or not _model_in(field.annotation):
            about = meanings.get(name, "")
            yield _commented(f"{name} = {_default(field)}", "" if (name, about) in listed else about)
            listed.add((name, about))


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "(required)"
    default = field.get_default(call_default_factory=True, validated_data={})
    kinds = [field.annotation, *get_args(field.annotation)] if default != {} else []
    others = [value for kind in kinds if get_origin(kind) is Literal for value in get_args(kind) if value != default]
    return " | ".join("(none)" if value is None else json.dumps(value) for value in (default, *others))


def _commented(line: str, about: str) -> str:
    return f"{line:30}  # {about.replace('``', '')}" if about else line


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _meanings(model: type[BaseModel]) -> dict[str, str]:
    """The docstring below each field."""
    meanings = {}
    for kind in reversed(model.__mro__):
        if (
            issubclass(kind, BaseModel)
            and kind.__module__.startswith("sasgrade")
            and kind.__name__ != "_InputsAndParts"
        ):
            definition: Any = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]
            for field, below in pairwise(definition.body):
                if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                    meanings[ast.unparse(field.target)] = ast.literal_eval(below.value)
    return meanings


def flags() -> str:
    return table(("Flag", "Sign"), ((f"`{flag}`", meaning) for flag, meaning in FLAG_MEANINGS.items()))


def filled(page: str) -> str:
    for write in (commands, settings, flags):
        if found := re.search(f"(?s)(?<=<!-- {write.__name__} -->\n).*?(?=<!-- /)", page):
            page = page[: found.start()] + write() + page[found.end() :]
    return page


if __name__ == "__main__":
    for file in DOCS.glob("*.md"):
        file.write_text(filled(file.read_text()))
