"""How many cores a process counts on."""

import os

import pytest

from sasgrade_core import workloads


@pytest.mark.parametrize(
    ("files", "variable", "expected"),
    [
        ({}, "", 8),
        ({"cpu.max": "max 100000\n"}, "", 8),
        ({"cpu.max": "250000 100000\n"}, "", 3),
        ({"cpu.max": "1600000 100000\n"}, "", 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, "", 1),
        ({"cpu.max": "250000 100000\n"}, "5", 5),
    ],
)
def test_a_containers_quota_and_sparks_variable_count(tmp_path, monkeypatch, files, variable, expected):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(workloads, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert workloads.cores() == expected
