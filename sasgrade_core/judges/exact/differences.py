"""Where an answer says something else than the reference, in nearly the reference's words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from sasgrade_core.judges.exact.blocks import Syntax, depths
from sasgrade_core.judges.exact.comparison import LONGEST_BARE, NEARLY_COPIED, Compared, is_in_order, labels
from sasgrade_core.judges.exact.items import Item, ItemKind
from sasgrade_core.judges.exact.letter_case import miscased
from sasgrade_core.judges.exact.markup import Markup
from sasgrade_core.judges.exact.numbers import Number
from sasgrade_core.text.scripts import Span

VALUE = "value differs"
ORDER = "order differs"
SWAP = "terms swapped"
OPTIONS = "options listed"
TERM = "term differs"
LOOK_ALIKE = "look-alike word"
FORM = "form differs"
NEGATION = "negation differs"
CASE = "case differs"
INDENTATION = "indentation differs"

_LONGEST_SWAPPED = 6
_LOOKS_ALIKE = 0.7


class Mismatch(NamedTuple):
    kind: str
    reference: Span
    answer: Span
    is_sure: bool
    """Otherwise the answer may still be right in its own way."""


def mismatches(compared: Compared, is_word: Callable[[str], bool]) -> list[Mismatch]:
    """The weightiest first. ``is_word`` tells a real word from a slip of the pen."""
    if not compared.answer:
        return []
    finders = (_options, _other_option, _order, _swap, _values, _case, indentation_mismatches, _forms, _negation)
    found = chain(*(finder(compared) for finder in finders), _terms(compared, is_word))
    return sorted(found, key=lambda mismatch: not mismatch.is_sure)


def _span(items: Sequence[Item]) -> Span:
    return items[0].span[0], items[-1].span[1]


def _options(compared: Compared) -> Iterator[Mismatch]:
    """The answer names the right option among others, and does not choose."""
    said = compared.new_in(compared.answer)
    alternatives = compared.analyzer.values.alternatives
    if (
        not compared.names_a_term
        or not is_in_order(labels(compared.key), labels(said))
        or any(map(compared.is_negator, said))
    ):
        return
    if not alternatives.isdisjoint(labels(compared.reference)) or compared.listed(compared.reference):
        return
    offered = {item.root for option in compared.options for item in option}
    others = [item for item in said if item.label not in labels(compared.key) and item.label not in alternatives]
    entries, hedges = compared.listed(compared.answer), not alternatives.isdisjoint(labels(said))
    if any(len(entry) > len(compared.key) + 1 for entry in entries):
        entries = []  # These are clauses that explain the key, and no alternatives to it.
    has_only_options = bool(others) and all(item.root in offered for item in others)
    if has_only_options or len(entries) > 2 or (entries and hedges):
        yield Mismatch(OPTIONS, _span(compared.key), _span(said), is_sure=has_only_options or len(entries) > 2)


def _other_option(compared: Compared) -> Iterator[Mismatch]:
    """The reference chooses one of the question's options, and the answer another."""
    said = compared.new_in(compared.answer)
    wanted, given = ({item.root for item in side} for side in (compared.key, said))
    offered = {item.root for option in compared.options for item in option}
    if compared.names_a_term and given and wanted | given <= offered and wanted.isdisjoint(given):
        yield Mismatch(TERM, _span(compared.key), _span(said), is_sure=True)


def _order(compared: Compared) -> Iterator[Mismatch]:
    entries = compared.listed(compared.reference)
    is_of_values = all(item.kind is not ItemKind.WORD or compared.is_filler(item) for item in compared.reference)
    if not (compared.asks_for_order or is_of_values):
        return
    wanted = [label for entry in entries for label in entry]
    if not entries and compared.is_bare and len(compared.key) == len(compared.reference):
        wanted = labels(compared.key)
    given = [item for item in compared.answer if item.label in wanted]
    if len(wanted) > 1 and sorted(labels(given)) == sorted(wanted) and labels(given) != wanted:
        yield Mismatch(ORDER, _span(compared.key), _span(given), is_sure=compared.asks_for_order)


def _swap(compared: Compared) -> Iterator[Mismatch]:
    """The reference is "P x M y S" and the answer "P y M x S", where M does more than join the two."""
    wanted, given = list(compared.reference), list(compared.answer)
    for side in (0, -1):
        while wanted and given and wanted[side].label == given[side].label:
            del wanted[side], given[side]
    old, new = labels(wanted), labels(given)
    if len(old) != len(new):
        return
    for first, last in product(range(1, _LONGEST_SWAPPED + 1), repeat=2):
        middle = wanted[first:-last]
        if middle and new == old[-last:] + old[first:-last] + old[:first]:
            words = compared.analyzer.values
            only_joins = all(item.label in words.joiners or item.label in words.alternatives for item in middle)
            is_list = wanted[first].after_comma and (wanted[-last].after_comma or middle[-1].label in words.joiners)
            if not only_joins and not is_list:
                yield Mismatch(SWAP, _span(wanted), _span(given), is_sure=not all(map(compared.is_filler, middle)))
            return


