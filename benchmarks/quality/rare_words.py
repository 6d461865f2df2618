"""What the aligner and the grader of ``reference`` lose when rare words stay out, trained anew on SciEntsBank."""

import numpy as np

from benchmarks.data import answers, model
from benchmarks.quality.figures import agreement_of
from benchmarks.tables import write_table
from sasgrade_core.evaluation.metrics import correlation
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.training.trainer import TrainingSet, train
from sasgrade_core.paraphrase.corpus import pair_of
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.paraphrase.training import trained_on
from sasgrade_core.parts import aligner, annotation
from sasgrade_core.parts.grader import GraderSettings

HEADERS = ("`min_learners`", "Words in the aligner", "r of `paraphrase`", "The grader's weighted F1")


def main() -> None:
    toolkit = model().toolkit.without(lambda kind: not kind.is_refitted)
    annotating, rows = toolkit.get(annotation.PART), []
    training = TrainingSet.of(toolkit, answers("semeval-2013/training/2way/sciEntsBank"))
    tests = [answers(f"semeval-2013/test/2way/sciEntsBank/test-unseen-{name}") for name in ("answers", "questions")]
    for settings in (AlignerSettings(min_learners=1), AlignerSettings()):
        paraphraser = trained_on(training.readings, settings, annotating.relations, gold=False)
        refitted = toolkit.replacing(aligner.PART, paraphraser)
        grader, of_measure, of_grader = Grader(refitted, train(training, refitted, GraderSettings()), ""), [], []
        for tested in tests:
            scores = refitted.similarity("paraphrase", list(map(pair_of, annotating.read(tested))))
            of_measure.append(correlation(scores, np.array([answer.share for answer in tested])))
            grades = grader.grade(tested, options=GradingOptions(same_course=True))
            of_grader.append(agreement_of(list(zip(tested, grades, strict=True)))["weighted_f1"])
        figures = (" / ".join(f"{figure:.3f}" for figure in both) for both in (of_measure, of_grader))
        rows.append([settings.min_learners, f"{len(paraphraser.part.arrays['terms']):,}", *figures])
    write_table("rare-words", HEADERS, rows)
