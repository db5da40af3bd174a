"""The SPIR-V dialect: new instructions for transforms."""

import struct
from collections.abc import Sequence
from typing import cast

from warplog.ir.dialect import Inexpressible
from warplog.ir.errors import IRError
from warplog.ir.model import Block, Function, Instruction, Value, ValueDetail, ValueKind
from warplog.ir.module import Module
from warplog.ir.operations import Operation
from warplog.ir.spirv.binary import FLOAT_FORMS, instruction
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.grammar import OP
from warplog.ir.spirv.semantics import core_meaning
from warplog.ir.spirv.source import Body, Positions
from warplog.ir.spirv.templates import BRANCH, JUMP, PHI, SWITCH, Template
from warplog.ir.spirv.types import Declared, declared
from warplog.ir.spirv.writer import write
from warplog.ir.types import Type, TypeKind

_COMPARISONS = {
    "eq": "IEqual",
    "ne": "INotEqual",
    "slt": "SLessThan",
    "sle": "SLessThanEqual",
    "sgt": "SGreaterThan",
    "sge": "SGreaterThanEqual",
    "ult": "ULessThan",
    "ule": "ULessThanEqual",
    "ugt": "UGreaterThan",
    "uge": "UGreaterThanEqual",
}
_ARITHMETIC = {
    **{"add": "IAdd", "sub": "ISub", "mul": "IMul", "udiv": "UDiv", "sdiv": "SDiv", "urem": "UMod", "srem": "SRem"},
    **{"and": "BitwiseAnd", "or": "BitwiseOr", "xor": "BitwiseXor", "select": "Select", "bitcast": "Bitcast"},
    **{"shl": "ShiftLeftLogical", "lshr": "ShiftRightLogical", "ashr": "ShiftRightArithmetic"},
    **{"fadd": "FAdd", "fsub": "FSub", "fmul": "FMul", "fdiv": "FDiv", "frem": "FRem", "fneg": "FNegate"},
    **{"trunc": "UConvert", "zext": "UConvert", "sext": "SConvert", "fptrunc": "FConvert", "fpext": "FConvert"},
    **{"fptoui": "ConvertFToU", "fptosi": "ConvertFToS", "uitofp": "ConvertUToF", "sitofp": "ConvertSToF"},
}
_FLOAT_COMPARISONS = {
    f"{order[0].lower()}{test}": f"F{order}{_COMPARISONS.get(test, _COMPARISONS.get(f's{test}', ''))[1:]}"
    for order in ("Ord", "Unord")
    for test in ("eq", "ne", "lt", "le", "gt", "ge")
}
# These give only an unsigned type; and these take only the type that they give.
_UNSIGNED = frozenset({"UDiv", "UMod", "UConvert", "ConvertFToU"})
_OF_ONE_TYPE = frozenset({"UDiv", "UMod", "Select"})
_LOGICAL = {"and": "LogicalAnd", "or": "LogicalOr", "xor": "LogicalNotEqual", "eq": "LogicalEqual"}
_LOGICAL["ne"] = _LOGICAL["xor"]


