"""Fine-tunes an inference model, so that its chance of entailment comes near an answer's share of the marks."""

import copy
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers

from sasgrade_core.arrays import Array
from sasgrade_core.parts.tuning import TuningSettings
from sasgrade_jobs.networks.pytorch import input_names

_WARM_UP = 0.1
_BATCHES_SORTED_TOGETHER = 40


@dataclass(frozen=True)
class Tuner:
    untuned: Any
    encodings: Sequence[Any]
    """The tokenizer's, one for each answer."""
    shares: Array
    entailment: int
    """The position of that label."""
    settings: TuningSettings
    seed: int

    @property
    def device(self) -> str:
        return "cuda" if self.settings.gpu and torch.cuda.is_available() else "cpu"

    def fit(self, rows: Array, report: Callable[[str], None]) -> Any:
        """A copy of the network that has learnt from these answers alone."""
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # Without it, a GPU's sums vary between runs.
        torch.use_deterministic_algorithms(True, warn_only=True)
        torch.manual_seed(self.seed)
        network = copy.deepcopy(self.untuned).to(self.device)
        learning = _unfreeze_top(network, self.settings.layers)
        batches = self._batches(rows)
        optimizer = torch.optim.AdamW(learning, self.settings.learning_rate, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, int(_WARM_UP * len(batches)), len(batches))
        for number, batch in enumerate(batches, 1):
            report(f"batch {number} of {len(batches)}")
            targets = torch.tensor(self.shares[batch], dtype=torch.float32, device=self.device)
            torch.nn.functional.binary_cross_entropy_with_logits(self._log_odds(network, batch), targets).backward()
            torch.nn.utils.clip_grad_norm_(learning, 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        return network

    def predict(self, network: Any, rows: Array) -> Array:
        chances = np.zeros(len(self.shares))
        with torch.no_grad():
            for batch in self._by_length(rows):
                chances[batch] = self._log_odds(network, batch).sigmoid().cpu().numpy()
        return np.asarray(chances[rows])

    def _batches(self, rows: Array) -> list[Array]:
        """In a seeded order. Answers of like length go together, so that little time is spent on padding."""
        rng, batches = np.random.default_rng(self.seed), []
        stretch = self.settings.batch_size * _BATCHES_SORTED_TOGETHER
        for _ in range(self.settings.epochs):
            shuffled = np.split(rng.permutation(rows), range(stretch, len(rows), stretch))
            of_epoch = [batch for part in shuffled for batch in self._by_length(part)]
            batches += [of_epoch[at] for at in rng.permutation(len(of_epoch))]
        return batches

    def _by_length(self, rows: Array) -> list[Array]:
        ordered, size = np.array(sorted(rows, key=lambda row: len(self.encodings[row]))), self.settings.batch_size
        return np.split(ordered, range(size, len(ordered), size))

    def _log_odds(self, network: Any, rows: Array) -> Any:
        fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
        inputs = {}
        for name in input_names(network):
            sequences = [torch.tensor(getattr(self.encodings[row], fields[name])) for row in rows]
            inputs[name] = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True).to(self.device)
        with torch.autocast(self.device, torch.bfloat16, enabled=self.settings.bfloat16):
            logits = network(**inputs).logits.float()
        others = [label for label in range(logits.shape[1]) if label != self.entailment]
        return logits[:, self.entailment] - logits[:, others].logsumexp(dim=1)


def _unfreeze_top(network: Any, layers: int) -> list[Any]:
    """Only the top layers and the classifier learn, which halves the work. Returns their parameters."""
    stack = next(module for module in network.base_model.modules() if isinstance(module, torch.nn.ModuleList))
    network.base_model.requires_grad_(False)
    stack[-layers:].requires_grad_(True)
    return [parameter for parameter in network.parameters() if parameter.requires_grad]
