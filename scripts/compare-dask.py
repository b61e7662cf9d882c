#!/usr/bin/env python3
"""Times a count on two threads, and then on two Dask workers of this machine.

pip install '.[dask]'
scripts/compare-dask.py 22
"""

import argparse
import importlib
import time
from concurrent.futures import Executor

import queencount


def seconds_of(n: int, threads: int, executor: Executor | None) -> float:
    started = time.perf_counter()
    queencount.count(n, threads=threads, executor=executor)
    return time.perf_counter() - started


def on_threads(n: int) -> float:
    return seconds_of(n, 2, None)


def on_dask(n: int) -> float:
    # The linters run without Dask.
    dask = importlib.import_module("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with dask.Client(n_workers=2, threads_per_worker=1, **local) as client:
        return seconds_of(n, 1, client.get_executor())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("n", type=int)
    n = parser.parse_args().n
    threads = on_threads(n)
    print(f"two threads: {threads:.1f} s", flush=True)
    workers = on_dask(n)
    print(f"two Dask workers: {workers:.1f} s, which is {workers / threads:.3f} times as long")


if __name__ == "__main__":
    main()
