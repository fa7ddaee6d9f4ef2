#!/usr/bin/env python3
"""Time `puzzle` beside general solvers that one might pick instead, whole process, one thread.

They are on PyPI: `pip install clingo up-fast-downward`.
"""

import argparse
import importlib.util
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import harness
from workloads import HERE

PUZZLES = HERE.parent / "puzzles"
CAP = 300.0
Cell = tuple[int, int]
Cells = frozenset[Cell]
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Contest(NamedTuple):
    name: str
    product: list[str]
    tool: str
    command: list[str]
    answer: Callable[[str], int]  # From the tool's output.


def clingo(folder: Path, name: str, program: str) -> list[str]:
    path = folder / f"{name}.lp"
    path.write_text(program)
    return [sys.executable, "-m", "clingo", str(path), "--models=0", "--quiet"]


def number_after(label: str) -> Callable[[str], int]:
    return lambda output: int(re.findall(label + r"\s*:\s*(\d+)", output)[0])


def queens(folder: Path, n: int) -> Contest:
    program = f"""
        {{ q(R, 1..{n}) }} = 1 :- R = 1..{n}.
        {{ q(1..{n}, C) }} = 1 :- C = 1..{n}.
        :- 2 {{ q(R, D - R) }}, D = 2..{2 * n}.
        :- 2 {{ q(R, D + R) }}, D = {-n}..{n}."""
    command = clingo(folder, "queens", program)
    product = ["queens", "--set", f"n={n}"]
    return Contest(f"{n} queens, counted", product, "clingo", command, number_after("Models"))


def moved(cells: Iterable[Cell], by: Cell) -> Cells:
    return frozenset((r + by[0], c + by[1]) for r, c in cells)


def placements(cells: Iterable[Cell], room: Cells) -> set[Cells]:
    first = min(cells := list(cells))
    laid = (moved(cells, (r - first[0], c - first[1])) for r, c in room)
    return {place for place in laid if place <= room}


