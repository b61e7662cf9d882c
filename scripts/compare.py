#!/usr/bin/env python3
"""Times this checkout beside an earlier release, which it builds from git history. Linux only.

Both programs run at once on one CPU, so a noisy machine slows both alike. Whole counts must agree,
and each is charged its own CPU time. On large boards, each program times samples of its own plan.

    scripts/compare.py                                     every case that this CPU can run
    scripts/compare.py split:avx2:21 backtrack:avx512:17   chosen cases
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BASELINE = "3235ed8"
LARGEST_WHOLE = {"split": 22, "backtrack": 18}
LARGEST = {"split": 32, "backtrack": 18}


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
    largest = LARGEST[case.method]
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


def count(commands: list[list[str]], repeats: int) -> str:
    old = new = 0.0
    for _ in range(repeats):
        (old_seconds, old_count), (new_seconds, new_count) = race(commands)
        if old_count != new_count or not old_count:
            sys.exit(f"error: the two programs disagree on {' '.join(commands[0][1:])}")
        old, new = old + old_seconds, new + new_seconds
    return f"whole | {old / repeats:.3g} | {new / repeats:.3g} | {old / new:.2f}"


def sample(commands: list[list[str]], seconds: int) -> str:
    # The baseline spends three quarters of its sampling on the time, and today's program half.
    lengths = [f"--sample-for={it}s" for it in (seconds * 4 // 3, seconds * 2)]
    both = zip(commands, lengths, strict=True)
    results = race([[it[0], "estimate", *it[1:], "--json", length] for it, length in both])
    estimates = [json.loads(output) for _, output in results]
    # An estimate goes by the clock, and each program had half of the CPU.
    old, new = (it["seconds"] / 2 for it in estimates)
    error = old / new * math.hypot(*(it["seconds_error"] / it["seconds"] for it in estimates))
    return f"sampled | {old:.3g} | {new:.3g} | {old / new:.2f} ± {error:.2f}"


def compare(case: Case, programs: list[Path], seconds: int) -> str:
    options = [str(case.n), "--method", case.method, "--kernel", case.kernel, "--threads=1", "-q"]
    commands = [[str(program), *options] for program in programs]
    if case.n > LARGEST_WHOLE[case.method]:
        times = sample(commands, seconds)
    else:
        # Small counts are repeated, so that the start of a process does not decide the ratio.
        repeats = max(1, min(200, 4 ** (19 - case.n))) if case.method == "split" else 1
        times = count(commands, repeats)
    return f"| {case.method} | {case.kernel} | {case.n} | {times} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", type=parse_case, metavar="METHOD:KERNEL:N")
    parser.add_argument("--seconds", type=int, default=60, help="how long to sample a large board")
    arguments = parser.parse_args()

    programs = [build_baseline(), build(PROJECT)]
    kernels = json.loads(subprocess.check_output([programs[1], "info", "--json"]))["kernels"]
    fast_kernels = [kernel for kernel in kernels if kernel != "portable"]
    cases = arguments.cases or [
        Case("backtrack", kernels[0], 17),
        *(Case("split", it, n) for it in fast_kernels for n in (16, *range(20, 27), 28, 29)),
    ]
    for case in cases:
        if case.kernel not in kernels:
            parser.error(f"this CPU cannot run the {case.kernel} kernel")
    print("| Method | Kernel | n | Work | Baseline, seconds | Now | Times as fast |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for case in cases:
        print(compare(case, programs, arguments.seconds), flush=True)


if __name__ == "__main__":
    main()
