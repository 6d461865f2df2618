"""The models that one service offers, each kept on the version that its alias points to."""

import logging
from collections.abc import Sequence
from threading import Event

from sasgrade_core.errors import InputError, choices
from sasgrade_core.grading.model import Model
from sasgrade_core.registry.cache import open_bundle, pulled_folder
from sasgrade_core.registry.versions import VERSION, Registry, split_ref

_log = logging.getLogger("sasgrade")


class AliasWatcher:
    """A request takes ``model`` once, so it is answered by one version whatever is swapped meanwhile."""

    def __init__(self, ref: str, registry: str | None) -> None:
        self._ref = ref
        self._registry = registry
        self.failures = 0
        self.model = self._load(ref)

    def follow(self, seconds: float, stop: Event) -> None:
        if pulled_folder(self._ref, self._registry) or VERSION.fullmatch(split_ref(self._ref)[1]):
            return
        while not stop.wait(seconds):
            self.refresh()

    def refresh(self) -> None:
        try:
            label = Registry.at(self._registry).resolve(self._ref).label
            if label != self.model.manifest.label:
                self.model = self._load(label)
                _log.info("Now serving %s", label)
        except Exception as error:  # noqa: BLE001  Whatever is wrong with the new version, the old one works.
            self.failures += 1
            _log.warning("Keeping %s: %s", self.model.manifest.label, error)

    def _load(self, ref: str) -> Model:
        """Rescoring the probes verifies the model, and loads every part before a request needs it."""
        model = Model(open_bundle(ref, self._registry), shares_parts=True)
        model.check_probes()
        return model


class Catalogue:
    def __init__(self, refs: Sequence[str], registry: str | None) -> None:
        self.watchers: dict[str, AliasWatcher] = {}
        for ref in dict.fromkeys(refs):
            watcher = AliasWatcher(ref, registry)
            name = watcher.model.manifest.name
            if name in self.watchers:
                raise InputError(f"Requests choose a model by its name, and '{name}' is given twice. Serve it once.")
            self.watchers[name] = watcher

    @property
    def models(self) -> list[Model]:
        return [watcher.model for watcher in self.watchers.values()]

    def model(self, name: str | None) -> Model:
        """Among several, none is the default: one course's answers must never get another's grader by oversight."""
        if name is None and len(self.watchers) == 1:
            return self.models[0]
        if name is None:
            raise InputError(f"This service has several models. Name one as 'model'. {choices('', self.watchers)}")
        if name not in self.watchers:
            raise InputError(f"This service has no model of that name. {choices(name, self.watchers)}")
        return self.watchers[name].model
