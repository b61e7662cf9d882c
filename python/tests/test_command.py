"""The command that the wheel installs."""

import signal
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

import queencount

COMMAND = Path(sysconfig.get_path("scripts")) / "queencount"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], **PIPES)


def test_it_has_the_version_of_the_module():
    assert run("--version").stdout.split() == ["queencount", queencount.__version__]


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [("8", 0, "92\n"), ("first 3", 1, ""), ("33", 2, ""), ("27 --time-limit 0.1", 3, "")],
)
def test_exit_statuses(arguments, status, output):
    ended = run(*arguments.split())
    assert (ended.returncode, ended.stdout) == (status, output)


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen([COMMAND, "list", "20"], **PIPES) as process:
        assert len(process.stdout.readline().split()) == 20
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_saved_count_with_status_3(number, tmp_path):
    checkpoint = tmp_path / "q.ckpt"
    with subprocess.Popen([COMMAND, "27", "--checkpoint", checkpoint], **PIPES) as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert "stopped by a signal" in process.stderr.read()
        assert process.wait() == 3


def test_it_shares_checkpoints_with_the_module(tmp_path):
    checkpoint = tmp_path / "q.ckpt"
    assert run("12", "--shard", "0/2", "--checkpoint", checkpoint).returncode == 0
    assert queencount.count(12, checkpoint=checkpoint) == 14200
    assert run("merge", checkpoint).stdout == "14200\n"
