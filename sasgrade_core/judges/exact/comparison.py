"""An answer, a reference and a question, in the reference's spellings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

from sasgrade_core.judges.exact.blocks import Syntax, syntax_of
from sasgrade_core.judges.exact.items import Item, ItemKind, ItemReader
from sasgrade_core.judges.exact.wording import with_phrases_of, with_units_of, with_values_of
from sasgrade_core.measures.variants import Variants
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.folding import fold
from sasgrade_core.text.polarity import is_negator

LONGEST_BARE = 4
"""A text of at most so many items is a bare term or value, and not a statement."""
NEARLY_COPIED = 0.6
"""The share of the reference's items that a near copy has, in their order."""
_MOSTLY_REUSED = 0.45
_RESHUFFLED = 0.7
_MOST_ITEMS = 150
_MOST_ITEMS_OF_AN_ANSWER = 600


@dataclass(frozen=True)
class Compared:
    """None of the three has its articles."""

    answer: Sequence[Item]
    reference: Sequence[Item]
    question: Sequence[Item]
    answer_text: str
    reference_text: str
    question_text: str
    analyzer: Analyzer

    @classmethod
    def of(
        cls, answer: str, reference: str, question: str, reader: ItemReader, variants: Variants | None
    ) -> Compared | None:
        """None for texts so long that no single value decides, and on which the work would grow too fast."""
        analyzer, wanted = reader.analyzer, reader.read(reference)
        if not 0 < len(wanted) <= _MOST_ITEMS or len(reader.read(answer)) > _MOST_ITEMS_OF_AN_ANSWER:
            return None
        articles = analyzer.values.articles if set(labels(wanted)) - analyzer.values.articles else frozenset()

        def prepared(items: Sequence[Item]) -> list[Item]:
            return with_values_of(wanted, _without(articles, items))

        said = with_phrases_of(wanted, with_units_of(wanted, reader.read(answer)), variants)
        asked = reader.read(question)[-_MOST_ITEMS:]
        return cls(prepared(said), prepared(wanted), prepared(asked), answer, reference, question, analyzer)

    @cached_property
    def asks_for_order(self) -> bool:
        return self._asks_for(self.analyzer.values.asks_for_order)

    @cached_property
    def asks_for_a_symbol(self) -> bool:
        return self._asks_for(self.analyzer.values.asks_for_a_symbol)

    def _asks_for(self, cue: str) -> bool:
        return bool(cue and re.search(cue, fold(self.question_text)))

    @cached_property
    def syntax(self) -> Syntax | None:
        """Of the reference, if it is code with blocks."""
        return syntax_of(self.reference_text)

    def is_filler(self, item: Item) -> bool:
        words = self.analyzer.values
        return item.kind is ItemKind.WORD and (item.label in words.fillers or item.label in words.joiners)

    def is_content(self, item: Item) -> bool:
        return item.kind is not ItemKind.WORD or self.analyzer.is_content(fold(item.typed))

    def is_negator(self, item: Item) -> bool:
        return is_negator(fold(item.typed), self.analyzer.meaning)

    @cached_property
    def asked(self) -> frozenset[str]:
        """The question's roots and variables. An answer may repeat them and claim nothing by that."""
        roots = set()
        for item in self.question:
            if item.kind is ItemKind.FORMULA:
                roots.update(re.findall(r"[^\W\d]", fold(item.typed)))
            if not self.is_negator(item) and item.label not in self.analyzer.values.alternatives:
                roots.add(item.root)
        return frozenset(roots) - {item.root for option in self.options for item in option}

    @cached_property
    def options(self) -> list[list[Item]]:
        """Those that the question offers, as in "Is it red, green or blue?". Of the first, only its last word."""
        alternatives = self.analyzer.values.alternatives
        last = next((at for at, item in enumerate(self.question) if item.label in alternatives), 0)
        options = [list(self.question[last + 1 : last + 1 + LONGEST_BARE])] if last else []
        for at in range(last - 1, -1, -1):
            item = self.question[at]
            if len(options) == 1 or self.question[at + 1].after_comma:
                options.insert(0, [item])
            elif any(earlier.after_comma for earlier in self.question[max(at - 1, 0) : at + 2]):
                options[0].insert(0, item)
            else:
                break
        common = set.intersection(*({item.root for item in option} for option in options)) if options else set()
        options = [
            [item for item in words if not self.is_filler(item) and item.root not in common] for words in options
        ]
        return [option for option in options if option]

    def new_in(self, items: Iterable[Item]) -> list[Item]:
        """What a text adds to the question."""
        wanted = set(labels(self.key))
        return [item for item in items if item.label in wanted or not (self.is_filler(item) or item.root in self.asked)]

    @cached_property
    def key(self) -> list[Item]:
        """What the reference adds to the question or, if it adds nothing, all of it."""
        meant = [item for item in self.reference if not self.is_filler(item)]
        return [item for item in meant if item.root not in self.asked] or meant or list(self.reference)

    @cached_property
    def missing_forms(self) -> list[Item]:
        """The inflections that the question asks for, and that the answer does not have."""
        # Out of context, a lemmatiser misses many irregular forms. So either text may show what the task is.
        is_one_word = len(self.reference) == 1 and not self.options
        if not (self._inflects_the_question(self.key) or (is_one_word and self._inflects_the_question(self.answer))):
            return []
        known = _spellings([*self.question, *self.answer])
        return [item for item in self.key if item.kind is ItemKind.WORD and fold(item.typed) not in known]

    def _inflects_the_question(self, items: Sequence[Item]) -> bool:
        """They are a word or a stretch of the question in another form, as in a grammar exercise."""
        meant = [item for item in items if not self.is_filler(item)] or items
        roots = list(dict.fromkeys(item.root for item in meant))
        if not self.asked.issuperset(roots) or _spellings(meant) <= _spellings(self.question):
            return False
        stretch = [item.root for item in self.question if item.root in roots or not self.is_filler(item)]
        return any(list(dict.fromkeys(stretch[at:]))[: len(roots)] == roots for at in range(len(stretch)))

    @cached_property
    def is_bare(self) -> bool:
        """The reference adds only a term or a value to the question. A sentence that offers a choice adds more."""
        offers_a_choice = not self.analyzer.values.alternatives.isdisjoint(labels(self.key))
        return len(self.key) <= LONGEST_BARE and not (offers_a_choice and len(self.reference) > LONGEST_BARE)

    @cached_property
    def key_is_at_an_end(self) -> bool:
        """It is one phrase, which opens or closes the reference. A sentence's verb does not stand for all of it."""
        meant, key = labels(item for item in self.reference if not self.is_filler(item)), labels(self.key)
        return is_one_phrase(self.key, self.reference) and (not meant or key in (meant[: len(key)], meant[-len(key) :]))

    @cached_property
    def names_a_term(self) -> bool:
        """An explanation may add as few words to a long question, but they lie scattered through it."""
        return self.is_bare and (self.key_is_at_an_end or self.is_a_list or len(self.reference) < LONGEST_BARE)

    @cached_property
    def is_brief(self) -> bool:
        """The reference names a term or a value, and the answer says no more than that takes."""
        return self.names_a_term and len(self.new_in(self.answer)) <= LONGEST_BARE

    @cached_property
    def is_a_list(self) -> bool:
        """The reference is nothing but a list of short entries."""
        repeats_the_question = self._content_roots(self.reference) != self._content_roots(self.key)
        return bool(self.listed(self.reference)) and not repeats_the_question

    @cached_property
    def edits(self) -> list[tuple[str, int, int, int, int]]:
        """From the reference to the answer, as difflib gives them."""
        wanted, given = ([item.root for item in side] for side in (self.reference, self.answer))
        return list(SequenceMatcher(None, wanted, given, autojunk=False).get_opcodes())

    @cached_property
    def share_copied(self) -> float:
        """Of the reference's items, the share that the answer has in the same order."""
        return sum(end - start for edit, start, end, *_ in self.edits if edit == "equal") / len(self.reference)

    @cached_property
    def share_reused(self) -> float:
        """Of the distinct content words of both texts, the share that they have in common, in any order."""
        wanted, given = self._content_roots(self.reference), self._content_roots(self.answer)
        return len(wanted & given) / max(len(wanted | given), 1)

    @property
    def is_nearly_a_copy(self) -> bool:
        """It has most of the reference in order and little else, or nearly the same words in any order."""
        if self.share_copied >= NEARLY_COPIED:
            return self.share_reused >= _MOSTLY_REUSED
        return self.share_reused >= _RESHUFFLED

    @cached_property
    def is_an_excerpt(self) -> bool:
        """The answer has only some of the reference's words, and none of its own."""
        given = self._content_roots(self.new_in(self.answer))
        return bool(given) and given < self._content_roots(self.key)

    def _content_roots(self, items: Iterable[Item]) -> set[str]:
        return {item.root for item in items if self.is_content(item)}

    def listed(self, items: Sequence[Item]) -> list[tuple[str, ...]]:
        """The labels of each entry, if the text is a list of short ones."""
        separators = self.analyzer.values.joiners | self.analyzer.values.alternatives
        new, entries = {item.span for item in self.new_in(items)}, [list[str]()]
        for item in items:
            if item.after_comma or item.label in separators:
                entries.append([])
            if item.span in new and item.label not in separators:
                entries[-1].append(item.label)
        filled = [tuple(entry) for entry in entries if entry]
        return filled if len(filled) > 1 and max(map(len, filled)) < LONGEST_BARE else []


def labels(items: Iterable[Item]) -> list[str]:
    return [item.label for item in items]


def _spellings(items: Iterable[Item]) -> set[str]:
    return {fold(item.typed) for item in items}


def is_one_phrase(phrase: Sequence[Item], items: Sequence[Item]) -> bool:
    return any(labels(items[at : at + len(phrase)]) == labels(phrase) for at in range(len(items)))


def is_in_order(part: Iterable[str], whole: Iterable[str]) -> bool:
    remaining = iter(whole)
    return all(label in remaining for label in part)


def _without(words: frozenset[str], items: Sequence[Item]) -> list[Item]:
    """A comma before a dropped word passes to the next item."""
    kept, after_comma = [], False
    for item in items:
        after_comma = after_comma or item.after_comma
        if item.kind is not ItemKind.WORD or item.label not in words:
            kept.append(replace(item, after_comma=True) if after_comma else item)
            after_comma = False
    return kept
