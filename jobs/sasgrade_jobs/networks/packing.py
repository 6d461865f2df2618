"""A pretrained network as the arrays of a part."""

from collections.abc import Callable

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.measures.entailment import ADAPTER
from sasgrade_core.parts import entailment
from sasgrade_core.places import HubModel
from sasgrade_jobs.inputs.hub import model_json, optional_model_file, read_model_file


def packed_encoder(model: HubModel) -> dict[str, Array]:
    """Its own ONNX file if it has one, or else an export of its weights."""
    content = optional_model_file(model, model.file)
    if content is None:
        from sasgrade_jobs.networks import pytorch

        content = pytorch.as_onnx(pytorch.load(model, "tokens"))
    return with_tokenizer(content, model)


def inference_part(model: HubModel) -> Part:
    """Likewise. But an adapter needs the weights, so a default model is exported even if it has an ONNX file."""
    settings, named = {"name": model.name, **label_positions(model)}, {}
    is_a_default = not model.folder and model.name in (entailment.ENGLISH, entailment.MULTILINGUAL)
    content = None if is_a_default else optional_model_file(model, model.file)
    if content is None:
        from sasgrade_jobs.networks import pytorch

        network = pytorch.load(model, "classes")
        adapter = pytorch.adapter_file(network)
        if adapter.is_file():
            named[ADAPTER] = np.frombuffer(adapter.name.encode(), np.uint8)
        content = pytorch.as_onnx(network, adapter if named else None)
    return Part(settings, with_tokenizer(content, model) | named)


def with_tokenizer(onnx_model: bytes, source: HubModel) -> dict[str, Array]:
    files = {"model": onnx_model, "tokenizer": read_model_file(source, "tokenizer.json")}
    return {name: np.frombuffer(content, np.uint8) for name, content in files.items()}


def label_positions(model: HubModel) -> dict[str, int]:
    """Where an inference model's output has the chances of entailment and of contradiction. Models differ in that."""
    labels = {str(name).lower(): int(at) for at, name in model_json(model, "config.json").get("id2label", {}).items()}
    if not {"entailment", "contradiction"} <= labels.keys():
        raise InputError(
            f"The config.json of {model.folder or model.name} has the labels: {', '.join(labels) or 'none'}. "
            "Name a model whose id2label has 'entailment' and 'contradiction'."
        )
    return {name: labels[name] for name in ("entailment", "contradiction")}


def check_runs(trial: Callable[[], object], kind: str, remedy: str) -> None:
    try:
        trial()
    except ImportError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise InputError(f"The {kind} does not run: {error}. {remedy}") from error
