"""Makes new LLVM instructions by spelling them, so that they get the same effects and signatures as parsed ones."""

import struct
from collections.abc import Sequence
from dataclasses import replace

from warplog.ir.dialect import Inexpressible, Steering
from warplog.ir.errors import IRError
from warplog.ir.llvm.constants import Constants
from warplog.ir.llvm.disguises import undisguised, without_debug_information
from warplog.ir.llvm.effects import ALIAS_METADATA
from warplog.ir.llvm.header import Header
from warplog.ir.llvm.shapes import ShapeParser, Spelling
from warplog.ir.llvm.steering import AMDGPUSteering
from warplog.ir.llvm.tokens import DISGUISED_FLAG, SLOT
from warplog.ir.llvm.toolchain import BROKEN_DEBUG, canonical_text
from warplog.ir.llvm.writer import print_module
from warplog.ir.model import Block, Function, Instruction, Value
from warplog.ir.module import Module
from warplog.ir.operations import Effect
from warplog.ir.types import Type, TypeKind


def _float_text(type_: Type, literal: float) -> str:
    """Rounded to the type. A float is written as the double of the same value."""
    if type_.name == "half":
        return f"0xH{struct.pack('>e', literal).hex().upper()}"
    if type_.name not in ("float", "double"):
        raise Inexpressible(f"a literal cannot be a {type_.name}")
    rounded = struct.unpack("f", struct.pack("f", literal))[0] if type_.name == "float" else literal
    return f"0x{struct.pack('>d', rounded).hex().upper()}"


