"""The bodies of functions as model blocks and instructions."""

from collections.abc import Hashable
from dataclasses import replace
from operator import itemgetter
from typing import cast

from warplog.ir.model import Block, Instruction, Location, Value, ValueKind
from warplog.ir.operations import Effect, Operation
from warplog.ir.spirv.binary import join_number
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.forms import Form, form_of
from warplog.ir.spirv.grammar import (
    EXT_INST,
    EXTENDED,
    INSTRUCTIONS,
    OP,
    RESULT_AT,
    TYPED,
    VARIABLES,
    Field,
    Malformed,
    Words,
    fields,
    mnemonic,
)
from warplog.ir.spirv.semantics import DEBUG_SETS
from warplog.ir.spirv.source import Body, Label, Position, Positions
from warplog.ir.spirv.templates import BRANCH, JUMP, PHI, SWITCH, OperationMaker, Template
from warplog.ir.types import Space, TypeKind

_LABEL, _PHI, _BRANCH, _CONDITIONAL, _SWITCH, _PARAMETER, _UNDEF = itemgetter(
    "Label", "Phi", "Branch", "BranchConditional", "Switch", "FunctionParameter", "Undef"
)(OP)
_MERGES = frozenset({OP["SelectionMerge"], OP["LoopMerge"]})
_UNMODELLED = frozenset({OP["Line"], OP["NoLine"], OP["Nop"], _UNDEF})
_SPECIAL = _MERGES | _UNMODELLED | {_LABEL, _PHI, _BRANCH, _CONDITIONAL, _SWITCH, _PARAMETER}
_COMPUTING = TYPED - VARIABLES - {_PARAMETER, _UNDEF}
_MODULE_LEVEL = frozenset({"Debug", "Annotation", "Mode-Setting", "Type-Declaration", "Constant-Creation"})
_POSITION_RECORDS = frozenset({"DebugLine", "DebugNoLine", "DebugScope", "DebugNoScope"})
_NOWHERE = Position()
# Looking up a member of an enumeration is slow enough to show in the loops below.
_VOID, _RESULT, _CONTROL, _CONSTANT = TypeKind.VOID, ValueKind.RESULT, Effect.CONTROL, Space.CONSTANT


class _Blocks(dict[int, Block]):
    def __missing__(self, number: int) -> Block:
        raise Malformed(f"%{number} is not defined as a block of this function")


