"""Time mlnotes against scikit-learn, and write the results that docs/speed.md shows.

    uv run --group benchmark python -m tests.benchmarks.compare [--seed N]

With --only it prints its results and writes nothing.
"""

import argparse
import datetime
import json
import os
import platform
import re
import subprocess
import sys
import time
import warnings
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from threadpoolctl import threadpool_info

from tests.benchmarks import inputs, models, report, timing, tools

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}


def compare(seed, wanted, thread_counts):
    for group, module in ("models", models), ("tools", tools):
        for case in module.cases(seed):
            size = inputs.size(case.input)
            if not wanted(f"{group} {case.name} {size} {case.input}"):
                continue
            data = inputs.load(case.input, seed)
            row = {"group": group, "name": case.name, "size": size}
            row |= {"input": case.input, "shape": data.X.shape}
            row |= timing.measure(case, data, size == "large", thread_counts)
            print(report.line(row), flush=True)
            yield row


def python(*arguments):
    # Without cached bytecode, an import would be timed compiling its source.
    env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=env | ONE_THREAD, cwd=report.ROOT)


def import_milliseconds():
    code = (
        "import numpy, time; start = time.perf_counter(); import mlnotes.models; "
        "print(time.perf_counter() - start)"
    )
    return round(1000 * min(float(python("-c", code)) for _ in range(7)), 1)


def machine():
    cpuinfo = Path("/proc/cpuinfo")
    found = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return {
        "processor": found[1] if found else platform.processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "blas": f"{blas['internal_api']} {blas['version']}",
        "kernel": blas.get("architecture", "default"),
        "versions": {"Python": platform.python_version()}
        | {p: version(p) for p in ("NumPy", "scikit-learn", "SciPy", "pandas")}
        # With it, pandas stores text differently, which changes the frames' times.
        | ({"pyarrow": version("pyarrow")} if find_spec("pyarrow") else {}),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0, help="for data, splits and fits")
    parser.add_argument(
        "--only",
        help="a regular expression, sought in lines such as 'models PCA small iris', "
        "'tools r2_score large tall numbers', 'growth PCA' and 'import'",
    )
    parser.add_argument(
        "--threads", type=int, choices=[1, 2], default=2, help="the most to use"
    )
    options = parser.parse_args()
    wanted = re.compile(options.only or "", re.IGNORECASE).search
    warnings.simplefilter("ignore")  # whether a solver converged shows in its loss

    start, seed = time.perf_counter(), options.seed
    thread_counts = range(1, options.threads + 1)
    results = {"date": str(datetime.date.today()), "seed": seed, **machine()}
    results["cases"] = list(compare(seed, wanted, thread_counts))
    names = dict.fromkeys([*(c.name for c in models.cases(seed)), "NetworkClassifier"])
    # Asked for by name, growth is measured only with the word "growth".
    if options.only is None or "growth" in options.only:
        names = [name for name in names if wanted(f"growth {name}")]
        printed = python("-m", "tests.benchmarks.growth", str(seed), *names)
        results["growth"] = json.loads(printed)
        print(report.growth(results))
    if wanted("import"):
        results["import_ms"] = import_milliseconds()
        print(f"Importing mlnotes.models: {results['import_ms']} ms more than NumPy")
    results["minutes"] = round((time.perf_counter() - start) / 60, 1)
    print(report.summary(results), f"{results['minutes']} minutes", sep="\n")
    if not options.only:
        report.RESULTS.write_text(json.dumps(results, indent=1) + "\n")
        report.write(results)


if __name__ == "__main__":
    main()
