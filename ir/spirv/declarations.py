"""All that a module declares outside its functions."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from warplog.ir.model import Value, ValueKind
from warplog.ir.spirv.annotations import Annotations, Decoration, spell
from warplog.ir.spirv.binary import Binary, join_number, signed, string_at
from warplog.ir.spirv.grammar import (
    INSTRUCTIONS,
    OP,
    REFERENCES,
    RESULT_AT,
    TYPED,
    VARIABLES,
    Malformed,
    Words,
    enumerant,
    fields,
    mnemonic,
)
from warplog.ir.spirv.marks import FIXED_BUILT_INS, is_volatile
from warplog.ir.spirv.types import Declared, Types, declared, innermost
from warplog.ir.types import Space, Type, TypeKind

_FIRST_OPERAND_IS_THE_ONLY_ID = frozenset({OP["Name"], OP["MemberName"], OP["Decorate"], OP["MemberDecorate"]})
_AFTER_ANNOTATIONS = TYPED | {
    opcode for name, opcode in OP.items() if name.startswith("Type") or name in ("Line", "NoLine")
}
_ONLY_IN_BLOCKS = frozenset({"Control-Flow", "Function"})


class Memory(NamedTuple):
    """What is known of the memory behind a pointer."""

    volatile: bool
    invariant: bool


class Values(dict[int, Value]):
    """By id: the module's values, and those of the function being read."""

    def __missing__(self, number: int) -> Value:
        raise Malformed(f"%{number} is not defined")


