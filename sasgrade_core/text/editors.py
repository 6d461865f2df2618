"""Text as equation editors and keyboards leave it, turned into what the learner meant to write.

Tags and entities stay as they are: only an importer knows whether a cell is HTML.
"""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from sasgrade_core.text.latex import as_plain_text

_LONGEST_FORMULA = 400
_FORMULA = rf".{{1,{_LONGEST_FORMULA}}}?"

_NOTATION = re.compile(
    rf"\[LaTeX: (?P<canvas>{_FORMULA})\] ?\((?:https?:|/)[^\s)]*+\)"
    rf"|(?:\\\(|\\\[|\$\$)(?P<latex>{_FORMULA})(?:\\\)|\\\]|\$\$)"
    rf"|\$(?P<dollars>(?=[^$\n]{{0,80}}[\\^_=])[^\s$][^$\n]{{0,{_LONGEST_FORMULA}}}(?<=\S))\$(?!\w)"
    r"|(?P<command>\\(?:[dt]?frac|sqrt)\{\S{1,80}\})"
    r"|(?P<superscript>[⁰¹²³⁴-⁹⁺⁻ⁿ]+)"
    r"|(?P<other>[^\x00-\x7f])",
    re.IGNORECASE,
)
_PLAIN_SIGNS = str.maketrans({"−": "-", "‐": "-", "⁄": "/", "∕": "/", "’": "'"})
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th")


def trimmed(cell: str) -> str:
    """Without white space at its ends. Lines of code stay indented against the first as they were."""
    return (textwrap.dedent(cell.replace("\r\n", "\n")) if cell[:1].isspace() else cell).strip()


def tidied(text: str) -> tuple[str, Sequence[int]]:
    """The text without LaTeX, and full-width or invisible characters.

    With it come the places in ``text`` of each of its characters, and of its end.
    """
    pieces: list[str] = []
    places: list[int] = []
    done = 0
    for match in _NOTATION.finditer(text):
        meaning = _meaning(match)
        if meaning != match[0]:
            pieces += [text[done : match.start()], meaning]
            places += [*range(done, match.start()), *[match.start()] * len(meaning)]
            done = match.end()
    if not done:
        return text, range(len(text) + 1)
    return "".join([*pieces, text[done:]]), [*places, *range(done, len(text) + 1)]


def _meaning(match: re.Match[str]) -> str:
    kind = match.lastgroup or ""
    if kind == "superscript":
        return as_power(match[kind])
    return _plain_characters(match[kind] if kind == "other" else as_plain_text(match[kind]))


def as_power(raised: str) -> str:
    """Raised characters, as they are typed on one line."""
    raised = _plain_characters(raised)
    if not raised or _ORDINAL_ENDING.fullmatch(raised):
        return raised
    return f"^{raised}" if re.fullmatch(r"-?\w+|\w*[-+]", raised) else f"^({raised})"


def _plain_characters(text: str) -> str:
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    plain = unicodedata.normalize("NFKC", visible).translate(_PLAIN_SIGNS)
    # The space keeps 1½ from becoming 11/2.
    return f" {plain}" if len(visible) == 1 and "⁄" in unicodedata.normalize("NFKC", visible)[1:] else plain
