"""Load on ``sasgrade serve`` over loopback, while its alias moves. Clients and server share the machine."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from data import HERE, answers, model
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import Registry
from tables import write_table

sys.path.append(str(HERE.parent / "infra"))
from local_stack import free_port, process, wait_for

CLIENTS = 4
REQUESTS = {"lsa": 4000, None: 1000}


def load(url: str, measure: str | None, move: Callable[[], object]) -> list[object]:
    bodies = [
        {"answer": one.text, "reference": one.question.references, "question": one.question.prompt, "measure": measure}
        for one in islice(cycle(answers("mohler-2011")), REQUESTS[measure])
    ]
    with httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor(CLIENTS) as pool:

        def ask(number: int) -> tuple[float, str | None]:
            if number == len(bodies) // 10:
                move()
            started = time.perf_counter()
            reply = client.post("/v1/score", json=bodies[number])
            return time.perf_counter() - started, reply.json().get("model")

        started = time.perf_counter()
        seconds, models = zip(*pool.map(ask, range(len(bodies))), strict=True)
        rate = len(bodies) / (time.perf_counter() - started)
    latencies = [f"{1000 * one:.0f} ms" for one in np.percentile(seconds, [50, 99])]
    return [
        measure or "grader, with both networks",
        f"{rate:.0f}",
        *latencies,
        len(set(models) - {None}),
        models.count(None),
    ]


def main() -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    first, port = model().bundle, free_port()
    second = Bundle(first.manifest.model_copy(update={"version": "0" * 12}), first.files)
    with TemporaryDirectory() as folder:
        registry, log = Registry.at(folder), Path(folder, "log")
        for bundle in (first, second):
            registry.publish(bundle)
        promote(registry, first.manifest)
        flags = ("--model", "reference", "--registry", folder, "--port", port, "--poll", 1)
        with process(["sasgrade", "serve", *flags], {}, log):
            wait_for("the service", lambda: "Serving" in log.read_text())
            rows = [
                load(f"http://127.0.0.1:{port}", measure, partial(promote, registry, bundle.manifest))
                for measure, bundle in (("lsa", second), (None, first))
            ]
    write_table("service.md", "load", ("Scored by", "Requests a second", "p50", "p99", "Versions seen", "Failed"), rows)


if __name__ == "__main__":
    main()
