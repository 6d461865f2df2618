import pytest

from sasgrade_core.answers.attempts import Counted, counted
from sasgrade_core.answers.platform import Attempt


@pytest.mark.parametrize("which", Counted)
@pytest.mark.parametrize("ids", [("aB1", "Ab1"), ("00417", "417")])
def test_students_whose_ids_look_alike_each_keep_their_attempt(ids, which):
    attempts = [
        Attempt(row=row, student=student, name=name, responses=[], time=f"2026-03-0{row} 10:00", total=1)
        for row, student, name in zip((2, 3), ids, ("First Student", "Second Student"), strict=True)
    ]
    assert counted(attempts, which) == attempts
