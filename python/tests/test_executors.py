"""Counts through the standard library's executors, with workers that misbehave."""

import os
import re
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import queencount
from queencount import _dispatch, _pace, _worker

# No published value gives away a wrong count of this board.
BOARD = queencount.Board(13, blocked=[(1, 2)])
TOTAL = queencount.count(BOARD, method="backtrack")
COMPUTE = _worker.compute


class Enough(Exception):
    pass


def falsified(records):
    words = map(str.split, records)
    return [f"{block} {int(subtotal) + 1} {kernel}" for block, subtotal, kernel in words]


@pytest.fixture
def cluster(monkeypatch):
    """Makes an executor whose threads pass for workers. The first that gets a task is faulty."""
    monkeypatch.setattr(_worker, "SECONDS_OF_PAUSE", 0.01)
    monkeypatch.setattr(
        _worker, "this_worker", lambda order: _worker.worker_of(threading.get_ident(), order)
    )

    def make(fault, workers=2):
        faulty = {}

        def compute(task):
            # Without this, one thread could take every task before the other has woken.
            time.sleep(0.002)
            is_faulty = faulty.setdefault("thread", threading.get_ident()) == threading.get_ident()
            return fault(task) if is_faulty else COMPUTE(task)

        monkeypatch.setattr(_worker, "compute", compute)
        return ThreadPoolExecutor(workers)

    return make


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        yield pool


@pytest.mark.parametrize(
    ("function", "n", "options"),
    [
        (queencount.count, 0, {}),
        (queencount.count, 14, {"threads": 2}),
        (queencount.count, 12, {"method": "backtrack"}),
        (queencount.count, 12, {"queens": [(3, 5)], "blocked": [(0, 0)]}),
        (queencount.count, 16, {"symmetry": "half-turn"}),
        (queencount.count, 21, {"symmetry": "quarter-turn"}),
        (queencount.count_unique, 11, {}),
        (queencount.count_by_class, 12, {}),
        (queencount.count_by_column, 11, {}),
        (queencount.count_by_square, 9, {"blocked": [(2, 2)]}),
    ],
)
def test_processes_answer_every_question(processes, function, n, options):
    shares = []
    answer = function(n, executor=processes, progress=shares.append, **options)
    assert answer == function(n, **options)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1


def test_processes_count_a_shard_and_no_more(processes, tmp_path):
    here, there = tmp_path / "here.ckpt", tmp_path / "there.ckpt"
    assert queencount.count(BOARD, shard=(1, 3), checkpoint=here) is None
    assert queencount.count(BOARD, shard=(1, 3), checkpoint=there, executor=processes) is None
    missing = [queencount.merge(paths).missing for paths in [here, there, [here, there]]]
    assert missing == [missing[0]] * 3 and missing[0] > 0


def lie_if_first(marker):
    """Starts a process of a pool. The first of them to get a task lies from then on."""

    def compute(task):
        with marker.open("a") as file:
            print(os.getpid(), file=file)
        is_first = marker.read_text().split()[0] == str(os.getpid())
        return falsified(COMPUTE(task)) if is_first else COMPUTE(task)

    _worker.compute = compute


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_that_lies_is_named_and_loses_its_records(tmp_path):
    marker, checkpoint = tmp_path / "first", tmp_path / "q.ckpt"
    with (
        ProcessPoolExecutor(2, get_context("fork"), lie_if_first, [marker]) as pool,
        pytest.warns(RuntimeWarning, match="wrongly") as told,
    ):
        assert queencount.count(BOARD, executor=pool, checkpoint=checkpoint) == TOTAL
        # The forked workers are still alive, and must not hold the lock.
        assert queencount.count(BOARD, checkpoint=checkpoint) == TOTAL
    [warning] = told
    assert f"process {marker.read_text().split()[0]} on" in str(warning.message)
    assert queencount.audit(checkpoint, all=True).passed


def test_about_one_block_in_fifty_is_confirmed_by_another_worker(cluster, tmp_path):
    checkpoint = tmp_path / "q.ckpt"
    with cluster(COMPUTE, workers=3) as pool:
        queencount.count(15, method="backtrack", executor=pool, checkpoint=checkpoint)
    merged = queencount.merge(checkpoint)
    assert len(merged.runs) == 3 and merged.blocks > 500
    assert 0.02 * merged.blocks <= merged.confirmations <= 0.02 * merged.blocks + 3


def test_a_worker_that_only_checks_wrongly_costs_the_other_nothing(cluster):
    def check_wrongly(task):
        return falsified(COMPUTE(task)) if task.author else COMPUTE(task)

    with cluster(check_wrongly) as pool, pytest.warns(RuntimeWarning, match="wrongly") as told:
        assert queencount.count(BOARD, executor=pool) == TOTAL
    assert len(told) == 1


