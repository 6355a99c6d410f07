"""Turn the measurements of spark.py into the tables that the Spark chapter includes."""

from report import table


def step_model(steps):
    """Solve T = t0 + c n / m + a m for its constants, from three measured steps."""
    few, scattered, full = steps["few"], steps["scattered"], steps["all"]
    m, more = few["partitions"], scattered["partitions"] - few["partitions"]
    a = (scattered["driver_seconds"] - few["driver_seconds"]) / more
    c = (full["seconds"] - few["seconds"]) * m / full["rows"]
    return few["seconds"] - a * m, c, a


def render(results):
    fits, steps, n = results["fits"], results["steps"], results["rows"]
    hardware, versions = results["hardware"], results["versions"]
    t0, c, a = step_model(steps)
    m = steps["all"]["partitions"]

    def T(n, m):
        return t0 + c * n / m + a * m

    def row(title, cell):
        return [title, *map(cell, fits.values())]

    def ratio(fit):
        return min(fit["mllib_seconds"]) / min(fit["seconds"])

    times = table(
        [f"{n:,} rows", *fits],
        [
            row("MLlib", lambda f: f"{min(f['mllib_seconds']):.2f} s"),
            row("`fit_on_spark`", lambda f: f"{min(f['seconds']):.2f} s"),
            row("MLlib's time over ours", lambda f: f"**{ratio(f):.1f}**"),
            row("MLlib's objective", lambda f: f"{f['mllib_objective']:.7f}"),
            row("Our objective", lambda f: f"{f['objective']:.7f}"),
            row("Our passes over the rows", lambda f: str(f["passes"])),
            row("`fit`, without Spark", lambda f: f"{f['local_seconds']:.2f} s"),
        ],
    )
    memory = table(
        ["Rows", "Size of $X$", "Python", "Java"],
        [
            [
                f"{x['rows']:,}",
                f"{8e-6 * x['rows'] * results['features']:.0f} MB",
                f"{x['python_mb']:.0f} MB",
                f"{x['java_mb']:.0f} MB",
            ]
            for x in results["driver_memory"]
        ],
    )
    constants = table(
        ["Constant", "Value", "Measured from"],
        [
            ["$t_0$", f"{1e3 * t0:.0f} ms", f"a step on {steps['few']['rows']} rows"],
            ["$c$", f"{1e9 * c:.0f} ns", f"a step on {n:,} rows"],
            [
                "$a$",
                f"{1e3 * a:.1f} ms",
                f"the driver's work for {steps['scattered']['partitions']} tasks, "
                f"against {m}",
            ],
        ],
    )
    predicted = table(
        ["Cores $m$", f"{n:,} rows", f"{100 * n:,} rows"],
        [
            [str(k), f"{T(n, k):.2f} s", f"{T(100 * n, k):.2f} s"]
            for k in [1, 2, 8, 32, 128, 512]
        ],
    )
    logistic, tenth = fits["Logistic"], steps["tenth"]
    paragraphs = [
        "<!-- Written by tests/benchmarks/spark.py from spark.json. Do not edit. -->",
        "### Measured: the time of a fit",
        times,
        f"On logistic regression, `fit_on_spark` runs at {ratio(logistic):.1f} times "
        "MLlib's speed. It takes "
        f"{min(logistic['seconds']) / logistic['local_seconds']:.1f} "
        "times as long as plain `fit` on one core, and that leaves out the "
        f"{results['start_up_seconds']:.0f} seconds that Spark took to start.",
        "### Measured: the driver's memory",
        "The driver is two processes. These are Python's peak size, and the most that "
        "Java's heap held after any pass of a logistic fit, once garbage was "
        "collected.",
        memory,
        "### Modeled: more machines",
        f"A machine with {hardware['cores']} cores cannot show how a cluster scales. "
        "It "
        "can measure the three constants, here for a Newton step of logistic "
        "regression:",
        constants,
        f"As a check, they predict {T(tenth['rows'], m):.2f} s for a step on "
        f"{tenth['rows']:,} rows with {m} cores, and it took {tenth['seconds']:.2f} s. "
        "The next table is **computed from the formula, not measured**. It assumes "
        "equal partitions that fit in memory, and a network with no delay.",
        predicted,
        f"By the formula, the best number of cores is about {(c * n / a) ** 0.5:.0f} "
        f"for the smaller table and {(c * 100 * n / a) ** 0.5:.0f} for the larger.",
        '??? note "How this was measured"',
        f"    {results['method']}",
        f"    Run on {results['date']} by `python tests/benchmarks/spark.py`, on "
        f"{hardware['cores']} cores of an {hardware['processor']} processor with "
        f"{hardware['memory_gb']:.0f} GB, at a load average of "
        f"{hardware['load_average_before']:.1f} before the run. PySpark "
        f"{versions['pyspark']}, Java {versions['java']}, Python {versions['python']}, "
        f"NumPy {versions['numpy']}, PyArrow {versions['pyarrow']}. MLlib ran as pip "
        "installs it, with no native BLAS added.",
    ]
    return "\n\n".join(p.rstrip() for p in paragraphs) + "\n"
