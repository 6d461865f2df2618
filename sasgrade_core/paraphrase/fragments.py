"""From scored links to paraphrase fragments (Koleva et al. 2014, section 3.2)."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, product
from typing import NamedTuple

from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.language import Meaning
from sasgrade_core.text.polarity import are_opposite_adjectives, is_negator

_NEGATION_REACH = 2


class Link(NamedTuple):
    """Two content words by their positions in their texts, and their association seen from each."""

    source: int
    target: int
    source_score: float
    target_score: float


class SentenceLinks(NamedTuple):
    source: range
    target: range
    links: list[Link]


@dataclass(frozen=True)
class Fragment:
    source: range
    target: range
    links: tuple[Link, ...]


def signal(text: Text, sentence: range, scores: Iterable[tuple[int, float]]) -> list[float]:
    """A word's best score, or -1 if it has no link. Stop words and punctuation are neutral."""
    best: dict[int, float] = {}
    for at, score in scores:
        best[at] = max(score, best.get(at, -1))
    return [best.get(at, -1.0 if text.tokens[at].is_content else 0.0) for at in sentence]


def positive_runs(values: list[float], window: int, shortest: int) -> list[range]:
    """Where the mean over the window is above zero. A word with a positive score of its own keeps it."""
    reach = window // 2
    is_positive = [value > 0 or sum(values[max(at - reach, 0) : at + reach + 1]) > 0 for at, value in enumerate(values)]
    runs = [list(run) for positive, run in groupby(range(len(values)), is_positive.__getitem__) if positive]
    return [range(run[0], run[-1] + 1) for run in runs if len(run) >= min(shortest, len(values))]


def detect(source: Text, target: Text, pair: SentenceLinks, settings: AlignerSettings) -> list[Fragment]:
    def runs(text: Text, sentence: range, scores: list[tuple[int, float]]) -> list[range]:
        word_runs = positive_runs(signal(text, sentence, scores), settings.window, settings.min_fragment)
        return [sentence[run.start : run.stop] for run in word_runs]

    positive = [link for link in pair.links if link.source_score > 0]
    if not positive:
        return []
    target_runs = []
    if settings.direction == "bidirectional":
        target_runs = runs(target, pair.target, [(link.target, link.target_score) for link in pair.links])
    fragments = []
    for run in runs(source, pair.source, [(link.source, link.source_score) for link in pair.links]):
        links = tuple(link for link in positive if link.source in run)
        reached = [link.target for link in links]
        if settings.direction == "bidirectional":
            reached = [end for run in target_runs if any(at in run for at in reached) for end in (run[0], run[-1])]
        if reached:
            spans = _trimmed(source, run), _trimmed(target, range(min(reached), max(reached) + 1))
            if settings.boundaries == "chunk":
                spans = _completed(source, spans[0]), _completed(target, spans[1])
            fragments.append(Fragment(*spans, links))
    return fragments


def _trimmed(text: Text, span: range) -> range:
    words = [at for at in span if text.tokens[at].is_word]
    return range(words[0], words[-1] + 1)


def _completed(text: Text, span: range) -> range:
    """With the rest of each chunk that it touches, and the end of each verb bracket that it opens."""
    ends = [span.start, span.stop]
    for chunk in (chunk for at in span for chunk in text.chunks_at.get(at, ())):
        ends += [chunk.start, chunk.stop]
    ends += [closing + 1 for verb in range(min(ends), max(ends)) for closing in text.closings_of.get(verb, ())]
    return range(min(ends), max(ends))


def conflict(
    source: Text,
    target: Text,
    fragment: Fragment,
    meaning: Meaning,
    have_opposites: Callable[[frozenset[str], frozenset[str]], bool],
) -> str:
    """ "negation" or "antonym" if the two sides differ by one. With both, as in "not cheap" and "dear", they agree."""
    negated, lemmas, adjectives = [], [], set()
    for text, span in ((source, fragment.source), (target, fragment.target)):
        sentence = text.sentences[bisect_right(text.sentences, span.start, key=lambda words: words.stop)]
        near = (at for at in sentence if span.start - _NEGATION_REACH <= at < span.stop + _NEGATION_REACH)
        negated.append(any(is_negator(text.tokens[at].form, meaning) for at in near))
        # Opposites are seldom linked, so they may lie anywhere in the sentence.
        lemmas.append({text.tokens[at].lemma for at in sentence if text.tokens[at].is_word})
        adjectives |= {text.tokens[at].lemma for at in sentence if text.tokens[at].word_class == "a"}
    only_in = frozenset(lemmas[0] - lemmas[1]), frozenset(lemmas[1] - lemmas[0])
    opposed = have_opposites(*only_in) or any(
        are_opposite_adjectives(first, second, meaning)
        for first, second in product(*(side & adjectives for side in only_in))
    )
    if (negated[0] != negated[1]) == opposed:
        return ""
    return "antonym" if opposed else "negation"
