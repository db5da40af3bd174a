"""Reads LLVM IR, as text or bitcode, into the model."""

from warplog.ir.errors import IRError
from warplog.ir.llvm.bodies import fill_blocks, split_body
from warplog.ir.llvm.builder import LLVMDialect
from warplog.ir.llvm.columns import Lister
from warplog.ir.llvm.constants import Constants
from warplog.ir.llvm.header import name_processor
from warplog.ir.llvm.notes import has_variables, take_notes
from warplog.ir.llvm.numbers import renumbered, restore_numbers
from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.shapes import ShapeParser
from warplog.ir.llvm.toolchain import decode
from warplog.ir.llvm.triple import targeted
from warplog.ir.llvm.triton import Build, build_of
from warplog.ir.model import Function
from warplog.ir.module import Module


def parse(data: bytes, path: str, for_facts: bool = False) -> Module:
    source = decode(data, path)
    (text, _, novelties), processor = targeted(source, path)
    outline, build = Outline(text, novelties), build_of(data)
    parser = ShapeParser(outline)
    as_written = renumbered(outline.definitions, source) if isinstance(source, str) else {}
    lister = Lister(parser) if for_facts and not as_written and not has_variables(outline) else None
    constants = {}
    try:
        for header, text in outline.definitions:
            body = split_body(header, text, parser)
            constants[body.function] = {
                constant for key in dict.fromkeys(body.keys) if key for _, constant in parser.shape(key).constants
            }
            if lister:
                lister.add(body)
            else:
                fill_blocks(body, parser)
        Constants(outline).describe_new()
        listing = lister.listing() if lister else None
    except RecursionError:
        raise IRError.at(path, None, "a type is nested too deeply; the limit is about 200 levels") from None
    outline.definitions.clear()
    for function in (functions := list(constants)):
        if function.name in as_written:
            restore_numbers(function, as_written[function.name])
        if (known := processor or (build and build.processor)) and not function.target.processor:
            name_processor(function, outline, known)
        if build:
            _apply_build(function, build, path)
    return Module(path, "llvm", functions, LLVMDialect(parser), take_notes(constants, outline, build), listing)


def _apply_build(function: Function, build: Build, path: str) -> None:
    if function.target.processor.rstrip("af") != build.processor.rstrip("af"):
        cause = f"it is for {function.target.processor}, but the JSON beside it says {build.processor}"
        raise IRError.at(path, None, cause)
    function.target = function.target._replace(wave_size=build.wave_size)
    if function.is_kernel:
        # A kernel that specializes its waves declares more threads than `num_warps` has.
        size = function.launch.group_size or (build.waves * build.wave_size, 1, 1)
        function.launch = function.launch._replace(group_size=size, shared_bytes=build.shared_bytes)
