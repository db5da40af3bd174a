"""What a module's constants and variables mean to the analyses."""

import struct

from warplog.ir.details import UNKNOWN_SIZE, Builtin
from warplog.ir.model import Value, ValueDetail, ValueKind, Variable
from warplog.ir.spirv.addresses import CHAINS, follow
from warplog.ir.spirv.binary import FLOAT_FORMS, join_number, signed
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.grammar import OP, TYPED, VARIABLES, Words, mnemonic
from warplog.ir.spirv.site import Site
from warplog.ir.spirv.threads import builtins_of
from warplog.ir.spirv.types import declared, fixed_size, innermost
from warplog.ir.types import Space, Type, TypeKind

_MOST_ELEMENTS = 64
_IMAGES = frozenset({OP["TypeImage"], OP["TypeSampledImage"]})
_POINTER_CASTS = frozenset({"Bitcast", "PtrCastToGeneric", "GenericCastToPtr"})
_BFLOAT16 = (16, 0)


def describe_globals(declarations: Declarations) -> None:
    """Once all that is outside the functions has been read."""
    group_sizes = _group_size_ids(declarations)
    for number, words in declarations.definitions.items():
        opcode, value = words[0] & 0xFFFF, declarations.values.get(number)
        if opcode not in TYPED or not value or value.literal is not None:
            continue
        match mnemonic(opcode).removeprefix("Op"):
            case "Constant":
                value.detail = _real(value.type, words[3:])
            case "ConstantNull":
                value.detail = _null(value.type)
            case "ConstantComposite" | "ConstantCompositeReplicateEXT":
                value.detail = ValueDetail(elements=_elements(declarations, value.type, words))
            case "SpecConstantComposite" | "SpecConstantCompositeReplicateEXT":
                value.detail = ValueDetail(elements=_elements(declarations, value.type, words), specialization=-1)
            case "SpecConstant" | "SpecConstantTrue" | "SpecConstantFalse":
                value.detail = _settable(declarations, value, words, group_sizes)
            case "SpecConstantOp":
                value.detail = _computed(declarations, value, words)
            case _ if opcode in VARIABLES:
                value.detail = _variable(declarations, value, words)


def _real(type_: Type, words: Words) -> ValueDetail | None:
    bits, shape = join_number(words) % (1 << type_.bits), declared(type_).words[2:]
    if type_.kind is not TypeKind.FLOAT:
        return None
    if shape == _BFLOAT16:
        bits, shape = bits << 16, (32,)
    if len(shape) > 1 or shape[0] not in FLOAT_FORMS:
        return None
    return ValueDetail(real=struct.unpack(FLOAT_FORMS[shape[0]], bits.to_bytes(shape[0] // 8))[0])


def _null(type_: Type) -> ValueDetail | None:
    """Only a vector's elements are spelled out."""
    if type_.kind is TypeKind.VECTOR and type_.count <= _MOST_ELEMENTS:
        return ValueDetail(elements=(_scalar(type_.scalar, (0,)),) * type_.count)
    return _real(type_, (0,))


def _scalar(type_: Type, words: Words) -> Value:
    """A constant that the module does not declare by itself."""
    if type_.kind in (TypeKind.INT, TypeKind.BOOL):
        literal = words[0] if type_.kind is TypeKind.BOOL else signed(join_number(words), type_.bits)
        return Value(str(literal), type_, ValueKind.CONSTANT, literal)
    detail = _real(type_, words)
    return Value(str(detail.real if detail else join_number(words)), type_, ValueKind.CONSTANT, detail=detail)


def _elements(declarations: Declarations, type_: Type, words: Words) -> tuple[Value, ...]:
    ids, count = words[3:], type_.count or len(type_.fields)
    if count > _MOST_ELEMENTS or not all(map(declarations.values.__contains__, ids)):
        return ()
    if "Replicate" in mnemonic(words[0] & 0xFFFF):
        ids *= count
    return tuple(declarations.values[each] for each in ids) if len(ids) == count else ()


def _group_size_ids(declarations: Declarations) -> dict[str, list[int]]:
    """The dimensions that each `SpecId` sets in all the entry points."""
    modes = (declarations.modes.get(number, {}) for number in declarations.entry_points)
    choices = {declarations.group_size_constant[3:] or each.get("LocalSizeId", ()) for each in modes}
    found: dict[str, list[int]] = {}
    for dimension, number in enumerate(choices.pop() if len(choices) == 1 else ()):
        found.setdefault(declarations.annotations.of(number).get("SpecId", ""), []).append(dimension)
    return found


def _settable(declarations: Declarations, value: Value, words: Words, group_sizes: dict[str, list[int]]) -> ValueDetail:
    name = declarations.annotations.of(words[2]).get("SpecId")
    return ValueDetail(
        specialization=int(name or -1),
        default=_scalar(value.type, words[3:] or (int(words[0] & 0xFFFF == OP["SpecConstantTrue"]),)),
        builtins=tuple(Builtin("group_size", each) for each in group_sizes.get(name, ())) if name else (),
    )


def _computed(declarations: Declarations, value: Value, words: Words) -> ValueDetail:
    """OpenCL producers spell constant addresses in this way too."""
    name, operands = mnemonic(words[3]).removeprefix("Op"), [declarations.values.get(each) for each in words[4:]]
    if name == "CompositeExtract" and len(words) == 6 and operands[0] and operands[0].detail:
        for element in operands[0].detail.elements[words[5] :][:1]:
            return element.detail if element.detail else ValueDetail(specialization=-1, default=element)
    known = [each for each in operands if each]
    if value.type.space and known and len(known) == len(operands):
        if name in _POINTER_CASTS and known[0].type.space:
            return ValueDetail(base=known[0])
        if name in CHAINS:
            if name in ("AccessChain", "InBoundsAccessChain"):
                known.insert(1, _scalar(declarations.integer(32), (0,)))
            step = follow(Site(declarations, name, known)).step
            terms = [literal * stride for at, stride in step.indices if (literal := known[at].literal) is not None]
            is_known = step.offset is not None and len(terms) == len(step.indices)
            return ValueDetail(base=known[step.base], offset=(step.offset or 0) + sum(terms) if is_known else None)
    return ValueDetail(specialization=-1)


def _variable(declarations: Declarations, value: Value, words: Words) -> ValueDetail:
    held, rest = declared(value.type).pointee, words[4:]
    if words[0] & 0xFFFF != OP["Variable"] and rest:
        held, rest = declarations.types.get(rest[0]), rest[1:]
    is_image = held and declared(innermost(held)).words[0] & 0xFFFF in _IMAGES
    space = Space.GLOBAL if is_image else value.type.space or Space.GENERIC
    variable = Variable(space, fixed_size(held) or UNKNOWN_SIZE, declarations.values.get(rest[0]) if rest else None)
    built_in = declarations.annotations.of(words[2]).get("BuiltIn", "")
    # Only in OpenCL does the last subgroup report how many lanes it has left.
    if built_in == "SubgroupSize" and "Kernel" not in declarations.capabilities:
        built_in = "SubgroupMaxSize"
    return ValueDetail(variable=variable, builtins=builtins_of(built_in, held) if held else ())
