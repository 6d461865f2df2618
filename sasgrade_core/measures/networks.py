"""A pretrained network and its tokenizer, run by ONNX Runtime from the bundle's own copy."""

import hashlib
import os

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part

_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


class Network:
    def __init__(self, part: Part) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        threads = os.environ.get("OMP_NUM_THREADS", "")  # Spark sets it to the cores that a task may use.
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        providers = [name for name in _PROVIDERS if name in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(part.arrays["model"].tobytes(), options, providers)
        self._part, self._runtime = part, f"{onnxruntime.__version__} {self._session.get_providers()[0]}"
        self.tokenizer = Tokenizer.from_str(part.arrays["tokenizer"].tobytes().decode())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def digest(self) -> bytes:
        """Of the weights, and of what runs them."""
        return hashlib.sha256(self._part.arrays["model"].data).digest() + self._runtime.encode()

    def run(self, ids: Array, mask: Array, segments: Array) -> Array:
        """Its first output. Each argument has a row for each text, and a column for each token."""
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": segments}
        inputs = {one.name: offered[one.name].astype(np.int64) for one in self._session.get_inputs()}
        return np.asarray(self._session.run(None, inputs)[0])
