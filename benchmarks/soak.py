"""Usage: python -m benchmarks.soak [SEED [MONTHS]]

Monthly refreshes of a small wiki with five courses, through the command line and with default limits. A seed draws the
cut-off dumps, damaged grades, rollbacks and kills. It stops at the first thing that is not as it should be.
"""

import bz2
import csv
import hashlib
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sasgrade_core.registry.versions import Registry
from sasgrade_jobs.inputs.files import content_checksum

COURSES = ("art", "biology", "civics", "drama", "economics")
TOPICS = [
    "program code compiler memory stack queue element function loop machine byte screen".split(),
    "ship sail harbour wind anchor mast crew ocean tide voyage deck captain".split(),
    "bread flour oven yeast dough crust butter sugar loaf baker cake salt".split(),
]
BASE = 'name = "wiki"\npromote = true\ndump = {mirror = "mirror", wiki = "soakwiki"}\n[tfidf]'
COURSE = """
name = "{0}"
base = "wiki"
grader = {{}}
answers = [{{path = "../{0}.csv"}}]
gate.answers = [{{path = "../gate.csv"}}]
"""
MONTH = 31 * 86400
Row = tuple[str, str, int, int]


def graded(rng: random.Random, count: int, length: int = 7) -> list[Row]:
    """Answers of so many words, of which as many are the reference's as the grade says."""
    rows = []
    for number in range(count):
        words, grade = TOPICS[number % len(TOPICS)], rng.choice([0, 1, 2, 3, 4, 5, 5, 5])
        answer = rng.sample(words[:5], grade) + rng.sample(words[5:], length - grade)
        rows.append((" ".join(words[:5]), " ".join(answer), grade, 5))
    return rows


def damaged(rng: random.Random, rows: list[Row]) -> list[Row]:
    shuffled = rng.sample(rows, len(rows))
    return rng.choice(
        [
            rows[:30],
            [(reference, text, grade, 6) for reference, text, grade, _ in rows],
            [(reference, text, 5 - grade, 5) for reference, text, grade, _ in rows],
            [(*row[:2], *other[2:]) for row, other in zip(rows, shuffled, strict=True)],
        ]
    )


