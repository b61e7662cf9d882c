"""The parts of a record, which travels as its line in a checkpoint: `BLOCK SUBTOTAL KERNEL/RUN`."""

from __future__ import annotations


def block_of(record: str) -> int:
    return int(record.split()[0])


def subtotal_of(record: str) -> str:
    return record.split()[1]


def kernel_of(record: str) -> str:
    return record.split()[2].partition("/")[0]


def run_of(record: str) -> str | None:
    return record.partition("/")[2] or None
