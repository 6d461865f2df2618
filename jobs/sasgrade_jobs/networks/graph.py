"""Writes a network as an ONNX graph, one operator at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper
from onnx.numpy_helper import from_array

from sasgrade_core.arrays import Array

INPUT = "input_ids"
_LARGEST_WEIGHT = 63
"""With all 8 bits, the sums overflow on processors that have only AVX2."""


class Graph:
    """A value of the network is known by its name. Any other input of an operator is a constant."""

    def __init__(self, *, eight_bits: bool) -> None:
        self.eight_bits = eight_bits
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, [f"v{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, value: Any) -> str:
        self._constants.append(from_array(np.asarray(value), f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def products(self, tokens: str, matrices: Sequence[Array]) -> list[str]:
        """Of the tokens with each matrix. In 8 bits, a CPU does that twice as fast.

        Each token has its own scale. ONNX Runtime's quantiser takes one for a batch, whose texts then sway each other.
        """
        if not self.eight_bits:
            return [self("MatMul", tokens, matrix) for matrix in matrices]
        # A few inputs have huge weights, which would leave no bits for the rest. The tokens take half of their size.
        shares = np.sqrt(np.abs(np.hstack(matrices)).max(axis=1).clip(1e-6))
        evened, step, zero = self("Mul", tokens, shares), np.float32(1 / 127), np.uint8(128)
        largest = self("ReduceMax", self("Abs", evened), [-1])
        rounded, products = self("QuantizeLinear", self("Div", evened, largest), step, zero), []
        for weights in (matrix / shares[:, None] for matrix in matrices):
            scales = np.abs(weights).max(axis=0).clip(1e-6) / _LARGEST_WEIGHT
            factors = rounded, (weights / scales).round().astype(np.int8), step, scales, zero
            products.append(self("Mul", self("MatMulIntegerToFloat", *factors, domain="com.microsoft"), largest))
        return products

    def as_bytes(self, output: str) -> bytes:
        inputs = [helper.make_tensor_value_info(INPUT, onnx.TensorProto.INT64, ["texts", "tokens"])]
        outputs = [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "network", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, ir_version=9, opset_imports=operators).SerializeToString())
