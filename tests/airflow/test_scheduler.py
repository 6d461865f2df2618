"""A real scheduler and API server, watching a mirror on loopback. Spark Connect spares each task a JVM."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx
import pyarrow.parquet as pq
import pytest

from local_stack import airflow, connect_server, free_port, wait_for
from mirrors import add_dated, serving
from sasgrade_core.registry.versions import Registry
from small_courses import LENIENT, regrade, write_course
from support import SAMPLES, Project, topic_dump

pytestmark = pytest.mark.stack

PROFILE = """
name = "{name}"
dump = {{mirror = "{mirror}", wiki = "testwiki", contact = "ops@example.org"}}
[tfidf]
"""
GATE = f'[gate]\nanswers = [{{path = "{SAMPLES / "answers.csv"}"}}]\n{LENIENT}'
SECRET = "not-for-any-log-4711"
ALL_WELL = dict.fromkeys(("gated", "art", "law", "strict"), ("promoted",)) | {"ungated": ("published",)}


class Alerts(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    home = tmp_path_factory.mktemp("scheduler")
    (home / "mirror").mkdir()
    (home / "courses").mkdir()
    with (
        serving(home / "mirror") as mirror,
        HTTPServer(("127.0.0.1", 0), Alerts) as alerts,
        connect_server(home / "connect", free_port()) as spark,
    ):
        alerts.received = []
        threading.Thread(target=alerts.serve_forever, daemon=True).start()
        for name, gate in (("gated", GATE), ("ungated", "")):
            (home / f"{name}.toml").write_text("promote = true" + PROFILE.format(name=name, mirror=mirror.url) + gate)
        shutil.copy(home / "gated.toml", home / "courses")  # A base among the courses is left to its dumps.
        settings = {
            "SASGRADE_COURSES": str(home / "courses"),
            "SASGRADE_COURSES_SCHEDULE": "* * * * *",
            "SASGRADE_WORKSPACE": str(home / "workspace"),
            "SASGRADE_REGISTRY": str(home / "registry"),
            "SASGRADE_PROFILES": f"{home}/gated.toml,{home}/ungated.toml",
            "SASGRADE_REFRESH_SCHEDULE": "* * * * *",
            "SASGRADE_POKE_SECONDS": "15",
            "SASGRADE_ALERT_URL": f"http://127.0.0.1:{alerts.server_port}",
            "AIRFLOW_CONN_SASGRADE_STORE": json.dumps({"conn_type": "generic", "login": "id-4711", "password": SECRET}),
            "AIRFLOW_CONN_SPARK_DEFAULT": json.dumps({"conn_type": "spark_connect", "host": spark}),
            "AIRFLOW__CORE__PARALLELISM": "3",
        }
        with airflow(home / "airflow", free_port(), settings) as running:
            password = json.loads(running.passwords.read_text())["admin"]
            login = httpx.post(
                f"{running.url}/auth/token", json={"username": "admin", "password": password}, timeout=60
            )
            headers = {"Authorization": f"Bearer {login.json()['access_token']}"}
            with httpx.Client(base_url=f"{running.url}/api/v2", headers=headers, timeout=120) as api:
                for dag in ("build_models", "wikipedia_refresh"):
                    api.patch(f"/dags/{dag}", json={"is_paused": False}).raise_for_status()
                yield SimpleNamespace(
                    home=home,
                    url=running.url,
                    password=password,
                    api=api,
                    alerts=alerts.received,
                    registry=Registry.at(home / "registry"),
                )
        alerts.shutdown()


def runs(stack, dag):
    return stack.api.get(f"/dags/{dag}/dagRuns").json()["dag_runs"]


def tasks(stack, dag, run):
    listed = stack.api.get(f"/dags/{dag}/dagRuns/{run}/taskInstances", params={"limit": 100}).json()["task_instances"]
    return {task["task_id"]: task for task in listed}


def trigger(stack, dag, **params):
    return (
        stack.api.post(f"/dags/{dag}/dagRuns", json={"logical_date": None, "conf": params})
        .raise_for_status()
        .json()["dag_run_id"]
    )


def settled(stack, builds, dag="build_models"):
    """The states of all builds, once there are so many and all have ended."""

    def states():
        assert "failed" not in [run["state"] for run in runs(stack, "wikipedia_refresh")]
        assert "failed" not in [run["state"] for run in runs(stack, "follow_courses")]
        idle = stack.api.get(f"/dags/{dag}/dagRuns/~/taskInstances", params={"task_id": "plan", "state": "skipped"})
        without_work = {task["dag_run_id"] for task in idle.json()["task_instances"]}  # Another run took its event.
        states = [run["state"] for run in runs(stack, dag) if run["dag_run_id"] not in without_work]
        return len(states) >= builds and set(states) <= {"success", "failed"} and sorted(states)

    return wait_for(f"{builds} builds", states, 900, pause=4)


def dates(stack, name):
    return {
        alias: stack.registry.resolve(f"{name}@{alias}").lineage.dump_date for alias in stack.registry.aliases(name)
    }


def follow_courses(stack, is_paused):
    stack.api.patch("/dags/follow_courses", json={"is_paused": is_paused}).raise_for_status()


def status(stack):
    """Its exit code, and each model's last verdict and what is stale."""
    ran = Project(stack.home).run("status", "--json")
    return ran.code, {model["name"]: (model["verdict"], *model["stale"]) for model in json.loads(ran.out)}


