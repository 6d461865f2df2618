"""Finds template calls, and replaces each with the words that it prints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import mwparserfromhell

from sasgrade_jobs.wikipedia.markup.arguments import Arguments
from sasgrade_jobs.wikipedia.markup.holes import LOST, MUTE
from sasgrade_jobs.wikipedia.markup.links import Links
from sasgrade_jobs.wikipedia.markup.scanning import paragraph_end
from sasgrade_jobs.wikipedia.markup.template_table import silent, template_table
from sasgrade_jobs.wikipedia.site import Site

# Two searches for a fixed string are several times faster than one for either.
_BRACES = (re.compile(r"\{\{"), re.compile(r"\}\}"))
_PARAMETER = re.compile(r"\{\{\{(?<!\{\{\{\{)[^{}|]*+\|?([^{}]*+)\}\}\}")
_NAME = re.compile(r"\s*+(?:(?i:(?:safe)?subst|template|vorlage):)?([^|:{}]{0,120}+)")
_KEY = re.compile(r"([^=\[{<]*+)=")
_WITH_A_COMPARISON = ("#expr", "#ifexpr")
"""An equals sign in their first argument does not name it."""
# MediaWiki itself stops at 100. Real prose nests five deep.
_MAX_DEPTH = 12
# mwparserfromhell backtracks, so it is given only calls with a bounded number of brackets.
_MAX_PARSED_BRACKETS = 24
_LESS_THAN = "\ufdd0"  # A noncharacter, set aside by Unicode for such use.


@dataclass
class Templates:
    """Expands one page's templates, and notes what they say about it."""

    site: Site
    title: str = ""
    unhandled: list[str] = field(default_factory=list)
    """Calls inside a line of text that the table does not know."""
    is_disambiguation: bool = False
    has_left_holes: bool = False

    def __post_init__(self) -> None:
        self.table = template_table(self.site.language)

    def expand(self, text: str, depth: int = 0) -> str:
        if "{{" not in text:
            return text.replace("}}", "")
        text = _PARAMETER.sub(r"\1", text)
        pieces = []
        position = 0
        for start, end in _outermost(text):
            if end is None and start >= position:
                pieces.append(text[position:start])
                position = paragraph_end(text, start)
            elif end is not None and end > position:
                if start >= position:
                    inline = text[start - 1 : start] not in "\n}" and text[end : end + 1] not in "\n{"
                    pieces += [text[position:start], self._call(text[start + 2 : end - 2], depth, inline)]
                position = end
        pieces.append(text[position:])
        return "".join(pieces).replace("}}", "")

    def _call(self, body: str, depth: int, inline: bool) -> str:
        head = _NAME.match(body)
        assert head is not None
        name, render, is_disambiguation = self.table.look_up(head[1])
        if render is None:
            if is_disambiguation:
                self.is_disambiguation = True
            elif inline and name[:1].isalnum():
                self.unhandled.append(name)
                self.has_left_holes = True
                return MUTE
            return ""
        if render is silent or depth == _MAX_DEPTH:
            return ""
        # A parser function's first argument follows a colon, a template's a bar.
        given = body[head.end() + 1 :]
        if name in _WITH_A_COMPARISON:
            condition, bar, branches = self.expand(given, depth + 1).partition("|")
            given = f"1={condition}{bar}{branches and '2=' + branches.replace('|', '|3=', 1)}"
        values = self._arguments(given, depth + 1)
        printed = render(Arguments.of(name, values, self.site, self.title))
        self.has_left_holes |= LOST in printed or MUTE in printed
        return printed

    def _arguments(self, text: str, depth: int) -> Iterator[tuple[str | None, str]]:
        """Each argument's name, if it has one, and its expanded value."""
        if "[[" not in text and "{{" not in text:
            parts = text.split("|")
        elif text.count("[") + text.count("{") <= _MAX_PARSED_BRACKETS:
            parts = _parsed(text)
        else:
            parts = Links(self.site).render(self.expand(text, depth)).split("|")
        for part in parts if text else []:
            if key := _KEY.match(part):
                yield key[1].strip().lower(), self.expand(part[key.end() :], depth)
            else:
                yield None, self.expand(part, depth)


def _parsed(text: str) -> list[str]:
    """Split at the bars that are not inside a link or another template."""
    # Tags do not shield a bar, and unclosed ones are what the parser is slowest on.
    nodes = mwparserfromhell.parse(f"{{{{_|{text.replace('<', _LESS_THAN)} }}}}", skip_style_tags=True).nodes
    if len(nodes) != 1 or not hasattr(nodes[0], "params"):
        return text.split("|")
    return [str(parameter).replace(_LESS_THAN, "<") for parameter in nodes[0].params]


def _outermost(text: str) -> list[tuple[int, int | None]]:
    """The spans of the calls that lie in no other, in order. An opening that nothing closes has no end."""
    spans: list[tuple[int, int | None]] = []
    unclosed: list[int] = []
    for at in sorted([match.start() for braces in _BRACES for match in braces.finditer(text)]):
        if text[at] == "{":
            unclosed.append(len(spans))
            spans.append((at, None))
        elif unclosed:
            index = unclosed.pop()
            spans[index:] = [(spans[index][0], at + 2)]
    return spans
