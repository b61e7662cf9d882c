#!/usr/bin/env python3
"""Simulates the memory traffic of one core, for this checkout and for the baseline of compare.py.

Both programs count the same block under cachegrind, with a last cache of 2 MB, which is about what
a thread has on a full machine. Cachegrind cannot run AVX-512, so they use AVX2, whose lists are the
same. A block that takes too long is stopped, and is then compared by its misses per instruction.

    scripts/traffic.py                    n = 24, 26 and 28
    scripts/traffic.py 28 --minutes 30    the whole block of n = 28
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from compare import PROJECT, build, build_baseline

# With as many shards as the default plan has blocks, a shard is one block.
SHARDS = {24: "9000/27067", 26: "20000/56262", 28: "50000/348931", 29: "400000/938649"}
CACHES = ["--cache-sim=yes", "--D1=49152,12,64", "--LL=2097152,16,64"]
STOPPED = 3


@dataclass(frozen=True)
class Traffic:
    instructions: int
    misses: int
    is_whole: bool

    def rate(self) -> float:
        return 1000 * self.misses / self.instructions


def simulate(program: Path, n: int, minutes: int) -> Traffic:
    valgrind = ["valgrind", "--tool=cachegrind", *CACHES]
    block = [str(n), "--shard", SHARDS[n], "--checkpoint", "block.ckpt"]
    options = ["--kernel=avx2", "--threads=1", f"--time-limit={minutes}m", "--quiet"]
    with tempfile.TemporaryDirectory() as folder:
        command = [*valgrind, str(program), *block, *options]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    totals = re.search(r"I +refs: +([\d,]+).*LL misses: +([\d,]+)", run.stderr, re.DOTALL)
    if run.returncode not in (0, STOPPED) or not totals:
        sys.exit(f"error: {' '.join(command)} failed:\n{run.stderr}")
    instructions, misses = (int(total.replace(",", "")) for total in totals.groups())
    return Traffic(instructions, misses, run.returncode == 0)


def row(n: int, programs: list[Path], minutes: int) -> str:
    with ThreadPoolExecutor() as pool:
        old, new = pool.map(lambda program: simulate(program, n, minutes), programs)
    rates = f"{old.rate():.2f} | {new.rate():.2f}"
    if old.is_whole and new.is_whole:
        misses = f"{old.misses / 1e6:.1f} | {new.misses / 1e6:.1f}"
        return f"| {n} | {rates} | {misses} | {old.misses / new.misses:.1f} |"
    return f"| {n} | {rates} | | | ~{old.rate() / new.rate():.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sizes", nargs="*", type=int, default=[24, 26, 28], metavar="N")
    parser.add_argument("--minutes", type=int, default=5, help="when to stop a block")
    arguments = parser.parse_args()
    if not SHARDS.keys() >= set(arguments.sizes):
        parser.error(f"N must be one of {', '.join(map(str, SHARDS))}")
    if not shutil.which("valgrind"):
        sys.exit("error: valgrind is not installed")

    programs = [build_baseline(), build(PROJECT)]
    rates = "Baseline, misses per 1000 instructions | Now"
    print(f"| n | {rates} | Baseline, million misses | Now | Times fewer |")
    print("| --- | --- | --- | --- | --- | --- |")
    for n in arguments.sizes:
        print(row(n, programs, arguments.minutes), flush=True)


if __name__ == "__main__":
    main()
