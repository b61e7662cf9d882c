#!/usr/bin/env python3
"""Times this checkout beside an earlier release, which it builds from git history. Linux only.

Both programs run at once on one CPU, so a noisy machine slows both alike. Each is charged its own
CPU time, and their results must agree. On large boards they count the same small shard.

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
BASELINE = "3235ed8"
LARGEST_WHOLE = {"split": 20, "backtrack": 18}
MOST_SHARDS = 200_000
LARGEST = {"split": 30, "backtrack": 18}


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


def share(commands: list[list[str]], shard: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("old", "new")]
        both = zip(commands, files, strict=True)
        results = race([[*it, f"--shard={shard}", f"--checkpoint={file}"] for it, file in both])
        records = [set(re.findall(r"^\d+ \d+", it.read_text(), re.MULTILINE)) for it in files]
    if records[0] != records[1] or not records[0]:
        sys.exit(f"error: the two programs disagree on {' '.join(commands[0][1:])}")
    (old, _), (new, _) = results
    return f"{len(records[0])} blocks | {old:.3g} | {new:.3g} | {old / new:.2f}"


def compare(case: Case, programs: list[Path]) -> str:
    options = [str(case.n), "--method", case.method, "--kernel", case.kernel, "--threads=1", "-q"]
    commands = [[str(program), *options] for program in programs]
    if case.n > LARGEST_WHOLE[case.method]:
        # The work grows about five times for each step of n.
        shards = min(5 ** (case.n - 20), MOST_SHARDS)
        times = share(commands, f"{shards // 2}/{shards}")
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
        print(compare(case, programs), flush=True)


if __name__ == "__main__":
    main()
