"""The layouts of published data sets."""

import pytest

from sasgrade_core import InputError
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.sidecars import with_gold_links
from sasgrade_core.storage import Location
from support import SAMPLES

CREG = """<CAMCorpus><Texts><Text id="4"><body>Der Zug ist spät.</body></Text></Texts><Questions>
<Question id="1" text_id="4"><questionString>Was ist spät?</questionString><TargetAnswers>
<TargetAnswer id="7"><answerText/></TargetAnswer><TargetAnswer id="8"><answerText>Der Zug.</answerText></TargetAnswer>
<TargetAnswer id="9"><answerText>Die Bahn.</answerText></TargetAnswer></TargetAnswers><StudentAnswers>
<StudentAnswer id="2" student_id="5"><diagnosis binary="true"><answerText>die Ban</answerText></diagnosis>
<diagnosis binary="Y" closestTA_id="9"><answerText>die Bahn</answerText></diagnosis></StudentAnswer>
<StudentAnswer id="3"><diagnosis binary="true"><answerText>er</answerText></diagnosis>
<diagnosis binary="false"><answerText>er</answerText></diagnosis></StudentAnswer>
</StudentAnswers></Question></Questions></CAMCorpus>"""


def test_creg_keeps_transcripts_targets_texts_and_universities_apart(tmp_path):
    for university in ("KU", "OSU"):
        (tmp_path / f"{university}.xml").write_text(CREG)
    first, disputed, *others = read_answers(Location.of(tmp_path))
    assert (first.text, first.other_transcripts, first.grade) == ("die Ban", ("die Bahn",), 1)
    assert (first.closest_reference, first.question.references) == ("Die Bahn.", ("Der Zug.", "Die Bahn."))
    assert first.question.text == "Der Zug ist spät."
    assert disputed.grade is None
    assert [answer.id for answer in (first, *others)] == ["KU:2", "OSU:2", "OSU:3"]


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "a.xml").write_text('<!DOCTYPE a [<!ENTITY x "y">]><CAMCorpus>&x;</CAMCorpus>')
    with pytest.raises(InputError, match="EntitiesForbidden"):
        read_answers(Location.of(tmp_path / "a.xml"))


@pytest.mark.parametrize(
    ("path", "answers", "questions"),
    [
        ("mohler-2009", 630, 21),
        ("mohler-2011", 2273, 81),
        ("mohler-2011.csv", 2273, 81),
        ("semeval-2013/training/2way/sciEntsBank", 4969, 135),
        ("saf/training/german", 1534, 6),
        ("asap-reading", 1032, 2),
        ("creg-layout", 7, 3),
    ],
)
def test_real_data_sets(data, path, answers, questions):
    read = read_answers(Location.of(data / "answers" / path))
    assert (len(read), len({answer.question for answer in read})) == (answers, questions)
    assert all(answer.grade is not None for answer in read)


def test_gold_links_take_a_sentence_number_as_a_spreadsheet_writes_it(tmp_path):
    answers = read_answers(Location.of(SAMPLES / "uebung.xml"))
    (tmp_path / "links.csv").write_text("ID;Sentence\nuebung:101;2,0\nuebung:1;Weil im Winter\n")
    assert with_gold_links(answers, Location.of(tmp_path / "links.csv"))[0].gold_links == ("2", "Weil im Winter")
