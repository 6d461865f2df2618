"""The random check: a bound on the errors among the answers that nobody has read, which holds whenever it is stopped.

For each number of errors that there may be, we bet against it on every draw. If that number is the true one, the bets
are fair, and so their wealth reaches 20 in at most one check of 20 (Waudby-Smith and Ramdas 2020, for sampling without
replacement). A person may also read doubtful answers in between. Those are no draws, but their errors are gone.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.arrays import Array
from sasgrade_core.grading.chances import disagree
from sasgrade_core.grading.result import PERSON, Grade
from sasgrade_core.records import digest

CONFIDENCE = 0.95
_WEALTH_TO_REFUTE = -np.log(1 - CONFIDENCE)
"""As a logarithm, like all wealth here."""
_LEAST_CHANCE = 0.005
_ERRORS_OF_BENEFIT = 3
"""The model's own chances count as so many errors that it has foreseen rightly."""
_FIRST_BET, _DRAWS_OF_FIRST_BET, _FEW_ANSWERS = 0.25, 40, 250
_BETS = 0.05, 0.7
"""The share of errors that is bet on lies between these multiples of the share that the user accepts."""
_SAVING_TO_TURN_BACK = 0.85
_TELLING_DRAWS, _TELLING_ERRORS = 60, 6
"""Until there are so many of either, only the model's own chances could speak for more doubtful answers."""
_NEARLY_ALL, _LEAST_SAVING = 0.9, 0.03
_CHOICES = 60


def places_in_the_draw(answers: Sequence[Answer]) -> Array:
    """A random order, which is the same however the rows are sorted. No student can foresee it."""
    keys = [(answer.text, answer.question.label, answer.student, answer.id) for answer in answers]
    rows, places = sorted(range(len(keys)), key=keys.__getitem__), np.zeros(len(keys), int)
    places[rows] = np.random.default_rng(int(digest(sorted(key[0] for key in keys))[:15], 16)).permutation(len(keys))
    return places