class BodyReader:
    """Reads one function after another. `index` is the instruction being read, for messages."""

    def __init__(self, declarations: Declarations, maker: OperationMaker) -> None:
        self.index = 0
        self.positions: Positions = {}
        self.annotated: list[Value] = []
        """The local values that have a name or a decoration."""
        self._declarations = declarations
        self._values, self._memory = declarations.values, declarations.memory
        self._decorations = declarations.annotations.decorations
        self._maker = maker
        self._forms: dict[int, Form] = {}
        """The last one with each first word. It fits any instruction for which it picks the same fixed words."""
        self._operations: dict[Hashable, Operation] = {}
        self._guessed_results: set[int] = set()
        self._has_debug_records = not DEBUG_SETS.isdisjoint(declarations.imports.values())
        self._blocks = _Blocks()
        self._position = _NOWHERE
        self._location: Location | None = None

    def read(self, body: Body) -> tuple[list[Value], list[Block]]:
        """The arguments and the blocks."""
        instructions, values = self._declarations.binary.instructions, self._declarations.values
        self._blocks = _Blocks()
        local = self._define(body)
        body.opening.append(instructions[body.start])
        self._move_to(_NOWHERE)
        if instructions[body.start - 1][0] & 0xFFFF == OP["Line"]:
            self._move_to(Position(instructions[body.start - 1]))
        block: Block | None = None
        for self.index in range(body.start + 1, body.end - 1):
            words = instructions[self.index]
            opcode = words[0] & 0xFFFF
            if opcode in _SPECIAL or (self._has_debug_records and self._position_record(words)):
                if opcode == _LABEL:
                    self._close(block, body)
                    block = self._blocks[words[1]]
                    continue
                made = self._special(opcode, words, block, body)
                if made is None:
                    continue
            else:
                made = self._ordinary(words, body)
            if block is None:
                raise Malformed(f"{mnemonic(opcode)} is outside a block")
            block.instructions.append(made)
            if self._position is not _NOWHERE:
                made.location, self.positions[made] = self._location, self._position
            if _CONTROL in made.operation.effects:
                block = None
                self._move_to(_NOWHERE)
        self.index = body.end - 1
        self._close(block, body)
        arguments = [values[words[2]] for words in body.opening[1:]]
        annotations = self._declarations.annotations
        for number in local:
            value = values.pop(number)
            if value.attributes or number in annotations.names:
                self.annotated.append(value)
        return arguments, list(self._blocks.values())

    def _define(self, body: Body) -> list[int]:
        """Make the blocks and values first, since phis and branches look ahead. Returns the values' ids."""
        declarations, local = self._declarations, []
        instructions, types = declarations.binary.instructions, declarations.types
        for self.index in range(body.start + 1, body.end - 1):
            words = instructions[self.index]
            opcode = words[0] & 0xFFFF
            if opcode in _COMPUTING and (type_ := types[words[1]]).kind is not _VOID:
                declarations.define(words[2])
                declarations.value(words[2], type_, _RESULT)
                local.append(words[2])
            elif opcode in TYPED or (opcode not in INSTRUCTIONS and declarations.has_result_shape(words)):
                number, type_ = words[2], types[words[1]]
                declarations.define(number)
                if opcode not in TYPED:
                    self._guessed_results.add(self.index)
                if opcode in VARIABLES:
                    declarations.variable(number, type_, _RESULT)
                elif opcode == _PARAMETER:
                    declarations.value(number, type_, ValueKind.ARGUMENT)
                elif opcode == _UNDEF:
                    declarations.value(number, type_, ValueKind.UNDEFINED)
                elif type_.kind is _VOID and opcode != _PHI:
                    declarations.name_only(number)
                else:
                    declarations.value(number, type_, _RESULT)
                local.append(number)
            elif opcode == _LABEL:
                declarations.define(words[1])
                self._blocks[words[1]] = Block(f"%{words[1]}", native=Label(words[1]))
            elif opcode in RESULT_AT:
                raise Malformed(f"{mnemonic(opcode)} cannot be inside a function")
        body.ids = [*local, *self._blocks]
        return local

    def _close(self, block: Block | None, body: Body) -> None:
        """A block is still open at a label only if it is cut short, or ends in something unknown."""
        if block is None:
            return
        last = block.instructions[-1] if block.instructions else None
        if last is None or cast(Words, last.native)[0] & 0xFFFF in INSTRUCTIONS:
            raise Malformed(f"block {block.name} has no terminator")
        last.operation = replace(last.operation, opcode="exit", effects=last.operation.effects | {Effect.CONTROL})

    def _ordinary(self, words: Words, body: Body) -> Instruction:
        """Most instructions are like an earlier one, and cost one look-up of its operation."""
        values = self._values
        form = self._forms.get(words[0])
        operation = (form and self._operations.get(self._key(words, form))) or self._new_operation(words, body)
        template: Template = operation.native  # type: ignore[assignment]
        operands = []
        for position in template.holes:
            operands.append(values[words[position]])
        if template.implied:
            operands.insert(*template.implied)
        text = template.text % template.shown(words)
        type_ = template.type
        if template.site:
            operation, type_ = self._maker.for_operands(operation, template.site, operands)
        if type_ is None or type_.kind is _VOID:
            return Instruction(operation, (), operands, (), text, None, words)
        result = values[words[2]]
        result.type = type_
        if operation.opcode == "getelementptr" and operands[0] in self._memory:
            self._memory[result] = self._memory[operands[0]]
            if operands[0].type.space is _CONSTANT and result.type.space is Space.GLOBAL:
                result.type = self._declarations.types.read_only(result.type)
        return Instruction(operation, (result,), operands, (), text, None, words)

    def _key(self, words: Words, form: Form) -> Hashable:
        decorations = form.is_typed and self._decorations.get(words[2])
        if form.holes and (first := self._values.get(words[form.holes[0]])):
            return form.fixed(words), decorations, first.type, self._memory.get(first)
        return form.fixed(words), decorations

    def _new_operation(self, words: Words, body: Body) -> Operation:
        opcode, imports = words[0] & 0xFFFF, self._declarations.imports
        parts = fields(words, imports)
        if opcode not in INSTRUCTIONS:
            if self.index in self._guessed_results:
                parts = (Field("IdResultType", 1, 2), Field("IdResult", 2, 3), *parts[2:])
        elif INSTRUCTIONS[opcode].group in _MODULE_LEVEL:
            raise Malformed(f"{mnemonic(opcode)} cannot be inside a function")
        form = form_of(words, parts, imports, self._decorations)
        if form.unknown:
            body.unknown = body.unknown or form.unknown
            return self._maker.make(words, form)
        self._forms[words[0]], key = form, self._key(words, form)
        operation = self._operations[key] = self._operations.get(key) or self._maker.make(words, form)
        return operation

    def _special(self, opcode: int, words: Words, block: Block | None, body: Body) -> Instruction | None:
        values, blocks = self._declarations.values, self._blocks
        if opcode == _BRANCH and len(words) == 2:
            return Instruction(JUMP, (), [], [blocks[words[1]]], f"OpBranch %{words[1]}", None, words)
        if opcode == _CONDITIONAL and len(words) in (4, 6):
            text = f"OpBranchConditional %{words[1]} %{words[2]} %{words[3]}"
            return Instruction(BRANCH, (), [values[words[1]]], [blocks[words[2]], blocks[words[3]]], text, None, words)
        if opcode == _PHI and len(words) % 2:
            return self._phi(words, block)
        if opcode == _SWITCH:
            return self._switch(words)
        if opcode in (_BRANCH, _CONDITIONAL, _PHI):
            raise Malformed(f"{mnemonic(opcode)} has the wrong number of operands")
        if opcode == _PARAMETER:
            if block or (blocks and next(iter(blocks.values())).instructions):
                raise Malformed("OpFunctionParameter comes after the first block")
            body.opening.append(words)
        elif opcode in _MERGES:
            if block is None:
                raise Malformed(f"{mnemonic(opcode)} is outside a block")
            cast(Label, block.native).merge = words
            block.merge = blocks[words[1]]
            block.continue_target = blocks[words[2]] if opcode == OP["LoopMerge"] else None
        else:
            body.unmodelled.add(self.index)
            self._follow(opcode, words)
        return None

    def _phi(self, words: Words, block: Block | None) -> Instruction:
        if block and block.instructions and block.instructions[-1].operation.opcode not in ("phi", "debug"):
            raise Malformed("OpPhi is not at the start of its block")
        values = self._declarations.values
        result = values[words[2]]
        text = f"{result.name} = OpPhi {result.type.name}" + "".join(f" %{number}" for number in words[3:])
        operands, sources = [values[each] for each in words[3::2]], [self._blocks[each] for each in words[4::2]]
        return Instruction(PHI, (result,), operands, sources, text, None, words)

    def _switch(self, words: Words) -> Instruction:
        selector = self._declarations.values[words[1]]
        if selector.type.kind is not TypeKind.INT:
            raise Malformed("the selector of OpSwitch is not an integer")
        width = -(-selector.type.bits // 32)
        if (len(words) - 3) % (width + 1):
            raise Malformed("OpSwitch has the wrong number of operands")
        operands, targets, text = [selector], [self._blocks[words[2]]], [f"OpSwitch %{words[1]} %{words[2]}"]
        for start in range(3, len(words), width + 1):
            operands.append(self._declarations.constant(selector.type, join_number(words[start : start + width])))
            targets.append(self._blocks[words[start + width]])
            text.append(f"{operands[-1].literal} {targets[-1].name}")
        return Instruction(SWITCH, (), operands, targets, " ".join(text), None, words)

    def _position_record(self, words: Words) -> str | None:
        if words[0] & 0xFFFF not in EXT_INST or self._declarations.imports.get(words[3]) not in DEBUG_SETS:
            return None
        entry = EXTENDED[self._declarations.imports[words[3]]].get(words[4])
        return entry.name if entry and entry.name in _POSITION_RECORDS else None

    def _follow(self, opcode: int, words: Words) -> None:
        """Keep track of the position in the source."""
        position = self._position
        if opcode in (OP["Line"], OP["NoLine"]):
            self._move_to(position._replace(line=words if opcode == OP["Line"] else None))
        elif record := self._position_record(words):
            for number in words[5:]:
                self._declarations.values[number]
            kept = None if record.startswith("DebugNo") else words
            self._move_to(position._replace(scope=kept) if "Scope" in record else position._replace(debug_line=kept))

    def _move_to(self, position: Position) -> None:
        declarations = self._declarations
        self._position, self._location = _NOWHERE if position == _NOWHERE else position, None
        if words := position.debug_line:
            if len(words) != 10:
                raise Malformed("DebugLine has the wrong number of operands")
            source = declarations.definitions.get(words[5], ())
            file = declarations.strings.get(source[5], "") if len(source) > 5 else ""
            line, column = declarations.numbers.get(words[6], 0), declarations.numbers.get(words[8], 0)
        elif words := position.line:
            if words[1] not in declarations.strings:
                raise Malformed(f"%{words[1]} is not defined as a string")
            file, line, column = declarations.strings[words[1]], words[2], words[3]
        else:
            return
        if 0 < line < 2**31:
            self._location = Location(file, line, column if column < 2**31 else 0)
