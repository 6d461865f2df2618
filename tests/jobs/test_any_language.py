"""Models and files in languages that have no file of their own. The texts here are model-written."""

import csv
import io
import json
import shlex

import pytest

from sasgrade_core.parts import encoder, entailment
from sasgrade_jobs.profiles.loader import load_profile
from support import delimited, page, sasgrade, xml

QUESTION, REFERENCE = "Что делает корень?", "Корень всасывает воду из почвы."
ANSWERS = ["Корни всасывают воду.", "Он ловит насекомых.", "The root takes up water from the soil."]


def rows_of(ran):
    return [json.loads(line) for line in ran.ok().splitlines()]


def built(project, language, articles, settings):
    dump, profile = project.folder / f"{language}.xml", project.folder / f"{language}.toml"
    dump.write_bytes(xml([page(number, f"P{number}", text) for number, text in enumerate(articles, 1)]))
    names = f'name = "{language}"\nlanguage = "{language}"'
    profile.write_text(f'{names}\npromote = true\ndump.files = ["{dump}"]\n{settings}\n')
    project.build(profile=profile).ok()


@pytest.fixture
def russian(project):
    articles = ["Корень растения всасывает воду.", "Почва держит воду.", "Птица ловит насекомых."]
    built(project, "ru", articles, "tfidf.min_df = 1\n[grader]")
    return project


def table(folder, encoding="utf-8"):
    rows = [["question", "reference", "answer"], *([QUESTION, REFERENCE, answer] for answer in ANSWERS)]
    (folder / "answers.csv").write_text(delimited(rows), encoding=encoding)
    return folder / "answers.csv"


def test_a_model_grades_in_its_language_and_flags_another(russian, tmp_path):
    right, wrong, foreign = rows_of(russian.run("score", table(tmp_path), "--model", "ru", "--format", "jsonl"))
    assert right["score"] > wrong["score"] + 0.2
    assert "other language" in foreign["flags"]
    assert foreign["needs_review"]
    assert "other language" not in [*right["flags"], *wrong["flags"]]

    russian.run("show", "ru", "--card", tmp_path / "card.html").ok()
    lacks = (tmp_path / "card.html").read_text().partition("For Russian it does without")[2]
    assert "a tagger" in lacks
    assert "a WordNet" in lacks
    assert "a stemmer" not in lacks


def test_a_sheet_is_read_in_the_detected_code_page_or_the_named_one(russian, tmp_path):
    def scored(encoding, *flags):
        return russian.run("score", table(tmp_path, encoding), "--model", "ru", "--format", "jsonl", *flags)

    detected, named = scored("cp1251"), scored("koi8-r", "--encoding", "KOI8-R")
    assert rows_of(detected) == rows_of(named) == rows_of(scored("utf-8", "--encoding", "koi8-r"))
    assert "cp1251" in detected.err
    assert "not Unicode" not in named.err
    scored("cp1251", "--encoding", "hex").refused("no encoding 'hex'")


def test_a_build_from_a_wiki_without_spaces(project, tmp_path):
    texts = ["植物利用阳光制造养分。", "植物的根吸收水分。", "火车沿着铁路行驶。", "铁路连接城市。"]
    corpus = 'corpora.plants.keywords = ["植物"]\ntfidf = { corpus = "plants", min_df = 1 }'
    built(project, "zh", texts, corpus)
    rows = [["reference", "answer"], ["根吸收水分", "水分被根吸收"], ["根吸收水分", "制造养分"]]
    (tmp_path / "answers.csv").write_text(delimited(rows))
    ran = project.run("score", tmp_path / "answers.csv", "--model", "zh", "--measure", "tfidf", "--format", "jsonl")
    assert [row["score"] for row in rows_of(ran)] == [pytest.approx(1, abs=1e-3), 0]


def test_the_networks_are_multilingual_outside_english_unless_named():
    def networks(*settings):
        return [load_profile("ready", settings).parts[kind.name].name for kind in (encoder.PART, entailment.PART)]

    multilingual = [encoder.PART.multilingual, entailment.PART.multilingual]
    assert networks("language=FI") == multilingual != networks()
    assert networks("language=fi", "encoder.name=my/own") == ["my/own", multilingual[1]]


@pytest.mark.parametrize("has_dates", [True, False])
def test_the_message_names_the_columns_of_a_moodle_in_another_language(tmp_path, has_dates):
    rows = [
        "Příjmení;Jméno;E-mail;Stav;Započetí;Dokončeno;Známka/2,00;Úloha 1;Odpověď 1;Správná odpověď 1",
        "Nová;Eva;eva@example.org;Hotovo;1.2.2026 9:00;1.2.2026 9:10;2;Proč?;Kvůli řece;Řeka",
        "Malý;Jan;jan@example.org;Hotovo;1.2.2026 9:01;1.2.2026 9:12;0;Proč?;Nevím;Řeka",
        "Bílá;Ida;ida@example.org;Probíhá;1.2.2026 9:02;-;-;Proč?;Ještě;Řeka",
    ]
    rows = [line.split(";") for line in rows]
    export = tmp_path / "moodle.csv"
    export.write_text(delimited([row if has_dates else row[:4] + row[6:] for row in rows]), encoding="cp1250")
    refused = sasgrade("import", export, "--encoding", "cp1250")
    refused.refused("name its columns")
    flags = shlex.split(refused.err.partition("add them:")[2].partition("\n")[0])
    imported = csv.DictReader(io.StringIO(sasgrade("import", export, "--encoding", "cp1250", *flags).ok()))
    assert [(row["student"], row["answer"], row["reference"]) for row in imported] == [
        ("eva@example.org", "Kvůli řece", "Řeka"),
        ("jan@example.org", "Nevím", "Řeka"),
    ]
    sasgrade("import", export, "--encoding", "cp1250", *flags, "--column", "email=Pošta").refused("no column 'Pošta'")
