import numpy as np
import pytest

from sasgrade_core.errors import InputError
from sasgrade_core.measures.kept_outputs import KeptOutputs
from sasgrade_core.measures.networks import Tokens


def computed(kept, numbers):
    """Those of the inputs that were not kept."""
    asked = []
    for number in numbers:
        text = Tokens((number,), (0,))
        if (output := kept.find(text)) is None:
            asked.append(number)
            kept.keep(text, np.array([number / 3]))
        else:
            assert output.tolist() == [number / 3]
    return asked


def test_outputs_are_kept_between_runs_for_their_own_network(tmp_path):
    assert computed(KeptOutputs(tmp_path, b"one"), [1, 2, 1]) == [1, 2]
    assert computed(KeptOutputs(tmp_path, b"one"), [2, 3]) == [3]
    assert computed(KeptOutputs(tmp_path, b"other"), [2]) == [2]


@pytest.mark.parametrize(("most", "again"), [("2", [1]), ("0", [3, 2, 1])])
def test_the_oldest_go_first(tmp_path, monkeypatch, most, again):
    monkeypatch.setenv("SASGRADE_KEPT_INFERENCES", most)
    kept = KeptOutputs(tmp_path, b"")
    computed(kept, [1, 2, 3])
    assert computed(kept, [3, 2, 1]) == again


def test_a_file_that_cannot_be_used_costs_only_time(tmp_path):
    (tmp_path / "inferences.sqlite").write_bytes(b"no database" * 100)
    assert computed(KeptOutputs(tmp_path, b""), [1, 1]) == [1, 1]
    assert computed(KeptOutputs(tmp_path / "inferences.sqlite/below", b""), [1]) == [1]


def test_the_limit_must_be_a_number(tmp_path, monkeypatch):
    monkeypatch.setenv("SASGRADE_KEPT_INFERENCES", "many")
    with pytest.raises(InputError, match="whole number"):
        KeptOutputs(tmp_path, b"")
