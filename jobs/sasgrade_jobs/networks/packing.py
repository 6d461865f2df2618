"""A pretrained network as the arrays of a part."""

from collections.abc import Callable

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.measures.entailment import ADAPTER
from sasgrade_core.measures.networks import EIGHT_BITS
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


def inference_part(model: entailment.EntailmentSettings) -> Part:
    """Likewise, but for the default models."""
    settings = {"name": model.name, "thorough": model.thorough, **label_positions(model)}
    if not model.folder and model.name in (entailment.ENGLISH, entailment.MULTILINGUAL):
        return Part(settings | {EIGHT_BITS: model.eight_bits}, _packed_default(model))
    content = optional_model_file(model, model.file)
    if content is None:
        from sasgrade_jobs.networks import pytorch

        content = pytorch.as_onnx(pytorch.load(model, "classes"))
    return Part(settings, with_tokenizer(content, model))


def _packed_default(model: entailment.EntailmentSettings) -> dict[str, Array]:
    """Only these have an adapter, and are known to bear 8 bits."""
    from safetensors.numpy import load

    from sasgrade_jobs.networks import deberta

    weights = load(read_model_file(model, "model.safetensors"))
    adapter = file if (file := deberta.adapter_file(weights)).is_file() else None
    content = deberta.as_onnx(model_json(model, "config.json"), weights, adapter, eight_bits=model.eight_bits)
    return with_tokenizer(content, model) | ({ADAPTER: np.frombuffer(file.name.encode(), np.uint8)} if adapter else {})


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
