"""Courses follow their base and their grades, and ``status`` says where each stands."""

import json
import shutil
from pathlib import Path

import pytest

from mirrors import add_dated
from sasgrade_core.registry.versions import Registry
from small_courses import regrade, write_course
from support import Project, sasgrade, topic_dump

BASE = 'name = "wiki"\npromote = true\ndump = {mirror = "mirror", wiki = "testwiki"}\n[tfidf]\n'
EVERY_ROW = slice(1, None)


class School(Project):
    @property
    def courses(self):
        return self.folder / "courses"

    def follow(self, *flags):
        """Each course's result."""
        ran = self.run("follow", self.courses, "--workspace", self.folder / "workspace", *flags)
        rows = [line.split() for line in ran.out.partition("version, or reason")[2].splitlines()[2:]]
        results = {row[0]: row[1] for row in rows if row[1:2] and row[1] in RESULTS}
        assert ran.code == (5 if {"refused", "failed"} & set(results.values()) else 0), ran.err
        return results

    def status(self, *flags):
        ran = self.run("status", "--json", *flags)
        models = {model["name"]: model for model in json.loads(ran.out)}
        assert ran.code == (0 if all(model["ok"] for model in models.values()) else 5)
        return models

    def troubled(self):
        return {name for name, model in self.status().items() if not model["ok"]}

    def production(self, name):
        return Registry.at(self.registry).resolve(name)


RESULTS = ("promoted", "published", "refused", "failed", "due")


@pytest.fixture(scope="module")
def started(spark, tmp_path_factory):
    """Two courses on the January dump. February's base is built, and waits as the candidate."""
    school = School(tmp_path_factory.mktemp("school"))
    (school.folder / "profile.toml").write_text(BASE)
    add_dated(school.folder / "mirror", "20260101", [topic_dump(60)])
    school.build().ok()
    for name in ("art", "law"):
        write_course(school.courses, name, "wiki")
    assert school.follow() == {"art": "promoted", "law": "promoted"}
    add_dated(school.folder / "mirror", "20260201", [topic_dump(63)])
    school.build("promote=false").ok()
    return school


@pytest.fixture
def school(started, tmp_path):
    copy = School(shutil.copytree(started.folder, tmp_path / "school"))
    for record in copy.registry.glob("builds/*.json"):
        record.write_text(record.read_text().replace(str(started.folder), str(copy.folder)))
    return copy


def test_nothing_is_due_until_something_changes(school):
    assert (school.follow(), school.troubled()) == ({}, set())
    art, wiki = (school.status()[name] for name in ("art", "wiki"))
    assert (art["base"], art["dump_date"], art["verdict"]) == (school.production("wiki").label, "20260101", "promoted")
    assert (set(wiki["aliases"]), wiki["verdict"], wiki["age_days"]) == ({"candidate", "production"}, "published", 0)
    assert "Its dump is" in school.status("--max-dump-age", "45")["art"]["stale"][0]


def test_courses_follow_the_base_there_and_back(school):
    january = school.production("art").version
    school.run("promote", "wiki@candidate").ok()
    assert school.troubled() == {"art", "law"}
    assert school.follow("--dry-run") == {"art": "due", "law": "due"}
    assert school.follow() == {"art": "promoted", "law": "promoted"}
    assert (school.production("art").lineage.dump_date, school.troubled()) == ("20260201", set())

    # A gate that no change can pass must not keep a course on a base that was taken back.
    write_course(school.courses, "art", "wiki", gate="max_drop = 0\nmax_flips = 0")
    regrade(school.courses, "law", EVERY_ROW)
    write_course(school.courses, "law", "wiki", gate="")
    school.run("rollback", "wiki").ok()
    assert "wiki@production has moved" in school.status()["art"]["stale"][0]
    assert school.follow() == {"art": "promoted", "law": "refused"}
    assert school.production("art").version == january
    assert school.production("law").lineage.dump_date == "20260201"


def test_new_grades_rebuild_one_course_and_a_refusal_is_not_repeated(school):
    regrade(school.courses, "art")
    assert school.status()["art"]["stale"] == ["Its answers have changed."]
    assert (school.follow(), school.troubled()) == ({"art": "promoted"}, set())

    before = school.production("law").version
    regrade(school.courses, "law", EVERY_ROW)
    write_course(school.courses, "law", "wiki", gate="")
    assert (school.follow(), school.follow()) == ({"law": "refused"}, {})
    law = school.status()["law"]
    assert (law["aliases"]["production"], law["verdict"], law["ok"]) == (before, "refused", False)
    assert "fall in pearson" in law["reason"] in school.run("status").out
    report = Path(law["report"]).read_text()
    assert all(
        words in report for words in ("the content of answers.0.path changed", f"production, {before}", "Limits")
    )

    school.run("promote", "law@candidate", "--force").ok()
    assert (school.follow(), school.troubled()) == ({}, set())


def test_a_broken_profile_holds_up_no_other_and_a_new_one_needs_no_registration(school):
    (school.courses / "broken.toml").write_text("name = ")
    shutil.copy(school.folder / "profile.toml", school.courses / "wiki.toml")
    write_course(school.courses, "ungated", "wiki", gate=None)
    (school.folder / "grades/art").rename(school.folder / "away")
    assert school.follow() == {"broken.toml": "failed", "art": "failed", "ungated": "published"}
    assert "does not exist" in school.status()["art"]["reason"]

    (school.folder / "away").rename(school.folder / "grades/art")
    (school.courses / "broken.toml").unlink()
    assert (school.follow(), school.troubled()) == ({"art": "promoted"}, set())
    shutil.copy(school.courses / "law.toml", school.courses / "law again.toml")
    assert school.follow() == {"law": "failed"}


def test_a_course_that_was_rolled_back_stays_until_that_is_lifted(school):
    regrade(school.courses, "art")
    school.follow()
    school.run("rollback", "art").ok()
    assert school.follow() == {}
    regrade(school.courses, "art", slice(2, 3))
    assert school.follow() == {"art": "refused"}
    school.run("rollback", "art", "--lift").ok()
    assert school.follow() == {"art": "promoted"}


def test_status_needs_no_record_of_builds_and_survives_a_damaged_model(school):
    shutil.rmtree(school.registry / "builds")
    school.run("promote", "wiki@candidate").ok()
    next(school.registry.glob("models/law/aliases/production/*.json")).write_text("{")
    models = school.status()
    assert (models["art"]["verdict"], len(models["art"]["stale"]), len(models["art"]["notes"])) == ("promoted", 1, 1)
    assert (models["law"]["verdict"], models["wiki"]["ok"]) == ("unreadable", True)


def test_an_empty_registry_or_folder_is_no_sign_of_health(tmp_path):
    sasgrade("status", "--registry", tmp_path).refused("There is no model")
    sasgrade("follow", tmp_path).refused("holds no profile")
