"""What `merge` and `audit` find in checkpoints."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ._board import HeatMap
from ._types import Method


@dataclass(frozen=True)
class Run:
    """One start of a count or of an audit, or one worker's part in it.

    Attributes:
        id: Twelve random hexadecimal digits.
        version: The version of queencount.
        date: When it started, in UTC.
        cpu, gpus: The models that it had.
        audit: Whether it recomputed the records of other files.
    """

    id: str
    version: str
    date: str
    cpu: str
    gpus: tuple[str, ...]
    audit: bool


@dataclass(frozen=True)
class Evidence:
    """What some checkpoints hold. The attributes are those of `queencount merge --json`.

    Attributes:
        n, queens, blocked, question, method, plan: What is counted, and how.
        blocks, missing: How many blocks the count has, and how many of them have no record.
        work_done: The share of the work that is done, from 0 to 1.
        confirmations: How many blocks were computed by two runs, with the same subtotal.
        conflicts: For each block whose records disagree, the file and the subtotal of each.
        shards: For each shard that the files name, such as "3/64", how many blocks it lacks.
        published: The published total, if there is one.
        files: The SHA-256 of each file, by its path.
        runs: The runs that the files describe.
    """

    n: int
    queens: tuple[tuple[int, int], ...] = field(repr=False)
    blocked: tuple[tuple[int, int], ...] = field(repr=False)
    question: str
    method: Method = field(repr=False)
    plan: int = field(repr=False)
    blocks: int
    missing: int
    work_done: float = field(repr=False)
    confirmations: int
    conflicts: dict[int, tuple[tuple[str, int], ...]] = field(repr=False)
    shards: dict[str, int] = field(repr=False)
    published: int | None = field(repr=False)
    files: dict[str, str] = field(repr=False)
    runs: tuple[Run, ...] = field(repr=False)


@dataclass(frozen=True)
class Merge(Evidence):
    """The result of `merge`. It is true if the count is complete.

    Attributes:
        outcome: "complete", "incomplete", "conflict", or "wrong" if the sum cannot be right.
        count: The number of solutions. Like the next four, it is None unless the count is complete.
        by_column, by_square, by_class: The answer, if the files were made for that question.
        unique: The number of classes, if that was asked for.
        missing_shards: The unfinished shards (I, K), of the K that most files have.
        error: Why the sum is wrong.
    """

    outcome: Literal["complete", "incomplete", "conflict", "wrong"]
    count: int | None = None
    by_column: list[int] | None = field(default=None, repr=False)
    by_square: HeatMap | None = field(default=None, repr=False)
    by_class: dict[int, int] | None = field(default=None, repr=False)
    unique: int | None = field(default=None, repr=False)
    missing_shards: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    error: str | None = None

    def __bool__(self) -> bool:
        return self.outcome == "complete"


@dataclass(frozen=True)
class Mismatch:
    """A record whose block came out differently in an audit.

    Attributes:
        block, file, run: The record's block, the file that holds it, and the id of its run.
        recorded, computed: The two subtotals.
        column: If the totals agree, the first column that does not. The subtotals are then its own.
    """

    block: int
    file: str
    run: str | None
    recorded: int
    computed: int
    column: int | None


@dataclass(frozen=True)
class Audit(Evidence):
    """The result of `audit`. It is true if the audit has passed.

    Attributes:
        outcome: "passed" or "failed".
        error: What is wrong, in words.
        checked, checked_blocks: How many blocks were recomputed, and their numbers.
        share: The share of all the count's blocks that was checked, from 0 to 1.
        resumed: How many of them came from the audit's own checkpoint.
        kernels, by_same_kernel: The kernels used, and how many blocks were checked by the kernel
            that made them, which is a weaker check.
        mismatches: The records that differ.
        seed: What chose the sample, if one was drawn.
        recorded_count: The sum of the records, if no block is missing or in conflict.
    """

    outcome: Literal["passed", "failed"]
    error: str | None
    checked: int
    checked_blocks: tuple[int, ...] = field(repr=False)
    share: float = field(repr=False)
    resumed: int = field(repr=False)
    kernels: tuple[str, ...] = field(repr=False)
    by_same_kernel: int = field(repr=False)
    mismatches: tuple[Mismatch, ...] = field(repr=False)
    seed: str | None
    recorded_count: int | None = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def __bool__(self) -> bool:
        return self.passed


def evidence_in(report: dict[str, Any]) -> dict[str, Any]:
    """The fields of `Evidence`, from the library's JSON, which has its counts as text."""
    return {
        **{name: report[name] for name in ["n", "question", "method", "plan", "work_done"]},
        **{name: int(report[name]) for name in ["blocks", "missing", "confirmations"]},
        **{name: tuple(map(tuple, report.get(name, []))) for name in ["queens", "blocked"]},
        "conflicts": {
            int(conflict["block"]): tuple(
                (record["file"], int(record["subtotal"])) for record in conflict["records"]
            )
            for conflict in report["conflicts"]
        },
        "shards": {it["shard"]: int(it["missing"]) for it in report["shards"]},
        "published": optional_int(report.get("published")),
        "files": {file["path"]: file["sha256"] for file in report["files"]},
        "runs": tuple(map(run_in, report["runs"])),
    }


def run_in(run: dict[str, Any]) -> Run:
    gpus, is_audit = tuple(run.get("gpus", [])), run.get("audit", False)
    return Run(run["id"], run["version"], run["date"], run["cpu"], gpus, is_audit)


def mismatch_in(it: dict[str, Any]) -> Mismatch:
    recorded, computed = int(it["recorded"]), int(it["computed"])
    return Mismatch(int(it["block"]), it["file"], it["run"], recorded, computed, it.get("column"))


def audit_in(report: dict[str, Any]) -> Audit:
    return Audit(
        **evidence_in(report),
        outcome=report["outcome"],
        error=report.get("error"),
        checked=int(report["checked"]),
        checked_blocks=tuple(map(int, report["checked_blocks"])),
        share=report["share"],
        resumed=int(report["resumed"]),
        kernels=tuple(report["kernels"]),
        by_same_kernel=int(report["by_same_kernel"]),
        mismatches=tuple(map(mismatch_in, report["mismatches"])),
        seed=report["seed"],
        recorded_count=optional_int(report.get("recorded_count")),
    )


def optional_int(text: str | None) -> int | None:
    return None if text is None else int(text)
