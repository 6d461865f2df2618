"""Bytes to text, for the files that spreadsheets save. The sentences are model-written."""

import csv
import io

import pytest

from sasgrade_core import InputError
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.errors import InputWarning
from sasgrade_core.storage import Location
from support import delimited, sasgrade

WESTERN = [
    ("A place that serves coffee.", "A café"),
    ("It never ends.", "It doesn’t end"),
    ("Last in, first out.", "They call it “LIFO”"),
    ("Five euros.", "It costs 5 €"),
    ("At the boiling point.", "At 100 °C"),
    ("Sie ist offen.", "Die Tür ist offen"),
    ("Am Weg.", "An der Straße"),
    ("Er stimmt zu.", "Er sagt „ja“"),
    ("Zehn Euro.", "Es kostet 10 €"),
    ("Dans un bar.", "Dans un café"),
    ("De la pluie.", "C’est de la pluie"),
    ("Il prend le train.", "Il va à la gare"),
    ("Dix euros.", "Il donne 10 €"),
    ("Ele ignora a resposta.", "Ele não sabe"),
    ("Uma bebida quente.", "Um café"),
    ("Dez euros.", "Custa 10 €"),
]
POLISH = ("Stos przechowuje elementy.", "Ostatni element wychodzi pierwszy, a kolejka działa odwrotnie")


def read(tmp_path, rows, saved_as, named=None):
    file = tmp_path / "answers.csv"
    file.write_bytes(delimited([("reference", "answer"), *rows], ";").encode(saved_as))
    answers = read_answers(Location.of(file), Columns(encoding=named))
    return [(answer.question.references[0], answer.text) for answer in answers]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_without_a_warning(tmp_path, encoding):
    for row in [
        *WESTERN,
        POLISH,
        ("Plain.", "a +AGE- ~{ab~} C:\\x"),
        ("Old.", "a\x01\x02b"),
        ("A tag.", "<meta charset=windows-1251> é"),
    ]:
        assert read(tmp_path, [row], encoding) == [row]


@pytest.mark.parametrize("row", WESTERN, ids=[answer for _, answer in WESTERN])
def test_a_tiny_file_in_windows_1252(tmp_path, row):
    with pytest.warns(InputWarning, match="is not Unicode.*--encoding"):
        assert read(tmp_path, [row], "cp1252") == [row]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_only_accent_may_be_in_the_last_row_of_a_large_file(tmp_path, encoding):
    rows = [("A stack gives back its newest item.", f"The one that came last, {number}") for number in range(5000)]
    assert read(tmp_path, [*rows, WESTERN[0]], encoding)[-1] == WESTERN[0]


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1250", POLISH),
        ("cp1251", ("Стек хранит элементы.", "Последний элемент выходит первым")),
        ("cp932", ("スタックは要素を保持する。", "最後の要素が最初に出る")),
    ],
)
def test_other_code_pages_are_detected_and_named(tmp_path, encoding, row):
    with pytest.warns(InputWarning, match=f"read as {encoding}"):
        assert read(tmp_path, [row], encoding) == [row]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["mac_roman", "cp850", "cp1252", "utf-16-le"])
def test_a_named_encoding_overrules_detection_but_not_unicode(tmp_path, encoding):
    for rows in ([WESTERN[0]], [WESTERN[5]], [WESTERN[0], WESTERN[6]]):
        assert read(tmp_path, rows, encoding, named=encoding) == rows
        assert read(tmp_path, rows, "utf-8", named=encoding) == rows


def test_a_file_that_is_not_in_the_named_encoding_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"answers\.csv is no text in the encoding utf-8"):
        read(tmp_path, WESTERN, "cp1252", named="utf-8")


def test_a_file_that_is_no_text_is_refused(tmp_path):
    (tmp_path / "answers.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    with pytest.raises(InputError, match="is no text"):
        read_answers(Location.of(tmp_path / "answers.csv"))


def test_the_option_reaches_the_table_and_is_checked(tmp_path):
    file = tmp_path / "questions.csv"
    file.write_bytes("question_id,reference\n1,It is served in a café.\n".encode("mac_roman"))
    (point,) = csv.DictReader(io.StringIO(sasgrade("rubric", file, "--encoding", "macintosh").ok()))
    assert "café" in point["key_point"]
    sasgrade("rubric", file, "--encoding", "hex").refused("no encoding 'hex'")