def test_a_lie_that_a_stopped_count_saved_is_found_on_resuming(cluster, tmp_path, monkeypatch):
    checkpoint = tmp_path / "q.ckpt"
    monkeypatch.setattr(queencount._progress, "SECONDS_BETWEEN_REPORTS", 0)

    def stop(done):
        if done > 0:
            raise Enough

    with cluster(lambda task: falsified(COMPUTE(task)), workers=1) as pool, pytest.raises(Enough):
        queencount.count(BOARD, executor=pool, checkpoint=checkpoint, progress=stop)
    with cluster(COMPUTE) as pool, pytest.warns(RuntimeWarning, match="the earlier run"):
        assert queencount.count(BOARD, executor=pool, checkpoint=checkpoint) == TOTAL


def test_a_lone_worker_checks_itself_and_cannot_be_replaced(cluster):
    seen = set()

    def lie_the_second_time(task):
        is_again = task.blocks[0] in seen
        seen.update(task.blocks)
        return falsified(COMPUTE(task)) if is_again else COMPUTE(task)

    with cluster(COMPUTE, workers=1) as pool:
        assert queencount.count(BOARD, executor=pool) == TOTAL
    with (
        cluster(lie_the_second_time, workers=1) as pool,
        pytest.warns(RuntimeWarning, match="wrongly"),
        pytest.raises(RuntimeError, match="wherever it was sent.*a wrong subtotal"),
    ):
        queencount.count(BOARD, executor=pool)


def test_a_worker_that_hangs_costs_only_its_task(cluster, monkeypatch):
    monkeypatch.setattr(_pace, "FEWEST_SECONDS_OF_PATIENCE", 0.2)
    the_end = threading.Event()
    with cluster(lambda task: the_end.wait()) as pool:
        try:
            assert queencount.count(BOARD, executor=pool) == TOTAL
        finally:
            the_end.set()


def test_a_slow_worker_hands_back_what_it_has_no_time_for(cluster, monkeypatch):
    monkeypatch.setattr(_dispatch, "SECONDS_PER_TASK", 0)
    monkeypatch.setattr(_pace, "FEWEST_SECONDS_PER_TASK", 20)
    monkeypatch.setattr(_worker, "FEWEST_BLOCKS_PER_THREAD", 1)
    left = []

    def note_what_is_left(task):
        records = COMPUTE(task)
        left.append(len(task.blocks) - len(records))
        return records

    with cluster(note_what_is_left, workers=1) as pool:
        assert queencount.count(14, executor=pool) == 365_596
    assert max(left) > 0


def lack_the_plan(task):
    newer = re.sub(r"plan=\d+", "plan=99", task.order.header)
    return COMPUTE(task._replace(order=task.order._replace(header=newer)))


def test_a_worker_that_lacks_the_plan_is_refused_by_name(cluster):
    name = rf"process \d+ on .+ \(queencount {queencount.__version__}, .*plan=99"
    with cluster(lack_the_plan) as pool, pytest.warns(RuntimeWarning, match=name) as told:
        assert queencount.count(BOARD, executor=pool) == TOTAL
    assert len(told) == 1


@pytest.mark.filterwarnings("ignore:a task failed")
def test_a_task_that_fails_everywhere_ends_the_count_and_the_rest_is_kept(cluster, tmp_path):
    def fail_on_block_5(task):
        if 5 in task.blocks:
            raise MemoryError("block 5 is too large")
        return COMPUTE(task)

    with (
        cluster(fail_on_block_5, workers=1) as pool,
        pytest.raises(RuntimeError, match="wherever it was sent.*block 5 is too large"),
    ):
        queencount.count(BOARD, executor=pool, checkpoint=tmp_path / "q.ckpt")
    merged = queencount.merge(tmp_path / "q.ckpt")
    assert 0 < merged.missing < merged.blocks / 2


def test_ctrl_c_cancels_what_waits_and_the_same_call_resumes(cluster, tmp_path):
    checkpoint, computed, stopped = tmp_path / "q.ckpt", [], threading.Event()

    def interrupt_in_the_fourth_task(task):
        computed.append(task.blocks)
        if len(computed) == 4:
            while queencount.merge(checkpoint).work_done == 0:
                time.sleep(0.01)
            signal.raise_signal(signal.SIGINT)
            stopped.wait()
        return COMPUTE(task)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with cluster(interrupt_in_the_fourth_task, workers=1) as pool:
        with pytest.raises(KeyboardInterrupt):
            queencount.count(BOARD, executor=pool, checkpoint=checkpoint)
        signal.signal(signal.SIGINT, handler)
        stopped.set()
        pool.submit(int).result()
        assert len(computed) == 4
        before = checkpoint.read_text()
        assert queencount.count(BOARD, executor=pool, checkpoint=checkpoint) == TOTAL
    assert checkpoint.read_text().startswith(before)


def test_an_audit_does_not_blame_a_file_for_a_faulty_worker(cluster, tmp_path):
    queencount.count(BOARD, checkpoint=tmp_path / "q.ckpt")
    with cluster(lambda task: falsified(COMPUTE(task))) as pool:
        audit = queencount.audit(tmp_path / "q.ckpt", all=True, executor=pool)
    assert audit.passed and audit.share == 1
