import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputWarning
from sasgrade_core.measures.networks import Network, Tokens
from small_networks import WORDS, write_network, write_tokenizer

LOOK_UP = helper.make_node("Gather", ["vectors", "input_ids"], ["looked_up"])
NETWORKS = {
    "reads any padding": [LOOK_UP, helper.make_node("Softmax", ["looked_up"], ["output"], axis=1)],
    "has one scale for a batch": [
        LOOK_UP,
        helper.make_node("DynamicQuantizeLinear", ["looked_up"], ["rounded", "scale", "zero"]),
        helper.make_node("Cast", ["rounded"], ["output"], to=TensorProto.FLOAT),
    ],
}
TEXTS = st.lists(st.integers(0, len(WORDS) - 1), min_size=1, max_size=3).map(
    lambda ids: Tokens(tuple(ids), (0,) * len(ids))
)


@pytest.fixture(scope="module", params=NETWORKS)
def network(request, tmp_path_factory):
    folder, vectors = tmp_path_factory.mktemp("network"), np.random.default_rng(0).normal(size=(len(WORDS), 4))
    write_network(folder, NETWORKS[request.param], {"vectors": vectors.astype(np.float32)})
    write_tokenizer(folder, WORDS)
    files = {"model": "onnx/model.onnx", "tokenizer": "tokenizer.json"}
    return Network(Part({}, {name: np.fromfile(folder / file, np.uint8) for name, file in files.items()}))


@given(st.sets(TEXTS))
def test_no_output_depends_on_the_rest_of_its_batch(network, texts):
    together = dict(network.outputs(texts))
    assert together.keys() == texts
    for text in texts:
        np.testing.assert_array_equal(together[text], dict(network.outputs([text]))[text])


def test_the_session_keeps_no_second_copy_of_the_weights(network):
    assert not [name for name, value in vars(network._session).items() if isinstance(value, bytes)]


def test_a_gpu_runtime_that_was_overwritten_is_named(network, tmp_path, monkeypatch):
    (tmp_path / "onnxruntime_gpu-1.0.dist-info").mkdir()
    (tmp_path / "onnxruntime_gpu-1.0.dist-info/METADATA").write_text("Name: onnxruntime-gpu\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.warns(InputWarning, match="pip uninstall onnxruntime"):
        Network(network._part)
