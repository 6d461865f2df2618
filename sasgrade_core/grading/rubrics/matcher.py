"""Finds each key point's evidence in an answer, and how strong it is. This is the slow step, and it needs no grades."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from sasgrade_core.answers.answer import Answer, Question, characters_in, rubric_of
from sasgrade_core.answers.language_check import is_in_another_language
from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING
from sasgrade_core.grading import checks, gaming
from sasgrade_core.grading.parts import annotation, encoder, entailment
from sasgrade_core.grading.ready import has_networks
from sasgrade_core.grading.rubrics.likeness import Comparer, Likeness, stems_in
from sasgrade_core.grading.rubrics.matches import Match, Matches
from sasgrade_core.grading.rubrics.objections import Candidate, objection, rubric_rules
from sasgrade_core.grading.rubrics.passages import Passage, narrowed, passages_of
from sasgrade_core.grading.rubrics.twins import find_twins, without_borrowers, without_repeats
from sasgrade_core.grading.rubrics.weights import PointWeights
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.measures.claims import in_context
from sasgrade_core.measures.entailment import Chances, log_odds
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.scripts import Span
from sasgrade_core.workloads import remembered

_NOT_ASKED = Chances(support=0.002)
_SURE_STRENGTH = 5.0
_SUPPORTS = 0.5
_WORDS_OF_A_MISCONCEPTION = 0.8
_KEPT_QUESTIONS = 4
_WORDS_PER_MATCH, _CHARACTERS_PER_WORD = 10, 100
"""By the memory that they take."""


class Matcher:
    def __init__(self, toolkit: Toolkit, weights: PointWeights, question: Question) -> None:
        self._toolkit, self._weights, self._question = toolkit, weights, question
        self._rubric = rubric = rubric_of(question)
        self._rules = rubric_rules(toolkit)
        self._judge = toolkit.get(entailment.PART) if entailment.PART.name in self._weights.networks else None
        self._encoder = toolkit.get(encoder.PART) if encoder.PART.name in self._weights.networks else None
        self._annotator = toolkit.get(annotation.PART).annotator
        self._asked = self._annotator.annotate_cached(question.prompt)
        self._wordings = [
            self._annotator.annotate_cached(text) for point in rubric.key_points for text in point.wordings
        ]
        self._owners = np.array([place for place, point in enumerate(rubric.key_points) for _ in point.wordings])
        first = [self._annotator.annotate_cached(point.wordings[0]) for point in rubric.key_points]
        self._twins = find_twins(rubric, first, self._encoder, self._chances)
        shared_owners = [min({place, *self._twins[place]}) for place in self._owners.tolist()]
        self._comparer = Comparer(self._wordings, shared_owners, self._asked, self._encoder)

    def match(self, text: str) -> Matches:
        references = [*self._question.references, *(wording.source for wording in self._wordings)]
        reading = Reading.annotating(self._annotator, [text], references, self._question.prompt)
        answer, refusal = reading.text, self._refusal(reading)
        vector = self._comparer.vector(answer, range(len(answer.tokens)))
        if refusal:
            nothing = Match(-_SURE_STRENGTH, (0, 0), vector, {}, settled=MISSING)
            return Matches([nothing] * len(self._rubric.key_points), vector, answer.word_count, (refusal,))
        whole = range(len(answer.tokens))
        passages = passages_of(answer) or [Passage(whole, whole)]
        likeness = self._comparer.likeness(answer, [passage.words for passage in passages])
        points = [self._match(answer, passages, likeness, place) for place in range(len(self._rubric.key_points))]
        flags = gaming.flags(reading, self._toolkit.analyzer.meaning, self._toolkit.rules.grading.gaming)
        flags = tuple(flag for flag in flags if flag != gaming.NEGATED)
        if is_in_another_language(Answer(text, self._question), self._toolkit.analyzer.language):
            flags += (gaming.OTHER_LANGUAGE,)
        points = without_borrowers(without_repeats(points, self._rubric, self._twins))
        return Matches(points, vector, answer.word_count, flags, self._remarks(answer))

    def _refusal(self, reading: Reading) -> str:
        """The flag of an answer that makes no attempt."""
        meaning = self._toolkit.rules.grading.meaning
        if gaming.is_blank(reading):
            return gaming.BLANK
        if meaning and gaming.is_excuse(reading, self._toolkit.analyzer.meaning, meaning.longest_excuse):
            return gaming.NO_ATTEMPT
        return ""

    def _match(self, answer: Text, passages: list[Passage], likeness: Likeness, place: int) -> Match:
        own = np.flatnonzero(self._owners == place)
        best_own, column = np.unravel_index(likeness.overall[own].argmax(), (len(own), len(passages)))
        row, passage = int(own[best_own]), passages[column]
        wording, overall = self._wordings[row], float(likeness.overall[row, column])
        is_alike = overall >= self._rules.least_likeness if self._encoder else likeness.words[row].any()
        chances = None
        if is_alike or self._encoder is None:
            chances = self._chances(answer.clean_quote(passage.sentences), wording)
        given_away = self._chances("", wording) if self._question.prompt else None
        is_rival = ~np.isin(self._owners, [place, *self._twins[place]])
        features = likeness.features(row, int(column), is_rival) | {
            "length": float(np.log1p(answer.word_count)),
            "support": float(log_odds([(chances or _NOT_ASKED).support])[0]),
            "given_away": (given_away or _NOT_ASKED).support,
        }
        match = Match(
            strength=self._weights.strength(features),
            evidence=answer.characters(narrowed(passage, passages, likeness.overall[row]).words),
            shared_stems=wording.stems & stems_in(answer, passage.words),
            stems=wording.stems,
            is_supported=chances is not None and chances.support >= _SUPPORTS,
            vector=self._comparer.vector(answer, passage.words),
            features=features,
            is_in_reach=bool(is_alike) and not self._rubric.key_points[place].is_misconception,
        )
        texts = wording.source, answer.quote(passage.words), answer.quote(passage.sentences), self._question.prompt
        return self._with_objections(match, place, Candidate(*texts, chances, overall, match.strength))

    def _with_objections(self, match: Match, place: int, candidate: Candidate) -> Match:
        """A misconception costs points, so likeness is not enough: the answer must support it."""
        found, chances = objection(self._toolkit, candidate), candidate.chances
        if found.is_same:
            return replace(match, strength=_SURE_STRENGTH, settled=MET, flags=found.flags)
        if self._rubric.key_points[place].is_misconception:
            is_held = chances.support >= _SUPPORTS if chances else match.features["words"] >= _WORDS_OF_A_MISCONCEPTION
            return match if is_held and not found.contradicts else replace(match, settled=MISSING)
        if found.contradicts:
            return replace(match, settled=CONTRADICTED, flags=found.flags)
        if found.lacks_a_value:
            return replace(
                match, strength=min(match.strength, self._weights.met_above / 2), flags=(checks.UNSUPPORTED,)
            )
        return replace(match, flags=found.flags)

    def _chances(self, premise: str, wording: Text) -> Chances | None:
        if self._judge is None:
            return None
        return self._judge.infer(in_context(premise, self._asked.clean), " ".join(wording.clean.split()))

    def _remarks(self, answer: Text) -> tuple[Span, ...]:
        return tuple(
            answer.characters(sentence)
            for sentence in answer.sentences
            if stems_in(answer, sentence) - self._asked.stems
            and self._comparer.nearness_to_topic(answer, sentence) >= self._rules.on_topic
        )


class _Kept(NamedTuple):
    matches: Matches
    words: int
    """What it costs to keep them, with their question and answer, in annotated words."""


class Matchers:
    """A matcher for each question. It keeps its latest matches or, with ``remembers``, all."""

    def __init__(self, toolkit: Toolkit, *, remembers: bool = False) -> None:
        self.toolkit, self.rules = toolkit, rubric_rules(toolkit)
        self.weights = next(one for one in self.rules.weights if has_networks(toolkit, one.networks))
        self._of_question = lru_cache(_KEPT_QUESTIONS)(partial(Matcher, toolkit, self.weights))
        self._kept = cache(self._match) if remembers else remembered(self._match, lambda kept: kept.words)

    def match(self, answer: Answer) -> Matches:
        return self._kept(answer.question, answer.text).matches

    def _match(self, question: Question, text: str) -> _Kept:
        matches, characters = self._of_question(question).match(text), len(text) + characters_in(question)
        return _Kept(matches, _WORDS_PER_MATCH * len(matches.points) + characters // _CHARACTERS_PER_WORD)
