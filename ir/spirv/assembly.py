"""SPIR-V assembly text, by way of `spirv-as`."""

import re
import shutil
import subprocess
from codecs import BOM_UTF8
from collections.abc import Iterable
from typing import cast

from warplog.ir.errors import IRError
from warplog.ir.model import Block, Value
from warplog.ir.module import Module
from warplog.ir.spirv.binary import Binary
from warplog.ir.spirv.grammar import RESULT_AT

# Strings and comments are matched only to step over them.
_DEFINITION = re.compile(rb'"(?:\\.|[^"\\])*+"|;[^\n]*|(%[^\s;"]++)\s++=', re.DOTALL)


def assemble(text: bytes, path: str) -> bytes:
    program = shutil.which("spirv-as")
    if program is None:
        raise IRError.at(path, None, "reading SPIR-V assembly needs spirv-as (from SPIRV-Tools) on the PATH")
    text = text.removeprefix(BOM_UTF8)
    # The text has no header. spirv-dis leaves the version in a comment.
    version = re.search(rb"^; Version: (1\.[0-6])\s*$", text, re.MULTILINE)
    target = ["--target-env", f"spv{version[1].decode()}"] if version else []
    command = [program, "--preserve-numeric-ids", *target, "-o", "-", "-"]
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    if done.returncode:
        message = done.stderr.decode(errors="replace").strip()
        if placed := re.match(r"error: (\d+): (\d+): (.*)", message):
            raise IRError.at(path, f"{placed[1]}:{placed[2]}", placed[3])
        raise IRError.at(path, None, f"spirv-as failed: {message or f'exit status {done.returncode}'}")
    return done.stdout


def restore_names(module: Module, binary: Binary, shared: Iterable[Value], text: bytes) -> None:
    """Call ids what the text calls them. The assembler keeps the numbered ones, and numbers the rest."""
    spelled = [name.decode(errors="replace") for name in _DEFINITION.findall(text) if name]
    numbers = [f"%{each[RESULT_AT[each[0] & 0xFFFF]]}" for each in binary.instructions if each[0] & 0xFFFF in RESULT_AT]
    if len(spelled) != len(numbers) or spelled == numbers:
        return
    names = dict(zip(numbers, spelled, strict=True))
    named: set[Block | Value] = set(shared)
    for function in module.functions:
        named.update(function.arguments, function.blocks)
        for instruction in function.instructions():
            named.update(instruction.results, instruction.operands)
            instruction.text = re.sub(r"%\d+", lambda found: names.get(found[0], found[0]), instruction.text)
    for each in named:
        each.name = names.get(each.name, each.name)
    module.notes["spirv_hidden_read"] = [
        (*row[:2], names[cast(str, row[2])], row[3]) for row in module.notes.get("spirv_hidden_read", ())
    ]
