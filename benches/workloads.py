"""Read `workloads.toml`, write a workload's boards, and give the arguments of both sides."""

import re
import subprocess
import tomllib
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
GROUPS = ["classics", "games"]
WORDS = {"short": "ABBABAABBAABABBABAABABBAABBABAABBAABABBA", "long": "ABCACBBAC" * 20}
# Push-optimal A* does not finish these Microban levels, so neither side is given them.
TOO_HARD = {93, 144, 153}


class Workload(NamedTuple):
    name: str
    group: str
    puzzle: str  # The library puzzle and the solver.
    make: str  # The arguments of `baseline make`, or nothing.
    baseline: str
    product: str

    def needs(self, placeholder: str) -> bool:
        return f"{{{placeholder}}}" in self.product


def classic(name: str, table: dict[str, str]) -> Workload:
    make = f"{{seed}} {table['make']}" if "make" in table else ""
    sides = table.get("baseline", ""), table.get("product", "")
    return Workload(name, "classics", table.get("puzzle", name), make, *sides)


def game(name: str, table: dict[str, dict[str, int]]) -> Workload:
    def pairs(key: str, prefix: str = "") -> str:
        return "".join(f" {prefix}{option}={value}" for option, value in table.get(key, {}).items())

    make = "seed={seed}" + pairs("make") + pairs("params")
    sides = "{boards}" + pairs("params"), "--levels {boards}" + pairs("params", "--set ")
    return Workload(name, "games", name, make, *sides)


def load() -> list[Workload]:
    tables = tomllib.loads((HERE / "workloads.toml").read_text(encoding="utf-8"))
    classics = [classic(name, table) for name, table in tables["classics"].items()]
    return classics + [game(name, table) for name, table in tables["games"].items()]


def make_boards(baseline: str, arguments: list[str], boards: Path) -> None:
    """Boards that the same arguments made before are left as they are."""
    recipe, wanted = boards.with_suffix(".recipe"), " ".join(arguments)
    if boards.exists() and recipe.exists() and recipe.read_text() == wanted:
        return
    recipe.unlink(missing_ok=True)
    with boards.open("wb") as sink:
        subprocess.run([baseline, "make", *arguments], stdout=sink, check=True)
    recipe.write_text(wanted)


def prepare(
    work: Workload, baseline: str, seed: int, folder: Path, borrowed: dict[str, Path]
) -> tuple[list[str], list[str]]:
    """Write the workload's files; return the baseline's arguments, then those of `puzzle`."""
    boards, folded = folder / f"{work.name}.txt", folder / f"{work.name}.folded.txt"
    values = {**WORDS, **borrowed, "seed": seed, "boards": boards, "folded": folded}

    def fill(template: str) -> list[str]:
        return [word.format_map(values) for word in template.split()]

    if work.make:
        make_boards(baseline, [work.puzzle, *fill(work.make)], boards)
    if work.needs("folded"):  # `--lines` would fold the tiles to the example's 3 by 3.
        spaced = boards.read_text().replace("\n", "\n\n")
        folded.write_text(re.sub(r"((?:\d+ ){3}\d+) ", r"\1\n", spaced))
    if work.needs("microban"):
        levels = re.findall(r"(?m)(?:^ *#.*\n)+", borrowed["microban"].read_text() + "\n")
        boards.write_text("\n".join(x for n, x in enumerate(levels, 1) if n not in TOO_HARD))
        values["microban"] = boards
    rules = HERE.parent / "puzzles" / f"{work.puzzle}.puzzle"
    return [work.puzzle, *fill(work.baseline)], ["run", str(rules), *fill(work.product)]
