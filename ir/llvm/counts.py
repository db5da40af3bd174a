"""What a kernel takes and has to do, counted in the output of LLVM's AMDGPU back end, or of `ptxas`."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from warplog.ir.built import reader
from warplog.ir.llvm.tokens import unquote

# As `remat.frequency` has it.
TRIPS = 8
# Deeper loops count no more often, so that the sums fit 64 bits.
MAX_DEPTH = 12
# Shared memory and the scalar cache answer about so many times sooner than other memory.
NEARNESS = 8
_SASS_BYTES = 16

_FUNCTION = re.compile(r"(?:;|//) -- Begin function (.*)\n")
_FIGURE = re.compile(r"^; (\w+)(?::| =) (\d+)(?: bytes.*)?$", re.MULTILINE)
_SYMBOL = re.compile(r' ("[^"\n]*"|[\w.$]+)@(?:gotpc)?rel(?:32@lo|64)')
_CALLED = re.compile(r"\bcall(?:\.uni)?\s+(?:\(\w+\),\s*)?([\w$]+)")
_BLOCK = re.compile(r"^(?:(?:\.LBB|\$L__BB)\w+:|(?:;|//) %bb\.\d+:)(.*(?:\n +(?:;|//).*)*)", re.MULTILINE)
_DEPTH = re.compile(r"(?:Loop Header:|in Loop: Header=\S+) Depth=(\d+)")
_INSTRUCTION = re.compile(r"^\t(?:@!?%\w+\s+)?([a-z][\w.]*)([^;\n]*)", re.MULTILINE)
_FAR_MEMORY = ("global_", "flat_", "buffer_", "tbuffer_", "scratch_", "image_")
_NEAR_MEMORY = ("ds_", "s_load", "s_buffer_load")
_FAR_COUNTERS = ("vm", "load", "sample")
_NEAR_COUNTERS = ("lgkm", "ds", "km")
_SPILL = re.compile(r"; (\d+)-byte Folded Spill")
_PTXAS_SPILLS = re.compile(r"Function properties for (\S+)\n.* (\d+) bytes spill stores, (\d+) bytes spill loads")


class Counts(NamedTuple):
    """Of a kernel, with each function that it calls once. From `instructions` on, a loop counts as `TRIPS` trips."""

    vgprs: int
    agprs: int
    sgprs: int
    scratch: int
    """Bytes for each lane."""
    occupancy: int
    """Waves. A back end does not count whole groups, and `ptxas` says 0."""
    code_bytes: int
    loop_instructions: int
    """How many stand inside loops."""
    registers: int
    """The vector ones that limit its waves, accumulators included."""
    instructions: int
    """Where the loops cannot be seen, as in a cubin, each counts once."""
    vector_instructions: int
    """On NVIDIA, those of the PTX."""
    scratch_accesses: int
    """In loops. On NVIDIA, the words that are spilled and loaded again anywhere."""
    waits: int | None
    """Round trips to memory: loads that are under way together make one. Unknown on NVIDIA."""


class Compiled(NamedTuple):
    counts: Counts
    shared_bytes: int
    """The static ones."""
    spilled: int
    """Words that the kernel itself stores."""
    code: bytes
    """A digest of its machine instructions."""


def in_amd_assembly(assembly: str, processor: str) -> dict[str, Compiled]:
    """By kernel name. One is left out if its figures depend on code that the module lacks."""
    bodies = _bodies(assembly)
    figures = {name: {key: int(number) for key, number in _FIGURE.findall(body)} for name, body in bodies.items()}
    listings = {name: list(_instructions(body)) for name, body in bodies.items()}
    work = {name: _amd_work(listings[name], figures[name].get("ScratchSize", 0), processor) for name in bodies}
    found = {}
    for name, reached in _reached(bodies, lambda body: map(unquote, _SYMBOL.findall(body))):
        if (own := figures[name]).keys() >= {"NumVgprs", "TotalNumSgprs", "ScratchSize", "Occupancy"}:
            total = sum((work[each] for each in reached), Counter[str]())
            counts = Counts(
                own["NumVgprs"],
                own.get("NumAgprs", 0),
                own["TotalNumSgprs"],
                own["ScratchSize"],
                own["Occupancy"],
                sum(figures[each].get("codeLenInByte", 0) for each in reached),
                total["in loops"],
                own.get("TotalNumVgprs", own["NumVgprs"]),
                total["all"],
                total["vector"],
                total["scratch"],
                total["far"] + total["near"] // NEARNESS,
            )
            code = "".join(words + rest.rstrip() for each in reached for _, words, rest in listings[each])
            spilled = min(sum(map(int, _SPILL.findall(bodies[name]))), counts.scratch) // 4
            found[name] = Compiled(counts, own.get("LDSByteSize", 0), spilled, _digest(code.encode()))
    return found


def in_cubin(cubin: bytes, report: str, ptx: str, path: str) -> dict[str, Compiled]:
    """`ptxas -v` made the first two from `ptx`."""
    from elftools.elf.elffile import ELFFile

    kernels, bodies = reader.kernels(cubin, path), _bodies(ptx)
    sections = {each.name: each for each in ELFFile(io.BytesIO(cubin)).iter_sections()}
    # Each kernel has its own copy of a callee.
    _, *parts = re.split(r"Compiling entry function '(.*?)'", report)
    spills = {name: _PTXAS_SPILLS.findall(part) for name, part in zip(parts[::2], parts[1::2], strict=True)}
    found = {}
    for name, reached in _reached(bodies, _CALLED.findall):
        if (kernel := kernels.get(name)) and spills.get(name):
            code = sections[f".text.{name}"].data()
            weights = [weight for each in reached for weight, _, _ in _instructions(bodies[each])]
            stores, loads = (sum(int(each[column]) for each in spills[name]) // 4 for column in (1, 2))
            in_loops = sum(weight > 1 for weight in weights)
            work = in_loops, kernel.vector, len(code) // _SASS_BYTES, sum(weights), stores + loads, None
            counts = Counts(kernel.vector, 0, 0, kernel.scratch_bytes, 0, len(code), *work)
            found[name] = Compiled(counts, kernel.shared_bytes, stores, _digest(code))
    return found


def _amd_work(listing: list[tuple[int, str, str]], scratch_bytes: int, processor: str) -> Counter[str]:
    """A wait is a new round trip if it is for something that was issued after the last such wait."""
    has_own_instructions = not scratch_bytes or any(name.startswith("scratch_") for _, name, _ in listing)
    scratch = "scratch_" if has_own_instructions else "buffer_"
    stores_are_counted = not re.match(r"gfx1\d", processor)
    work, issued = Counter[str](), {"far": 0, "near": 0}
    for weight, name, operands in listing:
        work["all"] += weight
        work["in loops"] += weight > 1
        if name.startswith("v_"):
            work["vector"] += weight
        elif name.startswith(_FAR_MEMORY):
            work["scratch"] += weight if weight > 1 and name.startswith(scratch) else 0
            issued["far"] += stores_are_counted or "store" not in name
        elif name.startswith(_NEAR_MEMORY):
            issued["near"] += 1
        elif name.startswith("s_wait"):
            for counter, left in _awaited(name, operands):
                kind = "far" if counter in _FAR_COUNTERS else "near"
                if counter in (*_FAR_COUNTERS, *_NEAR_COUNTERS) and issued[kind] > left:
                    work[kind] += weight
                    issued[kind] = 0
    return work


def _awaited(name: str, operands: str) -> list[tuple[str, int]]:
    """Each counter, and how many operations may stay under way. From gfx12 on, a number has a byte for each."""
    if name == "s_waitcnt":
        return [(counter, int(left)) for counter, left in re.findall(r"([a-z]+)cnt\((\d+)\)", operands)]
    counters = re.findall(r"_([a-z]+)cnt", name) if re.fullmatch(r"\s*0x[\da-f]+\s*", operands) else []
    return [(counter, int(operands, 16) >> 8 * place & 63) for place, counter in enumerate(reversed(counters))]


def _bodies(assembly: str) -> dict[str, str]:
    pieces = _FUNCTION.split(assembly)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def _reached(bodies: dict[str, str], mentions: Callable[[str], Iterable[str]]) -> Iterator[tuple[str, list[str]]]:
    callees = {name: bodies.keys() & mentions(body) for name, body in bodies.items()}
    for name in bodies:
        reached = [name]
        for caller in reached:
            reached += sorted(callees[caller].difference(reached))
        yield name, reached


def _instructions(body: str) -> Iterator[tuple[int, str, str]]:
    """How often each counts, its name and its operands."""
    start, *pieces = _BLOCK.split(body.partition("-- End function")[0])
    for comment, code in zip(["", *pieces[::2]], [start, *pieces[1::2]], strict=True):
        weight = TRIPS ** min(int(depth[1]), MAX_DEPTH) if (depth := _DEPTH.search(comment)) else 1
        for name, operands in _INSTRUCTION.findall(code):
            yield weight, name, operands


def _digest(code: bytes) -> bytes:
    return hashlib.sha256(code).digest()
