#!/usr/bin/env python3
"""Decides CSPLib's n-queens instances with `queencount first --any`, and compares the answers.

FOLDER holds prob079 (excluded diagonals) and prob080 (blocked queens), each with its .param files
and an answers.txt of lines "FILE [DIAGONALS] sat|unsat". Each solution is checked here too.
Times are CPU seconds. Unix only.

    scripts/csplib.py FOLDER                          every instance up to n = 28
    scripts/csplib.py FOLDER --largest 56 --limit 600
"""

import argparse
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent

Square = tuple[int, int]


@dataclass(frozen=True)
class Instance:
    name: str
    n: int
    parameters: str
    """The text of a .param file, as `--board` reads it."""
    blocked: frozenset[Square]
    """The same squares, worked out here, so that the check of a solution is independent."""
    published: str

    def is_solved_by(self, columns: list[int]) -> bool:
        queens = list(enumerate(columns))
        return (
            sorted(columns) == list(range(self.n))
            and len({r + c for r, c in queens}) == len({r - c for r, c in queens}) == self.n
            and self.blocked.isdisjoint(queens)
        )


def read_param(path: Path) -> tuple[int, list[Square]]:
    """The size, and the file's list of pairs."""
    text = path.read_text()
    size = re.search(r"\bn\s*=\s*(\d+)", text)
    if size is None:
        sys.exit(f"{path}: found no 'n = SIZE'")
    pairs = re.findall(r"\[\s*(\d+)\s*,\s*(\d+)\s*\]", text)
    return int(size[1]), [(int(first), int(second)) for first, second in pairs]


def answers(folder: Path) -> list[list[str]]:
    lines = (folder / "answers.txt").read_text().splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def excluded_diagonals(folder: Path) -> Iterator[Instance]:
    for file, count, published in answers(folder):
        n, diagonals = read_param(folder / file)
        # An instance excludes only the first diagonals of its file.
        excluded = set(diagonals[: int(count)])
        parameters = f"n = {n}\ndiags = {[list(diagonal) for diagonal in excluded]}"
        squares = ((r, c) for r in range(n) for c in range(n))
        blocked = ((r, c) for r, c in squares if {(r + c, 1), (r - c + n - 1, 0)} & excluded)
        name = f"{file} with {count} diagonals"
        yield Instance(name, n, parameters, frozenset(blocked), published)


def blocked_queens(folder: Path) -> Iterator[Instance]:
    for file, published in answers(folder):
        n, squares = read_param(folder / file)
        blocked = frozenset((r - 1, c - 1) for r, c in squares)
        yield Instance(file, n, (folder / file).read_text(), blocked, published)


def decide(program: Path, instance: Instance, limit: float) -> str:
    command = [str(program), "first", "--any", "--board", "-"]
    try:
        run = subprocess.run(
            command, input=instance.parameters, capture_output=True, text=True, timeout=limit
        )
    except subprocess.TimeoutExpired:
        return "no answer in time"
    if run.returncode == 0:
        is_right = instance.is_solved_by([int(word) for word in run.stdout.split()])
        return "sat" if is_right else "a wrong solution"
    if run.returncode == 1 and "no solution" in run.stderr:
        return "unsat"
    return f"exit status {run.returncode} ({run.stderr.strip()})"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def all_agree(title: str, instances: list[Instance], program: Path, limit: float) -> bool:
    if not instances:
        sys.exit(f"{title}: no instance is that small")
    agreed, times = 0, []
    for instance in instances:
        before = children_seconds()
        answer = decide(program, instance, limit)
        times.append((children_seconds() - before, instance.name, answer))
        if answer == instance.published:
            agreed += 1
        else:
            print(f"{instance.name}: {answer}, but published as {instance.published}", flush=True)
    seconds, name, answer = max(times)
    total = sum(seconds for seconds, _, _ in times)
    print(f"{title}: {agreed} of {len(instances)} agree, in {total:.1f} s")
    print(f"  slowest: {name}, {answer}, {seconds:.2f} s", flush=True)
    return agreed == len(instances)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--program", type=Path, default=PROJECT / "target/release/queencount")
    parser.add_argument("--largest", type=int, default=28, help="the largest n to run")
    parser.add_argument("--limit", type=float, default=60, help="seconds for an instance")
    options = parser.parse_args()
    families = {
        "excluded diagonals": excluded_diagonals(options.folder / "prob079"),
        "blocked queens": blocked_queens(options.folder / "prob080"),
    }
    verdicts = []
    try:
        for title, family in families.items():
            chosen = [instance for instance in family if instance.n <= options.largest]
            verdicts.append(all_agree(title, chosen, options.program, options.limit))
    except OSError as error:
        sys.exit(str(error))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
