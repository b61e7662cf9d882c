"""The size of tasks and their number, on a cluster that exists only as arithmetic."""

from itertools import count

from queencount._pace import Pace, Timing

SECONDS_PER_BLOCK = 0.1


def blocks_of_a_task(pace, blocks_left):
    return next(blocks for blocks in count(1) if pace.fills_a_task(blocks, blocks, blocks_left))


def settle(pace, cores):
    for _ in range(200):
        blocks = blocks_of_a_task(pace, 10**12)
        seconds = blocks * SECONDS_PER_BLOCK
        turnaround = seconds * max(pace.in_flight / cores, 1)
        pace.learn(Timing(blocks, blocks, seconds, turnaround, pace.in_flight))


def test_the_tasks_in_flight_follow_a_cluster_that_grows_and_shrinks():
    pace = Pace(threads=1)
    for cores in [2, 2000, 50, 1]:
        settle(pace, cores)
        assert cores < pace.in_flight <= 3 * cores + 2


def test_tasks_grow_to_twenty_seconds_and_shrink_towards_the_end():
    pace = Pace(threads=1)
    assert blocks_of_a_task(pace, 10**12) == 1
    settle(pace, cores=2)
    sizes = [blocks_of_a_task(pace, left) for left in [10**12, 600, 10]]
    assert [round(blocks * SECONDS_PER_BLOCK) for blocks in sizes] == [20, 5, 0]


def test_a_task_has_a_block_for_each_of_its_threads():
    assert blocks_of_a_task(Pace(threads=64), 10**12) == 64
