"""Trains the adapters that ship with sasgrade, and those that leave a course out, for the figures on that course.

An adapter is a low-rank change to the inference model's top layers, and a classifier of its own. It learns whether a
teacher accepts an answer. The lower layers stay as they are, so they run once for all adapters.
"""

from __future__ import annotations

import copy
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file

from benchmarks.data import ready
from benchmarks.quality.courses import COURSES, Sample
from benchmarks.quality.deberta_in_torch import LeanDeberta
from benchmarks.quality.training_cases import gaming_cases, hard_training_cases, trivia_answers, wording_cases
from sasgrade_core.answers.answer import Answer
from sasgrade_core.measures.entailment import MAX_TOKENS, sentence_pair
from sasgrade_core.measures.networks import Network
from sasgrade_core.paraphrase.corpus import pair_of
from sasgrade_core.parts import annotation, entailment
from sasgrade_core.records import digest
from sasgrade_core.registry.cache import cache_root
from sasgrade_jobs.networks import pytorch
from sasgrade_jobs.networks.deberta import adapter_file

LEARNT = ("SciEntsBank", "Beetle")
"""Longer answers, as in SAF and digiklausur, taught it nothing that carried over."""
IN_GERMAN = Sample("saf/training/german", 800)
"""Only the multilingual adapter learns these."""
RANK, LEARNING_RATE, WARM_UP = 8, 1e-3, 0.06
TOKENS_AT_ONCE, BATCHES_PER_STEP = 256, 4
CREDITS = (
    "Trained on SemEval-2013 Task 7 (Dzikovska, Nielsen and others; CC BY-SA), EVOUNA (Wang and others; Apache-2.0), "
    "model-written answers and, if it is multilingual, SAF (Filighera and others; MIT). Licence: CC BY-SA."
)


class Example(NamedTuple):
    answer: Answer
    course: int
    """Each has a level of its own. After those of ``LEARNT`` come that of all cases, and the German."""
    weight: float


def left_out_with(case: Answer) -> str:
    """Half of the cases' questions are left out with each course, so every case is new to one adapter."""
    return LEARNT[zlib.crc32(case.question.prompt.encode()) % len(LEARNT)]


def examples(left_out: str = "") -> list[Example]:
    courses = [course.fitted.read() for name in LEARNT for course in COURSES if course.name == name and course.fitted]
    real = [
        Example(answer, place, 1) for place, name in enumerate(LEARNT) for answer in courses[place] * (name != left_out)
    ]
    cases = [Example(case, len(LEARNT), 1) for case in 2 * (hard_training_cases() + wording_cases())]
    cases += [Example(answer, len(LEARNT), 0.6) for answer in trivia_answers()]
    gaming = [Example(case, 0, 1) for case in gaming_cases() * (left_out != LEARNT[0])]
    return real + gaming + [case for case in cases if left_out_with(case.answer) != left_out]


class LowRank(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(RANK, frozen.in_features) * 2 / frozen.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, vectors: torch.Tensor) -> Any:
        return self.frozen(vectors) + vectors @ self.down.T @ self.up.T


