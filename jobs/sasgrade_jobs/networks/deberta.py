"""A DeBERTa-v3 classifier (He et al. 2021) as an ONNX graph, from its weights alone. That needs no PyTorch.

It computes only what its verdict rests on. The network as it is published scores each token against 512 relative
positions, of which a short text has few. And its last layer works on every token, though the classifier reads only
the first. The graph takes token ids alone, so the texts of a batch must be equally long.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file

from sasgrade_core.arrays import Array
from sasgrade_core.measures.entailment import MAX_TOKENS
from sasgrade_jobs.networks.graph import INPUT, Graph

Weights: TypeAlias = Mapping[str, Array]

TOP_LAYERS = 3
"""So many are changed by an adapter."""
_LAYOUT = {
    **{"model_type": "deberta-v2", "relative_attention": True, "share_att_key": True, "norm_rel_ebd": "layer_norm"},
    **{"position_biased_input": False, "type_vocab_size": 0, "hidden_act": "gelu", "pooler_hidden_act": "gelu"},
}


def is_deberta_classifier(config: Mapping[str, Any], weights: Weights) -> bool:
    return (
        _LAYOUT.items() <= config.items()
        and set(config["pos_att_type"]) == {"c2p", "p2c"}
        and config.get("position_buckets", 0) > 0
        and "classifier.weight" in weights
        and not any(".conv." in name or ".embed_proj." in name for name in weights)
    )


def adapter_file(weights: Weights) -> Path:
    """An adapter fits only the weights that it was trained on, so it is named after a digest of some of them."""
    digest = hashlib.sha256(weights["classifier.weight"].astype(np.float32).tobytes()).hexdigest()
    return Path(__file__).with_name("adapters") / f"{digest[:12]}.safetensors"


def as_onnx(config: Mapping[str, Any], weights: Weights, adapter: Path | None = None, *, eight_bits: bool) -> bytes:
    """With an adapter, a second top reads the same lower layers, and its log-odds follow the network's own outputs."""
    graph = Graph(eight_bits=eight_bits)
    own = {name.removeprefix("deberta."): array.astype(np.float32) for name, array in weights.items()}
    network, layers = _Network(graph, config, own), range(config["num_hidden_layers"])
    tokens, top = network.embeddings(), layers[-TOP_LAYERS:]
    for number in layers[:-TOP_LAYERS]:
        tokens = network.layer(own, number, tokens)
    outputs = []
    for of_top in [own, _adapted(own, load_file(adapter), top)] if adapter else [own]:
        upper = tokens
        for number in top:
            upper = network.layer(of_top, number, upper, only_the_first=number == top[-1])
        pooled = graph("Gelu", *network.dense(of_top, graph("Squeeze", upper, [1]), "pooler.dense"))
        outputs.append(graph("Gemm", pooled, of_top["classifier.weight"], of_top["classifier.bias"], transB=1))
    return graph.as_bytes(graph("Concat", *outputs, axis=1))


def _adapted(weights: Weights, adapter: Weights, top: range) -> Weights:
    """With the adapter's own classifier, and its low-rank changes to the weights (Hu et al. 2022)."""
    adapter = {name: array.astype(np.float32) for name, array in adapter.items()}
    changed = dict(weights) | {name: adapter[name] for name in ("classifier.weight", "classifier.bias")}
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        own = name
        for place, number in enumerate(top):
            own = own.replace(f"layers.{place}.layer.", f"encoder.layer.{number}.")
        changed[f"{own}.weight"] = weights[f"{own}.weight"] + adapter[f"{name}.up"] @ adapter[f"{name}.down"]
    return changed


def _rows_of_distances(config: Mapping[str, Any]) -> Array:
    """For each two tokens, the row of their distance in the table of positions. Far ones share rows, on a log scale."""
    buckets, near = config["position_buckets"], config["position_buckets"] // 2
    stated = config["max_relative_positions"]
    farthest = (stated if stated > 0 else config["max_position_embeddings"]) - 1
    distances = np.subtract.outer(np.arange(MAX_TOKENS), np.arange(MAX_TOKENS))
    far = np.ceil(np.log(np.maximum(abs(distances), 1) / near) / np.log(farthest / near) * (near - 1)) + near
    rows = np.where(abs(distances) <= near, distances, far * np.sign(distances)) + buckets
    return np.asarray(rows.clip(0, 2 * buckets - 1), np.int64)


