"""The package among threads, forks and process pools."""

import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

import queencount

# The callback keeps giving up the GIL, so the exit always finds the thread inside it.
EXITS_DURING_PROGRESS = """
import threading, time, queencount

is_inside = threading.Event()

def progress(done):
    is_inside.set()
    while True:
        time.sleep(0.0001)

threading.Thread(target=lambda: queencount.{call}, daemon=True).start()
is_inside.wait()
"""


@pytest.mark.parametrize(
    "call", ["count(25, progress=progress)", "estimate(25, sample_for=99, progress=progress)"]
)
def test_the_interpreter_may_exit_while_a_daemon_thread_reports_progress(call):
    line = [sys.executable, "-c", EXITS_DURING_PROGRESS.format(call=call)]
    ended = subprocess.run(line, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_threads_share_an_iterator_of_solutions():
    shared = queencount.solutions(11)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(list, [shared] * 4))
    assert sorted(sum(parts, [])) == list(queencount.solutions(11))


def test_a_pickled_iterator_goes_on_where_it_was():
    solutions = queencount.solutions(8, blocked=[(0, 0)])
    assert len(list(islice(solutions, 5))) == 5
    twin = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(solutions))))
    rest = list(solutions)
    assert len(rest) == 83 and list(twin) == rest


class Enough(Exception):
    pass


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("has_format_1", [False, True])
def test_a_forked_child_does_not_keep_the_lock_of_a_checkpoint(tmp_path, has_format_1):
    checkpoint, children = tmp_path / "q.ckpt", []
    if has_format_1:
        shutil.copy(Path(__file__).parents[2] / "tests/fixtures/v1-split-23.ckpt", checkpoint)
    until_the_end, end = os.pipe()

    def fork_and_stop(_done):
        if (child := os.fork()) == 0:
            os.close(end)
            os.read(until_the_end, 1)
            os._exit(0)
        children.append(child)
        raise Enough

    try:
        for _ in range(2):
            with pytest.raises(Enough):
                queencount.count(23, checkpoint=checkpoint, progress=fork_and_stop)
    finally:
        os.close(end)
        assert [os.waitpid(child, 0)[1] for child in children] == [0, 0]
