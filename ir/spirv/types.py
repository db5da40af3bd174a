"""SPIR-V's type declarations as model types."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from math import prod

from warplog.ir.spirv.annotations import Annotations
from warplog.ir.spirv.binary import instruction
from warplog.ir.spirv.grammar import OP, Malformed, Words, enumerant, mnemonic
from warplog.ir.spirv.layouts import NO_LAYOUT, Layout, Share, of_scalar, of_sequence, of_struct
from warplog.ir.spirv.marks import is_volatile
from warplog.ir.types import REGISTER_BITS, UNKNOWN_OFFSET, Space, Type, TypeKind

# The specification's own limit on nested structures is 255.
MAX_TYPE_DEPTH = 1024
MAX_SCALAR_BITS = 4096
MAX_VECTOR_LENGTH = 65536
_MAX_NAME_LENGTH = 60
# A module rarely says how wide a subgroup is. This is the commonest width.
DEFAULT_SUBGROUP_SIZE = 32
_WORKGROUP_SCOPE = 2

_SPACES = {
    "UniformConstant": Space.CONSTANT,
    "Uniform": Space.CONSTANT,
    "PushConstant": Space.CONSTANT,
    "ShaderRecordBufferKHR": Space.CONSTANT,
    "Input": Space.INPUT,
    "Output": Space.OUTPUT,
    "Workgroup": Space.SHARED,
    "TaskPayloadWorkgroupEXT": Space.SHARED,
    "CrossWorkgroup": Space.GLOBAL,
    "StorageBuffer": Space.GLOBAL,
    "PhysicalStorageBuffer": Space.GLOBAL,
    "AtomicCounter": Space.GLOBAL,
    "Image": Space.GLOBAL,
    "Function": Space.PRIVATE,
    "Private": Space.PRIVATE,
    "CallableDataKHR": Space.PRIVATE,
    "IncomingCallableDataKHR": Space.PRIVATE,
    "RayPayloadKHR": Space.PRIVATE,
    "IncomingRayPayloadKHR": Space.PRIVATE,
    "HitAttributeKHR": Space.PRIVATE,
}
_POINTERS = {"OpTypePointer", "OpTypeForwardPointer", "OpTypeUntypedPointerKHR"}
_COOPERATIVE = {"OpTypeCooperativeMatrixKHR", "OpTypeCooperativeMatrixNV", "OpTypeVectorIdEXT"}
_EVENTS = {"OpTypeEvent", "OpTypeDeviceEvent", "OpTypeReserveId", "OpTypeQueue"}
# A narrow number without its capability may only be loaded, converted and stored.
ARITHMETIC_CAPABILITIES = {
    (TypeKind.INT, 8): "Int8",
    (TypeKind.INT, 16): "Int16",
    (TypeKind.INT, 64): "Int64",
    (TypeKind.FLOAT, 16): "Float16",
}


@dataclass
class Declared:
    """The `native` part of a type."""

    words: Words
    """Its id is `words[1]`, which is 0 for a type that the input lacks."""
    storage: str = ""
    pointee: Type | None = None
    depth: int = 0
    allows_phi: bool = False
    has_null: bool = False
    volatile: bool = False
    """Whether some member, at any depth, is declared to change behind an invocation's back."""
    layout: Layout = NO_LAYOUT
    placed: Type | None = None
    """What a pointer leads to as it lies there, if that is a matrix with declared strides or a part of one."""
    share: Share | None = None


def declared(type_: Type) -> Declared:
    return type_.native  # type: ignore[return-value]


def fixed_size(type_: Type | None) -> int | None:
    return type_.size if type_ and type_.size and declared(type_).layout.extent else None


def pointee_in_place(pointer: Type) -> Type | None:
    return declared(pointer).placed or declared(pointer).pointee


def is_signed(type_: Type) -> bool:
    return type_.kind is TypeKind.INT and declared(type_).words[3] == 1


def is_cooperative(type_: Type) -> bool:
    return mnemonic(declared(type_).words[0] & 0xFFFF).startswith("OpTypeCooperativeMatrix")


def innermost(type_: Type) -> Type:
    """What an array, or an array of arrays, is made of."""
    while type_.kind is TypeKind.ARRAY and type_.element:
        type_ = type_.element
    return type_


