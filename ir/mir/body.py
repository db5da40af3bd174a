"""The blocks of one machine function, from the text of its `body`."""

import re

from warplog.ir.mir.instructions import InstructionReader, behaviour_of
from warplog.ir.mir.machine import Fault
from warplog.ir.mir.operands import shorten
from warplog.ir.mir.registers import Registers, select
from warplog.ir.mir.source import SourceModule
from warplog.ir.model import Block, Unit

_LABEL = re.compile(r'(bb\.[0-9]+)(?:\.(?:"[^"]*"|[^\s(:"]*))? *(?:\(.*\) *)?:')
_SUCCESSOR = re.compile(r"%(bb\.[0-9]+)(?:\.[^\s(]*)? *(?:\(\w+\))?")
_LIVE_IN = re.compile(r"(\$\w+)(?: *: *(0x[0-9A-Fa-f]{1,16}|[0-9]{1,20}))?")
_STRING_OR_COMMENT = re.compile(r'("[^"]*"?)|/\*.*?(?:\*/|$)|;.*')


class BodyReader:
    def __init__(self, registers: Registers, source: SourceModule, accesses: int) -> None:
        self._registers = registers
        self.blocks: dict[str, Block] = {}
        self.instructions = InstructionReader(registers, source, self.blocks, accesses)
        self.live_ins: list[tuple[Block, Unit]] = []
        self.offset = 0
        """Of the line being read, from the body's first."""
        self._in_bundle = False

    def read(self, body: str) -> None:
        lines = [line.strip() for line in body.split("\n")]
        labels = self._find_labels(lines)
        block = None
        for offset, line in enumerate(lines):
            self.offset = offset
            code = _without_comments(line)
            if offset in labels:
                self._require_no_bundle()
                block = labels[offset]
            elif not code:
                continue
            elif block is None:
                raise Fault(f"expected a block such as `bb.0:`, found `{shorten(line)}`")
            elif code.startswith("successors:"):
                block.edges = block.edges or []
                block.edges += map(self._successor, _listed(code))
            elif code.startswith("liveins:"):
                self.live_ins += [(block, unit) for each in _listed(code) for unit in self._live_in(each)]
            else:
                self._instruction(block, line, code)
        self._require_no_bundle()
        self.instructions.finish()
        blocks = list(self.blocks.values())
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.edges is None:
                block.edges = self._implied_successors(block, following)

    def falls_through(self, block: Block) -> bool:
        last = next((each for each in reversed(block.instructions) if each.opcode != "debug"), None)
        return last is None or behaviour_of(self._registers.machine, last.operation.mnemonic).falls_through

    def _find_labels(self, lines: list[str]) -> dict[int, Block]:
        labels = {}
        for offset, line in enumerate(lines):
            if line.startswith("bb."):
                self.offset = offset
                match = _LABEL.fullmatch(_without_comments(line))
                if not match:
                    raise Fault(f"expected a block such as `bb.0:`, found `{shorten(line)}`")
                if match[1] in self.blocks:
                    raise Fault(f"{match[1]} is defined twice")
                labels[offset] = self.blocks[match[1]] = Block(match[1])
        return labels

    def _instruction(self, block: Block, line: str, code: str) -> None:
        opens, closes = code[-1] == "{", code[-1] == "}"
        if opens or closes:
            if self._in_bundle == opens:
                raise Fault("a bundle starts inside another" if opens else "`}` closes no bundle")
            self._in_bundle = opens
            code = code[:-1].rstrip()
            if closes and not code:
                return
        instruction = self.instructions.read(line, code, opens)
        if instruction.operation.opcode == "phi":
            earlier = next((each for each in reversed(block.instructions) if each.opcode != "debug"), instruction)
            if earlier.opcode != "phi":
                raise Fault("a PHI must come before the other instructions of its block")
        block.instructions.append(instruction)

    def _require_no_bundle(self) -> None:
        if self._in_bundle:
            raise Fault("a bundle is not closed")

    def _successor(self, text: str) -> Block:
        match = _SUCCESSOR.fullmatch(text)
        if not match:
            raise Fault(f"expected a successor such as `%bb.1`, found `{shorten(text)}`")
        return self.instructions.block(match[1])

    def _live_in(self, text: str) -> tuple[Unit, ...]:
        match = _LIVE_IN.fullmatch(text)
        if not match:
            raise Fault(f"expected a physical register, found `{shorten(text)}`")
        span = self._registers.find(match[1])
        # A register without subregisters has a lane mask of its own, which says nothing about halves.
        if match[2] and len(span.units) > 1:
            span = select(span, int(match[2], 16 if match[2].startswith("0x") else 10))
        return span.units

    def _implied_successors(self, block: Block, following: Block | None) -> list[Block]:
        """As LLVM reads a block with no list: the blocks that it names, and the next unless control cannot go on."""
        named = [target for each in block.instructions if each.opcode != "phi" for target in each.blocks]
        return [*named, following] if following and self.falls_through(block) else named


def _without_comments(line: str) -> str:
    if ";" in line or "/*" in line:
        return _STRING_OR_COMMENT.sub(lambda match: match[1] or "", line).strip()
    return line


def _listed(code: str) -> list[str]:
    items = code.partition(":")[2].strip()
    return [item.strip() for item in items.split(",")] if items else []
