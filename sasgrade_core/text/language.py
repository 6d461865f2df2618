"""The words and rules of each language. Each is one file in ``languages/``, with the keys of :class:`Language`."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator, Field, PlainSerializer

from sasgrade_core.records import Record

ENGLISH = "en"


def _split(words: object) -> object:
    return words.split() if isinstance(words, str) else words


Words = Annotated[frozenset[str], BeforeValidator(_split), PlainSerializer(sorted)]
"""A language's file gives them as one string, with white space between them. Words are case-folded, tags are not."""
WordClass: TypeAlias = Literal["n", "v", "a", "r", "number", ""]
"""Noun, verb, adjective and adverb, as WordNet spells them; empty for the closed classes."""
ChunkRole: TypeAlias = Literal[
    "preposition",
    "determiner",
    "adjective",
    "adverb",
    "noun",
    "pronoun",
    "verb",
    "finite_verb",
    "bracket_end",
    "clause_break",
]


class Terms(Record):
    """How words become terms. Every model of a corpus rests on these."""

    stemmer: str
    """The name of a Snowball stemmer, if there is one."""
    lemmatizer: str = ""
    """A language of simplemma, whose lemmas serve where there is no stemmer."""
    stop_words: Words


class Grammar(Record):
    """What the annotator knows. A language without a tagger has no lemmas, word classes or chunks."""

    tagger: str = ""
    """A model file of HanTa."""
    dictionary: str = ""
    """A language of pyspellchecker. Without one, no spelling is repaired."""
    word_classes: dict[WordClass, Words] = Field(default_factory=dict)
    """How the tags of each class start."""
    chunk_roles: dict[ChunkRole, Words] = Field(default_factory=dict)
    """How the tags of each role start. The longest start wins."""
    name_tags: Words = frozenset()
    date_words: Words = frozenset()
    abbreviations: Words = frozenset()
    """A full stop after one of these ends no sentence."""


class Meaning(Record):
    """Words that turn a statement round, and words by which learners speak of themselves."""

    negators: Words = frozenset()
    negating_endings: Words = frozenset()
    negating_prefixes: Words = frozenset()
    prefixes_of_adjectives: Words = frozenset()
    """These negate an adjective, and mean something else before other words."""
    opposites: Words = frozenset()
    """Pairs of lemmas, with a slash between the two."""
    excuses: Words = frozenset()
    """An answer with no other content words says nothing, if it also denies something or is about the learner, ..."""
    admissions: Words = frozenset()
    """... or has one of these."""
    first_person: Words = frozenset()


class ValueWords(Record):
    """What the exact comparison knows. Without these, it reads only digits, symbols and whole words."""

    numbers: str = ""
    """A language of text2num, which reads number words."""
    decimal_comma: bool = False
    minus: Words = frozenset()
    denominators: dict[str, int] = Field(default_factory=dict)
    """Words for parts of a whole that are no ordinals."""
    ratios: tuple[str, ...] = ()
    """Phrases that stand between a part and its whole."""
    degrees: Words = frozenset()
    units: dict[str, Words] = Field(default_factory=dict)
    """Pint's name of a unit, with its names in this language."""
    months: tuple[str, ...] = ()
    """Filled in from the language's ``months``."""
    articles: Words = frozenset()
    fillers: Words = frozenset()
    """Words that turn a bare value into a sentence, and do not change what it claims."""
    joiners: Words = frozenset()
    """These stand between the items of a list."""
    alternatives: Words = frozenset()
    """These stand between options."""
    any_one_of: str = ""
    """A regular expression for the start of a reference that lists alternatives, ..."""
    asks_for_one: str = ""
    """... and one for a question that wants just one of several."""
    asks_for_order: str = ""
    """A regular expression for a question that wants a list in its order."""
    asks_for_a_symbol: str = ""
    """One for a question in whose answer the case of a letter or two counts."""
    spellings: dict[str, str] = Field(default_factory=dict)
    """Regular expressions for regional spellings within a word, each with the one spelling that stands for all."""


class TextRules(Record):
    """The part of a language that shapes grades."""

    language: str
    terms: Terms
    grammar: Grammar
    meaning: Meaning
    values: ValueWords = ValueWords()
    max_word_pairs: int = 1_000_000
    """Two texts with more are compared only by their equal words."""


class WikipediaWords(Record):
    category: str = ""
    disambiguation: str = ""
    """What stands in brackets at the end of a disambiguation page's title."""
    decimal_comma: bool = False
    full_date: str = ""
    """How a template prints a date, if not in one of the English ways."""
    date_titles: tuple[str, ...] = ("{number}",)
    """Regular expressions for the titles of date and number pages, with ``{number}`` and ``{month}``."""


class FeedbackWords(Record):
    """How the sentences of feedback start. The rubric's own wording follows."""

    met: str = "You made this point:"
    perhaps_met: str = "You seem to have made this point:"
    partly_met: str = "You made this point in part:"
    missing: str = "This is missing:"
    perhaps_missing: str = "This seems to be missing:"
    contradicted: str = "Your answer goes against this point:"
    perhaps_contradicted: str = "Your answer seems to go against this point:"
    misconception: str = "Your answer says this, which is wrong:"
    perhaps_wrong: str = "Your answer seems to say this, which is wrong:"
    hint: str = "Hint:"
    level: str = "Your answer fits this description:"
    next_level: str = "The next level is:"


class SchemeWords(Record):
    """For drafting a rubric from a marking scheme in prose."""

    each: Words = frozenset({"each", "per", "apiece"})
    deductions: Words = frozenset({"deduct", "subtract", "minus", "lose"})
    """An item that starts with one of these takes its points away."""
    no_level: str = "The answer reaches none of the other levels."


class Language(Record):
    code: str
    """The name of its file."""
    name: str
    """In English."""
    months: Annotated[tuple[str, ...], BeforeValidator(_split), Field(min_length=12, max_length=12)]
    months_like_other_words: Words = frozenset()
    """These are not taken for dates in an answer."""
    probes: list[tuple[str, str]] = Field(min_length=1)
    """Model-written (answer, reference) pairs. A bundle records their scores, and can be checked against them."""
    to_the_grader: tuple[re.Pattern[str], ...] = ()
    terms: Terms
    grammar: Grammar = Grammar()
    meaning: Meaning = Meaning()
    values: ValueWords = ValueWords()
    sheets: dict[str, dict[str, list[str]]] = Field(default_factory=dict)
    """Words in answer tables and platforms' exports, the likeliest first. ``en.toml`` has every key."""
    feedback: FeedbackWords = FeedbackWords()
    schemes: SchemeWords = SchemeWords()
    wikipedia: WikipediaWords = WikipediaWords()


@cache
def languages() -> dict[str, Language]:
    """Those that have a file, by code, English first."""
    tables = {}
    for file in files("sasgrade_core.text.languages").iterdir():
        if file.name.endswith(".toml"):
            tables[file.name.removesuffix(".toml")] = tomllib.loads(file.read_text("utf-8"))
    return {code: Language(code=code, **tables[code]) for code in dict.fromkeys([ENGLISH, *sorted(tables)])}
