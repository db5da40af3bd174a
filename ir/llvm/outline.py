"""What a printed module says outside its function bodies."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from warplog.ir.llvm.debug_info import DebugInfo
from warplog.ir.llvm.disguises import Novelty
from warplog.ir.llvm.targets import ARCHITECTURES, Architecture
from warplog.ir.llvm.tokens import NAME, Tokens, without_strings
from warplog.ir.llvm.types import TypeTable

_FUNCTION_NAME = re.compile(rf"@({NAME})\(")
_GROUP = re.compile(r" (#\d+)\b")


class Outline:
    def __init__(self, text: str, novelties: Sequence[Novelty] = ()) -> None:
        self.novelties = novelties
        self.gaps: list[str] = []
        """The text before, between and after the definitions."""
        self.definitions: list[tuple[str, str]] = []
        """The first line of each, and its body."""
        end = 0
        while (start := text.find("\ndefine ", end) + 1) > 0:
            self.gaps.append(text[end:start])
            body = text.index("\n", start)
            end = text.index("\n}\n", body)
            self.definitions.append((text[start:body], text[body + 1 : end]))
            end += 2
        self.gaps.append(text[end:])
        self.address_taken = set(re.findall(rf"blockaddress\(@({NAME})", text))

        outside = self._outside = "".join(self.gaps)
        target = dict(re.findall(r'\ntarget (\w+) = "(.*)"', outside))
        self.triple = target.get("triple", "")
        self.architecture = self.triple.split("-")[0]
        self.layout = target.get("datalayout", "")
        self.types = TypeTable(
            self.layout,
            dict(re.findall(rf"\n(%{NAME}) = type (.*)", outside)),
            ARCHITECTURES.get(self.architecture, Architecture()).spaces,
        )
        self._groups: dict[str, str] = dict(re.findall(r"\nattributes (#\d+) = \{ (.*) \}", outside))
        self.headers: dict[str, str] = {}
        """The line that declares or defines each function, by its name as it is spelt."""
        self.declared_attributes: dict[str, str] = {}
        """By the function's name as it is spelt."""
        for header in (*re.findall(r"\ndeclare .*", outside), *(header for header, _ in self.definitions)):
            if name := _FUNCTION_NAME.search(header):
                self.headers[name[1]] = header
                groups = _GROUP.findall(without_strings(header[name.end() :]))
                self.declared_attributes[name[1]] = self.attributes_in(groups)

    def attributes_in(self, words: Iterable[str]) -> str:
        return " ".join(self._groups[word] for word in words if word in self._groups)

    def parameters(self, function: str) -> list[str]:
        """Each with its type and attributes."""
        header = self.headers.get(function, f"@{function}()")
        tokens, found = Tokens(header[header.index(f"@{function}(") :]), []
        tokens.at = 2
        while tokens.peek() != ")":
            start = tokens.at
            tokens.skip_item()
            found.append(without_strings(tokens.text(start)))
            tokens.accept(",")
        return found

    @cached_property
    def metadata(self) -> dict[str, str]:
        return dict(re.findall(r"\n(!\d+) = (.*)", self._outside))

    @cached_property
    def is_opencl(self) -> bool:
        return "\n!opencl.ocl.version = " in self._outside and "__hip_" not in self._outside

    @cached_property
    def code_object_version(self) -> int:
        found = re.search(r'_code_object_version", i32 (\d+)', self._outside)
        return int(found[1]) if found else 500

    @cached_property
    def debug_info(self) -> DebugInfo:
        return DebugInfo(self.metadata)

    @property
    def too_new(self) -> list[str]:
        """What this LLVM could not compile with its meaning."""
        unknown = re.findall(r"\n; Unknown intrinsic\n(?:;.*\n)*declare [^@]*@(llvm\.(?!newer\.)[\w.]+)", self._outside)
        disguised = [str(each) for each in self.novelties if "debug" not in each.kind]
        return [*disguised, *(f"intrinsic '{name}'" for name in unknown)]
