"""A count on a real Dask cluster, all of it on 127.0.0.1."""

import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

import queencount

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


# Dask leaves some sockets to the garbage collector.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_count_outlives_one_worker_and_takes_on_another(tmp_path):
    checkpoint, address = tmp_path / "q.ckpt", tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(name, role, *options):
            folder = tmp_path / name
            folder.mkdir()
            line = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOCAL, *options]
            process = subprocess.Popen([*line, "--scheduler-file", address], cwd=folder)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def start_worker(name):
            return start(name, "worker", "--nthreads=1", "--no-nanny", "--local-directory=.")

        start("scheduler", "scheduler", "--port=0")
        doomed, _ = start_worker("first"), start_worker("second")
        client = stack.enter_context(Client(scheduler_file=str(address), timeout=120))
        client.wait_for_workers(2, timeout=120)

        def replace_a_worker(_done):
            if doomed.poll() is None and len(queencount.merge(checkpoint).runs) == 2:
                doomed.kill()
                doomed.wait()
                while len(client.nthreads()) != 1:
                    time.sleep(0.01)
                start_worker("third")
                client.wait_for_workers(2, timeout=120)

        executor = client.get_executor()
        total = queencount.count(
            19, executor=executor, checkpoint=checkpoint, progress=replace_a_worker
        )
        audit = queencount.audit(checkpoint, sample=4, executor=executor)

    merged = queencount.merge(checkpoint)
    assert total == merged.count == 4_968_057_848
    assert len(merged.runs) == 3 and merged.confirmations >= 0.02 * merged.blocks
    assert audit.passed and audit.checked == 4
    assert list(tmp_path.glob("*/**/*.ckpt")) == []