class Declarations:
    def __init__(self, binary: Binary) -> None:
        self.binary = binary
        self._bound = binary.bound
        self.annotations = Annotations()
        self.capabilities: set[str] = set()
        self.imports: dict[int, str] = {}
        self.strings: dict[int, str] = {}
        self.entry_points: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        """The execution model and the name of each, by function."""
        self.modes: defaultdict[int, dict[str, Words]] = defaultdict(dict)
        self.numbers: dict[int, int] = {}
        """Integer constants without their sign. A specialization constant has its default."""
        self.types = Types(self.annotations, self.capabilities, self.numbers, self.modes)
        self.values = Values()
        self.definitions: dict[int, Words] = {}
        self.defined: set[int] = set()
        """Every id so far, those of functions' bodies included."""
        self.references: dict[int, int] = {}
        """Ids that must be defined somewhere, each with the index of the first instruction that names it."""
        self.memory: dict[Value, Memory] = {}
        """For variables, and for the pointers that are known to lead into one."""
        self.volatile_storage: set[str] = set()
        """The storage classes in which something is volatile."""
        self._wholly_volatile: set[str] = set()
        """Those in which even a pointer's variable does not tell."""
        self.unknown: str | None = None
        """The first declaration that the tables lack. It may be about any function."""
        self.group_size_constant: Words = ()
        self.annotations_end: int | None = None
        self._constants: dict[tuple[Type, int], Value] = {}
        self._variables: dict[tuple[Type, tuple[Decoration, ...]], tuple[Type, Memory]] = {}

    def read(self, index: int, words: Words) -> None:
        opcode = words[0] & 0xFFFF
        if opcode in _FIRST_OPERAND_IS_THE_ONLY_ID:
            self.references.setdefault(words[1], index)
            if opcode == OP["Name"]:
                self.annotations.names[words[1]] = string_at(words, 2)
            else:
                self.annotations.add(opcode, words)
            return
        if opcode not in INSTRUCTIONS:
            self._read_unknown(words)
            return
        name, _, group = INSTRUCTIONS[opcode]
        if group in _ONLY_IN_BLOCKS:
            raise Malformed(f"{name} is outside a function")
        if opcode != OP["Constant"]:
            for kind, start, _ in fields(words, self.imports):
                if kind in REFERENCES:
                    self.references.setdefault(words[start], index)
        if opcode in _AFTER_ANNOTATIONS:
            self.close_annotations(index)
        if opcode in RESULT_AT:
            self.define(words[RESULT_AT[opcode]])
            self.definitions[words[RESULT_AT[opcode]]] = words
        if opcode in TYPED:
            self._read_value(opcode, group, words)
            return
        if group == "Annotation":
            self.annotations.add(opcode, words)
        elif name.startswith("OpType") and name != "OpTypeStructContinuedINTEL":
            self._read_type(words)
        else:
            self._read_setting(name, words)
        if opcode in RESULT_AT:
            self.name_only(words[1])

    def close_annotations(self, index: int) -> None:
        if self.annotations_end is None:
            self.annotations_end = index
            self.annotations.close()
            names = {spell(each)[0] for found in set(self.annotations.decorations.values()) for each in found}
            self.types.has_buffer_blocks = "BufferBlock" in names

    def define(self, number: int) -> None:
        if number in self.defined:
            raise Malformed(f"%{number} is defined twice")
        if not 0 < number < self._bound:
            raise Malformed(f"%{number} is outside the id bound of {self.binary.bound}")
        self.defined.add(number)

    def name_only(self, number: int) -> None:
        """Let an id that stands for no data, such as a type, a string or a function, be an operand."""
        self.values[number] = Value(f"%{number}", self.types.opaque, ValueKind.GLOBAL, native=number)

    def value(self, number: int, type_: Type, kind: ValueKind) -> Value:
        made = self.values[number] = Value(f"%{number}", type_, kind, None, (), (), None, number)
        if number in self.annotations.decorations:
            made.attributes = tuple(self.annotations.of(number))
            if type_.space and is_volatile(made.attributes):
                self.volatile_storage.add(declared(type_).storage)
        return made

    def constant(self, type_: Type, literal: int) -> Value:
        """An integer or a boolean. One that the module lacks is declared if it is ever written."""
        literal = literal & 1 if type_.kind is TypeKind.BOOL else signed(literal, type_.bits)
        if (type_, literal) not in self._constants:
            self._constants[type_, literal] = Value(str(literal), type_, ValueKind.CONSTANT, literal)
        return self._constants[type_, literal]

    def integer(self, bits: int) -> Type:
        return self.types.find("TypeInt", bits, 0)

    def variable(self, number: int, type_: Type, kind: ValueKind) -> Value:
        key = type_, self.annotations.decorations.get(number, ())
        if key not in self._variables:
            if type_.kind is not TypeKind.POINTER:
                raise Malformed(f"the type of variable %{number} is not a pointer")
            self._variables[key] = self._type_and_memory(type_, self.annotations.of(number))
        type_, memory = self._variables[key]
        made = self.value(number, type_, kind)
        self.memory[made] = memory
        return made

    def _type_and_memory(self, type_: Type, marks: Mapping[str, str]) -> tuple[Type, Memory]:
        pointer = declared(type_)
        held = pointer.pointee or self.types.opaque
        block = declared(innermost(held)).words[1]
        volatile = declared(held).volatile or is_volatile(marks)
        may_be_writable = pointer.storage == "Uniform" and type_.space is Space.GLOBAL
        if may_be_writable and "Block" in self.annotations.of(block):
            type_ = self.types.read_only(type_)
        every_mark = (*self.annotations.of_members(block), *marks.items())
        built_ins = [argument for *_, name, argument in every_mark if name == "BuiltIn"]
        fixed = type_.space in (Space.CONSTANT, Space.INPUT) and FIXED_BUILT_INS.issuperset(built_ins)
        return type_, Memory(volatile, fixed and not volatile)

    def find_volatile_storage(self) -> None:
        """Before any function is read, since a pointer can come from one that stands later."""
        pointers = [declared(each) for each in self.types.values() if each.kind is TypeKind.POINTER]
        if any(declared(each).volatile for each in self.types.values()):
            # An untyped pointer can be indexed as any struct.
            self._wholly_volatile.update(each.storage for each in pointers if not each.pointee)
        local = self.annotations.decorations.keys() - self.definitions.keys()
        if marked := {number for number in local if is_volatile(self.annotations.of(number))}:
            for words in self.binary.instructions:
                if words[0] & 0xFFFF in TYPED and words[2] in marked and words[1] in self.types:
                    storage = declared(self.types[words[1]]).storage or "UniformConstant"  # as for an image
                    (self.volatile_storage if words[0] & 0xFFFF in VARIABLES else self._wholly_volatile).add(storage)
        self.volatile_storage |= self._wholly_volatile
        if self.volatile_storage:
            self.volatile_storage.add("Generic")

    def memory_behind(self, pointer: Value) -> Memory:
        """A pointer of unknown origin may lead into any variable of its storage class."""
        storage = declared(pointer.type).storage
        if storage in self._wholly_volatile:
            return Memory(volatile=True, invariant=False)
        volatile = storage in self.volatile_storage
        return self.memory.get(pointer) or Memory(volatile, pointer.type.space is Space.CONSTANT and not volatile)

    def _read_type(self, words: Words) -> None:
        self.types.declare(words)
        pointer = declared(self.types[words[1]])
        if pointer.pointee and declared(pointer.pointee).volatile:
            self.volatile_storage.add(pointer.storage)

    def _read_value(self, opcode: int, group: str, words: Words) -> None:
        type_, number = self.types[words[1]], words[2]
        if opcode in VARIABLES:
            self.variable(number, type_, ValueKind.GLOBAL)
            return
        kind = ValueKind.CONSTANT if group == "Constant-Creation" else ValueKind.GLOBAL
        value = self.value(number, type_, ValueKind.UNDEFINED if opcode == OP["Undef"] else kind)
        name = mnemonic(opcode)
        if name.endswith("ConstantComposite") and self.annotations.of(number).get("BuiltIn") == "WorkgroupSize":
            self.group_size_constant = words
        if type_.kind is TypeKind.INT and name in ("OpConstant", "OpSpecConstant", "OpConstantNull"):
            self.numbers[number] = join_number(words[3 : 3 + -(-type_.bits // 32)]) % (1 << type_.bits)
            if name != "OpSpecConstant":
                value.literal = signed(self.numbers[number], type_.bits)
        elif type_.kind is TypeKind.BOOL and name in ("OpConstantTrue", "OpConstantFalse", "OpConstantNull"):
            value.literal = int(name == "OpConstantTrue")
        if value.literal is not None:
            self._constants.setdefault((type_, value.literal), value)

    def _read_setting(self, name: str, words: Words) -> None:
        match name:
            case "OpCapability":
                self.capabilities.add(enumerant("Capability", words[1]))
            case "OpExtInstImport":
                # Each version of this set only adds to the one before.
                self.imports[words[1]] = re.sub(
                    r"(?<=^NonSemantic\.Shader\.DebugInfo)(\.\d+)?$", ".100", string_at(words, 2)
                )
            case "OpString":
                self.strings[words[1]] = string_at(words, 2)
            case "OpMemoryModel":
                self.types.addressing = enumerant("AddressingModel", words[1])
            case "OpEntryPoint":
                self.entry_points[words[2]].append((enumerant("ExecutionModel", words[1]), string_at(words, 3)))
            case "OpExecutionMode" | "OpExecutionModeId":
                self.modes[words[1]][enumerant("ExecutionMode", words[2])] = words[3:]

    def _read_unknown(self, words: Words) -> None:
        """Guess from the usual shapes whether it declares a value or a type, so that its users can be read."""
        self.unknown = self.unknown or f"unknown opcode {words[0] & 0xFFFF}"
        if self.has_result_shape(words):
            self.define(words[2])
            self.value(words[2], self.types[words[1]], ValueKind.GLOBAL)
        elif len(words) > 1 and self.is_free(words[1]):
            self.define(words[1])
            self.types[words[1]] = Type(f"%{words[1]}", TypeKind.OTHER, native=Declared(words))
            self.name_only(words[1])

    def has_result_shape(self, words: Words) -> bool:
        return len(words) > 2 and words[1] in self.types and self.is_free(words[2])

    def is_free(self, number: int) -> bool:
        """Whether no instruction that the tables know, anywhere in the module, defines this id."""
        return 0 < number < self.binary.bound and number not in self.defined and number not in self._known_results

    @cached_property
    def _known_results(self) -> set[int]:
        return {each[RESULT_AT[each[0] & 0xFFFF]] for each in self.binary.instructions if each[0] & 0xFFFF in RESULT_AT}
