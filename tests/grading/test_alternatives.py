"""References that list alternatives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core import Question, Scorer
from sasgrade_core.grading.alternatives import with_alternatives


def alternatives(reference, prompt=""):
    return with_alternatives(Question((reference,), prompt)).references[1:]


@pytest.mark.parametrize(
    ("reference", "prompt", "expected"),
    [
        ("Any one of: oak, elm, or ash.", "", ("oak", "elm", "ash")),
        ("ANY ONE OF oak, elm", "", ("oak", "elm")),
        ("One of the following:\n- it rains, hard\n- it snows", "", ("it rains, hard", "it snows")),
        ("Accept: 1,000 m; 1 km", "", ("1,000 m", "1 km")),
        ("oak, elm or ash", "Name a tree that sheds its leaves.", ("oak", "elm", "ash")),
        ("Eiche oder Ulme", "Nenne einen Laubbaum.", ("Eiche", "Ulme")),
        ("Mögliche Antworten: Eiche, Ulme", "", ("Eiche", "Ulme")),
        ("by value or by reference", "How can an array be passed?", ()),
        ("True or false", "What is a boolean?", ()),
        ("oak and elm", "Name a pair of trees.", ()),
        ("Any two of: oak, elm, ash", "Name two trees.", ()),
        ("One of the moons of Mars, Phobos, is small", "", ()),
    ],
)
def test_a_list_is_read_only_where_one_entry_will_do(reference, prompt, expected):
    assert alternatives(reference, prompt) == expected


@given(
    st.lists(st.text("bcdfg", min_size=2, max_size=8), min_size=2, max_size=20, unique=True),
    st.sampled_from([", ", "; ", "\n", " / ", " or "]),
)
def test_entries_come_back_whatever_parts_them_and_a_second_reading_adds_none(entries, separator):
    read = with_alternatives(Question((f"Any one of: {separator.join(entries)}",)))
    assert read.references[1:] == tuple(entries)
    assert with_alternatives(read) == read


@pytest.mark.parametrize("answer", ["elm", "An elm.", "elm or ash"])
def test_one_alternative_earns_full_marks_and_is_what_the_explanation_shows(tiny, answer):
    scorer, reference = Scorer.load("tiny", tiny.registry), "Any one of: oak, elm, ash, birch, beech"
    result = scorer.score(answer, reference, question="Name a tree.", max_grade=2, explain=True)
    assert (result.accept, result.flags, result.explanation.missed) == (True, (), ())
    assert not scorer.score("anchor", reference, question="Name a tree.").accept
