#!/usr/bin/env python3
"""Runs every check that needs a real GPU, on the first one, and prints the figures. Linux only.

It needs nvcc, ncu and compute-sanitizer on the PATH, and the yardstick split_cuda.cu.

    scripts/test-gpu.py                    build, and run all steps
    scripts/test-gpu.py oeis speed         chosen steps
    scripts/test-gpu.py --pack FOLDER      only build, for a machine without Rust
    scripts/test-gpu.py --packed FOLDER    run what was packed
"""

import argparse
import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
YARDSTICK = "split_cuda.cu"
ON_GPU = ["--gpus", "0", "--quiet"]
# The yardstick samples one term in so many, for about ten seconds of an H100.
STRIDES = {26: 101, 28: 4001}


class Failed(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def run(*command: str | int | Path, status: int | None = 0) -> str:
    """Returns all that the command printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    complaint = f"{' '.join(words)} exited with {done.returncode}:\n{done.stdout}"
    require(status in (None, done.returncode), complaint)
    return done.stdout


def run_tests(programs: Path, name: str, *runner: str) -> None:
    output = run(*runner, programs / "tests", "--include-ignored", f"tests::{name}")
    passed = re.search(r"test result: ok\. [1-9]\d* passed", output)
    require(passed, f"no test ran:\n{output}")
    print(passed and passed[0])


def tests(programs: Path) -> None:
    """Units against the reference, and samples up to n = 32 against the CPU, some past 2^32."""
    run_tests(programs, "")


def oeis(programs: Path) -> None:
    """n = 0 to 24 against the published values, and n = 22 with the CPU beside the GPU."""
    print(run(programs / "queencount", "verify", "0..24", "--method", "split", *ON_GPU), end="")
    print(run(programs / "queencount", 22, "--device", "all", "--json", *ON_GPU), end="")


def resume(programs: Path) -> None:
    """Ctrl-C is prompt, the CPU goes on from there, and each audits the other."""
    count = [str(programs / "queencount"), "26", "--checkpoint", "q26"]
    with subprocess.Popen([*count, *ON_GPU]) as process:
        time.sleep(15)
        process.send_signal(signal.SIGINT)
        asked = time.monotonic()
    seconds = time.monotonic() - asked
    print(f"it stopped in {seconds:.2f} s")
    require(process.returncode == 3 and seconds < 2, f"Ctrl-C gave status {process.returncode}")
    records = [line.split() for line in Path("q26").read_text().splitlines() if line[0].isdigit()]
    require(any(int(record[1]) >> 32 for record in records), "no subtotal passed 2^32")
    run(*count, "--time-limit", "5s", status=3)
    print(run(programs / "queencount", "audit", "q26", "--device", "all", *ON_GPU), end="")


def sanitizer(programs: Path) -> None:
    """compute-sanitizer on a whole count, and on every kernel with long lists."""
    for tool in ("memcheck", "racecheck", "synccheck"):
        sanitize = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "9"]
        print(run(*sanitize, programs / "queencount", 15, *ON_GPU), end="")
        run_tests(programs, "tables_are_right", *sanitize)


def estimate(programs: Path, n: int) -> tuple[float, float]:
    """The seconds, and their error."""
    command = ["estimate", str(n), "--sample-for", "15s", "--json", *ON_GPU]
    figures = json.loads(run(programs / "queencount", *command))
    return figures["seconds"], figures["seconds_error"]


def timed(*command: str | int | Path) -> tuple[float, float]:
    """The seconds on the clock, start and all, and the host cores that were busy."""
    before = os.times()
    run(*command)
    after = os.times()
    seconds = after.elapsed - before.elapsed
    return seconds, (sum(after[2:4]) - sum(before[2:4])) / seconds


def speed(programs: Path) -> None:
    """Against the yardstick: whole counts of 22 and 24, and samples of 26 and 28."""
    run(
        "nvcc",
        "-O3",
        "-arch=native",
        "-Xcompiler",
        "-fopenmp",
        "-o",
        "theirs",
        programs / YARDSTICK,
    )
    # The driver compiles the PTX once, and keeps the result.
    run(programs / "queencount", 14, *ON_GPU)
    print("| n | Seconds | The yardstick's | Times as fast | Host cores |")
    ratios = []
    for n in (22, 24, *STRIDES):
        if n in STRIDES:
            ours, cores = estimate(programs, n)[0], ""
            theirs = float(run("./theirs", n, STRIDES[n]).split("estimate: ")[1].split()[0])
        else:
            ours, busy = timed(programs / "queencount", n, *ON_GPU)
            theirs, cores = timed("./theirs", n)[0], f"{busy:.1f}"
        ratios.append(theirs / ours)
        print(f"| {n} | {ours:.3g} | {theirs:.3g} | {ratios[-1]:.2f} | {cores} |", flush=True)
    require(min(ratios) >= 1, "the yardstick is faster")


def hours(programs: Path) -> None:
    """What Q(27) to Q(30) would take, from samples."""
    for n in range(27, 31):
        seconds, error = estimate(programs, n)
        print(f"Q({n}): {seconds / 3600:.4g} hours ± {error / seconds:.0%}", flush=True)


def profile(programs: Path) -> None:
    """ncu on the first launches of a count, none of which may take a second."""
    metrics = [
        "gpu__time_duration.sum",
        "sm__throughput.avg.pct_of_peak_sustained_elapsed",
        "lts__throughput.avg.pct_of_peak_sustained_elapsed",
        "dram__throughput.avg.pct_of_peak_sustained_elapsed",
    ]
    ncu = "ncu --csv --print-units base --launch-count 100 --kill yes --metrics".split()
    print("| n | Kernel | All launches, ms | The longest | Its SM, L2 and DRAM use, % |")
    for n in (22, 28, 32):
        output = run(*ncu, ",".join(metrics), programs / "queencount", n, *ON_GPU, status=None)
        kernels: dict[str, dict[str, dict[str, float]]] = {}
        for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
            launch = kernels.setdefault(row["Kernel Name"], {}).setdefault(row["ID"], {})
            launch[row["Metric Name"]] = float(row["Metric Value"].replace(",", ""))
        require(kernels, f"ncu measured nothing:\n{output}")
        for kernel, launches in kernels.items():
            rows = [[launch[metric] for metric in metrics] for launch in launches.values()]
            total, (longest, *use) = sum(row[0] for row in rows), max(rows)
            print(f"| {n} | {kernel} | {total / 1e6:.2f} | {longest / 1e6:.2f} | {use} |")
            require(longest < 1e9, "that launch is too long")


ALL_STEPS: list[Callable[[Path], None]] = [tests, oeis, resume, sanitizer, speed, hours, profile]
STEPS = {step.__name__: step for step in ALL_STEPS}


def pack(folder: Path, yardsticks: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    builds = {"queencount": "build", "tests": "test --package queencount-cuda --lib --no-run"}
    for name, command in builds.items():
        cargo = f"cargo {command} --quiet --release --locked --message-format json".split()
        messages = subprocess.check_output(cargo, cwd=PROJECT, text=True).splitlines()
        [program] = filter(None, (json.loads(line).get("executable") for line in messages))
        shutil.copy(program, folder / name)
    if (yardsticks / YARDSTICK).exists():
        shutil.copyfile(yardsticks / YARDSTICK, folder / YARDSTICK)
    else:
        print(f"warning: {yardsticks} has no {YARDSTICK}, so speed will fail", file=sys.stderr)


def failures_among(steps: list[str], programs: Path) -> list[str]:
    os.environ["QUEENCOUNT_TEST_GPU"] = "real"
    print(run(programs / "queencount", "info", *ON_GPU), end="")
    failures = []
    for name in steps:
        print(f"\n== {name}: {STEPS[name].__doc__}", flush=True)
        try:
            STEPS[name](programs)
        except (Failed, OSError, LookupError, ValueError) as cause:
            print(f"FAILED: {cause}", flush=True)
            failures.append(name)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.epilog = "\n".join(f"{name:<10} {step.__doc__}" for name, step in STEPS.items())
    parser.add_argument("steps", nargs="*", metavar="STEP", help="the steps to run, from below")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--pack", type=Path, metavar="FOLDER")
    where.add_argument("--packed", type=Path, metavar="FOLDER")
    parser.add_argument("--yardsticks", type=Path, default=PROJECT.parent / "shared/yardstick")
    arguments = parser.parse_args()
    if unknown := [step for step in arguments.steps if step not in STEPS]:
        parser.error(f"there is no step {unknown[0]!r}: choose from {', '.join(STEPS)}")

    try:
        with tempfile.TemporaryDirectory() as scratch:
            programs = (arguments.packed or arguments.pack or Path(scratch)).resolve()
            if not arguments.packed:
                pack(programs, arguments.yardsticks)
            if arguments.pack:
                return
            os.chdir(scratch)
            failures = failures_among(arguments.steps or list(STEPS), programs)
    except (Failed, OSError, subprocess.CalledProcessError) as cause:
        sys.exit(f"error: {cause}")
    if failures:
        sys.exit(f"error: these steps failed: {', '.join(failures)}")
    print("\nall steps passed")


if __name__ == "__main__":
    main()
