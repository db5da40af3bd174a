"""Prints structured functions as nested statements, with each block by its name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from warplog.ir import Block, Function, IRError, parse
from warplog.ir.formats import FORMATS
from warplog.transforms.context import Context
from warplog.transforms.results import Reading, Results, fetch

INDENT = "  "
# Deeper statements are indented no further, or the text would grow with the square of the depth.
MAX_INDENT = 100
_ENDS = {"ret": "return", "unreachable": "unreachable"}

Lines = Iterator["str | Lines"]
"""Yields lines, and the lists of statements that are nested one level deeper."""


@dataclass(frozen=True)
class Structure:
    loops: dict[Block, tuple[Block | None, Block | None]]
    """By header: the merge and the continue target."""
    merges: dict[Block, Block]
    """Of an `if` or a `switch`."""
    shared_returns: frozenset[Block] = frozenset()


@dataclass(frozen=True)
class Scope:
    """Where the end of a list of statements leads, and where each kind of jump does."""

    next: Block | None = None
    cases: frozenset[Block] = frozenset()
    switch_merge: Block | None = None
    header: Block | None = None
    loop_merge: Block | None = None
    continue_target: Block | None = None


def format_tree(context: Context) -> Reading[str]:
    """The module is written and read again first, so that blocks and values have the names that its file would."""
    module = parse(context.dialect.write(context.module), f"tree{FORMATS[context.module.format].written_as[0]}")
    results = yield from replace(context, module=module).analyses.read("unstructured", "declared.well_declared")
    for block, target, reason in results.rows("unstructured"):
        function = next(function for function in module.functions if block in function.blocks)
        cause = f"function {function.name} is not structured ({block.name} to {target.name}: {reason})"
        raise IRError.at(context.module.path, None, f"{cause}; add the pass `structurize`")
    inferred = yield from _inferred(results)
    declaring = {function for (function,) in results.rows("declared.well_declared")}
    return "\n".join(_text(each, _declared(each) if each in declaring else inferred) for each in module.functions)


def _inferred(results: Results) -> Reading[Structure]:
    relations = ["nest.loop_merge", "nest.continue", "structure.if_merge", "structure.switch_merge"]
    yield from fetch([*relations, "loop", "nest.shared_return"], results)
    rows = results.rows
    loop_merges, continue_targets, if_merges, switch_merges = (dict[Block, Block](rows(name)) for name in relations)
    loops = {header: (loop_merges.get(header), continue_targets.get(header)) for (header,) in rows("loop")}
    return Structure(loops, if_merges | switch_merges, frozenset(block for (block,) in rows("nest.shared_return")))


def _declared(function: Function) -> Structure:
    entered = {target for block in function.blocks for target in block.successors}
    structure = Structure({}, {})
    for block in function.blocks:
        merge, target = (
            each if each in entered and each is not block else None for each in (block.merge, block.continue_target)
        )
        if block.continue_target:
            structure.loops[block] = merge, target
        elif merge:
            structure.merges[block] = merge
    return structure


def _text(function: Function, structure: Structure) -> str:
    lines, running = [], [_Printer(structure).function(function)]
    while running:
        line = next(running[-1], None)
        if line is None:
            running.pop()
        elif isinstance(line, str):
            lines.append(INDENT * min(len(running) - 1, MAX_INDENT) + line + "\n")
        else:
            running.append(line)
    return "".join(lines)


class _Printer:
    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._printed: set[Block] = set()

    def function(self, function: Function) -> Lines:
        """The returning block that most blocks share ends the body, and any others come after it."""
        shared = self._structure.shared_returns
        uses = Counter(target for block in function.blocks for target in block.successors if target in shared)
        ends = [block for block, _ in uses.most_common()]
        last = ends[0] if ends else None
        yield f"function {function.name} {{"
        yield self._sequence(function.blocks[0], Scope(last), starts=True)
        yield self._sequence(last, Scope(), starts=True)
        for block in ends[1:]:
            yield "} shared return {"
            yield self._sequence(block, Scope(), starts=True)
        yield "}"

    def _sequence(self, block: Block | None, scope: Scope, *, starts: bool = False) -> Lines:
        """With `starts`, `block` itself is printed even though a jump could name it."""
        while block:
            if not starts and (jump := self._jump(block, scope)) is not None:
                yield from filter(None, [jump])
                return
            starts = False
            if block in self._structure.loops and block is not scope.header:
                block = yield from self._loop(block, scope)
                continue
            self._printed.add(block)
            yield block.name
            terminator, targets = block.terminator, block.successors
            if terminator.opcode == "switch":
                block = yield from self._switch(block, scope)
            elif len(targets) == 2:
                block = yield from self._if(block, scope)
            elif targets:
                block = targets[0]
            else:
                word = _ENDS.get(terminator.opcode, terminator.operation.mnemonic)
                yield " ".join([word, *(value.name for value in terminator.operands)])
                return

    def _loop(self, header: Block, scope: Scope) -> Generator[str | Lines, None, Block | None]:
        merge, target = self._structure.loops[header]
        merge = merge or self._falls_to_return(scope)
        body = Scope(target or header, header=header, loop_merge=merge, continue_target=target)
        yield "loop {"
        yield self._sequence(header, body, starts=True)
        if target:
            yield "} continue {"
            yield self._sequence(target, replace(body, next=header, continue_target=None))
        yield "}"
        return merge

    def _switch(self, block: Block, scope: Scope) -> Generator[str | Lines, None, Block | None]:
        selector, *literals = block.terminator.operands
        merge = self._structure.merges.get(block) or self._falls_to_return(scope)
        labels: dict[Block, list[str]] = {}
        for literal, target in zip(literals, block.terminator.blocks[1:], strict=True):
            labels.setdefault(target, []).append(literal.name if literal.literal is None else str(literal.literal))
        labels.setdefault(block.terminator.blocks[0], []).append("default")
        # A switch with no merge still hides the `break` of a loop, so a block that nothing leads to stands in.
        inner = replace(scope, next=None, cases=frozenset(), switch_merge=merge or Block(""))
        cases = frozenset(target for target in labels if self._jump(target, inner) is None)

        def lines() -> Lines:
            for target, names in labels.items():
                yield f"case {', '.join(names)}:".replace("case default", "default")
                yield self._sequence(target, replace(inner, cases=cases), starts=target in cases)

        yield f"switch {selector.name} {{"
        yield lines()
        yield "}"
        return merge

    def _if(self, block: Block, scope: Scope) -> Generator[str | Lines, None, Block | None]:
        merge = self._structure.merges.get(block)
        inner = replace(scope, next=merge) if merge else scope
        condition = block.terminator.operands[0].name
        arms = list(zip((condition, f"not {condition}"), block.successors, strict=True))
        # An arm that only leaves needs no `else`, and neither does one with nothing in it.
        arms.sort(key=lambda arm: (not self._leaves(arm[1], inner), arm[1] is inner.next))
        (test, first), (_, second) = arms
        is_flat = self._leaves(first, inner) and not merge
        yield f"if {test} {{"
        yield self._sequence(first, inner)
        if is_flat:
            yield "}"
            return second
        if second is not inner.next:
            yield "} else {"
            yield self._sequence(second, inner)
        yield "}"
        return merge

    def _leaves(self, target: Block, scope: Scope) -> bool:
        """Whether an arm that starts at `target` ends in a jump or a return, after one block at most."""
        if (jump := self._jump(target, scope)) is not None:
            return bool(jump)
        is_simple = not target.merge and target not in self._structure.loops and target.terminator.opcode != "switch"
        return is_simple and all(self._jump(each, scope) for each in target.successors)

    def _falls_to_return(self, scope: Scope) -> Block | None:
        return scope.next if scope.next in self._structure.shared_returns else None

    def _jump(self, target: Block, scope: Scope) -> str | None:
        """The statement that leads to `target`: empty if none is needed, and None if `target` itself comes next."""
        if target is scope.next:
            return ""
        if target is scope.switch_merge:
            return "break"
        if target is scope.loop_merge:
            return "break loop" if scope.switch_merge else "break"
        if target in (scope.header, scope.continue_target):
            return "continue"
        if target in scope.cases:
            return f"fall through to {target.name}"
        if target in self._structure.shared_returns:
            return f"return through {target.name}"
        # SPIR-V lets both arms end in the same blocks before they reach their merge.
        return f"same as from {target.name}" if target in self._printed else None
