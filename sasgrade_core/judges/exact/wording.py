"""Puts an answer into the reference's own spellings, so that the two can be compared label by label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from sasgrade_core.judges.exact.items import Item, ItemKind, is_of_alleles
from sasgrade_core.judges.exact.numbers import Number
from sasgrade_core.judges.exact.units import unit_named
from sasgrade_core.measures.variants import LONGEST_PHRASE, Variants, phrase_key


def with_values_of(model: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    """Each item that gives one of the model's values takes that value's label."""
    wanted = {item.label: item for item in model if item.value is not None}
    relabelled = []
    for item in items:
        if item.value is not None and item.label not in wanted:
            same = next((value for value in wanted.values() if value.is_given_by(item)), item)
            item = replace(item, label=same.label, root=same.root)
        relabelled.append(item)
    return relabelled


def with_units_of(model: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    """After a number, "c" or "in" is a unit only where the model has a unit of its kind."""
    wanted = [item.value.unit for item in model if isinstance(item.value, Number) and item.value.unit]
    joined = list(items[:1])
    for item, following in zip_longest(items[1:], items[2:]):
        number = joined[-1]
        ends_its_phrase = not item.after_comma and (following is None or following.after_comma)
        if wanted and ends_its_phrase and number.kind is ItemKind.NUMBER and isinstance(number.value, Number):
            unit = unit_named(item.typed) if item.typed.isalpha() and not number.value.unit else None
            if unit and not unit.is_obscure and any(unit.converted(1, other) for other in wanted):
                value, span = replace(number.value, unit=unit), (number.span[0], item.span[1])
                typed = f"{number.typed} {item.typed}"
                joined[-1] = replace(number, span=span, typed=typed, label=repr(value), root=repr(value), value=value)
                continue
        joined.append(item)
    return joined


def with_phrases_of(model: Sequence[Item], items: Sequence[Item], variants: Variants | None) -> list[Item]:
    """An abbreviation, a variant, or a phrase with other gaps gives way to the model's words."""
    phrases = {key: model[start:end] for start in range(len(model)) for key, end in _phrases_at(model, start)}
    for key, partners in (variants.of(list(phrases)) if variants else {}).items():
        for partner in partners:
            phrases.setdefault(partner, phrases[key])
    reworded, at = [], 0
    while at < len(items):
        key, end = max(
            (phrase for phrase in _phrases_at(items, at) if phrase[0] in phrases),
            key=lambda phrase: phrase[1],
            default=("", at + 1),
        )
        if key and _may_stand_for(items[at:end], phrases[key]):
            span = items[at].span[0], items[end - 1].span[1]
            reworded += [replace(word, span=span, after_comma=False) for word in phrases[key]]
            reworded[-len(phrases[key])] = replace(reworded[-len(phrases[key])], after_comma=items[at].after_comma)
            at = end
        else:
            reworded.append(items[at])
            at += 1
    return reworded


def _phrases_at(items: Sequence[Item], start: int) -> Iterator[tuple[str, int]]:
    """The key and the end of each run of words that starts here, with its last word as typed and in the singular."""
    key = ""
    for end, item in enumerate(items[start : start + LONGEST_PHRASE], start + 1):
        if item.kind not in (ItemKind.WORD, ItemKind.LETTER) or not item.label.replace("'", "").isalpha():
            return
        if key and item.after_comma:
            return
        yield key + phrase_key(item.label), end
        key += phrase_key(item.typed)
        yield key, end


def _may_stand_for(typed: Sequence[Item], wanted: Sequence[Item]) -> bool:
    """An abbreviation of two letters needs a capital, or "us" and "in" would name a country and a state."""
    given, meant = ("".join(item.typed for item in phrase) for phrase in (typed, wanted))
    if [item.label for item in typed] == [item.label for item in wanted]:
        return False
    if is_of_alleles(given) and is_of_alleles(meant) and given != meant:
        return False
    shorter = min(given, meant, key=len)
    return len(shorter) > 2 or not shorter.islower()
