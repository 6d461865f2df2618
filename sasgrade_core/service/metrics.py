"""What Prometheus is told of the models: which are served, and how their answers fare beside those of the build."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from sasgrade_core.evaluation.drift import Tally
from sasgrade_core.grading.model import Model
from sasgrade_core.service.catalogue import Catalogue

_SCORE_BUCKETS = [tenth / 10 for tenth in range(11)]


class ServedModels(Collector):
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def collect(self) -> Iterator[Metric]:
        served = InfoMetricFamily("sasgrade_model", "The version being served")
        usual = GaugeMetricFamily(
            "sasgrade_build_figure", "On the build's held-out answers", labels=("model", "figure")
        )
        for model in self._catalogue.models:
            served.add_metric((), {"model": model.manifest.label})
            for figure, value in model.manifest.usual.items():
                usual.add_metric((model.manifest.label, figure), value)
        failures = sum(watcher.failures for watcher in self._catalogue.watchers.values())
        yield served
        yield usual
        yield CounterMetricFamily("sasgrade_refresh_failures", "Failed tries to follow an alias", failures)


class Drift:
    def __init__(self, metrics: CollectorRegistry) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"sasgrade_{name}", meaning, ("model", *labels), registry=metrics)

        self._scores = Histogram("sasgrade_score", "Scores given", ("model",), buckets=_SCORE_BUCKETS, registry=metrics)
        self._for_review = counter("answers_for_review", "Answers marked for review")
        self._flags = counter("answers_flagged", "Answers with this flag", "flag")
        self._words = counter("words", "Words in answers")
        self._unknown_words = counter("unknown_words", "Words that neither the model nor the question knows")

    def observe(self, model: Model, tally: Tally) -> None:
        label = model.manifest.label
        scores = self._scores.labels(label)
        for score in tally.scores:
            scores.observe(score)
        for flag, count in tally.flags.items():
            self._flags.labels(label, flag).inc(count)
        self._for_review.labels(label).inc(tally.for_review)
        self._words.labels(label).inc(tally.words)
        self._unknown_words.labels(label).inc(tally.unknown_words)
