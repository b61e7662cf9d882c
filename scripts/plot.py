#!/usr/bin/env python3
"""Plots time against n from the output of the benchmark. It needs matplotlib.

cargo bench --bench speed -- sizes | scripts/plot.py docs/time.svg
"""

import argparse
import csv
import sys
from itertools import groupby

from matplotlib import pyplot  # type: ignore[import-not-found, unused-ignore]

DAY = 86_400
YEAR = 365.25 * DAY
MARKS = {
    0.001: "1 ms",
    1: "1 second",
    60: "1 minute",
    3600: "1 hour",
    DAY: "1 day",
    YEAR: "1 year",
    100 * YEAR: "100 years",
    10_000 * YEAR: "10,000 years",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("picture", help="the file to write")
    picture = parser.parse_args().picture
    rows = list(csv.DictReader(sys.stdin))
    if not rows or set(rows[0]) != {"series", "n", "seconds", "estimated"}:
        sys.exit("error: standard input is not the output of the benchmark's 'sizes'")

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "queencount"})
    figure, axes = pyplot.subplots(figsize=(7, 4.2), layout="constrained")
    for series, group in groupby(rows, key=lambda row: row["series"]):
        points = [(int(it["n"]), float(it["seconds"]), it["estimated"] == "true") for it in group]
        (line,) = axes.plot([it[0] for it in points], [it[1] for it in points], label=series)
        for n, seconds, is_estimated in points:
            fill = "white" if is_estimated else line.get_color()
            axes.plot(n, seconds, "o", color=line.get_color(), markerfacecolor=fill)
    axes.set(yscale="log", xlabel="n", title="Time on one core (hollow points are estimates)")
    axes.set_yticks(list(MARKS), list(MARKS.values()))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
