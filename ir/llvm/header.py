"""The first line of a function definition."""

import re
from math import prod
from typing import NamedTuple

from warplog.ir.llvm.constants import signed_bounds
from warplog.ir.llvm.disguises import undisguised
from warplog.ir.llvm.outline import Outline
from warplog.ir.llvm.targets import KERNEL_CONVENTIONS, SHADER_CONVENTIONS, target_of
from warplog.ir.llvm.tokens import DISGUISED_ATTRIBUTE, Tokens, function_name
from warplog.ir.llvm.types import starts_type
from warplog.ir.model import Function, Launch, Value, ValueDetail, ValueKind

# With these linkages, a call may end up in another module's definition.
_REPLACEABLE = frozenset({"weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"})
_LIMITS = {
    "min_group_size": re.compile(r'"amdgpu-flat-work-group-size"="(\d+),'),
    "max_group_size": re.compile(r'(?:"amdgpu-flat-work-group-size"="\d+, *|"nvvm.(?:max|req)ntid"=")(\d[\d, ]*)"'),
    "min_waves": re.compile(r'"amdgpu-waves-per-eu"="(\d+)'),
    "max_waves": re.compile(r'"amdgpu-waves-per-eu"="\d+, *(\d+)'),
    "min_groups": re.compile(r'"nvvm.minctasm"="(\d+)'),
    "max_registers": re.compile(r'"nvvm.maxnreg"="(\d+)'),
}


class Header(NamedTuple):
    """A `Function.native`."""

    text: str
    spelt_name: str
    arguments: tuple[str, ...]
    """Their names in `text`."""


def parse_header(text: str, outline: Outline) -> Function:
    """The function, as yet without blocks."""
    tokens = Tokens(text)
    while not starts_type(tokens.peek()):
        tokens.skip()
    keywords = set(tokens.words[: tokens.at])
    is_shader = not keywords.isdisjoint(SHADER_CONVENTIONS)
    return_type = outline.types.read(tokens)
    name = tokens.take()[1:]
    tokens.take()
    arguments = []
    while tokens.peek() not in (")", "..."):
        arguments.append(_argument(tokens, outline, is_shader))
    attributes = outline.declared_attributes[name]
    function = Function(function_name(name), arguments, [], target_of(outline.architecture, attributes), return_type)
    function.is_kernel = is_shader or not keywords.isdisjoint(KERNEL_CONVENTIONS)
    function.native = Header(text, name, tuple(argument.name for argument in arguments))
    function.properties = declared_limits(attributes) | ({"graphics": 1} if is_shader else {})
    if node := re.search(r"!reqd_work_group_size (!\d+)", text):
        function.launch = Launch(_sizes(" ".join(re.findall(r"i\d+ (\d+)", outline.metadata.get(node[1], "")))))
    elif required := re.search(r'"nvvm.reqntid"="([\d,]{1,20})"', attributes):
        function.launch = Launch(_sizes(required[1]))
    if not keywords.isdisjoint(_REPLACEABLE):
        function.properties["replaceable"] = 1
    return function


def declared_limits(attributes: str) -> dict[str, int]:
    """The `function_property` rows that a function's attributes give."""
    found = {name: prod(_sizes(each[1])) for name, pattern in _LIMITS.items() if (each := pattern.search(attributes))}
    if not found.get("max_waves", 1):
        del found["max_waves"]
    if found.get("min_group_size") == 1:
        del found["min_group_size"]
    return found | ({"one_compute_unit": 1} if "+cumode" in attributes else {})


def _sizes(text: str) -> tuple[int, int, int]:
    x, y, z, *_ = *(min(int(each), 2**20) for each in re.findall(r"\d{1,20}", text)), 1, 1, 1
    return x, y, z


def name_processor(function: Function, outline: Outline, processor: str) -> None:
    """Gives a function that has none this `target-cpu`, which the output then has too."""
    header, attribute = function.native, f'"target-cpu"="{processor}"'
    assert isinstance(header, Header)
    tokens = Tokens(header.text)
    tokens.at = tokens.words.index(f"@{header.spelt_name}") + 1
    tokens.skip()
    while tokens.peek() in ("unnamed_addr", "local_unnamed_addr", "addrspace", "("):
        tokens.skip()
    start = tokens.text(0)
    function.native = header._replace(text=f"{start} {attribute}{header.text[len(start) :]}")
    outline.declared_attributes[header.spelt_name] += f" {attribute}"
    function.target = target_of(outline.architecture, outline.declared_attributes[header.spelt_name])


def _argument(tokens: Tokens, outline: Outline, is_shader: bool) -> Value:
    type_ = outline.types.read(tokens)
    attributes: list[str] = []
    bounds = None
    while (word := tokens.peek())[0] != "%":
        start = tokens.at
        tokens.skip()
        if attributes[-1:] == ["range"] and word == "(" and not type_.count:
            bounds = signed_bounds(tokens.text(start))
        if word.startswith(DISGUISED_ATTRIBUTE):
            word = undisguised(word).partition("(")[0]
        if word.isidentifier():
            attributes.append(word)
    if outline.architecture == "amdgcn" and "inreg" in attributes:
        attributes.append("uniform")
    elif is_shader:
        attributes.append("varying")
    argument = Value(tokens.take(), type_, ValueKind.ARGUMENT, attributes=tuple(attributes))
    argument.detail = ValueDetail(bounds=bounds) if bounds else None
    tokens.accept(",")
    return argument
