"""Text to terms. Building and scoring share this one definition."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import Self

import Stemmer

from sasgrade_core.text.any_language import text_rules
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import ENGLISH, Terms, TextRules
from sasgrade_core.text.scripts import spans_of, without_joiners

CODE_WORD = r"[aiAI][\[(=+*<>][aiAI]"
"""Code such as a[i] is one word, or it would be two stop words. A corpus says nothing of its meaning."""
# A word keeps inner apostrophes and accents, a number its separators, and C++ and C# their signs.
WORD = re.compile(
    rf"\d+(?:[.,]\d+)+|{CODE_WORD}(?![^\W_])"
    r"|[^\W_]+(?:['’\xad][^\W_]+|[\u0300-\u036f]+[^\W_]*)*(?:\+\+(?!\w)|#(?!\w))?"
)
OUTER_SIGNS = "!\"$%&'()*,-./:;<=>?@[\\]^`{|}~"
"""No term starts or ends with one of these."""


def words_in(text: str) -> list[str]:
    """In any script."""
    return WORD.findall(text) if text.isascii() else [text[start:end] for start, end in spans_of(WORD, text)]


@cache
def _stemmer(name: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(name, 0)


@lru_cache(maxsize=1 << 18)
def _stem(word: str, stemmer: str, lemmatizer: str) -> str:
    if stemmer:
        return str(_stemmer(stemmer).stemWord(word))
    if lemmatizer and word:
        import simplemma

        return "".join(fold(simplemma.lemmatize(word, lemmatizer)).split()) or word
    return word


@cache
def _piece_terms(rules: Terms, keep_stopwords: bool) -> Callable[[str], tuple[str, ...]]:
    """The terms of a piece between white space. A few thousand pieces make up most of any text."""
    dropped = frozenset() if keep_stopwords else rules.stop_words

    @lru_cache(maxsize=1 << 16)
    def terms(piece: str) -> tuple[str, ...]:
        words = map(without_joiners, words_in(fold(piece)))
        return tuple([_stem(word, rules.stemmer, rules.lemmatizer) for word in words if word not in dropped])

    return terms


class Analyzer:
    """Splits, folds and stems. No term spans white space, so a corpus can be analysed word by word."""

    def __init__(self, rules: TextRules) -> None:
        self.language = rules.language
        self.grammar = rules.grammar
        self.meaning = rules.meaning
        self.stop_words = rules.terms.stop_words
        self.values = rules.values
        self.max_word_pairs = rules.max_word_pairs
        self._terms = rules.terms

    @classmethod
    def of(cls, language: str = ENGLISH) -> Self:
        """For a new model. A stored one has the terms that its bundle records."""
        return cls(text_rules(language, None))

    def plain(self, text: str) -> str:
        """With LaTeX, superscripts and full-width characters in their plain forms. Tags are text, and stay."""
        return tidied(text)[0]

    def stem(self, word: str) -> str:
        """The stem of one folded word."""
        return _stem(without_joiners(word), self._terms.stemmer, self._terms.lemmatizer)

    def stems(self, words: list[str]) -> list[str]:
        """Of many distinct, folded words in ASCII."""
        stemmer = self._terms.stemmer
        return list(_stemmer(stemmer).stemWords(words) if stemmer else map(self.stem, words))

    def is_content(self, word: str) -> bool:
        """A content word is a folded token that is neither punctuation nor a stop word."""
        return word[:1].isalnum() and word not in self.stop_words

    def terms(self, text: str, *, keep_stopwords: bool = False) -> list[str]:
        terms_of = _piece_terms(self._terms, keep_stopwords)
        return list(chain.from_iterable(map(terms_of, text.split())))


def given_terms(question: Iterable[str], reference: Iterable[str]) -> frozenset[str]:
    """The question's terms, which earn nothing; or none, if the reference only picks among them: "Stack or queue?"."""
    terms = frozenset(question)
    return frozenset() if terms.issuperset(reference) else terms
