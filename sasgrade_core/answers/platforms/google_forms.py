"""The responses to a Google form, as its own CSV or as the spreadsheet that is linked to it.

Unconfirmed: ``-- / 2`` for an unmarked answer, the header ``Username``, and German times.
"""

import re
from functools import partial

from sasgrade_core.answers.forms import read_form
from sasgrade_core.answers.platform import WholeTablePlatform
from sasgrade_core.answers.sheet_words import bare, sheet_words

_COMPANION = re.compile(r"(?P<title>.*)\[(?P<kind>[^][]+)\]", re.DOTALL)
"""As in "Why? [Score]"."""


def _recognises(headers: list[str]) -> bool:
    """Many a table has a timestamp somewhere. A form's comes first, or beside a total."""
    words, names = sheet_words("google_forms"), [bare(header) for header in headers if header.strip()]
    if len(names) < 2 or set(names).isdisjoint(words["time"]):
        return False
    return names[0] in words["time"] or not set(names).isdisjoint(words["total"])


PLATFORM = WholeTablePlatform(
    "Google Forms' responses", _recognises, partial(read_form, table="google_forms", companion=_COMPANION)
)
