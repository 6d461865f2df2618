"""Part ``tuning``: a tuned inference model, and for each training answer the score of one that never saw its grade."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.folds import answer_folds, question_folds
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.measures.entailment import MAX_TOKENS
from sasgrade_core.measures.tuned import pair_key, tuning_pair
from sasgrade_core.paraphrase.corpus import pair_of
from sasgrade_core.parts import annotation, entailment, tuning
from sasgrade_jobs.engine.assembly import toolkit_of, training_sets
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.hub import read_model_file
from sasgrade_jobs.networks import pytorch
from sasgrade_jobs.networks.packing import label_positions, with_tokenizer
from sasgrade_jobs.networks.tuning import Tuner
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    settings, source = task.settings(tuning.PART), task.settings(entailment.PART)
    answers = [answer for of_set in training_sets(task) for answer in of_set if answer.grade is not None]
    pairs = [pair_of(reading) for reading in toolkit_of(task).get(annotation.PART).read(answers)]
    keys = np.array([pair_key(pair) for pair in pairs])
    folds = _folds(answers, keys, settings.folds)
    tokenizer = Tokenizer.from_str(read_model_file(source, "tokenizer.json").decode())
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    encodings = [tokenizer.encode(*tuning_pair(pair, task.analyzer)) for pair in pairs]
    labels, shares = label_positions(source), np.array([answer.share for answer in answers], float)
    tuner = Tuner(pytorch.load(source, "classes"), encodings, shares, labels["entailment"], settings, task.profile.seed)

    def fit(rows: Array, name: str) -> object:
        return tuner.fit(rows, lambda progress: task.report(f"{name}, {progress}"))

    held_out = np.zeros(len(answers))
    for fold in np.unique(folds):
        unseen = np.flatnonzero(folds == fold)
        held_out[unseen] = tuner.predict(fit(np.flatnonzero(folds != fold), f"fold {fold + 1}"), unseen)
    arrays = with_tokenizer(pytorch.as_onnx(fit(np.arange(len(answers)), "all answers")), source)
    task.save_part(Part(labels, arrays | {"training_rows": keys, "held_out": held_out}))
    return Outcome(counts={"grades": len(answers)}, notes=[f"It was tuned on the {tuner.device} device."])


def _folds(answers: Sequence[Answer], keys: Array, count: int) -> Array:
    """Whole questions where there are enough. Equal answers share a fold, as they will share a score."""
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    if len(first) < 2 * count:
        raise InputError(f"Tuning in {count} folds needs at least {2 * count} different graded answers. Add grades.")
    distinct = [answers[row] for row in first]
    assign_folds = question_folds if len(classes_of(distinct)) >= 2 * count else answer_folds
    return np.asarray(assign_folds(distinct, count)[same])
