"""When anything comes of a loaded value. A compiler may hoist a load above its condition, and that is no race."""

from warplog.lint.threads.terms import Term
from warplog.lint.threads.values import Scope, Values

_MAX_DEPTH, _MAX_READERS = 6, 8


def use_condition(values: Values, load: int, scope: Scope) -> Term:
    code, t = values.code, values.terms
    known: dict[int, Term] = {}

    def of_value(value: int, depth: int) -> Term:
        if value not in known:
            known[value], readers = t.true, code.by("operand", 2)[value]
            if depth < _MAX_DEPTH and len(readers) <= _MAX_READERS:
                known[value] = t.any(of_reader(reader, position, depth) for reader, position in readers)
        return known[value]

    def test(value: int) -> Term | None:
        node = code["graph.node"].one(value)
        return values.test(node, scope) if node in code["graph.integer"] else None

    def of_reader(reader: int, position: int, depth: int) -> Term:
        block, opcode, results = (
            code["instruction_block"].one(reader),
            code["opcode"].one(reader),
            code["def"].each(reader),
        )
        if block not in scope.guards or (opcode == "phi" and block == scope.header):
            inner = [
                trips[0].guard
                for header, trips in scope.inner.items()
                if block in code.blocks and header in code.loops_around(block)
            ]
            return t.all(inner[0]) if inner and opcode != "phi" else t.true
        if len(results) != 1 or "impure" in code.marks(reader):
            return t.all(scope.guards[block])
        conditions, operands = [*scope.guards[block], of_value(results[0], depth + 1)], code["operand"][reader]
        if opcode == "phi":
            source = dict(code["block_operand"][reader])[position]
            conditions.append(t.any(t.all(edge.guard) for edge in scope.edges[block] if edge.source == source))
        elif opcode == "select" and position and (chosen := test(operands[0][1])) is not None:
            conditions.append(chosen if position == 1 else t.not_(chosen))
        return t.all(conditions)

    results = code["def"].each(load)
    is_plain = len(results) == 1 and {"volatile", "atomic"}.isdisjoint(code.marks(load))
    # A load that nothing reads at all is the author's own.
    return of_value(results[0], 0) if is_plain and results[0] in code.by("operand", 2) else t.true
