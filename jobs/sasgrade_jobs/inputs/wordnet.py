"""WordNet's database files, from a folder, an archive or a web address."""

import hashlib
import io
import tarfile
import zipfile
from contextlib import closing
from pathlib import PurePosixPath

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location, is_web
from sasgrade_core.wordnet.database import FILES


def read_wordnet(url: str, sha256: str) -> dict[str, str]:
    source = Location(url)
    if is_web(url):
        files = _unpack(url, _download(url, sha256))
    elif source.is_file():
        files = _unpack(url, source.read())
    else:
        files = {file.name: file.read() for file in source.files() if file.name in FILES}
    if missing := [name for name in FILES if name not in files]:
        raise InputError(f"{url} lacks WordNet's {missing[0]}. Name WordNet 3.0's archive or its dict folder.")
    return {name: content.decode("latin-1") for name, content in files.items()}


def _download(url: str, sha256: str) -> bytes:
    from sasgrade_jobs.inputs.web import Web

    with closing(Web("building a lexicon")) as web:
        content = web.read(url)
    if content is None:
        raise InputError(f"{url} does not exist. Set lexicon.wordnet to another address or a path.")
    if (checksum := hashlib.sha256(content).hexdigest()) != sha256:
        raise InputError(f"{url} has the SHA-256 {checksum}, not lexicon.sha256. Use another copy.")
    return content


def _unpack(url: str, content: bytes) -> dict[str, bytes]:
    """Only the wanted members are read, and into memory, so an archive's paths never reach the disk."""
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                members = {PurePosixPath(path).name: path for path in zipped.namelist()}
                return {name: zipped.read(members[name]) for name in FILES if name in members}
        with tarfile.open(fileobj=io.BytesIO(content)) as tarred:
            wanted = (member for member in tarred if PurePosixPath(member.name).name in FILES)
            files = ((PurePosixPath(member.name).name, tarred.extractfile(member)) for member in wanted)
            return {name: file.read() for name, file in files if file}
    except (zipfile.BadZipFile, tarfile.TarError, EOFError):
        raise InputError(f"{url} is not a whole zip or tar archive. Get it again.") from None