class _Network:
    def __init__(self, graph: Graph, config: Mapping[str, Any], weights: Weights) -> None:
        self._op, self._weights, self._epsilon = graph, weights, config["layer_norm_eps"]
        self._heads = config["num_attention_heads"]
        self._head_size = config["hidden_size"] // self._heads
        table = weights["encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self._epsilon)
        self._positions = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]

        texts, length = graph("Shape", INPUT, end=1), graph("Shape", INPUT, start=1)
        rows = graph("Slice", _rows_of_distances(config), [0, 0], graph("Concat", length, length, axis=0))
        first, last = (graph("Squeeze", graph(extreme, rows), [0]) for extreme in ("ReduceMin", "ReduceMax"))
        self._used = first, graph("Add", last, [1]), [2]
        self._rows = graph("Expand", graph("Sub", rows, first), graph("Concat", texts, [self._heads, 1, 1], axis=0))

    def embeddings(self) -> str:
        """The words' vectors are most of the file, so beside 8-bit weights they have 16."""
        words = self._weights["embeddings.word_embeddings.weight"]
        vectors = self._op("Gather", words.astype(np.float16) if self._op.eight_bits else words, INPUT)
        return self._norm(self._weights, self._op("Cast", vectors, to=TensorProto.FLOAT), "embeddings")

    def layer(self, weights: Weights, number: int, tokens: str, *, only_the_first: bool = False) -> str:
        op, name = self._op, f"encoder.layer.{number}"
        query, key, value = (f"{name}.attention.self.{kind}_proj" for kind in ("query", "key", "value"))
        if only_the_first:
            asking, rows = op("Slice", tokens, [0], [1], [1]), op("Slice", self._rows, [0], [1], [2])
            projected = self.dense(weights, asking, query) + self.dense(weights, tokens, key, value)
        else:
            asking, rows, projected = tokens, self._rows, self.dense(weights, tokens, query, key, value)
        queries, keys, values = (
            op("Transpose", op("Reshape", vectors, [0, 0, self._heads, -1]), perm=[0, 2, 1, 3]) for vectors in projected
        )
        by_content = op("MatMul", queries, op("Transpose", keys, perm=[0, 1, 3, 2]))
        to_position = op("GatherElements", self._with_positions(queries, key), rows, axis=3)
        of_keys = op("Transpose", self._with_positions(keys, query), perm=[0, 1, 3, 2])
        scores = op("Sum", by_content, to_position, op("GatherElements", of_keys, rows, axis=2))
        attended = op("MatMul", op("Softmax", op("Div", scores, np.float32((3 * self._head_size) ** 0.5))), values)
        attended = op("Reshape", op("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, -1])
        attended = self._added(weights, attended, asking, f"{name}.attention.output")
        widened = op("Gelu", *self.dense(weights, attended, f"{name}.intermediate.dense"))
        return self._added(weights, widened, attended, f"{name}.output")

    def dense(self, weights: Weights, tokens: str, *names: str) -> list[str]:
        products = self._op.products(tokens, [weights[f"{name}.weight"].T for name in names])
        return [
            self._op("Add", product, weights[f"{name}.bias"]) for name, product in zip(names, products, strict=True)
        ]

    def _with_positions(self, vectors: str, projection: str) -> str:
        """An adapter leaves the projections of the positions as they are."""
        table = self._positions @ self._weights[f"{projection}.weight"].T + self._weights[f"{projection}.bias"]
        by_head = table.reshape(len(table), self._heads, -1).transpose(1, 2, 0)
        return self._op("MatMul", vectors, self._op("Slice", by_head, *self._used))

    def _added(self, weights: Weights, tokens: str, residual: str, name: str) -> str:
        return self._norm(weights, self._op("Add", *self.dense(weights, tokens, f"{name}.dense"), residual), name)

    def _norm(self, weights: Weights, tokens: str, name: str) -> str:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return self._op("LayerNormalization", tokens, scale, shift, epsilon=self._epsilon)
