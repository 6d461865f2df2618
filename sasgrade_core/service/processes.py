"""Scores in further processes, as Python code uses only one core in each.

They map the same files as the service does, so a model's arrays are in memory once.
"""

import os
import signal
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from threading import Lock, Thread
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import InputError, InputWarning
from sasgrade_core.grading.model import Model
from sasgrade_core.parts.kind import NETWORKS
from sasgrade_core.service.jobs import Job, Scored
from sasgrade_core.storage import Location

_START_METHOD = "forkserver" if os.name == "posix" else "spawn"
"""With ``spawn``, the service would wait for ever to hand its models to a process that was killed as it started."""


class _Version(NamedTuple):
    name: str
    label: str
    manifest: bytes
    """As JSON, which is quick to send with each job."""
    files: dict[str, str]

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        files = {path: file.url for path, file in bundle.files.items()}
        return cls(bundle.manifest.name, bundle.manifest.label, bundle.manifest.to_json(), files)

    def bundle(self) -> Bundle:
        files = {path: Location.of(url) for path, url in self.files.items()}
        return Bundle(Manifest.model_validate_json(self.manifest), files)


def needs_processes(model: Model) -> bool:
    """A network runs on every core in one process, and each further one would need its own copy of the weights."""
    return not any(kind.extra is NETWORKS for kind in model.toolkit.kinds)


class Processes:
    """Each starts when the others are busy, and takes jobs once it has loaded the ``served`` models."""

    def __init__(self, most: int, served: Callable[[], Iterable[Model]]) -> None:
        self._most, self._served, self._lock = most, served, Lock()
        self._versions: WeakKeyDictionary[Model, _Version] = WeakKeyDictionary()
        self._to_load: dict[str, _Version] = {}
        self._pool: ProcessPoolExecutor | None = None

    def start_one(self) -> None:
        self._running().submit(os.getpid).result()

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def run(self, model: Model, job: Job) -> Scored:
        """If a process has been killed, the job gets one more try in new ones."""
        pool, version = self._running(), self._version(model)
        try:
            scored = pool.submit(_run, version, job).result()
        except (BrokenProcessPool, BrokenPipeError):
            scored = self._running(broken=pool).submit(_run, version, job).result()
        return scored or job.run(model)

    def _running(self, broken: ProcessPoolExecutor | None = None) -> ProcessPoolExecutor:
        with self._lock:
            # The pool reads this whenever it starts a process, so it is kept up to date.
            for model in filter(needs_processes, self._served()):
                self._to_load[model.manifest.name] = self._version(model)
            if self._pool is None or self._pool is broken:
                os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # For the new processes, which have a core each.
                self._pool = ProcessPoolExecutor(self._most, get_context(_START_METHOD), _start, (self._to_load,))
            return self._pool

    def _version(self, model: Model) -> _Version:
        if model not in self._versions:
            self._versions[model] = _Version.of(model.bundle)
        return self._versions[model]


_loaded: dict[str, Model] = {}
"""In a scoring process, the version of each model that was asked for last."""


def _start(versions: Mapping[str, _Version]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The service ends its processes, after their last jobs.
    warnings.simplefilter("ignore", InputWarning)  # They would quote requests in the log.
    Thread(target=_end_with_the_service, daemon=True).start()
    for version in versions.values():
        _model(version)


def _end_with_the_service() -> None:
    if service := parent_process():
        service.join()
        os._exit(0)


def _run(version: _Version, job: Job) -> Scored | None:
    model = _model(version)
    return job.run(model) if model else None


def _model(version: _Version) -> Model | None:
    """None if its files are gone. The service itself has them open, and can still score with it."""
    if version.name not in _loaded or _loaded[version.name].manifest.label != version.label:
        try:
            model = Model(version.bundle(), shares_parts=True)
            model.check_probes()
        except (OSError, InputError):
            return None
        _loaded[version.name] = model
    return _loaded[version.name]
