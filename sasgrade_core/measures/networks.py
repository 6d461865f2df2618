"""A pretrained network and its tokenizer, run by ONNX Runtime from the bundle's own copy."""

import hashlib
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import warn
from sasgrade_core.workloads import batches, cores

EIGHT_BITS = "eight_bits"
"""The setting of a network that multiplies in 8 bits. ONNX Runtime does that on a CPU alone."""
_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
_TOKENS_AT_ONCE = 256


class Tokens(NamedTuple):
    ids: tuple[int, ...]
    segments: tuple[int, ...]
    """For each token, which of two texts it belongs to."""


class Network:
    def __init__(self, part: Part) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._cores, content = cores(), part.arrays["model"].tobytes()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.intra_op_num_threads = 1  # Cores that take a batch each are a fifth faster than those that share one.
        providers = [_CPU] if part.settings.get(EIGHT_BITS) else _providers()
        self._session = onnxruntime.InferenceSession(content, options, providers)
        # The session would hold a second copy of the weights for good, only to start again on another provider.
        self._session.disable_fallback()
        self._session._model_bytes = None
        self._part, self._runtime = part, f"{onnxruntime.__version__} {self._session.get_providers()[0]}"
        # A network that is quantised in this way has one scale for a whole batch, so its texts sway each other.
        self._takes_batches = b"DynamicQuantize" not in content and self._session.get_inputs()[0].shape[:1] != [1]
        self.tokenizer = Tokenizer.from_str(part.arrays["tokenizer"].tobytes().decode())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def digest(self) -> bytes:
        """Of the weights, and of what runs them."""
        return hashlib.sha256(self._part.arrays["model"].data).digest() + self._runtime.encode()

    def outputs(self, texts: Collection[Tokens]) -> Iterator[tuple[Tokens, Array]]:
        """Each text with the network's first output for it, in any order. Each core takes batches of its own."""
        work = list(self._batches(texts))
        with ThreadPoolExecutor(self._cores) as pool:
            for batch, outputs in zip(work, pool.map(self._run, work), strict=True):
                yield from zip(batch, outputs, strict=True)

    def _batches(self, texts: Collection[Tokens]) -> Iterator[list[Tokens]]:
        """Of equally long texts, the longest first. Without padding, no output depends on the rest of its batch."""
        for _, equally_long in groupby(sorted(texts, key=_length, reverse=True), _length):
            yield from batches(equally_long, _length, _TOKENS_AT_ONCE if self._takes_batches else 0)

    def _run(self, batch: list[Tokens]) -> Array:
        ids, segments = np.array(batch, np.int64).swapaxes(0, 1).copy()
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": segments}
        inputs = {needed.name: offered[needed.name] for needed in self._session.get_inputs()}
        return np.asarray(self._session.run(None, inputs)[0])


def _providers() -> list[Any]:
    import onnxruntime

    if _GPU in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()  # CUDA's libraries, where pip has put them.
        return [(_GPU, {"use_tf32": 0}), _CPU]  # TF32's short fractions would move the scores.
    if any(distributions(name="onnxruntime-gpu")):
        warn(
            "The GPU is not used, since onnxruntime has overwritten onnxruntime-gpu. Run: "
            "pip uninstall onnxruntime && pip install --force-reinstall --no-deps onnxruntime-gpu"
        )
    return [_CPU]


def _length(text: Tokens) -> int:
    return len(text.ids)
