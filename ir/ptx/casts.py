"""Gives addresses and floats their types, and adds the casts that PTX does without."""

from collections.abc import Callable, Mapping, Sequence

from warplog.ir.model import Block, Function, Instruction, Value, ValueKind
from warplog.ir.ptx.addresses import JOIN, RESIZE, SUB, Flows, find_addresses
from warplog.ir.ptx.emitter import Globals, implied, spelt
from warplog.ir.ptx.library import described
from warplog.ir.ptx.statements import with_constants
from warplog.ir.ptx.types import VOID, integer, is_float, pointer, width
from warplog.ir.types import Space, Type, TypeKind

_WHOLE = (TypeKind.INT, TypeKind.BOOL)


def give_types(functions: Sequence[Function], returned: Mapping[Function, list[Value]], shared: Globals) -> None:
    """`returned` has a value for each result of each function, with its declared type."""
    flows = Flows(functions, returned, shared.address_bits)
    spaces = find_addresses(flows)
    for start in [value for value in flows.users if is_float(value.type) and value.kind is not ValueKind.UNDEFINED]:
        pending = [start]
        for value in pending:
            for user in flows.users.get(value, ()):
                if flows.links[user] is JOIN and user.type.kind is TypeKind.INT and user not in spaces:
                    user.type = start.type
                    pending.append(user)
    for value, space in spaces.items():
        value.type = pointer(space, width(value.type))
    callees = {each.name: each for each in functions}
    for function in functions:
        function.return_type = returned[function][0].type if returned[function] else VOID
        casts = _Casts(shared, flows, callees, returned[function])
        for block in function.blocks:
            casts.fill(block)
        casts.fill_edges(function)


