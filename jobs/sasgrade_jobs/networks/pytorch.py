"""Loads a pretrained network into PyTorch, and exports it to ONNX."""

import io
import warnings
from typing import Any, Literal

import torch
import transformers

from sasgrade_core.errors import InputError
from sasgrade_core.places import HubModel
from sasgrade_jobs.inputs.hub import weights_on_disk
from sasgrade_jobs.networks import deberta

_LARGEST_ONNX = 2**31 - 2**20


def load(model: HubModel, head: Literal["tokens", "classes"]) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = transformers.AutoModel if head == "tokens" else transformers.AutoModelForSequenceClassification
    with weights_on_disk(model) as folder:
        try:
            return kind.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False).eval()
        except Exception as error:  # Those of transformers and safetensors share no base class.
            raise InputError(f"Cannot load {model.folder or model.name}: {str(error).splitlines()[0]}") from error


def input_names(network: Any) -> list[str]:
    has_segments = getattr(network.config, "type_vocab_size", 0) > 1
    return ["input_ids", "attention_mask", *(["token_type_ids"] if has_segments else [])]


class _FirstOutput(torch.nn.Module):  # type: ignore[misc]
    """The exporter passes every argument by position, defaults too, and some networks refuse that."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.network(**dict(zip(input_names(self.network), inputs, strict=True)))[0]


def weights_of(network: Any) -> deberta.Weights:
    return {name: weights.cpu().numpy() for name, weights in network.state_dict().items()}


def as_onnx(network: Any) -> bytes:
    if (size := 4 * sum(weights.numel() for weights in network.parameters())) > _LARGEST_ONNX:
        raise InputError(
            f"The network has {size / 1e9:.1f} GB of weights, and one ONNX file holds 2. Name a smaller one."
        )
    config, weights = network.config.to_dict(), weights_of(network)
    if deberta.is_deberta_classifier(config, weights):
        return deberta.as_onnx(config, weights, eight_bits=False)
    return _exported(_FirstOutput(network.cpu()), input_names(network), getattr(network.config, "eos_token_id", None))


def _exported(module: torch.nn.Module, names: list[str], end_token: int | None) -> bytes:
    file = io.BytesIO()
    # The example has padding, or the trace would leave out the code for it.
    example = tuple(torch.tensor([[1] * 9, [1] * 5 + [0] * 4]) for _ in names)
    example[0][0, 8] = example[0][1, 4] = end_token or 1  # BART classifies a text by that token.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            example,
            file,
            input_names=names,
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
            dynamo=False,
            opset_version=17,
        )
    return file.getvalue()
