"""Shards, merges and audits."""

import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

import queencount
from queencount import audit, count, merge

# No published value gives away a wrong count of this board.
BOARD = queencount.Board(12, blocked=[(1, 2)])
TOTAL = count(BOARD, method="backtrack")


def forge(checkpoint, change):
    """Gives each record the subtotal `change(block, subtotal)`, with a good checksum."""
    header, *lines = checkpoint.read_text().splitlines()
    for place, line in enumerate(lines):
        if line[0].isdigit():
            block, subtotal, origin, _checksum = line.split()
            text = f"{block} {change(int(block), int(subtotal))} {origin}"
            checksum = zlib.crc32((header.rsplit(" ", 1)[0] + text).encode())
            lines[place] = f"{text} {checksum:08x}"
    checkpoint.write_text("\n".join([header, *lines, ""]))


@pytest.fixture
def halves(tmp_path):
    paths = [tmp_path / "0.ckpt", tmp_path / "1.ckpt"]
    assert [count(BOARD, shard=(i, 2), checkpoint=paths[i]) for i in range(2)] == [None, None]
    return paths


def test_merge_says_what_is_missing_and_then_gives_the_count(halves, tmp_path):
    half = merge(halves[0])
    assert not half and (half.outcome, half.count) == ("incomplete", None)
    assert (half.missing_shards, half.shards) == (((1, 2),), {"0/2": 0})
    assert 0 < half.missing < half.blocks and 0 < half.work_done < 1

    whole = merge(tmp_path.glob("*.ckpt"), output=tmp_path / "all")
    assert whole and (whole.count, whole.n, whole.blocked) == (TOTAL, 12, ((1, 2),))
    assert [run.version for run in whole.runs] == [queencount.__version__] * 2
    assert merge(str(tmp_path / "all")).count == TOTAL


@pytest.mark.parametrize("part", ["by_column", "by_square", "by_class"])
def test_merge_answers_the_question_of_the_files(part, tmp_path):
    function, paths = getattr(queencount, f"count_{part}"), [tmp_path / "a", tmp_path / "b"]
    for index, path in enumerate(paths):
        assert function(10, shard=(index, 2), checkpoint=path) is None
    merged = merge(paths, unique=True)
    assert (getattr(merged, part), merged.count, merged.unique) == (function(10), 724, 92)


def test_a_forged_total_is_no_count(tmp_path):
    count(10, checkpoint=tmp_path / "q")
    forge(tmp_path / "q", lambda block, subtotal: subtotal + 8 * (block == 0))
    merged = merge(tmp_path / "q")
    assert (merged.outcome, merged.count) == ("wrong", None)
    assert "is 732, but 724 is published" in merged.error


def test_columns_are_held_to_the_published_ones(tmp_path):
    """Two forged records keep the total, but move solutions from one column to another."""
    options = {"method": "backtrack", "checkpoint": tmp_path / "q"}
    queencount.count_by_column(12, **options)
    lines = [line.split() for line in (tmp_path / "q").read_text().splitlines()]
    first, *_, last = sorted(int(it[0]) for it in lines if it[0].isdigit() and int(it[1]) >= 2)
    forge(tmp_path / "q", lambda block, subtotal: subtotal + {first: 2, last: -2}.get(block, 0))
    with pytest.raises(RuntimeError, match="column . for n = 12 is .* is published"):
        queencount.count_by_column(12, **options)


def test_an_audit_passes_good_files_with_a_fresh_sample_each_time(halves):
    one, other = audit(halves, sample=5), audit(halves, sample=5)
    assert one and one.passed and (one.checked, one.recorded_count) == (5, TOTAL)
    assert one.seed != other.seed
    assert audit(halves, sample=5, seed=one.seed).checked_blocks == one.checked_blocks


@pytest.mark.parametrize("has_executor", [False, True])
def test_an_audit_finds_a_bad_run_and_repairs_the_count(halves, tmp_path, has_executor):
    forge(halves[1], lambda _block, subtotal: subtotal + 1)
    with ThreadPoolExecutor(2) as pool:
        executor = pool if has_executor else None
        found = audit(halves, sample=20, seed=1, repair=tmp_path / "good", executor=executor)
    assert not found and found.outcome == "failed"
    assert {(it.file, it.recorded - it.computed) for it in found.mismatches} == {
        (str(halves[1]), 1)
    }
    assert count(BOARD, checkpoint=tmp_path / "good") == TOTAL


def test_an_audit_resumes_from_its_own_checkpoint(halves, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        half = audit(halves, all=True, shard=(0, 2), checkpoint=tmp_path / "again", executor=pool)
    whole = audit(halves, all=True, checkpoint=tmp_path / "again")
    assert whole.share == 1 and 0 < whole.resumed == half.checked < whole.checked
    assert merge([*halves, tmp_path / "again"]).confirmations == whole.blocks


def test_a_cluster_settles_a_dispute_that_a_stopped_count_left(halves, tmp_path):
    whole = tmp_path / "whole"
    count(BOARD, checkpoint=whole)
    forge(halves[0], lambda _block, subtotal: subtotal + 1)
    disputed = merge([whole, halves[0]])
    assert disputed.outcome == "conflict"
    [(_, right), (_, wrong)] = disputed.conflicts[min(disputed.conflicts)]
    assert wrong == right + 1

    whole.write_text(whole.read_text() + halves[0].read_text())
    with ThreadPoolExecutor(1) as pool, pytest.warns(RuntimeWarning, match="the earlier run"):
        assert count(BOARD, checkpoint=whole, executor=pool) == TOTAL


def test_every_result_and_exception_pickles(halves, tmp_path):
    forge(halves[1], lambda _block, subtotal: subtotal + 1)
    queencount.count_by_square(6, checkpoint=tmp_path / "squares")
    verdict, found = queencount.check([1, 3, 0, 3]), audit(halves, all=True)
    results = [BOARD, queencount.first(BOARD), queencount.count_by_square(6)]
    results += [verdict, verdict.conflicts[0], queencount.estimate(8), merge(tmp_path / "squares")]
    results += [found, found.mismatches[0], found.runs[0]]
    classes = {value for value in vars(queencount).values() if isinstance(value, type)}
    assert set(map(type, results)) == classes
    for result in results:
        twin = pickle.loads(pickle.dumps(result))
        assert (type(twin), repr(twin), str(twin)) == (type(result), repr(result), str(result))

    count(8, checkpoint=tmp_path / "q")
    forge(tmp_path / "q", lambda _block, subtotal: subtotal + 8)
    for kind, checkpoint in [
        (TypeError, 1),
        (ValueError, halves[0]),
        (OSError, tmp_path / "no" / "q"),
        (RuntimeError, tmp_path / "q"),
    ]:
        with pytest.raises(kind) as raised:
            count(8, checkpoint=checkpoint)
        assert repr(pickle.loads(pickle.dumps(raised.value))) == repr(raised.value)
