"""The text of a function as shapes and names, and the instructions that they make."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, repeat
from typing import Any

from warplog.ir.llvm.disguises import undisguised
from warplog.ir.llvm.header import parse_header
from warplog.ir.llvm.shapes import ShapeParser
from warplog.ir.llvm.tokens import FOLD, NAME, SLOT
from warplog.ir.llvm.writer import Note
from warplog.ir.model import Block, Function, Instruction, Value

_LABEL = re.compile(rf"\n\n({NAME}):.*")
_ENTRY_LABEL = re.compile(rf"({NAME}):.*\n")
_CONTINUATION = re.compile(r"\n(?=   +[^ #]|  \])")
_TRAILING_COMMENT = re.compile(r'^((?:[^"\n;]|"[^"]*")*) ;.*', re.MULTILINE)
_PLAIN_LOCAL = re.compile(r"(%[-a-zA-Z0-9_$.]+)")
_LOCAL_OR_STRING = re.compile(rf'(%{NAME}|blockaddress\(@{NAME}, %{NAME}|"[^"]*")', re.ASCII)
_DEBUG_LOCATION = re.compile(r', !dbg (!\d+)(?=[^"]*$)')


@dataclass
class Body:
    function: Function
    """Its blocks are empty."""
    text: str
    """One instruction a line, and an empty line between blocks."""
    keys: list[str]
    """For each line, what `ShapeParser` takes."""
    names: list[str]
    """The local names of all lines, in order."""
    locations: list[str]
    """For each line, its `!dbg` node. The list is empty if none has one."""


def split_body(header: str, body: str, parser: ShapeParser) -> Body:
    function = parse_header(header, parser.outline)
    if entry := _ENTRY_LABEL.match(body):
        first, body = entry[1], body[entry.end() :]
    else:
        first = str(sum(argument.name[1:].isdigit() for argument in function.arguments))
    pieces = _LABEL.split(body)
    function.blocks = [Block(f"%{label}") for label in (first, *pieces[1::2])]
    text = "\n\n".join([piece.removeprefix("\n") for piece in pieces[::2]])
    text = _CONTINUATION.sub(FOLD, text)
    if " ; (" in text:
        text = _TRAILING_COMMENT.sub(r"\1", text)

    keys, names, is_ambiguous = _blank_names(text, function, parser)
    locations = [""] * len(keys) if ", !dbg !" in text else []
    for index, key in enumerate(keys if locations else ()):
        if found := _DEBUG_LOCATION.search(key):
            keys[index], locations[index] = key[: found.start()] + key[found.end() :], found[1]
    if is_ambiguous:
        blanked = iter(names)
        names = [next(blanked) if name == SLOT else name for key in keys if key for name in parser.shape(key).names]
    return Body(function, text, keys, names, locations)


def _blank_names(text: str, function: Function, parser: ShapeParser) -> tuple[list[str], list[str], bool]:
    """The lines with `SLOT` for each local name that no type has, those names, and whether any local name is left.

    Only the grammar can tell a type from a value of the same name.
    """
    is_plain = '%"' not in text and "%" not in "".join(text.split('"')[1::2]) and "blockaddress" not in text
    parts = (_PLAIN_LOCAL if is_plain else _LOCAL_OR_STRING).split(text)
    names, named_types = parts[1::2], parser.outline.types.named
    types = named_types.keys() & names if named_types else set()
    if is_plain and not types:
        return SLOT.join(parts[::2]).split("\n"), names, False
    declared = {*(each.name for each in function.arguments), *(each.name for each in function.blocks)}
    is_ambiguous = any(name in declared or f"  {name} = " in text for name in types)
    kept = {name: name for name in (types if is_plain else set(names)) if name in types or name[0] != "%"}
    parts[1::2] = map(kept.get, names, repeat(SLOT))
    return "".join(parts).split("\n"), list(filterfalse(kept.__contains__, names)), is_ambiguous


def shown_lines(text: str, is_disguised: bool) -> list[str]:
    """Each line of `Body.text` as the text of its instruction."""
    text = re.sub(rf"{FOLD} *", " ", text) if FOLD in text else text
    lines = text[2:].replace("\n  ", "\n").split("\n")
    return [undisguised(line) if "newer" in line else line for line in lines] if is_disguised else lines


def fill_blocks(body: Body, parser: ShapeParser) -> None:
    function, outline, shapes = body.function, parser.outline, parser.shapes
    by_name: dict[str, Any] = {argument.name: argument for argument in function.arguments}
    by_name.update((block.name, block) for block in function.blocks)
    unknown = outline.types.of("void")
    by_name.update({name: Value(name, unknown) for name in set(body.names).difference(by_name)})
    named = list(map(by_name.__getitem__, body.names))
    lines: Iterator[tuple[str, str, str]] = zip(
        body.keys, shown_lines(body.text, bool(outline.novelties)), body.locations or repeat(""), strict=False
    )
    blocks = iter(function.blocks)
    add = next(blocks).instructions.append
    end = 0
    for key, text, location in lines:
        if not key:
            add = next(blocks).instructions.append
            continue
        shape = shapes.get(key) or parser.shape(key)
        start = end
        end += len(shape.names)
        if shape.result is None:
            instruction = Instruction(shape.operation, (), named[start:end], (), text)
        else:
            result = named[start]
            result.type = shape.result
            instruction = Instruction(shape.operation, (result,), named[start + 1 : end], (), text)
        if shape.order:
            instruction.operands = [named[start + index] for index in shape.order[0]]
            instruction.blocks = [named[start + index] for index in shape.order[1]]
        for position, constant in shape.constants:
            instruction.operands.insert(position, constant)
        if location:
            instruction.location, instruction.native = outline.debug_info.location(location), Note(location)
        if shape.order and shape.operation.opcode == "phi" and len(set(instruction.blocks)) < len(instruction.blocks):
            # LLVM repeats an entry for each parallel edge; the model lists each predecessor once.
            instruction.native = Note(location, tuple(instruction.blocks))
            incoming = dict(zip(instruction.blocks, instruction.operands, strict=True))
            instruction.blocks, instruction.operands = list(incoming), list(incoming.values())
        add(instruction)
