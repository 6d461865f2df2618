"""Mends a sentence in which a template could not be printed, so that "(equivalent to $ in)" is not left behind."""

import re

# Noncharacters, which Unicode sets aside for such use.
LOST = "\ufdd1"
"""Stands for a value. A bracket or clause says nothing without it."""
MUTE = "\ufdd2"
"""Stands for something that the words around it may do without, such as a pronunciation."""

_HOLE = re.compile(f"[{LOST}{MUTE}]")
_CURRENCIES = "$£€¥₹"
_AMOUNT = re.compile(rf"(?:\b[A-Z]{{1,3}})?[{_CURRENCIES}](?: |&nbsp;)?[{LOST}{MUTE}]|[{LOST}{MUTE}](?: |&nbsp;)?[€%]")
_BRACKET = re.compile(r" ?(?:\(([^()]*+)\)|\[([^\[\]]*+)\])")
_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?])(?= )")
_BEFORE_A_CLAUSE = re.compile(r"(?=[,;] |—| – )")
_LETTERS = re.compile(r"[^\W_]+")


def without_holes(text: str) -> str:
    return text.replace(LOST, "").replace(MUTE, "")


def mend(text: str, empty_words: frozenset[str]) -> str:
    if LOST not in text and MUTE not in text:
        return text
    return "\n".join([_line(line, empty_words) if LOST in line or MUTE in line else line for line in text.split("\n")])


def _line(line: str, empty_words: frozenset[str]) -> str:
    def bracket(match: re.Match[str]) -> str:
        inside = match[1] or match[2] or ""
        if not _HOLE.search(inside):
            return match[0]
        kept = "".join(clause for clause in _BEFORE_A_CLAUSE.split(inside) if _says_something(clause, empty_words))
        kept = without_holes(kept).strip(",; ")
        return match[0].replace(inside, kept, 1) if kept else ""

    line = _BRACKET.sub(bracket, _AMOUNT.sub(LOST, line))
    return "".join(
        _sentence(sentence, empty_words) if _HOLE.search(sentence) else sentence
        for sentence in _AFTER_A_SENTENCE.split(line)
    )


def _sentence(sentence: str, empty_words: frozenset[str]) -> str:
    """Its first clause always stays, without the small words that led up to a lost value."""
    body = sentence.rstrip(".!?")
    first, *others = _BEFORE_A_CLAUSE.split(body)
    *before_values, rest = first.split(LOST)
    leads = []
    for lead in before_values:
        words = lead.rstrip().split(" ")
        while words and words[-1].lower() in empty_words:
            words.pop()
        leads.append(" ".join(words))
    kept = [*leads, rest, *(clause for clause in others if _says_something(clause, empty_words))]
    return without_holes("".join(kept)) + sentence[len(body) :]


def _says_something(clause: str, empty_words: frozenset[str]) -> bool:
    if LOST in clause:
        return False
    if MUTE not in clause:
        return True
    is_only_a_label = without_holes(clause).rstrip().endswith(":")
    return not is_only_a_label and not empty_words.issuperset(_LETTERS.findall(clause.lower()))
