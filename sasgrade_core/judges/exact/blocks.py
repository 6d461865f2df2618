"""The blocks of code that takes several lines. How wide an indent is, and whether it is a tab, says nothing."""

import ast
import re
import textwrap
import warnings
from enum import Enum, auto

_LINE_OF_CODE = re.compile(r"=|\w[(\[]|[{};:]\s*$|^[\s-]*\w+: \S+\s*$")
_END_OF_A_CLAUSE = re.compile(r"[.,!?](?!\S)")
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\\n])*+\1|#.*""")


class Syntax(Enum):
    PYTHON = auto()
    BRACES = auto()
    INDENTED = auto()
    """Such as YAML or pseudocode, where an indent may or may not be meant."""


def syntax_of(text: str) -> Syntax | None:
    """None for prose, and for code without blocks."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < 2:
        return None
    if _is_python_with_blocks(text):
        return Syntax.PYTHON
    has_few_signs = 2 * sum(bool(_LINE_OF_CODE.search(line)) for line in lines) < len(lines)
    if has_few_signs and _END_OF_A_CLAUSE.search(text):
        return None
    if any(line.rstrip().endswith("{") for line in lines):
        return Syntax.BRACES
    return Syntax.INDENTED if any(depths(text, Syntax.INDENTED)) else None


def _is_python_with_blocks(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return any(hasattr(statement, "body") for statement in ast.parse(textwrap.dedent(text)).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def depths(text: str, syntax: Syntax) -> list[int]:
    """For each character, the number of blocks that it lies in."""
    code = _STRING_OR_COMMENT.sub(lambda match: " " * len(match[0]), text)
    found: list[int] = []
    if syntax is Syntax.BRACES:
        depth = 0
        for character in code:
            depth += (character == "{") - (character == "}")
            found.append(depth)
        return found
    indents: list[int] = []
    brackets, is_continued = 0, False
    for line, typed in zip(code.split("\n"), text.split("\n"), strict=True):
        if line.strip() and not brackets and not is_continued:
            indent = len(typed[: len(typed) - len(typed.lstrip())].expandtabs(4))
            indents = [*(outer for outer in indents if outer < indent), indent]
        depth = max(len(indents) - 1, 0)
        opens_a_block = False  # As in "if done: return".
        for character in f"{line}\n":
            found.append(depth + opens_a_block)
            brackets = max(brackets + (character in "([{") - (character in ")]}"), 0)
            opens_a_block |= syntax is Syntax.PYTHON and character == ":" and not brackets
        is_continued = line.rstrip().endswith("\\")
    return found
