"""Stopping `measure --jobs 2` with real signals."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support import wait_for_fits

LONG_RUN = ["measure", "iris", "--learner", "NearestMean", "--repeats", 20_000, "--jobs", 2]


@contextmanager
def running(cli):
    """The command, from the moment that its first worker exists."""
    with psutil.Popen(
        cli.command(*LONG_RUN), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as process:
        try:
            deadline = time.monotonic() + 90
            while not any("LokyProcess" in " ".join(child.cmdline()) for child in process.children()):
                assert time.monotonic() < deadline
                time.sleep(0.002)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def output_at_the_end(process):
    """Every worker holds the pipe, so it ends only when they all have."""
    return process.communicate(timeout=30)[0]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("moment", [0, 0.4, "training"])
def test_ctrl_c_is_quiet(cli, send, moment):
    with running(cli) as process:
        if moment == "training":
            wait_for_fits(cli, 20)
        else:
            time.sleep(moment)
        send(process.pid, signal.SIGINT)
        lines = output_at_the_end(process).strip().splitlines()
        assert [line for line in lines if line and not line.startswith(("Training", "Interrupted"))] == []
        assert process.returncode == 130


def test_a_second_ctrl_c_does_not_break_the_clean_up(cli):
    with running(cli) as process:
        wait_for_fits(cli, 20)
        for _ in range(2):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.02)
        assert "Exception in thread" not in output_at_the_end(process)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("is_training", [False, True])
def test_workers_end_with_their_parent(cli, stop, is_training):
    with running(cli) as process:
        if is_training:
            wait_for_fits(cli, 20)
        process.send_signal(stop)
        output_at_the_end(process)
        assert process.returncode == -stop
