"""Part ``encoder``: a copy of a pretrained model, so that scoring downloads nothing."""

import re

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.measures.encoder import POOLINGS, Encoder
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.parts import encoder
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.hub import model_json
from sasgrade_jobs.networks.packing import check_runs, packed_encoder
from sasgrade_jobs.outcome import Outcome

# These families say only on their model page how they are to be used, and their ONNX copies lack the files for it.
_FAMILY_PREFIXES = {"e5": "query: "}
_FAMILY_POOLINGS = {"bge": "cls"}


def run(task: Task) -> Outcome:
    settings = task.settings(encoder.PART)
    recorded = {"name": settings.name, "pooling": settings.pooling or _pooling(settings), "prefix": _prefix(settings)}
    part = Part(recorded, packed_encoder(settings))
    check_runs(
        lambda: Encoder(part, task.analyzer).similarity([Pair("a check", "a trial")]),
        "encoder",
        "Name an ONNX model that gives token vectors.",
    )
    task.save_part(part)
    return Outcome(counts={"bytes": sum(map(len, part.arrays.values()))})


def _pooling(settings: encoder.EncoderSettings) -> str:
    stated = model_json(settings, "1_Pooling/config.json")
    modes = [key.split("_")[2] for key, is_on in stated.items() if key.startswith("pooling_mode_") and is_on]
    pooling: str = stated.get("pooling_mode") or "+".join(modes) or _of_family(settings, _FAMILY_POOLINGS) or "mean"
    if pooling not in POOLINGS:
        raise InputError(f"The encoder pools by '{pooling}'. Set encoder.pooling to one of: {', '.join(POOLINGS)}.")
    return pooling


def _prefix(settings: encoder.EncoderSettings) -> str:
    if settings.prefix is not None:
        return settings.prefix
    stated = model_json(settings, "config_sentence_transformers.json")
    default: str = (stated.get("prompts") or {}).get(stated.get("default_prompt_name"), "")
    return default or _of_family(settings, _FAMILY_PREFIXES)


def _of_family(settings: encoder.EncoderSettings, table: dict[str, str]) -> str:
    return next((table[word] for word in re.split(r"[/_-]", settings.name.lower()) if word in table), "")