def _values(compared: Compared) -> Iterator[Mismatch]:
    """One of the reference's values is missing, and another of its kind stands in its place."""
    said = set(labels(compared.answer))
    for item in compared.key:
        if _is_value(item) and item.label not in said and (mismatch := _other_value(item, compared)):
            yield mismatch
    yield from _repeated_values(compared)


def _other_value(missing: Item, compared: Compared) -> Mismatch | None:
    is_all_values = compared.is_bare and all(map(_is_value, compared.key))
    candidates = _candidates(missing, compared, is_all_they_say=is_all_values and compared.is_brief)
    if not candidates or any(_holds(item, missing) for item in compared.answer):
        return None
    is_the_whole_point = is_all_values or compared.is_brief
    in_place = next((candidate for candidate in candidates if _takes_the_place(missing, candidate, compared)), None)
    if in_place:
        is_sure = is_the_whole_point or compared.share_copied >= NEARLY_COPIED
        return _value_mismatch(missing, in_place, compared, is_sure=is_sure)
    if missing.kind is ItemKind.LETTER and not is_the_whole_point:
        return None  # In a longer text, a letter is more often a name of the learner's own choosing.
    return _value_mismatch(missing, candidates[0], compared, is_sure=is_the_whole_point)


def _value_mismatch(wanted: Item, given: Item, compared: Compared, *, is_sure: bool) -> Mismatch:
    """It is sure only if both values were surely read as they were meant."""
    kind, expected, actual = VALUE, wanted.value, given.value
    if isinstance(expected, Number) and isinstance(actual, Number) and expected.unit and actual.unit:
        spellings = expected.unit.spelling, actual.unit.spelling
        if expected.magnitude == actual.magnitude and spellings[0].lower() == spellings[1].lower():
            # Whoever writes MW means no milliwatt, but Gb is often written for GB.
            has_another_prefix = spellings[0][1:] == spellings[1][1:] != ""
            if not (has_another_prefix and expected.unit.is_standard and actual.unit.is_standard):
                kind, is_sure = CASE, False
        elif not expected.unit.may_be(actual.unit) and (expected.unit.is_obscure or actual.unit.is_obscure):
            is_sure = False
    if isinstance(expected, Markup) and isinstance(actual, Markup) and expected.name == actual.name:
        is_sure = False  # An attribute may be an example of the learner's own.
    if _has_markup(compared.answer) and not _has_markup(compared.reference):
        is_sure = False  # It may be part of the value, as in x<sup>2</sup>.
    return Mismatch(kind, wanted.span, given.span, is_sure)


def _has_markup(items: Sequence[Item]) -> bool:
    return any(item.kind is ItemKind.MARKUP for item in items)


def _candidates(missing: Item, compared: Compared, *, is_all_they_say: bool) -> list[Item]:
    """The answer's other values of that kind. One that the question gives counts only if little else is said."""
    wanted = set(labels(compared.reference))
    others = [item for item in compared.answer if item.label not in wanted]
    candidates = [item for item in others if _are_of_a_kind(missing, item, is_all_they_say)]
    new = [item for item in candidates if item.root not in compared.asked]
    if new or len(compared.new_in(compared.answer)) > LONGEST_BARE:
        return new
    return candidates


def _repeated_values(compared: Compared) -> Iterator[Mismatch]:
    """A value of the reference stands where another of them belongs."""
    if compared.share_copied < NEARLY_COPIED or sorted(labels(compared.answer)) == sorted(labels(compared.reference)):
        return
    for edit, start, end, first, stop in compared.edits:
        if edit == "replace" and end - start == stop - first == 1:
            wanted, given = compared.reference[start], compared.answer[first]
            if wanted.kind is given.kind is ItemKind.NUMBER and given.label in labels(compared.reference):
                yield Mismatch(VALUE, wanted.span, given.span, is_sure=True)


def _is_value(item: Item) -> bool:
    return item.kind is not ItemKind.WORD or (item.value is not None and item.typed.isupper())


def _are_of_a_kind(wanted: Item, given: Item, is_all_they_say: bool) -> bool:
    if isinstance(wanted.value, Number) and isinstance(given.value, Number) and _is_value(given):
        if is_all_they_say:
            return True
        if _may_be_a_pronoun(wanted) or _may_be_a_pronoun(given):
            return False
        return wanted.kind is given.kind or ItemKind.LETTER not in (wanted.kind, given.kind)
    if wanted.kind is given.kind:
        return wanted.kind is not ItemKind.WORD
    kinds = {wanted.kind, given.kind}
    return is_all_they_say and (
        kinds <= {ItemKind.NUMBER, ItemKind.FORMULA, ItemKind.DATE} or kinds == {ItemKind.MARKUP, ItemKind.SIGN}
    )