def pentominoes(folder: Path) -> Contest:
    """X is held to one quadrant, which leaves each tiling once up to symmetry."""
    box = frozenset((r, c) for r in range(6) for c in range(10))
    shapes = re.findall(r'piece (\w) +shape "(.*?)"', (PUZZLES / "pentominoes.puzzle").read_text())
    facts = []
    for letter, drawing in shapes:
        rows = enumerate(drawing.split("/"))
        cells = [(r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#"]
        places: set[Cells] = set()
        for turn in range(8):
            cells = [(c, r) if turn % 2 else (r, -c) for r, c in cells]
            places |= placements(cells, box)
        kept = [p for p in places if letter != "X" or (min(p)[0] < 2 and min(p)[1] < 5)]
        for index, place in enumerate(sorted(kept, key=sorted)):
            items = [f'"{letter}"', *(f"({r},{c})" for r, c in place)]
            facts += [f'covers(p("{letter}",{index}),{item}).' for item in items]
    program = "\n".join(facts) + "\n{ lay(P) : covers(P, I) } = 1 :- covers(_, I)."
    command = clingo(folder, "pentominoes", program)
    name = "Pentominoes 6 by 10, counted"
    return Contest(name, ["pentominoes"], "clingo", command, number_after("Models"))


class Action(NamedTuple):
    needs: list[str]
    deletes: list[str]
    adds: list[str]


def downward(folder: Path, name: str, actions: list[Action], start: list[str]) -> list[str]:
    """A* without a heuristic, on a grounded task whose goal is the fact `done`."""

    def facts(names: Iterable[str], form: str = "({})") -> str:
        return " ".join(form.format(fact) for fact in names)

    every = sorted({fact for action in actions for part in action for fact in part} | set(start))
    written = [
        f"(:action a{index} :parameters () :precondition (and {facts(needs)})"
        f" :effect (and {facts(deletes, '(not ({}))')} {facts(adds)}))"
        for index, (needs, deletes, adds) in enumerate(actions)
    ]
    domain, problem = folder / f"{name}-domain.pddl", folder / f"{name}.pddl"
    domain.write_text(f"(define (domain d) (:predicates {facts(every)})\n{' '.join(written)})")
    problem.write_text(f"(define (problem p) (:domain d) (:init {facts(start)}) (:goal (done)))")
    package = importlib.util.find_spec("up_fast_downward")
    if package is None or package.origin is None:
        sys.exit("Fast Downward is missing: pip install up-fast-downward")
    driver = Path(package.origin).parent / "downward" / "fast-downward.py"
    options = ["--translate-options", "--invariant-generation-max-candidates", "0"]
    options += ["--search-options", "--search", "astar(blind())"]
    return [sys.executable, str(driver), str(domain), str(problem), *options]


def fact(kind: str, cells: Iterable[Cell]) -> str:
    return kind + "".join(f"-{r}-{c}" for r, c in sorted(cells))


def robot(folder: Path, baseline: str, size: int) -> Contest:
    make = [baseline, "make", "robot", "1", str(size), "1", "25", "scatter"]
    board = folder / "board.txt"
    board.write_text(subprocess.run(make, capture_output=True, text=True, check=True).stdout)
    rows = enumerate(board.read_text().split())
    room = frozenset((r, c) for r, row in rows for c, glyph in enumerate(row) if glyph == "0")
    actions = []
    for here in placements([(0, 0), (0, 1)], room) | placements([(0, 0), (1, 0)], room):
        onward = {there for step in STEPS if (there := moved(here, step)) <= room}
        for step in STEPS:
            if (beside := moved(here, step)) <= room and not beside & here:
                onward |= {moved([end], step) | {end} for end in here}
        for there in onward:
            done = ["done"] if (size - 1, size - 1) in there else []
            at = [fact("at", here)]
            actions.append(Action(at, at, [fact("at", there), *done]))
    command = downward(folder, "robot", actions, [fact("at", [(0, 0), (0, 1)])])
    name, product = f"Robot, one {size} by {size} board", ["robot", "--grid", str(board)]
    return Contest(name, product, "Fast Downward", command, number_after("Plan cost"))


def klotski(folder: Path) -> Contest:
    """In single steps, since a planner has no `wander`."""
    rules = folder / "klotski.puzzle"
    rules.write_text((PUZZLES / "klotski.puzzle").read_text().replace("wander", "step"))
    rows = rules.read_text().split('"""')[1].split()
    glyphs = {(r, c): glyph for r, row in enumerate(rows) for c, glyph in enumerate(row)}
    room = frozenset(glyphs)
    blocks = [[at for at in room if glyphs[at] == g] for g in set(glyphs.values()) - {"."}]

    def free(cells: Iterable[Cell]) -> list[str]:
        return [fact("free", [cell]) for cell in cells]

    actions = []
    for here in sorted(set().union(*(placements(block, room) for block in blocks)), key=sorted):
        for there in (there for step in STEPS if (there := moved(here, step)) <= room):
            taken = [fact("block", here), *free(there - here)]
            done = ["done"] if len(there) == 4 and {(4, 1), (4, 2)} <= there else []
            actions.append(Action(taken, taken, [fact("block", there), *free(here - there), *done]))
    start = [fact("block", block) for block in blocks]
    start += free(at for at in room if glyphs[at] == ".")
    command = downward(folder, "klotski", actions, start)
    name = "Klotski, in single steps"
    return Contest(name, [str(rules)], "Fast Downward", command, number_after("Plan cost"))


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    """The median of a few runs, or one run if it is long, and the output."""
    times: list[float] = []
    while len(times) < harness.RUNS and sum(times) < 10:
        start = time.perf_counter()
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=CAP)
        times.append(time.perf_counter() - start)
    return statistics.median(times), run.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzle", type=Path, help="the binary; by default a release build")
    puzzle = str((parser.parse_args().puzzle or harness.build(HERE.parent, "puzzle")).resolve())
    baseline = str(harness.build(HERE / "baselines", "baseline"))
    differ = False
    with tempfile.TemporaryDirectory(prefix="tools-") as name:
        at = Path(name)
        for contest in [queens(at, 11), robot(at, baseline, 100), klotski(at), pentominoes(at)]:
            ours, answer = timed([puzzle, "run", *contest.product, "-q", "--threads", "1"], at)
            try:
                seconds, output = timed(contest.command, at)
                differ |= contest.answer(output) != int(answer)
                theirs = f"{seconds:.2f} s, answer {contest.answer(output)}"
            except subprocess.TimeoutExpired:
                theirs = f"over {CAP:.0f} s"
            line = f"{contest.name}: puzzle {ours:.4f} s, answer {int(answer)}"
            print(f"{line}; {contest.tool} {theirs}", flush=True)
    return int(differ)


if __name__ == "__main__":
    sys.exit(main())
