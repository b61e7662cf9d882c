#!/usr/bin/env python3
"""Times queencount beside the C yardsticks, on one thread. Linux only.

Both programs run at once on one CPU, and each is charged its own CPU time, so a noisy machine
slows both alike. A count expected to pass the limit is sampled.

    scripts/compare.py                              every case that this CPU can run
    scripts/compare.py split:avx2:21 --limit 300    chosen cases
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Yardstick:
    name: str
    flags: str
    largest_n: int
    # A rough time at n = 20, used only to choose the share to sample. None: it cannot sample.
    seconds_at_20: float | None = None


BACKTRACK = Yardstick("backtrack_plain", "-O3", 20)
SPLIT = {
    "portable": Yardstick("split_plain", "-O2", 20),
    "neon": Yardstick("split_plain", "-O2", 20),
    "avx2": Yardstick("split_avx2", "-O3 -fno-strict-aliasing -march=x86-64-v3 -fopenmp", 24, 25),
    "avx512": Yardstick(
        "split_pairs", "-O3 -march=icelake-server -mprefer-vector-width=512 -fopenmp", 30, 8
    ),
}
SPLIT_SIZES = {
    "portable": [17, 18],
    "neon": [17, 18],
    "avx2": [20, 21, 22, 24],
    "avx512": [20, 21, 22, 24, 28],
}


@dataclass(frozen=True)
class Case:
    method: str
    kernel: str
    n: int

    @property
    def yardstick(self) -> Yardstick:
        return BACKTRACK if self.method == "backtrack" else SPLIT[self.kernel]


@dataclass(frozen=True)
class Run:
    output: str
    # The share of the wall-clock time in which the program had the CPU.
    share: float
    cpu_seconds: float


def parse_case(text: str) -> Case:
    match = re.fullmatch(rf"(split|backtrack):({'|'.join(SPLIT)}):(\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not METHOD:KERNEL:N")
    case = Case(match[1], match[2], int(match[3]))
    if not 14 <= case.n <= case.yardstick.largest_n:
        raise argparse.ArgumentTypeError(f"{text!r}: N must be 14 to {case.yardstick.largest_n}")
    return case


def build_product() -> tuple[str, list[str]]:
    """Returns the benchmark program, and the kernels that this CPU has."""
    command = "cargo build --quiet --release --bins --bench speed --message-format json".split()
    lines = subprocess.check_output(command, cwd=PROJECT, text=True).splitlines()
    built = [message for message in map(json.loads, lines) if message.get("executable")]
    programs = {message["target"]["name"]: message["executable"] for message in built}
    info = json.loads(subprocess.check_output([programs["queencount"], "info", "--json"]))
    return programs["speed"], info["kernels"]


def race(commands: list[list[str]]) -> list[list[Run]]:
    """Runs the commands on one CPU. One that ends early starts again, to keep the other company."""
    cpu = str(max(os.sched_getaffinity(0)))
    running: dict[int, tuple[int, float, subprocess.Popen[str]]] = {}

    def start(index: int) -> None:
        process = subprocess.Popen(
            ["taskset", "-c", cpu, *commands[index]],
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        running[process.pid] = (index, time.monotonic(), process)

    finished: dict[int, list[Run]] = {}
    try:
        for index in range(len(commands)):
            start(index)
        while len(finished) < len(commands):
            pid, status, usage = os.wait4(-1, 0)
            index, started, process = running.pop(pid)
            seconds = usage.ru_utime + usage.ru_stime
            share = seconds / (time.monotonic() - started)
            output = process.communicate()[0]
            if status != 0:
                sys.exit(f"error: {' '.join(commands[index])} failed: {output.strip()}")
            finished.setdefault(index, []).append(Run(output, share, seconds))
            start(index)
    finally:
        for _, _, process in running.values():
            process.kill()
            process.communicate()
    return [finished[index] for index in range(len(commands))]


def whole_seconds(runs: list[Run], estimate_pattern: str) -> tuple[float, bool]:
    """The mean CPU time for the whole count, and whether it is an estimate."""
    estimates = [re.search(estimate_pattern, run.output) for run in runs]
    seconds = [
        float(estimate[1]) * run.share if estimate else run.cpu_seconds
        for run, estimate in zip(runs, estimates, strict=True)
    ]
    return sum(seconds) / len(seconds), any(estimates)


def compare(case: Case, product: str, sources: Path, scratch: Path, limit: float) -> str:
    yardstick = case.yardstick
    program, source = scratch / yardstick.name, sources / f"{yardstick.name}.c"
    subprocess.run(["cc", *yardstick.flags.split(), "-o", program, source], check=True)
    theirs = [str(program), str(case.n)]
    if yardstick.seconds_at_20:
        stride = int(yardstick.seconds_at_20 * 5.2 ** (case.n - 20) / limit) + 1
        # An even stride would sample only sets that lack the first column.
        theirs.append(str(stride | 1))
    # Sharing the CPU, the product needs twice the limit by the clock.
    ours = [product, case.method, case.kernel, str(case.n), "1", str(2 * limit)]
    our_runs, their_runs = race([ours, theirs])

    our_count = re.search(r"count (\d+)", our_runs[0].output)
    their_count = re.search(r"^(\d+)$", their_runs[0].output, re.MULTILINE)
    if our_count and their_count and our_count[1] != their_count[1]:
        sys.exit(f"error: {case}: queencount gave {our_count[1]}, the yardstick {their_count[1]}")
    times = [
        whole_seconds(our_runs, r"(\S+) s, estimated"),
        whole_seconds(their_runs, r"estimate: (\S+)"),
    ]
    our_time, their_time = (f"{'~' * sampled}{seconds:.2f}" for seconds, sampled in times)
    return (
        f"| {case.method} | {case.kernel} | {case.n} | {our_time} | {yardstick.name} "
        f"| {their_time} | {times[1][0] / times[0][0]:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", type=parse_case, metavar="METHOD:KERNEL:N")
    parser.add_argument("--limit", type=int, default=300, help="CPU seconds for one count")
    parser.add_argument("--yardsticks", type=Path, default=PROJECT.parent / "shared/yardstick")
    arguments = parser.parse_args()
    if arguments.limit < 1:
        parser.error("--limit must be at least 1")
    if not arguments.yardsticks.is_dir():
        parser.error(f"no folder {arguments.yardsticks}: name the C sources with --yardsticks")

    product, kernels = build_product()
    cases = arguments.cases or [
        *(Case("backtrack", kernels[0], n) for n in (16, 17)),
        *(Case("split", kernel, n) for kernel in kernels for n in SPLIT_SIZES[kernel]),
    ]
    for case in cases:
        if case.kernel not in kernels:
            parser.error(f"this CPU cannot run the {case.kernel} kernel")
    print("| Method | Kernel | n | Seconds | Yardstick | Its seconds | Times as fast |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            row = compare(case, product, arguments.yardsticks, Path(scratch), arguments.limit)
            print(row, flush=True)


if __name__ == "__main__":
    main()
