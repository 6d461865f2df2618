"""A text as a row of words and values."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import TypeAlias

from sasgrade_core.judges.exact.algebra import Formula
from sasgrade_core.judges.exact.dates import Date, dates_in
from sasgrade_core.judges.exact.formulas import formulas_in
from sasgrade_core.judges.exact.markup import Markup, markup_in
from sasgrade_core.judges.exact.numbers import Number, numbers_in, roman
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.editors import tidied
from sasgrade_core.text.folding import fold
from sasgrade_core.text.scripts import PUNCTUATION, UNSPACED, Span, spans_of
from sasgrade_core.text.tagger import tagger
from sasgrade_core.workloads import remembered

_TOKEN = re.compile(
    rf"[^\W_][\w\u0300-\u036f]*(?:'\w+)*(?:\+\+|[#+*](?!\w))?|[^\w\s.,;:?\"'“”‘`()\[\]{{}}{PUNCTUATION}]+"
)
_PUNCTUATION = re.compile(r"[-–—/…_\ufe0f]+|!+|=")


class ItemKind(Enum):
    WORD = auto()
    NUMBER = auto()
    DATE = auto()
    MONTH = auto()
    FORMULA = auto()
    LETTER = auto()
    CODE = auto()
    """Letters with digits, as in a chemical formula."""
    SIGN = auto()
    MARKUP = auto()
    """A tag or an entity."""


Value: TypeAlias = Number | Date | Formula | Markup
_KINDS = {Number: ItemKind.NUMBER, Date: ItemKind.DATE, Formula: ItemKind.FORMULA, Markup: ItemKind.MARKUP}


@dataclass(frozen=True)
class Item:
    kind: ItemKind
    span: Span
    typed: str
    label: str
    """Equal for two spellings of one word, whatever their case, number or region."""
    root: str
    """Equal for all inflections of a word."""
    value: Value | None = None
    """A word has one if it can be a Roman numeral."""
    after_comma: bool = False

    def is_given_by(self, other: "Item") -> bool:
        wanted, given = self.value, other.value
        if isinstance(wanted, Number) and isinstance(given, Number) and ItemKind.NUMBER in (self.kind, other.kind):
            return wanted.is_given_by(given)
        if isinstance(wanted, Number) and isinstance(given, Date):
            return wanted.magnitude == given.year
        if isinstance(wanted, Date) and isinstance(given, Date):
            return wanted.is_given_by(given)
        if isinstance(wanted, Formula) and isinstance(given, Formula):
            return wanted.is_given_by(given)
        return self.label == other.label


def is_of_alleles(word: str) -> bool:
    """Its letters come in pairs, as a genotype's do."""
    return bool(re.fullmatch(r"(?:([a-z])\1)+", word, re.IGNORECASE))


class ItemReader:
    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self._label_and_root = lru_cache(1 << 16)(self._word_forms)
        self.read = remembered(self._read)

    def _read(self, source: str) -> tuple[Item, ...]:
        """Spans are places in ``source``."""
        text, places = tidied(source)
        items, done = [], 0
        for start, end, value in [*self._values(text), (len(text), len(text), None)]:
            if start >= done:
                spans = spans_of(_TOKEN, text[done:start])
                items += [self._word(text, done + first, done + stop) for first, stop in spans]
                if value is not None:
                    kind = _KINDS[type(value)]
                    items.append(Item(kind, (start, end), text[start:end], repr(value), repr(value), value))
                done = end
        items = [item for item in items if not _PUNCTUATION.fullmatch(item.typed)] or items
        if not items and text.strip():  # Nothing but punctuation, which is then what it says.
            signs = "".join(text.split())
            items = [Item(ItemKind.SIGN, (0, len(text)), signs, signs, signs)]
        placed, last_end = [], 0
        for item in items:
            start, end = item.span
            after_comma = bool(re.search(r"[,;、،؛\n]", text[last_end:start]))
            placed.append(replace(item, span=(places[start], places[end]), after_comma=after_comma))
            last_end = end
        return tuple(placed)

    def _values(self, text: str) -> list[tuple[int, int, Value]]:
        """In the order of the text. Of two that start together, the longer comes first."""
        markup = list(markup_in(text))
        text = UNSPACED.sub(lambda run: '"' * len(run[0]), text)  # No space parts a value from such words.
        for start, end, _ in markup:  # Its brackets are no operators.
            text = text[:start] + '"' * (end - start) + text[end:]
        numbers = list(numbers_in(text, self.analyzer))
        formulas = formulas_in(text, self.analyzer.stop_words, {start: end for start, end, _ in numbers})
        values: list[tuple[int, int, Value]] = [*dates_in(text, self.analyzer.values.months)]
        return sorted([*values, *markup, *numbers, *formulas], key=lambda value: (value[0], -value[1]))

    def _word(self, text: str, start: int, end: int) -> Item:
        typed = text[start:end]
        form = fold(typed).replace("\ufe0f", "")
        kind = self._kind(text, start, typed, form)
        if kind is not ItemKind.WORD:
            return Item(kind, (start, end), typed, form, form, roman(typed))
        return Item(kind, (start, end), typed, *self._label_and_root(form), roman(typed) if len(typed) > 1 else None)

    def _kind(self, text: str, start: int, typed: str, form: str) -> ItemKind:
        if not form[:1].isalnum():
            return ItemKind.SIGN
        if any(map(str.isdigit, form)):
            return ItemKind.CODE
        if form in self.analyzer.values.months and typed.istitle():
            return ItemKind.MONTH
        is_a_letter = len(form) == 1 and form.islower()  # In a script without case, one character can be a word.
        if is_a_letter and not (form in self.analyzer.stop_words and self._is_in_prose(text, start)):
            return ItemKind.LETTER
        return ItemKind.WORD

    def _is_in_prose(self, text: str, at: int) -> bool:
        """As in "A cell" and "so I think", but not in "type A blood" or "a, b and c"."""
        following = re.match(r" +(\w+)", text[at + 1 : at + 21])
        if not following or following[1].lower() in self.analyzer.values.joiners:
            return False
        follows_a_word = bool(re.search(r"\w $", text[max(at - 2, 0) : at]))
        is_pronoun = text[at].lower() in self.analyzer.meaning.first_person
        return text[at].islower() or is_pronoun or not follows_a_word

    def _word_forms(self, form: str) -> tuple[str, str]:
        label = form if form in self.analyzer.stop_words else form.removesuffix("'s").replace("'", "")
        for spelling, usual in self.analyzer.values.spellings.items():
            label = re.sub(spelling, usual, label)
        if len(label) > 3 and label.endswith("s") and self.analyzer.stem(label) == self.analyzer.stem(label[:-1]):
            label = label[:-1]
        tagging = tagger(self.analyzer.grammar.tagger)
        return label, self.analyzer.stem(fold(tagging.lemma(label, tagging.tags([label])[0])) or label)


@lru_cache(maxsize=8)
def item_reader(analyzer: Analyzer) -> ItemReader:
    """One for each model, because it remembers the references and questions that it has read."""
    return ItemReader(analyzer)
