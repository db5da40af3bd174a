"""The facts about an LLVM module that are not in its instructions."""

import re
from collections.abc import Iterator

from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.shared import shared_variables
from warplog.ir.llvm.triton import Build
from warplog.ir.model import LOCAL_KINDS, Function, Value
from warplog.ir.module import Row


def take_notes(constants: dict[Function, set[Value]], outline: Outline, build: Build | None) -> dict[str, list[Row]]:
    """`constants` has every function, with its operands that are not local."""
    files = outline.debug_info.files if _has_debug_info(outline) else {}
    return {
        "unknown_declaration": [(f"unreadable {each}",) for each in outline.novelties],
        "shared_variable": list(shared_variables(constants, outline)),
        "build_setting": list(build.settings.items()) if build else [],
        "source_file": [(name, file.directory, file.checksum) for name, file in files.items()],
        "source_name": list(dict.fromkeys(_source_names(list(constants), outline))) if has_variables(outline) else [],
    }


def _has_debug_info(outline: Outline) -> bool:
    return "\n!llvm.dbg.cu" in outline.gaps[-1] or "!DILocation(" in outline.gaps[-1]


def has_variables(outline: Outline) -> bool:
    """Only then are the notes taken from instructions."""
    return _has_debug_info(outline) and "!DILocalVariable(" in outline.gaps[-1]


def _source_names(functions: list[Function], outline: Outline) -> Iterator[Row]:
    """A record that computes a variable from several values names none of them."""
    for function in functions:
        for record in function.instructions():
            if record.operation.opcode == "debug" and record.operands and record.operands[0].kind in LOCAL_KINDS:
                found = re.search(r", (!\d+), !DIExpression", record.text)
                if found and "!DIArgList" not in record.text and (name := outline.debug_info.field(found[1], "name")):
                    yield record.operands[0], name
