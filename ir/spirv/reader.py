"""SPIR-V to the model."""

from dataclasses import replace
from functools import cache
from math import prod

from warplog.ir.model import Function, Instruction, Launch, Target
from warplog.ir.module import Module
from warplog.ir.operations import Effect, Operation
from warplog.ir.spirv.assembly import assemble, restore_names
from warplog.ir.spirv.binary import Binary, decode
from warplog.ir.spirv.bodies import BodyReader
from warplog.ir.spirv.builder import Builder
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.globals import describe_globals
from warplog.ir.spirv.grammar import OP, Malformed
from warplog.ir.spirv.notes import take_notes
from warplog.ir.spirv.source import Body
from warplog.ir.spirv.templates import OperationMaker
from warplog.ir.spirv.types import DEFAULT_SUBGROUP_SIZE

_MOST_THREADS = 2**31 - 1
# The other stages run in no groups.
_WITH_GROUPS = ("GLCompute", "Kernel", "Task", "Mesh")


def parse(data: bytes, path: str) -> Module:
    if not path.lower().endswith(".spvasm"):
        return _read(Declarations(decode(data, path)))
    declarations = Declarations(decode(assemble(data, path), path))
    module = _read(declarations)
    restore_names(module, declarations.binary, declarations.values.values(), data)
    return module


def _read(declarations: Declarations) -> Module:
    binary = declarations.binary
    bodies = _read_declarations(binary, declarations)
    heads = {binary.instructions[body.start][2]: body for body in bodies}
    names = _function_names(declarations, list(heads))
    callees = {number: (names[number], binary.instructions[body.start][3]) for number, body in heads.items()}
    reader = BodyReader(declarations, OperationMaker(declarations, callees))
    functions: dict[int, Function] = {}
    try:
        for number, body in heads.items():
            reader.index = body.start
            return_type = declarations.types[binary.instructions[body.start][1]]
            arguments, blocks = reader.read(body)
            if blocks:
                functions[number] = function = Function(
                    names[number], arguments, blocks, _target(declarations, number), return_type, native=body
                )
                function.is_kernel = number in declarations.entry_points
                if any(not stage.startswith(_WITH_GROUPS) for stage, _ in declarations.entry_points.get(number, ())):
                    function.properties["graphics"] = 1
                _read_group_size(function, declarations, number)
    except Malformed as fault:
        raise binary.error(reader.index, fault) from None
    for number, index in declarations.references.items():
        if number not in declarations.defined:
            raise binary.error(index, f"%{number} is not defined")
    _settle_calls(list(functions.values()))
    notes = take_notes(declarations, functions, reader.annotated)
    return Module(binary.path, "spirv", list(functions.values()), Builder(declarations, reader.positions), notes)


def _read_declarations(binary: Binary, declarations: Declarations) -> list[Body]:
    """Read what is outside the functions, and return where those are."""
    bodies: list[Body] = []
    start: int | None = None
    opening, closing, index = OP["Function"], OP["FunctionEnd"], 0
    try:
        for index, words in enumerate(binary.instructions):
            opcode = words[0] & 0xFFFF
            if opcode == opening:
                if start is not None:
                    raise Malformed("OpFunction is inside a function")
                start = index
                declarations.close_annotations(index)
                declarations.define(words[2])
                declarations.definitions[words[2]] = words
                declarations.name_only(words[2])
                declarations.references.setdefault(words[4], index)
            elif start is None:
                declarations.read(index, words)
            elif opcode == closing:
                bodies.append(Body(start, index + 1))
                start = None
    except Malformed as fault:
        raise binary.error(index, fault) from None
    end = len(binary.instructions)
    if start is not None:
        raise binary.error(end, "the file is cut off: the last function has no OpFunctionEnd")
    if not any(words[0] & 0xFFFF == OP["MemoryModel"] for words in binary.instructions):
        raise binary.error(end, "the file is cut off, or is no whole module: it has no OpMemoryModel")
    declarations.close_annotations(end)
    declarations.find_volatile_storage()
    describe_globals(declarations)
    return bodies


def _function_names(declarations: Declarations, numbers: list[int]) -> dict[int, str]:
    """Entry points choose first. A function whose name is taken has its id appended."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    annotations = declarations.annotations
    for number in sorted(numbers, key=lambda number: number not in declarations.entry_points):
        name = (
            annotations.names.get(number)
            or next((name for _, name in declarations.entry_points.get(number, ())), "")
            or annotations.of(number).get("LinkageAttributes", "").rpartition(" ")[0]
        )
        while not name or name in taken:
            name += f"%{number}"
        names[number] = name
        taken.add(name)
    return names


def _target(declarations: Declarations, number: int) -> Target:
    stated = declarations.modes.get(number, {}).get("SubgroupSize")
    return Target("spirv", "", stated[0] if stated and 0 < stated[0] <= _MOST_THREADS else DEFAULT_SUBGROUP_SIZE)


def _read_group_size(function: Function, declarations: Declarations, number: int) -> None:
    """A constant that is the built-in wins over the modes. The default of a specialization constant is no bound."""
    modes = declarations.modes.get(number, {})
    ids = (function.is_kernel and declarations.group_size_constant[3:]) or modes.get("LocalSizeId", ())
    sizes = [declarations.numbers.get(each, 0) for each in ids] or modes.get("LocalSize", ())
    if len(sizes) == 3 and 0 < prod(sizes) <= _MOST_THREADS:
        function.launch = Launch((sizes[0], sizes[1], sizes[2]))
        if any(declarations.values[each].literal is None for each in ids):
            function.properties["specializable_group_size"] = 1
        else:
            function.properties["max_group_size"] = prod(sizes)


def _settle_calls(functions: list[Function]) -> None:
    """A call is convergent only if something that it can reach is. SPIR-V has no attribute that says so."""
    calls: dict[str, list[tuple[Function, Instruction]]] = {function.name: [] for function in functions}
    convergent: set[str] = set()
    effect = Effect.CONVERGENT
    for function in functions:
        for block in function.blocks:
            for instruction in block.instructions:
                operation = instruction.operation
                if effect in operation.effects:
                    if operation.mnemonic == "OpFunctionCall" and operation.callee in calls:
                        calls[operation.callee].append((function, instruction))
                    else:
                        convergent.add(function.name)
    pending = list(convergent)
    while pending:
        for caller, _ in calls.pop(pending.pop(), ()):
            pending.append(caller.name)

    @cache
    def settled(operation: Operation) -> Operation:
        return replace(operation, effects=operation.effects - {effect})

    for sites in calls.values():
        for _, instruction in sites:
            instruction.operation = settled(instruction.operation)
