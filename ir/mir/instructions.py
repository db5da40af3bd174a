"""One machine instruction, from its line: what it is, and what it does to each register unit."""

import re
from dataclasses import replace
from functools import lru_cache

from warplog.ir.details import Detail
from warplog.ir.mir.accesses import describe_access
from warplog.ir.mir.machine import Addressing, Behaviour, Fault, Machine
from warplog.ir.mir.operands import Operand, parse_operand, shorten
from warplog.ir.mir.registers import Registers
from warplog.ir.mir.source import SourceModule
from warplog.ir.model import Access, AccessKind, Block, Instruction, Unit, Value
from warplog.ir.operations import Effect, Operation, Trait
from warplog.ir.types import Space, Type, TypeKind

MAX_ACCESSES = 20_000_000

_UNKNOWN = frozenset({Effect.UNKNOWN})
_ANY_TARGET = [
    (r"(?:G_)?PHI$", Behaviour("phi")),
    (r"COPY$", Behaviour("copy")),
    (r"DBG_|CFI_INSTRUCTION$", Behaviour("debug")),
    (r"INLINEASM", Behaviour("asm", _UNKNOWN | {Effect.READS, Effect.WRITES})),
    (r"G_BR$", Behaviour("br", frozenset({Effect.CONTROL}), falls_through=False)),
    (r"G_BRCOND$", Behaviour("br", frozenset({Effect.CONTROL}))),
    (r"IMPLICIT_DEF$|REG_SEQUENCE$|(?:INSERT|EXTRACT)_SUBREG$|SUBREG_TO_REG$|KILL$|BUNDLE$", Behaviour()),
]
_MNEMONIC = re.compile(r"(?:[a-z][-a-z]* +)*([A-Z]\w*)(?: +|$)")
_STRING = re.compile(r'"[^"]*"')
_HIDDEN_STRING = re.compile(r'"([0-9]+)"')
_MEMORY_EFFECTS = {
    "load": Effect.READS,
    "store": Effect.WRITES,
    **dict.fromkeys(("volatile", "monotonic", "acquire", "release", "acq_rel", "seq_cst"), Effect.VOLATILE),
}
_MEMORY_WORD = re.compile(rf"(?<=[( ])(?:invariant|{'|'.join(_MEMORY_EFFECTS)})(?= )")
_COMPARISON = re.compile(r"\w*CMP")
_POINTERS = {space: Type(f"{space} pointer", TypeKind.POINTER, space=space) for space in Space}
_ASM_OPERAND_KIND, _ASM_CLOBBER = 0b111, 4


