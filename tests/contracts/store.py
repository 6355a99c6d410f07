"""Save fitted models, with their answers, for later versions to open.

Run it once for a release:  uv run python -m tests.contracts.store VERSION
"""

import pickle
import sys
from pathlib import Path

from mlnotes import data, models, training
from tests.contracts.estimators import CLASSES, PUBLIC, X, answers, make, target

STORED = Path(__file__).with_name("stored")
WITH_TEXT = {
    "color": [["red", "green", "blue", None][int(x) % 4] for x in X[:, 0]],
    "width": [None if x == 1 else x for x in X[:, 1].tolist()],
    "mass": X[:, 2].tolist(),
}


def fitted():
    for model in map(make, PUBLIC):
        yield model.fit(X, target(model)), X
    for model in [
        models.KernelSVM(kernel="linear"),
        models.KernelSVM(kernel="poly"),
        models.LogisticRegression(optimizer=training.Adam(lr=0.1)),
        models.GaussianAnomalyDetector(covariance_type="diag"),
        models.NetworkClassifier(
            [models.Dense(4), models.Tanh(), models.Dropout()], tol=None, max_iter=5
        ),
    ]:
        yield model.fit(X, CLASSES), X
    columns = data.ByColumn(data.SimpleImputer(), data.OneHotEncoder())
    for model in [
        models.CategoricalNB(),
        models.MixedNB(),
        models.DecisionTreeClassifier(),
        models.RandomForestClassifier(3),
        data.make_pipeline(columns, models.LinearSVM()),
    ]:
        yield model.fit(WITH_TEXT, CLASSES), WITH_TEXT


if __name__ == "__main__":
    # Each is pickled apart, so that a failure names its model.
    saved = [
        (type(model).__name__, pickle.dumps(model), rows, answers(model, rows))
        for model, rows in fitted()
    ]
    with (STORED / f"{sys.argv[1]}.pickle").open("xb") as file:
        pickle.dump(saved, file)
