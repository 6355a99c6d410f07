"""Turn results/compare.json into the tables and the chart of docs/speed.md.

`python -m tests.benchmarks.report` does so again, without timing anything.
"""

import json
import re
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "tests/benchmarks/results/compare.json"
PAGE = ROOT / "docs/speed.md"
GROUPS = {"models": "Models", "tools": "Encoders, metrics, validation"}
SIZES = {"small": "course-sized", "large": "large"}
GOALS = {"small": 4, "large": 2}
FLOOR = 0.5
COLUMNS = [(size, threads) for threads in "12" for size in SIZES]


def ratio(case, threads="1"):
    if threads not in case["seconds"]:
        return None
    ours, theirs = case["seconds"][threads]
    return theirs / ours


def select(cases, **wanted):
    return [c for c in cases if all(c[key] == value for key, value in wanted.items())]


def names(cases):
    return list(dict.fromkeys(case["name"] for case in cases))


def mean(cases, threads="1"):
    """Average each model's cases first, so that every model weighs the same."""
    cases = [case for case in cases if threads in case["seconds"]]
    each = [
        geometric_mean(ratio(case, threads) for case in select(cases, name=name))
        for name in names(cases)
    ]
    return geometric_mean(each) if each else None


def number(value):
    if value is None:
        return "–"
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def table(header, rows, text_columns=1):
    rule = ["---" if j < text_columns else "--:" for j in range(len(header))]
    return "".join(f"| {' | '.join(map(str, r))} |\n" for r in [header, rule, *rows])


def line(case):
    ours, theirs = next(iter(case["seconds"].values()))
    ratios = " ".join(f"{ratio(case, threads):6.2f}" for threads in case["seconds"])
    return (
        f"{case['name']:24}{case['input']:17}{ratios} {1000 * ours:9.2f} ms against "
        f"{1000 * theirs:9.2f}  {case['rival']}{verdict(case)}"
    )


def verdict(case):
    losses = "loss {:.4g} against {:.4g}".format(*case["losses"])
    if not case["counts"]:
        return f"; not counted: {losses}"
    return f"; ours is better: {losses}" if case["rival_is_worse"] else ""


def summary(results):
    rows = []
    for group, title in GROUPS.items():
        for size, words in SIZES.items():
            cases = select(results["cases"], group=group, size=size)
            counted = select(cases, counts=True)
            means = [mean(counted), mean(counted, "2"), mean(cases)]
            share = f"{len(counted)} of {len(cases)}"
            if cases:
                rows += [[f"{title}, {words}", GOALS[size], *map(number, means), share]]
    header = ["", "Goal", "One thread", "Two threads", "One thread, all cases"]
    return table([*header, "Cases that count"], rows)


def headline(results):
    small, large = (
        mean(select(results["cases"], group="models", size=size, counts=True))
        for size in SIZES
    )
    return (
        f"On one thread, the models fit and predict at {small:.1f} times "
        f"scikit-learn's speed on course-sized data, and {large:.1f} times on large "
        "data (geometric means, at equal quality).\n"
    )


def by_name(results, group):
    cases = select(results["cases"], group=group)
    rows = [
        [f"`{name}`"]
        + [
            number(mean(select(cases, name=name, size=size, counts=True), threads))
            for size, threads in COLUMNS
        ]
        for name in names(cases)
    ]
    header = ["Course-sized", "Large", "Course-sized, two threads"]
    return table(["", *header, "Large, two threads"], rows)


def listing(cases):
    rows = [
        [
            f"`{case['name']}`",
            "{}, {:,}&nbsp;×&nbsp;{}".format(case["input"], *case["shape"]),
            case["rival"] + verdict(case),
            *(number(1000 * seconds) for seconds in case["seconds"]["1"]),
            *(number(ratio(case, threads)) for threads in "12"),
        ]
        for case in cases
    ]
    header = ["", "Input", "Against", "Ours, ms", "Theirs, ms", "Ratio", "Two threads"]
    return table(header, rows, text_columns=3) if rows else "There are none.\n"


def losses(cases):
    slower = sorted((c for c in cases if ratio(c) < 1), key=ratio)
    under = sum(ratio(case) < FLOOR for case in slower)
    rows = [
        [f"`{c['name']}`", c["input"], number(ratio(c)), number(ratio(c, "2"))]
        for c in slower
    ]
    return (
        f"scikit-learn is faster on one thread in {len(slower)} of the "
        f"{len(cases)} cases, and more than twice as fast in {under}.\n\n"
    ) + table(["", "Input", "Ratio", "Two threads"], rows, text_columns=2)


def growth(results):
    rows = []
    for row in results["growth"]:
        few, many = row["seconds"]
        times = [number(1000 * few), number(1000 * many), number(many / few)]
        rows.append([f"`{row['name']}`", *times, row["megabytes"]])
    return table(["", "10,000 rows, ms", "100,000 rows, ms", "Growth", "Peak MB"], rows)


def machine(results):
    versions = ", ".join(f"{name} {v}" for name, v in results["versions"].items())
    return (
        "Measured on {date} with seed {seed}, in {minutes} minutes, on {cores} cores "
        "of {processor} under {system}. BLAS: {blas}, with its {kernel} kernel. "
    ).format(**results) + f"{versions}.\n"


def chart(results):
    """Return the lines that give the chart's snippet its numbers."""
    cases = select(results["cases"], group="models", counts=True)
    lines = []
    for name in names(cases):
        means = [mean(select(cases, name=name, size=size)) for size in SIZES]
        pair = ", ".join("np.nan" if m is None else f"{m:.2f}" for m in means)
        lines.append(f'    "{name}": ({pair}),\n')
    return f"ratios = {{\n{''.join(lines)}}}\n"


def fragments(results):
    """Return the text of each file that the page includes."""
    usual = [case for case in results["cases"] if case["size"] in SIZES]
    return {
        "headline": headline(results),
        "summary": summary(results),
        "models": by_name(results, "models"),
        "tools": by_name(results, "tools"),
        "losses": losses(usual),
        "awkward": listing(select(results["cases"], size="awkward")),
        "uncounted": listing(select(usual, counts=False)),
        "cases": listing(usual),
        "growth": growth(results),
        "import": f"Importing `mlnotes.models` takes {results['import_ms']:.0f} ms "
        "more than importing NumPy. The goal is at most 50.\n",
        "machine": machine(results),
    }


def write(results):
    for name, text in fragments(results).items():
        RESULTS.with_name(f"{name}.md").write_text(text, encoding="utf-8")
    # A snippet must run alone, so the chart's numbers are written into the page.
    page = PAGE.read_text(encoding="utf-8")
    page = re.sub(r"(?ms)^ratios = \{\n.*?^\}\n", chart(results), page)
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    write(json.loads(RESULTS.read_text()))