class InstructionReader:
    """Reads the instructions of one function. `finish` completes them, once all its registers are known."""

    def __init__(self, registers: Registers, source: SourceModule, blocks: dict[str, Block], accesses: int) -> None:
        self.accesses = accesses
        """In the module so far."""
        self._registers, self._source, self._blocks = registers, source, blocks
        self._defs: dict[str, Operand] = {}
        self._operands: dict[str, Operand] = {}
        self._operations: dict[tuple[str, str | None, str, bool], Operation] = {}
        self._accesses: dict[tuple[Operation, Detail], Operation] = {}
        self._masked: list[tuple[Instruction, frozenset[str]]] = []
        self.killed: list[tuple[Instruction, Unit]] = []
        self.dead: list[tuple[Instruction, Unit]] = []

    def block(self, name: str) -> Block:
        if name not in self._blocks:
            raise Fault(f"there is no block {shorten(name)}; is the file cut short?")
        return self._blocks[name]

    def read(self, text: str, code: str, opens_bundle: bool) -> Instruction:
        """`code` is `text` without its comments."""
        strings: list[str] = []
        if '"' in code:
            code = _STRING.sub(lambda match: _hide(match[0], strings), code)
        code, _, memory = code.partition(" :: ")
        left, equals, right = code.partition("=")
        if not equals:
            left, right = "", left
        match = _MNEMONIC.match(right := right.strip())
        if not match:
            raise Fault(f"expected a machine instruction, found `{shorten(text)}`")
        mnemonic, rest = match[1], right[match.end() :]
        behaviour = behaviour_of(self._registers.machine, mnemonic)
        rest, located, node = rest.partition("debug-location ")
        operands: list[Operand] = []
        # The members of a bundle run in order and say all that its header does.
        if behaviour.opcode != "debug" and not (opens_bundle and mnemonic == "BUNDLE"):
            if equals:
                operands = [self._defs.get(each) or self._new_def(each) for each in left.split(",")]
            if rest := rest.rstrip(", ") if located else rest:
                pieces = _balanced(rest.split(",")) if "(" in rest else rest.split(",")
                if strings:
                    pieces = [_reveal(each, strings) for each in pieces]
                operands += [self._operands.get(each) or self._new_operand(each) for each in pieces]
        callee = next((each.symbol for each in operands if each.symbol), None) if behaviour.opcode == "call" else None
        operation = self._operation(mnemonic, callee, memory, bool(equals))
        if operation.opcode in ("load", "store", "atomic"):
            operation = self._access(operation, operands, _reveal(memory, strings))
        instruction = Instruction(operation, (), [], text=text)
        if located:
            instruction.location = self._source.location(node.strip())
        self._count(sum([len(each.accesses) + len(each.undefines) for each in operands]))
        if operation.opcode == "phi":
            self._fill_phi(instruction, operands)
        else:
            self._fill(instruction, operands, behaviour)
        return instruction

    def finish(self) -> None:
        """Apply the register masks."""
        known = self._registers.machine.registers
        exposed = [
            (name, Access(AccessKind.CLOBBER, unit))
            for name, span in self._registers.physical.items()
            if not known[name].survives_calls and name not in self._registers.reserved
            for unit in span.units
        ]
        for instruction, preserved in self._masked:
            written = {access.unit for access in instruction.accesses if access.kind is not AccessKind.READ}
            clobbers = [access for name, access in exposed if name not in preserved and access.unit not in written]
            instruction.accesses = [*instruction.accesses, *clobbers]
            self._count(len(clobbers))

    def _count(self, accesses: int) -> None:
        self.accesses += accesses
        if self.accesses > MAX_ACCESSES:
            raise Fault(f"more register accesses than the limit of {MAX_ACCESSES:,}")

    def _new_def(self, text: str) -> Operand:
        operand = self._defs[text] = parse_operand(text.strip(), self._registers, is_def=True)
        return operand

    def _new_operand(self, text: str) -> Operand:
        operand = self._operands[text] = parse_operand(text.strip(), self._registers)
        return operand

    def _fill(self, instruction: Instruction, operands: list[Operand], behaviour: Behaviour) -> None:
        accesses: list[Access] = []
        defs: list[Operand] = []
        blocks: list[Block] = []
        for operand in operands:
            if operand.is_def:
                defs.append(operand)
                continue
            instruction.operands += operand.values
            accesses += operand.accesses
            if operand.flagged:
                self.killed += [(instruction, unit) for unit in operand.flagged]
            elif operand.block:
                blocks.append(self.block(operand.block))
            elif operand.preserved is not None:
                self._masked.append((instruction, operand.preserved))
        instruction.blocks = blocks or ()
        is_asm = behaviour.opcode == "asm"
        if len(defs) == 1 and not (defs[0].flagged or defs[0].undefines or behaviour.predicated or is_asm):
            instruction.results = defs[0].values
            accesses += defs[0].accesses
        elif defs:
            clobbers = _asm_clobbers(operands) if is_asm else []
            accesses += self._writes(instruction, defs, clobbers, accesses, behaviour)
        instruction.accesses = accesses

    def _writes(
        self,
        instruction: Instruction,
        defs: list[Operand],
        clobbers: list[Operand],
        reads: list[Access],
        behaviour: Behaviour,
    ) -> list[Access]:
        """One access for each unit: a result outlives a clobber, and a repeated def counts once."""
        ended: dict[Unit, Access] = {}
        written: dict[Unit, Access] = {}
        results: dict[Value, None] = {}
        read = {access.unit for access in reads} if behaviour.predicated else set()
        clobbering = set(map(id, clobbers))
        used: set[Unit] = set()
        for operand in defs:
            for unit in operand.undefines:
                ended[unit] = Access(AccessKind.CLOBBER, unit)
            if id(operand) in clobbering or (operand.flagged and behaviour.opcode == "call"):
                ended.update((access.unit, Access(AccessKind.CLOBBER, access.unit)) for access in operand.accesses)
                continue
            results.update(dict.fromkeys(operand.values))
            preserves = read and any(access.unit in read for access in operand.accesses)
            for access in operand.accesses:
                if access.unit not in written or access.kind is AccessKind.EARLY_WRITE:
                    written[access.unit] = Access(AccessKind.MAY_WRITE, access.unit) if preserves else access
                if not operand.flagged:
                    used.add(access.unit)
        self.dead += [(instruction, unit) for unit in written if unit not in used]
        instruction.results = list(results)
        return list((ended | written).values())

    def _fill_phi(self, instruction: Instruction, operands: list[Operand]) -> None:
        result = operands[0].span if operands and operands[0].is_def else None
        if result is None or result.values[0].name[0] != "%" or len(operands) % 2 == 0:
            raise Fault("a PHI takes one virtual register as its result, then pairs of a register and a block")
        instruction.results = result.values
        self.dead += [(instruction, unit) for unit in operands[0].flagged]
        accesses, blocks = list(operands[0].accesses), []
        for source, edge in zip(operands[1::2], operands[2::2], strict=True):
            if edge.block is None or source.is_def or len(source.values) != 1:
                raise Fault("the operands of a PHI are pairs of a register and a block")
            blocks.append(block := self.block(edge.block))
            instruction.operands += source.values
            if source.span:
                accesses += [
                    Access(AccessKind.READ, unit, block, into)
                    for unit, mask in zip(source.span.units, source.span.masks, strict=True)
                    for into, into_mask in zip(result.units, result.masks, strict=True)
                    if mask & into_mask
                ]
        instruction.blocks, instruction.accesses = blocks, accesses

    def _operation(self, mnemonic: str, callee: str | None, memory: str, has_result: bool) -> Operation:
        key = (mnemonic, callee, " ".join(_MEMORY_WORD.findall(memory)) if memory else "", has_result)
        if key not in self._operations:
            opcode, effects, _, _, traits, detail = behaviour_of(self._registers.machine, mnemonic)
            words = key[2].split()
            if opcode == "other" and words:
                opcode = "store" if "load" not in words else "atomic" if "store" in words else "load"
                effects -= _UNKNOWN
            effects |= {_MEMORY_EFFECTS[word] for word in words if word in _MEMORY_EFFECTS}
            if opcode == "other" and not effects and not has_result and not _COMPARISON.match(mnemonic):
                effects = _UNKNOWN
            if "invariant" in words:
                traits |= {Trait.INVARIANT}
            self._operations[key] = Operation(opcode, mnemonic, effects, traits, callee=callee, detail=detail)
        return self._operations[key]

    def _access(self, operation: Operation, operands: list[Operand], memory: str) -> Operation:
        machine, mnemonic = self._registers.machine, operation.mnemonic
        addressing, read = _addressing_of(machine, mnemonic), [each for each in operands if not each.is_def]
        detail = addressing and describe_access(machine, addressing, mnemonic, operation.opcode, read, memory)
        if not detail or not detail.touches:
            return operation
        if (operation, detail) not in self._accesses:
            touch = detail.touches[0]
            pointer = _POINTERS[touch.space or Space.GENERIC]
            self._accesses[operation, detail] = replace(
                operation, address=touch.address, subject=pointer, detail=detail
            )
        return self._accesses[operation, detail]


