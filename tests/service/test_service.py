import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

import publisher
from local_stack import free_port, process, wait_for
from sasgrade_core import Scorer
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import Registry
from sasgrade_core.service.catalogue import Catalogue
from small_courses import write_course
from support import sasgrade

PAIR = {"answer": "the secretive ship sails", "reference": "A ship sails."}


@contextmanager
def serving(ref, registry, log, launcher=(), more=(), **environment):
    port = free_port()
    command = [sys.executable, "-m", "sasgrade_jobs", "serve", "--model", ref, "--registry", registry, "--poll", 0.1]
    with (
        process([*launcher, *command, *more, "--port", port], environment, log) as service,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        wait_for("the service", lambda: "Serving" in log.read_text())
        client.service = psutil.Process(service.pid)
        yield client


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("service") / "log"


@pytest.fixture(scope="module")
def client(tiny, log):
    with serving("tiny", tiny.registry, log, SASGRADE_TOKEN="s3cret") as running:
        running.headers["Authorization"] = "Bearer s3cret"
        yield running


def test_single_and_class_scores_equal_the_scorers(client, tiny):
    expected = Scorer.load("tiny", tiny.registry).score(**PAIR)
    reply = client.post("/v1/score", json=PAIR | {"explain": True}).json()
    assert (reply["score"], reply["model"]) == (expected.score, expected.model)
    assert reply["explanation"]["covered"] == [[2, 12]]
    body = {
        "reference": ["A ship sails."],
        "answers": ["ship", ""],
        "graded": [{"answer": "a ship", "grade": 4}],
        "max_grade": 4,
    }
    results = client.post("/v1/score-class", json=body).json()["results"]
    assert [(one["mode"], one["accept"]) for one in results] == [("graded", True), ("graded", False)]


def test_the_token_guards_all_but_health_and_the_docs(client):
    paths = ("/healthz", "/readyz", "/metrics", "/openapi.json")
    assert [client.get(path).status_code for path in paths] == [200] * 4
    assert [client.get(path, headers={"Authorization": "Bearer x"}).status_code for path in paths] == [
        200,
        200,
        401,
        200,
    ]
    assert 'sasgrade_requests_total{route="/healthz",status="200"} 2' in client.get("/metrics").text


def test_bad_requests_are_refused_and_no_answer_is_logged(client, log):
    assert client.post("/v1/score", json=PAIR | {"text": "x" * (3 << 20)}).status_code == 413
    for body in (PAIR | {"reference": " "}, PAIR | {"measure": "x"}, PAIR | {"answer": "secretive " * 3000}, {}):
        reply = client.post("/v1/score", json=body)
        assert (reply.status_code, "secretive" in reply.text) == (422, False)
    assert client.post("/v1/score-class", json={"reference": "r", "answers": ["a"] * 2001}).status_code == 422
    assert "secretive" not in log.read_text()


def test_another_address_needs_a_token(monkeypatch):
    monkeypatch.delenv("SASGRADE_TOKEN", raising=False)
    sasgrade("serve", "--model", "none", "--host", "0.0.0.0").refused("SASGRADE_TOKEN")


def test_an_alias_move_drops_no_request_and_a_damaged_version_is_not_taken(tmp_path):
    registry = Registry.at(tmp_path / "registry")
    first, second, damaged = (publisher.bundle(tmp_path, number) for number in (1, 2, 3))
    for made in (first, second, damaged):
        registry.publish(made)
    promote(registry, first.manifest)
    promote(registry, damaged.manifest, "later")
    registry.blob(damaged.manifest.files["tfidf/idf.npy"].sha256).write(b"x")
    with serving("m", registry.root, tmp_path / "log") as client:

        def ask_until_swapped(worker):
            seen = []
            while len(seen) < 5000 and seen.count(second.manifest.label) < 10:
                seen.append(client.post("/v1/score", json=PAIR).raise_for_status().json()["model"])
                if (worker, len(seen)) == (0, 10):
                    promote(registry, second.manifest)
            return seen

        with ThreadPoolExecutor(4) as pool:
            for seen in pool.map(ask_until_swapped, range(4)):
                assert seen == sorted(seen)
                assert seen[-1] == second.manifest.label
        # As if the damage had come just after the promotion.
        move = (registry.root / "models/m/aliases/later/00000001.json").read()
        (registry.root / "models/m/aliases/production/00000003.json").write(move)
        wait_for("the refusal", lambda: "checksum" in (tmp_path / "log").read_text())
        assert client.post("/v1/score", json=PAIR).json()["model"] == second.manifest.label


def test_scoring_outlives_its_processes_and_its_files_but_no_process_outlives_the_service(tiny, tmp_path):
    cache = tmp_path / "cache"
    with serving("tiny", tiny.registry, tmp_path / "log", more=["--workers", 2], SASGRADE_CACHE=str(cache)) as client:

        def scoring_processes():
            return [one for fork_server in client.service.children() for one in fork_server.children()]

        def has_ended(one):
            try:
                return one.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        def mapped_files(one):
            return {mapped.path for mapped in one.memory_maps() if mapped.path.startswith(str(cache))}

        expected = client.post("/v1/score", json=PAIR).raise_for_status().json()
        first = min(scoring_processes(), key=psutil.Process.create_time)
        assert mapped_files(first) == mapped_files(client.service) != set()
        shutil.rmtree(cache)
        first.kill()
        assert client.post("/v1/score", json=PAIR).json() == expected

        assert scoring_processes()
        below = client.service.children(recursive=True)
        client.service.kill()
        wait_for("their end", lambda: all(map(has_ended, below)))


def test_the_docs_load_with_no_token_and_no_other_host_and_ask_for_the_token(client):
    with httpx.Client(base_url=client.base_url) as browser:
        addresses = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", browser.get("/docs").raise_for_status().text)
        assert len(addresses) >= 3
        assert all(address.startswith("/") and browser.get(address).status_code == 200 for address in addresses)
        assert browser.get("/openapi.json").json()["paths"]["/v1/score"]["post"]["security"] == [{"HTTPBearer": []}]
        assert browser.post("/v1/score", json=PAIR).status_code == 401


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(client, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(client.base_url.join("/openapi.json"))]
    options = ["--checks", checks, "--seed", "1", "--max-examples", "60", "--phases", "coverage,fuzzing"]
    token = ["--header", "Authorization: Bearer s3cret"]
    ran = subprocess.run([*command, *options, *token], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert re.search(r"Tested: 5\b", ran.stdout), ran.stdout


@pytest.mark.parametrize(
    "body",
    [
        {"answers": ["a ship " * 100] * 2000},
        {"answers": ["\ufdfa" * 20_000] * 3},
        {"answers": ["a"] * 2000, "reference": "a ship " * 2000},
        {"answers": [" ".join(f"{number:040}" for number in range(row, 900, 2)) for row in (0, 1)]},
        {"answers": ["a"], "graded": [{"answer": "a", "grade": 1, "reference": str(row)} for row in range(2000)]},
    ],
    ids=["words", "expanding", "pairs", "long words", "questions"],
)
def test_too_much_work_is_refused_by_the_name_of_the_limit(client, body):
    reply = client.post("/v1/score-class", json={"reference": "A ship sails."} | body)
    assert (reply.status_code, "limit on work" in reply.text) == (422, True)


def test_thousands_of_lines_fit_under_a_memory_cap_and_hold_up_no_other_request(tiny, tmp_path):
    rng, words = random.Random(0), [f"w{number}" for number in range(3000)]
    body = {name: "\n".join(rng.choices(words, k=3300)) for name in ("answer", "reference")}
    capped = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    with (
        serving("tiny", tiny.registry, tmp_path / "log", ["prlimit", f"--as={3 << 29}"], **capped) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        large = [pool.submit(client.post, "/v1/score", json=body | {"explain": True}) for _ in range(4)]
        wait(large, return_when=FIRST_COMPLETED)
        client.get("/healthz").raise_for_status()
        client.post("/v1/score", json=PAIR).raise_for_status()
        assert not all(one.done() for one in large)
        assert all("too long" in one.result().json()["flags"] for one in large)


def metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}


def test_one_service_has_many_courses_and_shows_each_ones_drift(project, tmp_path):
    for name in ("art", "law"):
        write_course(tmp_path / "courses", name, "tiny")
    project.run("follow", tmp_path / "courses", "--workspace", project.folder / "workspace").ok()
    with serving("art", project.registry, tmp_path / "log", more=["--model", "law"]) as client:
        art, law = client.get("/readyz").json()["models"]
        assert client.post("/v1/score", json=PAIR | {"model": "law"}).json()["model"] == law
        for body in (PAIR, PAIR | {"model": "tiny"}):
            reply = client.post("/v1/score", json=body)
            assert (reply.status_code, "art, law" in reply.text) == (422, True)
        body = {"model": "art", "reference": "A zqxwv sails.", "answers": ["", "the zqxwv sails", "ship qqqzzz"]}
        results = client.post("/v1/score-class", json=body).json()["results"]
        client.post("/v1/score-class", json=body | {"measure": "tfidf"}).raise_for_status()
        seen = metrics(client)
    assert (seen["sasgrade_score_count", art], seen["sasgrade_score_count", law]) == (3, 1)
    assert seen["sasgrade_score_sum", art] == pytest.approx(sum(one["score"] for one in results))
    assert seen["sasgrade_answers_for_review_total", art] == sum(one["needs_review"] for one in results)
    assert (seen["sasgrade_words_total", art], seen["sasgrade_unknown_words_total", art]) == (5, 1)
    assert seen["sasgrade_answers_flagged_total", art, "blank"] == 1
    assert seen["sasgrade_build_figure", art, "flag:blank"] == pytest.approx(1 / 12)  # Of the gate's answers.

    one, other = (model.toolkit for model in Catalogue(["art", "law"], str(project.registry)).models)
    shared = {kind.name for kind in one.kinds if one.get(kind) is other.get(kind)}
    assert shared == {"tfidf", "lsa", "esa", "lexicon"}


def test_a_rubric_and_marks_go_in_the_body(client):
    rubric = {
        "key_points": [{"key_point": "A ship sails", "points": 2}, {"key_point": "Wind fills it", "point_id": "w"}]
    }
    reply = client.post("/v1/score", json={"answer": "The ship sails", "rubric": rubric}).json()
    assert (reply["points"], reply["rubric"]["arithmetic"]) == (2, "2 + 0 = 2")
    body = {
        "answers": ["The ship sails"],
        "rubric": rubric,
        "graded": [{"answer": "The ship sails", "marks": {"w": 1}}],
    }
    assert client.post("/v1/score-class", json=body).json()["results"][0]["points"] == 3
    for broken in ({"rubric": rubric | {"scale": "high"}}, {"rubric": {}}, {}):
        assert client.post("/v1/score", json={"answer": "A ship", **broken}).status_code == 422
    many = {"key_points": [{"key_point": f"Point {number}"} for number in range(100)]}
    assert "limit on work" in client.post("/v1/score-class", json={"answers": ["a"] * 500, "rubric": many}).text
