"""The fragments themselves (Koleva et al. 2014, sections 3.3 and 3.4): how many, how varied, and how good."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.answers.sheets import read_named
from sasgrade_core.errors import InputError, choices
from sasgrade_core.paraphrase.corpus import SUBCORPORA, Reading, subcorpora
from sasgrade_core.paraphrase.fragments import Fragment, detect
from sasgrade_core.paraphrase.paraphraser import Comparison, Paraphraser
from sasgrade_core.storage import Location
from sasgrade_core.text.annotated import Text

LABELS = ("paraphrase", "related", "unrelated", "invalid")
_LABEL_COLUMNS = ("label_1", "label_2", "label_final")
_PER_CELL = 75
"""Times two directions and two kinds of pair, this is the paper's 300 per system."""


class FragmentStudy:
    def __init__(self, readings: Sequence[Reading], paraphraser: Paraphraser, *, gold: bool) -> None:
        named = [(name, pair) for name, pair in subcorpora(readings, gold=gold) if pair.sentences]
        self._paraphraser = paraphraser
        self._compared = list(zip((name for name, _ in named), paraphraser.compare([p for _, p in named]), strict=True))

    def figures(self) -> dict[str, Any]:
        """Table 3, the share of sentence pairs with a fragment; and Figure 3, the share of lemmas in common."""
        pairs: Counter[str] = Counter()
        productive: Counter[str] = Counter()
        overlaps: dict[str, dict[str, list[float]]] = defaultdict(lambda: {"sentences": [], "fragments": []})
        for name, compared in self._compared:
            source, _, target = compared.pair
            for i, j in compared.pair.combinations():
                pairs[name] += 1
                overlaps[name]["sentences"].append(_overlap(source, source.sentences[i], target, target.sentences[j]))
            for links in compared.sentences:
                fragments_of_pair = detect(source, target, links, self._paraphraser.settings)
                productive[name] += bool(fragments_of_pair)
                overlaps[name]["fragments"] += [
                    _overlap(source, fragment.source, target, fragment.target) for fragment in fragments_of_pair
                ]
        names = [name for name in SUBCORPORA if pairs[name]]
        return {
            "productivity": {name: productive[name] / pairs[name] for name in names}
            | {"total": productive.total() / (pairs.total() or 1)},
            "lemma_overlap": {
                name: {unit: fmean(shares) if shares else None for unit, shares in overlaps[name].items()}
                for name in names
            },
        }

    def sample(self) -> list[dict[str, object]]:
        """Rows to label, shuffled. The columns that say where a row is from come last, to be hidden."""
        rng = random.Random(0)
        rows: list[dict[str, object]] = []
        for boundaries, direction in product(("basic", "chunk"), ("unidirectional", "bidirectional")):
            system = {"boundaries": boundaries, "direction": direction}
            settings = self._paraphraser.settings.model_copy(update=system)
            by_source: dict[str, list[tuple[str, Comparison, Fragment]]] = defaultdict(list)
            for name, compared in self._compared:
                found = compared.fragments(settings)
                by_source[name.partition("-")[0]] += [(name, compared, fragment) for fragment in found]
            for of_source in by_source.values():
                size = min(2 * _PER_CELL // len(by_source), len(of_source))
                for name, compared, fragment in rng.sample(of_source, size):
                    source, _, target = compared.pair
                    texts = {"source": source.quote(fragment.source), "target": target.quote(fragment.target)}
                    origin = {"subcorpus": name, **system, "conflict": self._paraphraser.conflict(compared, fragment)}
                    rows.append({**texts, **dict.fromkeys(_LABEL_COLUMNS, ""), **origin})
        rng.shuffle(rows)
        return rows


def _overlap(source: Text, source_span: range, target: Text, target_span: range) -> float:
    left, right = (
        {text.tokens[at].lemma for at in span if text.tokens[at].is_word}
        for text, span in ((source, source_span), (target, target_span))
    )
    return len(left & right) / (len(left | right) or 1)


def judge_sample(file: Location) -> dict[str, Any]:
    """Table 1, two labellers' agreement, and Table 2, the share of fragments labelled paraphrase or related."""
    agreement, precision = defaultdict(list), defaultdict(list)
    left_out: Counter[str] = Counter()
    for row in _labelled_rows(file):
        first, second, final = (row[column] for column in _LABEL_COLUMNS)
        if first and second:
            agreement[row["boundaries"]].append((first, second))
        verdicts = {label in LABELS[:2] for label in ([final] if final else [first, second]) if label}
        if len(verdicts) == 1:
            precision[row["boundaries"], row["direction"]].append(verdicts.pop())
        else:
            left_out["unresolved" if verdicts else "unlabelled"] += 1
    if not precision:
        raise InputError(f"{file} has no labels. Fill label_1 with one of: {', '.join(LABELS)}.")
    return {
        "kappa": {
            system: {
                "4 categories": cohen_kappa(pairs),
                "2 categories": cohen_kappa([(left in LABELS[:2], right in LABELS[:2]) for left, right in pairs]),
            }
            for system, pairs in sorted(agreement.items())
        },
        "precision": {
            system: {
                way: fmean(hits) for (judged_system, way), hits in sorted(precision.items()) if judged_system == system
            }
            for system, _ in sorted(precision)
        },
        **left_out,
    }


def cohen_kappa(pairs: Sequence[tuple[object, object]]) -> float | None:
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    by_chance = sum(first[label] * second[label] for label in first) / len(pairs) ** 2
    return (fmean(left == right for left, right in pairs) - by_chance) / (1 - by_chance) if by_chance < 1 else None


def _labelled_rows(file: Location) -> Iterable[dict[str, str]]:
    for number, row in read_named(file, ("boundaries", "direction", "label_1")):
        row = {name: row.get(bare(name), "").lower() for name in ("boundaries", "direction", *_LABEL_COLUMNS)}
        for column in _LABEL_COLUMNS:
            if row[column] not in ("", *LABELS):
                raise InputError(f"{file}, row {number}: {column} is no label. {choices(row[column], LABELS)}")
        yield row
