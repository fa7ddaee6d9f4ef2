"""clingo and CP-SAT, each on one thread. Only the solver's own work is timed."""

import json
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Protocol

import clingo
from grids import Cell, near
from ortools.sat.python import cp_model

Term = int | str | tuple["Term", ...]


class Outcome(NamedTuple):
    solutions: list[frozenset[Term]]  # In the model's own terms.
    seconds: float  # Of CPU time.


class Problem(Protocol):
    solver: ClassVar[str]

    def solve(self, most: int = 2) -> Outcome:
        """Search until `most` solutions are found, or there are proved to be no more."""


class Clingo:
    """A logic program. Its shown atoms are the solution, and must determine all the others."""

    solver: ClassVar[str] = "clingo"

    def __init__(self, rules: str) -> None:
        self.parts = [rules]
        # One round of looking for equivalences is a little faster here than the usual three.
        self.options = ["--eq=1", "--warn=none"]

    def facts(self, name: str, rows: Iterable[tuple[Term, ...]]) -> None:
        self.parts += (f"{name}({','.join(map(written, row))})." for row in rows)

    def graph(self, cells: Collection[Cell]) -> None:
        """State `cell(P)`, and `near(P, Q)` for orthogonal neighbours."""
        self.facts("cell", zip(cells))
        self.facts("near", ((cell, other) for cell in cells for other in near(cell, cells)))

    def members(self, name: str, sets: Iterable[Iterable[Term]]) -> None:
        """State `name(I)` for each set, and `name(I, X)` for each of its members."""
        for i, items in enumerate(sets):
            self.facts(name, [(i,), *((i, item) for item in items)])

    def connect(self, name: str, by: str, roots: Iterable[Cell]) -> None:
        """Require that the cells `name` hang together by the relation `by`.

        Unless there are none, some cell of `roots` must be among them. The first such is the root.
        """
        self.facts(f"{name}_root", enumerate(roots))
        self.parts.append(f"""
            {name}_rooted(I + 1) :- {name}_root(I, P), {name}(P).
            {name}_rooted(I + 1) :- {name}_root(I, _), {name}_rooted(I).
            {name}_reached(P) :- {name}_root(I, P), {name}(P), not {name}_rooted(I).
            {name}_reached(Q) :- {name}_reached(P), {by}(P, Q), {name}(Q).
            :- {name}(P), not {name}_reached(P).
        """)

    def solve(self, most: int = 2) -> Outcome:
        control = clingo.Control([f"--models={most}", *self.options])
        control.add("\n".join(self.parts))
        models: list[Sequence[clingo.Symbol]] = []
        start = time.process_time()
        control.ground([("base", [])])
        control.solve(on_model=lambda model: models.append(model.symbols(shown=True)))
        seconds = time.process_time() - start
        return Outcome([frozenset(map(read, model)) for model in models], seconds)


def written(term: Term) -> str:
    return f"({','.join(map(written, term))},)" if isinstance(term, tuple) else json.dumps(term)


def read(symbol: clingo.Symbol) -> Term:
    if symbol.type == clingo.SymbolType.Number:
        return symbol.number
    arguments = tuple(map(read, symbol.arguments))
    return (symbol.name, *arguments) if symbol.name else arguments


@dataclass
class CpSat:
    """A CP-SAT model. The solution is those Booleans of `answer` that are true."""

    solver: ClassVar[str] = "CP-SAT"

    model: cp_model.CpModel = field(default_factory=cp_model.CpModel)
    answer: dict[Term, cp_model.IntVar] = field(default_factory=dict)

    def unknown(self, *key: Term) -> cp_model.IntVar:
        self.answer[key] = self.model.new_bool_var("")
        return self.answer[key]

    def solve(self, most: int = 2) -> Outcome:
        model, solver = self.model.clone(), cp_model.CpSolver()
        solver.parameters.num_workers = 1
        # On boards of these sizes, the preparation costs more than it saves.
        solver.parameters.cp_model_presolve = False
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        solver.parameters.linearization_level = 0
        solutions: list[frozenset[Term]] = []
        seconds = 0.0
        while len(solutions) < most:
            start = time.process_time()
            status = solver.solve(model)
            seconds += time.process_time() - start
            if status == cp_model.INFEASIBLE:
                break
            if status != cp_model.OPTIMAL:
                raise RuntimeError(f"CP-SAT ended as {solver.status_name(status)}")
            true = frozenset(key for key, x in self.answer.items() if solver.value(x))
            solutions.append(true)
            model.add_bool_or(~x if key in true else x for key, x in self.answer.items())
        return Outcome(solutions, seconds)