@dataclass(frozen=True)
class Check:
    """Of the answers that had no grade when it began. Those that have been read since come first, in that order."""

    rows: Array
    places: Array
    chances: Array
    """Of an error, as the model sees them."""
    erred: Array
    """For those that have been read."""
    max_error: float

    @classmethod
    def of(cls, by_model: Mapping[int, Grade], given: GivenGrades, places: Array, max_error: float) -> Check:
        read = sorted(given.checked, key=lambda row: (given.checked[row], places[row]))
        unread = [row for row, grade in by_model.items() if grade.mode != PERSON and row not in given.final]
        shares = [(by_model[row].points / given.final[row].max_grade, given.final[row].share) for row in read]
        rows = np.array(read + unread, int)
        chances = np.array([by_model[row].review_priority for row in read + unread])
        return cls(rows, places[rows], chances, disagree(*np.array(shares, float).reshape(-1, 2).T), max_error)

    @property
    def unread(self) -> Array:
        return self.rows[len(self.erred) :]

    @property
    def next_draw(self) -> int:
        return int(self.unread[self.places[len(self.erred) :].argmin()])

    @cached_property
    def draws(self) -> Array:
        """The positions of those that were next in the random order when they were read."""
        return np.flatnonzero((self.places == np.minimum.accumulate(self.places[::-1])[::-1])[: len(self.erred)])

    @property
    def is_passed(self) -> bool:
        return not len(self.unread) or self._refutes(int(self.max_error * len(self.unread) + 1e-9) + 1)

    @property
    def most_errors(self) -> int:
        """Among the unread."""
        return bisect_left(range(1, len(self.unread) + 1), True, key=self._refutes)

    def _refutes(self, errors_unread: int) -> bool:
        gains = self._gains(np.array([self._found[-1] + errors_unread]))
        return bool(gains.cumsum().max(initial=0) >= _WEALTH_TO_REFUTE)

    def _gains(self, totals: Array) -> Array:
        """For each of these totals of errors, of each draw. A draw is from all that were unread after the last one."""
        starts = np.append(0, self.draws + 1)[:-1]
        sizes = len(self.rows) - starts
        erred, doubt = self.erred[self.draws], (self._foreseen[-1] - self._foreseen[starts]) / sizes
        # A bet follows the earlier draws, less what has since been taken out as doubtful. A few answers leave no room
        # for an error in any case, so there the first bet is bold.
        first_bet = _FIRST_BET * self.max_error * np.minimum(sizes / _FEW_ANSWERS, 1) ** 2
        bet = (erred.cumsum() - erred + _DRAWS_OF_FIRST_BET * first_bet) / (
            doubt.cumsum() / doubt + _DRAWS_OF_FIRST_BET
        )
        return self._gain(erred, (totals[:, None] - self._found[starts]) / sizes, bet)

    def _gain(self, erred: Array, share: Array, foreseen: Array) -> Array:
        """Of a bet that is fair if this share are errors. It is the best one if ``foreseen`` is true instead."""
        limit = max(self.max_error, 1e-6)
        bet = np.clip(foreseen / limit, *_BETS) * limit
        odds_ratio = bet / (1 - bet) * (1 - limit) / limit
        return np.asarray(erred * np.log(odds_ratio) - np.log1p(np.minimum(share, 1) * (odds_ratio - 1)))

    @cached_property
    def _found(self) -> Array:
        """The errors before each position."""
        return np.append(0, self.erred.cumsum())

    @cached_property
    def _foreseen(self) -> Array:
        return np.append(0, (self.chances + _LEAST_CHANCE).cumsum())

    def _shortfall(self, position: Array | int) -> Array:
        """How many times as many errors were found before it as the model had foreseen."""
        found, foreseen = self._found[position], self._foreseen[position]
        return np.asarray((found + _ERRORS_OF_BENEFIT) / (foreseen + _ERRORS_OF_BENEFIT))

    def plan(self, at_least: int) -> tuple[int, int]:
        """How many of the most doubtful to read, and then how many draws, for the least reading that is likely to pass.

        A check of answers that are nearly as bad as the user accepts takes very long, so it pays to read beyond that.
        """
        done, size = len(self.erred), len(self.unread)
        if at_least >= size - 1:
            return size, 0
        chances = (np.sort(self.chances[done:])[::-1] + _LEAST_CHANCE) * self._shortfall(done)
        first = np.unique(np.linspace(at_least, size - 2, _CHOICES).astype(int))
        removed = np.append(0, chances.clip(max=1).cumsum())
        rates = (removed[-1] - removed[first]) / (size - first)
        draws = self._draws_needed(first, removed[first], rates)
        costs = first + draws
        if costs.min() < _NEARLY_ALL * size:
            has_evidence = len(self.draws) >= _TELLING_DRAWS or self._found[-1] >= _TELLING_ERRORS
            best = costs.argmin() if has_evidence and costs.min() < _SAVING_TO_TURN_BACK * costs[0] else 0
            return int(first[best]), int((costs[best] if has_evidence else costs.min()) - first[best])
        # A draw costs no more than any other reading. So a check that can pass only with no error is worth a try.
        draws = self._draws_needed(first, removed[first], 0 * rates)
        savings = (size - first - draws) * (1 - rates) ** draws
        best = savings.argmax()
        return (int(first[best]), int(draws[best])) if savings[best] >= _LEAST_SAVING * size else (size, 0)

    def _draws_needed(self, first: Array, removed: Array, rates: Array) -> Array:
        """After so many doubtful answers with so many errors, until the wealth to expect suffices. Or else all."""
        pool, rate = (len(self.unread) - first)[:, None], rates[:, None]
        draws = np.ceil((pool - 1) ** np.linspace(0, 1, 2 * _CHOICES)).clip(max=pool - 1)
        rest = pool - draws
        too_many = self.max_error * rest + 0.5
        mean_share = rate + (too_many - rate * rest) * np.log(pool / rest) / draws
        totals = self._found[-1] + removed[:, None] + rate * draws + too_many
        known = np.linspace(totals.min(), totals.max(), 12)
        wealth = np.interp(totals, known, self._gains(known).sum(axis=1)) + draws * self._gain(rate, mean_share, rate)
        return np.asarray(np.where(wealth >= _WEALTH_TO_REFUTE, draws, pool).min(axis=1))

    def statement(self, total: int, model: str) -> str:
        """For a check that is passed."""
        rest, draws = len(self.unread), len(self.draws)
        if not rest:
            return f"A person graded all {total:,} answers. The model {model} gave no final grade."
        return (
            f"A person graded {total - rest:,} of {total:,} answers, and the model {model} the other {rest:,}. "
            f"With {CONFIDENCE:.0%} confidence, at most {self.most_errors:,} of those "
            f"({np.ceil(round(1000 * self.most_errors / rest, 6)) / 10:g}%) are errors: grades that are over a fifth "
            "of the scale from that person's, or on the other side of half marks. This rests on "
            f"{draws:,} answers that were drawn at random, of which {self.erred[self.draws].sum():,} were errors."
        )
