"""Builds the instructions of one function, over registers that are not yet in SSA form.

One statement may become several instructions. Only one of them has its mnemonic, and the others are `implied`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from warplog.ir import model
from warplog.ir.details import UNKNOWN_SIZE, Detail, Index, Step
from warplog.ir.model import Block, Instruction, Location, Value, ValueDetail, ValueKind
from warplog.ir.operations import Effect, Operation, Trait
from warplog.ir.ptx.constants import quoted
from warplog.ir.ptx.specials import special_bits, special_meaning
from warplog.ir.ptx.syntax import Address, Broken, Modified, Operand, Real, Register, Special, Variable
from warplog.ir.ptx.types import BITS, BOOL, BYTE, SPACES, Constants, integer, named, pointer, type_of, width
from warplog.ir.types import Space, Type, TypeKind

_FORMS = frozenset(
    """add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp fadd fsub fmul fdiv fneg fcmp trunc zext sext
    fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast copy select extractelement
    insertelement getelementptr phi br switch ret unreachable exit other""".split()
)
_EFFECTS = {
    **dict.fromkeys(("udiv", "sdiv", "urem", "srem"), frozenset({Effect.TRAPS})),
    **dict.fromkeys(("br", "switch", "ret", "unreachable", "exit"), frozenset({Effect.CONTROL})),
}
_COMMUTATIVE = frozenset("add mul and or xor fadd fmul smin smax umin umax fma".split())
CARRY = Register("CC.CF", "pred")
IMPLIED = frozenset({Trait.IMPLIED})


@cache
def implied(opcode: str, predicate: str | None = None) -> Operation:
    traits = IMPLIED | ({Trait.COMMUTATIVE} if opcode in _COMMUTATIVE else set())
    effects, signature = _EFFECTS.get(opcode, frozenset()), (opcode, predicate)
    if opcode == "getelementptr":
        step = Step(indices=(Index(1, 1),))
        return Operation(opcode, "", effects, traits, signature, subject=BYTE, detail=Detail(step=step))
    if opcode in _FORMS:
        return Operation(opcode, "", effects, traits, signature, predicate=predicate)
    return Operation("other", "", effects, traits, signature, detail=Detail(opcode))


@lru_cache(maxsize=8192)
def spelt(operation: Operation, mnemonic: str) -> Operation:
    """The same, as the instruction that the input has."""
    signature = operation.signature and (mnemonic, operation.signature)
    return replace(operation, mnemonic=mnemonic, traits=operation.traits - IMPLIED, signature=signature)


@cache
def _reading(special: Special) -> Operation:
    _, effects, traits, detail, form, _ = special_meaning(special)
    return Operation(form, "", effects, traits | IMPLIED, special, detail=detail)


@dataclass
class Globals:
    """What the functions of a module share."""

    address_bits: int
    in_memory: set[Variable]
    """Of the parameters."""
    constants: Constants = field(default_factory=Constants)
    values: dict[Variable, Value] = field(default_factory=dict)

    def address_of(self, variable: Variable) -> Value:
        if variable not in self.values:
            space = SPACES.get(variable.space, Space.GENERIC)
            value = Value(variable.name, pointer(space, self.address_bits), ValueKind.GLOBAL, native=variable)
            if variable.space != "func":
                size = type_of(variable).size or (0 if space is Space.SHARED else UNKNOWN_SIZE)
                # The host may change any variable before a launch, so an initializer says nothing.
                value.detail = ValueDetail(variable=model.Variable(space, size))
            self.values[variable] = value
        return self.values[variable]


@dataclass(eq=False, slots=True)
class Stretch:
    """A block, with what SSA form needs to know of it."""

    block: Block
    written: dict[Register, Value] = field(default_factory=dict)
    """The last value of each."""
    exposed: dict[Register, Value] = field(default_factory=dict)
    """The stand-in for each that it reads before it writes."""

    def stand_in(self, register: Register) -> Value:
        if register not in self.exposed:
            self.exposed[register] = Value("", named(register.type), ValueKind.REGISTER)
        return self.exposed[register]


class Emitter:
    def __init__(self, shared: Globals) -> None:
        self.shared, self.constant = shared, shared.constants.of
        self.stretch = Stretch(Block("entry"))
        self.allocations: list[Instruction] = []
        self.addresses: dict[Variable, Value] = {}
        """Of the variables that only this function has."""
        self.guarded_writes: list[Instruction] = []
        self.text = ""
        self.location: Location | None = None

    # ---- Instructions ----

    def emit(self, operation: Operation, results: Sequence[Value], operands: list[Value]) -> Instruction:
        instruction = Instruction(operation, results, operands, (), self.text, self.location)
        self.stretch.block.instructions.append(instruction)
        return instruction

    def step(self, opcode: str, type_: Type, *operands: Value | int, predicate: str | None = None) -> Value:
        """An integer is a constant of the result's type."""
        result = Value("", type_)
        values = [each if isinstance(each, Value) else self.constant(type_, each) for each in operands]
        self.emit(implied(opcode, predicate), (result,), values)
        return result

    def compare(self, predicate: str, left: Value, right: Value | int) -> Value:
        other = right if isinstance(right, Value) else self.constant(integer(width(left.type)), right)
        return self.step("icmp", BOOL, left, other, predicate=predicate)

    def resized(self, value: Value, bits: int, is_signed: bool = False) -> Value:
        if (own := width(value.type)) == bits:
            return value
        if value.literal is not None:
            return self.constant(integer(bits), value.literal if is_signed else value.literal % 2**own)
        return self.step("trunc" if bits < own else "sext" if is_signed else "zext", integer(bits), value)

    def allocation(self, variable: Variable) -> Instruction:
        address = Value("", pointer(Space.PRIVATE, self.shared.address_bits))
        held, effects = type_of(variable), frozenset({Effect.ALLOCATES})
        align = min(variable.align or held.align, 2**30)
        operation = Operation("alloca", "", effects, IMPLIED, subject=held, align=align)
        length = "" if variable.count is None else f"[{variable.count}]"
        text = f".{variable.space} .{variable.type} {variable.name}{length}"
        return Instruction(operation, (address,), [], (), text, self.location)

    # ---- Operands ----

    def current(self, register: Register) -> Value:
        return self.stretch.written.get(register) or self.stretch.stand_in(register)

    def address_of(self, variable: Variable) -> Value:
        if variable.space not in ("local", "param"):
            return self.shared.address_of(variable)
        if variable not in self.addresses:
            self.allocations.append(self.allocation(variable))
            self.addresses[variable] = self.allocations[-1].result
            self.addresses[variable].name = variable.name
        return self.addresses[variable]

    def fitting(self, operand: Operand) -> Type:
        """For a constant whose instruction gives it no type."""
        if isinstance(operand, Real):
            return named("f32" if operand.bits == 32 else "f64")
        return integer(64 if isinstance(operand, int) and not -(2**31) <= operand < 2**32 else 32)

    def value_of(self, operand: Operand, like: Type) -> Value:
        """At its own width, if it has one."""
        if isinstance(operand, Register):
            return self.current(operand)
        if isinstance(operand, int):
            is_real = like.kind is TypeKind.FLOAT
            return self.constant(like, Real(float(operand), f"{operand}.0") if is_real else operand)
        if isinstance(operand, Real):
            return self.constant(like, operand)
        if isinstance(operand, Variable):
            return self.address_of(operand)
        if isinstance(operand, Special):
            return self.emit(_reading(operand), (Value("", integer(special_bits(operand))),), []).result
        if isinstance(operand, Address) and operand.base and not operand.rest:
            base = self.value_of(operand.base, like)
            return self.step("add", integer(width(base.type)), base, operand.offset) if operand.offset else base
        if isinstance(operand, Modified) and operand.modifier == "!":
            return self.step("xor", BOOL, self.read(operand.operand, BOOL), 1)
        raise Broken(f"an operand of {quoted(self.text)} is of the wrong kind")

    def read(self, operand: Operand, type_: Type) -> Value:
        """A register may be wider than the instruction's type."""
        value = self.current(operand) if type(operand) is Register else self.value_of(operand, type_)
        if value.type is type_ or (own := width(value.type)) == (bits := width(type_)):
            return value
        if isinstance(operand, Register) and (own < bits or bits == 1):
            raise Broken(f"{quoted(operand.name)} is a .{operand.type}, which {quoted(self.text)} cannot read")
        return self.resized(value, bits)

    def assign(self, register: Operand, value: Value, guard: Value | None = None, is_signed: bool = False) -> None:
        """A register may be wider than the result. Where `guard` fails, it keeps what it had."""
        if not isinstance(register, Register):
            if register is None:
                return
            raise Broken(f"{quoted(self.text)} must write to a register")
        if (own := width(value.type)) != (bits := BITS[register.type]):
            if own > bits or own == 1:
                raise Broken(f"{quoted(register.name)} is a .{register.type}, which {quoted(self.text)} cannot write")
            value = self.resized(value, bits, is_signed)
        type_ = integer(bits) if value.type.space else value.type
        if guard:
            value = self.step("select", type_, guard, value, self.current(register))
            self.guarded_writes.append(self.stretch.block.instructions[-1])
        elif value.name or value.kind is not ValueKind.RESULT:
            value = self.step("copy", type_, value)
        value.name = register.name
        self.stretch.written[register] = value
