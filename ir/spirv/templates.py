"""Operations, each with the recipe that turns its words into an instruction and back."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import cast

from warplog.ir.details import NO_DETAIL, Detail
from warplog.ir.model import Value
from warplog.ir.operations import Effect, Operation, Trait
from warplog.ir.spirv.addresses import follow
from warplog.ir.spirv.annotations import Decoration, spell_all
from warplog.ir.spirv.binary import signed
from warplog.ir.spirv.declarations import Declarations
from warplog.ir.spirv.details import depends_on_operands, describe
from warplog.ir.spirv.forms import NO_WORDS, TYPE_SLOT, Form
from warplog.ir.spirv.grammar import OP, Malformed, Words
from warplog.ir.spirv.semantics import Meaning, core_meaning
from warplog.ir.spirv.site import Site
from warplog.ir.spirv.types import declared, is_cooperative
from warplog.ir.types import Type, TypeKind

_NARROWING = {"zext": "trunc", "sext": "trunc", "fpext": "fptrunc"}
# Any other form says all that there is to say, but for decorations and cooperative matrices.
_DETAILED_FORMS = frozenset({"other", "call", "load", "store", "atomic", "fence", "getelementptr", "copy", "exit"})
_PURE_OR_CONST = 0b1100
_SUBPASS_DATA = 6


@dataclass(slots=True)
class Template:
    """The `native` part of an operation."""

    words: Words
    """Of one such instruction. The writer fills in the type, the result and the holes."""
    type: Type | None = None
    """Of the result. Even an instruction of the void type has an id."""
    holes: tuple[int, ...] = ()
    """Where each operand goes, in the model's order."""
    implied: tuple[int, Value] | None = None
    """An operand that the model has and SPIR-V leaves out or spells as a literal, with its position."""
    decorations: tuple[Decoration, ...] = ()
    text: str = ""
    """For `%`, which formats faster than `str.format`."""
    shown: Callable[[Words], object] = NO_WORDS
    """Picks the ids that `text` takes."""
    site: Site | None = None
    """Where the detail depends on more of the operands than the type of the first."""


def template_of(operation: Operation) -> Template:
    return cast(Template, operation.native)


