"""A model of each genre, for clingo or for CP-SAT.

A model may know what the rules do not say, such as the sets of digits that make a sum.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from grids import (
    DOWN,
    ORTHOGONAL,
    RIGHT,
    Board,
    Cell,
    near,
    ray,
    regions,
    step,
    windows,
    within,
)
from ortools.sat.python import cp_model
from solvers import Clingo, CpSat, Problem

# The links `track` form closed loops through the cells `visited`. One loop, if those are connected.
LOOPS = """
    { track(P, Q) } :- near(P, Q), P < Q.
    joined(P, Q; Q, P) :- track(P, Q).
    visited(P) :- joined(P, _).
    :- visited(P), not 2 { joined(P, Q) } 2.
    :- not visited(_).
    #show track/2.
"""

Digits = dict[Cell, dict[int, cp_model.IntVar]]


def scattered_shade(board: Board, rules: str) -> Clingo:
    """Shaded cells do not touch, and the others are connected."""
    program = Clingo(f"""
        {{ shade(P) }} :- cell(P).
        white(P) :- cell(P), not shade(P).
        :- shade(P), shade(Q), near(P, Q), P < Q.
        #show shade/1.
        {rules}
    """)
    program.graph(board.cells)
    program.connect("white", "near", [(0, 0), *near((0, 0), board.cells)])
    return program


def add_digits(sat: CpSat, cells: Iterable[Cell], top: int, units: Iterable[list[Cell]]) -> Digits:
    """Each cell holds a digit from 1 to `top`, and each unit holds every digit once."""
    digits = {cell: {d: sat.unknown("digit", cell, d) for d in range(1, top + 1)} for cell in cells}
    for choices in digits.values():
        sat.model.add_exactly_one(choices.values())
    for unit, d in itertools.product(units, range(1, top + 1)):
        sat.model.add_exactly_one(digits[cell][d] for cell in unit)
    return digits


def add_sum(sat: CpSat, digits: Digits, cells: Sequence[Cell], total: int) -> None:
    """The cells hold one of the sets of different digits that have this total."""
    values = digits[cells[0]].keys()
    options = (o for o in itertools.combinations(values, len(cells)) if sum(o) == total)
    picked = {option: sat.model.new_bool_var("") for option in options}
    sat.model.add_exactly_one(picked.values())
    for d in values:
        without = [pick for option, pick in picked.items() if d not in option]
        sat.model.add_exactly_one(without + [digits[cell][d] for cell in cells])


def nonogram(board: Board) -> Problem:
    # from(L, I, X): run I of line L starts at place X or later.
    program = Clingo("""
        { ink(P) } :- at(_, _, P).
        from(L, I, A - N + 1..A) :- run(L, I, N, A, _).
        { from(L, I, A + 1..B) } :- run(L, I, _, A, B).
        :- from(L, I, X), run(L, I, _, A, _), X > A, not from(L, I, X - 1).
        :- from(L, I, X), run(L, I, N, A, _), X > A, run(L, I + 1, _, _, _),
           not from(L, I + 1, X + N + 1).
        covered(L, X + N - 1) :- run(L, I, N, _, _), from(L, I, X), not from(L, I, X + N).
        :- at(L, X, P), ink(P), not covered(L, X).
        :- at(L, X, P), covered(L, X), not ink(P).
        :- run(_, _, _, A, B), A > B.
        #show ink/1.
    """)
    clues = board.data["row_runs"] + board.data["column_runs"]
    for n, (line, runs) in enumerate(zip(board.lines, clues, strict=True)):
        program.facts("at", ((n, x, cell) for x, cell in enumerate(line)))
        slack = len(line) - (sum(runs) + len(runs) - 1)
        for i, length in enumerate(runs):
            earliest = sum(runs[:i]) + i
            program.facts("run", [(n, i, length, earliest, earliest + slack)])
    return program


def slitherlink(board: Board) -> Problem:
    # One loop is the outline of a connected inside, whose outside is connected beyond the rim.
    program = Clingo("""
        { inside(P) } :- cell(P).
        :- not inside(_).
        :- clue(P, N), not inside(P), not N { inside(Q) : near(P, Q) } N.
        :- clue(P, N), inside(P), not 4 - N { inside(Q) : near(P, Q) } 4 - N.
        :- square(A, B, C, D), inside(A), inside(D), not inside(B), not inside(C).
        :- square(A, B, C, D), inside(B), inside(C), not inside(A), not inside(D).
        outside(P) :- rim(P), not inside(P).
        outside(Q) :- outside(P), near(P, Q), not inside(Q).
        :- cell(P), not inside(P), not outside(P).
        #show inside/1.
    """)
    program.graph(board.cells)
    program.facts("clue", board.numbers.items())
    program.facts("square", board.squares())
    program.facts("rim", ((cell,) for cell in board.cells if len(near(cell, board.cells)) < 4))
    beside_loop = ([cell, *near(cell, board.cells)] for cell, n in board.numbers.items() if n)
    program.connect("inside", "near", next(beside_loop, board.cells))
    return program


def masyu(board: Board) -> Problem:
    # axis(A, B, P, C, D): five cells in a line, with the pearl P in the middle.
    rules = """
        :- pearl(P, _), not visited(P).
        :- pearl(P, "w"), axis(_, B, P, C, _), joined(P, C), not joined(P, B).
        :- pearl(P, "w"), axis(A, B, P, C, D), joined(P, C), joined(A, B), joined(C, D).
        :- pearl(P, "b"), axis(_, B, P, C, _), joined(P, C), joined(P, B).
        :- pearl(P, "b"), axis(_, _, P, C, D), joined(P, C), not joined(C, D).
    """
    program = Clingo(LOOPS + rules)
    program.graph(board.cells)
    program.facts("pearl", board.glyphs.items())
    for cell, d in itertools.product(board.glyphs, ORTHOGONAL):
        program.facts("axis", [tuple(step(cell, d, n) for n in range(-2, 3))])
    program.connect("visited", "joined", list(board.glyphs)[:1] or board.cells)
    return program


def yajilin(board: Board) -> Problem:
    rules = """
        shade(P) :- cell(P), not visited(P).
        :- shade(P), shade(Q), near(P, Q), P < Q.
        :- clue(K, N), not N { shade(P) : sees(K, P) } N.
    """
    program = Clingo(LOOPS + rules)
    program.graph(board.blanks)
    program.facts("clue", board.numbers.items())
    directions = dict(zip("^>v<", ORTHOGONAL, strict=True))
    for clue, arrow in board.layer("arrow").items():
        program.facts("sees", ((clue, cell) for cell in ray(clue, directions[arrow], board.cells)))
    pairs = ([cell, other] for cell in board.blanks for other in near(cell, board.blanks))
    program.connect("visited", "joined", next(pairs, []))
    return program


def nurikabe(board: Board) -> Problem:
    program = Clingo("""
        { sea(P) } :- cell(P), not clue(P, _).
        owns(K, K) :- clue(K, _).
        owns(K, Q) :- owns(K, P), near(P, Q), may_own(K, Q), not sea(Q).
        :- owns(K, P), near(P, Q), not sea(Q), not owns(K, Q).
        :- cell(P), not 1 { sea(P); owns(K, P) } 1.
        :- clue(K, N), not N { owns(K, P) } N.
        :- square(A, B, C, D), sea(A), sea(B), sea(C), sea(D).
        #show sea/1.
    """)
    program.graph(board.cells)
    program.facts("clue", board.numbers.items())
    program.facts("square", board.squares())
    for clue, size in board.numbers.items():
        apart = {cell for cell in board.blanks if set(near(cell, board.numbers)) <= {clue}}
        program.facts("may_own", ((clue, cell) for cell in within(size - 1, clue, apart)))
    between_clues = [cell for cell in board.blanks if len(near(cell, board.numbers)) > 1]
    program.connect("sea", "near", between_clues[:1] or board.blanks)
    return program


def spans_of_three_rooms(board: Board, room: Mapping[Cell, str]) -> Iterator[list[Cell]]:
    """From each cell that is the last of its room in a line, as far as the third room."""
    for line in board.lines:
        for first in range(len(line) - 2):
            if room[line[first]] != room[line[first + 1]]:
                spans = (line[first:end] for end in range(first + 3, len(line) + 1))
                yield from itertools.islice((s for s in spans if len({*map(room.get, s)}) > 2), 1)


def heyawake(board: Board) -> Problem:
    rules = """
        :- room(R, P), clue(P, N), not N { shade(Q) : room(R, Q) } N.
        :- span(S), white(P) : span(S, P).
    """
    program = scattered_shade(board, rules)
    room = board.layer("room")
    program.facts("clue", board.numbers.items())
    program.members("room", regions(room))
    program.members("span", spans_of_three_rooms(board, room))
    return program


def hitori(board: Board) -> Problem:
    program = scattered_shade(board, ":- alike(S), 2 { white(P) : alike(S, P) }.")
    by_line = (regions({cell: board.glyphs[cell] for cell in line}) for line in board.lines)
    program.members("alike", (cells for line in by_line for cells in line if len(cells) > 1))
    return program


def akari(board: Board) -> Problem:
    sat = CpSat()
    bulb = {cell: sat.unknown("bulb", cell) for cell in board.blanks}
    for clue, n in board.numbers.items():
        sat.model.add(sum(bulb[cell] for cell in near(clue, bulb)) == n)
    lighting: dict[Cell, list[cp_model.IntVar]] = {cell: [] for cell in bulb}
    for first, direction in itertools.product(bulb, (RIGHT, DOWN)):
        if step(first, direction, -1) not in bulb:
            stretch, lit = [first, *ray(first, direction, bulb)], sat.model.new_bool_var("")
            sat.model.add_exactly_one(~lit, *(bulb[cell] for cell in stretch))
            for cell in stretch:
                lighting[cell].append(lit)
    for stretches in lighting.values():
        sat.model.add_bool_or(stretches)
    return sat


def hashi(board: Board) -> Problem:
    # bridge(P, Q, N): at least N bridges join these islands.
    program = Clingo("""
        { bridge(P, Q, 1) } :- faces(P, Q).
        { bridge(P, Q, 2) } :- bridge(P, Q, 1).
        :- cross(P, Q, R, S), bridge(P, Q, 1), bridge(R, S, 1).
        :- clue(P, N), not N { bridge(P, Q, K); bridge(Q, P, K) } N.
        island(P) :- clue(P, _).
        joined(P, Q; Q, P) :- bridge(P, Q, 1).
        :- not joined(_, _).
        #show bridge/3.
    """)
    over: dict[Cell, list[Cell]] = defaultdict(list)  # The ends of the bridges that may pass.
    for island, d in itertools.product(board.numbers, (RIGHT, DOWN)):
        water = ray(island, d, board.blanks)
        if (other := step(island, d, len(water) + 1)) in board.numbers:
            program.facts("faces", [(island, other)])
            for cell in water:
                over[cell] += [island, other]
    program.facts("cross", (tuple(ends) for ends in over.values() if len(ends) == 4))
    program.facts("clue", board.numbers.items())
    program.connect("island", "joined", list(board.numbers)[:1])
    return program


def numberlink(board: Board) -> Problem:
    program = Clingo("""
        { path(P, Q) } :- near(P, Q), P < Q.
        joined(P, Q; Q, P) :- path(P, Q).
        :- clue(P, _), not 1 { joined(P, Q) } 1.
        :- blank(P), 3 { joined(P, Q) }.
        :- blank(P), joined(P, Q), not joined(P, R) : near(P, R), R != Q.
        label(P, N) :- clue(P, N).
        { label(P, N) : clue(_, N) } 1 :- blank(P).
        :- joined(P, Q), label(P, N), not label(Q, N).
        :- blank(P), label(P, _), not joined(P, _).
        :- joined(P, _), not label(P, _).
        reached(P) :- clue(P, _).
        reached(Q) :- reached(P), joined(P, Q).
        :- joined(P, _), not reached(P).
        #show path/2.
    """)
    program.graph(board.cells)
    program.facts("blank", zip(board.blanks))
    program.facts("clue", board.numbers.items())
    return program


def fillomino(board: Board) -> Problem:
    # holds(K, P): P is in the block of K, which is a clue, or the first cell of a block with none.
    largest = board.data["largest"]
    program = Clingo(f"""
        size(P, N) :- clue(P, N).
        :- clue(_, N), N > {largest}.
        1 {{ size(P, 1..{largest}) }} 1 :- blank(P).
        holds(K, K) :- clue(K, _).
        holds(K, Q) :- holds(K, P), clue(K, N), near(P, Q), may_hold(K, Q), size(Q, N).
        :- holds(K, P), clue(K, N), near(P, Q), size(Q, N), not may_hold(K, Q).
        :- clue(K, N), not N {{ holds(K, P) }} N.

        alike(P, Q; Q, P) :- near(P, Q), P < Q, size(P, N), size(Q, N).
        {{ holds(K, K) }} :- blank(K).
        holds(K, Q) :- holds(K, P), blank(K), alike(P, Q), may_hold(K, Q).
        :- holds(K, P), blank(K), alike(P, Q), not may_hold(K, Q).
        :- holds(K, K), blank(K), size(K, N), not N {{ holds(K, P) }} N.
        :- cell(P), not holds(_, P).
        #show size/2.
    """)
    program.graph(board.cells)
    program.facts("blank", zip(board.blanks))
    program.facts("clue", board.numbers.items())
    for root in board.cells:
        size = board.numbers.get(root, largest)
        if root in board.numbers:
            open_cells = {cell for cell in board.cells if board.numbers.get(cell, size) == size}
        else:
            open_cells = {cell for cell in board.blanks if cell > root}
        program.facts("may_hold", ((root, cell) for cell in within(size - 1, root, open_cells)))
    return program


def rectangles(board: Board, clue: Cell) -> Iterator[list[Cell]]:
    """Those of the clue's area that hold it and no other."""
    area = board.numbers[clue]
    for height, width in ((h, area // h) for h in range(1, area + 1) if area % h == 0):
        offsets = list(itertools.product(range(height), range(width)))
        for corner in (step(clue, offset, -1) for offset in offsets):
            cells = [step(corner, offset) for offset in offsets]
            if all(cell == clue or cell in board.blanks for cell in cells):
                yield cells


def shikaku(board: Board) -> Problem:
    sat = CpSat()
    covering: dict[Cell, list[cp_model.IntVar]] = {cell: [] for cell in board.cells}
    for cells in (cells for clue in board.numbers for cells in rectangles(board, clue)):
        room = sat.unknown("room", cells[0], cells[-1])
        for cell in cells:
            covering[cell].append(room)
    for rooms in covering.values():
        sat.model.add_exactly_one(rooms)
    return sat


def kakuro(board: Board) -> Problem:
    sat = CpSat()
    digits = add_digits(sat, board.blanks, 9, [])
    for name, direction in ("across", RIGHT), ("downward", DOWN):
        for clue, total in board.numbers_of(name).items():
            add_sum(sat, digits, ray(clue, direction, board.blanks), total)
    return sat


def killer(board: Board) -> Problem:
    sat = CpSat()
    height, width = board.data["box_height"], board.data["box_width"]
    boxes = regions({(r, c): f"{r // height} {c // width}" for r, c in board.cells})
    digits = add_digits(sat, board.cells, board.width, board.lines + boxes)
    for cage in regions(board.layer("cage")):
        add_sum(sat, digits, cage, sum(board.numbers.get(cell, 0) for cell in cage))
    return sat


def skyscrapers(board: Board) -> Problem:
    # tall(K, I, D): among the first I towers before the clue K, one is at least D high.
    program = Clingo(f"""
        value(1..{board.width - 2}).
        1 {{ digit(P, D) : value(D) }} 1 :- cell(P).
        :- given(P, D), not digit(P, D).
        :- street(S), value(D), not 1 {{ digit(P, D) : street(S, P) }} 1.
        at_least(P, D) :- digit(P, D).
        at_least(P, D - 1) :- at_least(P, D), D > 1.
        tall(K, I + 1, D) :- view(K, I, P), at_least(P, D).
        tall(K, I + 1, D) :- view(K, I, _), tall(K, I, D).
        seen(K, I) :- view(K, I, P), digit(P, D), not tall(K, I, D).
        :- clue(K, N), not N {{ seen(K, I) }} N.
        #show digit/2.
    """)
    city = dict.fromkeys(cell for row in board.rows[1:-1] for cell in row[1:-1])
    program.facts("cell", zip(city))
    program.members("street", (line[1:-1] for line in board.lines if line[1] in city))
    for cell, n in board.numbers.items():
        program.facts("given" if cell in city else "clue", [(cell, n)])
        if cell not in city:
            view = (tower for d in ORTHOGONAL for tower in ray(cell, d, city))
            program.facts("view", ((cell, i, tower) for i, tower in enumerate(view)))
    return program


def binairo(board: Board) -> Problem:
    sat = CpSat()
    model, bit = sat.model, {cell: sat.unknown("bit", cell) for cell in board.cells}
    for cell, given in board.numbers.items():
        model.add(bit[cell] == given)
    for line in board.lines:
        model.add(2 * sum(bit[cell] for cell in line) == len(line))
        for triple in windows(line, 3):
            model.add_bool_or(bit[cell] for cell in triple)
            model.add_bool_or(~bit[cell] for cell in triple)
    for parallel in (board.rows, board.columns) if board.data["lines_differ"] else ():
        for first, second in itertools.combinations(parallel, 2):
            # Two balanced lines differ just if the first has a 1 where the second has a 0.
            witnesses = [model.new_bool_var("") for _ in first]
            model.add_bool_or(witnesses)
            for witness, p, q in zip(witnesses, first, second, strict=True):
                model.add_bool_and(bit[p], ~bit[q]).only_enforce_if(witness)
    return sat


def touching(board: Board) -> list[tuple[Cell, Cell]]:
    """Each pair of cells that share a side or a corner."""
    pairs = ((p, step(p, d)) for p in board.cells for d in [RIGHT, DOWN, (1, 1), (1, -1)])
    return [(p, q) for p, q in pairs if q in board.cells]


def tents(board: Board) -> Problem:
    program = Clingo("""
        1 { rope(T, P) : beside(T, P) } 1 :- tree(T).
        tent(P) :- rope(_, P).
        :- tent(P), 2 { rope(T, P) }.
        :- touch(P, Q), tent(P), tent(Q).
        :- total(I, N), not N { tent(P) : line(I, P) } N.
        #show tent/1.
        #project tent/1.
    """)
    program.options.append("--project")
    program.facts("tree", zip(board.glyphs))
    program.facts("beside", ((t, p) for t in board.glyphs for p in near(t, board.blanks)))
    program.facts("touch", touching(board))
    program.members("line", board.lines)
    program.facts("total", enumerate(board.data["row_totals"] + board.data["column_totals"]))
    return program


def kurodoko(board: Board) -> Problem:
    program = scattered_shade(
        board,
        """
        :- clue(C, _), shade(C).
        sees(C, C) :- clue(C, _).
        sees(C, Q) :- sees(C, P), behind(C, P, Q), not shade(Q).
        :- clue(C, N), not N { sees(C, P) } N.
        """,
    )
    program.facts("clue", board.numbers.items())
    for (clue, seen), d in itertools.product(board.numbers.items(), ORTHOGONAL):
        sight = [clue, *ray(clue, d, board.cells)[:seen]]
        program.facts("behind", ((clue, p, q) for p, q in itertools.pairwise(sight)))
    return program


def norinori(board: Board) -> Problem:
    program = Clingo("""
        2 { shade(P) : room(I, P) } 2 :- room(I).
        :- shade(P), not 1 { shade(Q) : near(P, Q) } 1.
        #show shade/1.
    """)
    program.graph(board.cells)
    program.members("room", regions(board.layer("room")))
    return program


def suguru(board: Board) -> Problem:
    program = Clingo("""
        1 { digit(P, 1..N) } 1 :- cage(I, P), size(I, N).
        :- size(I, N), D = 1..N, not 1 { digit(P, D) : cage(I, P) } 1.
        :- touch(P, Q), digit(P, D), digit(Q, D).
        :- given(P, D), not digit(P, D).
        #show digit/2.
    """)
    cages = regions(board.layer("cage"))
    program.members("cage", cages)
    program.facts("size", enumerate(map(len, cages)))
    program.facts("touch", touching(board))
    program.facts("given", board.numbers.items())
    return program


MODELS: dict[str, Callable[[Board], Problem]] = {
    "nonogram": nonogram,
    "slitherlink": slitherlink,
    "masyu": masyu,
    "yajilin": yajilin,
    "nurikabe": nurikabe,
    "heyawake": heyawake,
    "hitori": hitori,
    "akari": akari,
    "hashi": hashi,
    "numberlink": numberlink,
    "fillomino": fillomino,
    "shikaku": shikaku,
    "kakuro": kakuro,
    "killer": killer,
    "skyscrapers": skyscrapers,
    "binairo": binairo,
    "tents": tents,
    "kurodoko": kurodoko,
    "norinori": norinori,
    "suguru": suguru,
}