class Builder:
    """New types and constants cost nothing until they are used: the writer declares those that it meets."""

    # Kernels may leave their structure undeclared, but only these declarations make it known to a consumer.
    declares_structure = True
    has_poison = False

    def __init__(self, declarations: Declarations, positions: Positions) -> None:
        self._declarations = declarations
        self._positions = positions
        self._operations: dict[tuple[object, ...], Operation] = {}
        self._fillers: dict[tuple[Type, ValueKind], Value] = {}
        self._numbers: dict[tuple[Type, str], Value] = {}
        self._vectors: dict[tuple[Type, int], Type] = {}

    def boolean(self) -> Type:
        return self._declarations.types.find("TypeBool")

    def integer(self, bits: int) -> Type:
        return self._declarations.integer(bits)

    def constant(self, type_: Type, literal: int) -> Value:
        return self._declarations.constant(type_, literal)

    def number(self, type_: Type, literal: int | float) -> Value:
        self._require_arithmetic(type_)
        if isinstance(literal, int) and not type_.count:
            return self.constant(type_, literal)
        if type_.count:
            detail = ValueDetail(elements=(self.number(type_.scalar, literal),) * type_.count)
        else:
            form = FLOAT_FORMS[type_.bits]
            detail = ValueDetail(real=struct.unpack(form, struct.pack(form, literal))[0])
        made = Value(repr(literal), type_, ValueKind.CONSTANT, detail=detail)
        return self._numbers.setdefault((type_, made.name), made)

    def booleans_for(self, type_: Type) -> Type:
        return self._shaped(self.boolean(), type_)

    def compute(self, opcode: str, type_: Type, operands: Sequence[Value], predicate: str = "") -> list[Instruction]:
        for each in (type_, *(operand.type for operand in operands)):
            self._require_arithmetic(each)
        first = operands[0]
        if first.type.scalar.kind is TypeKind.BOOL and opcode != "select":
            if name := _LOGICAL.get(predicate or opcode):
                return [self._make(name, type_, list(operands))]
            kind = float if type_.scalar.kind is TypeKind.FLOAT else int
            choices = (self.number(type_, kind(each)) for each in (-1 if opcode[0] == "s" else 1, 0))
            return [self.select(first, *choices)]
        if opcode == "trunc" and type_.scalar.kind is TypeKind.BOOL:
            lowest = self._make("BitwiseAnd", first.type, [first, self.number(first.type, 1)])
            return [lowest, self._make("INotEqual", type_, [lowest.result, self.number(first.type, 0)])]
        name = {"icmp": _COMPARISONS, "fcmp": _FLOAT_COMPARISONS}.get(opcode, _ARITHMETIC)[predicate or opcode]
        own = self._shaped(self.integer(type_.scalar.bits), type_) if name in _UNSIGNED else type_
        made: list[Instruction] = []

        def retyped(value: Value, wanted: Type) -> Value:
            if value.type is wanted or value.type.scalar.kind is not TypeKind.INT:
                return value
            made.append(self._make("Bitcast", wanted, [value]))
            return made[-1].result

        given = [retyped(each, own) if name in _OF_ONE_TYPE else each for each in operands]
        made.append(self.select(*given) if name == "Select" else self._make(name, own, given))
        retyped(made[-1].result, type_)
        return made

    def _require_arithmetic(self, type_: Type) -> None:
        is_encoded = type_.scalar.kind is TypeKind.FLOAT and len(declared(type_.scalar).words) > 3
        if is_encoded or not self.allows_phi(type_):
            raise Inexpressible(f"the module's capabilities allow no arithmetic on a {type_.name}")

    def _shaped(self, element: Type, like: Type) -> Type:
        """`element`, or a vector of it if `like` is one."""
        if like.kind is not TypeKind.VECTOR:
            return element
        if number := declared(element).words[1]:
            return self._declarations.types.find("TypeVector", number, like.count)
        native = Declared(instruction(OP["TypeVector"], 0, 0, like.count), allows_phi=True, has_null=True)
        made = Type(f"%v{like.count}{element.name[1:]}", like.kind, element=element, count=like.count, native=native)
        return self._vectors.setdefault((element, like.count), made)

    def zero(self, type_: Type) -> Value:
        if type_.kind in (TypeKind.INT, TypeKind.BOOL):
            return self.constant(type_, 0)
        if not declared(type_).has_null:
            return self.undefined(type_)
        return self._fillers.setdefault((type_, ValueKind.CONSTANT), Value("null", type_, ValueKind.CONSTANT))

    def undefined(self, type_: Type) -> Value:
        return self._fillers.setdefault((type_, ValueKind.UNDEFINED), Value("undef", type_, ValueKind.UNDEFINED))

    def allows_phi(self, type_: Type) -> bool:
        return declared(type_).allows_phi

    def jump(self, target: Block) -> Instruction:
        return Instruction(JUMP, (), [], [target])

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        return Instruction(BRANCH, (), [condition], [if_true, if_false])

    def switch(self, selector: Value, default: Block, cases: Sequence[tuple[int, Block]]) -> Instruction:
        operands = [selector, *(self.constant(selector.type, literal) for literal, _ in cases)]
        return Instruction(SWITCH, (), operands, [default, *(block for _, block in cases)])

    def unreachable(self) -> Instruction:
        return self._make("Unreachable", None, [])

    def phi(self, type_: Type, incoming: Sequence[tuple[Value, Block]]) -> Instruction:
        operands, blocks = [value for value, _ in incoming], [block for _, block in incoming]
        return Instruction(PHI, (Value("", type_),), operands, blocks)

    def compare(self, predicate: str, left: Value, right: Value) -> Instruction:
        names = _LOGICAL if left.type.kind is TypeKind.BOOL else _COMPARISONS
        return self._make(names[predicate], self.boolean(), [left, right])

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Instruction:
        binary = self._declarations.binary
        if binary.version < (1, 4) and (if_true.type.fields or if_true.type.count != condition.type.count):
            raise IRError.at(binary.path, None, f"before SPIR-V 1.4, one condition cannot select a {if_true.type.name}")
        return self._make("Select", if_true.type, [condition, if_true, if_false])

    def shuffle(self, first: Value, second: Value, elements: Sequence[int]) -> list[Instruction]:
        type_ = self._declarations.types.find("TypeVector", declared(first.type.scalar).words[1], len(elements))
        return [self._make("VectorShuffle", type_, [first, second], tuple(elements))]

    def clone(self, instruction: Instruction) -> Instruction:
        made = Instruction(
            instruction.operation,
            tuple(Value("", old.type, attributes=old.attributes) for old in instruction.results),
            list(instruction.operands),
            list(instruction.blocks),
            instruction.text,
            instruction.location,
        )
        self.copy_location(instruction, made)
        return made

    def copy_location(self, source: Instruction, made: Instruction) -> None:
        made.location = source.location
        if source in self._positions:
            self._positions[made] = self._positions[source]

    def intersect_flags(self, kept: Instruction, removed: Instruction) -> None:
        """Flags are decorations, and those are all in the signature: the two already promise the same."""

    def why_frozen(self, function: Function) -> str | None:
        return cast(Body, function.native).unknown or self._declarations.unknown

    def write(self, module: Module) -> bytes:
        return write(module, self._declarations, self._positions)

    def _make(
        self, name: str, type_: Type | None, operands: list[Value], elements: tuple[int, ...] = ()
    ) -> Instruction:
        key = (name, type_, elements)
        if key not in self._operations:
            start = 3 if type_ else 1
            literals = [element & 0xFFFFFFFF for element in elements]
            words = instruction(OP[name], *[0] * (start - 1 + len(operands)), *literals)
            template = Template(words, type_, tuple(range(start, start + len(operands))))
            opcode, effects, traits, predicate = core_meaning(name, "", None)
            # Spelled as the reader spells it, so that a new instruction can be merged with an old one.
            signature = (words[0], type_, tuple(literals), ())
            self._operations[key] = Operation(
                opcode,
                f"Op{name}",
                effects,
                traits,
                signature,
                predicate=predicate,
                immediates=elements,
                native=template,
            )
        return Instruction(self._operations[key], (Value("", type_),) if type_ else (), operands)
