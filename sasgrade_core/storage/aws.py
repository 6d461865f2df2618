"""AWS profiles and single sign-on, which the object-store library does not read by itself."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sasgrade_core.errors import InputError, warn

_FILES = {"AWS_SHARED_CREDENTIALS_FILE": "~/.aws/credentials", "AWS_CONFIG_FILE": "~/.aws/config"}
_KEY_LIFE = timedelta(minutes=9)
"""For which a key is kept. botocore may hand out one that has only ten minutes left."""


def profile_settings() -> dict[str, Any]:
    """For an S3 store. As with AWS's own tools, what the environment says comes first."""
    has_files = any(Path(os.environ.get(name, usual)).expanduser().is_file() for name, usual in _FILES.items())
    is_named = bool(os.environ.get("AWS_PROFILE"))
    if os.environ.get("AWS_ACCESS_KEY_ID") or not (has_files or is_named):
        return {}
    if find_spec("boto3") is None:
        warn("AWS profiles are read only with the 'aws' extra: pip install '.[aws]'")
        return {}

    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session
    from obstore.auth.boto3 import Boto3CredentialProvider

    try:
        session = Session()
        provider = Boto3CredentialProvider(session, ttl=_KEY_LIFE)
        provider()  # An expired login fails here, where its message can be shown.
        profile = session.get_scoped_config()
    except (BotoCoreError, ClientError, ValueError) as error:
        raise InputError(f"The AWS profile gives no credentials: {error}. Log in, or check AWS_PROFILE.") from error

    settings: dict[str, Any] = {"credential_provider": provider}
    if profile.get("region") and not _is_set("AWS_REGION", "AWS_DEFAULT_REGION"):
        settings["region"] = profile["region"]
    if profile.get("endpoint_url") and not _is_set("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT"):
        settings["endpoint"] = profile["endpoint_url"]
    return settings


def _is_set(*names: str) -> bool:
    return any(os.environ.get(name) for name in names)
