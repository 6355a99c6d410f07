"""Spot numbers and dates that arrived as text, before they pass as categories."""

import datetime
import numbers
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

MANY = 10  # more different values than this are more likely measured than named

NUMERAL = re.compile(r"\d|inf", re.IGNORECASE)  # every number or date holds one
# Text that a person reads as a number: "1,5", "$1,200", "45%", "12 kg", but not "1st".
NUMBER = r"[-+−–<>≤≥~'($€£¥₹\s]*[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?(?!st|nd|rd|th)"
NUMBER_LIKE = re.compile(rf"{NUMBER}[-a-z°%$€£)*]{{0,3}}", re.IGNORECASE)
# "USD 12.50" and "36 months" are numbers too, unless there are only a few such values.
CURRENCY = r"(usd|eur|gbp|chf|jpy|cny|inr|cad|aud|brl|rs\.?|kr\.?|[a-z]{1,2}\$)"
WITH_UNIT = re.compile(rf"{CURRENCY}?{NUMBER}[^\d\s]*", re.IGNORECASE)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(st|nd|rd|th|\.)?"
DATE_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",  # 2024-01-31
    r"\d\d?[-/.]\d\d?[-/.](\d\d){1,2}",  # 31/01/24
    r"\d{4}[-/](0\d|1[012])|\d\d?/\d{4}",  # 2024-01, 01/2024
    r"\d\d?:\d\d(:\d\d(\.\d+)?)?([ap]m)?",  # 9:30
    rf"{DAY}[- ]?{MONTH}([- ]?\d{{2,4}})?",  # 31 January 2024, 31-Jan
    rf"{MONTH}[- ]({DAY},? )?\d{{2,4}}",  # Jan 31, 2024, Jan-24
)
DATE_LIKE = re.compile(
    rf"([a-z]+day,? |[a-z]{{3}},? )?({'|'.join(DATE_FORMS)})(,?[T\s].*)?", re.IGNORECASE
)
PLACEHOLDERS = {"?", "-", "--", ".", "na", "n/a", "#n/a", "null", "missing", "unknown"}
DATES = (
    datetime.date,
    datetime.time,
    datetime.timedelta,
    np.datetime64,
    np.timedelta64,
)
IF_CATEGORIES = (
    "If the values really are categories, say so with astype('category'), or list "
    "them in OneHotEncoder(categories=...)."
)


def parse_numbers(cells: list[Any]) -> list[float] | None:
    """Return the cells as floats, or None if one of them is not a number."""
    # float() also reads "1_2" as 12 and a NumPy date as its ticks: neither is meant.
    if any(isinstance(c, DATES) or (isinstance(c, str) and "_" in c) for c in cells):
        return None
    try:
        return [float(cell) for cell in cells]
    except (TypeError, ValueError):
        return None


def first_non_number(cells: Iterable[Any]) -> Any:
    """Pick the cell to quote when a column is not numeric."""
    listed = list(cells)
    return next((cell for cell in listed if parse_numbers([cell]) is None), listed[0])


def refuse_disguises(cells: list[Any], where: str, declared: bool) -> None:
    """Stop dates and badly written numbers, given the distinct cells of a column.

    If the user has `declared` them to be categories, only date objects are stopped.
    """
    if set(map(type, cells)) == {str} and not NUMERAL.search(" ".join(cells)):
        return  # plain words
    for cell in cells:
        if isinstance(cell, DATES) or type(cell).__name__ == "Period":
            raise date_error(where, cell)
    if declared:
        return
    values = parse_numbers(cells)
    if values is not None:
        if any(isinstance(cell, str) for cell in cells):
            _refuse_two_spellings(cells, values, where)
        return
    texts = [str(cell).strip() for cell in cells]
    texts = [text for text in texts if text.lower() not in PLACEHOLDERS]
    dates = [text for text in texts if DATE_LIKE.fullmatch(text)]
    if dates and 2 * len(dates) >= len(texts):
        raise date_error(where, dates[0], f" {IF_CATEGORIES}")
    pattern = WITH_UNIT if len(texts) > MANY else NUMBER_LIKE
    n_numbers = sum(pattern.fullmatch(text) is not None for text in texts)
    has_number = any(isinstance(cell, numbers.Number) for cell in cells)
    if has_number or (n_numbers and 2 * n_numbers >= len(texts)):
        raise ValueError(
            f"{where} looks numeric, but {first_non_number(cells)!r} is not a number. "
            "Convert the column first: pandas.read_csv takes decimal=',', "
            f"thousands=',' and na_values='?'. {IF_CATEGORIES}"
        )


def _refuse_two_spellings(cells: list[Any], values: list[float], where: str) -> None:
    first: dict[float, Any] = {}
    for cell, value in zip(cells, values, strict=True):
        if first.setdefault(value, cell) is not cell:
            raise ValueError(
                f"{where} writes one number in two ways, {first[value]!r} and "
                f"{cell!r}. Convert the column with pandas.to_numeric. {IF_CATEGORIES}"
            )


def date_error(where: str, example: object, more: str = "") -> ValueError:
    """Explain what to do with a column of dates."""
    return ValueError(
        f"{where} holds dates or times, such as {example}. Turn them into numbers that "
        "suit your question, such as the year or the days since a start date, or "
        f"drop the column.{more}"
    )