class Trainer:
    def __init__(self, language: str) -> None:
        """``ready`` in this language gives the network's name and its tokenizer."""
        self.part = ready(language).toolkit.stored(entailment.PART.name)
        self.network = pytorch.load(entailment.EntailmentSettings(name=self.part.settings["name"]), "classes")
        self.lean, self.tokenizer = LeanDeberta(self.network).eval(), Network(self.part).tokenizer
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self._known: dict[tuple[int, ...], torch.Tensor] = {}

    def below_the_top(self, texts: Sequence[tuple[int, ...]]) -> list[torch.Tensor]:
        new = list(set(texts) - self._known.keys())
        for batch in equally_long(new, 4 * TOKENS_AT_ONCE):
            ids = torch.tensor([new[row] for row in batch])
            with torch.no_grad():
                tokens = self.lean.below_the_top(ids, *self.lean.distances(ids)).half()
            self._known.update(zip((new[row] for row in batch), tokens, strict=True))
        return [self._known[text] for text in texts]

    def train(self, learnt: Sequence[Example], file: Path) -> None:
        """One pass over them."""
        torch.manual_seed(0)
        rng = np.random.default_rng(0)
        learnt = [learnt[row] for row in rng.permutation(len(learnt))]
        pairs = map(pair_of, ready().toolkit.get(annotation.PART).read([example.answer for example in learnt]))
        whole = [sentence_pair(pair, (0, len(pair.reference)), (0, len(pair.answer))) for pair in pairs]
        texts = self.below_the_top([tuple(self.tokenizer.encode(*pair).ids) for pair in whole])
        shares, courses, weights = (
            torch.tensor(column) for column in zip(*((float(e.answer.share or 0), *e[1:]) for e in learnt), strict=True)
        )
        batches = list(equally_long(texts, TOKENS_AT_ONCE))
        steps = np.array_split(rng.permutation(len(batches)), len(batches) // BATCHES_PER_STEP)

        top, levels = self._learning_top(), torch.zeros(len(LEARNT) + 2, requires_grad=True)
        learning = {name: weight for name, weight in top.named_parameters() if weight.requires_grad}
        optimizer = torch.optim.AdamW([{"params": learning.values()}, {"params": levels, "lr": 0.01}], LEARNING_RATE)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / WARM_UP, (len(steps) - step) / (1 - WARM_UP)) / len(steps)
        )
        for step in steps:
            for rows in (batches[at] for at in step):
                tokens = torch.stack([texts[row] for row in rows]).float()
                log_odds = top(tokens, *self.lean.distances(tokens))[:, 0] + levels[courses[rows]]
                loss = torch.nn.functional.binary_cross_entropy_with_logits
                (loss(log_odds, shares[rows], weights[rows], reduction="sum") / 16).backward()
            torch.nn.utils.clip_grad_norm_(learning.values(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        file.parent.mkdir(parents=True, exist_ok=True)
        about = {"network": self.part.settings["name"], "credits": CREDITS}
        save_file({name: weight.detach().half() for name, weight in learning.items()}, file, about)

    def _learning_top(self) -> Any:
        """Its classifier starts as half the network's own log-odds of entailment, which are far too sure."""
        top = copy.deepcopy(self.lean.top).requires_grad_(False)
        own, at = top.classifier, self.part.settings["entailment"]
        for name, module in list(top.named_modules()):
            if isinstance(module, torch.nn.Linear) and module is not own:
                top.set_submodule(name, LowRank(module))
        contrast = (torch.eye(own.out_features)[at] * own.out_features - 1)[None] / (own.out_features - 1) / 2
        top.classifier = torch.nn.Linear(own.in_features, 1)
        top.classifier.load_state_dict({"weight": contrast @ own.weight, "bias": contrast @ own.bias})
        return top


def equally_long(texts: Sequence[Any], tokens: int) -> Iterator[list[int]]:
    """The rows of batches of about so many tokens."""
    for length, group in groupby(sorted(range(len(texts)), key=lambda row: len(texts[row])), lambda r: len(texts[r])):
        rows, size = list(group), max(tokens // length, 1)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


trainer = cache(Trainer)


def without(course: str) -> Path:
    """An English adapter that has seen no answer of this course. It is kept between runs."""
    learnt = examples(course)
    identity = digest([RANK, LEARNING_RATE, [(e.answer.text, e.answer.share, *e[1:]) for e in learnt]])
    file = Path(cache_root().path or "", "benchmarks", f"{identity}.safetensors")
    if not file.is_file():
        trainer("en").train(learnt, file)
    return file


def main(*languages: str) -> None:
    """Afterwards, raise the revision of the stage ``entailment``, build ``ready`` again, and run ``fit``."""
    for language in languages or ("en", "de"):
        in_german = [Example(answer, len(LEARNT) + 1, 1) for answer in IN_GERMAN.read() if language != "en"]
        trainer(language).train(examples() + in_german, adapter_file(pytorch.weights_of(trainer(language).network)))
