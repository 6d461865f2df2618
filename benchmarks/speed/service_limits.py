"""Sends the heaviest requests that the limits allow to a service under a memory cap. Usage: service_limits.py [REF [N]]

With N, only every N-th request is sent.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import psutil

from benchmarks.data import HERE, model
from benchmarks.speed.heavy_requests import Body, heavy_requests
from benchmarks.tables import write_table

sys.path.append(str(HERE.parent / "infra"))
from local_stack import free_port, process, wait_for

MEMORY_CAP = 8 << 30
"""Of address space, which is far more than what is in use."""
SMALL = {"answer": "It never ends", "reference": "A loop that never ends."}


class Outcome(NamedTuple):
    seconds: float
    name: str
    status: int
    small_seconds: float
    health_seconds: float
    """The longest waits meanwhile."""


def seconds_for(client: httpx.Client, path: str, body: Body | None = None) -> float:
    return client.request("POST" if body else "GET", path, json=body).raise_for_status().elapsed.total_seconds()


def send(client: httpx.Client, name: str, body: Body) -> Outcome:
    small, health = [0.0], [0.0]
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(client.post, "/v1/score-class", json=body)
        while not pending.done():
            small.append(seconds_for(client, "/v1/score", SMALL))
            health.append(seconds_for(client, "/healthz"))
            time.sleep(0.5)
    reply = pending.result()
    if reply.status_code != httpx.codes.UNPROCESSABLE_ENTITY:
        reply.raise_for_status()
    return Outcome(reply.elapsed.total_seconds(), name, reply.status_code, max(small), max(health))


def peak_bytes(process_id: int) -> int:
    """Of the service and each of its processes, added up. What they share counts in each."""
    service, total = psutil.Process(process_id), 0
    for one in (service, *service.children(recursive=True)):
        status = dict(line.split(":", 1) for line in Path(f"/proc/{one.pid}/status").read_text().splitlines())
        total += int(status["VmHWM"].split()[0]) << 10
    return total


def main(ref: str = "demo", step: str = "1") -> None:
    os.environ["SASGRADE_KEPT_INFERENCES"] = "0"
    requests, port = list(heavy_requests(model(ref).analyzer.max_word_pairs))[:: int(step)], free_port()
    command = ["prlimit", f"--as={MEMORY_CAP}", "sasgrade", "serve", "--model", ref, "--port", port]
    outcomes = []
    with (
        TemporaryDirectory() as folder,
        process(command, {}, log := Path(folder, "log")) as service,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None) as client,
    ):
        wait_for("the service", lambda: "Serving" in log.read_text())
        for name, body in requests:
            outcomes.append(send(client, name, body))
            print(outcomes[-1], flush=True)
        peak = peak_bytes(service.pid)
    refusals = [one.seconds for one in outcomes if one.status != httpx.codes.OK]
    slowest = max(outcomes)
    rows = [
        ["Requests answered, and refused", f"{len(outcomes) - len(refusals)} and {len(refusals)}"],
        ["The slowest", f"{slowest.seconds:.0f} s: {slowest.name}"],
        ["The slowest refusal", f"{max(refusals, default=0):.2f} s"],
        ["Peak memory", f"{peak / 1e9:.2f} GB"],
        ["The longest wait of a small request meanwhile", f"{max(one.small_seconds for one in outcomes):.2f} s"],
        ["The longest wait of `/healthz`", f"{max(one.health_seconds for one in outcomes):.2f} s"],
    ]
    write_table(f"limits-{ref}", (f"`{ref}`", ""), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
