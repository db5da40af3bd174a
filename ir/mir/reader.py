"""Reads `.mir` files: an optional LLVM module, then one YAML document for each machine function."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from warplog.ir.errors import IRError
from warplog.ir.llvm.header import declared_limits
from warplog.ir.llvm.targets import target_of
from warplog.ir.mir.amdgpu import AMDGPU
from warplog.ir.mir.body import BodyReader
from warplog.ir.mir.documents import Document, Text, entries, read_documents, register_classes, text
from warplog.ir.mir.machine import Fault, Machine
from warplog.ir.mir.operands import shorten
from warplog.ir.mir.registers import Registers
from warplog.ir.mir.source import Definition, SourceModule
from warplog.ir.model import Function, Unit
from warplog.ir.module import Module
from warplog.ir.types import Type, TypeKind

MACHINES = {machine.architecture: machine for machine in (AMDGPU,)}

_VOID = Type("void", TypeKind.VOID)


def parse(data: bytes, path: str, only: Collection[str] | None = None) -> Module:
    """With `only`, the functions of other names are passed over."""
    reader = _ModuleReader(path)
    for position, document in enumerate(read_documents(data, path)):
        content = document.content
        if isinstance(content, dict) and (name := text(content, "name").value):
            if only is None or name in only:
                reader.add_function(document)
        elif position == 0 and isinstance(content, Text) and content.line == document.line + 1:
            reader.set_source(content)
        elif not isinstance(content, Text) or content.value:
            raise IRError.at(path, document.line, "not machine IR: expected a function, with `name:` and `body:`")
    if not reader.functions and only is None:
        raise IRError.at(
            path, data.rstrip().count(b"\n") + 1, "not machine IR, or cut short: no function has a `body:`"
        )
    files = reader.source.debug_info.files
    reader.notes["source_file"] += [(name, file.directory, file.checksum) for name, file in files.items()]
    return Module(path, "mir", list(reader.functions.values()), notes=dict(reader.notes))


class _ModuleReader:
    def __init__(self, path: str) -> None:
        self.path = path
        self.source = SourceModule()
        # Files written by hand leave the target to the command line. Any name that is not AMDGPU's is then an error.
        self.machine: Machine = AMDGPU
        self.functions: dict[str, Function] = {}
        self.notes: defaultdict[str, list[Any]] = defaultdict(list)
        self._types: dict[str, Type] = {}
        self._accesses = 0

    def set_source(self, module: Text) -> None:
        self.source = SourceModule(module.value)
        if architecture := self.source.triple.partition("-")[0]:
            if architecture not in MACHINES:
                cause = (
                    f"there is no register description for the target {shorten(architecture)} "
                    f"({shorten(self.source.triple)}); machine IR can be read for {', '.join(MACHINES)}"
                )
                raise IRError.at(self.path, module.line + self.source.triple_offset, cause)
            self.machine = MACHINES[architecture]

    def add_function(self, document: Document) -> None:
        content = document.content
        name, body = text(content, "name"), text(content, "body")
        if name.value in self.functions:
            raise IRError.at(self.path, name.line, f"the function {shorten(name.value)} is defined twice")
        registers = Registers(self.machine, body.value, self._types)
        declared = self._read_header(content, registers)
        reader = BodyReader(registers, self.source, self._accesses)
        try:
            reader.read(body.value)
        except Fault as fault:
            raise self._error(body.line + reader.offset, fault) from None
        blocks = list(reader.blocks.values())
        # llc writes this key, and ends every function with `...`.
        if (
            "exposesReturnsTwice" in content
            and not document.is_closed
            and (not blocks or reader.falls_through(blocks[-1]))
        ):
            place = body.line + max(reader.offset - 1, 0) if body.value else name.line
            raise IRError.at(self.path, place, f"the file is cut short in the function {shorten(name.value)}")
        if not blocks:
            return
        self._accesses = reader.instructions.accesses
        _weigh_like_llvm(registers)

        function = self.functions[name.value] = self._new_function(name.value, content)
        function.blocks, function.registers = blocks, registers.values()
        function.entry_units = [*declared, *(unit for block, unit in reader.live_ins if block is blocks[0])]
        self.notes["listed_live_in"] += reader.live_ins
        self.notes["killed_flag"] += reader.instructions.killed
        self.notes["dead_flag"] += reader.instructions.dead
        self.notes["register_half"] += registers.halves
        if text(content, "tracksRegLiveness").value == "true":
            self.notes["tracks_liveness"].append((function,))

    def _read_header(self, content: dict[str, Any], registers: Registers) -> list[Unit]:
        """Take in the classes and the reserved registers, and return the function's declared live-ins."""
        entry = Text("", 0)
        try:
            registers.classes, lines = register_classes(content)
            for entry in map(Text._make, lines.items()):
                if entry.value not in ("", *self.machine.register_banks) and not self.machine.register_class(
                    entry.value
                ):
                    raise Fault(f"unknown register class `{shorten(entry.value)}`")
            for key in self.machine.reserving_keys:
                for entry in entries(content.get("machineFunctionInfo"), key):
                    if isinstance(entry, Text) and entry.value not in ("", "$noreg"):
                        registers.reserved.update(part for part, _ in registers.parts(entry.value))
            declared: list[Unit] = []
            for live_in in entries(content, "liveins"):
                if (entry := text(live_in, "reg")).value:
                    registers.parts(entry.value)
                    declared += registers.find(entry.value).units
            return declared
        except Fault as fault:
            raise self._error(entry.line, fault) from None

    def _new_function(self, name: str, content: dict[str, Any]) -> Function:
        information = content.get("machineFunctionInfo")
        is_kernel, attributes = self.source.definitions.get(name, Definition(False, ""))
        function = Function(name, [], [], target_of(self.machine.architecture, attributes), _VOID)
        function.is_kernel = is_kernel or text(information, "isEntryFunction").value == "true"
        function.properties |= declared_limits(attributes)
        if re.fullmatch(r"[1-9][0-9]{0,8}", shared_bytes := text(information, "ldsSize").value):
            self.notes["shared_variable"].append((function, "", int(shared_bytes)))
        return function

    def _error(self, line: int, fault: Fault) -> IRError:
        cause = str(fault)
        if not self.source.triple and cause.startswith("unknown"):
            cause += f" (the file names no target, so it is read as {self.machine.architecture})"
        return IRError.at(self.path, line, cause)


def _weigh_like_llvm(registers: Registers) -> None:
    """Until a bank is allocated, its pressure is that of its virtual registers: the rest only pass arguments."""
    unallocated = {span.values[0].bank for span in registers.virtual.values()}
    for span in registers.physical.values():
        if span.values[0].bank in unallocated:
            for unit in span.values[0].units:
                unit.weight = 0
