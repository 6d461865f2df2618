"""Whether an answer surely says just what the reference says."""

from sasgrade_core.judges.exact.comparison import Compared, is_in_order, is_one_phrase, labels
from sasgrade_core.judges.exact.differences import indentation_mismatches
from sasgrade_core.judges.exact.items import Item, ItemKind
from sasgrade_core.judges.exact.letter_case import miscased
from sasgrade_core.judges.exact.numbers import Number
from sasgrade_core.judges.exact.units import unit_named


def is_same(compared: Compared) -> bool:
    if compared.missing_forms or any(miscased(compared)) or any(indentation_mismatches(compared)):
        return False
    wanted = {item.label: item for item in compared.key}
    if not all(
        _is_beyond_doubt(wanted[item.label], item, compared) for item in compared.answer if item.label in wanted
    ):
        return False
    if labels(compared.answer) == labels(compared.reference):
        return True
    if not compared.analyzer.values.alternatives:
        return False  # Without the language's words for "or" and "not", nothing more can be sure.
    return _has_just_the_key(compared) or _has_just_the_list(compared)


def _is_beyond_doubt(wanted: Item, given: Item, compared: Compared) -> bool:
    if wanted.value is None or _spelling(wanted) == _spelling(given):
        return True
    if any(item.label == wanted.label for item in compared.question):
        return False  # The task is to convert or simplify the question's value, so its form counts.
    if isinstance(wanted.value, Number) and isinstance(given.value, Number):
        return _units_agree(wanted.value, given.value, compared)
    return wanted.kind is given.kind


def _spelling(item: Item) -> str:
    return "".join(item.typed.split())


def _units_agree(wanted: Number, given: Number, compared: Compared) -> bool:
    """One of the two may leave out a unit that the question names, or the scale of its degrees."""
    unit = wanted.unit or given.unit
    if not unit or (wanted.unit and given.unit) or wanted.is_same_share(given):
        return True
    if unit.is_a_temperature and (wanted.in_degrees or given.in_degrees):
        return True
    named = (
        unit_named(item.typed) for item in compared.question if item.kind is ItemKind.WORD and compared.is_content(item)
    )
    return any(other and unit.may_be(other) for other in named)


def _has_just_the_key(compared: Compared) -> bool:
    """A bare value for a sentence, or a sentence round a bare value."""
    if not compared.is_bare or labels(compared.new_in(compared.answer)) != labels(compared.key):
        return False
    if len(compared.key) > 1 and not is_one_phrase(compared.key, compared.answer):
        return False
    is_value = len(compared.key) == 1 and compared.key[0].kind is not ItemKind.WORD
    if not is_value and not compared.key_is_at_an_end:
        return False
    # The question's words may come too, but not in other roles.
    said, reference = (
        [item.root for item in side if not compared.is_filler(item)] for side in (compared.answer, compared.reference)
    )
    repeated = [root for root in said if root not in {item.root for item in compared.key}]
    if len(reference) > len(compared.key):
        return is_in_order(said, reference)
    return is_value or is_in_order(repeated, [item.root for item in compared.question])


def _has_just_the_list(compared: Compared) -> bool:
    wanted, given = compared.listed(compared.reference), compared.listed(compared.answer)
    alternatives = compared.analyzer.values.alternatives
    if not wanted or len({alternatives.isdisjoint(labels(side)) for side in (compared.reference, compared.answer)}) > 1:
        return False
    for side in (compared.reference, compared.answer):
        if sum(map(compared.is_content, side)) > sum(map(compared.is_content, compared.new_in(side))):
            return False  # Words of the question may tie each entry to a role.
    # Numbers and letters are listed for their order, even where the question does not say so.
    any_order = not compared.asks_for_order and all(item.kind is ItemKind.WORD for item in compared.key)
    return wanted == given or (any_order and len(wanted) > 2 and sorted(wanted) == sorted(given))
