#!/usr/bin/env python3
"""Times this checkout beside release 0.1.0, which it builds from git history. Linux only.

Both programs run at once on one CPU, and each is charged its own CPU time, so a noisy machine
slows both alike. On large boards both compute the same shard, and their subtotals must agree.

    scripts/compare.py                                     every case that this CPU can run
    scripts/compare.py split:avx2:21 backtrack:avx512:17   chosen cases
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BASELINE = "fca0de8"
LARGEST_WHOLE = {"split": 22, "backtrack": 18}
# A shard of this many takes one AVX-512 core about a quarter of a minute.
SHARDS = {20: 1, 21: 2, 22: 10, 23: 40, 24: 200, 25: 1000, 26: 6000, 27: 30_000, 28: 200_000}


@dataclass(frozen=True)
class Case:
    method: str
    kernel: str
    n: int


def parse_case(text: str) -> Case:
    match = re.fullmatch(r"(split|backtrack):(\w+):(\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not METHOD:KERNEL:N")
    case = Case(match[1], match[2], int(match[3]))
    largest = max(SHARDS) if case.method == "split" else LARGEST_WHOLE[case.method]
    if case.n > largest:
        raise argparse.ArgumentTypeError(f"{text!r}: N must be at most {largest}")
    return case


def build(source: Path) -> Path:
    target = source / "target"
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(command, cwd=source, check=True)
    return target / "release/queencount"


def build_baseline() -> Path:
    source = PROJECT / "target" / f"baseline-{BASELINE}"
    if not (source / "Cargo.toml").exists():
        archive = subprocess.run(["git", "archive", BASELINE], cwd=PROJECT, capture_output=True)
        if archive.returncode:
            sys.exit(f"error: this clone lacks commit {BASELINE}: try git fetch --unshallow")
        source.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
        # Without this, cargo would take the folder for a member of the project's workspace.
        with (source / "Cargo.toml").open("a") as manifest:
            manifest.write("\n[workspace]\n")
    return build(source)


def race(commands: list[list[str]]) -> list[tuple[float, str]]:
    """Runs the commands at once on one CPU, and returns the CPU seconds and output of each."""
    pinned = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    running = [
        subprocess.Popen([*pinned, *it], stdout=subprocess.PIPE, text=True) for it in commands
    ]
    results = []
    for command, process in zip(commands, running, strict=True):
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"error: {' '.join(command)} failed")
        results.append((usage.ru_utime + usage.ru_stime, process.communicate()[0]))
    return results


def subtotals(checkpoint: Path) -> set[tuple[str, ...]]:
    lines = checkpoint.read_text().splitlines()
    return {tuple(line.split()[:2]) for line in lines if line[0].isdigit()}


def compare(case: Case, programs: list[Path], sample: bool) -> str:
    options = [str(case.n), "--method", case.method, "--kernel", case.kernel, "--threads=1", "-q"]
    is_sampled = case.n > LARGEST_WHOLE[case.method] or sample and case.method == "split"
    shards = SHARDS.get(case.n, 1) if is_sampled else 1
    # Small counts are repeated, so that the start of a process does not decide the ratio.
    repeats = max(1, min(200, 4 ** (19 - case.n))) if case.method == "split" else 1
    seconds = [0.0, 0.0]
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, name) for name in ("old", "new")]
            commands = [[str(program), *options] for program in programs]
            if shards > 1:
                for command, file in zip(commands, files, strict=True):
                    command += ["--shard", f"0/{shards}", "--checkpoint", str(file)]
            results = race(commands)
            old, new = map(subtotals, files) if shards > 1 else (it[1] for it in results)
            if old != new or not old:
                sys.exit(f"error: the two programs disagree on {case}")
        seconds = [total + it[0] / repeats for total, it in zip(seconds, results, strict=True)]
    work = f"shard 0/{shards}" if shards > 1 else "whole"
    times = f"{seconds[0]:.3g} | {seconds[1]:.3g} | {seconds[0] / seconds[1]:.2f}"
    return f"| {case.method} | {case.kernel} | {case.n} | {work} | {times} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", type=parse_case, metavar="METHOD:KERNEL:N")
    parser.add_argument("--sample", action="store_true", help="use shards for n = 21 and 22 too")
    arguments = parser.parse_args()

    programs = [build_baseline(), build(PROJECT)]
    kernels = json.loads(subprocess.check_output([programs[1], "info", "--json"]))["kernels"]
    fast_kernels = [kernel for kernel in kernels if kernel != "portable"]
    cases = arguments.cases or [
        Case("backtrack", kernels[0], 17),
        *(Case("split", it, n) for it in fast_kernels for n in (16, 18, 20, 21, 22, 24, 26, 28)),
    ]
    for case in cases:
        if case.kernel not in kernels:
            parser.error(f"this CPU cannot run the {case.kernel} kernel")
    print("| Method | Kernel | n | Work | 0.1.0, seconds | Now | Times as fast |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for case in cases:
        print(compare(case, programs, arguments.sample), flush=True)


if __name__ == "__main__":
    main()
