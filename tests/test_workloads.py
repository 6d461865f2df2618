"""How many cores a process counts on."""

import os

from sasgrade_core import workloads


def test_sparks_variable_overrules_the_machines_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "97")
    assert workloads.cores() == 97
    monkeypatch.setenv("OMP_NUM_THREADS", "")
    assert 1 <= workloads.cores() <= os.cpu_count()
