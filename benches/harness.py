"""What the races share: building, timing a process, and judging the speed-ups."""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "target"
RUNS = 3
LEAST_CAP = 10.0  # The product is never cut off before this many seconds.
FAILURE_CREDIT = 0.05


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    cpu_seconds: float


def build(crate: Path, name: str) -> Path:
    target = TARGET
    env = os.environ | {"CARGO_TARGET_DIR": str(target)}
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=crate, env=env, check=True)
    return target / "release" / name


def measure(command: list[str], output: Path, errors: Path, cap: float) -> Run:
    """Run the command into the two files, and kill it after `cap` seconds."""
    with output.open("wb") as out, errors.open("wb") as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
    timer = threading.Timer(cap, os.kill, (child.pid, signal.SIGKILL))
    timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    finally:
        timer.cancel()
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(
        seconds,
        usage.ru_maxrss * bytes_per_unit / 2**20,
        child.returncode,
        usage.ru_utime + usage.ru_stime,
    )


def bad_ending(run: Run, cap: float, errors: Path) -> str:
    """What was wrong with the way that a run of the product ended, or nothing."""
    if run.seconds >= cap:
        return "CUT OFF"
    if run.status == 2:
        with errors.open(errors="replace") as lines:
            return f"REFUSED: {next(filter(str.strip, lines), '').strip()[:80]}"
    if run.status == 3:
        return "CUT OFF by a limit of its own"
    # 1: some board has no solution.
    return "" if run.status in (0, 1) else f"CRASHED: exit status {run.status}"


def bad_answers(expected: Path, actual: Path, ending: str) -> str:
    """The first wrong answer, else the bad ending, if any, and how far the run came."""
    # Line by line, because a child's peak memory starts at that of this process.
    with expected.open() as right, actual.open(errors="replace") as given:
        for number, (want, got) in enumerate(zip_longest(right, given, fillvalue=""), 1):
            if ending and not got.endswith("\n"):
                return f"{ending}, after {number - 1} answers"
            if got != want and not (ending and got in ("?\n", "error\n")):
                return f"WRONG: board {number} gave {got.strip()!r}, not {want.strip()!r}"
    return ending


def print_row(layout: str, *fields: str) -> None:
    print(layout.format(*fields, *[""] * (layout.count("{") - len(fields))).rstrip(), flush=True)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--puzzle", help="the binary; by default a release build is made")
    add("--runs", type=int, default=RUNS, help="of each side")
    add("--min-mean", type=float, default=0, metavar="X", help="least geometric mean")
    add("--min-each", type=float, default=0, metavar="Y", help="least speed-up of a workload")


def judge(
    title: str,
    speedups: Mapping[str, float | None],
    large: list[str],
    most_credit: float,
    args: argparse.Namespace,
) -> bool:
    """Print the mean of the speed-ups, of which None is a failure, and say whether they pass."""
    credits = {name: speedup or FAILURE_CREDIT for name, speedup in speedups.items()}
    mean = statistics.geometric_mean(min(credit, most_credit) for credit in credits.values())
    worst = min(credits, key=credits.__getitem__)
    print(f"{title}: geometric mean {mean:.2f}x, worst {credits[worst]:.2f}x ({worst})")
    if failed := [name for name, speedup in speedups.items() if speedup is None]:
        print(f"  failed, and counted as {FAILURE_CREDIT}x:", ", ".join(failed))
    if large:
        print("  too much memory:", ", ".join(large))
    return not (failed or large or mean < args.min_mean or credits[worst] < args.min_each)


def launch(main: Callable[[Path], int]) -> None:
    """Run a race with a scratch folder, and exit."""
    try:
        with tempfile.TemporaryDirectory(prefix="race-") as folder:
            sys.exit(main(Path(folder)))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
