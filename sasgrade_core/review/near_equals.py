"""Which answers say the very same, so that a person can grade them in one go.

Only case, spacing, the punctuation of prose, articles and slips in the teacher's own words may differ. So numbers,
signs, negations and the order of words always count, and so does all of a block of code.
"""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.judges.exact.blocks import syntax_of
from sasgrade_core.judges.exact.numbers import numbers_in
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.annotation import Annotator
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.folding import fold
from sasgrade_core.text.polarity import is_negator

_TOKEN = re.compile(r"[.,]?\d+(?:[.,:]\d+)*|[^\W\d]+(?:'[^\W\d]+)*|\S")
_OF_PROSE = re.compile(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})|(?<=[^\W\d]{2})[!?]+(?=\s|$)|[.,;:]+(?=\s|$)|[\"“”„]")
_SHORTEST_WITH_A_SLIP = 5
_LONGEST_SYMBOL = 2


def near_equals(answers: Sequence[Answer], analyzer: Analyzer, annotator: Annotator) -> list[int]:
    """For each answer, the first row that says the same. One with files is by itself, as they may say anything."""
    first_rows = list(range(len(answers)))
    for question, rows in classes_of(answers).items():
        wording = _Wording(" ".join([*question.references, question.prompt]), analyzer, annotator)
        first: dict[tuple[float, tuple[str, ...]], int] = {}
        for row in rows:
            if not answers[row].attachments:
                first_rows[row] = first.setdefault((answers[row].max_grade, wording.of(answers[row].text)), row)
    return first_rows


class _Wording:
    def __init__(self, teachers_text: str, analyzer: Analyzer, annotator: Annotator) -> None:
        self._analyzer, self._annotator = analyzer, annotator
        self._teachers_words = sorted(set(map(fold, _tokens(teachers_text))))

    def of(self, text: str) -> tuple[str, ...]:
        if syntax_of(text):
            return (text.strip(),)
        tokens = _tokens(text)
        kept = [token for place, token in enumerate(tokens) if not self._is_article(tokens, place)]
        return tuple(map(self._form, kept)) or (text.strip(),)

    def _is_article(self, tokens: list[str], place: int) -> bool:
        """A single letter may be a name, as in "bulb A is dark", so it is an article only at the start."""
        word, following = fold(tokens[place]), fold("".join(tokens[place + 1 : place + 2]))
        if word not in self._analyzer.values.articles or not following.isalpha():
            return False
        if any(numbers_in(word, self._analyzer)):  # German "ein" is also "one".
            return False
        return len(word) > 1 or (place == 0 and len(following) > 1 and self._analyzer.is_content(following))

    def _form(self, token: str) -> str:
        form = fold(token)
        is_a_symbol = len(form) <= _LONGEST_SYMBOL and form not in self._analyzer.stop_words
        if is_a_symbol or token not in (token.lower(), token.upper(), token.capitalize()):
            return token  # CO is not Co, mV is not MV, and AaBb is not aabb.
        if len(form) < _SHORTEST_WITH_A_SLIP or not form.isalpha() or self._annotator.is_known(token):
            return form
        nearest = [word for word, _, _ in extract(form, self._teachers_words, scorer=OSA.distance, score_cutoff=1)]
        is_a_slip = len(nearest) == 1 and nearest[0][0] == form[0] and not any(map(self._is_decisive, (form, *nearest)))
        return nearest[0] if is_a_slip else form

    def _is_decisive(self, word: str) -> bool:
        return is_negator(word, self._analyzer.meaning) or any(numbers_in(word, self._analyzer))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_OF_PROSE.sub(" ", tidied(text)[0]))
