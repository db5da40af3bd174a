"""Pruned SSA form: a phi stands only where writes of a register meet and the register is live."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter

from warplog.ir.graph import NONE, Graph, Tree, depth_first, dominator_tree, reverse
from warplog.ir.model import LOCAL_KINDS, Function, Instruction, Value
from warplog.ir.ptx.emitter import Stretch, implied
from warplog.ir.ptx.syntax import Register
from warplog.ir.ptx.types import Constants, named

_CASTS = ("ptrtoint", "inttoptr", "addrspacecast", "bitcast")
_NAME = attrgetter("name")


def connect(stretches: Sequence[Stretch], guarded_writes: Sequence[Instruction], constants: Constants) -> None:
    """Replaces each stand-in by the value that reaches it. A register that nothing has written is undefined."""
    position = {each.block: index for index, each in enumerate(stretches)}
    graph = [[position[block] for block in each.block.successors] for each in stretches]
    tree, predecessors = dominator_tree(graph), reverse(graph)
    phis = _place_phis(stretches, graph, predecessors, tree)
    values: defaultdict[Register, list[Value]] = defaultdict(list)

    def reaching(register: Register) -> Value:
        stack = values[register]
        return stack[-1] if stack else constants.undefined(named(register.type))

    # A negative entry leaves a block. Those that the entry does not reach start with nothing.
    pending = [node for node in reversed(range(len(graph))) if tree.parent[node] == NONE]
    while pending:
        if (node := pending.pop()) < 0:
            for register in (*phis[~node], *stretches[~node].written):
                values[register].pop()
            continue
        stretch = stretches[node]
        for register, phi in phis[node].items():
            values[register].append(phi.result)
        if found := {value: reaching(register) for register, value in stretch.exposed.items()}:
            are_own = found.keys().isdisjoint
            for instruction in stretch.block.instructions:
                if not are_own(operands := instruction.operands):
                    instruction.operands = list(map(found.get, operands, operands))
        for register, value in stretch.written.items():
            values[register].append(value)
        for successor in graph[node]:
            edge = predecessors[successor].index(node) if phis[successor] else 0
            for register, phi in phis[successor].items():
                phi.operands[edge] = reaching(register)
        stretch.block.instructions[:0] = phis[node].values()
        pending += (~node, *tree.children[node])
    if guarded_writes:
        _drop_unread(stretches, [*guarded_writes, *(phi for each in phis for phi in each.values())], constants)


def _drop_unread(stretches: Sequence[Stretch], merges: Sequence[Instruction], constants: Constants) -> None:
    """A guarded write selects the old value, but that alone does not keep it alive: something must read the result."""
    passed_on = {each.result: each.operands if each.opcode == "phi" else each.operands[2:] for each in merges}
    merging = set(merges)
    read = {
        value
        for stretch in stretches
        for each in stretch.block.instructions
        if each not in merging
        for value in each.operands
    }
    read.update(value for each in merges if each.opcode != "phi" for value in each.operands[:2])
    pending = list(read.intersection(passed_on))
    for value in pending:
        pending += (new := set(passed_on.get(value, ())) - read)
        read |= new
    unread = {each for each in merges if each.result not in read}
    for stretch in stretches:
        stretch.block.instructions = [x for x in stretch.block.instructions if x not in unread or x.opcode != "phi"]
    for each in unread:
        each.operands[-1] = constants.undefined(each.operands[-1].type)


def _place_phis(
    stretches: Sequence[Stretch], graph: Graph, predecessors: Graph, tree: Tree
) -> list[dict[Register, Instruction]]:
    registers = dict.fromkeys(register for each in stretches for register in each.exposed)
    bits = {register: bit for bit, register in enumerate(registers)}
    live, frontiers = _live_in(stretches, graph, bits), _frontiers(predecessors, tree)
    writers: defaultdict[Register, list[int]] = defaultdict(list)
    for node, stretch in enumerate(stretches):
        for register in stretch.written if frontiers[node] else ():
            if register in bits:
                writers[register].append(node)
    phis: list[dict[Register, Instruction]] = [{} for _ in stretches]
    for register, nodes in writers.items():
        for node in nodes:
            for join in frontiers[node]:
                if register not in phis[join] and live[join] >> bits[register] & 1:
                    result, sources = Value(register.name, named(register.type)), predecessors[join]
                    blocks = [stretches[each].block for each in sources]
                    phis[join][register] = Instruction(implied("phi"), (result,), [result] * len(sources), blocks)
                    nodes.append(join)
    return phis


def _live_in(stretches: Sequence[Stretch], graph: Graph, bits: dict[Register, int]) -> list[int]:
    def mask(registers: Iterable[Register]) -> int:
        return sum(1 << bits[each] for each in registers if each in bits)

    live, kept = [mask(each.exposed) for each in stretches], [~mask(each.written) for each in stretches]
    order, is_settled = depth_first(graph).postorder, False
    while not is_settled:
        is_settled = True
        for node in order:
            before = live[node]
            for successor in graph[node]:
                live[node] |= live[successor] & kept[node]
            is_settled &= live[node] == before
    return live


def _frontiers(predecessors: Graph, tree: Tree) -> list[list[int]]:
    frontiers: list[list[int]] = [[] for _ in predecessors]
    for join, sources in enumerate(predecessors):
        for node in filter(tree.has, sources):
            while node != tree.parent[join] and frontiers[node][-1:] != [join]:
                frontiers[node].append(join)
                node = tree.parent[node]
    return frontiers


def give_names(function: Function) -> None:
    """`%r7` if only one instruction writes it, and else `%r7.1`, `%r7.2`. What no register holds is like `%mul~3`.

    An implied instruction has no text in the input, so it gets one in these names.
    """
    writes: dict[str, list[Value]] = {each.name: [] for each in function.arguments}
    suffixed, implied_ones, temporaries = set(writes), [], count(1)
    for instruction in function.instructions():
        for value in instruction.results:
            if not (name := value.name):
                source = instruction.operands[0] if instruction.operation.opcode in _CASTS else value
                stem = source.name.partition("~")[0] if source.kind in LOCAL_KINDS else ""
                value.name = f"{stem or '%' + _opcode(instruction)}~{next(temporaries)}"
            elif name in writes:
                writes[name].append(value)
                suffixed.add(name)
            else:
                writes[name] = [value]
        if not instruction.operation.mnemonic and instruction.operation.opcode != "alloca":
            implied_ones.append(instruction)
    phis = {each.result for each in implied_ones if each.operation.opcode == "phi"}
    arguments = {each.name for each in function.arguments}
    for name in suffixed:
        values, real = writes[name], [each for each in writes[name] if each not in phis]
        if len(real) == 1 and name not in arguments:
            values = [each for each in values if each in phis]
        for number, value in enumerate(values, 1):
            value.name = f"{name}.{number}"
    for instruction in implied_ones:
        instruction.text = _text(instruction)


def _opcode(instruction: Instruction) -> str:
    return instruction.operation.detail.opcode or instruction.operation.opcode


def _text(instruction: Instruction) -> str:
    operation, parts = instruction.operation, list(map(_NAME, instruction.operands))
    if operation.opcode == "phi":
        parts = [f"[{value}, {block.name}]" for value, block in zip(parts, instruction.blocks, strict=True)]
    else:
        parts += map(_NAME, instruction.blocks)
    text = _opcode(instruction) + (f" {operation.predicate}" if operation.predicate else "")
    for result in instruction.results:
        text = f"{result.name} = {text}"
    return f"{text} {', '.join(parts)}" if parts else text