def report(stack, dag, run, task):
    links = stack.api.get(f"/dags/{dag}/dagRuns/{run}/taskInstances/{task}/links").json()["extra_links"]
    assert httpx.get(links["Run report"], timeout=60).status_code == 401
    return stack.api.get(links["Run report"]).raise_for_status().text


def test_from_a_new_dump_to_production_unattended(stack, browser):
    """One story, as each part rests on the one before."""
    the_first_dump_is_built_for_every_profile(stack)
    courses_are_taken_from_their_folder(stack)
    a_new_dump_moves_the_base_and_the_courses_that_pass(stack)
    a_refused_courses_report_and_card_are_two_clicks_from_home(stack, browser)
    new_grades_rebuild_one_course_alone(stack)
    a_much_smaller_dump_is_published_but_not_promoted(stack)
    runs_over_rest_honour_their_params_and_bad_input_is_not_retried(stack)
    folders = ("airflow/logs", "workspace", "registry")
    written = [file for folder in folders for file in (stack.home / folder).rglob("*") if file.is_file()]
    assert not [file for file in written if SECRET.encode() in file.read_bytes()]


def the_first_dump_is_built_for_every_profile(stack):
    run = wait_for("the scheduled run", lambda: runs(stack, "wikipedia_refresh"))[0]["dag_run_id"]
    wait_for(
        "a free slot", lambda: tasks(stack, "wikipedia_refresh", run)["look_for_dumps"]["state"] == "up_for_reschedule"
    )
    add_dated(stack.home / "mirror", "20260101", [topic_dump(60)])
    assert settled(stack, 2) == ["success"] * 2
    assert dates(stack, "gated") == {"candidate": "20260101", "production": "20260101"}
    assert dates(stack, "ungated") == {"candidate": "20260101"}
    extras = [event["extra"] for event in stack.api.get("/assets/events").json()["asset_events"]]
    (model,) = [extra for extra in extras if extra.get("name") == "gated"]
    assert (model["version"], model["promoted"]) == (stack.registry.target("gated", "production"), True)
    assert model["metrics"]["tfidf"]["n"] == 12
    tables = [extra["pages"] for extra in extras if "pages" in extra]
    assert len(tables) == 4  # From both DAGs, for both profiles.
    assert all(pq.read_table(one["location"]).column_names == [c["name"] for c in one["columns"]] for one in tables)
    assert status(stack) == (0, {"gated": ("promoted",), "ungated": ("published",)})
    ungated = stack.home / "ungated.toml"
    ungated.write_text(ungated.read_text().replace("wiki =", 'date = "20260101", wiki ='))


def courses_are_taken_from_their_folder(stack):
    for name in ("art", "law"):
        write_course(stack.home / "courses", name, "gated")
    write_course(stack.home / "courses", "strict", "gated", gate="floors.pearson = 0.999")
    Project(stack.home).build(profile=stack.home / "courses/strict.toml", flags=["--promote", "--force"]).ok()
    follow_courses(stack, is_paused=False)
    assert settled(stack, 2, "build_course") == ["success"] * 2
    assert status(stack) == (0, ALL_WELL)


