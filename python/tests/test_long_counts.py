"""Progress, stopping and checkpoints."""

import io
import subprocess
import sys
import zlib

import pytest
from tqdm import tqdm

import queencount

OBSERVED = [
    queencount.count,
    queencount.count_unique,
    queencount.count_by_column,
    queencount.count_by_square,
    queencount.estimate,
]

# None of these calls ends in a day. The signal comes from another thread, which can run only if the
# call has released the GIL.
INTERRUPTED = """
import signal, threading
from queencount import *

# The 40 open diagonals cannot all be used, since row - column must add up to 0. No search sees it.
hopeless = Board(40, blocked=[(r, c) for r in range(40) for c in range(40) if not -20 < r - c < 21])
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print("interrupted")
"""


class Enough(Exception):
    pass


def give_up(_done):
    raise Enough


def records(checkpoint):
    return [line for line in checkpoint.read_text().splitlines() if line[0].isdigit()]


@pytest.mark.parametrize(
    "call",
    [
        "count(27)",
        "count(27, checkpoint='q.ckpt')",
        "count(hopeless)",
        "count_unique(27, method='backtrack')",
        "estimate(20, sample_for=1e6)",
        "first(hopeless)",
        "any_solution(hopeless)",
        "next(solutions(hopeless))",
        "sum(map(len, solutions(20)))",
    ],
)
def test_ctrl_c_stops_endless_work(call, tmp_path):
    line = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    ended = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (ended.stdout, ended.stderr) == ("interrupted\n", "")


@pytest.mark.parametrize("function", OBSERVED)
def test_progress_rises_to_one(function):
    shares = []
    function(12, progress=shares.append)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1


def test_progress_fills_a_tqdm_bar():
    with tqdm(total=100, file=io.StringIO()) as bar:
        queencount.count(13, progress=lambda done: bar.update(int(100 * done) - bar.n))
    assert bar.n == 100


@pytest.mark.parametrize("n", [4, 24])
@pytest.mark.parametrize("function", OBSERVED)
def test_an_exception_in_progress_reaches_the_caller(function, n):
    with pytest.raises(Enough):
        function(n, progress=give_up)


def test_a_stopped_count_keeps_its_finished_blocks(tmp_path):
    checkpoint, saved = tmp_path / "q.ckpt", []

    def stop_after_a_new_block(done):
        if len(records(checkpoint)) > len(saved):
            assert 0 < done < 1
            raise Enough

    for _ in range(2):
        with pytest.raises(Enough):
            queencount.count(20, threads=1, checkpoint=checkpoint, progress=stop_after_a_new_block)
        now = records(checkpoint)
        assert now[: len(saved)] == saved
        assert len({line.split()[0] for line in now}) == len(now) > len(saved)
        saved = now


@pytest.mark.parametrize("function", OBSERVED[:-1])
def test_a_partial_checkpoint_resumes_to_the_right_answer(function, tmp_path):
    checkpoint = tmp_path / "q.ckpt"
    expected = function(10, checkpoint=checkpoint)
    lines = checkpoint.read_text().splitlines(keepends=True)
    whole = len(records(checkpoint))
    checkpoint.write_text("".join(lines[:-1]))
    assert function(10, checkpoint=str(checkpoint)) == expected == function(10)
    assert len(records(checkpoint)) == whole


@pytest.mark.parametrize("function", [queencount.count, queencount.count_unique])
def test_a_total_that_contradicts_the_published_one_is_refused(function, tmp_path):
    checkpoint = tmp_path / "q.ckpt"
    queencount.count(8, checkpoint=checkpoint)
    header = checkpoint.read_text().splitlines()[0]
    record, *others = records(checkpoint)
    block, subtotal, kernel, _checksum = record.split()
    forged = f"{block} {int(subtotal) + 8} {kernel}"
    checksum = zlib.crc32((header.rsplit(" ", 1)[0] + forged).encode())
    checkpoint.write_text("\n".join([header, f"{forged} {checksum:08x}", *others, ""]))
    with pytest.raises(RuntimeError, match="is 100, but 92 is published"):
        function(8, checkpoint=checkpoint)


def test_another_file_is_refused_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes\n")
    with pytest.raises(ValueError, match="notes.txt"):
        queencount.count(8, checkpoint=notes)
    assert notes.read_text() == "my notes\n"


def test_a_checkpoint_that_cannot_be_written_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match="cannot save to"):
        queencount.count(8, checkpoint=tmp_path / "missing" / "q.ckpt")


def test_a_checkpoint_serves_one_count_at_a_time(tmp_path):
    def count(progress):
        queencount.count(24, checkpoint=tmp_path / "q.ckpt", progress=progress)

    with pytest.raises(OSError, match="in use by another run"):
        count(lambda _done: count(give_up))
