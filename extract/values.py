"""Facts about values, their types and their units."""

from itertools import compress
from operator import attrgetter

import numpy as np

from warplog.extract.numbering import Numbering
from warplog.extract.tables import TableBuilder, fits_word
from warplog.ir.listing import column, up_to
from warplog.ir.model import ValueKind

# Keeps sums of weights inside a 32-bit word. No device has a register file anywhere near this size.
MAX_WEIGHT = 2**16
_KINDS = {kind: number for number, kind in enumerate(ValueKind)}
_KIND_NAMES = np.array(list(map(str, _KINDS)), object)


def export_values(numbering: Numbering, out: TableBuilder) -> None:
    listing, local_count = numbering.listing, numbering.local_count
    types, values = listing.value_types, listing.values
    everything, local = up_to(len(types)), up_to(local_count)
    kinds = np.full(len(types), _KINDS[ValueKind.RESULT], np.int32)
    kinds[column(values.values())] = column(map(_KINDS.__getitem__, map(attrgetter("kind"), values)))
    out.columns("value_kind", everything, _KIND_NAMES[kinds])
    out.columns("value_type", everything, types)
    out.columns("value_function", local, numbering.functions.all().repeat(listing.local_counts))
    described = compress(values.items(), map(attrgetter("attributes"), values))
    out.rows("value_attribute", ((number, name) for value, number in described for name in value.attributes))
    shared = numbering.shared_values()
    out.rows(
        "integer_constant",
        ((number, value.literal) for value, number in shared if value.literal is not None and fits_word(value.literal)),
    )

    registers = [register for function in numbering.functions for register in function.registers]
    whole = np.delete(local, [values[register] for register in registers]) if registers else local
    weights = column(min(type_.registers, MAX_WEIGHT) for type_ in numbering.types)[types[local]]
    weights[column(compress(values.values(), map(attrgetter("is_weightless"), values)))] = 0
    out.columns(
        "unit",
        np.concatenate([whole, column(numbering.pieces.values())]),
        np.concatenate([whole, column(values[register] for register in registers for _ in register.units)]),
        np.concatenate([weights[whole], column(unit.weight for unit in numbering.pieces)]),
    )
    out.rows("fixed_bank", ((values[register], register.bank) for register in registers if register.bank))


def export_types(numbering: Numbering, out: TableBuilder) -> None:
    number = numbering.types.number
    types = list(number)
    out.rows("type_name", ((number[each], each.name) for each in types))
    out.rows("type_kind", ((number[each], str(each.kind), each.bits) for each in types))
    out.rows("pointer_space", ((number[each], str(each.space)) for each in types if each.space))
    sized = (each for each in types if each.size > 0 and fits_word(each.size) and not each.is_specializable)
    out.rows("type_size", ((number[each], each.size, each.align) for each in sized))
    out.rows(
        "type_element",
        ((number[each], number[each.element], _or_unknown(each.count)) for each in types if each.element),
    )
    out.rows(
        "type_field",
        (
            (number[each], position, number[field], _or_unknown(each.offsets[position]) if each.offsets else 0)
            for each in types
            for position, field in enumerate(each.fields)
        ),
    )


def _or_unknown(amount: int) -> int:
    return amount if fits_word(amount) else -1


def export_registers(numbering: Numbering, out: TableBuilder) -> None:
    pieces = numbering.pieces
    if not pieces:
        return
    out.rows("register_unit", ((number, unit.name) for unit, number in pieces.items()))
    functions = enumerate(numbering.functions)
    out.rows("register_entry", ((number, pieces[unit]) for number, each in functions for unit in each.entry_units))
    accesses: list[tuple[int, int, str]] = []
    phis: list[tuple[int, int, int]] = []
    for number, instruction in enumerate(numbering.instructions):
        for kind, unit, predecessor, into in instruction.accesses:
            if predecessor and into:
                phis.append((pieces[into], numbering.blocks.number[predecessor], pieces[unit]))
            else:
                accesses.append((number, pieces[unit], kind))
    out.rows("register_access", accesses)
    out.rows("register_phi", phis)
