"""Reads a reference that lists alternatives, of which an answer needs only one."""

import re
from dataclasses import replace

from sasgrade_core.answers.answer import Question
from sasgrade_core.text.language import languages

_MOST_ALTERNATIVES = 30
_LONGEST_BARE_ENTRY = 6
_STRONG_BREAK = re.compile(r"[;\n•|]|\s/\s")


def with_alternatives(question: Question) -> Question:
    """Each alternative becomes a further reference. The whole list stays, for an answer that is like none of them."""
    found = [entry for reference in question.references for entry in _alternatives(reference, question.prompt)]
    return replace(question, references=tuple(dict.fromkeys([*question.references, *found]))) if found else question


def _alternatives(reference: str, prompt: str) -> list[str]:
    """An "or" is not enough, as in "by value or by reference". One of the two texts must say that one will do."""
    for words in (language.values for language in languages().values() if language.values.any_one_of):
        opening = re.match(rf"\W*(?:{words.any_one_of})[\s:–-]*", reference, re.IGNORECASE)
        listing = reference[opening.end() if opening else 0 :]
        between = rf"\b(?:{'|'.join(words.alternatives)})\b"
        is_by_commas = not _STRONG_BREAK.search(listing)
        pieces = re.split(rf",\s|\s{between}\s", listing) if is_by_commas else _STRONG_BREAK.split(listing)
        entries = [re.sub(rf"^\s*(?:[-*]\s|\w\)\s|{between})", "", piece).strip(" .\r\t") for piece in pieces]
        entries = list(filter(None, entries))
        is_a_bare_list = re.search(between, listing) and all(len(e.split()) <= _LONGEST_BARE_ENTRY for e in entries)
        is_asked_for = is_a_bare_list and re.search(words.asks_for_one, prompt, re.IGNORECASE)
        if (opening or is_asked_for) and 1 < len(entries) <= _MOST_ALTERNATIVES:
            return entries
    return []
