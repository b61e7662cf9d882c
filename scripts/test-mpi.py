#!/usr/bin/env python3
"""Counts through MPI, with one caller and two workers on this machine.

pip install . mpi4py mpich
mpiexec -n 3 python -m mpi4py.futures scripts/test-mpi.py
"""

import importlib
import sys
import tempfile
from pathlib import Path

import queencount

N, PUBLISHED = 19, 4_968_057_848


def main() -> None:
    # The linters run without MPI.
    futures = importlib.import_module("mpi4py.futures")
    with tempfile.TemporaryDirectory() as folder, futures.MPIPoolExecutor() as executor:
        checkpoint = Path(folder) / "q.ckpt"
        total = queencount.count(N, executor=executor, checkpoint=checkpoint)
        merged = queencount.merge(checkpoint)
        audit = queencount.audit(checkpoint, sample=16, executor=executor)
    print(
        f"Q({N}) = {total} by {len(merged.runs)} workers, which confirmed "
        f"{merged.confirmations} of {merged.blocks} blocks; the audit has {audit.outcome}"
    )
    is_checked = merged.confirmations >= 0.02 * merged.blocks and audit.passed
    if total != PUBLISHED or len(merged.runs) < 2 or not is_checked:
        sys.exit("error: that is not what was expected")


if __name__ == "__main__":
    main()
