"""Pretrained models, on Hugging Face or in a folder."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.places import HubModel
from sasgrade_core.storage import Location

_WEIGHTS, _SHARDS = "model.safetensors", "model.safetensors.index.json"
_NOT_THERE = (401, 403, 404)
_LICENCE = re.compile(r"^license:\s*(?:- )?[\"']?([\w.+-]+)", re.MULTILINE)


def pinned(model: HubModel) -> HubModel:
    """With the commit that its revision names now. If Hugging Face is out of reach, the last one that was seen."""
    if not model.folder:  # The cache keeps a file in the folder of its commit.
        model = model.model_copy(update={"revision": _download(model, "tokenizer.json").parent.name})
    return model.model_copy(update={"licence": model.licence or _licence_on_its_card(model)})


def _licence_on_its_card(model: HubModel) -> str:
    with suppress(InputError, PassingFault):
        if stated := _LICENCE.search(
            read_model_file(model, "README.md").decode(errors="replace").partition("\n---")[0]
        ):
            return stated[1]
    return ""


def coming_download(model: HubModel) -> str | None:
    """In words, unless the model is in Hugging Face's cache already."""
    from huggingface_hub import try_to_load_from_cache

    names = model.file, _WEIGHTS
    try:
        if any(isinstance(try_to_load_from_cache(model.name, name, revision=model.revision), str) for name in names):
            return None
    except ValueError:
        return None  # No valid name. The download will say so.
    size = _size(model, model.file) or _size(model, _WEIGHTS)
    return f"{model.name} from Hugging Face" + (f" ({size / 1e6:,.0f} MB)" if size else "")


def _size(model: HubModel, name: str) -> int | None:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model.name, name, revision=model.revision, dry_run=True).file_size
    except OSError:
        return None


def read_model_file(model: HubModel, name: str) -> bytes:
    return (Location(model.folder) / name).read() if model.folder else _download(model, name).read_bytes()


def optional_model_file(model: HubModel, name: str) -> bytes | None:
    try:
        return read_model_file(model, name)
    except InputError:
        return None


def model_json(model: HubModel, name: str) -> dict[str, Any]:
    """Empty if the model has no such file."""
    try:
        return dict(json.loads(optional_model_file(model, name) or "{}"))
    except (ValueError, TypeError):
        raise InputError(f"{name} of {model.folder or model.name} is not valid JSON. Get the model again.") from None


@contextmanager
def weights_on_disk(model: HubModel) -> Iterator[Path]:
    """A folder with the model's weights and configuration. Only safetensors are read, as other weights are pickles."""
    with TemporaryDirectory() as folder:
        shards = () if _has(model, _WEIGHTS) else set(model_json(model, _SHARDS).get("weight_map", {}).values())
        for name in ("config.json", *([_SHARDS, *(Path(shard).name for shard in shards)] if shards else [_WEIGHTS])):
            source = Location(model.folder) / name if model.folder else Location.of(_download(model, name))
            (Location.of(folder) / name).copy_from(source)
        yield Path(folder)


def _has(model: HubModel, name: str) -> bool:
    with suppress(InputError):
        return (Location(model.folder) / name).is_file() if model.folder else _download(model, name).is_file()
    return False


def _download(model: HubModel, name: str) -> Path:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        return Path(hf_hub_download(model.name, name, revision=model.revision))
    except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError, errors.HFValidationError) as error:
        # A mirror's plain 404 comes wrapped as a failure to connect.
        cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else error
        is_refused = isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code in _NOT_THERE
        # The cache remembers a file that a model lacks, so that is known offline too.
        if (
            is_refused
            or isinstance(cause, errors.HFValidationError)
            or try_to_load_from_cache(model.name, name, revision=model.revision)
        ):
            raise InputError(
                f"Hugging Face has no {name} in {model.name} at '{model.revision}'. Check the name, revision and file. "
                "A gated or private model needs HF_TOKEN."
            ) from error
        raise PassingFault(f"Hugging Face is out of reach for {model.name}. Try again, or name a folder.") from error
