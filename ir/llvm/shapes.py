"""Parses one printed instruction into its shape: all that it says apart from the names of local values and blocks."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, cast

from warplog.ir.details import NO_DETAIL, Detail
from warplog.ir.llvm.callees import Argument
from warplog.ir.llvm.callees.amdgcn import assembly_detail
from warplog.ir.llvm.constants import read_constant, step_into
from warplog.ir.llvm.details import access_detail, call_detail, fence_detail, with_bounds, with_flags
from warplog.ir.llvm.effects import ANYTHING, OPCODE_EFFECTS, Call, asm_traits, call_behaviour, metadata_effects
from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.tokens import DISGUISED_INTRINSIC, FLAGS, SLOT, Tokens, function_name, unquote, without_strings
from warplog.ir.llvm.types import starts_type
from warplog.ir.model import Value
from warplog.ir.operations import Effect, Operation, Trait
from warplog.ir.types import Space, Type, TypeKind

# With any other flag, a floating-point result may depend on where it is computed.
_EXACT_FLAGS = frozenset("nuw nsw exact disjoint nneg samesign inbounds nusw nnan ninf".split())
_BINARY = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem".split()
_CASTS = "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast".split()
_COMMUTATIVE = frozenset("add mul and or xor fadd fmul eq ne oeq one ueq une ord uno".split())
_CONSTANT_WORDS = frozenset(
    """true false null none undef poison zeroinitializer c splat getelementptr blockaddress dso_local_equivalent no_cfi
    ptrauth ptrtoaddr extractelement insertelement shufflevector""".split()
    + _BINARY
    + _CASTS
)
_OTHER_TERMINATORS = frozenset({"invoke", "callbr", "indirectbr", "resume", "catchswitch", "catchret", "cleanupret"})
_ATTACHMENTS = re.compile(r"(?:, ![-\w$.\\]+ !(?:\d+|DIExpression\(\)))+$")


class Spelling(NamedTuple):
    """An `Operation.native`."""

    template: str
    """For `str.format`: the operands, then the blocks. A phi's stops after its type, and a switch has none."""
    attachments: str
    """Metadata other than `!dbg`, from its first comma."""
    flags: tuple[str, ...]


@dataclass(slots=True)
class Shape:
    operation: Operation
    result: Type | None
    names: list[str]
    """The local names in the order of the text, the result's first."""
    constants: list[tuple[int, Value]]
    """The other operands, with their positions."""
    order: tuple[list[int], list[int]] | None
    """Which names are operands and which are blocks; None if all but the result are operands, in order."""


_MOST_SHARED = 30_000
_OF_ITS_MODULE = re.compile("[%@#]|!range|!mmra")
_shared: dict[tuple[str, str, str], Shape] = {}
"""By architecture, data layout and line: shapes that name nothing of their module, and so serve the next one too."""


class ShapeParser:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.shapes: dict[str, Shape] = {}
        self.operations: dict[tuple[str, str, str, Type | None, Detail], Operation] = {}

    def shape(self, line: str) -> Shape:
        if known := self.shapes.get(line):
            return known
        key = self.outline.architecture, self.outline.layout, line
        if foreign := _shared.get(key):
            known = self.shapes[line] = self._with_own_types(foreign)
            return known
        known = self.shapes[line] = _Line(line, self).shape()
        if len(_shared) < _MOST_SHARED and not _OF_ITS_MODULE.search(line):
            _shared[key] = known
        return known

    def _with_own_types(self, shape: Shape) -> Shape:
        types, operation = self.outline.types, shape.operation
        spelling, subject = cast(Spelling, operation.native), operation.subject and types.of(operation.subject.name)
        key = operation.opcode, spelling.template, spelling.attachments, subject, operation.detail
        if key not in self.operations:
            self.operations[key] = replace(operation, subject=subject) if subject else operation
        constants = [(at, types.constant(types.of(each.type.name), each.name)) for at, each in shape.constants]
        result = shape.result and types.of(shape.result.name)
        return Shape(self.operations[key], result, shape.names, constants, shape.order)


class _Hole(NamedTuple):
    """A stretch of tokens that spells an operand or a block."""

    start: int
    end: int
    constant: Value | None


