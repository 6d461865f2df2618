"""The responses to a Microsoft form, as "Open results in Excel" gives them.

Unconfirmed: whether an unmarked answer's points are empty or 0, and a quiz's German headers.
"""

import re
from functools import partial

from sasgrade_core.answers.forms import read_form
from sasgrade_core.answers.platform import WholeTablePlatform
from sasgrade_core.answers.sheet_words import bare, sheet_words

_COMPANION = re.compile(r"(?P<kind>[^\W_]+)[\W_]+(?P<title>.+)", re.DOTALL)
"""As in "Points - Why?". The dash differs by language."""


def _recognises(headers: list[str]) -> bool:
    words, names = sheet_words("microsoft_forms"), set(map(bare, headers))
    return not names.isdisjoint(words["started"]) and not names.isdisjoint(words["time"])


PLATFORM = WholeTablePlatform(
    "Microsoft Forms' results", _recognises, partial(read_form, table="microsoft_forms", companion=_COMPANION)
)
