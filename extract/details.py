"""Facts from the details of operations and values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress
from math import isnan
from operator import attrgetter

from warplog.extract.numbering import Numbering
from warplog.extract.tables import TableBuilder, fits_word
from warplog.ir.details import NO_DETAIL, UNKNOWN_SIZE, Builtin, Detail, Index, Touch
from warplog.ir.model import Value, ValueDetail
from warplog.ir.operations import Operation

Row = tuple[int | float | str, ...]
Fact = tuple[str, Row]
"""A relation, and a row without its first column."""

_OF_OPERATIONS = [
    f"operation_{name}"
    for name in "flops flag range step index access role property builtin barrier fence atomic".split()
]
_OF_VALUES = """float_constant wide_constant constant_element constant_address global_variable global_initializer
    specialization_constant specialization_default value_bounds value_builtin""".split()
_OF_RESULT = -1
# No memory is this large, and rules can add such distances without overflow.
_FARTHEST = 2**48


def export_details(numbering: Numbering, out: TableBuilder) -> None:
    operations = numbering.listing.operations
    out.rows("operation_name", ((number, name) for number, op in enumerate(operations) if (name := op.detail.opcode)))
    out.defer(_OF_OPERATIONS, partial(_export_operations, operations, out))
    arguments = {value: numbering.listing.values[value] for each in numbering.functions for value in each.arguments}
    out.defer(_OF_VALUES, partial(_export_values, arguments | dict(numbering.shared_values()), out))


def _export(described: Iterable[tuple[int, Iterable[Fact]]], out: TableBuilder) -> None:
    tables = defaultdict[str, list[Row]](list)
    for number, facts in described:
        for name, row in facts:
            tables[name].append((number, *row))
    for name, rows in tables.items():
        out.rows(name, rows)


def _export_operations(operations: Sequence[Operation], out: TableBuilder) -> None:
    details = enumerate(map(attrgetter("detail"), operations))
    _export(((number, _operation_facts(detail)) for number, detail in details if detail is not NO_DETAIL), out)


@lru_cache(maxsize=8192)
def _operation_facts(detail: Detail) -> list[Fact]:
    facts: list[Fact] = [("operation_flag", (flag,)) for flag in detail.flags]
    facts += [("operation_property", ("access", name)) for name in detail.access_properties]
    facts += [("operation_property", ("barrier", name)) for name in detail.barrier_properties]
    facts += [("operation_builtin", _builtin(each)) for each in detail.builtins]
    facts += [("operation_fence", (scope, str(space))) for scope, space in detail.fences]
    if detail.flops is not None:
        facts.append(("operation_flops", (detail.flops,)))
    if detail.bounds and all(map(fits_word, detail.bounds)):
        facts.append(("operation_range", detail.bounds))
    if step := detail.step:
        offset, is_exact = _distance(step.offset, step.indices)
        facts.append(("operation_step", (step.base, offset, is_exact)))
        facts += [("operation_index", (_OF_RESULT, *each)) for each in step.indices if is_exact]
    if detail.barrier:
        facts.append(("operation_barrier", (detail.barrier,)))
    if detail.atomic:
        facts.append(("operation_atomic", tuple(detail.atomic)))
    if detail.touches is not None or detail.barrier or detail.fences:
        kinds = ["write"] if detail.reads_more else ["read", "write"]
        facts += [("operation_property", ("described", kind)) for kind in kinds]
    return [*facts, *_touch_facts(detail.touches or ())]


def _builtin(builtin: Builtin) -> Row:
    return builtin.name, builtin.dimension, _OF_RESULT if builtin.offset is None else builtin.offset, builtin.bytes


def _distance(offset: int | None, indices: Sequence[Index] = ()) -> tuple[int, int]:
    """The offset, and 1 if it is known."""
    if offset is None or any(abs(amount) > _FARTHEST for amount in (offset, *(each.stride for each in indices))):
        return 0, 0
    return offset, 1


def _size(amount: int) -> int:
    return amount if amount <= _FARTHEST else UNKNOWN_SIZE


def _touch_facts(touches: Sequence[Touch]) -> Iterator[Fact]:
    for address in dict.fromkeys(touch.address for touch in touches):
        same = [touch for touch in touches if touch.address == address]
        whole, has_gaps = _covering(same)
        offset, is_exact = _distance(whole.offset, whole.indices)
        for kind in dict.fromkeys(touch.kind for touch in same):
            place = _size(whole.bytes), whole.align, str(whole.space or ""), offset, is_exact
            yield "operation_access", (address, kind, *place)
        yield from (("operation_index", (address, *each)) for each in whole.indices if is_exact)
        if has_gaps:
            yield "operation_property", ("access", "masked")
    if any(touch.condition is not None for touch in touches):
        yield "operation_property", ("access", "masked")
    writes = [touch for touch in touches if touch.kind == "write"]
    for role, among in (("condition", touches), ("length", touches), ("stored", writes if len(writes) == 1 else ())):
        positions = {getattr(touch, role) for touch in among}
        if len(positions) == 1 and None not in positions:
            yield "operation_role", (role, *positions)


def _covering(touches: Sequence[Touch]) -> tuple[Touch, bool]:
    """One access for all that go through one address, and whether it says more than they do."""
    first = touches[0]
    space = first.space if all(each.space is first.space for each in touches) else None
    if len({(each.offset, each.bytes, each.indices) for each in touches}) == 1:
        return first._replace(space=space), False
    spans = sorted((each.offset, each.offset + each.bytes) for each in touches if each.offset is not None)
    if len(spans) < len(touches) or any(each.bytes < 0 or each.indices != first.indices for each in touches):
        return Touch(first.address, first.kind, offset=None, space=space), True
    starts, ends = zip(*spans, strict=True)
    lowest = next(each for each in touches if each.offset == starts[0])
    has_gaps = starts[1:] != ends[:-1] or any(each.kind != first.kind for each in touches)
    return lowest._replace(bytes=max(ends) - starts[0], space=space), has_gaps


def _export_values(numbers: Mapping[Value, int], out: TableBuilder) -> None:
    wide = (value for value in numbers if value.literal is not None and not fits_word(value.literal))
    out.rows("wide_constant", ((numbers[value], str(value.literal)) for value in wide))
    described = compress(numbers.items(), map(attrgetter("detail"), numbers))
    _export(((number, _value_facts(value.detail, numbers)) for value, number in described if value.detail), out)


def _value_facts(detail: ValueDetail, numbers: Mapping[Value, int]) -> Iterator[Fact]:
    if detail.real is not None and not isnan(detail.real):
        yield "float_constant", (detail.real,)
    for position, element in enumerate(detail.elements):
        yield "constant_element", (position, numbers[element])
    if detail.base:
        yield "constant_address", (numbers[detail.base], *_distance(detail.offset))
    if variable := detail.variable:
        yield "global_variable", (str(variable.space), _size(variable.bytes))
        if variable.initializer:
            yield "global_initializer", (numbers[variable.initializer],)
    if detail.specialization is not None:
        yield "specialization_constant", (detail.specialization,)
    if detail.default:
        yield "specialization_default", (numbers[detail.default],)
    if detail.bounds and all(map(fits_word, detail.bounds)):
        yield "value_bounds", detail.bounds
    for builtin in detail.builtins:
        yield "value_builtin", _builtin(builtin)
