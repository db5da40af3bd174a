"""Reads PTX into the model, in SSA form."""

from itertools import chain
from math import prod
from operator import attrgetter

from warplog.ir.errors import IRError
from warplog.ir.llvm.triton import Build, build_of
from warplog.ir.model import Entity, Function, Launch, Target, Value
from warplog.ir.module import Module
from warplog.ir.ptx.bodies import Body
from warplog.ir.ptx.casts import give_types
from warplog.ir.ptx.emitter import Globals
from warplog.ir.ptx.parameters import in_memory
from warplog.ir.ptx.parser import Parser
from warplog.ir.ptx.ssa import give_names
from warplog.ir.ptx.syntax import Broken, Definition, Program, Statement
from warplog.ir.ptx.templates import Template
from warplog.ir.ptx.text import text_of
from warplog.ir.ptx.types import VOID, type_of
from warplog.ir.types import Space

_LIMITS = {"maxntid": "max_group_size", "minnctapersm": "min_groups", "maxnctapersm": "min_groups"}
_LIMITS |= {"maxnreg": "max_registers"}
_RENAMINGS = ("copy", "addrspacecast", "extractelement")
_WAVE_SIZE = 32


def parse(data: bytes, path: str) -> Module:
    text, build = text_of(data), build_of(data)
    try:
        program = Parser(text).program()
        shared = Globals(program.address_bits, set().union(*map(in_memory, program.definitions.values())))
        templates: dict[Statement, Template] = {}
        functions = [
            _function(each, Body(each, shared, program, templates), program, build)
            for each in program.definitions.values()
        ]
    except Broken as error:
        raise IRError.at(path, text.count("\n", 0, error.at) + 1, str(error)) from None
    returned = {
        function: [Value("", type_of(each)) for each in definition.returns]
        for function, definition in zip(functions, program.definitions.values(), strict=True)
    }
    give_types(functions, returned, shared)
    for function in functions:
        give_names(function)
        _mark_constant_bank(function)
    notes: dict[str, list[tuple[Entity | int | str, ...]]] = {
        "unknown_declaration": [(f"unknown directive {name}",) for name in dict.fromkeys(program.unknown)],
        "shared_variable": [row for function in functions for row in _shared_variables(function)],
        "build_setting": list(build.settings.items()) if build else [],
        "source_file": [(name, "", "") for name in program.files],
    }
    return Module(path, "ptx", functions, notes=notes)


def _function(definition: Definition, body: Body, program: Program, build: Build | None) -> Function:
    target = Target("nvptx64" if program.address_bits == 64 else "nvptx", program.processor, _WAVE_SIZE)
    function = Function(definition.name, body.arguments, body.blocks, target, VOID, definition.is_kernel)
    stated = {name: [min(each, 2**20) for each in numbers] for name, numbers in definition.directives.items()}
    function.properties = {_LIMITS[name]: prod(numbers) for name, numbers in stated.items() if name in _LIMITS}
    if definition.is_weak and not definition.is_kernel:
        function.properties["replaceable"] = 1
    if "reqntid" in stated:
        x, y, z, *_ = *stated["reqntid"], 1, 1
        function.launch = Launch((x, y, z))
    if build and definition.is_kernel:
        size = function.launch.group_size or (build.waves * build.wave_size, 1, 1)
        function.launch = Launch(size, shared_bytes=build.shared_bytes)
    return function


def _mark_constant_bank(function: Function) -> None:
    """Machine instructions read a kernel's parameters and the sizes of its launch straight from constant memory."""
    for argument in function.arguments:
        argument.is_weightless = function.is_kernel
    for instruction in function.instructions():
        operation, operands = instruction.operation, instruction.operands
        if not operands:
            is_there = any(each.name in ("group_size", "group_count") for each in operation.detail.builtins)
        elif operands[0].is_weightless:
            is_there = operation.opcode in _RENAMINGS or (
                operation.opcode == "load" and "byval" in operands[0].attributes
            )
        else:
            continue
        for result in instruction.results if is_there else ():
            result.is_weightless = True


def _shared_variables(function: Function) -> list[tuple[Function, str, int]]:
    operands = chain.from_iterable(map(attrgetter("operands"), function.instructions()))
    variables = {each: each.detail.variable for each in operands if each.detail}
    return [
        (function, value.name, each.bytes) for value, each in variables.items() if each and each.space is Space.SHARED
    ]
