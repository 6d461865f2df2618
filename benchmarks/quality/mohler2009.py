"""Writes Tables 2, 3 and 4 and Figure 1 of Mohler and Mihalcea 2009.

Each corpus of the study is a build of ``reference.toml`` with other settings, so the dump is parsed and
its terms are counted once, and a second run builds nothing.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.data import DOCS, HERE, answers, data
from benchmarks.quality.word_similarity import lee, wordsim
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import CORRECT_ABOVE, classes_of
from sasgrade_core.arrays import ratio
from sasgrade_core.bundles.manifest import Scoring
from sasgrade_core.evaluation import bootstrap, threshold
from sasgrade_core.evaluation.metrics import Graded, agreement
from sasgrade_core.grading.model import Model
from sasgrade_core.parts.table import PARTS
from sasgrade_core.registry.versions import Registry
from sasgrade_jobs.cli.build import run_steps
from sasgrade_jobs.config import Corpus, Profile
from sasgrade_jobs.engine.assembly import draft
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.planner import freeze
from sasgrade_jobs.engine.task import completed
from sasgrade_jobs.engine.workspace import Workspace
from sasgrade_jobs.profiles.loader import load_profile

TABLE_2 = {"path": 0.4413, "lch": 0.2231, "lesk": 0.3630, "wup": 0.3366, "resnik": 0.2520, "lin": 0.3916}
TABLE_2 |= {"jcn": 0.4499, "hso": 0.1961, "lsa": 0.4286, "esa": 0.4681, "tfidf": 0.3647}
LSA_SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
ESA_SHARES = (0.1, 0.3, 1)
FEEDBACK = range(11)

REFERENCE = load_profile(str(HERE / "reference.toml"))
TEST = answers("mohler-2009")


def built(part: str, corpus: Corpus | None = None, **settings: Any) -> Plan:
    """A plan with this one part of the reference model, run to its end."""
    sections: dict[str, Any] = dict.fromkeys(PARTS)
    settings |= {"corpus": "study"} if corpus else {}
    sections[part] = getattr(REFERENCE, part).model_copy(update=settings)
    profile: Profile = REFERENCE.model_copy(update={**sections, "corpora": {**REFERENCE.corpora, "study": corpus}})
    plan = freeze(profile, Workspace.at(), Registry.at())
    run_steps(plan, plan.needed_for(part), None)
    return plan


def as_model(plan: Plan, *, demote: bool = False) -> Model:
    """Without demoting, as in the paper, unless asked."""
    profile = plan.profile.model_copy(update={"scoring": Scoring(demote_question=demote)})
    return Model(draft(plan.model_copy(update={"profile": profile})))


def figures(model: Model, measure: str, feedback: int = 0) -> list[Any]:
    measured = agreement(TEST, model.similarity(TEST, measure, feedback))
    return [measured["pearson"], measured["pearson_per_assignment"]]


def both_ways(plan: Plan, measure: str) -> list[Any]:
    return [figures(as_model(plan, demote=demote), measure)[0] for demote in (False, True)]


@cache
def article_sizes(pages: str) -> dict[int, int]:
    table = pq.read_table(pages, columns=["id", "text"]).drop_null()
    return dict(zip(table["id"].to_pylist(), pc.binary_length(table["text"]).to_pylist(), strict=True))


def sizes_in(plan: Plan) -> list[int]:
    sizes = article_sizes(f"{completed(plan, 'parse')[0]}/pages")
    ids = pq.read_table(f"{completed(plan, plan.step_with_bags('study'))[0]}/bags", columns=["id"])["id"].to_pylist()
    return [sizes[page] for page in ids]


def share_of(share: float) -> Corpus:
    return Corpus(share=share) if share < 1 else Corpus()


def tables_2_and_3() -> None:
    everything, subset = Corpus(), REFERENCE.corpus("cs")
    plans = {"lsa": built("lsa", everything), "esa": built("esa", everything), "tfidf": built("tfidf")}
    lexicon = built("lexicon")
    rows = [[f"`{name}`", f"{r:.4f}", *both_ways(plans.get(name, lexicon), name)] for name, r in TABLE_2.items()]
    write_table("table-2", ("Measure", "Paper", "Ours", "Ours, question demoted"), rows)

    notes_bytes = sum(file.stat().st_size for file in data("notes").iterdir())
    small = Corpus(size=round(notes_bytes / np.mean(sizes_in(plans["lsa"]))))
    study = [
        ("LSA, everything", "lsa", everything, "1.8 GB", 0.4286),
        ("LSA, random sample of the notes' size", "lsa", small, "0.3 MB", 0.3518),
        ("ESA, everything", "esa", everything, "1.8 GB", 0.4681),
        ("LSA, computer science subset", "lsa", subset, "77.1 MB", 0.4628),
        ("LSA, lecture notes", "lsa", Corpus(folder=str(data("notes"))), "0.3 MB", 0.4146),
        ("ESA, computer science subset", "esa", subset, "77.1 MB", 0.4385),
    ]
    rows = []
    for label, part, corpus, size, r in study:
        plan = built(part, corpus)
        own_size = notes_bytes if corpus.folder else sum(sizes_in(plan))
        rows.append([label, size, f"{r:.4f}", f"{own_size / 1e6:.1f} MB", *both_ways(plan, part)])
    write_table("table-3", ("Corpus", "Paper's size", "Paper", "Our size", "Ours", "Ours, demoted"), rows)


def growth() -> None:
    builds = [("LSA", share, built("lsa", share_of(share))) for share in LSA_SHARES]
    builds += [("ESA, threshold 0.005", share, built("esa", share_of(share), threshold=0.005)) for share in ESA_SHARES]
    builds += [("ESA, threshold 0.05 (default)", 1, built("esa", Corpus()))]
    builds += [("ESA, unpruned", 1, built("esa", Corpus(), threshold=0, max_postings=10**9))]
    rows = []
    for label, share, plan in builds:
        model, name = as_model(plan), label[:3].lower()
        measure = model.toolkit.get(PARTS[name])
        rows.append([label, f"{share:.0%}", figures(model, name)[0], wordsim(measure), lee(measure)])
    write_table("size", ("Model", "Share of articles", "r per answer", "WordSim-353", "Lee"), rows)


def table_4(reference: Plan) -> None:
    plain, demoted = as_model(reference), as_model(reference, demote=True)
    systems = [
        ("`tfidf`", "tfidf", 0, ".3647 / .4897"),
        *(("`path`", "path", n, paper) for n, paper in ((0, ".4413"), (4, ""), (6, ".4887 / .6344"))),
        *(("`lsa`, subset", "lsa", n, paper) for n, paper in ((0, ".4628"), (4, ""), (6, ".5099 / .6735"))),
        *(("`esa`", "esa", n, paper) for n, paper in ((0, ".4681"), (4, ""), (6, ".4893 / .6498"))),
        ("`combined`", "combined", 0, ""),
    ]
    rows = [
        [label, n, paper, *("{:.3f} / {:.3f}".format(*figures(model, name, n)) for model in (plain, demoted))]
        for label, name, n, paper in systems
    ]
    write_table("table-4", ("Measure", "Feedback", "Paper", "Ours", "Ours, question demoted"), rows)

    decisions = []
    for name, model, n in (("lsa", plain, 4), ("combined", demoted, 0)):
        scores = model.similarity(TEST, name, n)
        shares = Graded.of(TEST, scores).shares
        for side, accepted in (("rejected", shares > CORRECT_ABOVE), ("accepted", shares >= CORRECT_ABOVE)):
            measured = threshold.cross_validated(scores, accepted) or {}
            decisions.append([f"`{name}`, feedback {n}", side, measured["accuracy"], measured["majority_baseline"]])
    write_table("accept", ("Measure", "A grade of 2.5 is", "Accuracy", "Accepting everything"), decisions)
    test = bootstrap.paired_test(TEST, demoted.similarity(TEST, "combined"), demoted.similarity(TEST, "tfidf"))
    print("combined against tfidf:", test)


def feedback_apart(reference: Plan, top: int = 4) -> None:
    """Feedback does two things: it adds words to the reference, and multiplies by a ceiling. Here each is alone."""
    model, rows = as_model(reference), []
    for name in ("path", "lsa", "esa"):
        first, both = model.similarity(TEST, name), model.similarity(TEST, name, top)
        ceiling = np.ones(len(TEST))
        for members in classes_of(TEST).values():
            ranked = sorted(members, key=lambda row: (-first[row], TEST[row].text))
            ceiling[ranked[top:]] = first[ranked[top - 1]]
        variants = (first, ratio(both, ceiling), first * ceiling, both)
        rows.append([f"`{name}`", *(agreement(TEST, scores)["pearson"] for scores in variants)])
    write_table("feedback", ("Measure", "No feedback", "Words alone", "Ceiling alone", "Both"), rows)


def figure_1(reference: Plan, measures: Sequence[str] = ("path", "lsa", "esa", "tfidf")) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    paper = {"path": (0.4413, 0.4887), "lsa": (0.4628, 0.5099), "esa": (0.4681, 0.4893)}
    for axis, demote in zip(axes, (False, True), strict=True):
        model = as_model(reference, demote=demote)
        for name in measures:
            (line,) = axis.plot(FEEDBACK, [figures(model, name, n)[0] for n in FEEDBACK], label=name)
            if name in paper and not demote:
                axis.plot((0, 6), paper[name], "o:", color=line.get_color(), fillstyle="none")
        title = "Question demoted" if demote else "As in the paper (circles: its own figures)"
        axis.set(title=title, xlabel="Answers fed back")
    axes[0].set_ylabel("Pearson's r per answer")
    axes[1].legend()
    figure.savefig(DOCS / "figures/feedback.png", dpi=90)


def main() -> None:
    unused = dict.fromkeys(PARTS.keys() - {"tfidf", "lsa", "esa", "lexicon"})
    reference = freeze(REFERENCE.model_copy(update=unused), Workspace.at(), Registry.at())
    run_steps(reference, reference.needed_for("bundle"), None)
    table_4(reference)
    feedback_apart(reference)
    figure_1(reference)
    tables_2_and_3()
    growth()
