"""``extract`` and ``subset``."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sasgrade_core.cli.terminal import printable, progress, say
from sasgrade_core.errors import InputError, choices
from sasgrade_core.registry.versions import Registry
from sasgrade_core.reports.card import described
from sasgrade_core.storage import Location
from sasgrade_jobs.cli.build import run_steps
from sasgrade_jobs.cli.options import Master, Overrides, ProfileName, WorkspaceUrl

if TYPE_CHECKING:
    from sasgrade_jobs.config import Profile


class Format(StrEnum):
    parquet = "parquet"
    jsonl = "jsonl"


def extract(
    dumps: Annotated[list[str], Argument(metavar="DUMP...", help="Dump files, or folders of them.")],
    out: Annotated[str, Option(metavar="DIR", help="A new or empty folder.")],
    form: Annotated[Format, Option("--format")] = Format.parquet,
    master: Master = None,
) -> None:
    """Write a dump's articles: id, title, text, links, anchors, categories and disambiguation."""
    from sasgrade_jobs.config import Spark
    from sasgrade_jobs.spark import extraction
    from sasgrade_jobs.spark.progress import watched
    from sasgrade_jobs.spark.session import session
    from sasgrade_jobs.spark.workers import Workers
    from sasgrade_jobs.wikipedia.mirror import dump_files

    files, folder = dump_files(dumps), Location.of(out)
    if folder.files():
        raise InputError(f"{folder} is not empty. Name a new folder.")
    with progress("extract") as report:
        spark = session(Spark(), master, None)
        with watched(spark, report):
            outcome = extraction.extract(Workers(spark, folder / "unfinished"), files, folder, form)
    for note in outcome.notes:
        say(note)
    print(f"{described(outcome.counts)}\nThe articles are in {folder}")


def subset(
    corpus: Annotated[str, Argument(help="A corpus of the profile, or one made with --set corpora.NAME.KEY=VALUE.")],
    profile: ProfileName = "demo",
    overrides: Overrides = None,
    limit: Annotated[int, Option(min=0, help="How many articles to list; 0 for all.")] = 50,
    workspace: WorkspaceUrl = None,
    master: Master = None,
) -> None:
    """Count and list the articles that a corpus would hold. Parses the dump, if no build has yet."""
    from sasgrade_jobs.engine.planner import freeze
    from sasgrade_jobs.engine.task import completed
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.profiles.loader import load_profile
    from sasgrade_jobs.spark.session import session
    from sasgrade_jobs.spark.subsets import select, unmatched
    from sasgrade_jobs.spark.workers import Workers
    from sasgrade_jobs.tables import Table

    settings = load_profile(profile, overrides or ())
    if corpus not in (known := {"all", *settings.corpora}):
        raise InputError(f"The profile has no corpus '{corpus}'. {choices(corpus, known)}")
    if not settings.corpus(corpus).uses_dump:
        raise InputError(f"Corpus '{corpus}' is a folder alone, and selects no articles.")
    if settings.corpus(corpus).course:
        _for_a_course(settings, corpus, limit, workspace, master)
        return
    plan = freeze(settings, Workspace.at(workspace), Registry.at())
    run_steps(plan, plan.needed_for("parse"), master)
    parsed, marker = completed(plan, "parse")
    spark = session(settings.spark, master, Location(plan.workspace) / "logs")
    workers, pages = Workers(spark, Location(plan.workspace) / "scratch"), Table.at(parsed / "pages")
    chosen = select(workers, pages, settings.corpus(corpus)).localCheckpoint()
    listed = chosen.orderBy("title", "id")
    for row in (listed.limit(limit) if limit else listed).toLocalIterator():
        print(f"{row.id}\t{printable(row.title)}")
    for note in unmatched(workers, pages, settings.corpus(corpus)):
        say(note)
    say(f"{corpus}: {chosen.count():,} of {marker.counts['articles']:,} articles")


def _for_a_course(settings: Profile, corpus: str, limit: int, workspace: str | None, master: str | None) -> None:
    """It runs the corpus's own stage, which a build then skips."""
    from sasgrade_core.parts.tfidf import TfIdfSettings
    from sasgrade_jobs.engine.contents import corpus_report
    from sasgrade_jobs.engine.planner import freeze
    from sasgrade_jobs.engine.workspace import Workspace

    using_it = settings.model_copy(update={"tfidf": TfIdfSettings(corpus=corpus)})
    plan = freeze(using_it, Workspace.at(workspace), Registry.at())
    run_steps(plan, plan.needed_for(f"corpus:{corpus}"), master)
    report = corpus_report(plan, corpus, limit or None)
    for article in report.articles:
        print("\t".join(printable(str(cell)) for cell in article))
    say("\n".join([f"{corpus}: {report.documents:,} documents", *(report.coverage.lines() if report.coverage else ())]))
