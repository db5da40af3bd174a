"""Most statements differ from an earlier one only in their registers. Those are copied from what it became."""

from collections import defaultdict
from typing import NamedTuple

from warplog.ir.model import Instruction, Value
from warplog.ir.operations import Operation
from warplog.ir.ptx.emitter import Stretch
from warplog.ir.ptx.syntax import Operand, Register, Repeat
from warplog.ir.types import Type


class Result(NamedTuple):
    type: Type
    register: int | None
    readers: list[int]
    """Its positions among the template's operands."""


class Template(NamedTuple):
    """Its registers are numbered: a statement's names, and then the `implicit` ones, such as the carry."""

    implicit: list[Register]
    operands: list[Value]
    """Of all its steps, end to end."""
    reads: list[tuple[int, int]]
    """Each position among those, with the register that it reads."""
    steps: list[tuple[Operation, slice, list[Result]]]


def template_of(stretch: Stretch, slots: list[Operand]) -> Template:
    """`stretch` holds just what a statement over the registers in `slots` became."""
    implicit = [each for each in stretch.exposed | stretch.written if each not in slots]
    numbers = {each: number for number, each in enumerate([*slots, *implicit])}
    operands = [value for each in stretch.block.instructions for value in each.operands]
    positions = defaultdict(list)
    for position, value in enumerate(operands):
        positions[value].append(position)
    reads = [(at, numbers[register]) for register, value in stretch.exposed.items() for at in positions[value]]
    written = {value: numbers[register] for register, value in stretch.written.items()}
    steps, end = [], 0
    for each in stretch.block.instructions:
        results = [Result(value.type, written.get(value), positions[value]) for value in each.results]
        steps.append((each.operation, slice(end, end := end + len(each.operands)), results))
    return Template(implicit, operands, reads, steps)


def fill(stretch: Stretch, template: Template, repeat: Repeat) -> None:
    implicit, operands, reads, steps = template
    registers = repeat.named + implicit if implicit else repeat.named
    written, operands = stretch.written, operands.copy()
    for position, number in reads:
        operands[position] = written.get(registers[number]) or stretch.stand_in(registers[number])
    for operation, own, results in steps:
        values = []
        for type_, register, readers in results:
            if register is None:
                value = Value("", type_)
            else:
                value = written[registers[register]] = Value(registers[register].name, type_)
            values.append(value)
            for position in readers:
                operands[position] = value
        stretch.block.instructions.append(
            Instruction(operation, values, operands[own], (), repeat.text, repeat.location)
        )
