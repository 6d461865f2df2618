"""Tags and entities that someone typed. Each is a value, as a number is."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

_ATTRIBUTE = re.compile(r"""([a-z][\w:-]*+)(?:\s*=\s*(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s<>"']++)))?""", re.IGNORECASE)
# Without an "=", words between the signs are more often a condition, as in "i<n and j>0".
_MARKUP = re.compile(
    r"(?<!<)<\s?(?P<name>[/!]?[a-z][a-z\d]*+)"
    rf"(?P<attributes>(?:(?<=!doctype)|(?=[^<>=]*+=))(?:\s++{_ATTRIBUTE.pattern})++)?\s*+/?>(?!=)"
    r"|&(?P<entity>#?\w+;)",
    re.IGNORECASE,
)


class Markup(NamedTuple):
    name: str
    attributes: tuple[tuple[str, str], ...] = ()
    """In no order, and without their quotes."""


def markup_in(text: str) -> Iterator[tuple[int, int, Markup]]:
    for match in _MARKUP.finditer(text):
        if match["name"]:
            attributes = _ATTRIBUTE.findall(match["attributes"] or "")
            pairs = sorted((name.lower(), "".join(value)) for name, *value in attributes)
            yield *match.span(), Markup(match["name"].lower(), tuple(pairs))
        elif match["entity"] in html5 or match["entity"].startswith("#"):
            yield *match.span(), Markup(match[0])
