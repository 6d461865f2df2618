"""Cuts a reference into sentences, and finds the passages of an answer that could support each."""

from typing import NamedTuple

from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.scripts import UNSPACED, Span, count_words
from sasgrade_core.text.sentences import split_sentences

_SHORTEST_SENTENCE = 5
_LONGEST_PASSAGE = 50
_QUESTION_WORDS = 25
_QUESTION_CHARACTERS = 120
"""In a script without spaces."""
_MOST_SENTENCES = 12
_MOST_PASSAGES = 3


class Sentence(NamedTuple):
    """A sentence of the reference, and the passages of the answer that share most with it, the nearest first."""

    span: Span
    passages: list[Span]


def sentences_of(pair: Pair, analyzer: Analyzer) -> list[Sentence]:
    """Their number, and that of their passages, is bounded, so that no answer takes much longer than another."""
    sentences = _sentences(pair.reference, analyzer)
    shortest = max(_SHORTEST_SENTENCE, count_words(pair.reference) // _MOST_SENTENCES)
    passages = _passages(pair.answer, analyzer)
    terms = {span: set(analyzer.terms(pair.answer[slice(*span)])) for span in passages}
    asked = set(analyzer.terms(pair.given))
    with_passages = []
    for span in _merged(pair.reference, sentences, shortest):
        claimed = set(analyzer.terms(pair.reference[slice(*span)]))
        shared = {passage: (len(terms[passage] & claimed), len(terms[passage] & asked)) for passage in passages}
        with_passages.append(Sentence(span, sorted(passages, key=shared.__getitem__, reverse=True)[:_MOST_PASSAGES]))
    return with_passages


def in_context(text: str, question: str) -> str:
    """After the end of the question, which says what "it" or a bare value stands for."""
    ending = question[-_QUESTION_CHARACTERS:] if UNSPACED.search(question) else question
    return " ".join([*ending.split()[-_QUESTION_WORDS:], *text.split()])


def _sentences(text: str, analyzer: Analyzer) -> list[Span]:
    return [(tokens[0][0], tokens[-1][1]) for tokens in split_sentences(text, analyzer)]


def _words(text: str, start: int, end: int) -> int:
    return count_words(text[start:end])


def _merged(text: str, sentences: list[Span], shortest: int) -> list[Span]:
    """A sentence such as "Yes." claims nothing by itself, so it joins its neighbour."""
    merged: list[Span] = []
    for start, end in sentences:
        if merged and (_words(text, *merged[-1]) < shortest or _words(text, start, end) < _SHORTEST_SENTENCE):
            merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
    return merged


def _passages(text: str, analyzer: Analyzer) -> list[Span]:
    """A short answer is one passage. In a long one, each sentence is, with the one before it if both are short."""
    sentences = _sentences(text, analyzer)
    if sentences and count_words(text) <= _LONGEST_PASSAGE:
        return [(sentences[0][0], sentences[-1][1])]
    passages: dict[str, Span] = {}
    for number, (start, end) in enumerate(sentences):
        earlier = sentences[max(number - 1, 0)][0]
        if _words(text, earlier, end) <= _LONGEST_PASSAGE:
            start = earlier
        passages.setdefault(text[start:end], (start, end))
    return list(passages.values())
