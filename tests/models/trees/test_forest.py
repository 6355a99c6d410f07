import pickle

import numpy as np
import pytest
from sklearn import ensemble

from mlnotes import data
from mlnotes.models import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mlnotes.models.trees import forest as module


@pytest.mark.parametrize("batch_rows", [700, 2**16])
def test_the_forest_is_the_mean_of_its_trees(batch_rows, monkeypatch):
    monkeypatch.setattr(module, "BATCH_ROWS", batch_rows)
    table = data.load_penguins()
    forest = RandomForestClassifier(7, max_depth=4, random_state=0).fit(
        table.X, table.y
    )
    trees = pickle.loads(pickle.dumps(forest)).estimators_
    assert len({tree.to_text() for tree in trees}) == 7
    shares = np.mean([tree.predict_proba(table.X) for tree in trees], axis=0)
    np.testing.assert_allclose(forest.predict_proba(table.X), shares)
    importances = np.mean([tree.feature_importances_ for tree in trees], axis=0)
    np.testing.assert_allclose(forest.feature_importances_, importances)


def test_trees_that_grow_together_are_those_that_grow_alone():
    table = data.load_penguins()
    alone = DecisionTreeClassifier(ccp_alpha=0.01).fit(table.X, table.y)
    forest = RandomForestClassifier(
        3, bootstrap=False, max_features=None, ccp_alpha=0.01
    )
    for tree in forest.fit(table.X, table.y).estimators_:
        assert tree.to_text() == alone.to_text()


@pytest.mark.parametrize(
    ("forest", "tree"),
    [
        (RandomForestClassifier, DecisionTreeClassifier),
        (RandomForestRegressor, DecisionTreeRegressor),
    ],
)
@pytest.mark.parametrize("min_leaf", [1, 4])
@pytest.mark.parametrize("n_values", [6, 1000])
def test_a_row_that_is_drawn_twice_counts_twice(forest, tree, min_leaf, n_values):
    rng, n = np.random.default_rng(1), 90
    y = rng.integers(0, 3, n)
    number = np.where(rng.random(n) < 0.1, np.nan, rng.integers(0, n_values, n))
    samples = np.random.default_rng(0).integers(n, size=(2, n))
    for x in number, rng.choice(list("abc"), n):
        model = forest(2, min_samples_leaf=min_leaf, random_state=0).fit({"x": x}, y)
        for grown, rows in zip(model.estimators_, samples, strict=True):
            copied = tree(min_samples_leaf=min_leaf).fit({"x": x[rows]}, y[rows]).tree_
            for name in "n_rows", "n_blanks", "threshold", "value", "impurity":
                np.testing.assert_allclose(
                    getattr(grown.tree_, name), getattr(copied, name), atol=1e-12
                )


@pytest.mark.parametrize("bootstrap", [False, True])
def test_a_level_of_hundreds_of_nodes_matches_scikit_learn(bootstrap):
    rng, n = np.random.default_rng(1), 6000
    X = rng.permutation(n)[:, None]
    y = X[:, 0] + rng.normal(size=n)
    rows = np.random.default_rng(0).integers(n, size=n) if bootstrap else np.arange(n)
    ours = RandomForestRegressor(1, max_depth=10, bootstrap=bootstrap, random_state=0)
    theirs = ensemble.RandomForestRegressor(1, max_depth=10, bootstrap=False)
    np.testing.assert_allclose(
        ours.fit(X, y).predict(X), theirs.fit(X[rows], y[rows]).predict(X)
    )


def test_out_of_bag_uses_only_the_trees_that_missed_the_row():
    X = np.arange(30.0)[:, None]
    y = X[:, 0] ** 2  # a full tree gets a row exactly right only if it drew that row
    forest = RandomForestRegressor(4, oob_score=True, random_state=0).fit(X, y)
    each = np.array([tree.predict(X) for tree in forest.estimators_])
    expected = np.ma.masked_array(each, each == y).mean(axis=0)
    assert expected.mask.any()
    np.testing.assert_allclose(forest.oob_prediction_, expected.filled(np.nan))
    r2 = 1 - ((expected - y) ** 2).mean() / y[~expected.mask].var()
    assert forest.oob_score_ == pytest.approx(r2)


def test_classifier_is_close_to_scikit_learns():
    table, settings = data.load_wine(), {"oob_score": True, "random_state": 0}
    ours = RandomForestClassifier(500, criterion="gini", **settings).fit(
        table.X, table.y
    )
    theirs = ensemble.RandomForestClassifier(200, **settings).fit(table.X, table.y)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.02)
    assert (
        np.abs(ours.oob_decision_function_ - theirs.oob_decision_function_).mean()
        < 0.03
    )
    np.testing.assert_allclose(
        ours.feature_importances_, theirs.feature_importances_, atol=0.04
    )


def test_a_node_draws_again_if_its_columns_are_constant():
    X, y = np.zeros((20, 10)), np.arange(20) % 2
    X[:, 6] = y
    forest = RandomForestClassifier(20, max_features=3, random_state=0).fit(X, y)
    assert [tree.tree_.feature[0] for tree in forest.estimators_] == [6] * 20


def test_each_node_draws_its_own_columns():
    rng = np.random.default_rng(0)
    forest = RandomForestClassifier(200, max_features=1, max_depth=2, random_state=0)
    forest.fit(rng.normal(size=(60, 4)), rng.integers(0, 2, 60))
    trees = [model.tree_ for model in forest.estimators_]
    assert np.bincount([tree.feature[0] for tree in trees]).min() > 30
    assert np.mean([tree.feature[0] == tree.feature[1:3].max() for tree in trees]) < 0.4


def test_the_seed_fixes_the_forest_and_a_rare_class_keeps_its_column():
    X, y = (
        np.random.default_rng(0).normal(size=(40, 3)),
        ["a", "b"] * 19 + ["b", "rare"],
    )
    first, again, other = (
        RandomForestClassifier(9, random_state=seed).fit(X, y).predict_proba(X)
        for seed in (0, 0, 1)
    )
    assert first.shape == (40, 3)
    np.testing.assert_array_equal(first, again)
    assert (first != other).any()


def test_out_of_bag_needs_rows_that_were_left_out():
    with pytest.raises(ValueError, match="bootstrap=True"):
        RandomForestRegressor(oob_score=True, bootstrap=False).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="Too few rows"):
        RandomForestRegressor(oob_score=True).fit([[0]], [0])
