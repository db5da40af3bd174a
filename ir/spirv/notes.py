"""The facts that only SPIR-V has, as the rules declare them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from warplog.ir.model import LOCAL_KINDS, Function, Instruction, Value, ValueKind
from warplog.ir.module import Row
from warplog.ir.spirv.annotations import spell
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.grammar import TYPED, Words
from warplog.ir.spirv.source_texts import source_files
from warplog.ir.spirv.types import declared, innermost
from warplog.ir.types import Space


def take_notes(declarations: Declarations, functions: dict[int, Function], local: list[Value]) -> dict[str, list[Row]]:
    """`functions` are by id, and `local` are their values that have a name or a decoration."""
    notes: defaultdict[str, list[Row]] = defaultdict(list)
    annotations = declarations.annotations
    for value in (*declarations.values.values(), *local):
        number = cast(int, value.native)
        if annotations.names.get(number):
            notes["source_name"].append((value, annotations.names[number]))
        if value.attributes:
            notes["decoration"] += [(value, *spell(each)) for each in annotations.decorations[number]]
    for type_ in declarations.types.every():
        native = declared(type_)
        if native.storage:
            notes["storage_class"].append((type_, native.storage))
        if native.pointee:
            marks = annotations.of_members(declared(innermost(native.pointee)).words[1])
            notes["member_decoration"] += [(type_, *mark) for mark in marks]
    for number, function in functions.items():
        notes["entry_point"] += [(function, *each) for each in declarations.entry_points.get(number, ())]
        notes["spirv_hidden_read"] += _hidden_reads(declarations, function)
        variables = (each for each in function.blocks[0].instructions if each.operation.opcode == "alloca")
        notes["variable_initializer"] += [(each,) for each in variables if _is_initialized(each)]
    notes["shared_variable"] += _shared_variables(declarations, functions)
    notes["source_file"] += source_files(declarations)
    if declarations.unknown:
        notes["unknown_declaration"].append((declarations.unknown,))
    return dict(notes)


def _shared_variables(declarations: Declarations, functions: dict[int, Function]) -> Iterator[Row]:
    sizes = {
        value: min(held.size, 2**40) if (held := declared(value.type).pointee) and held.size > 0 else -1
        for value in declarations.values.values()
        if value.kind is ValueKind.GLOBAL and value.type.space is Space.SHARED
    }
    for function in functions.values() if sizes else ():
        named = {value for each in function.instructions() if each.opcode != "debug" for value in each.operands}
        yield from ((function, value.name, size) for value, size in sizes.items() if value in named)


def _is_initialized(variable: Instruction) -> bool:
    return len(cast(Words, variable.native)) > (4 if variable.operation.mnemonic == "OpVariable" else 5)


def _hidden_reads(declarations: Declarations, function: Function) -> Iterator[Row]:
    def with_type(number: int) -> tuple[str, str]:
        """A function is classed by its return type. An instruction set or a string has none."""
        words = declarations.definitions.get(number, (0,))
        return f"%{number}", declarations.types[words[1]].name if words[0] & 0xFFFF in TYPED else ""

    def reads(instruction: Instruction) -> Iterator[tuple[str, str]]:
        words = cast(Words, instruction.native)
        if instruction.operation.opcode == "alloca":
            values = [declarations.values[number] for number in words[4:] if number in declarations.values]
        else:
            yield with_type(words[3])
            values = instruction.operands if instruction.operation.opcode == "debug" else []
        for value in values:
            if value.kind is ValueKind.GLOBAL:
                yield with_type(cast(int, value.native))
            elif value.kind in LOCAL_KINDS:
                yield value.name, value.type.name

    for block in function.blocks:
        records: list[Instruction] = []
        for instruction in block.instructions:
            opcode = instruction.operation.opcode
            if opcode == "debug":
                records.append(instruction)
                continue
            if opcode == "call" or (opcode == "alloca" and _is_initialized(instruction)):
                yield from ((instruction, 0, *read) for read in reads(instruction))
            if records:
                for distance, record in enumerate(reversed(records), 1):
                    yield from ((instruction, distance, *read) for read in reads(record))
                records = []
