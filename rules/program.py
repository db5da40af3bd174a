"""All the shipped rule files as one checked program."""

import re
from functools import cache

from warplog.engine import Program, Relation, Source, load, solvers
from warplog.rules import DIRECTORY

SOLVER_MARK = re.compile(r"^ *Solver: ([\w.]+)$(?:\s+Reads: ([\w.,\s]+))?", re.MULTILINE)
"""It ends the comment of an input relation that a Python function fills."""


@cache
def shipped() -> Program:
    includes = "".join(
        f'.include "{path.relative_to(DIRECTORY).as_posix()}"\n' for path in sorted(DIRECTORY.rglob("*.dl"))
    )
    program = load([Source(includes, "warplog")], include_dirs=[DIRECTORY], cache=True)
    attach_solvers(program)
    program.loader = shipped
    return program


def attach_solvers(program: Program) -> None:
    """Only for rules that we ship, since a comment then names code to run."""
    found: dict[str, tuple[list[Relation], list[str]]] = {}
    for relation in program.definitions.values():
        if "Solver:" in relation.doc and (mark := SOLVER_MARK.search(relation.doc)):
            fills, reads = found.setdefault(mark[1], ([], []))
            fills.append(relation)
            reads += re.findall(r"\w+(?:\.\w+)*", mark[2] or "")
    for solver, (fills, reads) in found.items():
        solvers.attach(program, solver, fills, reads)
