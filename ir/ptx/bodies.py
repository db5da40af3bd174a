"""From a function's statements to its blocks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from warplog.ir.model import Block, Location, Value, ValueKind
from warplog.ir.operations import Operation, Trait
from warplog.ir.ptx.arithmetic import speller_of
from warplog.ir.ptx.emitter import CARRY, Emitter, Globals, Stretch, implied, spelt
from warplog.ir.ptx.meanings import ANYTHING, meaning_of
from warplog.ir.ptx.mnemonics import CONTROL, Mnemonic, parts_of
from warplog.ir.ptx.parameters import parameter_address
from warplog.ir.ptx.ssa import connect
from warplog.ir.ptx.statements import apply, transfer
from warplog.ir.ptx.syntax import (
    Broken,
    Definition,
    Label,
    Operand,
    Program,
    Register,
    Repeat,
    Statement,
    Variable,
    Vector,
)
from warplog.ir.ptx.templates import Template, fill, template_of
from warplog.ir.ptx.types import BITS, BOOL, SPACES, WORD, integer, named, pointer, type_of
from warplog.ir.types import Space

_ONCE_FOR_ALL_LANES = replace(implied("copy"), traits=frozenset({Trait.IMPLIED, Trait.UNIFORM}), signature="uniform")


class Body:
    """A scalar parameter that is not in memory is held like a register."""

    def __init__(
        self, definition: Definition, shared: Globals, program: Program, templates: dict[Statement, Template]
    ) -> None:
        self._definition, self._program, self._shared_templates = definition, program, templates
        self._out = Emitter(shared)
        self._in_memory = shared.in_memory
        self._held: dict[Variable, Register] = {}
        self._labelled: dict[Label, Stretch] = {}
        self._names: dict[str, int] = {"entry": 0}
        self._last_label, self._is_open = "entry", True
        self._stretches = [self._out.stretch]
        self.arguments = [self._argument(each) for each in definition.parameters]
        own: dict[Statement, Template] = {}
        for item in definition.body:
            if type(item) is Repeat:
                if not self._is_open:
                    self._start(Stretch(Block("")))
                if (template := own.get(item.pattern)) is None:
                    template = own[item.pattern] = templates.get(item.pattern) or self._template(item)
                fill(self._out.stretch, template, item)
            elif isinstance(item, Statement):
                self._statement(item, item.location)
            elif isinstance(item, Label) and item.is_target:
                self._last_label = item.name
                self._start(self._stretch_of(item), item.name)
        if self._is_open:
            self._return("")
        self._stretches[0].block.instructions[:0] = self._out.allocations
        connect(self._stretches, self._out.guarded_writes, shared.constants)
        self.blocks = [each.block for each in self._stretches]

    # ---- Blocks ----

    def _stretch_of(self, label: Operand) -> Stretch:
        if not isinstance(label, Label) or not label.marks_code:
            raise Broken("a branch must name the label of an instruction")
        return self._labelled.setdefault(label, Stretch(Block("")))

    def _start(self, stretch: Stretch, name: str = "") -> None:
        """A block with no label is called after the last one."""
        if self._is_open:
            self._end("br", "", [], stretch)
        name = name or self._last_label
        count = self._names[name] = self._names.get(name, -1) + 1
        stretch.block.name = f"{name}.{count}" if count else name
        self._stretches.append(stretch)
        self._out.stretch, self._is_open = stretch, True

    def _end(self, opcode: str, mnemonic: str, operands: list[Value], *targets: Stretch) -> None:
        instructions = self._out.stretch.block.instructions
        if not mnemonic and not operands and instructions:  # Control just runs on.
            self._out.location = instructions[-1].location
        operation = spelt(implied(opcode), mnemonic) if mnemonic else implied(opcode)
        self._out.emit(operation, (), operands).blocks = [each.block for each in targets]
        self._is_open = False

    def _fork(self, statement: Statement, taken: Stretch, mnemonic: str = "") -> Stretch:
        """Gives the block for when the guard fails."""
        condition, other = self._out.read(statement.guard, BOOL), Stretch(Block(""))
        if mnemonic.endswith(".uni"):
            condition = self._out.emit(_ONCE_FOR_ALL_LANES, (Value("", BOOL),), [condition]).result
        self._end("br", mnemonic, [condition], *((other, taken) if statement.is_negated else (taken, other)))
        return other

    # ---- Statements ----

    def _template(self, repeat: Repeat) -> Template:
        stretch, self._out.stretch = self._out.stretch, Stretch(Block(""))
        self._statement(repeat.pattern, repeat.location)
        template, self._out.stretch = template_of(self._out.stretch, repeat.pattern.slots), stretch
        # Each function has its own `alloca`, even for a local variable of the module.
        if self._out.addresses.keys().isdisjoint(repeat.pattern.slots):
            self._shared_templates[repeat.pattern] = template
        return template

    def _statement(self, statement: Statement, location: Location | None) -> None:
        if not self._is_open:
            self._start(Stretch(Block("")))
        self._out.text, self._out.location = statement.text, location
        try:
            self._guarded(statement, parts_of(statement.mnemonic))
        except Broken as error:
            raise Broken(str(error), statement.at) from None

    def _guarded(self, statement: Statement, mnemonic: Mnemonic) -> None:
        out = self._out
        if not statement.guard:
            self._unguarded(statement, mnemonic, None)
        elif mnemonic.head == "bra":
            self._start(self._fork(statement, self._target(statement), mnemonic.text))
        elif _can_be_masked(mnemonic, statement.operands):
            guard = out.current(statement.guard)
            self._unguarded(statement, mnemonic, out.step("xor", BOOL, guard, 1) if statement.is_negated else guard)
        else:
            after = self._fork(statement, inside := Stretch(Block("")))
            self._start(inside)
            self._unguarded(statement, mnemonic, None)
            self._start(after)

    def _unguarded(self, statement: Statement, mnemonic: Mnemonic, guard: Value | None) -> None:
        """`guard` only masks its accesses and its writes to registers."""
        out, operands, head = self._out, statement.operands, mnemonic.head
        start = len(out.stretch.block.instructions)
        if (speller := speller_of(mnemonic.text)) and (results := speller(out, operands)) is not None:
            if mnemonic.has("cc"):
                operands = [Vector((operands[0], CARRY))]
            self._assign(start, mnemonic, operands[0], [results] if isinstance(results, Value) else results, guard)
        elif head == "cvta" and mnemonic.is_familiar:
            self._assign(start, mnemonic, operands[0] if operands else None, [self._cast(mnemonic, operands)], guard)
        elif head in CONTROL:
            self._control(statement, mnemonic)
        elif head == "alloca":
            self._assign(start, mnemonic, operands[0] if operands else None, [self._grow_stack(operands)], guard)
        elif register := self._held_parameter(mnemonic, operands):
            self._pass(start, mnemonic, register, operands)
        else:
            meaning = meaning_of(mnemonic.text, operands)
            if self._reads_kernel_parameter(mnemonic, operands):
                meaning = meaning._replace(traits=frozenset({Trait.INVARIANT}))
            apply(out, mnemonic, meaning, operands, guard)
            if head == "trap":
                self._end("unreachable", "", [])

    def _assign(
        self, start: int, mnemonic: Mnemonic, destination: Operand, values: Sequence[Value], guard: Value | None
    ) -> None:
        """The instruction that gives the first value gets the mnemonic."""
        out, instructions = self._out, self._out.stretch.block.instructions
        registers = destination.parts if isinstance(destination, Vector) else (destination,)
        if len(registers) != len(values):
            raise Broken(f"{mnemonic.text} has the wrong destination")
        for register, value in zip(registers, values, strict=True):
            out.assign(register, value, guard, mnemonic.types[0][0] == "s" if mnemonic.types else False)
        if len(instructions) == start:
            out.step("copy", values[0].type, values[0])
        main = instructions[-1]
        if main.results[0] is not values[0]:
            main = next((each for each in instructions[start:] if each.results[0] is values[0]), main)
        main.operation = spelt(main.operation, mnemonic.text)

    def _cast(self, mnemonic: Mnemonic, operands: list[Operand]) -> Value:
        if len(operands) != 2 or len(mnemonic.types) != 1 or BITS[mnemonic.types[0]] < 32 or not mnemonic.spaces:
            raise Broken(f"{mnemonic.text} takes a state space, a size and two operands")
        bits, space = BITS[mnemonic.types[0]], SPACES.get(mnemonic.space, Space.CONSTANT)
        source, target = (Space.GENERIC, space) if mnemonic.has("to") else (SPACES.get(mnemonic.space), Space.GENERIC)
        address = self._out.read(operands[1], integer(bits))
        return self._out.emit(_cast_from(source), (Value("", pointer(target, bits)),), [address]).result

    def _grow_stack(self, operands: list[Operand]) -> Value:
        if len(operands) not in (2, 3):
            raise Broken("alloca takes 2 or 3 operands")
        size = operands[1] if isinstance(operands[1], int) else 0
        align = operands[2] if operands[2:] and isinstance(operands[2], int) else 8
        instruction = self._out.allocation(Variable("", "local", count=min(max(size, 0), 2**48), align=align))
        instruction.operands, instruction.text = [self._out.value_of(operands[1], WORD)], self._out.text
        self._out.stretch.block.instructions.append(instruction)
        return instruction.result

    # ---- Control ----

    def _target(self, statement: Statement) -> Stretch:
        if len(statement.operands) != 1:
            raise Broken("bra takes one label")
        return self._stretch_of(statement.operands[0])

    def _control(self, statement: Statement, mnemonic: Mnemonic) -> None:
        out, operands = self._out, statement.operands
        if mnemonic.head == "bra":
            self._end("br", mnemonic.text, [], self._target(statement))
        elif mnemonic.head == "brx":
            if len(operands) != 2 or not (isinstance(operands[1], Label) and operands[1].members):
                raise Broken("brx.idx takes an index and the label of a .branchtargets")
            targets = [self._stretch_of(each) for each in operands[1].members]
            cases = [out.constant(WORD, index) for index in range(len(targets))]
            # Any other index is undefined, so it may as well go where the last does.
            self._end("switch", mnemonic.text, [out.read(operands[0], WORD), *cases], targets[-1], *targets)
        elif mnemonic.head == "call":
            self._call(mnemonic.text, *operands)
        elif operands:
            raise Broken(f"{mnemonic.text} takes no operand")
        elif mnemonic.head == "exit" and not self._definition.is_kernel:
            self._end("exit", mnemonic.text, [])
        else:
            self._return(mnemonic.text)

    def _return(self, mnemonic: str) -> None:
        self._end("ret", mnemonic, [self._whole(each) for each in self._definition.returns])

    def _call(self, mnemonic: str, results: Operand, callee: Operand, arguments: Operand) -> None:
        assert isinstance(results, Vector) and isinstance(arguments, Vector)
        out, name = self._out, None
        if isinstance(callee, Variable) and callee.space == "func":
            name = self._program.aliases.get(callee.name, callee.name)
        elif not isinstance(callee, Register):
            raise Broken("a call must name a function or a register")
        formal = self._program.definitions[name].parameters if name in self._program.definitions else []
        by_address = [each in self._in_memory and type_of(each).element for each in formal]
        operands = [
            out.address_of(each) if isinstance(each, Variable) and any(by_address[at : at + 1]) else self._whole(each)
            for at, each in enumerate(arguments.parts)
        ]
        operands += [out.current(callee)] if isinstance(callee, Register) else []
        places = [each for each in results.parts if isinstance(each, Register | Variable)]
        values = [Value("", type_of(each)) for each in places]
        out.emit(Operation("call", mnemonic, ANYTHING, callee=name), values, operands)
        for place, value in zip(places, values, strict=True):
            self._receive(place, value)

    # ---- Parameters ----

    def _register_of(self, place: Operand) -> Register | None:
        if not isinstance(place, Variable):
            return place if isinstance(place, Register) else None
        if place.space != "param" or place.count is not None or place in self._in_memory:
            return None
        return self._held.setdefault(place, Register(place.name, place.type))

    def _argument(self, parameter: Register | Variable) -> Value:
        value = Value(parameter.name, type_of(parameter), ValueKind.ARGUMENT)
        if isinstance(parameter, Variable) and parameter.count is not None and parameter in self._in_memory:
            space = Space.CONSTANT if self._definition.is_kernel else Space.PRIVATE
            value.type, value.attributes = pointer(space, self._out.shared.address_bits), ("byval",)
            self._out.addresses[parameter] = value
            return value
        if isinstance(parameter, Variable) and parameter.pointee in SPACES and value.type.bits >= 32:
            value.type = pointer(SPACES[parameter.pointee], value.type.bits)
        if register := self._register_of(parameter):
            self._out.stretch.written[register] = value
        else:
            self._receive(parameter, value)
        return value

    def _receive(self, place: Register | Variable, value: Value) -> None:
        if register := self._register_of(place):
            self._out.assign(register, value)
        else:
            assert isinstance(place, Variable)
            self._out.emit(transfer("store", value.type), (), [value, self._out.address_of(place)])

    def _whole(self, place: Operand) -> Value:
        out = self._out
        if register := self._register_of(place):
            return out.current(register)
        if isinstance(place, Variable) and place.space == "param":
            value = Value("", type_of(place))
            return out.emit(transfer("load", value.type), (value,), [out.address_of(place)]).result
        return out.value_of(place, out.fitting(place))

    def _held_parameter(self, mnemonic: Mnemonic, operands: list[Operand]) -> Register | None:
        address = parameter_address(mnemonic, operands)
        return self._register_of(address.base) if address and isinstance(address.base, Variable) else None

    def _pass(self, start: int, mnemonic: Mnemonic, register: Register, operands: list[Operand]) -> None:
        out, type_ = self._out, named(mnemonic.types[0])
        if mnemonic.head == "ld":
            self._assign(start, mnemonic, operands[0], [out.read(register, type_)], None)
        else:
            self._assign(start, mnemonic, register, [out.read(operands[1], type_)], None)

    def _reads_kernel_parameter(self, mnemonic: Mnemonic, operands: list[Operand]) -> bool:
        if not (address := parameter_address(mnemonic, operands)) or mnemonic.head != "ld":
            return False
        base = address.base
        is_own = isinstance(base, Variable) and base.count is not None and base in self._definition.parameters
        return self._definition.is_kernel and (is_own or isinstance(base, Register))


def _can_be_masked(mnemonic: Mnemonic, operands: list[Operand]) -> bool:
    """Otherwise a guard becomes a branch, as it must for a barrier or for a store to a local variable."""
    if mnemonic.head in CONTROL or mnemonic.head == "alloca" or mnemonic.space in ("local", "param"):
        return False
    meaning = meaning_of(mnemonic.text, operands)
    return not meaning.effects or (bool(meaning.detail.touches) and not meaning.detail.barrier)


@cache
def _cast_from(space: Space | None) -> Operation:
    return replace(implied("addrspacecast"), native=((0, space),))
