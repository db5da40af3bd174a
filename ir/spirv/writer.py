"""The model to SPIR-V. Whatever no transform has touched comes out word for word."""

import struct
from collections.abc import Iterable, Iterator
from typing import cast

from warplog.ir.errors import IRError
from warplog.ir.model import LOCAL_KINDS, Block, Function, Instruction, Value, ValueKind
from warplog.ir.module import Module
from warplog.ir.spirv.annotations import DECORATE, Decoration
from warplog.ir.spirv.binary import FLOAT_FORMS, MAX_BOUND, instruction, split_number
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.grammar import OP, RESULT_AT, VARIABLES, Malformed, Words, number_of
from warplog.ir.spirv.placement import arrange
from warplog.ir.spirv.source import Body, Label, Position, Positions
from warplog.ir.spirv.templates import template_of
from warplog.ir.spirv.types import ARITHMETIC_CAPABILITIES, declared, is_signed
from warplog.ir.types import Type, TypeKind
from warplog.ir.verifier import verify

_DEBUG_NO_SCOPE, _DEBUG_NO_LINE = 24, 104
_NON_UNIFORM = instruction(OP["Decorate"], 0, number_of("Decoration", "NonUniform"))
# Lines may stand anywhere, but a debug record may not come between these and the start of their block.
_LEADING = VARIABLES | {OP["Label"], OP["Phi"]}
_CHOICES = frozenset({OP["BranchConditional"], OP["Switch"]})
_FLOW = _CHOICES | {OP["Label"], OP["Branch"], OP["SelectionMerge"], OP["LoopMerge"]}

Row = tuple[Words, Instruction | None]
"""Words, and the instruction whose position in the source they have."""


def write(module: Module, declarations: Declarations, positions: Positions) -> bytes:
    verify(module)
    writer = _Writer(declarations, positions)
    for function in module.functions:
        try:
            writer.add(function)
        except Malformed as fault:
            raise IRError.at(module.path, None, f"function {function.name}: {fault}") from None
    return writer.finish()