@dataclass
class School:
    folder: Path
    rng: random.Random
    events: Counter[str] = field(default_factory=Counter)
    bad_grades: set[str] = field(default_factory=set)
    """Their checksums."""
    bad_dumps: set[str] = field(default_factory=set)
    """Their dates."""

    @property
    def registry(self) -> Registry:
        return Registry.at(self.folder / "registry")

    def run(self, *arguments: str, seconds: float | None = None) -> subprocess.CompletedProcess[str]:
        """Past so many seconds it is killed."""
        places = {f"SASGRADE_{name}": str(self.folder / name.lower()) for name in ("REGISTRY", "WORKSPACE", "CACHE")}
        environment = (
            os.environ | places | {"SASGRADE_CACHE_GB": "0.003", "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
        )
        command = [sys.executable, "-m", "sasgrade_jobs", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=seconds
        )

    def write_grades(self, name: str, rows: list[Row]) -> str:
        with (self.folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("reference", "answer", "grade", "max_grade"), *rows])
        return content_checksum(str(self.folder / f"{name}.csv"))

    def add_dump(self, month: int, damage: str | None) -> str:
        date, rng = f"{2024 + month // 12}{month % 12 + 1:02}01", random.Random(0)
        texts = [
            " ".join(rng.choices(TOPICS[number % 3], k=30)[: 12 if damage == "texts" else 30])
            for number in range(200 + month)
        ]
        page = "<page><title>Topic {0}</title><ns>0</ns><id>{0}</id><revision><text>{1}</text></revision></page>\n"
        xml = f"<mediawiki>\n{''.join(page.format(*numbered) for numbered in enumerate(texts, 1))}</mediawiki>"
        content, name = bz2.compress(xml.encode()), f"soakwiki-{date}-pages-articles-multistream.xml.bz2"
        content = content[: len(content) // 2] if damage == "file" else content
        listed = {name: {"size": len(content), "sha1": hashlib.sha1(content).hexdigest()}}
        (folder := self.folder / "mirror/soakwiki" / date).mkdir(parents=True)
        (folder / name).write_bytes(content)
        (folder / "dumpstatus.json").write_text(
            json.dumps({"jobs": {"articlesmultistreamdump": {"status": "done", "files": listed}}})
        )
        self.bad_dumps |= {date} if damage else set()
        return date

    def check(self, troubled: set[str] | None = None) -> None:
        """No damaged input is in production, and ``status`` says what the files and the registry do."""
        ran = self.run("status", "--json")
        models: dict[str, Any] = {model["name"]: model for model in json.loads(ran.stdout)}
        base = self.registry.resolve("wiki")
        assert base.lineage.dump_date not in self.bad_dumps
        for name in (name for name in COURSES if self.registry.target(name, "production")):
            course = self.registry.resolve(name)
            trained_on = course.lineage.profile["answers"][0]["path"]
            assert trained_on not in self.bad_grades, f"{name} is in production with damaged grades"
            is_stale = course.lineage.base != base.label or trained_on != content_checksum(
                str(self.folder / f"{name}.csv")
            )
            assert (bool(models[name]["stale"]), models[name]["aliases"]["production"]) == (is_stale, course.version), (
                name
            )
        assert all(Path(model["report"]).is_file() for model in models.values() if model["report"])
        unwell = {name: model["reason"] for name, model in models.items() if not model["ok"]}
        assert ran.returncode == (5 if unwell else 0)
        assert troubled is None or unwell.keys() == troubled, f"{unwell}, where {troubled} were damaged"

    def follow(self, troubled: set[str]) -> None:
        if self.rng.random() < 0.3:
            self.events["kills"] += 1
            with suppress(subprocess.TimeoutExpired):
                self.run("follow", "courses", seconds=self.rng.uniform(2, 8))
            self.check()
        self.run("follow", "courses")
        self.check(troubled)

    def month_passes(self) -> None:
        for file in (file for name in ("workspace", "cache") for file in (self.folder / name).rglob("*")):
            os.utime(file, (time.time(), file.stat().st_mtime - MONTH))

    def megabytes(self, name: str) -> float:
        return sum(file.stat().st_size for file in (self.folder / name).rglob("*") if file.is_file()) / 1e6


def soak(school: School, months: int) -> list[float]:
    """The disk's use after each month."""
    rng, sizes = school.rng, []
    (school.folder / "courses").mkdir()
    (school.folder / "wiki.toml").write_text(BASE)
    school.write_grades("gate", graded(rng, 90, length=6))  # so that no course has one of them by chance
    grades = {name: graded(rng, 120) for name in COURSES}
    for name in COURSES:
        (school.folder / f"courses/{name}.toml").write_text(COURSE.format(name))
    for month in range(months):
        damage = rng.choice(["file", "texts"]) if month and rng.random() < 0.2 else None
        date, troubled = school.add_dump(month, damage), {"wiki"} if damage else set()
        built = school.run("build", "--profile", "wiki.toml")
        assert built.returncode == {None: 0, "file": 2, "texts": 4}[damage], built.stderr
        for name in COURSES:
            grades[name] += graded(rng, 1)
            is_damaged = month > 0 and rng.random() < 0.12
            checksum = school.write_grades(name, damaged(rng, grades[name]) if is_damaged else grades[name])
            school.bad_grades |= {checksum} if is_damaged else set()
            troubled |= {name} if is_damaged else set()
        school.events.update({"cut-off dumps": bool(damage), "damaged grades": len(troubled - {"wiki"})})
        school.check()
        school.follow(troubled)
        if month and not damage and rng.random() < 0.15:
            school.events["rollbacks"] += 1
            school.run("rollback", "wiki").check_returncode()
            school.follow(troubled)
            school.run("rollback", "wiki", "--lift").check_returncode()
        school.month_passes()
        for command in ("clean", "gc"):
            school.run(command).check_returncode()
        school.check(troubled)
        sizes.append(sum(map(school.megabytes, ("workspace", "registry", "cache"))))
        print(f"{date}: {sizes[-1]:.1f} MB; refused: {', '.join(sorted(troubled)) or 'none'}", flush=True)
    return sizes


def main(seed: int = 0, months: int = 24) -> None:
    with TemporaryDirectory() as folder:
        school = School(Path(folder), random.Random(seed))
        sizes = soak(school, months)
    third = months // 3
    early, late = sizes[third] - sizes[0], sizes[-1] - sizes[-1 - third]
    print(
        f"{dict(school.events)}. Disk use grew by {early:.1f} MB in the first third, and by {late:.1f} MB in the last."
    )
    assert late < early / 4, "Disk use has not levelled off"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
