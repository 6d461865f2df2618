"""Which of a course's words a corpus knows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.scheme_table import read_tasks
from sasgrade_core.errors import InputError
from sasgrade_core.records import Record
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer, words_in
from sasgrade_core.text.folding import fold
from sasgrade_core.text.vocabulary import Vocabulary

MAX_QUESTIONS = 2000
_POORLY_COVERED_BELOW = 0.8
_LABEL_CHARACTERS = 50


class Topic(NamedTuple):
    """What one question and its references are about."""

    label: str
    words: dict[str, str]
    """For each term, the first word that the teacher wrote for it."""


def topics_of(course: Location, analyzer: Analyzer, columns: Columns | None = None) -> list[Topic]:
    topics = []
    for task in read_tasks(course, columns or Columns()):
        text = " ".join((task.prompt, task.reference, *task.further_references)).strip() or task.scheme
        written = [word for word in words_in(fold(analyzer.plain(text))) if len(word) > 1 or not word.isascii()]
        words = {term: word for word in reversed(written) if not word[0].isdigit() for term in analyzer.terms(word)}
        topics.append(Topic(task.id or " ".join(text.split())[:_LABEL_CHARACTERS], dict(sorted(words.items()))))
    if len(topics) > MAX_QUESTIONS or not any(topic.words for topic in topics):
        raise InputError(f"{course} has {len(topics):,} questions. Give at most {MAX_QUESTIONS:,}, with words in them.")
    return sorted((topic for topic in topics if topic.words), key=repr)


class Coverage(Record):
    known: list[str]
    lacking: list[str]
    """Both with the words that most questions have first."""
    poorly_covered: dict[str, list[str]]
    """For each question of whose words the corpus lacks over a fifth, those words."""

    @classmethod
    def of(cls, topics: Sequence[Topic], vocabulary: Vocabulary) -> Coverage:
        words = {term: word for topic in topics for term, word in topic.words.items()}
        terms = [term for term, _ in Counter(term for topic in topics for term in topic.words).most_common()]
        is_known = dict(zip(terms, vocabulary.ids(terms) >= 0, strict=True))
        lacks = [(topic, [word for term, word in topic.words.items() if not is_known[term]]) for topic in topics]
        return cls(
            known=[words[term] for term in terms if is_known[term]],
            lacking=[words[term] for term in terms if not is_known[term]],
            poorly_covered={
                topic.label: lacking
                for topic, lacking in lacks
                if 1 - len(lacking) / len(topic.words) < _POORLY_COVERED_BELOW
            },
        )

    def lines(self) -> list[str]:
        lines = [f"It knows {len(self.known):,} of the course's {len(self.known) + len(self.lacking):,} words."]
        lines += [f"It lacks: {', '.join(self.lacking)}"] if self.lacking else []
        return lines + [f"Poorly covered: {label} ({', '.join(words)})" for label, words in self.poorly_covered.items()]
