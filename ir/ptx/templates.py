"""Most statements differ from an earlier one only in their registers. Those are copied from what it became."""

from typing import NamedTuple

from warplog.ir.model import Instruction, Value
from warplog.ir.operations import Operation
from warplog.ir.ptx.emitter import Stretch
from warplog.ir.ptx.syntax import Operand, Register, Repeat
from warplog.ir.types import Type


class Template(NamedTuple):
    """Its values are numbered: what it reads from registers, the `fixed` ones, and then its results.

    Its registers are numbered too: a statement's names, and then the `implicit` ones, such as the carry.
    """

    implicit: list[Register]
    reads: list[int]
    fixed: list[Value]
    steps: list[tuple[Operation, list[Type], list[int]]]
    writes: list[tuple[int, int]]


def template_of(stretch: Stretch, slots: list[Operand]) -> Template:
    """`stretch` holds just what a statement over the registers in `slots` became."""
    places = {each: at for at, each in enumerate(slots)}
    implicit = [each for each in stretch.exposed | stretch.written if each not in places]
    places |= {each: at for at, each in enumerate(implicit, len(slots))}
    instructions, read = stretch.block.instructions, list(stretch.exposed.values())
    results = [value for each in instructions for value in each.results]
    known = {*read, *results}
    fixed = [value for each in instructions for value in each.operands if value not in known]
    numbers = {value: number for number, value in enumerate([*read, *fixed, *results])}
    steps = [
        (each.operation, [value.type for value in each.results], [numbers[value] for value in each.operands])
        for each in instructions
    ]
    writes = [(places[register], numbers[value]) for register, value in stretch.written.items()]
    return Template(implicit, [places[each] for each in stretch.exposed], fixed, steps, writes)


def fill(stretch: Stretch, template: Template, repeat: Repeat) -> None:
    implicit, reads, fixed, steps, writes = template
    _, named, text, location = repeat
    registers = named + implicit if implicit else named
    written, instructions, values = stretch.written, stretch.block.instructions, []
    for place in reads:
        values.append(written.get(registers[place]) or stretch.stand_in(registers[place]))
    values += fixed
    for operation, types, operands in steps:
        results = [Value("", types[0])] if len(types) == 1 else [Value("", each) for each in types]
        instructions.append(
            Instruction(operation, results, list(map(values.__getitem__, operands)), (), text, location)
        )
        values += results
    for place, number in writes:
        value = written[registers[place]] = values[number]
        value.name = registers[place].name
