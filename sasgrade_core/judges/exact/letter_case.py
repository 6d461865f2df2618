"""Where the case of letters says something. In most words it does not: "paris" and "PARIS" are Paris."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sasgrade_core.judges.exact.blocks import Syntax
from sasgrade_core.judges.exact.comparison import Compared
from sasgrade_core.judges.exact.items import Item, ItemKind, is_of_alleles

_LONGEST_SYMBOL = 2


def miscased(compared: Compared) -> Iterator[tuple[Item, Item, bool]]:
    """An item of the reference, the answer's in another case, and whether that surely makes it another thing."""
    by_letters: dict[str, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((compared.reference, compared.answer)):
        for item in items:
            if item.kind in (ItemKind.WORD, ItemKind.LETTER, ItemKind.CODE):
                by_letters[item.typed.lower()][side].append(item)
    entries = compared.listed(compared.reference)
    any_order = bool(entries) and all(len(entry) == 1 for entry in entries) and not compared.asks_for_order
    for wanted, given in by_letters.values():
        spellings, given_spellings = ([item.typed for item in side] for side in (wanted, given))
        is_reordered = sorted(spellings) == sorted(given_spellings)
        if not given or (is_reordered and any_order):
            continue
        if len(wanted) == len(given):
            pairs = list(zip(wanted, given, strict=True))
        else:
            stand_in = next((item for item in given if item.typed not in spellings), None)
            pairs = [(item, stand_in) for item in wanted if stand_in and item.typed not in given_spellings]
        for old, new in pairs:
            if old.typed != new.typed and _case_counts(old, new, compared):
                yield old, new, not is_reordered and _surely_differ_in_case(old, new, compared)


def _case_counts(wanted: Item, given: Item, compared: Compared) -> bool:
    # A function in capitals is SQL's or a spreadsheet's, which ignore case.
    is_called = compared.reference_text.startswith("(", wanted.span[1]) and not wanted.typed.isupper()
    if is_called or compared.syntax in (Syntax.PYTHON, Syntax.BRACES):
        return True
    if not compared.is_content(wanted):
        return False
    is_a_symbol = compared.asks_for_a_symbol and len(wanted.typed) <= _LONGEST_SYMBOL
    opens_a_sentence = wanted is compared.reference[0] and len(compared.reference) > 1 and given.typed.islower()
    # The task may be to change the case of the question's word.
    is_recased = len(wanted.typed) > 1 and not compared.options and _is_respelt(wanted, compared.question)
    return (
        is_a_symbol
        or is_recased
        or _is_contrasted(wanted, compared)
        or (_may_differ(wanted.typed, given.typed) and not (opens_a_sentence and _is_a_word(wanted)))
    )


def _is_a_word(item: Item) -> bool:
    return item.kind is ItemKind.WORD and item.typed[1:].islower() and not is_of_alleles(item.typed)


def _surely_differ_in_case(wanted: Item, given: Item, compared: Compared) -> bool:
    if _are_other_alleles(wanted.typed, given.typed):
        return True
    is_short = len(wanted.typed) <= _LONGEST_SYMBOL or is_of_alleles(wanted.typed)
    is_contrasted = _is_contrasted(wanted, compared)
    return is_short and is_contrasted and sorted(wanted.typed) != sorted(given.typed)


def _may_differ(wanted: str, given: str) -> bool:
    """By their shapes alone: pairs of alleles, symbols such as Co and CO2, and names with a capital inside."""
    if wanted == given or wanted.lower() != given.lower():
        return False
    if is_of_alleles(wanted):
        return not set(wanted.lower()) <= set("ix") or _is_mixed(wanted) or _is_mixed(given)  # II and XX are numerals.
    if sum(map(str.isalpha, wanted)) <= _LONGEST_SYMBOL or any(map(str.isdigit, wanted)):
        return _is_mixed(wanted) or (wanted.isupper() and _is_mixed(given))
    return "_" in wanted or _has_an_inner_capital(given if wanted.isupper() else wanted)


def _has_an_inner_capital(word: str) -> bool:
    return _is_mixed(word) and any(map(str.isupper, word.partition("'")[0][1:]))


def _are_other_alleles(wanted: str, given: str) -> bool:
    """Aa is aA, and neither AA nor aa. Those two could also be one abbreviation."""
    is_a_genotype = is_of_alleles(wanted) and (_is_mixed(wanted) or _is_mixed(given))
    return is_a_genotype and sorted(wanted) != sorted(given)


def _is_contrasted(wanted: Item, compared: Compared) -> bool:
    """One of the teacher's texts has it in two cases, or its letters are alleles."""
    teachers = [*compared.question, *compared.reference]
    alleles = {letter for item in teachers if _is_heterozygous(item.typed) for letter in item.typed}
    if alleles.issuperset(wanted.typed) and (wanted.kind is ItemKind.LETTER or len(wanted.typed) > 1):
        return True
    return any(
        _is_respelt(wanted, text) and any(item.typed == wanted.typed for item in text)
        for text in (compared.question, compared.reference)
    )


def _is_respelt(wanted: Item, text: Sequence[Item]) -> bool:
    """A word's first letter does not count, as it may open a sentence."""
    first = int(len(wanted.typed) > _LONGEST_SYMBOL)
    return any(
        item.kind is wanted.kind
        and item.typed.lower() == wanted.typed.lower()
        and item.typed[first:] != wanted.typed[first:]
        for item in text
    )


def _is_heterozygous(word: str) -> bool:
    return is_of_alleles(word) and _is_mixed(word)


def _is_mixed(word: str) -> bool:
    return word not in (word.lower(), word.upper())
