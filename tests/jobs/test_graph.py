import numpy as np
import onnxruntime
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_jobs.networks.graph import INPUT, Graph


@given(st.integers(0, 1000), st.sampled_from([1, 100]))
def test_a_product_in_eight_bits_is_near_the_true_one_and_the_same_in_any_batch(seed, outlier):
    """One token is far larger than the rest, and one input that is nearly always 0 may have huge weights."""
    rng = np.random.default_rng(seed)
    words, matrix = rng.normal(size=(6, 64)).astype(np.float32), rng.normal(size=(64, 32)).astype(np.float32)
    words[5] *= 1000
    words[:, 0] /= outlier
    matrix[0] *= outlier
    graph = Graph(eight_bits=True)
    network = onnxruntime.InferenceSession(graph.as_bytes(*graph.products(graph("Gather", words, INPUT), [matrix])))
    ids = np.array([[0, 1, 2], [3, 4, 5]])
    [together], [alone] = network.run(None, {INPUT: ids}), network.run(None, {INPUT: ids[:1]})
    np.testing.assert_array_equal(together[:1], alone)
    true = words[ids] @ matrix
    assert (np.linalg.norm(together - true, axis=2) < 0.1 * np.linalg.norm(true, axis=2)).all()
