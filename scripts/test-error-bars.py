#!/usr/bin/env python3
"""Checks the error bars of `queencount estimate` against the published counts of n = 20 to 29.

A miss is the distance of an estimate from the count, in its own standard errors. Honest bars have
about 95% of the misses within 2, a mean miss near 0 and a spread near 1. The exit status is 1 if
any of those is further off than chance explains.

    cargo build --release && scripts/test-error-bars.py
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path

RELEASE_COMMAND = Path(__file__).resolve().parent.parent / "target" / "release" / "queencount"

# OEIS A000170 up to n = 27. Q(28) is from pnqueens and ColorSplit, and Q(29) from pnqueens alone.
PUBLISHED = {
    20: 39_029_188_884,
    21: 314_666_222_712,
    22: 2_691_008_701_644,
    23: 24_233_937_684_440,
    24: 227_514_171_973_736,
    25: 2_207_893_435_808_352,
    26: 22_317_699_616_364_044,
    27: 234_907_967_154_122_528,
    28: 2_564_269_152_506_723_832,
    29: 28_898_919_943_828_158_328,
}
WITHIN_TWO = math.erf(2 / math.sqrt(2))
# A figure may be this many of its own standard deviations from the ideal.
TOLERANCE = 3


def miss(command: Path, n: int, samples: int, seed: int) -> float:
    options = ["--samples", str(samples), "--seed", str(seed), "--json", "--quiet"]
    estimate = json.loads(subprocess.check_output([command, "estimate", str(n), *options]))
    if estimate["count"] is None:
        sys.exit(f"{samples} samples gave no figure for n = {n}: take more")
    return (int(estimate["count"]) - PUBLISHED[n]) / int(estimate["count_error"])


def summarise(label: str, misses: list[float]) -> tuple[float, float, float]:
    """Prints and gives the share of misses within 2, their mean and their spread."""
    within = statistics.fmean(abs(it) <= 2 for it in misses)
    mean = statistics.fmean(misses)
    spread = math.sqrt(statistics.fmean(it * it for it in misses))
    print(f"{label:>3} {within:9.1%} {mean:+6.2f} {spread:7.2f}", flush=True)
    return within, mean, spread


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=20, help="runs of each size (default: 20)")
    parser.add_argument("--samples", type=int, default=5000, help="in each run (default: 5000)")
    parser.add_argument("--command", type=Path, default=RELEASE_COMMAND, help="the program")
    options = parser.parse_args()
    if options.runs < 10 or options.samples < 1:
        parser.error("--runs must be at least 10, and --samples at least 1")
    command = options.command.resolve()
    if not command.is_file():
        parser.error(f"there is no {command}: run cargo build --release")

    print("  n  within 2   mean  spread")
    everything: list[float] = []
    for n in PUBLISHED:
        seeds = range(len(everything), len(everything) + options.runs)
        misses = [miss(command, n, options.samples, seed) for seed in seeds]
        summarise(str(n), misses)
        everything += misses
    within, mean, spread = summarise("all", everything)

    allowed = TOLERANCE / math.sqrt(len(everything))
    if abs(mean) > allowed:
        sys.exit("the estimates are biased")
    is_share_off = abs(within - WITHIN_TWO) > allowed * math.sqrt(WITHIN_TWO * (1 - WITHIN_TWO))
    if is_share_off or abs(spread - 1) > allowed / math.sqrt(2):
        sys.exit(f"the error bars are too {'narrow' if spread > 1 else 'wide'}")


if __name__ == "__main__":
    main()
