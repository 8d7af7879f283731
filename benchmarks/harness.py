"""Timing whole processes side by side."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from lcwh.text import text_table

BASELINES = Path(__file__).parent / "baselines"


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float


def lcwh(database, *arguments):
    return [str(Path(sys.executable).with_name("lcwh")), "--db", str(database), *map(str, arguments)]


def python(*arguments):
    return [sys.executable, *map(str, arguments)]


# A child starts with its parent's peak memory, so a small process launches and measures it.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, flush=True)
os._exit(bool(status))
"""


def run(command):
    result = subprocess.run(python("-c", LAUNCHER, *command), capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stderr}")
    return Timing(*map(float, result.stdout.split()))


def peak_with_helpers(command):
    """In MB, of the whole process tree. Sampling takes time, so this run is not timed."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.02)
    return peak / 2**20


def race(*commands, rounds=5, before=lambda: None):
    """Each command's median. They take turns, so that a slow spell of the machine hits all alike."""
    timings = [[] for _ in commands]
    for _ in range(rounds):
        for command, taken in zip(commands, timings, strict=True):
            before()
            taken.append(run(command))
    return [Timing(statistics.median(t.seconds for t in taken), max(t.peak_mb for t in taken)) for taken in timings]


def versus(work, ours, baseline, target):
    return {
        "work": work,
        "lcwh": f"{ours.seconds:.3f} s",
        "peak": f"{ours.peak_mb:,.0f} MB",
        "baseline": f"{baseline.seconds:.3f} s",
        "ratio": f"{ours.seconds / baseline.seconds:.3f}",
        "at most": f"{target:.3g}",
        "met": "yes" if ours.seconds <= target * baseline.seconds else "no",
    }


def show(title, rows):
    print(f"\n{title}\n\n{text_table(rows)}", flush=True)
