"""The words that headers and cells are recognised by. They come from every language's file, English first."""

import re
from functools import cache

from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import languages


def bare(text: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", fold(text)) or text.strip()


@cache
def sheet_words(table: str) -> dict[str, tuple[str, ...]]:
    """The bare words under each key of ``[sheets.TABLE]``."""
    words: dict[str, tuple[str, ...]] = {}
    for language in languages().values():
        for key, spellings in language.sheets.get(table, {}).items():
            words[key] = (*words.get(key, ()), *map(bare, spellings))
    return words