class _Casts:
    def __init__(self, shared: Globals, flows: Flows, callees: Mapping[str, Function], returned: list[Value]) -> None:
        self._constants, self._flows, self._callees, self._returned = shared.constants, flows, callees, returned
        self._address_bits = shared.address_bits
        self._done: list[Instruction] = []
        self._made: dict[tuple[Value, Type], Value] = {}

    def fill(self, block: Block) -> None:
        self._done, self._made = [], {}
        for instruction in block.instructions:
            operation = instruction.operation
            if fit := _FITS.get(
                operation.detail.opcode or operation.opcode, _Casts._access if operation.native else None
            ):
                fit(self, instruction)
            self._done.append(instruction)
            if (
                operation.opcode in ("atomic", "extractelement")
                and instruction.results
                and instruction.results[0].type.space
            ):
                address = instruction.result
                instruction.results = (Value("", integer(address.type.bits)),)
                self._add("inttoptr", address, [instruction.result], instruction)
        block.instructions = self._done

    def fill_edges(self, function: Function) -> None:
        for phi in [phi for block in function.blocks for phi in block.phis]:
            for position, (value, block) in enumerate(zip(phi.operands, phi.blocks, strict=True)):
                if value.type is not phi.result.type:
                    self._done, self._made = [], {}
                    phi.operands[position] = self._as(value, phi.result.type, block.terminator)
                    block.instructions[-1:-1] = self._done

    # ---- What each kind of instruction needs of its operands ----

    def _integers(self, instruction: Instruction) -> None:
        if instruction.results and instruction.results[0].type.space:
            self._step(instruction)
            return
        for position, value in enumerate(instruction.operands):
            if value.type.kind not in _WHOLE:
                instruction.operands[position] = self._as(value, integer(width(value.type)), instruction)

    def _comparison(self, instruction: Instruction) -> None:
        left, right = instruction.operands
        if left.type.space and (right.type is left.type or right.kind is ValueKind.CONSTANT):
            instruction.operands[1] = self._as(right, left.type, instruction)
        else:
            self._integers(instruction)

    def _choice(self, instruction: Instruction) -> None:
        operands, type_ = instruction.operands, instruction.results[0].type
        for position in range(instruction.operation.opcode == "select", len(operands)):
            operands[position] = self._as(operands[position], type_, instruction)

    def _bits(self, instruction: Instruction) -> None:
        position = instruction.operation.opcode == "insertelement"
        if (value := instruction.operands[position]).type.space:
            instruction.operands[position] = self._as(value, integer(value.type.bits), instruction)

    def _passing(self, instruction: Instruction) -> None:
        callee, operands = self._callees.get(instruction.operation.callee or ""), instruction.operands
        if instruction.opcode == "call" and not callee:
            instruction.operation = described(instruction, list(map(self._flows.literal, operands)), self._address_bits)
            return
        places = callee.arguments if callee else self._returned
        for position, (value, place) in enumerate(zip(operands, places, strict=False)):
            if width(value.type) == width(place.type):
                operands[position] = self._exactly(value, place.type, instruction)

    def _among_lanes(self, instruction: Instruction) -> None:
        if instruction.operation.detail.touches:
            self._access(instruction)
        else:
            literals = list(map(self._flows.literal, instruction.operands))
            instruction.operation = with_constants(instruction.operation, literals)

    def _access(self, instruction: Instruction) -> None:
        operands, addresses = instruction.operands, instruction.operation.native
        for position, space in addresses if isinstance(addresses, tuple) else ():
            operands[position] = self._address(operands[position], space, instruction)

    def _step(self, instruction: Instruction) -> None:
        """Its result is an address, and so is exactly one operand."""
        opcode, mnemonic = "bitcast", instruction.operation.mnemonic
        if (link := self._flows.links[instruction.results[0]]) is not RESIZE:
            opcode, (base, offset) = "getelementptr", instruction.operands
            if offset.type.space and not base.type.space:
                base, offset = offset, base
            type_ = integer(width(offset.type))
            offset = self._as(offset, type_, instruction)
            if link is SUB and offset.literal is not None:
                offset = self._constants.of(type_, -offset.literal)
            elif link is SUB:
                offset = self._add("sub", Value("", type_), [self._constants.of(type_, 0), offset], instruction)
            instruction.operands = [base, offset]
        instruction.operation = spelt(implied(opcode), mnemonic) if mnemonic else implied(opcode)

    # ---- Casts ----

    def _address(self, value: Value, space: Space | None, reader: Instruction) -> Value:
        """A global address is also a generic one."""
        own = value.type.space
        if own and (space in (None, own) or (own, space) == (Space.GLOBAL, Space.GENERIC)):
            return value
        type_ = pointer(space or Space.GENERIC, width(value.type))
        return self._cast("addrspacecast", value, type_, reader) if own else self._as(value, type_, reader)

    def _as(self, value: Value, type_: Type, reader: Instruction) -> Value:
        """An integer may stand where a float is read, and one kind of address for another."""
        if value.type is type_ or (value.type.space and type_.space) or type_.kind is TypeKind.ARRAY:
            return value
        if value.kind in (ValueKind.CONSTANT, ValueKind.UNDEFINED):
            return self._constants.retyped(value, type_)
        if value.type.space:
            return self._cast("ptrtoint", value, integer(value.type.bits), reader)
        if is_float(type_):
            return value
        if is_float(value.type):
            value = self._cast("bitcast", value, integer(width(value.type)), reader)
        return self._cast("inttoptr", value, type_, reader) if type_.space else value

    def _exactly(self, value: Value, type_: Type, reader: Instruction) -> Value:
        value = self._as(value, type_, reader)
        if value.type is type_ or TypeKind.ARRAY in (value.type.kind, type_.kind):
            return value
        return self._cast("addrspacecast" if type_.space else "bitcast", value, type_, reader)

    def _cast(self, opcode: str, value: Value, type_: Type, reader: Instruction) -> Value:
        if (value, type_) not in self._made:
            self._made[value, type_] = self._add(opcode, Value("", type_), [value], reader)
        return self._made[value, type_]

    def _add(self, opcode: str, result: Value, operands: list[Value], beside: Instruction) -> Value:
        self._done.append(Instruction(implied(opcode), (result,), operands, location=beside.location))
        return result


_OF_INTEGERS = """add sub mul udiv sdiv urem srem shl lshr ashr and or xor trunc zext sext uitofp sitofp switch
    smin smax umin umax smulhi umulhi abs popcount clz bit_reverse fshl fshr"""
_FITS: dict[str, Callable[[_Casts, Instruction], None]] = {
    opcode: fit
    for opcodes, fit in (
        (_OF_INTEGERS, _Casts._integers),
        ("icmp", _Casts._comparison),
        ("copy select", _Casts._choice),
        ("bitcast insertelement", _Casts._bits),
        ("call ret", _Casts._passing),
        ("barrier lane_vote ballot lane_reduce", _Casts._among_lanes),
    )
    for opcode in opcodes.split()
}
