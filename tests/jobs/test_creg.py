import csv
import json
import shutil

from support import SAMPLES, Project, sasgrade


def test_one_build_and_one_evaluate_give_the_whole_experiment(spark, tmp_path, monkeypatch):
    creg = tmp_path / "creg"
    creg.mkdir()
    shutil.copy(SAMPLES / "uebung.xml", creg)
    monkeypatch.setenv("SASGRADE_CREG", str(creg))
    project = Project(tmp_path)
    project.build(profile="creg").ok()
    (tmp_path / "deep.csv").write_text("id;score\n" + "".join(f"uebung:{101 + n};0,{n % 7}\n" for n in range(48)))
    extras = (
        "--links",
        SAMPLES / "uebung-links.csv",
        "--outside",
        tmp_path / "deep.csv",
        "--sample",
        tmp_path / "s.csv",
    )
    command = ("evaluate", creg, "--model", "creg", "--measure", "paraphrase", "--folds", 10, *extras)
    report = json.loads(project.run(*command, "--json").ok())
    assert [len(row) for row in report["grid"].values()] == [9] * 4
    assert report["accuracy"] > 0.7 > report["majority_baseline"]
    assert len(report["productivity"]) == 6
    assert report["productivity"]["target-correct"] > report["productivity"]["target-incorrect"]

    with (tmp_path / "s.csv").open() as file:
        rows = [row | {"label_1": "related"} for row in csv.DictReader(file)]
    with (tmp_path / "s.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert "chunk" in sasgrade("labels", tmp_path / "s.csv").ok()
