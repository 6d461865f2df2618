"""``serve``."""

import logging
import os
import warnings
from ipaddress import ip_address
from threading import Event, Thread
from typing import Annotated

from typer import Option

from sasgrade_core.cli.grading import flags_for, judge_flags
from sasgrade_core.cli.listening import listen
from sasgrade_core.cli.options import RegistryUrl
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError, InputWarning
from sasgrade_core.judges.language_model.server import LanguageModel
from sasgrade_core.workloads import cores

_MAX_CONNECTIONS = 256


@flags_for("language_model", judge_flags)
def serve(
    model: Annotated[
        list[str], Option(metavar="REF", help="NAME, NAME@ALIAS, NAME@VERSION or a folder. Repeat it for each course.")
    ],
    language_model: LanguageModel | None,
    host: Annotated[str, Option(help="Any but a loopback address needs a token in SASGRADE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    poll: Annotated[float, Option(min=0.1, metavar="SECONDS", help="How often to look at the alias.")] = 30,
    registry: RegistryUrl = None,
    workers: Annotated[int | None, Option(min=1, help="How many cores to score on. By default all.")] = None,
) -> None:
    """Score over HTTP, and follow each alias to each new version."""
    token = os.environ.get("SASGRADE_TOKEN")
    if not token and not _is_loopback(host):
        raise InputError(f"Other machines could reach {host}. Set SASGRADE_TOKEN to a secret, or use 127.0.0.1.")
    import uvicorn

    from sasgrade_core.service.app import create_app
    from sasgrade_core.service.catalogue import Catalogue

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    if workers:
        os.environ["OMP_NUM_THREADS"] = str(workers)  # It bounds the networks too.
    catalogue = Catalogue(model, registry)
    if language_model:
        language_model.check()
    warnings.simplefilter("ignore", InputWarning)  # They would quote requests in the log.
    listener = listen(host, port)
    for watcher in catalogue.watchers.values():
        Thread(target=watcher.follow, args=(poll, Event()), daemon=True).start()
    labels = ", ".join(served.manifest.label for served in catalogue.models)
    say(f"Serving {labels} at http://{host}:{listener.getsockname()[1]}")
    app = create_app(catalogue, token, cores(), language_model)
    config = uvicorn.Config(app, access_log=False, log_level="warning", limit_concurrency=_MAX_CONNECTIONS)
    uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
