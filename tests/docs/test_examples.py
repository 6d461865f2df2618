"""Runs each page's examples in their order, in a folder and a registry of its own.

The tiny model stands in for every model, and ``doc_inputs.py`` for the user's files. A command that needs a download, a
cluster or another's server is only parsed, as is one in running text. ``build`` loads its profile, and no more.
"""

import re
import shlex
import sys
import tomllib
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import httpx
import pytest
from typer.main import get_command

from doc_examples import blocks_in, commands_in, commands_in_prose
from doc_inputs import provide
from local_stack import process, wait_for
from sasgrade_core import InputError
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import CANDIDATE, PRODUCTION, Registry
from sasgrade_jobs.cli.main import app
from sasgrade_jobs.profiles.loader import load_profile
from support import ROOT, sasgrade

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
COMMANDS = get_command(app).commands
NEED_A_DUMP_OR_SPARK = {"extract", "follow", "stage", "subset"}
ELSEWHERE = re.compile(r"://|\$|^--(master|judge)\b|^\[?[A-Z_]{3,}\b")
"""A word that names another machine, a variable of the reader's, or a placeholder such as NAME."""
OUTPUTS = {"--out", "--report", "--card", "--summary"}
VARIABLES = ("SASGRADE_DATA", "SASGRADE_CREG")


def parsed(words, *, is_whole=True):
    """The command's arguments by name. In running text, those that it needs may be left out."""
    name, *arguments = words[1:]
    if name.isupper() or name in ("--help", "--version"):
        return {}
    assert name in COMMANDS, f"There is no command {name}"
    # As in a synopsis: [--format parquet|jsonl]
    arguments = [word.removeprefix("[") if word.startswith("[-") else word for word in arguments if word != "--help"]
    arguments = [word if "[" in word else word.removesuffix("]").partition("|")[0] for word in arguments]
    try:
        return COMMANDS[name].make_context(name, arguments).params
    except Exception as error:
        if not is_whole and type(error).__name__ == "MissingParameter":
            return {}
        raise AssertionError(f"The command line is refused: {error}") from error


def _review_until_done(address):
    with httpx.Client(base_url=address, trust_env=False) as page:
        assert "<html" in page.get("").text
        while (view := page.get("view").json())["stage"] != "done":
            for card in view["cards"][:1]:
                seen = {member["row"]: None for wording in card["wordings"] for member in wording["members"]}
                page.post("grade", json={"seen": seen, "scoring": view["scoring"], "grade": 1}).raise_for_status()


