"""A board of a `.jsonl` file, and the geometry that the models need."""

import itertools
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any

Cell = tuple[int, int]

UP, RIGHT, DOWN, LEFT = ORTHOGONAL = (-1, 0), (0, 1), (1, 0), (0, -1)


def step(cell: Cell, direction: Cell, times: int = 1) -> Cell:
    return cell[0] + times * direction[0], cell[1] + times * direction[1]


def near(cell: Cell, among: Container[Cell]) -> list[Cell]:
    return [other for d in ORTHOGONAL if (other := step(cell, d)) in among]


def ray(cell: Cell, direction: Cell, through: Container[Cell]) -> list[Cell]:
    cells = (step(cell, direction, n) for n in itertools.count(1))
    return list(itertools.takewhile(through.__contains__, cells))


def within(steps: int, start: Cell, through: Container[Cell]) -> list[Cell]:
    """`start`, and the cells that at most `steps` steps lead to."""
    found, front = {start}, {start}
    for _ in range(steps):
        front = {other for cell in front for other in near(cell, through)} - found
        found |= front
    return sorted(found)


def regions(glyphs: Mapping[Cell, str]) -> list[list[Cell]]:
    by_glyph = defaultdict(list)
    for cell, glyph in glyphs.items():
        by_glyph[glyph].append(cell)
    return list(by_glyph.values())


def windows(line: Sequence[Cell], length: int) -> list[tuple[Cell, ...]]:
    return [tuple(line[i : i + length]) for i in range(len(line) - length + 1)]


class Board:
    """An instance: its grid, and its layers and params in `data`."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        drawing = self.drawing("grid")
        self.height, self.width = len(drawing), len(drawing[0])
        self.rows = [[(r, c) for c in range(self.width)] for r in range(self.height)]
        self.columns = [list(column) for column in zip(*self.rows, strict=True)]
        self.lines = self.rows + self.columns
        self.cells = dict.fromkeys(cell for row in self.rows for cell in row).keys()
        self.glyphs = self.layer("grid")
        self.numbers = self.numbers_of("grid")
        self.blanks = dict.fromkeys(cell for cell in self.cells if cell not in self.glyphs).keys()

    def drawing(self, name: str) -> list[list[str]]:
        """It is given as text, in which any spaces part the cells, or as a list of rows."""
        given = self.data[name]
        if isinstance(given, str):
            return [row.split() if " " in given else list(row) for row in given.splitlines()]
        return [[str(glyph) for glyph in row] for row in given]

    def layer(self, name: str) -> dict[Cell, str]:
        """The glyphs other than `.`."""
        drawing = self.drawing(name)
        return {(r, c): drawing[r][c] for r, c in self.cells if drawing[r][c] != "."}

    def numbers_of(self, name: str) -> dict[Cell, int]:
        return {cell: int(glyph) for cell, glyph in self.layer(name).items() if glyph.isdigit()}

    def squares(self) -> list[tuple[Cell, ...]]:
        """Each block of 2 by 2, in reading order."""
        corners = itertools.product(range(self.height - 1), range(self.width - 1))
        return [((r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)) for r, c in corners]
