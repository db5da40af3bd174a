"""Whether an aggregate counts matches that differ only in a `_` column.

Soufflé scans a lone atom in place, so there they count. Any other body it first copies to a relation over the named
variables, so there they do not. An atom in which a variable stands twice is copied too, and that is judged after
Soufflé has substituted equations, which is imitated here.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from warplog.engine import core


def settle(body: Sequence[core.Literal], enclosing: Sequence[core.Literal] = ()) -> tuple[core.Literal, ...]:
    return tuple(
        replace(
            literal,
            body=settle(literal.body, (*enclosing, *body)),
            counts_wildcards=_is_scanned(literal, (*enclosing, *body, *literal.body)),
        )
        if isinstance(literal, core.Aggregate)
        else literal
        for literal in body
    )


def _is_scanned(aggregate: core.Aggregate, around: Sequence[core.Literal]) -> bool:
    atoms = core.positive_atoms(aggregate.body)
    if len(atoms) > 1 or any(isinstance(literal, core.Aggregate | core.Range) for literal in aggregate.body):
        return False
    same: dict[str, str] = {}

    def representative(name: str) -> str:
        while name in same:
            name = same[name]
        return name

    pairs = [(part.left, part.right) for part in around if isinstance(part, core.Compare) and part.operator == "="]
    for left, right in pairs:
        if isinstance(left, str) and isinstance(right, str) and representative(left) != representative(right):
            same[representative(left)] = representative(right)
    definitions = {
        representative(name): core.term_variables(term)
        for pair in pairs
        for name, term in (pair, pair[::-1])
        if isinstance(name, str) and not isinstance(term, str)
    }
    for record in (part for part in around if isinstance(part, core.Record)):
        definitions[representative(record.result)] = core.term_variables(*record.fields)
    for name in core.variables(*core.positive_atoms(around)):
        if not name.startswith("+"):  # What an atom binds is not substituted.
            definitions.pop(representative(name), None)
    seen, pending = set(), core.variables(*atoms)
    expansions = 0
    while pending and expansions < 1000:
        name = representative(pending.pop())
        if name in seen:
            return False
        if name in definitions:
            pending += definitions[name]
            expansions += 1
        else:
            seen.add(name)
    return True
