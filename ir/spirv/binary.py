"""Bytes to instructions and back."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from warplog.ir.errors import IRError
from warplog.ir.spirv.grammar import INSTRUCTIONS, Malformed, Words, mnemonic, string_end

MAGIC = 0x07230203
HEADER_WORDS = 5
MAX_WORD_COUNT = 0xFFFF
# The universal limit of the specification, which is also the default of spirv-val.
MAX_BOUND = 4_194_303
FLOAT_FORMS = {16: ">e", 32: ">f", 64: ">d"}

_FEWEST_WORDS = {
    opcode: 1 + sum(kind[-1] not in "?*" for kind in entry.kinds) for opcode, entry in INSTRUCTIONS.items()
}


@dataclass(frozen=True)
class Binary:
    path: str
    byte_order: str
    """As `struct` spells it."""
    header: Words
    instructions: list[Words]

    @property
    def version(self) -> tuple[int, int]:
        return self.header[1] >> 16, self.header[1] >> 8 & 0xFF

    @property
    def bound(self) -> int:
        return self.header[3]

    def error(self, index: int, cause: object) -> IRError:
        """About the instruction at `index`."""
        return IRError.at(self.path, f"word {HEADER_WORDS + sum(map(len, self.instructions[:index]))}", str(cause))

    def encode(self, instructions: Iterable[Words], bound: int) -> bytes:
        """Other contents under this module's header, in its byte order."""
        words = [*self.header[:3], bound, self.header[4], *chain.from_iterable(instructions)]
        return struct.pack(f"{self.byte_order}{len(words)}I", *words)


def decode(data: bytes, path: str) -> Binary:
    def fault(offset: int, cause: str) -> IRError:
        return IRError.at(path, f"word {offset}", cause)

    order = {MAGIC.to_bytes(4, "little"): "<", MAGIC.to_bytes(4, "big"): ">"}.get(data[:4])
    if order is None:
        raise fault(0, f"not SPIR-V: the magic number is 0x{data[:4][::-1].hex()}, not {MAGIC:#010x}")
    total = len(data) // 4
    if total < HEADER_WORDS:
        raise fault(total, "the file is cut off in its header")
    binary = Binary(path, order, struct.unpack_from(f"{order}{HEADER_WORDS}I", data), [])
    if not (1, 0) <= binary.version <= (1, 6):
        raise fault(1, "the version is {}.{}; warplog reads SPIR-V 1.0 to 1.6".format(*binary.version))
    if not 0 < binary.bound <= MAX_BOUND:
        raise fault(3, f"the id bound is {binary.bound}; it must be between 1 and {MAX_BOUND}")

    words = struct.unpack_from(f"{order}{total}I", data)
    append, offset, checked = binary.instructions.append, HEADER_WORDS, set()
    while offset < total:
        first = words[offset]
        end = offset + (first >> 16)
        if first not in checked or end > total:
            name = mnemonic(first & 0xFFFF)
            if end == offset:
                raise fault(offset, "an instruction has a word count of zero")
            if end > total:
                raise fault(offset, f"the file is cut off: {name} has {first >> 16} words, {total - offset} remain")
            if first >> 16 < _FEWEST_WORDS.get(first & 0xFFFF, 1):
                raise fault(offset, f"{name} has too few operands")
            checked.add(first)
        append(words[offset:end])
        offset = end
    if len(data) % 4:
        raise fault(total, "the file is cut off in the middle of a word")
    return binary


def instruction(opcode: int, *operands: int) -> Words:
    if len(operands) >= MAX_WORD_COUNT:
        raise Malformed(f"{mnemonic(opcode)} would be longer than the {MAX_WORD_COUNT} words that SPIR-V allows")
    return (len(operands) + 1 << 16 | opcode, *operands)


def string_at(words: Words, start: int) -> str:
    """Characters fill each word from its low end, whatever the file's byte order."""
    end = string_end(words, start)
    return struct.pack(f"<{end - start}I", *words[start:end]).partition(b"\0")[0].decode(errors="replace")


def signed(number: int, bits: int) -> int:
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


def join_number(words: Words) -> int:
    """The low word comes first."""
    return sum(word << 32 * place for place, word in enumerate(words))


def split_number(number: int, bits: int, is_signed: bool) -> Words:
    """A number narrower than its words is extended by its sign only if its type is signed."""
    number = signed(number, bits) if is_signed else number % (1 << bits)
    return tuple(number >> shift & 0xFFFFFFFF for shift in range(0, bits, 32))
