"""Gives addresses and floats their types, and adds the casts that PTX does without."""

from collections.abc import Mapping, Sequence

from warplog.ir.model import Block, Function, Instruction, Value, ValueKind
from warplog.ir.ptx.addresses import Flows, Link, find_addresses
from warplog.ir.ptx.emitter import Globals, implied, spelt
from warplog.ir.ptx.library import described
from warplog.ir.ptx.statements import with_constants
from warplog.ir.ptx.types import VOID, integer, is_float, pointer, width
from warplog.ir.types import Space, Type, TypeKind

_OF_INTEGERS = frozenset(
    """add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp trunc zext sext uitofp sitofp switch smin smax
    umin umax smulhi umulhi abs popcount clz bit_reverse fshl fshr""".split()
)


def give_types(functions: Sequence[Function], returned: Mapping[Function, list[Value]], shared: Globals) -> None:
    """`returned` has a value for each result of each function, with its declared type."""
    flows = Flows(functions, returned, shared.address_bits)
    spaces = find_addresses(flows)
    for start in [value for value in flows.users if is_float(value.type) and value.kind is not ValueKind.UNDEFINED]:
        pending = [start]
        for value in pending:
            for user in flows.users.get(value, ()):
                if flows.links[user] is Link.JOIN and user.type.kind is TypeKind.INT and user not in spaces:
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
            if (opcode := instruction.operation.opcode) != "phi":
                self._fit(instruction)
            self._done.append(instruction)
            if opcode in ("atomic", "extractelement") and instruction.results and instruction.result.type.space:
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

    def _fit(self, instruction: Instruction) -> None:
        operation, operands = instruction.operation, instruction.operands
        opcode = operation.detail.opcode or operation.opcode
        if opcode in _OF_INTEGERS:
            if instruction.results and instruction.results[0].type.space:
                self._step(instruction)
            elif opcode == "icmp" and operands[0].type.space and self._fits(operands[1], operands[0].type):
                operands[1] = self._as(operands[1], operands[0].type, instruction)
            else:
                for position, value in enumerate(operands):
                    if value.type.kind is not TypeKind.INT and value.type.kind is not TypeKind.BOOL:
                        operands[position] = self._as(value, integer(width(value.type)), instruction)
        elif opcode in ("copy", "select"):
            for position in range(opcode == "select", len(operands)):
                operands[position] = self._as(operands[position], instruction.results[0].type, instruction)
        elif opcode == "bitcast" or opcode == "insertelement":
            if (value := operands[opcode != "bitcast"]).type.space:
                operands[opcode != "bitcast"] = self._as(value, integer(value.type.bits), instruction)
        elif opcode == "ret" or operation.callee in self._callees:
            places = self._callees[operation.callee].arguments if operation.callee else self._returned
            for position, (value, place) in enumerate(zip(operands, places, strict=False)):
                if width(value.type) == width(place.type):
                    operands[position] = self._exactly(value, place.type, instruction)
        elif opcode == "call":
            instruction.operation = described(instruction, list(map(self._flows.literal, operands)), self._address_bits)
        elif opcode in ("barrier", "lane_vote", "ballot", "lane_reduce") and not operation.detail.touches:
            instruction.operation = with_constants(operation, list(map(self._flows.literal, operands)))
        elif isinstance(operation.native, tuple):
            for position, space in operation.native:
                operands[position] = self._address(operands[position], space, instruction)

    def _fits(self, value: Value, type_: Type) -> bool:
        return value.type is type_ or value.kind is ValueKind.CONSTANT

    def _step(self, instruction: Instruction) -> None:
        """Its result is an address, and so is exactly one operand."""
        opcode, mnemonic = "bitcast", instruction.operation.mnemonic
        if self._flows.links[instruction.result] is not Link.RESIZE:
            opcode, (base, offset) = "getelementptr", sorted(instruction.operands, key=lambda each: not each.type.space)
            type_ = integer(width(offset.type))
            offset = self._as(offset, type_, instruction)
            if instruction.opcode == "sub" and offset.literal is not None:
                offset = self._constants.of(type_, -offset.literal)
            elif instruction.opcode == "sub":
                offset = self._add("sub", Value("", type_), [self._constants.of(type_, 0), offset], instruction)
            instruction.operands = [base, offset]
        instruction.operation = spelt(implied(opcode), mnemonic) if mnemonic else implied(opcode)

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
