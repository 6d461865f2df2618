"""ONNX models of a few numbers each, in the folder layout of Hugging Face."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from support import TOPICS

WORDS = ["[UNK]", "[CLS]", "[SEP]", "indeed", "nonsense", *" ".join(TOPICS.values()).split()]
LABELS = {"0": "CONTRADICTION", "1": "NEUTRAL", "2": "ENTAILMENT"}


def write_tokenizer(folder, words):
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: number for number, word in enumerate(words)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


def write_network(folder, nodes, arrays, inputs=("input_ids",)):
    graph = helper.make_graph(
        nodes,
        "small",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in inputs],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    (folder / "onnx").mkdir(parents=True)
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "onnx/model.onnx"
    )


def write_encoder(folder):
    """Each word has a fixed random vector."""
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 8)).astype(np.float32)
    write_network(folder, [helper.make_node("Gather", ["vectors", "input_ids"], ["output"])], {"vectors": vectors})
    write_tokenizer(folder, WORDS)


def write_inference_model(folder):
    """A pair with the word "indeed" is an entailment, one with "nonsense" a contradiction, and any other neutral."""
    logits = np.zeros((len(WORDS), 3), np.float32)
    logits[[WORDS.index(word) for word in ("nonsense", "[CLS]", "indeed")], [0, 1, 2]] = 20, 5, 12
    nodes = [
        helper.make_node("Gather", ["logits", "input_ids"], ["of_tokens"]),
        helper.make_node("ReduceMax", ["of_tokens"], ["output"], axes=[1], keepdims=0),
    ]
    write_network(folder, nodes, {"logits": logits})
    write_tokenizer(folder, WORDS)
    (folder / "config.json").write_text(json.dumps({"id2label": LABELS}))


def write_untrained_bert(folder, family="bert", **layout):
    """An inference model with random weights, as safetensors alone. It needs PyTorch."""
    import torch
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(WORDS), id2label=LABELS, **sizes, **layout)
    network, rng = transformers.AutoModelForSequenceClassification.from_config(config), np.random.default_rng(0)
    for parameter in network.parameters():
        parameter.data = torch.tensor(rng.normal(0, 0.5, tuple(parameter.shape)), dtype=torch.float32)
    network.save_pretrained(folder)
    write_tokenizer(folder, WORDS)
    return network.eval()
