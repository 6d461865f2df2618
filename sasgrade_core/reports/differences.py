"""What differs between two versions."""

from typing import Any

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.parts.toolkit import text_rules_of
from sasgrade_core.records import flattened


def differences(first: Manifest, second: Manifest) -> dict[str, dict[str, list[Any]]]:
    """By section and key, the two values. Of a word list, only the words that the other version lacks."""
    changes = {}
    for (section, left), right in zip(_sections(first).items(), _sections(second).values(), strict=True):
        keys = [key for key in left | right if left.get(key) != right.get(key)]
        changes[section] = {key: [left.get(key), right.get(key)] for key in keys}
    for values in changes["rules"].values():
        before, after = values
        if isinstance(before, list) and isinstance(after, list):
            values[:] = sorted(set(before) - set(after)), sorted(set(after) - set(before))
    return changes


def _sections(manifest: Manifest) -> dict[str, dict[str, Any]]:
    lineage = manifest.lineage
    return {
        "settings": flattened(lineage.profile),
        "data": flattened(lineage.model_dump(include={"base", "dump_date", "dump_checksums", "counts", "packages"})),
        "rules": flattened({"text": text_rules_of(manifest).model_dump()}),
        "metrics": flattened(manifest.metrics),
        "files": {path: file.sha256[:12] for path, file in manifest.files.items()},
    }
