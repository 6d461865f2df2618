"""Load on ``sasgrade serve`` over loopback, while its alias moves. Clients and server share the machine.

The same answers are also scored in one batch. No answer is sent twice, and nothing is kept between runs.
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from benchmarks.data import HERE, WITHOUT_NETWORKS, answers, model
from benchmarks.tables import write_table
from benchmarks.timing import apart
from sasgrade_core import Answer, Scorer
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import Registry

sys.path.append(str(HERE.parent / "infra"))
from local_stack import free_port, process, wait_for

CLIENTS = 8
LOADS = {
    "The grader, with every part": ("reference", None, "mohler-2009"),
    "The grader, without the networks": (WITHOUT_NETWORKS, None, "mohler-2011"),
    "`lsa`": (WITHOUT_NETWORKS, "lsa", "mohler-2011"),
}


def batch_rate(name: str, measure: str | None, asked: Sequence[Answer]) -> float:
    scorer = Scorer.load(name)
    scorer.score("The newest elemnt leaves first", "The element added last is removed first.", measure=measure)
    started = time.perf_counter()
    scorer.score_class(asked, measure=measure)
    return len(asked) / (time.perf_counter() - started)


def load(
    url: str, measure: str | None, asked: Sequence[Answer], move: Callable[[], object]
) -> tuple[float, list[object]]:
    """Requests a second, and the other figures."""
    with httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor(CLIENTS) as pool:

        def ask(number: int) -> tuple[float, str | None]:
            if number == len(asked) // 10:
                move()
            answer, started = asked[number], time.perf_counter()
            body = {"reference": answer.question.references, "question": answer.question.prompt, "measure": measure}
            reply = client.post("/v1/score", json=body | {"answer": answer.text})
            return time.perf_counter() - started, reply.json().get("model")

        client.get("/readyz")
        started = time.perf_counter()
        seconds, models = zip(*pool.map(ask, range(len(asked))), strict=True)
        rate = len(asked) / (time.perf_counter() - started)
    latencies = [f"{1000 * one:.0f} ms" for one in np.percentile(seconds, [50, 99])]
    return rate, [*latencies, len(set(models) - {None}), models.count(None)]


def row_of(name: str, measure: str | None, answer_set: str) -> list[object]:
    asked = list({(one.question, one.text): one for one in answers(answer_set)}.values())
    first, port = model(name).bundle, free_port()
    second = Bundle(first.manifest.model_copy(update={"version": "0" * 12}), first.files)
    with TemporaryDirectory() as folder:
        registry, log = Registry.at(folder), Path(folder, "log")
        for bundle in (first, second):
            registry.publish(bundle)
        promote(registry, first.manifest)
        flags = ("--model", name, "--registry", folder, "--port", port, "--poll", 1)
        with process(["sasgrade", "serve", *flags], {}, log):
            wait_for("the service", lambda: "Serving" in log.read_text())
            rate, rest = load(f"http://127.0.0.1:{port}", measure, asked, partial(promote, registry, second.manifest))
    in_a_batch = apart(partial(batch_rate, name, measure, asked))
    return [f"{rate:.1f}", f"{in_a_batch:.1f}", f"{rate / in_a_batch:.0%}", *rest]


def main() -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    headers = ("Scored by", "Requests a second", "In one batch", "Share", "p50", "p99", "Versions seen", "Failed")
    write_table("load", headers, [[label, *row_of(*of_load)] for label, of_load in LOADS.items()])


if __name__ == "__main__":
    main()
