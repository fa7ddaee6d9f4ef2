"""Solve the boards of one genre with its model, and print the answers and the time as JSON.

Usage: peer.py GENRE BOARDS.jsonl RUNS. It is a process of its own, so that the solvers' memory
does not count as the product's.
"""

import json
import sys
from pathlib import Path

from grids import Board
from models import MODELS

ANSWERS = ["0", "1", "2+"]
ENOUGH = 3.0  # After this many seconds it does not run again.


def main(genre: str, boards: str, runs: str) -> None:
    if genre not in MODELS:
        sys.exit(f"there is no model of {genre}")
    lines = filter(str.strip, Path(boards).read_text(encoding="utf-8").splitlines())
    problems = [MODELS[genre](Board(json.loads(line))) for line in lines]
    times: list[float] = []
    while len(times) < int(runs) and sum(times) < ENOUGH:
        outcomes = [problem.solve() for problem in problems]
        times.append(sum(outcome.seconds for outcome in outcomes))
    answers = [ANSWERS[len(outcome.solutions)] for outcome in outcomes]
    print(json.dumps({"solver": problems[0].solver, "seconds": min(times), "answers": answers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
