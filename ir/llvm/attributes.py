"""A copy of a function with other attributes, to try what they would bring."""

import re
from collections.abc import Mapping
from dataclasses import replace

from warplog.ir.llvm.header import Header, declared_limits
from warplog.ir.llvm.outline import Outline
from warplog.ir.model import Function

_STRING_OR_GROUP = re.compile(r'"[^"]*"|(?<= )#\d+\b')


def with_attributes(function: Function, outline: Outline, changes: Mapping[str, str]) -> Function:
    """An empty value removes the attribute. The copy shares the blocks of `function`."""
    header = function.native
    assert isinstance(header, Header)
    old = outline.declared_attributes[header.spelt_name]
    new = re.sub(r'"([^"]*)"(="[^"]*")?', lambda each: "" if each[1] in changes else each[0], old)
    new += "".join(f' "{name}"="{value}"' for name, value in changes.items() if value)
    # A function that was given its processor may have no group.
    processor = f'"target-cpu"="{function.target.processor}"'
    text = _STRING_OR_GROUP.sub(lambda each: new if each[0][0] == "#" else each[0], header.text)
    text = text.replace(processor, new, 1) if text == header.text else text
    kept = {name: amount for name, amount in function.properties.items() if name not in declared_limits(old)}
    return replace(function, native=header._replace(text=text), properties=kept | declared_limits(new))
