"""Finds the examples in a page of the docs."""

import re
import shlex
from dataclasses import dataclass

_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", ">", ">>", "<"}


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    code: str
    file_name: str
    """The last one that the paragraph before it names."""


def blocks_in(page):
    for fence in _FENCE.finditer(page):
        before = page[: fence.start()]
        indent, language, code = fence.groups()
        names = re.findall(rf"`(\S+\.{ {'python': 'py'}.get(language, language) })`", before.rstrip().split("\n\n")[-1])
        code = re.sub(f"(?m)^{indent}", "", code)
        yield Block(before.count("\n") + 1, language, code, names[-1] if names else "")


def commands_in(script):
    """The words of each call of sasgrade or curl, also within a loop or a pipe."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;<>")
        lexer.whitespace_split = True
        words = []
        for word in (*lexer, ";"):
            if word not in _SHELL_OPERATORS:
                words += [word] if words or not re.fullmatch(r"\$|do|then|\w+=.*", word) else []
                continue
            if words[:1] in (["sasgrade"], ["curl"]):
                yield words
            words = []


def commands_in_prose(page):
    return [shlex.split(span) for span in re.findall(r"`(sasgrade [^`]+)`", _FENCE.sub("", page))]