class OperationMaker:
    def __init__(self, declarations: Declarations, callees: Mapping[int, tuple[str, int]]) -> None:
        """`callees` has the name and the function control of each function."""
        self._declarations = declarations
        self._callees = callees
        self._by_operands: dict[Hashable, tuple[Operation, Type | None]] = {}
        self._by_detail: dict[tuple[Operation, Detail], Operation] = {}

    def make(self, words: Words, form: Form) -> Operation:
        """Beside the form, it depends on the result's type, the callee, and the first operand's type and memory."""
        values, holes, callee, unknown = self._declarations.values, form.holes, form.extended, form.unknown
        type_ = self._declarations.types[words[1]] if form.is_typed else None
        first = values[words[holes[0]]] if holes else None
        meaning = form.meaning
        if unknown:
            holes += tuple(at for at in form.unexplained if words[at] in values)
        elif form.mnemonic == "OpFunctionCall":
            if words[3] not in self._callees:
                raise Malformed(f"%{words[3]} is not defined as a function")
            callee, control = self._callees[words[3]]
            # Const promises more than Pure, but producers have confused the two.
            if control & _PURE_OR_CONST:
                meaning = meaning._replace(effects=meaning.effects - {Effect.WRITES})
        else:
            meaning = self._meaning(form, type_, first)

        name, implied, subject, immediates = meaning.opcode, None, None, cast(Words, ())
        if name == "store":
            holes = (2, 1, *holes[2:])
        elif name == "alloca" and type_:
            subject = declared(type_).pointee
            for number in words[4:]:
                values[number]
        elif name == "getelementptr" and first:
            subject = declared(first.type).pointee
            if "Ptr" not in form.mnemonic:
                implied = (1, self._index(0))
        elif name == "shufflevector":
            immediates = tuple(max(signed(lane, 32), -1) for lane in words[5:])
        elif name == "extractvalue" and first:
            immediates = words[4:]
            if first.type.kind is TypeKind.VECTOR and len(immediates) == 1:
                name, implied, immediates = "extractelement", (1, self._index(words[4])), ()
        elif name == "insertvalue" and type_:
            holes, immediates = (4, 3), words[5:]
            if type_.kind is TypeKind.VECTOR and len(immediates) == 1:
                name, implied, immediates = "insertelement", (2, self._index(words[5])), ()
        elif name in _NARROWING and type_ and first and type_.scalar.bits < first.type.scalar.bits:
            name = _NARROWING[name]

        marks = spell_all(form.decorations)
        meaning = meaning.plus(*form.marks)
        if "SaturatedConversion" in marks:
            name = "other"
        text = form.text.replace(TYPE_SLOT, type_.name.replace("%", "%%")) if type_ else form.text
        template = Template(words, type_, holes, implied, form.decorations, text, form.shown)
        detail = NO_DETAIL
        is_plain = name not in _DETAILED_FORMS and not marks and not (type_ and declared(type_).share)
        if not (is_plain or unknown or form.mnemonic == "OpFunctionCall"):
            operands = [values[words[position]] for position in holes]
            if implied:
                operands.insert(*implied)
            site = Site(self._declarations, callee or form.mnemonic[2:], operands, type_, form.literals, marks)
            if depends_on_operands(site):
                template.site = site
            else:
                detail = describe(site)
        rest = tuple([words[at] for at in form.rest])
        return Operation(
            name,
            form.mnemonic,
            meaning.effects,
            meaning.traits,
            None if unknown or name == "alloca" else (words[0], type_, rest, form.decorations),
            callee,
            meaning.predicate,
            {"load": 0, "atomic": 0, "store": 1}.get(name),
            subject,
            int(marks.get("Alignment", subject.align)) if subject and name == "alloca" else 0,
            immediates,
            template,
            detail,
        )

    def for_operands(self, operation: Operation, site: Site, operands: list[Value]) -> tuple[Operation, Type | None]:
        """With the detail that these operands give it, and the type of its result."""
        key = operation, *[(each.type, each.literal) for each in operands], operands[0].native if site.is_untyped else 0
        if key not in self._by_operands:
            site = site._replace(operands=operands)
            detail, result, types = describe(site), site.result, self._declarations.types
            if detail.step and result and types.has_strided_matrices and (target := follow(site).target):
                result = types.pointing_at(result, target)
            if (operation, detail) not in self._by_detail:
                self._by_detail[operation, detail] = replace(operation, detail=detail)
            self._by_operands[key] = self._by_detail[operation, detail], result
        return self._by_operands[key]

    def _index(self, literal: int) -> Value:
        return self._declarations.constant(self._declarations.integer(32), literal)

    def _meaning(self, form: Form, type_: Type | None, first: Value | None) -> Meaning:
        """With what the module's types and memory add."""
        name, meaning, declarations = form.mnemonic, form.meaning, self._declarations
        if form.extended:
            may_be_volatile = declarations.volatile_storage and Effect.READS in meaning.effects
            return meaning.plus(Effect.VOLATILE) if may_be_volatile else meaning
        # All the lanes of a subgroup work on a cooperative matrix together, even to add two.
        if type_ and declared(type_).share and is_cooperative(type_) and meaning.opcode != "alloca":
            meaning = meaning.plus(Effect.CONVERGENT)
        if first and name in ("OpLoad", "OpStore"):
            held = declared(first.type).pointee
            memory = declarations.memory_behind(first)
            # The decorations of an image variable are about its texels. The handle never changes.
            is_handle = declared(first.type).storage == "UniformConstant" and held and held.kind is TypeKind.HANDLE
            if memory.volatile and not is_handle:
                meaning = meaning.plus(Effect.VOLATILE)
            elif (memory.invariant or is_handle) and Effect.VOLATILE not in meaning.effects and name == "OpLoad":
                meaning = meaning.plus(Trait.INVARIANT)
        elif name.startswith("OpCopyMemory") and declarations.volatile_storage:
            meaning = meaning.plus(Effect.VOLATILE)
        elif name.endswith("Gather") and "ImageGatherBiasLodAMD" in declarations.capabilities:
            meaning = meaning.plus(Effect.CONVERGENT)  # It may take its level of detail from derivatives.
        elif first and name in ("OpImageRead", "OpImageSparseRead", "OpImageWrite"):
            if "UniformConstant" in declarations.volatile_storage:
                meaning = meaning.plus(Effect.VOLATILE)
            # An input attachment is addressed relative to the fragment.
            if declared(first.type).words[3:4] == (_SUBPASS_DATA,):
                meaning = meaning.plus(Trait.VARYING)
        return meaning


def _bare(name: str) -> Operation:
    meaning = core_meaning(name, "", None)
    return Operation(meaning.opcode, f"Op{name}", meaning.effects, native=Template((OP[name],)))


# Transforms edit the operands and blocks of these in place, so the writer spells them out afresh.
PHI, JUMP, BRANCH, SWITCH = map(_bare, ("Phi", "Branch", "BranchConditional", "Switch"))
