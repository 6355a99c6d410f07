"""Read y: class labels of any kind, or numbers to predict."""

import numpy as np

from mlnotes._core.arrays import (
    ColumnLike,
    Floats,
    Ints,
    Labels,
    all_finite,
    check_memory,
)
from mlnotes._core.cells import (
    distinct_cells,
    distinct_numbers,
    is_blank,
    read_column,
    sorted_array,
)
from mlnotes._core.containers import as_array
from mlnotes._core.disguises import first_non_number


def read_vector(y: ColumnLike, n_rows: int | None = None, name: str = "y") -> Labels:
    """Read one value for each row. A table with one column counts as a vector."""
    if y is None:
        raise ValueError(
            f"This call requires {name} to be passed, but the target {name} is None."
        )
    vector = as_array(y)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]  # left as a column, it would broadcast against a vector
    if vector.ndim != 1:
        raise ValueError(
            f"{name} must have one value for each row, but its shape is "
            f"{vector.shape}. Pass a single column, as a list, array or series."
        )
    if n_rows is not None and len(vector) != n_rows:
        raise ValueError(
            f"{name} has {len(vector)} values, but there are {n_rows} rows. "
            "Pass one value for each row."
        )
    if len(vector) == 0:
        raise ValueError(f"{name} is empty. Pass at least one value.")
    return vector


def read_labels(y: ColumnLike, n_rows: int | None = None, name: str = "y") -> Labels:
    """Read class labels as they are given, none of them missing."""
    labels = read_vector(y, n_rows, name)
    if labels.dtype.kind == "f":
        _check_finite(labels, name)
    elif labels.dtype.kind == "U":  # checked in place, with no Python string made
        blank = (labels == "") | np.strings.isspace(labels)
        if np.count_nonzero(blank):
            raise _missing(name, int(blank.argmax()))
    elif labels.dtype.kind not in "biu":
        cells = labels.tolist()
        distinct, _ = distinct_cells(cells, name)
        if any(map(is_blank, distinct)):
            raise _missing(name, [is_blank(cell) for cell in cells].index(True))
        if labels.dtype == object and set(map(type, distinct)) in ({int}, {bool}):
            return np.array(cells)  # a nullable column with nothing missing
    return labels


def read_targets(y: ColumnLike, n_rows: int | None = None, name: str = "y") -> Floats:
    """Read finite numbers, one for each row. The result may be y itself."""
    targets, categories = read_column(read_vector(y, n_rows, name), name)
    if categories is not None:
        raise ValueError(
            f"{name} must hold numbers, but it holds {first_non_number(categories)!r}. "
            "For class labels, use a classifier and its metrics."
        )
    _check_finite(targets, name)
    return targets


def encode(labels: Labels) -> tuple[Labels, Ints]:
    """Return the sorted distinct labels, and each label's position among them."""
    if labels.dtype.kind in "biuf":
        return distinct_numbers(labels)
    if labels.dtype.kind == "U":
        return _encode_text(labels)
    if labels.dtype.kind != "O":
        return np.unique(labels, return_inverse=True)
    # For Python objects, hashing is quicker than sorting.
    found, position = distinct_cells(labels.tolist(), "y")
    distinct = sorted_array(found)
    code = {label: index for index, label in enumerate(distinct.tolist())}
    codes = np.array([code[label] for label in found], np.intp).take(position)
    all_text = all(type(label) is str for label in code)
    return distinct.astype(str) if all_text else distinct, codes


def _encode_text(labels: Labels) -> tuple[Labels, Ints]:
    """Look the labels up among those of a sample, which usually has every class."""
    seen = set(labels[:: 1 + len(labels) // 20].tolist())
    while True:  # twice at most
        distinct = np.array(sorted(seen), labels.dtype)
        codes = distinct.searchsorted(labels)
        missed = distinct.take(codes, mode="clip") != labels
        if not np.count_nonzero(missed):
            return distinct, codes
        seen.update(labels[missed].tolist())


def read_classes(y: ColumnLike, n_rows: int) -> tuple[Labels, Ints]:
    """Read a classifier's training labels as its classes and each row's class."""
    classes, codes = encode(read_labels(y, n_rows))
    check_classes(classes, n_rows)
    if 2 * len(classes) > n_rows:
        check_memory(
            n_rows * len(classes),
            f"Scoring {len(classes):,} classes in {n_rows:,} rows",
            "Most rows have a class of their own. Is y a name, or a quantity?",
        )
    return classes, codes


def check_classes(classes: Labels, n_rows: int) -> None:
    """Refuse a single class, and measurements that were passed as classes."""
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class, {classes.tolist()[0]!r}, and a classifier needs "
            "two or more. If you split sorted rows, shuffle or stratify them."
        )
    many = len(classes) > max(10, min(n_rows / 2, 100))
    if many and classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(
            f"Unknown label type: y looks continuous, with {len(classes)} different "
            f"values such as {classes[classes % 1 != 0][0]}. To predict a number, use "
            "a regressor."
        )


def _check_finite(values: Floats, name: str) -> None:
    if not all_finite(values):
        row = int(np.isfinite(values).argmin())
        if np.isnan(values[row]):
            raise _missing(name, row)
        raise ValueError(
            f"{name} is infinite (inf) in row {row}. Drop or fix that row."
        )


def _missing(name: str, row: int) -> ValueError:
    return ValueError(
        f"{name} is missing (NaN, None or blank) in row {row}. Drop the rows that have "
        "no value."
    )