class _Writer:
    def __init__(self, declarations: Declarations, positions: Positions) -> None:
        self._declarations = declarations
        self._binary = declarations.binary
        self._positions = positions
        self._bound = self._binary.bound
        self._ids: dict[Value | Block | Type, int] = {}
        self._capabilities: list[Words] = []
        self._decorations: list[Words] = []
        self._globals: list[Words] = []
        self._rewritten: dict[int, tuple[int, list[Words]]] = {}
        """By the index at which a function started: where it ended, and what it is now."""
        self._gone: set[int] = set()

    def add(self, function: Function) -> None:
        body, original = cast(Body, function.native), self._binary.instructions
        if body.unknown or self._declarations.unknown:
            placed = {block: block.instructions for block in function.blocks}
        else:
            placed = arrange(function)
        rows: list[Row] = [(words, None) for words in body.opening]
        for block, instructions in placed.items():
            rows.append((instruction(OP["Label"], self._block(block)), None))
            rows += [(self._encode(each), each) for each in instructions[:-1]]
            if block.merge:
                if block.merge not in placed or (block.continue_target or block) not in placed:
                    raise Malformed(f"the merge instruction of block {block.name} names a block that is gone")
                rows.append((self._merge(block, block.merge), block.terminator))
            rows.append((self._encode(block.terminator), block.terminator))
        rows.append((original[body.end - 1], None))
        before = [original[index] for index in range(body.start, body.end) if index not in body.unmodelled]
        if before == [words for words, _ in rows]:
            return
        if unknown := body.unknown or self._declarations.unknown:
            raise Malformed(f"it has changed, but nothing may be rewritten around an {unknown}")
        _check(function)
        if _control_flow(before) != _control_flow(words for words, _ in rows):
            rows = list(_without_idle_branches(rows))
        # At module level an undefined value dominates every use, wherever the blocks have gone.
        undefined = [original[at] for at in sorted(body.unmodelled) if original[at][0] & 0xFFFF == OP["Undef"]]
        self._globals += undefined
        after = list(self._with_positions(rows))
        self._rewritten[body.start] = body.end, after
        kept = {words[RESULT_AT[words[0] & 0xFFFF]] for words in after + undefined if words[0] & 0xFFFF in RESULT_AT}
        self._gone.update(set(body.ids) - kept)

    def finish(self) -> bytes:
        if self._bound > MAX_BOUND:
            raise IRError.at(self._binary.path, None, f"the new ids would pass the id bound's limit of {MAX_BOUND}")
        original = self._binary.instructions
        first = next((at for at, words in enumerate(original) if words[0] & 0xFFFF == OP["Function"]), len(original))
        split = self._declarations.annotations_end or first
        while first > split and original[first - 1][0] & 0xFFFF == OP["Line"]:
            first -= 1
        out = [*self._capabilities, *self._without_gone(original[:split]), *self._decorations]
        out += original[split:first] + self._globals
        for start, (end, words) in sorted(self._rewritten.items()):
            out += original[first:start] + words
            first = end
        return self._binary.encode(out + original[first:], self._bound)

    def _without_gone(self, instructions: list[Words]) -> Iterator[Words]:
        for words in instructions:
            opcode = words[0] & 0xFFFF
            if opcode == OP["GroupDecorate"]:
                yield instruction(opcode, *(number for number in words[1:] if number not in self._gone))
            elif not ((opcode in DECORATE or opcode == OP["Name"]) and words[1] in self._gone):
                yield words

    def _fresh(self) -> int:
        self._bound += 1
        return self._bound - 1

    def _block(self, block: Block) -> int:
        if isinstance(block.native, Label):
            return block.native.id
        if block not in self._ids:
            self._ids[block] = self._fresh()
        return self._ids[block]

    def _type(self, type_: Type) -> int:
        words = declared(type_).words
        if not words[1] and type_ not in self._ids:
            operands = (self._type(type_.element), *words[3:]) if type_.element else words[2:]
            self._ids[type_] = self._fresh()
            self._globals.append((words[0], self._ids[type_], *operands))
            needs = ARITHMETIC_CAPABILITIES.get((type_.kind, type_.bits))
            if needs and needs not in self._declarations.capabilities:
                self._capabilities.append(instruction(OP["Capability"], number_of("Capability", needs)))
        return words[1] or self._ids[type_]

    def _value(self, value: Value) -> int:
        if isinstance(value.native, int):
            return value.native
        if value not in self._ids:
            self._ids[value] = self._fresh()
            if value.kind not in LOCAL_KINDS:
                self._declare(value)
        return self._ids[value]

    def _declare(self, value: Value) -> None:
        head = self._type(value.type), self._ids[value]
        if value.kind is ValueKind.UNDEFINED:
            words = instruction(OP["Undef"], *head)
        elif value.detail and value.detail.elements:
            words = instruction(OP["ConstantComposite"], *head, *map(self._value, value.detail.elements))
        elif value.detail and value.detail.real is not None:
            bits = int.from_bytes(struct.pack(FLOAT_FORMS[value.type.bits], value.detail.real))
            words = instruction(OP["Constant"], *head, *split_number(bits, value.type.bits, False))
        elif value.literal is None:
            words = instruction(OP["ConstantNull"], *head)
        elif value.type.kind is TypeKind.BOOL:
            words = instruction(OP["ConstantTrue" if value.literal else "ConstantFalse"], *head)
        else:
            words = instruction(OP["Constant"], *head, *_literal(value, value.type))
        self._globals.append(words)

    def _merge(self, block: Block, merge: Block) -> Words:
        """A header that is still of its old kind keeps its hints, such as Unroll or Flatten."""
        targets = [self._block(each) for each in (merge, block.continue_target) if each]
        opcode = OP["LoopMerge" if block.continue_target else "SelectionMerge"]
        old = block.native.merge if isinstance(block.native, Label) else None
        return instruction(opcode, *targets, *(old[1 + len(targets) :] if old and old[0] & 0xFFFF == opcode else [0]))

    def _encode(self, made: Instruction) -> Words:
        name, old = made.operation.opcode, cast(Words, made.native or ())
        targets = [self._block(block) for block in made.blocks]
        if name == "br":
            if not made.operands:
                return instruction(OP["Branch"], *targets)
            return instruction(OP["BranchConditional"], self._value(made.operands[0]), *targets, *old[4:])
        if name == "switch":
            selector, *cases = made.operands
            pairs = zip(cases, targets[1:], strict=True)
            rest = [word for case, target in pairs for word in (*_literal(case, selector.type), target)]
            return instruction(OP["Switch"], self._value(selector), targets[0], *rest)
        if name == "phi":
            rest = [word for pair in zip(map(self._value, made.operands), targets, strict=True) for word in pair]
            if made.result.native is None and any("NonUniform" in each.attributes for each in made.operands):
                self._decorate(self._value(made.result), (_NON_UNIFORM,))
            return instruction(OP["Phi"], self._type(made.result.type), self._value(made.result), *rest)
        template = template_of(made.operation)
        words, operands = list(template.words), made.operands
        if template.implied:
            operands = operands[: template.implied[0]] + operands[template.implied[0] + 1 :]
        for position, operand in zip(template.holes, operands, strict=True):
            words[position] = self._value(operand)
        if template.type:
            words[1] = self._type(template.type)
            words[2] = self._value(made.result) if made.results else old[2] if old else self._fresh()
            if words[2] >= self._binary.bound:
                self._decorate(words[2], template.decorations)
        return tuple(words)

    def _decorate(self, target: int, decorations: tuple[Decoration, ...]) -> None:
        self._decorations += [(each[0], target, *each[2:]) for each in decorations]

    def _with_positions(self, rows: list[Row]) -> Iterator[Words]:
        """State each instruction's position anew. A block starts with none, and new code continues the last one."""
        now = Position()
        for words, made in rows:
            opcode = words[0] & 0xFFFF
            if opcode == OP["Label"]:
                now = Position()
            elif made and (made.native or made in self._positions):
                wanted = self._positions.get(made, Position())
                if opcode in _LEADING:
                    wanted = now._replace(line=wanted.line)
                if wanted.line != now.line:
                    yield wanted.line or instruction(OP["NoLine"])
                yield from self._record(now.scope, wanted.scope, _DEBUG_NO_SCOPE)
                yield from self._record(now.debug_line, wanted.debug_line, _DEBUG_NO_LINE)
                now = wanted
            yield words

    def _record(self, now: Words | None, wanted: Words | None, cancel: int) -> Iterator[Words]:
        if wanted and wanted != now:
            yield (*wanted[:2], self._fresh(), *wanted[3:])
        elif now and not wanted:
            yield instruction(OP["ExtInst"], now[1], self._fresh(), now[3], cancel)