class _Line:
    def __init__(self, line: str, parser: ShapeParser) -> None:
        attached = _ATTACHMENTS.search(line) if ", !" in line else None
        self.attachments = attached[0] if attached else ""
        self.metadata = [each.split()[0] for each in self.attachments.split(", !")[1:]]
        self.tokens = Tokens(line[: attached.start()] if attached else line)
        self._has_braces = "{" in line or "}" in line
        self.parser, self.outline, self.types = parser, parser.outline, parser.outline.types
        self.operands: list[_Hole] = []
        self.blocks: list[_Hole] = []
        self.flags: list[str] = []
        self.fields: dict[str, Any] = {}
        self.effects: frozenset[Effect] = frozenset()
        self.traits: frozenset[Trait] = frozenset()
        self.detail = NO_DETAIL
        self.has_result = self.tokens.words[1] == "="
        self.tokens.at = self.start = 2 * self.has_result
        if self.tokens.peek() in ("tail", "notail", "musttail"):
            self.tokens.take()
        self.opcode = self.mnemonic = self.tokens.take()

    def shape(self) -> Shape:
        tokens = self.tokens
        while tokens.peek() in FLAGS:
            self.flags.append(tokens.take())
        result = _READERS.get(self.mnemonic, _Line.other)(self)
        operation = self._operation(result)
        local = [hole.start for hole in self.operands if hole.constant is None]
        blocks = [hole.start for hole in self.blocks]
        spelt = [0] * self.has_result + sorted(local + blocks)
        order = None
        if blocks or spelt[self.has_result :] != local:
            place = {start: index for index, start in enumerate(spelt)}
            order = [place[start] for start in local], [place[start] for start in blocks]
        constants = [(position, hole.constant) for position, hole in enumerate(self.operands) if hole.constant]
        return Shape(
            operation, result if self.has_result else None, [tokens.words[at] for at in spelt], constants, order
        )

    def _operation(self, result: Type | None) -> Operation:
        template = self._template(result)
        if self.flags:
            self.detail = with_flags(self.detail, tuple(self.flags))
        if "noundef" in self.metadata:
            self.detail = with_flags(self.detail, ("noundef",))
        if "range" in self.metadata:
            self.detail = with_bounds(self.detail, result, self._node("range"))
        key = (self.opcode, template, self.attachments, self.fields.get("subject"), self.detail)
        if key not in self.parser.operations:
            if (self.fields.get("predicate") or self.opcode) in _COMMUTATIVE:
                self.traits |= {Trait.COMMUTATIVE}
            if not _EXACT_FLAGS.issuperset(self.flags):
                self.traits |= {Trait.RELAXED}
            if self.opcode != "asm":
                self.effects |= OPCODE_EFFECTS.get(self.opcode, frozenset())
            if Effect.CONTROL not in self.effects:
                self.effects |= metadata_effects(self.metadata)
            self.parser.operations[key] = Operation(
                self.opcode,
                self.mnemonic,
                self.effects,
                self.traits,
                signature=template.replace(" ".join(["", *self.flags]), "", 1).removeprefix("tail "),
                native=Spelling(template, self.attachments, tuple(self.flags)),
                detail=self.detail,
                **self.fields,
            )
        return self.parser.operations[key]

    def _template(self, result: Type | None) -> str:
        if self.opcode == "switch":
            return ""
        if self.opcode == "phi" and result:
            return " ".join(["phi", *self.flags, result.name])
        parts = self.tokens.parts.copy()
        if self._has_braces:
            parts = [part.replace("{", "{{").replace("}", "}}") for part in parts]
        for number, (start, end, _) in enumerate(self.operands + self.blocks):
            parts[3 * start + 2 : 3 * end] = [f"{{{number}}}"] + [""] * (3 * (end - start) - 3)
        return "".join(parts[3 * self.start + 2 :])

    # ---- Pieces ----

    def _node(self, kind: str) -> str:
        """The text of the metadata that is attached as `kind`, and of the nodes that it lists."""
        nodes = self.outline.metadata
        text = "".join(nodes.get(name, "") for name in re.findall(rf"!{kind} (!\d+)", self.attachments))
        return text + "".join(nodes.get(name, "") for name in re.findall(r"!\d+", text))

    def _access(self, pointer: Type, data: Type) -> None:
        self._alignment()
        words, align, is_nontemporal = self.tokens.words, self.fields.get("align", 1), "nontemporal" in self.metadata
        self.detail = access_detail(self.mnemonic, words, pointer, data, align, self.outline, is_nontemporal)

    def _is_local(self) -> bool:
        return self.tokens.peek()[0] in (SLOT, "%")

    def _value(self, type_: Type) -> None:
        tokens, start = self.tokens, self.tokens.at
        if self._is_local():
            tokens.at += 1
            self.operands.append(_Hole(start, start + 1, None))
            return
        constant = read_constant(tokens, type_, self.types)
        self.operands.append(_Hole(start, tokens.at, constant))

    def _typed_value(self) -> Type:
        type_ = self.types.read(self.tokens)
        self._value(type_)
        self.tokens.accept(",")
        return type_

    def _block(self) -> None:
        self.tokens.accept("label")
        self.blocks.append(_Hole(self.tokens.at, self.tokens.at + 1, None))
        self.tokens.take()
        self.tokens.accept(",")

    def _skip_to_type(self) -> None:
        while not starts_type(self.tokens.peek()):
            self.tokens.skip()

    def _remaining_locals(self) -> None:
        tokens = self.tokens
        while word := tokens.peek():
            if word == "label":
                self._block()
            elif word == SLOT or (word[0] == "%" and (word not in self.types.named or self._follows_type())):
                self._value(self.types.of("token"))
            else:
                tokens.take()

    def _follows_type(self) -> bool:
        previous = self.tokens.words[self.tokens.at - 1]
        return previous in ")]}>" or (previous not in "[{<" and starts_type(previous))

    def _alignment(self) -> None:
        words = self.tokens.words
        if "align" in words:
            self.fields["align"] = int(words[words.index("align") + 1])
        if "volatile" in words or "atomic" in words:
            self.effects = frozenset({Effect.VOLATILE, Effect.READS, Effect.WRITES})

    # ---- Instructions: each gives the type of its result ----

    def binary(self) -> Type:
        type_ = self._typed_value()
        self._value(type_)
        return type_

    def compare(self) -> Type:
        self.fields["predicate"] = self.tokens.take()
        return self.types.vector_like(self.binary(), self.types.of("i1"))

    def cast(self) -> Type:
        self._typed_value()
        self.tokens.take()
        return self.types.read(self.tokens)

    def list_of_values(self) -> Type | None:
        types = []
        while self.tokens.peek() not in ("", "void"):
            types.append(self._typed_value())
        if self.opcode == "extractelement":
            return types[0].element
        return types[self.opcode == "select"] if types else None

    def shufflevector(self) -> Type:
        source, _ = self._typed_value(), self._typed_value()
        mask = self.types.read(self.tokens)
        rest = self.tokens.words[self.tokens.at :]
        lanes = [lane for before, lane in pairwise(rest) if before == "i32"] or rest[:1]
        lanes *= mask.count // len(lanes)
        self.fields["immediates"] = tuple(
            int(lane) if lane.isdigit() else -(lane != "zeroinitializer") for lane in lanes
        )
        return self.types.vector_like(mask, source.scalar)

    def aggregate(self) -> Type:
        whole = part = self._typed_value()
        if self.opcode == "insertvalue":
            self._typed_value()
        self.fields["immediates"] = path = tuple(map(int, self.tokens.words[self.tokens.at : -1 : 2]))
        for index in path:
            part = part.element or part.fields[index]
        return whole if self.opcode == "insertvalue" else part

    def getelementptr(self) -> Type:
        self.fields["subject"] = self.types.read(self.tokens)
        self.tokens.take()
        pointer = result = self._typed_value()
        indices = []
        while self.tokens.peek():
            if (index := self._typed_value()).count:
                result = self.types.vector_like(index, pointer.scalar)
            constant = self.operands[-1].constant
            indices.append((index, constant.literal if constant else None))
        self.detail = Detail(step=step_into(self.fields["subject"], indices, self.types))
        return result

    def alloca(self) -> Type:
        tokens = self.tokens
        if tokens.accept("inalloca") | tokens.accept("swifterror"):
            self.effects = ANYTHING
        held = self.types.read(tokens)
        if tokens.accept(",") and starts_type(tokens.peek()):
            bits, count = self._typed_value().bits, self.operands[0].constant
            length = (count.literal or 0) % 2**bits if count else 0
            held = held if length == 1 else self.types.of(f"[{length} x {held.name}]")
        self.fields["subject"] = held
        if self.types.is_size_assumed(held):
            self.traits = frozenset({Trait.ASSUMED_SIZE})
        self._alignment()
        rest = tokens.words[tokens.at :]
        return self.types.of(f"ptr addrspace({rest[-3]})" if "addrspace" in rest else "ptr")

    def load(self) -> Type:
        self._skip_to_type()
        result = self.types.read(self.tokens)
        self.tokens.take()
        pointer = self._typed_value()
        self._access(pointer, result)
        self.fields["address"] = 0
        if not self.effects and (pointer.space is Space.CONSTANT or "invariant.load" in self.metadata):
            self.traits = frozenset({Trait.INVARIANT})
        return result

    def store(self) -> None:
        self._skip_to_type()
        data = self._typed_value()
        self._access(self._typed_value(), data)
        self.fields["address"] = 1

    def atomic(self) -> Type:
        self._skip_to_type()
        pointer = self._typed_value()
        result = data = self._typed_value()
        if self.mnemonic == "cmpxchg":
            result = self.types.of(f"{{ {self._typed_value().name}, i1 }}")
        self._access(pointer, data)
        self.opcode, self.traits, self.fields["address"] = "atomic", frozenset({Trait.VARYING}), 0
        return result

    def phi(self) -> Type:
        type_ = self.types.read(self.tokens)
        while self.tokens.accept("["):
            self._value(type_)
            self.tokens.take()
            self._block()
            self.tokens.take()
            self.tokens.accept(",")
        return type_

    def branch(self) -> None:
        while (word := self.tokens.peek()) not in ("", "]"):
            if word == "label":
                self._block()
            elif not self.tokens.accept("["):
                self._typed_value()

    def call(self) -> Type:
        tokens, start = self.tokens, self.tokens.at
        self._skip_to_type()
        on_result = without_strings(tokens.text(start)) if self.has_result else None
        result = self.types.read(tokens)
        if tokens.peek() == "(":
            tokens.skip()
        callee, constraints, template = None, None, ""
        if tokens.peek()[0] == "@":
            callee = tokens.take()[1:]
        elif tokens.accept("asm"):
            tokens.at = tokens.words.index("(", tokens.at)
            template, constraints = unquote(tokens.words[tokens.at - 3]), unquote(tokens.words[tokens.at - 1])
        else:
            self._value(self.types.of("ptr"))
        indirect, self.operands = self.operands, []
        tokens.take()
        arguments, passed = [], list[Argument]()
        while tokens.peek() not in (")", "..."):
            type_, attributes = self._argument()
            arguments.append((type_, attributes))
            if len(self.operands) > len(passed):  # Metadata is no operand.
                constant = self.operands[-1].constant
                passed.append(Argument(type_, constant.literal if constant else None, _aligned_to(attributes)))
        site = self.outline.attributes_in(tokens.words[tokens.at :])
        bundled = "[" in tokens.words[tokens.at :]
        self._remaining_locals()
        self.operands += indirect

        architecture = self.outline.architecture
        if constraints is not None:
            self.opcode, self.effects, self.traits = "asm", OPCODE_EFFECTS["asm"], asm_traits(architecture, constraints)
            if architecture.startswith("nvptx"):
                from warplog.ir.ptx.inline import behaviour_of

                if known := behaviour_of(template, constraints, tuple(each.literal for each in passed)):
                    self.effects, self.traits, self.detail = known
            elif architecture == "amdgcn":
                self.detail = assembly_detail(template, constraints)
        else:
            name = self.fields["callee"] = callee and function_name(callee).replace(DISGUISED_INTRINSIC, "llvm.", 1)
            declared = without_strings(self.outline.declared_attributes.get(callee or "", ""))
            given = tuple(attributes for _, attributes in arguments)
            call = Call(name, without_strings(site), declared, on_result, given, self._addresses(callee, arguments))
            self.effects, self.traits = call_behaviour(architecture, call)
            if self.mnemonic == "call":
                self.detail = call_detail(callee, call, passed, result, self.outline)
        if callee and callee.startswith(DISGUISED_INTRINSIC):  # Its operands are not where they are known to be.
            self.effects |= {Effect.PINNED}
            self.traits -= {Trait.COMMUTATIVE, Trait.LIFETIME_START, Trait.LIFETIME_END}
        if bundled or tokens.words[self.start] == "musttail" or result.kind is TypeKind.OTHER:
            self.effects |= ANYTHING
            self.traits -= {Trait.BORROWS}
        if self.mnemonic != "call":
            self.opcode, self.effects = "other", self.effects | ANYTHING | {Effect.CONTROL}
        return result

    def _argument(self) -> tuple[Type, str]:
        """Its type and its attributes."""
        tokens = self.tokens
        type_, attributes = self.types.of("metadata"), ""
        if tokens.accept("metadata") and (tokens.peek()[0] == "!" or tokens.peek() == "distinct"):
            tokens.skip_item()
        else:
            type_ = self.types.read(tokens)
            start = tokens.at
            while ((word := tokens.peek())[0].isalpha() and word not in _CONSTANT_WORDS) or word[0] in '"=':
                tokens.take()
                if word == "align" or tokens.peek() == "(":
                    tokens.skip()
            attributes = without_strings(tokens.text(start))
            self._value(type_)
        tokens.accept(",")
        return type_, attributes

    def _addresses(self, callee: str | None, arguments: list[tuple[Type, str]]) -> tuple[str, ...]:
        places = [at for at, (type_, _) in enumerate(arguments) if type_.scalar.kind is TypeKind.POINTER]
        if not (places and callee and callee.startswith("llvm.")):
            return ()
        declared = dict(enumerate(self.outline.parameters(callee)))
        return tuple(f"{arguments[at][1]} {declared.get(at, '')}" for at in places)

    def fence(self) -> None:
        self.detail = fence_detail(self.tokens.words, self._node("mmra") if "mmra" in self.metadata else "")

    def other(self) -> Type:
        tokens = self.tokens
        if self.mnemonic.startswith("#dbg_"):
            self.opcode = "debug"
            self._remaining_locals()
            return self.types.of("void")
        self.opcode, self.traits = "other", frozenset({Trait.VARYING, Trait.UNLISTED})
        self.effects = ANYTHING | ({Effect.CONTROL} if self.mnemonic in _OTHER_TERMINATORS else set())
        if self.mnemonic in ("va_arg", "ptrtoaddr"):
            self._typed_value()
            tokens.accept("to")
        result = self.types.read(tokens) if self.has_result and starts_type(tokens.peek()) else self.types.of("token")
        self._remaining_locals()
        return result


def _aligned_to(attributes: str) -> int:
    found = re.search(r"\balign (\d+)", attributes) if "align" in attributes else None
    return int(found[1]) if found else 1


_READERS: dict[str, Callable[[_Line], Type | None]] = {
    **dict.fromkeys(_BINARY, _Line.binary),
    **dict.fromkeys(_CASTS, _Line.cast),
    **dict.fromkeys(("fneg", "freeze", "select", "extractelement", "insertelement", "ret"), _Line.list_of_values),
    **dict.fromkeys(("icmp", "fcmp"), _Line.compare),
    **dict.fromkeys(("extractvalue", "insertvalue"), _Line.aggregate),
    **dict.fromkeys(("atomicrmw", "cmpxchg"), _Line.atomic),
    **dict.fromkeys(("br", "switch", "unreachable"), _Line.branch),
    **dict.fromkeys(("call", "invoke", "callbr"), _Line.call),
    **{
        name: getattr(_Line, name)
        for name in ("shufflevector", "getelementptr", "alloca", "load", "store", "phi", "fence")
    },
}