class Reader:
    """Follows a page, in the working folder."""

    def __init__(self, model: Bundle, servers: ExitStack):
        self._model, self._servers, self._service = model, servers, None

    def follow(self, page):
        for name in ("ready", "demo"):
            self._publish(name)
        for block in blocks_in(page):
            try:
                self._try(block)
            except Exception as error:
                error.add_note(f"In the block at line {block.line}:\n{block.code}")
                raise
        for words in commands_in_prose(page):
            parsed(words, is_whole=False)

    def _try(self, block):
        is_source_file = "/" in block.file_name  # test_extending.py adds those to a copy of the source.
        if block.language in ("sh", "bash", "shell"):
            for words in commands_in(block.code):
                self._curl(words) if words[0] == "curl" else self._command(words)
        elif block.language == "python":
            code = compile(block.code, f"the block at line {block.line}", "exec")
            if "import" in block.code and "sasgrade" in block.code and not self._is_for_elsewhere(block):
                for name in re.findall(r"""["']([\w.]+)["']""", block.code):
                    provide(name)
                exec(code, {})
        elif block.language == "toml":
            settings = tomllib.loads(block.code)
            if not is_source_file:
                profile = Path(block.file_name or "example.toml")
                profile.write_text(block.code if "name" in settings else _as_whole_profile(block.code, settings))
                load_profile(str(profile))
        elif block.language == "csv" and block.file_name:
            Path(block.file_name).write_text(block.code)

    @staticmethod
    def _is_for_elsewhere(block):
        return "/" in block.file_name or "://" in block.code

    def _command(self, words):
        arguments = parsed(words)
        name = words[1]
        if name == "build":
            self._build(arguments["profile"], [text.replace("$code", "pt") for text in arguments["overrides"] or ()])
        if name == "build" or name in NEED_A_DUMP_OR_SPARK or any(map(ELSEWHERE.search, words)):
            return
        for before, word in pairwise(words):
            if before == "--model" and not Path(word).exists():
                self._publish(word.partition("@")[0])
            elif before not in OUTPUTS:
                provide(word)
        if name == "serve":
            self._service = self._started(words)
        elif name == "review":
            _review_until_done(self._started(words))
        else:
            ran = sasgrade(*words[1:])
            assert ran.code == 0, f"{shlex.join(words)}\n{ran.err}"
            outputs = [word for before, word in pairwise(words) if before in OUTPUTS]
            assert all(Path(output).exists() for output in outputs), f"{shlex.join(words)}\n{ran.err}"

    def _build(self, profile, overrides):
        self._publish(load_profile(str(ROOT / profile) if (ROOT / profile).is_file() else profile, overrides).name)

    def _publish(self, name):
        registry, manifest = Registry.at(), self._model.manifest.model_copy(update={"name": name})
        if registry.publish(Bundle(manifest, self._model.files)) is not None:
            for alias in (CANDIDATE, PRODUCTION):
                promote(registry, manifest, alias)

    def _started(self, words):
        """The address of a server, which listens on loopback and on any free port."""
        log = Path(f"server-{len(list(Path().glob('server-*.log')))}.log")
        loopback = ["--host", "127.0.0.1"] if words[1] == "serve" else []
        command = [sys.executable, "-m", "sasgrade_jobs", *words[1:], *loopback, "--port", "0"]
        server = self._servers.enter_context(process(command, {}, log))

        def address():
            assert server.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:\S+(?=\n)", log.read_text())

        return wait_for(shlex.join(words), address, pause=0.1)[0]

    def _curl(self, words):
        """A request to the page's own service."""
        path = next((found[1] for word in words if (found := re.fullmatch(r"localhost:8000(/.*)", word))), None)
        if path is None:
            return
        self._service = self._service or self._started(["sasgrade", "serve", "--model", "demo"])
        body = dict(pairwise(words)).get("--json")
        options = {"content": body, "headers": {"content-type": "application/json"}, "timeout": 60, "trust_env": False}
        reply = httpx.request("POST" if body else "GET", self._service + path, **options)
        assert reply.is_success, reply.text


def _as_whole_profile(sections, settings):
    """A few sections may rest on others that the page does not repeat."""
    needed = {"name": '"example"', "dump": '{ files = ["dump.xml"] }', "tfidf": "{}"}
    return "".join(f"{key} = {value}\n" for key, value in needed.items() if key not in settings) + sections


@pytest.fixture
def reader(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SASGRADE_REGISTRY", str(tmp_path / "a registry"))
    for name in VARIABLES:
        monkeypatch.setenv(name, str(tmp_path))
    registry = Registry.at(tiny.registry)
    with ExitStack() as servers:
        yield Reader(registry.bundle(registry.resolve("tiny")), servers)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_work(reader, page):
    reader.follow(page.read_text())


def test_the_tutorial_leads_from_an_export_to_an_upload(reader):
    page = (ROOT / "docs/tutorial.md").read_text()
    reader.follow(re.sub(r"(?m)^sasgrade (appeal|feedback) .*$", "", page))  # The test above runs those.
    assert Path("upload.csv").read_text().count("@example.org") == 8


@pytest.mark.parametrize(
    ("example", "error"),
    [
        ("```sh\nsasgrade grade answers.csv\n```", "no command grade"),
        ("```sh\nfor x in a; do sasgrade build --master sc://HOST --quick; done\n```", "--quick"),
        ("```sh\nsasgrade build --profile ready --set encoder.size=1\n```", "unknown setting"),
        ("```sh\nsasgrade score unheard-of.csv \\\n  --model ready\n```", "does not exist"),
        ("```sh\nsasgrade score answers.csv --model ready --measure depth\n```", "depth"),
        ("Then run `sasgrade score --quick`.", "--quick"),
        ("```python\nfrom sasgrade_core import Scorer\n\nScorer.load('ready').mark('a')\n```", "mark"),
        ("```toml\n[lsa]\nranks = 3\n```", "unknown setting"),
    ],
)
def test_a_wrong_example_fails(reader, example, error):
    with pytest.raises((AssertionError, AttributeError, InputError)) as raised:
        reader.follow(example)
    assert error in str(raised.value)
