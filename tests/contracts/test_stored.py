"""Models that a released version pickled still open, and give the same answers."""

import pickle

import pytest

from tests.contracts.estimators import answers, assert_close
from tests.contracts.store import STORED

SAVED = [
    pytest.param(pickled, rows, expected, id=f"{path.stem}-{name}")
    for path in sorted(STORED.glob("*.pickle"))
    for name, pickled, rows, expected in pickle.loads(path.read_bytes())
]


@pytest.mark.parametrize(("pickled", "rows", "expected"), SAVED)
def test_a_stored_model_answers_as_it_did(pickled, rows, expected):
    model = pickle.loads(pickled)
    assert repr(model).startswith(type(model).__name__)
    assert_close(answers(model, rows), expected, tolerance=1e-9)
