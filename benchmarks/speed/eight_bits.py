"""Rewrites an ONNX network to multiply by its weights in 8 bits.

Each token has its own scale. ONNX Runtime's quantiser takes one for a whole batch, whose texts then sway each other.
"""

from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

_LARGEST_WEIGHT = 63
"""With all 8 bits, the sums overflow on processors that have only AVX2."""


def in_eight_bits(content: bytes) -> bytes:
    network = onnx.load_from_string(content)
    constants = {one.name: one for one in network.graph.initializer}
    constants |= {"step": from_array(np.array(1 / 127, np.float32), "step")}
    constants |= {"zero": from_array(np.array(128, np.uint8), "zero")}
    nodes = []
    for node in network.graph.node:
        weights = constants.get(node.input[1]) if node.op_type == "MatMul" else None
        if weights is None or len(weights.dims) != 2:
            nodes.append(node)
            continue
        scales = np.abs(to_array(weights)).max(axis=0) / _LARGEST_WEIGHT
        constants[weights.name] = from_array((to_array(weights) / scales).round().astype(np.int8), weights.name)
        constants[f"{weights.name}/scales"] = from_array(scales, f"{weights.name}/scales")
        nodes += _product(node.input[0], weights.name, node.output[0])
    graph = network.graph
    rewritten = onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, list(constants.values()))
    operators = [*network.opset_import, make_opsetid("com.microsoft", 1)]
    result = onnx.helper.make_model(rewritten, ir_version=network.ir_version, opset_imports=operators)
    return bytes(result.SerializeToString())


def _product(tokens: str, weights: str, result: str) -> list[Any]:
    sizes, largest, scaled, rounded, product = (f"{result}/{step}" for step in range(5))
    factors = [rounded, weights, "step", f"{weights}/scales", "zero"]
    return [
        make_node("Abs", [tokens], [sizes]),
        make_node("ReduceMax", [sizes], [largest], axes=[-1]),
        make_node("Div", [tokens, largest], [scaled]),
        make_node("QuantizeLinear", [scaled, "step", "zero"], [rounded]),
        make_node("MatMulIntegerToFloat", factors, [product], domain="com.microsoft"),
        make_node("Mul", [product, largest], [result]),
    ]