def _spaced(sequence: Type, element: Type, stride: int, size: int, suffix: str) -> Type:
    """A copy of a vector, matrix or array whose elements lie in another way."""
    count = sequence.count if declared(sequence).layout.extent else None
    native = replace(declared(sequence), layout=of_sequence(declared(element).layout, count, stride))
    return replace(sequence, name=sequence.name + suffix, element=element, size=size, native=native)


def _aligned(offset: int, align: int) -> int:
    return -(-offset // align) * align


class Types(dict[int, Type]):
    """By id. Where no decoration gives a layout, types have the natural one of OpenCL C."""

    def __init__(
        self,
        annotations: Annotations,
        capabilities: Set[str],
        lengths: Mapping[int, int],
        modes: Mapping[int, Mapping[str, Words]],
    ) -> None:
        self.addressing = "Logical"
        self.has_buffer_blocks = False
        self._annotations = annotations
        self._capabilities = capabilities
        self._lengths = lengths
        self._modes = modes
        self._by_shape: dict[Words, Type] = {}
        self._read_only: dict[Type, Type] = {}
        self._placed: dict[tuple[Type, Type], Type] = {}
        self._strided: dict[tuple[Type, int, bool], Type] = {}
        self.opaque = Type("opaque", TypeKind.OTHER, native=Declared((0, 0)))

    def __missing__(self, number: int) -> Type:
        raise Malformed(f"%{number} is not defined as a type")

    def declare(self, words: Words) -> None:
        made = self._make(words)
        if declared(made).depth > MAX_TYPE_DEPTH:
            raise Malformed(f"types nest deeper than the limit of {MAX_TYPE_DEPTH}")
        if len(made.name) > _MAX_NAME_LENGTH:
            made.name = f"%{words[1]}"
        # Members already hold the object that a forward pointer made.
        kept = self.setdefault(words[1], made)
        if kept.kind is made.kind:
            kept.name, kept.native = made.name, made.native
        self._by_shape.setdefault((words[0], *words[2:]), kept)

    def find(self, name: str, *operands: int) -> Type:
        """A scalar or vector type, which a module may declare only once. It is made if the module lacks it."""
        words = instruction(OP[name], 0, *operands)
        shape = (words[0], *operands)
        if shape not in self._by_shape:
            self._by_shape[shape] = self._make(words)
        return self._by_shape[shape]

    def read_only(self, pointer: Type) -> Type:
        """The same pointer into constant memory. Before 1.3, one storage class served both kinds of buffer."""
        if pointer not in self._read_only:
            self._read_only[pointer] = replace(pointer, space=Space.CONSTANT)
        return self._read_only[pointer]

    @property
    def has_strided_matrices(self) -> bool:
        return bool(self._strided)

    def pointing_at(self, pointer: Type, target: Type) -> Type:
        """The same pointer, which knows the strides that a struct declares for the matrix `target`, or for its part."""
        if target is self.get(declared(target).words[1]):
            return pointer
        if (pointer, target) not in self._placed:
            self._placed[pointer, target] = replace(pointer, native=replace(declared(pointer), placed=target))
        return self._placed[pointer, target]

    def every(self) -> list[Type]:
        return [*self.values(), *self._read_only.values(), *self._placed.values()]

    def _make(self, words: Words) -> Type:
        name = mnemonic(words[0] & 0xFFFF)
        if name in _POINTERS:
            return self._pointer(name, words)
        match name:
            case "OpTypeVoid":
                return Type("%void", TypeKind.VOID, native=Declared(words))
            case "OpTypeBool":
                native = Declared(words, allows_phi=True, has_null=True, layout=of_scalar(1))
                return Type("%bool", TypeKind.BOOL, 1, size=1, native=native)
            case "OpTypeInt" | "OpTypeFloat":
                return self._number(TypeKind.INT if name == "OpTypeInt" else TypeKind.FLOAT, words)
            case "OpTypeVector" | "OpTypeMatrix" | "OpTypeArray" | "OpTypeRuntimeArray":
                return self._sequence(name, words)
            case "OpTypeStruct":
                return self._struct(words)
            case "OpTypeFunction" | "OpTypeOpaque":
                return Type(f"%{words[1]}", TypeKind.OTHER, native=Declared(words))
        is_value = name in _COOPERATIVE or name in _EVENTS
        kind = TypeKind.OTHER if name in _COOPERATIVE else TypeKind.HANDLE
        native = Declared(words, allows_phi=is_value, has_null=is_value)
        made = Type(f"%_{name.removeprefix('OpType').lower()}_{words[1]}", kind, self._address_bits(), native=native)
        if name in _COOPERATIVE:
            native.share = share = self._share(name, words)
            made.registers = max(1, -(-share.each(share.element.bits) // REGISTER_BITS))
        # It has no layout, but a local variable that holds one is read and written as a whole.
        native.layout = Layout(made.registers * REGISTER_BITS // 8)
        return made

    def _share(self, name: str, words: Words) -> Share:
        """The lanes of a matrix's scope share its elements evenly. Each has the whole of a vector."""
        element, sizes = self[words[2]], [self._lengths.get(each, 0) for each in words[3:6]]
        if name == "OpTypeVectorIdEXT":
            return Share(element, sizes[0], 1, 1)
        scope, rows, columns = sizes
        modes = next(iter(self._modes.values()), {})
        group = modes.get("LocalSize") or [self._lengths.get(each, 0) for each in modes.get("LocalSizeId", ())]
        lanes = prod(group) if scope == _WORKGROUP_SCOPE and group else prod(modes.get("SubgroupSize", [0]))
        return Share(element, rows, columns, lanes or DEFAULT_SUBGROUP_SIZE)

    def _address_bits(self) -> int:
        """A logical pointer or a handle has no width of its own, and is charged one register."""
        return 64 if self.addressing == "Physical64" else REGISTER_BITS

    def _number(self, kind: TypeKind, words: Words) -> Type:
        bits = words[2]
        if not 0 < bits <= MAX_SCALAR_BITS:
            raise Malformed(f"a number cannot be {bits} bits wide")
        if kind is TypeKind.INT:
            name = "u" * (not words[3]) + {8: "char", 16: "short", 32: "int", 64: "long"}.get(bits, f"int{bits}")
        else:
            name = {16: "half", 32: "float", 64: "double"}.get(bits, f"fp{bits}")
        needs = ARITHMETIC_CAPABILITIES.get((kind, bits))
        is_encoded = kind is TypeKind.FLOAT and len(words) > 3
        usable = bits >= 32 or needs is None or is_encoded or needs in self._capabilities
        size = -(-bits // 8)
        native = Declared(words, allows_phi=usable, has_null=usable, layout=of_scalar(size))
        return Type(f"%{name}", kind, bits, size=size, align=size, native=native)

    def _pointer(self, name: str, words: Words) -> Type:
        storage = enumerant("StorageClass", words[2])
        pointee = self[words[3]] if name == "OpTypePointer" else None
        space = Space.GLOBAL if storage == "Uniform" and self.has_buffer_blocks else _SPACES.get(storage, Space.GENERIC)
        variable = {
            "StorageBuffer": {"VariablePointers", "VariablePointersStorageBuffer"},
            "Workgroup": {"VariablePointers"},
        }
        has_null = self.addressing in ("Physical32", "Physical64") or not self._capabilities.isdisjoint(
            variable.get(storage, ())
        )
        is_address = storage == "PhysicalStorageBuffer"
        bits = 64 if is_address else self._address_bits()
        native = Declared(words, storage, pointee, allows_phi=has_null or is_address, has_null=has_null)
        native.layout = of_scalar(bits // 8)._replace(stride=self._stride(words, pointee))
        text = f"%_ptr_{storage}_{pointee.name[1:] if pointee else words[1]}"
        return Type(text, TypeKind.POINTER, bits, space=space, size=bits // 8, align=bits // 8, native=native)

    def _sequence(self, name: str, words: Words) -> Type:
        element = self[words[2]]
        native = replace(declared(element), words=words, storage="", pointee=None, depth=declared(element).depth + 1)
        inner, native.placed, native.share = element.name[1:], None, None
        if name == "OpTypeVector":
            count = words[3]
            if not 0 < count <= MAX_VECTOR_LENGTH:
                raise Malformed(f"a vector cannot have {count} components")
            if element.element or element.fields:
                raise Malformed("the components of a vector must be scalars")
            size = element.size * (4 if count == 3 else count)
            native.layout = of_sequence(declared(element).layout, count, fixed_size(element))
            return Type(
                f"%v{count}{inner}", TypeKind.VECTOR, 0, element, count, size=size, align=size or 1, native=native
            )
        if name == "OpTypeMatrix":
            count, text = words[3], f"%mat{words[3]}{inner}"
        elif name == "OpTypeArray":
            count = self._lengths.get(words[3], 0)
            text = f"%_arr_{inner}_{count}"
        else:
            count, text, native.has_null = 0, f"%_runtimearr_{inner}", False
        is_fixed = name != "OpTypeArray" or "SpecId" not in self._annotations.of(words[3])
        native.layout = of_sequence(declared(element).layout, count if is_fixed else None, self._stride(words, element))
        stride = int(self._annotations.of(words[1]).get("ArrayStride", element.size))
        made = Type(text, TypeKind.ARRAY, 0, element, count, size=stride * count, align=element.align, native=native)
        made.is_specializable = not is_fixed or element.is_specializable
        return made

    def _stride(self, words: Words, element: Type | None) -> int | None:
        marks = self._annotations.of(words[1])
        if "ArrayStride" in marks:
            return int(marks["ArrayStride"])
        # Each block of an array of them is a buffer of its own.
        is_block = element and not {"Block", "BufferBlock"}.isdisjoint(self._annotations.of(declared(element).words[1]))
        return None if is_block or "ArrayStrideIdEXT" in marks else fixed_size(element)

    def _with_matrix_stride(self, member: Type, stride: int, by_rows: bool) -> Type:
        """A matrix, or an array of them, as a struct lays it out."""
        arrays, made = [], member
        while made.element and made.element.kind is TypeKind.ARRAY:
            arrays.append(made)
            made = made.element
        column = made.element
        if not column or not column.element or (not by_rows and stride == column.size):
            return member
        suffix = f"_{'rows' if by_rows else 'columns'}{stride}"
        if by_rows:
            column = _spaced(column, column.element, stride, stride * column.count, suffix)
            made = _spaced(made, column, column.scalar.size, column.size, suffix)
        else:
            made = _spaced(made, column, stride, stride * made.count, suffix)
        for array in reversed(arrays):
            step = self._stride(declared(array).words, made) or 0
            made = _spaced(array, made, step, step * array.count, suffix)
        return made

    def _members(self, words: Words, marks: list[tuple[int, str, str]]) -> tuple[Type, ...]:
        members = [self[number] for number in words[2:]]
        by_rows = {position for position, name, _ in marks if name == "RowMajor"}
        for position, name, argument in marks:
            if name == "MatrixStride" and position < len(members):
                key = self[words[2 + position]], int(argument), position in by_rows
                if key not in self._strided:
                    self._strided[key] = self._with_matrix_stride(*key)
                members[position] = self._strided[key]
        return tuple(members)

    def _struct(self, words: Words) -> Type:
        marks = self._annotations.of_members(words[1])
        members = self._members(words, marks)
        given = {member: int(argument) for member, name, argument in marks if name == "Offset"}
        packed = "CPacked" in self._annotations.of(words[1])
        align = 1 if packed else max((member.align for member in members), default=1)
        offsets, end, is_known = [], 0, True
        for position, member in enumerate(members):
            natural = end if packed else _aligned(end, member.align)
            offsets.append(given.get(position, natural if is_known else UNKNOWN_OFFSET))
            is_known &= member.size > 0
            end = max(end, offsets[-1] + member.size)
        # A natural offset holds only while nothing before it has a size that the application can change.
        settled = next((at + 1 for at, member in enumerate(members) if not fixed_size(member)), len(members))
        is_natural = all(name != "OffsetIdEXT" for _, name, _ in marks)
        fixed = [offset if at in given or (is_natural and at < settled) else None for at, offset in enumerate(offsets)]
        parts = [declared(member) for member in members]
        native = Declared(
            words,
            depth=1 + max((part.depth for part in parts), default=0),
            allows_phi=all(part.allows_phi for part in parts),
            has_null=all(part.has_null for part in parts),
            volatile=any(part.volatile for part in parts) or is_volatile(name for _, name, _ in marks),
            layout=of_struct([part.layout for part in parts], fixed),
        )
        size = 0 if not all(member.size for member in members) else end if given else _aligned(end, align)
        text = f"%{self._annotations.names.get(words[1]) or f'_struct_{words[1]}'}"
        made = Type(
            text, TypeKind.STRUCT, fields=members, size=size, align=align, offsets=tuple(offsets), native=native
        )
        made.is_specializable = any(member.is_specializable for member in members)
        return made
