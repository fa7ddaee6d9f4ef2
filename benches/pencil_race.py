#!/usr/bin/env python3
"""Time `puzzle` against clingo and CP-SAT on pencil puzzles, and check its answers.

It exits with 1 if a genre fails, takes more than 200 MB, or misses a minimum.
"""

import argparse
import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any, NamedTuple

import harness
from harness import LEAST_CAP, ROOT, TARGET, Run, bad_answers, bad_ending, measure, print_row

PEERS = ROOT / "benches" / "pencil"
CAP_FACTOR = 5.0  # The product is cut off after this many times the peer's seconds.
MOST_CREDIT = 30.0  # One huge win must not hide the other genres in the mean.
MOST_MEGABYTES = 200
ROW = "{:<15}{:>7}  {:<7}{:>9}{:>10}{:>10}{:>11}  {}"

Json = dict[str, Any]


class Peer(NamedTuple):
    solver: str
    seconds: float
    answers: list[str]


def peers_python() -> Path:
    """An interpreter that has the solvers, which are installed on the first run."""
    folder, wanted = TARGET / "peers", PEERS / "requirements.txt"
    python, installed = folder / "bin" / "python", folder / wanted.name
    if not installed.exists() or installed.read_text() != wanted.read_text():
        print(f"installing the solvers in {folder}", file=sys.stderr, flush=True)
        venv.create(folder, with_pip=True, symlinks=True)
        pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([python, *pip, "--requirement", wanted], check=True)
        installed.write_text(wanted.read_text())
    return python


def time_peer(python: Path, boards: Path, runs: int) -> Peer:
    # The threads that NumPy starts on import would spin, and count as the peer's CPU time.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [str(python), "-B", str(PEERS / "peer.py"), boards.stem, str(boards), str(runs)]
    return Peer(**json.loads(subprocess.check_output(command, env=env)))


def json_lines(path: Path) -> list[Json]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def essence(solution: Json) -> tuple[list[Any], list[Any]]:
    """The pieces and the marks, free of the order in which they were written."""
    pieces = [(piece["kind"], sorted(piece["cells"])) for piece in solution.get("start", [])]
    marks = [
        (name, sorted(at) if isinstance(at[0], list) else at, value)
        for name, entries in solution.get("marks", {}).items()
        for at, value in ((entry["at"], entry["value"]) for entry in entries)
    ]
    return sorted(pieces), sorted(marks)


def bad_json(output: Path, solutions: Path, answers: list[str]) -> str:
    """How the results differ from the peer's answers or the known solutions, or nothing."""
    known = {each["name"]: each for each in json_lines(solutions)} if solutions.exists() else {}
    try:
        for result, answer in zip(json_lines(output), answers, strict=True):
            name = result["level"]
            if result["count"] != answer:
                return f"WRONG: {name} gives {result['count']}, and the peer {answer}"
            if name in known and list(map(essence, result["solutions"])) != [essence(known[name])]:
                return f"WRONG: {name} has not the known solution"
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        return f"WRONG: --json is not in the documented form: {error!r}"
    return ""


def time_product(
    boards: Path, peer: Peer, scratch: Path, args: argparse.Namespace
) -> tuple[Run, str]:
    """Its best run, and what was wrong, if anything."""
    own = boards.with_suffix(".puzzle")
    rules = own if own.exists() else ROOT / "puzzles" / own.name
    command = [args.puzzle, "run", str(rules), "--levels", str(boards), "--threads", "1"]
    expected, actual, errors = (scratch / name for name in ["expected", "actual", "errors"])
    expected.write_text("".join(f"{answer}\n" for answer in peer.answers))
    cap = max(LEAST_CAP, CAP_FACTOR * peer.seconds)
    runs: list[Run] = []
    for _ in range(args.runs):
        runs.append(run := measure([*command, "--quiet"], actual, errors, cap))
        if problem := bad_answers(expected, actual, bad_ending(run, cap, errors)):
            return run, problem
    ending = bad_ending(measure([*command, "--json"], actual, errors, cap), cap, errors)
    problem = ending or bad_json(actual, boards.with_suffix(".solutions.jsonl"), peer.answers)
    return min(runs, key=lambda run: run.cpu_seconds), problem


def arguments() -> tuple[argparse.Namespace, list[Path]]:
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_options(parser)
    add = parser.add_argument
    add("--boards", type=Path, required=True, metavar="DIR", help="holds GENRE.jsonl")
    add("--only", nargs="+", metavar="GENRE")
    add("--peers-only", action="store_true", help="do not run `puzzle`")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if args.peers_only and (args.min_mean or args.min_each):
        parser.error("--peers-only does not go with --min-mean or --min-each")
    genres = sorted(file.stem for file in args.boards.glob("*.jsonl") if "." not in file.stem)
    if not genres:
        parser.error(f"{args.boards} holds no .jsonl files")
    if unknown := sorted(set(args.only or []) - set(genres)):
        parser.error(f"no genre {', '.join(unknown)}; there are {', '.join(genres)}")
    return args, [args.boards / f"{genre}.jsonl" for genre in args.only or genres]


def main(scratch: Path) -> int:
    args, chosen = arguments()
    if not args.peers_only:
        args.puzzle = args.puzzle or str(harness.build(ROOT, "puzzle"))
    python = peers_python()
    print_row(ROW, "genre", "boards", "peer", "peer s", "puzzle s", "speed-up", "puzzle MB")
    speedups: dict[str, float | None] = {}
    large = []
    for boards in chosen:
        genre, peer = boards.stem, time_peer(python, boards, args.runs)
        fields = [genre, str(len(peer.answers)), peer.solver, f"{peer.seconds:.3f}"]
        if not args.peers_only:
            run, problem = time_product(boards, peer, scratch, args)
            speedups[genre] = speedup = None if problem else peer.seconds / run.cpu_seconds
            shown = f"{speedup:.2f}x" if speedup else "-"
            fields += [f"{run.cpu_seconds:.3f}", shown, f"{run.megabytes:.0f}", problem]
            if run.megabytes > MOST_MEGABYTES:
                large.append(genre)
        print_row(ROW, *fields)
    return int(bool(speedups) and not harness.judge("pencil", speedups, large, MOST_CREDIT, args))


if __name__ == "__main__":
    harness.launch(main)