def a_new_dump_moves_the_base_and_the_courses_that_pass(stack):
    add_dated(stack.home / "mirror", "20260201", [topic_dump(63)])
    assert settled(stack, 3) == ["success"] * 3
    assert settled(stack, 5, "build_course") == ["failed", *["success"] * 4]
    in_production = [dates(stack, name)["production"] for name in ("gated", "art", "law", "strict")]
    assert in_production == ["20260201", "20260201", "20260201", "20260101"]
    moved = f"Its base gated@production has moved to {stack.registry.target('gated', 'production')}."
    assert status(stack) == (5, ALL_WELL | {"strict": ("refused", moved)})
    (alert,) = wait_for("the alert", lambda: stack.alerts)
    assert "below its floor" in alert["reason"]
    assert "strict@" in report(stack, "build_course", alert["run"], "build")
    newest = max(runs(stack, "build_models"), key=lambda run: run["start_date"])["dag_run_id"]
    page = report(stack, "build_models", newest, "announce_model")
    assert all(words in page for words in ("the dump changed", "Text per article", "Quality gate: passed", "Limits"))


def a_refused_courses_report_and_card_are_two_clicks_from_home(stack, browser):
    with browser.new_context() as context:
        page = log_in(context, stack.url, stack.password)
        for link, words in (("refused: the report", "below its floor"), ("candidate", "What it is for")):
            page.get_by_label("Models").click()
            frame = page.frame_locator("iframe")
            frame.locator("tr", has_text="strict").get_by_role("link", name=link).click()
            frame.get_by_text(words).first.wait_for()
            page.goto(stack.url)
    for path in ("models", "cards/strict/v1", "runs/any", f"reports/build_models/{'0' * 16}"):
        assert httpx.get(f"{stack.url}/sasgrade/{path}", timeout=60).status_code == 401


def log_in(context, url, password):
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.goto(url)
    page.locator("input[name=username]").fill("admin")
    page.locator("input[name=password]").fill(password)
    page.locator("button[type=submit]").click()
    return page


def new_grades_rebuild_one_course_alone(stack):
    follow_courses(stack, is_paused=True)
    wait_for("a quiet moment", lambda: "running" not in [run["state"] for run in runs(stack, "follow_courses")])
    before = status(stack)[1]
    regrade(stack.home / "courses", "art")
    assert status(stack) == (5, before | {"art": ("promoted", "Its answers have changed.")})
    follow_courses(stack, is_paused=False)
    assert settled(stack, 6, "build_course") == ["failed", *["success"] * 5]
    assert [len(stack.registry.versions(name)) for name in ("art", "law", "strict")] == [3, 2, 2]
    assert status(stack) == (5, before)
    follow_courses(stack, is_paused=True)


def a_much_smaller_dump_is_published_but_not_promoted(stack):
    add_dated(stack.home / "mirror", "20260301", [topic_dump(9)])
    assert settled(stack, 4) == ["failed", *["success"] * 3]
    assert dates(stack, "gated") == {"candidate": "20260301", "production": "20260201"}
    assert [(alert["task"], "corpus size" in alert["reason"]) for alert in stack.alerts[1:]] == [("promote", True)]
    stack.api.patch("/dags/wikipedia_refresh", json={"is_paused": True}).raise_for_status()


def runs_over_rest_honour_their_params_and_bad_input_is_not_retried(stack):
    profile = str(stack.home / "ungated.toml")
    trigger(stack, "build_models", profile=profile, dump_date="20260201", overrides=["tfidf.min_df=3"], promote="yes")
    empty = ['corpora.none.keywords=["$(touch x)"]', "tfidf.corpus=none"]
    bad = trigger(stack, "build_models", profile=profile, overrides=empty)
    picky = ["data_gate.max_change=0", "dump.date=20260101"]
    refused = trigger(stack, "build_models", profile=str(stack.home / "gated.toml"), overrides=picky)
    assert settled(stack, 7).count("failed") == 3
    states = {name: task["state"] for name, task in tasks(stack, "build_models", refused).items()}
    assert (states["data_gate"], states["tfidf"], states["publish"]) == ("failed", "upstream_failed", "upstream_failed")
    assert "failed</td>" in report(stack, "build_models", refused, "announce_model")
    lineage = stack.registry.resolve("ungated").lineage
    assert (lineage.dump_date, lineage.profile["tfidf"]["min_df"]) == ("20260201", 3)
    corpus = tasks(stack, "build_models", bad)["corpus"]
    assert (corpus["state"], corpus["try_number"]) == ("failed", 1)
    assert any("Corpus 'none' is empty" in alert["reason"] for alert in stack.alerts)
