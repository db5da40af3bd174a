"""A statement that stays one operation, such as an access, a barrier or a matrix product."""

from dataclasses import replace
from functools import lru_cache

from warplog.ir.details import Detail, Touch
from warplog.ir.model import Value
from warplog.ir.operations import Effect, Operation, Trait
from warplog.ir.ptx.emitter import IMPLIED, Emitter
from warplog.ir.ptx.meanings import Meaning, meaning_of, placed
from warplog.ir.ptx.mnemonics import Mnemonic
from warplog.ir.ptx.syntax import Address, Broken, Modified, Operand, Register, Vector, leaves
from warplog.ir.ptx.types import BITS, SPACES, WORD, integer, is_float, named, pointer, vector, width
from warplog.ir.types import Space, Type

_TRANSFERS = ("load", "store", "atomic")


def apply(out: Emitter, mnemonic: Mnemonic, meaning: Meaning, operands: list[Operand], guard: Value | None) -> None:
    """A load, a store or an atomic moves one value, so the registers of a vector are gathered and taken apart."""
    is_transfer = meaning.form in _TRANSFERS
    moved = [touch.stored for touch in meaning.detail.touches or ()]
    moved += [meaning.results + 1] * (meaning.form == "atomic")
    order = list(range(meaning.results, len(operands))) + [0] * meaning.accumulates
    if meaning.form == "store":
        order[:2] = 1, 0
    values: list[Value] = []
    places: list[tuple[int, int | None] | None] = [None] * len(operands)
    for index in order:
        operand = operands[index]
        places[index] = len(values), operand.offset if isinstance(operand, Address) else None
        if isinstance(operand, Address):
            values += _address(out, operand)
        elif index in moved:
            values.append(_gathered(out, mnemonic, operand))
        else:
            values += _each(out, operand)
    condition = len(values) if guard and meaning.detail.touches else None
    values += [guard] if guard and meaning.detail.touches else []
    selectors = tuple(
        (index, each.modifier) for index, each in enumerate(operands) if type(each) is Modified and each.modifier != "!"
    )
    operation = _operation(mnemonic.text, meaning, tuple(places), condition, selectors)

    destinations = leaves(Vector(tuple(operands[: meaning.results])))
    if is_transfer and destinations:
        if len(destinations) != mnemonic.lanes:
            raise Broken(f"{mnemonic.text} has the wrong destination")
        element = named(mnemonic.types[-1])
        whole = Value("", element if mnemonic.lanes == 1 else vector(element, mnemonic.lanes))
        out.emit(operation, (whole,), values)
        for position, register in enumerate(destinations):
            if mnemonic.lanes == 1:
                out.assign(register, whole, guard, mnemonic.types[-1][0] == "s")
            elif register:
                part = out.step("extractelement", element, whole, out.constant(WORD, position))
                out.assign(register, part, guard, mnemonic.types[-1][0] == "s")
    else:
        registers = [each for each in destinations if each is not None]
        results = [Value("", _result_type(mnemonic, meaning, each)) for each in registers]
        out.emit(operation, results, values)
        for register, result in zip(registers, results, strict=True):
            out.assign(register, result, guard)


def _address(out: Emitter, address: Address) -> list[Value]:
    bits = out.shared.address_bits
    base = out.value_of(address.base, integer(bits)) if address.base else out.constant(integer(bits), 0)
    if width(base.type) not in (32, 64):
        raise Broken("an address must have 32 or 64 bits")
    return [base, *_each(out, Vector(address.rest))] if address.rest else [base]


def _each(out: Emitter, operand: Operand) -> list[Value]:
    if isinstance(operand, Modified) and operand.modifier == "!":
        return [out.value_of(operand, WORD)]
    return [
        out.current(leaf) if type(leaf) is Register else out.value_of(leaf, out.fitting(leaf))
        for leaf in leaves(operand)
    ]


def _gathered(out: Emitter, mnemonic: Mnemonic, operand: Operand) -> Value:
    element, parts = named(mnemonic.types[-1]), operand.parts if isinstance(operand, Vector) else (operand,)
    if len(parts) != mnemonic.lanes:
        raise Broken(f"{mnemonic.text} has the wrong source")
    if mnemonic.lanes == 1:
        return out.read(parts[0], element)
    whole = out.shared.constants.undefined(vector(element, mnemonic.lanes))
    for position, part in enumerate(parts):
        if part is not None:
            whole = out.step("insertelement", whole.type, whole, out.read(part, element), out.constant(WORD, position))
    return whole


def _result_type(mnemonic: Mnemonic, meaning: Meaning, register: Operand) -> Type:
    if not isinstance(register, Register):
        raise Broken(f"{mnemonic.text} must write to a register")
    if meaning.detail.step and BITS[register.type] >= 32:
        return pointer(SPACES.get(mnemonic.space, Space.GENERIC), BITS[register.type])
    if mnemonic.types and is_float(stated := named(mnemonic.types[0])) and width(stated) == BITS[register.type]:
        return stated
    return named(register.type)


@lru_cache(maxsize=16384)
def _operation(
    mnemonic: str,
    meaning: Meaning,
    places: tuple[tuple[int, int | None] | None, ...],
    condition: int | None,
    selectors: tuple[tuple[int, str], ...],
) -> Operation:
    """`places` has, for each written operand that is read, its position, and its offset if it is an address."""
    known = {index: place for index, place in enumerate(places) if place}
    detail = placed(meaning.detail, {index: (position, offset or 0) for index, (position, offset) in known.items()})
    touches = detail.touches or ()
    if condition is not None:
        detail = detail._replace(touches=tuple(touch._replace(condition=condition) for touch in touches))
    bracketed = {position for position, offset in known.values() if offset is not None}
    addresses = {touch.address: touch.space for touch in touches if touch.address in bracketed}
    if detail.step:
        addresses[detail.step.base] = None
    return Operation(
        meaning.form,
        mnemonic,
        meaning.effects,
        meaning.traits,
        (mnemonic, places, selectors),
        address=touches[0].address if meaning.form in _TRANSFERS else None,
        align=touches[0].align if meaning.form in _TRANSFERS else 0,
        native=tuple(addresses.items()),
        detail=detail,
    )


def with_constants(operation: Operation, literals: list[int | None]) -> Operation:
    """Of a barrier or a vote, given its operands' values: nvcc puts even a constant mask of lanes in a register."""
    has_result = Effect.BARRIER not in operation.effects or ".red" in operation.mnemonic
    meaning = meaning_of(operation.mnemonic, [None, *literals] if has_result else literals)
    return _restated(operation, meaning.traits, meaning.detail)


@lru_cache(maxsize=1024)
def _restated(operation: Operation, traits: frozenset[Trait], detail: Detail) -> Operation:
    return replace(operation, traits=traits, detail=detail)


def transfer(opcode: str, type_: Type) -> Operation:
    """Of a whole parameter, to or from the memory that holds it."""
    is_store = opcode == "store"
    touch = Touch(int(is_store), "write" if is_store else "read", type_.size, stored=0 if is_store else None)
    effects = frozenset({Effect.WRITES if is_store else Effect.READS})
    return Operation(opcode, "", effects, IMPLIED, address=touch.address, detail=Detail(touches=(touch,)))