@lru_cache(maxsize=8192)
def behaviour_of(machine: Machine, mnemonic: str) -> Behaviour:
    found = (behaviour for pattern, behaviour in (*_ANY_TARGET, *machine.behaviours) if re.match(pattern, mnemonic))
    return next(found, Behaviour(effects=_UNKNOWN))


@lru_cache(maxsize=1024)
def _addressing_of(machine: Machine, mnemonic: str) -> Addressing | None:
    return next((addressing for pattern, addressing in machine.addressing if re.match(pattern, mnemonic)), None)


def _hide(string: str, strings: list[str]) -> str:
    """A string may hold commas and brackets, so a number stands in for it while the line is cut up."""
    strings.append(string)
    return f'"{len(strings) - 1}"'


def _reveal(text: str, strings: list[str]) -> str:
    return _HIDDEN_STRING.sub(lambda match: strings[int(match[1])], text) if strings else text


def _balanced(pieces: list[str]) -> list[str]:
    """Rejoin what was split at a comma inside brackets."""
    whole: list[str] = []
    depth = start = 0
    for end, piece in enumerate(pieces, 1):
        depth += piece.count("(") - piece.count(")")
        if depth == 0:
            whole.append(",".join(pieces[start:end]))
            start = end
    if depth:
        raise Fault("a bracket is not closed")
    return whole


def _asm_clobbers(operands: list[Operand]) -> list[Operand]:
    """Inline assembly puts a flag word before each group of operands; the first number is the statement's own."""
    clobbers, kind = [], 0
    for operand in operands[2:]:
        if operand.is_def:
            if kind == _ASM_CLOBBER:
                clobbers.append(operand)
        elif operand.values and operand.values[0].literal is not None:
            kind = operand.values[0].literal & _ASM_OPERAND_KIND
    return clobbers
