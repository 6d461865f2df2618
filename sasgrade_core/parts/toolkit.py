"""The parts of a bundle as working objects, each loaded when it is first needed."""

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any
from weakref import WeakValueDictionary

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.combined import COMBINED, blend, blended_measures
from sasgrade_core.measures.protocol import Measure, Pair
from sasgrade_core.parts.kind import Loaded, PartKind
from sasgrade_core.parts.table import PARTS
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.any_language import text_rules
from sasgrade_core.text.language import TextRules

_SHARED: WeakValueDictionary[str, Any] = WeakValueDictionary()
"""Loaded parts by their key, for as long as any toolkit uses them."""


def text_rules_of(manifest: Manifest) -> TextRules:
    return text_rules(manifest.analyzer.language, (manifest.rules or {}).get("text"))


class Toolkit:
    def __init__(
        self,
        parts: Collection[str],
        open_part: Callable[[str], Part],
        rules: TextRules,
        shared_as: Mapping[str, str] | None = None,
    ) -> None:
        """``shared_as`` gives some parts a key. Toolkits with the same key for a part load it once between them."""
        self._shared_as = shared_as or {}
        self.kinds = [kind for name, kind in PARTS.items() if name in parts]
        self.stored = open_part
        self.rules = rules
        self.analyzer = Analyzer(rules)
        self._loaded: dict[str, Any] = {}

    def get(self, kind: PartKind[Any, Loaded]) -> Loaded:
        if kind.name not in self._loaded:
            self._loaded[kind.name] = self._load(kind)
        loaded: Loaded = self._loaded[kind.name]
        return loaded

    def _load(self, kind: PartKind[Any, Any]) -> Any:
        key = self._shared_as.get(kind.name)
        if key is None:
            return kind.load(self)
        loaded = _SHARED.get(key)
        return _SHARED.setdefault(key, kind.load(self)) if loaded is None else loaded

    def without(self, is_left_out: Callable[[PartKind[Any, Any]], bool]) -> "Toolkit":
        """Fewer parts. What is loaded stays shared."""
        smaller = copy.copy(self)
        smaller.kinds = [kind for kind in self.kinds if not is_left_out(kind)]
        return smaller

    def replacing(self, kind: PartKind[Any, Loaded], loaded: Loaded) -> "Toolkit":
        """With another working object for this part."""
        changed = copy.copy(self)
        changed._loaded = self._loaded | {kind.name: loaded}
        return changed

    def has(self, kind: PartKind[Any, Any]) -> bool:
        return any(present is kind for present in self.kinds)

    def find(self, kind: PartKind[Any, Loaded]) -> Loaded | None:
        return self.get(kind) if self.has(kind) else None

    @property
    def measures(self) -> list[str]:
        names = [name for kind in self.kinds for name in kind.measures]
        return [*names, COMBINED] if names else []

    @property
    def grade_free_measures(self) -> list[str]:
        """Those that rest on no grade and no other measure."""
        return [name for kind in self.kinds if not kind.learns_from_grades for name in kind.measures]

    @property
    def combined_weights(self) -> dict[str, float]:
        return {name: weight for kind in self.kinds for name, weight in kind.combined_weights.items()}

    def similarity(self, name: str, pairs: Sequence[Pair]) -> Array:
        if name != COMBINED:
            return self.similarities(pairs, [name])[name]
        weights = self.combined_weights
        return blend(self.similarities(pairs, blended_measures(self.measures, weights)), weights)

    def similarities(self, pairs: Sequence[Pair], names: Collection[str]) -> dict[str, Array]:
        """Each part is asked once, so that its measures can share their work."""
        scores: dict[str, Array] = {}
        for kind in self.kinds:
            wanted = [name for name in kind.measures if name in names]
            if wanted and kind.similarities:
                scores |= kind.similarities(self, pairs, wanted)
            elif wanted:
                measure: Measure = self.get(kind)
                scores[wanted[0]] = measure.similarity(pairs)
        return scores