class LLVMDialect:
    declares_structure = False
    has_poison = True

    def __init__(self, parser: ShapeParser) -> None:
        self.parser = parser
        self.types = parser.outline.types

    def build(self, text: str, operands: Sequence[Value], blocks: Sequence[Block] = ()) -> Instruction:
        """`text` has a `$` for the result, and for each operand and block."""
        shape = self.parser.shape("  " + text.replace("$ ", f"{SLOT} ").replace(" $", f" {SLOT}"))
        results = () if shape.result is None else (Value("", shape.result),)
        return Instruction(shape.operation, results, list(operands), list(blocks))

    def boolean(self) -> Type:
        return self.types.of("i1")

    def integer(self, bits: int) -> Type:
        return self.types.of(f"i{bits}")

    def constant(self, type_: Type, literal: int) -> Value:
        if type_.kind is TypeKind.BOOL:
            return self.types.constant(type_, "true" if literal else "false")
        half = 1 << type_.bits - 1
        return self.types.constant(type_, str((literal + half) % (2 * half) - half))

    def number(self, type_: Type, literal: int | float) -> Value:
        element = type_.scalar
        text = self.constant(element, literal).name if isinstance(literal, int) else _float_text(element, literal)
        made = self.types.constant(type_, f"splat ({element.name} {text})" if type_.count else text)
        Constants(self.parser.outline).describe_new()
        return made

    def booleans_for(self, type_: Type) -> Type:
        return self.types.vector_like(type_, self.boolean())

    def compute(self, opcode: str, type_: Type, operands: Sequence[Value], predicate: str = "") -> list[Instruction]:
        if opcode == "select":
            if not self.allows_phi(type_):
                raise Inexpressible(f"a {type_.name} cannot be selected")
            return [self.select(*operands)]
        ending = ", $" if len(operands) == 2 else "" if opcode == "fneg" else f" to {type_.name}"
        return [self.build(f"$ = {f'{opcode} {predicate}'.strip()} {operands[0].type.name} ${ending}", operands)]

    def zero(self, type_: Type) -> Value:
        if type_.kind in (TypeKind.BOOL, TypeKind.INT):
            return self.constant(type_, 0)
        return self.types.constant(type_, "poison" if type_.kind is TypeKind.HANDLE else "zeroinitializer")

    def undefined(self, type_: Type) -> Value:
        return self.types.constant(type_, "poison")

    def allows_phi(self, type_: Type) -> bool:
        return type_.kind is not TypeKind.OTHER

    def jump(self, target: Block) -> Instruction:
        return self.build("br label $", [], [target])

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        return self.build("br i1 $, label $, label $", [condition], [if_true, if_false])

    def switch(self, selector: Value, default: Block, cases: Sequence[tuple[int, Block]]) -> Instruction:
        operands = [selector, *(self.constant(selector.type, literal) for literal, _ in cases)]
        return self.build("switch i32 $, label $ [ ]", operands, [default, *(block for _, block in cases)])

    def unreachable(self) -> Instruction:
        return self.build("unreachable", [])

    def phi(self, type_: Type, incoming: Sequence[tuple[Value, Block]]) -> Instruction:
        return self.build(f"$ = phi {type_.name}", [value for value, _ in incoming], [block for _, block in incoming])

    def compare(self, predicate: str, left: Value, right: Value) -> Instruction:
        return self.build(f"$ = icmp {predicate} {left.type.name} $, $", [left, right])

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Instruction:
        operands = [condition, if_true, if_false]
        return self.build("$ = select " + ", ".join(f"{each.type.name} $" for each in operands), operands)

    def shuffle(self, first: Value, second: Value, elements: Sequence[int]) -> list[Instruction]:
        # LLVM needs two vectors of one type, so the narrower is padded first.
        made, sources = [], []
        width = max(first.type.count, second.type.count)
        for source in (first, second):
            if source.type.count < width:
                padded = [element if element < source.type.count else -1 for element in range(width)]
                made.append(self._shuffle(source, self.undefined(source.type), padded))
                source = made[-1].result
            sources.append(source)
        shifted = [
            element if element < first.type.count else element - first.type.count + width for element in elements
        ]
        return [*made, self._shuffle(sources[0], sources[1], shifted)]

    def _shuffle(self, first: Value, second: Value, elements: Sequence[int]) -> Instruction:
        mask = ", ".join(f"i32 {'poison' if element < 0 else element}" for element in elements)
        name = first.type.name
        return self.build(f"$ = shufflevector {name} $, {name} $, <{len(elements)} x i32> <{mask}>", [first, second])

    def clone(self, instruction: Instruction) -> Instruction:
        results = tuple(replace(result) for result in instruction.results)
        return replace(
            instruction, results=results, operands=list(instruction.operands), blocks=list(instruction.blocks)
        )

    def copy_location(self, source: Instruction, made: Instruction) -> None:
        made.location, made.native = source.location, source.native

    def intersect_flags(self, kept: Instruction, removed: Instruction) -> None:
        ours, theirs = kept.operation.native, removed.operation.native
        assert isinstance(ours, Spelling) and isinstance(theirs, Spelling)
        flags = tuple(flag for flag in ours.flags if flag in theirs.flags)
        shared = theirs.attachments.split(", ")
        attachments = "".join(f", {each}" for each in ours.attachments.split(", ")[1:] if each in shared)
        if (flags, attachments) != (ours.flags, ours.attachments):
            template = ours.template.replace(" ".join(["", *ours.flags]), " ".join(["", *flags]), 1)
            traits = kept.operation.traits & removed.operation.traits
            detail, other = kept.operation.detail, removed.operation.detail
            detail = detail._replace(
                flags=tuple(flag for flag in detail.flags if flag in other.flags),
                bounds=detail.bounds if detail.bounds == other.bounds else None,
            )
            spelling = Spelling(template, attachments, flags)
            kept.operation = replace(kept.operation, traits=traits, native=spelling, detail=detail)

    def frame(self, pointer: Type, size: int, align: int) -> Instruction:
        space = f", addrspace({pointer.native})" if pointer.native else ""
        made = self.build(f"$ = alloca [{size} x i8], align {align}{space}", [])
        made.result.name = "%frame"
        return made

    def offset(self, base: Value, distance: int) -> Instruction:
        operands = [base, self.constant(self.integer(32), distance)]
        return self.build(f"$ = getelementptr inbounds i8, {base.type.name} $, i32 $", operands)

    def forget_aliasing(self, instruction: Instruction) -> None:
        spelling = instruction.operation.native
        assert isinstance(spelling, Spelling)
        attached = spelling.attachments.split(", !")[1:]
        kept = "".join(f", !{each}" for each in attached if each.split()[0] not in ALIAS_METADATA)
        if kept != spelling.attachments:
            instruction.operation = replace(instruction.operation, native=spelling._replace(attachments=kept))

    def steering(self, function: Function) -> Steering | None:
        # Where tokens control convergence, LLVM allows no convergent call without one, and some of the devices are.
        declared = self.parser.outline.declared_attributes
        has_tokens = any(f"llvm.experimental.convergence.{kind}" in declared for kind in ("entry", "anchor"))
        return AMDGPUSteering(self) if function.target.architecture == "amdgcn" and not has_tokens else None

    def why_frozen(self, function: Function) -> str | None:
        assert isinstance(function.native, Header)
        for instruction in function.instructions():
            if Effect.CONTROL in instruction.operation.effects and instruction.opcode == "other":
                return f"`{instruction.operation.mnemonic}` cannot be rewritten: {instruction.text}"
            if Effect.CONTROL in instruction.operation.effects and DISGUISED_FLAG in str(instruction.operation.native):
                return f"a flag is too new to be rewritten: {instruction.text}"
        if function.native.spelt_name in self.parser.outline.address_taken:
            return "`blockaddress` takes the address of one of its blocks"
        return None

    def text(self, module: Module) -> str:
        """Not yet checked by LLVM."""
        outline = self.parser.outline
        text = print_module(module, outline)
        return without_debug_information(text) if any(each.kind == BROKEN_DEBUG for each in outline.novelties) else text

    def write(self, module: Module) -> bytes:
        novelties = self.parser.outline.novelties
        for literal in (each for each in novelties if each.kind == "literal"):
            raise IRError.at(module.path, None, f"the {literal} is too new to be written")
        try:
            text = canonical_text(self.text(module), "the output")
            return (undisguised(text) if novelties else text).encode()
        except IRError as error:
            raise IRError.at(module.path, None, f"nothing was written, because LLVM refused {error}") from None
