"""Starts Spark."""

import atexit
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from tempfile import gettempdir, mkdtemp
from zipfile import ZipFile

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.sql import SparkSession

from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.storage import Location
from sasgrade_jobs.config import Spark

DEFAULT_MASTER = "local[*]"
_CONNECT = "sc://"
_CONNECT_TRIES = 4
_OF_QUERIES = {
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4000",
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    # Spark takes whatever Python reads for tiny. So it may broadcast only what it has measured.
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
}
_OF_THE_JVM = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # Results are the size of the vocabulary, which has its own caps.
    "spark.driver.maxResultSize": "0",
    # What is shuffled is mostly numbers, in records of megabytes.
    "spark.shuffle.compress": "false",
    "spark.buffer.size": "1048576",
    "spark.shuffle.file.buffer": "256k",
}
_FEW_CORES = 4


def session(settings: Spark, master: str | None, logs: Location | None) -> SparkSession:
    """The running session, or a new one. Under spark-submit, its master and log stay as they are."""
    if running := SparkSession.getActiveSession():
        return running
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        logging.getLogger(name).disabled = True
    master = master or settings.named_master() or DEFAULT_MASTER
    if master.startswith(_CONNECT) and "PYSPARK_GATEWAY_PORT" not in os.environ:
        return _connect(settings, master)
    spark = _start(settings, master, logs)
    if not str(spark.sparkContext.master).startswith("local"):
        spark.sparkContext.addPyFile(_zipped_code())
    return spark


def is_connect(spark: SparkSession) -> bool:
    return not hasattr(spark, "sparkContext")


def _connect(settings: Spark, url: str) -> SparkSession:
    """The server's JVM is running already, so only the settings of queries can be changed."""
    import_module("grpc")  # So that a missing extra is named.
    from pyspark.sql.connect.client.retries import DefaultPolicy

    host = url.partition("/;")[0]  # What follows may hold a token.
    warnings.filterwarnings("ignore", r"\[RETRIES_EXCEEDED]")
    try:
        spark = SparkSession.builder.remote(url).create()
        default_policies = spark.client.get_retry_policies()
        spark.client.set_retry_policies([DefaultPolicy(max_retries=_CONNECT_TRIES)])
        spark.addArtifact(_zipped_code(), pyfile=True)
        spark.client.set_retry_policies(default_policies)
    except ValueError:
        raise InputError(f"{host} is no address of Spark Connect. Write it like sc://HOST:15002.") from None
    except PySparkException as error:
        raise PassingFault(f"Spark Connect does not answer at {host}. Check its address, port and token.") from error
    for key, value in (_OF_QUERIES | settings.properties()).items():
        if key.startswith("spark.sql."):
            spark.conf.set(key, value)
    return spark


def _zipped_code() -> str:
    """Executors run this very code, whatever they have installed."""
    archive = Path(mkdtemp(), "sasgrade.zip")
    atexit.register(shutil.rmtree, archive.parent, ignore_errors=True)
    with ZipFile(archive, "w") as zipped:
        for package in ("sasgrade_core", "sasgrade_jobs"):
            root = Path(str(files(package)))
            for file in (*root.rglob("*.py"), *root.rglob("*.toml"), *root.rglob("*.json")):
                zipped.write(file, file.relative_to(root.parent))
    return str(archive)


def _start(settings: Spark, master: str, logs: Location | None) -> SparkSession:
    conf = _OF_THE_JVM | _OF_QUERIES | settings.properties()
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        return SparkSession.builder.config(map=dict(conf)).getOrCreate()

    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise InputError("Spark needs Java 17 or later, and none was found. Install it, or set JAVA_HOME.")
    defaults: dict[str, str] = {}
    java = [f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties').as_uri()}"]
    if master.startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # Or each of the JVM's threads keeps what it has freed.
        cores = os.cpu_count() or 1
        defaults["spark.sql.shuffle.partitions"] = str(4 * cores)
        # Here the JVM only moves bytes between Python's workers, and its optimising compiler would take a core.
        java += ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"]
        java += ["-XX:TieredStopAtLevel=1"] * (cores <= _FEW_CORES)
    os.environ.setdefault("PYSPARK_PYTHON", conf.get("spark.pyspark.python", sys.executable))
    log = ((logs and logs.path) or Path(gettempdir())) / f"sasgrade-spark-{os.getpid()}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    os.environ["SASGRADE_SPARK_LOG"] = str(log)
    defaults["spark.driver.defaultJavaOptions"] = " ".join(java)
    try:
        with _output_to(log):
            return (
                SparkSession.builder.appName("sasgrade").config(map={**defaults, **conf}).master(master).getOrCreate()
            )
    except (PySparkRuntimeError, Py4JJavaError):
        raise InputError(f"Spark did not start on {master}. It needs Java 17 or later; see {log}.") from None


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """Processes started in here, the JVM and through it Python's workers, keep the log as their output."""
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with log.open("ab") as file:
            for stream in saved:
                os.dup2(file.fileno(), stream)
        yield
    finally:
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)
