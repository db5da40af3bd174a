"""Asks z3 whether some conditions can all hold. The budget is in z3's own steps, so that answers repeat."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import z3


class Answer(NamedTuple):
    holds: bool | None
    """None if the budget ran out first."""
    model: Mapping[str, int]
    """Where they can hold: a value for each constant that matters. Bit vectors are unsigned, and true is 1."""


class Solver:
    """Earlier questions change the search for later ones, so each function that is checked gets a solver of its own."""

    def __init__(self) -> None:
        self._context = z3.Context()
        self.spent = 0

    def solve(self, script: str, steps: int, theory: Literal["bits", "integers"]) -> Answer:
        """`script` is in SMT-LIB."""
        context = self._context
        solver = z3.SolverFor("QF_UFBV", ctx=context) if theory == "bits" else z3.SimpleSolver(ctx=context)
        solver.set("rlimit", steps)
        solver.from_string(script)
        verdict = solver.check()
        self.spent = dict(list(solver.statistics())).get("rlimit count", self.spent)
        if verdict != z3.sat:
            return Answer(False if verdict == z3.unsat else None, {})
        model = solver.model()
        values = {each.name(): model[each] for each in model.decls() if not each.arity()}
        return Answer(
            True, {name: int(z3.is_true(at)) if z3.is_bool(at) else at.as_long() for name, at in values.items()}
        )
