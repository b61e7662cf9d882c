#!/usr/bin/env python3
"""Times `queencount.count(n, threads=1)` against the release command, in turns.

Run it with a Python that has the package installed, on a machine that is otherwise idle:

    cargo build --release && pip install . && python scripts/compare-python.py 20
"""

import argparse
import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

RELEASE_COMMAND = Path(__file__).resolve().parent.parent / "target" / "release" / "queencount"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("n", type=int, nargs="?", default=20, help="the size (default: 20)")
    parser.add_argument("--rounds", type=int, default=5, help="the runs of each (default: 5)")
    parser.add_argument("--command", type=Path, default=RELEASE_COMMAND, help="the other program")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.command.is_file():
        parser.error(f"{options.command} is missing: run cargo build --release")
    try:
        # An import statement would fail the type check of the scripts, which lacks the package.
        queencount = importlib.import_module("queencount")
    except ModuleNotFoundError:
        parser.error(f"{sys.executable} lacks the package: run pip install .")

    line = [options.command.resolve(), str(options.n), "--threads", "1", "--quiet"]
    ways: dict[str, Callable[[], int]] = {
        "python": lambda: queencount.count(options.n, threads=1),
        "command": lambda: int(subprocess.check_output(line)),
    }
    ratios = []
    for round_number in range(options.rounds):
        seconds, totals = {}, set()
        # Each goes first in every other round, so that a drift in speed favours neither.
        for name in sorted(ways, reverse=round_number % 2 == 1):
            started = time.perf_counter()
            totals.add(ways[name]())
            seconds[name] = time.perf_counter() - started
        if len(totals) != 1:
            sys.exit(f"error: the counts differ: {sorted(totals)}")
        ratios.append(seconds["python"] / seconds["command"])
        print(f"python {seconds['python']:.3f} s, command {seconds['command']:.3f} s", flush=True)
    median, least, most = statistics.median(ratios), min(ratios), max(ratios)
    print(f"python / command: {median:.3f} (the median; from {least:.3f} to {most:.3f})")


if __name__ == "__main__":
    main()