def _control_flow(instructions: Iterable[Words]) -> list[Words]:
    return [
        words[:1] + words[1 + (words[0] & 0xFFFF in _CHOICES) :] for words in instructions if words[0] & 0xFFFF in _FLOW
    ]


def _without_idle_branches(rows: list[Row]) -> Iterator[Row]:
    """SPIR-V 1.6 forbids a branch whose two targets are one block, and some drivers mishandle it in any version."""
    previous = 0
    for words, made in rows:
        opcode = words[0] & 0xFFFF
        is_idle = opcode == OP["BranchConditional"] and words[2] == words[3] and previous != OP["SelectionMerge"]
        yield instruction(OP["Branch"], words[2]) if is_idle else words, made
        previous = opcode


def _literal(constant: Value, type_: Type) -> Words:
    return split_number(constant.literal or 0, type_.bits, is_signed(type_))


def _check(function: Function) -> None:
    """What SPIR-V forbids and the model allows. A fault that the input already had is not ours to refuse."""
    sampled_in = {
        each.result: block
        for block in function.blocks
        for each in block.instructions
        if each.operation.mnemonic == "OpSampledImage"
    }
    for block in function.blocks:
        for each in block.instructions:
            if each.operation.opcode == "phi" and not each.native and not declared(each.result.type).allows_phi:
                raise Malformed(f"SPIR-V allows no phi of type {each.result.type.name}")
            if sampled_in and any(sampled_in.get(operand, block) is not block for operand in each.operands):
                raise Malformed("an OpSampledImage is used outside its block")