def _may_be_a_pronoun(item: Item) -> bool:
    """As "one" and "first" more often are."""
    return item.typed.isalpha() and isinstance(item.value, Number) and item.value.magnitude == 1


def _holds(formula: Item, wanted: Item) -> bool:
    """A working that ends in the value, or a formula in O( ) where the other has none."""
    if formula.kind is not ItemKind.FORMULA:
        return False
    given, value = ("".join(item.typed.lower().split()) for item in (formula, wanted))
    return given.endswith(f"={value}") or f"o({value})" == given or f"o({given})" == value


def _takes_the_place(wanted: Item, given: Item, compared: Compared) -> bool:
    return any(
        wanted in compared.reference[start:end] and given in compared.answer[first:stop] and end - start <= LONGEST_BARE
        for _, start, end, first, stop in compared.edits
    )


def _case(compared: Compared) -> Iterator[Mismatch]:
    """A longer answer in its own words is not judged by how it writes a name."""
    if compared.is_brief or compared.is_nearly_a_copy:
        for wanted, given, is_sure in miscased(compared):
            yield Mismatch(CASE, wanted.span, given.span, is_sure)


def indentation_mismatches(compared: Compared) -> Iterator[Mismatch]:
    """The first piece of the reference's code that the answer has in another block."""
    if not compared.syntax or not (compared.is_nearly_a_copy or compared.share_copied == 1):
        return
    wanted, given = (depths(text, compared.syntax) for text in (compared.reference_text, compared.answer_text))
    for edit, start, end, first, stop in compared.edits:
        pairs = zip(compared.reference[start:end], compared.answer[first:stop], strict=True) if edit == "equal" else ()
        for old, new in pairs:
            if wanted[old.span[0]] != given[new.span[0]]:
                # A form may have dropped all indents, and other code may need other blocks.
                has_indents = any(line[:1].isspace() for line in compared.answer_text.strip().splitlines())
                is_a_copy = labels(compared.answer) == labels(compared.reference)
                is_sure = compared.syntax is Syntax.PYTHON and has_indents and is_a_copy
                yield Mismatch(INDENTATION, old.span, new.span, is_sure)
                return


def _forms(compared: Compared) -> Iterator[Mismatch]:
    """The answer lacks an inflection that is asked for. No lemmatiser knows the root of every wrong one."""
    for wanted in compared.missing_forms:
        given = [item for item in compared.answer if item.root == wanted.root] or compared.answer
        yield Mismatch(FORM, wanted.span, _span(given), is_sure=False)


def _terms(compared: Compared, is_word: Callable[[str], bool]) -> Iterator[Mismatch]:
    """A few of the reference's words have given way to others, which may or may not mean the same."""
    in_reference, in_answer = ({item.root for item in side} for side in (compared.reference, compared.answer))
    missing = [item for item in compared.key if item.root not in in_answer and item.kind is ItemKind.WORD]
    added = [item for item in compared.new_in(compared.answer) if item.root not in in_reference]
    if compared.is_brief:
        replacements = [(missing, added)]
    elif compared.is_nearly_a_copy:
        replacements = [
            (
                [item for item in compared.reference[start:end] if item in missing and compared.is_content(item)],
                [item for item in compared.answer[first:stop] if item in added and compared.is_content(item)],
            )
            for edit, start, end, first, stop in compared.edits
            if edit == "replace" and max(end - start, stop - first) <= LONGEST_BARE
        ]
    else:
        return
    for old, new in replacements:
        alike = [(wanted, given) for wanted in old for given in new if _look_alike(wanted.label, given.label)]
        if real := [(wanted, given) for wanted, given in alike if is_word(given.typed)]:
            yield Mismatch(LOOK_ALIKE, real[0][0].span, real[0][1].span, is_sure=False)
        elif old and new and len(alike) < len(old):
            yield Mismatch(TERM, _span(old), _span(new), is_sure=False)


def _look_alike(wanted: str, given: str) -> bool:
    return min(len(wanted), len(given)) > 3 and OSA.normalized_similarity(wanted, given) >= _LOOKS_ALIKE


def _negation(compared: Compared) -> Iterator[Mismatch]:
    """The answer has the reference's bare term or value, and denies something."""
    negators = [item for item in compared.answer if compared.is_negator(item)]
    has_the_key = compared.is_bare and is_in_order(labels(compared.key), labels(compared.answer))
    if has_the_key and negators and not any(map(compared.is_negator, compared.reference)):
        yield Mismatch(NEGATION, _span(compared.key), negators[0].span, is_sure=False)
