"""Reports the progress of Spark's jobs, and turns their failures back into ours."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.progress import status
from sasgrade_jobs.spark.session import is_connect

_OUR_ERROR = re.compile(r"^sasgrade_core\.errors\.(InputError|PassingFault): (.*)", re.MULTILINE)


@contextmanager
def watched(spark: SparkSession, report: Callable[[str], None]) -> Iterator[None]:
    try:
        with (_told if is_connect(spark) else _polled)(spark, report):
            yield
    except (PySparkException, Py4JError) as error:
        text = str(error)
        if ours := _OUR_ERROR.search(text):
            raise (InputError if ours[1] == "InputError" else PassingFault)(ours[2]) from None
        log = os.environ.get("SASGRADE_SPARK_LOG", "Spark's log")
        causes = re.findall(r"^(?:: |Caused by: )?([\w.]+(?:Error|Exception): .*)", text, re.MULTILINE)
        raise PassingFault(f"A Spark job failed: {(causes or [text])[-1][:500]} See {log}.") from error


@contextmanager
def _told(spark: SparkSession, report: Callable[[str], None]) -> Iterator[None]:
    show = _with_time_left(report)

    def handle(stages: Iterable[Any] | None, **_: object) -> None:
        if stages := list(stages or ()):
            show(sum(stage.num_completed_tasks for stage in stages), sum(stage.num_tasks for stage in stages))

    spark.registerProgressHandler(handle)  # type: ignore[arg-type]
    try:
        yield
    finally:
        spark.removeProgressHandler(handle)  # type: ignore[arg-type]


@contextmanager
def _polled(spark: SparkSession, report: Callable[[str], None]) -> Iterator[None]:
    done = Event()
    watcher = Thread(target=_watch, args=(spark, report, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(spark: SparkSession, report: Callable[[str], None], done: Event) -> None:
    tracker, show = spark.sparkContext.statusTracker(), _with_time_left(report)
    while not done.wait(1):
        try:
            stages = [info for info in map(tracker.getStageInfo, tracker.getActiveStageIds()) if info]
        except Py4JError:
            return  # The JVM is gone, which the stage itself is about to report.
        if stages:
            show(sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages))


def _with_time_left(report: Callable[[str], None]) -> Callable[[int, int], None]:
    """A step has several jobs, and the time is that of the one that runs."""
    started, last = time.monotonic(), (0, 0)

    def show(done: int, total: int) -> None:
        nonlocal started, last
        started, last = time.monotonic() - 1 if done < last[0] or total != last[1] else started, (done, total)
        report(status(done, total, "tasks", time.monotonic() - started))

    return show
