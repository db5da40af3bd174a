"""Asks z3 whether some conditions can all hold. The budget is in z3's own steps, so that answers repeat."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import z3


class Answer(NamedTuple):
    holds: bool | None
    """None if the budget ran out first."""
    model: Mapping[str, int]
    """Where they can hold: a value for each constant that matters. Bit vectors are unsigned, and true is 1."""


class Solver:
    """Earlier questions change the search for later ones, so each function that is checked gets a solver of its own."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.spent = 0

    def solve(self, conditions: str | Iterable[Any], steps: int, theory: Literal["bits", "integers"]) -> Answer:
        """`conditions` are a script in SMT-LIB, or z3's terms in `context`."""
        solver = z3.SolverFor("QF_UFBV", ctx=self.context) if theory == "bits" else z3.SimpleSolver(ctx=self.context)
        solver.set("rlimit", steps)
        if isinstance(conditions, str):
            solver.from_string(conditions)
        else:
            solver.add(*conditions)
        verdict = solver.check()
        self.spent = dict(list(solver.statistics())).get("rlimit count", self.spent)
        if verdict != z3.sat:
            return Answer(False if verdict == z3.unsat else None, {})
        model = solver.model()
        values = {each.name(): model[each] for each in model.decls() if not each.arity()}
        return Answer(
            True, {name: int(z3.is_true(at)) if z3.is_bool(at) else at.as_long() for name, at in values.items()}
        )
