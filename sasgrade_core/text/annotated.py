"""A text with its linguistic annotation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.folding import fold
from sasgrade_core.text.polarity import is_negator

_GRAM = 4


class Token(NamedTuple):
    start: int
    end: int
    form: str
    """Folded, and with its spelling repaired."""
    lemma: str
    stem: str
    tag: str
    word_class: str
    entity: str
    is_content: bool
    """Neither a stop word nor punctuation."""
    key: str
    """What the aligner sees: the lemma, or the entity's tag where entities are replaced."""

    @property
    def is_word(self) -> bool:
        return self.form[:1].isalnum()


@dataclass(frozen=True, eq=False)
class Text:
    """Sentences and chunks are ranges of token positions."""

    source: str
    analyzer: Analyzer
    tokens: tuple[Token, ...]
    sentences: tuple[range, ...]
    chunks: tuple[range, ...]
    triples: tuple[tuple[int, str, int], ...]
    """(head, relation, dependent)"""
    brackets: tuple[tuple[int, int], ...]
    """A finite verb, and the prefix or participle that closes its clause."""

    @cached_property
    def keys(self) -> list[tuple[str, ...]]:
        """Each sentence as the aligner sees it."""
        return [tuple(self.tokens[at].key for at in sentence) for sentence in self.sentences]

    @cached_property
    def typed(self) -> list[tuple[str, ...]]:
        """Each sentence as the encoder sees it."""
        return [tuple(self.clean_quote(range(at, at + 1)) for at in sentence) for sentence in self.sentences]

    @cached_property
    def content(self) -> list[int]:
        """The positions of the content words or, in a text such as "No.", of all words."""
        words = [at for at, token in enumerate(self.tokens) if token.is_word]
        return [at for at in words if self.tokens[at].is_content] or words

    @cached_property
    def word_count(self) -> int:
        return sum(token.is_word for token in self.tokens)

    @cached_property
    def negators(self) -> int:
        return sum(is_negator(token.form, self.analyzer.meaning) for token in self.tokens)

    @cached_property
    def clean(self) -> str:
        """Plain text with its spelling repaired."""
        return self._repaired(self.tokens, 0, len(self.source))

    def clean_quote(self, span: range) -> str:
        return self._repaired(self.tokens[span.start : span.stop], *self.characters(span))

    def _repaired(self, tokens: Sequence[Token], start: int, end: int) -> str:
        pieces, done = [], start
        for token in tokens:
            typed = self.source[token.start : token.end]
            if token.is_content and typed.isalpha() and fold(typed) != token.form:
                pieces += [self.source[done : token.start], token.form]
                done = token.end
        return self.analyzer.plain("".join([*pieces, self.source[done:end]]))

    @cached_property
    def content_set(self) -> frozenset[int]:
        return frozenset(self.content)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self.tokens[at].stem for at in self.content)

    @cached_property
    def forms(self) -> dict[str, str]:
        """Each folded word, with its first spelling in the text."""
        typed = {token.form: self.source[token.start : token.end] for token in self.tokens[::-1] if token.is_word}
        # A word that was read from LaTeX has no spelling of its own in the source.
        return {form: spelling if fold(spelling) == form else form for form, spelling in typed.items()}

    @cached_property
    def sentence_stems(self) -> list[frozenset[str]]:
        tokens = self.tokens
        return [frozenset(tokens[at].stem for at in span if tokens[at].is_content) for span in self.sentences]

    @cached_property
    def chunks_at(self) -> dict[int, list[range]]:
        chunks: dict[int, list[range]] = {}
        for chunk in self.chunks:
            for at in chunk:
                chunks.setdefault(at, []).append(chunk)
        return chunks

    @cached_property
    def closings_of(self) -> dict[int, list[int]]:
        """The ends of the brackets that each verb opens."""
        closings: dict[int, list[int]] = {}
        for verb, closing in self.brackets:
            closings.setdefault(verb, []).append(closing)
        return closings

    @cached_property
    def letter_grams(self) -> frozenset[str]:
        padded = [f" {token.form} " for token in self.tokens if token.is_word]
        return frozenset(word[at : at + _GRAM] for word in padded for at in range(max(len(word) - _GRAM, 0) + 1))

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(token.stem for token in self.tokens if token.is_word))

    def characters(self, span: range) -> tuple[int, int]:
        return self.tokens[span[0]].start, self.tokens[span[-1]].end

    def quote(self, span: range) -> str:
        return self.source[slice(*self.characters(span))]
