"""The estimates for one function, and what is live at its peaks, as plain records."""

from typing import NamedTuple

from warplog import symbols
from warplog.ir.vocabulary import BANKS
from warplog.views.explain.code import Code, SourceLine

ESTIMATE_RELATIONS = ("function_pressure", "pressure_cause")
PEAK_RELATIONS = (
    *("own_pressure", "peak_site", "peak_value", "peak_definition", "kept_alive_by", "peak_role"),
    *("innermost_loop", "loop_parent", "back_edge"),
)

ROLES = {
    "passing": "not used in the loop, but needed after it",
    "invariant": "set before the loop, and read in it",
    "carried": "handed from one trip of the loop to the next",
    "waiting": "needed further on",
    "temporary": "read later in the same block or trip",
    "unread": "a result that nothing reads",
}


class Cause(NamedTuple):
    """What sets a bank's figure: the `code`, `loads` or `temporaries` of `owner`, or an `unknown` callee."""

    owner: int
    kind: str
    block: int


class Estimate(NamedTuple):
    """By bank. Empty for a kernel of a binary, which has no instructions."""

    registers: dict[str, int]
    causes: dict[str, Cause]


class LiveValue(NamedTuple):
    value: int
    bank: str
    registers: int
    role: str
    writer: int | None
    """None for what the function is given."""
    reader: int | None


class Origin(NamedTuple):
    line: SourceLine | None
    place: str
    text: str
    """Of the line, or else the operation."""


class Peak(NamedTuple):
    bank: str
    registers: int
    block: int
    instruction: int | None
    """None in a block without instructions."""
    values: list[LiveValue]
    """Of all banks: the peak's own first, and the widest first within a bank."""


def estimate(code: Code) -> Estimate:
    registers = {bank: peak for _, bank, peak in code.rows("function_pressure")}
    return Estimate(
        {bank: registers[bank] for bank in BANKS if bank in registers},
        {bank: Cause(*cause) for _, bank, *cause in code.rows("pressure_cause")},
    )


def peaks(code: Code) -> dict[str, Peak]:
    """A bank that stays empty has none."""
    writers, readers, roles = (
        {(bank, value): each for _, bank, value, each in code.rows(relation)}
        for relation in ("peak_definition", "kept_alive_by", "peak_role")
    )
    own = {bank: peak for _, bank, peak in code.rows("own_pressure")}
    found = {
        bank: Peak(bank, own[bank], block, point // 2 if point // 2 in code.extents[block] else None, [])
        for _, bank, block, point, _ in code.rows("peak_site")
    }
    for _, bank, value, held_in, registers in code.rows("peak_value"):
        key = (bank, value)
        found[bank].values.append(LiveValue(value, held_in, registers, roles[key], writers.get(key), readers.get(key)))
    for bank, peak in found.items():
        order = list(dict.fromkeys([bank, *BANKS]))
        peak.values.sort(key=lambda each: (order.index(each.bank), -each.registers, each.value))
    return {bank: found[bank] for bank in BANKS if bank in found}


def origin(code: Code, live: LiveValue) -> Origin:
    """Code hoisted out of a loop has lost its own line, so it goes by its reader's, or else by its block."""
    writer = live.writer
    # An accumulator belongs to the line that updates it, whatever line its first value was given.
    if live.role == "carried" and (live.reader, live.value) in code.definitions and live.reader in code.sources:
        writer = live.reader
    if writer is None:
        return Origin(None, "entry", "the function's arguments")
    if line := code.sources.get(writer):
        return Origin(line, str(line), code.quote(line) or "")
    if live.reader is not None and (line := code.sources.get(live.reader)):
        return Origin(line, f"for {line}", code.quote(line) or "")
    operation = code.pairs("callee_name").get(writer) or code.pairs("mnemonic")[writer]
    return Origin(None, code.block_name(code.block_of(writer)), symbols.short(operation))


def remarks(code: Code, estimated: Estimate) -> list[str]:
    """Why an estimate is above the peak of the function's own code. Beside an allocation, only a callee matters."""
    banks: dict[Cause, list[str]] = {}
    for bank in estimated.registers:
        banks.setdefault(estimated.causes[bank], []).append(bank)
    found = []
    for (owner, kind, block), names in banks.items():
        subject = f"The {' and '.join(names)} {'estimate is' if len(names) == 1 else 'estimates are'} set by"
        if owner != code.function:
            found.append(f"{subject} the callee {code.listing.label(owner)}.")
        elif code.rows("allocation"):
            continue
        elif kind == "loads":
            found.append(f"{subject} the loads of {code.block_name(block)}, which the scheduler may start all at once.")
        elif kind == "temporaries":
            found.append(f"{subject} the temporaries that the back end adds in {code.block_name(block)}.")
        elif kind == "unknown":
            found.append(f"{subject} an allowance for a callee that is not in the module.")
    return found
