import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics

from mlnotes.evaluation import silhouette_samples, silhouette_score


@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (1e-100, 0), (1e100, 0), (1, 1e9)]
)
def test_agrees_with_scikit_learn_on_exact_distances(scale, offset):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)).round() * scale + offset
    labels = ["alone", *rng.choice(["a", "b", "c"], 399)]
    expected = metrics.silhouette_samples(cdist(X, X), labels, metric="precomputed")
    np.testing.assert_allclose(silhouette_samples(X, labels), expected, atol=1e-10)
    assert silhouette_score(X, labels) == pytest.approx(expected.mean())


@pytest.mark.parametrize("sizes", [[600, 100], [187] * 3 + [139], [1, 2, 4] * 100])
def test_clusters_may_end_anywhere_in_a_block_of_rows(sizes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(700, 2))  # which makes blocks of 187 rows
    labels = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    expected = metrics.silhouette_samples(cdist(X, X), labels, metric="precomputed")
    np.testing.assert_allclose(silhouette_samples(X, labels), expected, atol=1e-10)


def test_equal_rows_score_zero():
    assert silhouette_score([[3]] * 4, [0, 0, 1, 1]) == 0


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2]])
def test_too_few_or_too_many_clusters(labels):
    with pytest.raises(ValueError, match="at least 2 clusters"):
        silhouette_score([[0], [1], [2]], labels)
