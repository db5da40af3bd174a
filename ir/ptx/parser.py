"""From text to a `Program`: the directives of a module, and the statements of each function."""

import re
from typing import Any

from warplog.ir.model import Location
from warplog.ir.ptx.constants import integer, quoted
from warplog.ir.ptx.lines import FILE, LOC, Lines
from warplog.ir.ptx.mnemonics import CONTROL
from warplog.ir.ptx.scopes import NAME, Names, Scope, split
from warplog.ir.ptx.syntax import (
    Broken,
    Definition,
    Label,
    Operand,
    Program,
    Register,
    Repeat,
    Statement,
    Variable,
    Vector,
)
from warplog.ir.ptx.text import STRING

_SPACE = re.compile(r"\s*")
_PRAGMA = rf"\.pragma(?:\s*{STRING}\s*,?)++\s*;"
_LIST = r"\((?:[^()]++|\([^()]*\))*+\)"
_IGNORED = rf"{FILE}|{_PRAGMA}|\.section\s+[\w.]+\s*\{{[^{{}}]*\}}|@@DWARF[^\n]*"
_LINKAGE = r"(?:\.(?:extern|visible|weak|common)\s*+)*+"
_DECLARATION = rf"{_LINKAGE}\.(?:reg|param|local|shared|global|const|tex|align|attribute)\b[^;]*+"
_UNKNOWN = r"(?P<unknown>\.(?!(?:loc|file|version|target|address_size|alias|entry|func|pragma)\b)\w++)[^;{}\n]*+;"
_IN_MODULE = re.compile(
    rf"""(?:{_IGNORED})
    |\.version\s+(?P<version>\d+\.\d+)
    |\.target\s+(?P<target>\w+(?:\s*,\s*\w+)*+)
    |\.address_size\s+(?P<address_size>32|64)\b
    |\.alias\s+(?P<alias>{NAME})\s*,\s*(?P<aliased>{NAME})\s*;
    |(?P<function>(?P<linkage>{_LINKAGE})\.(?P<kind>entry|func)\b\s*+(?:\.attribute\s*{_LIST}\s*+)?
        (?P<returns>{_LIST})?\s*+(?P<name>{NAME})\s*+(?P<parameters>{_LIST})?)
    |(?P<declaration>{_DECLARATION});
    |{_UNKNOWN}""",
    re.VERBOSE,
)
_IN_HEADER = re.compile(rf"\s*+(?:{_PRAGMA}|\.(\w+)((?:[\s,]*+\d\w*)*+))")
_IN_BODY = re.compile(
    rf"""\s*+(?:
    (?P<instruction>(?:@\s*(?P<negation>!?)\s*(?P<guard>{NAME})\s*+)?
        (?P<mnemonic>(?P<head>[a-z]\w*+)(?:\s*+\.[\w:]++)*+)(?![\w$]|\s*:)(?P<operands>[^;]*+));
    |(?P<label>(?P<name>{NAME})\s*:
        (?:\s*\.(?P<lists>branchtargets|calltargets|callprototype)\b(?P<members>[^;]*+);)?)
    |(?P<open>\{{)|(?P<close>\}})
    |(?P<declaration>{_DECLARATION});
    |(?P<ignored>{_IGNORED}|;)
    |{_UNKNOWN}
    )""",
    re.VERBOSE,
)
# Nearly all of a body: a place, or an instruction on one line that has no guard and does not end its block.
_IN_RUN = re.compile(
    rf"\s*+(?:(?!(?:{'|'.join(CONTROL)}|trap)\b)(([a-z]\w*+(?:\.[\w:]++)++) ++(?![.:])([ -:<-~]*+));|({LOC}))", re.ASCII
)
# With its first character in front, a search skips to where a name can start.
_MENTION = re.compile(r"([A-Za-z_$%](?<![\w$.].)[\w$]*+)", re.ASCII)
_NUMBERS = {"maxntid": 3, "reqntid": 3, "reqnctapercluster": 3} | dict.fromkeys(
    "maxnreg minnctapersm maxnctapersm maxclusterrank abi_preserve abi_preserve_control".split(), 1
)
_FLAGS = ("noreturn", "explicitcluster", "blocksareclusters")
_MAX_TARGETS = 2**16

Reference = tuple[list[Any], Scope, str, int]
"""The list that gets a label, and the scope, the name and the offset that it is named with."""


class Parser:
    """Of text that has no comments."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self._patterns: dict[tuple[object, ...], Statement] = {}
        self.names, self._lines = Names(), Lines(text)
        self._program = Program(files=list(dict.fromkeys(self._lines.files.values())))

    def program(self) -> Program:
        program = self._program
        self._skip_space()
        if not self.text.startswith(".version", self.at):
            advice = "; `cuobjdump -xptx all` writes each module to a file" * self.text.startswith("Fatbin", self.at)
            raise Broken(f"this is not PTX, which starts with .version{advice}", self.at)
        try:
            while self._skip_space():
                if not (found := _IN_MODULE.match(self.text, self.at)):
                    raise self._unexpected()
                if found["function"]:
                    if not program.processor:
                        raise Broken("a .target must come before the first function")
                    self._function(found)
                    continue
                if found["declaration"]:
                    self.names.declare(found["declaration"])
                elif found["target"] and (named := re.search(r"\b(?:sm|compute)_(\d+[a-z]?)\b", found["target"])):
                    program.processor = f"sm_{named[1]}"
                elif found["address_size"]:
                    program.address_bits = int(found["address_size"])
                elif found["alias"]:
                    program.aliases[found["alias"]] = found["aliased"]
                elif found["unknown"]:
                    program.unknown.append(found["unknown"])
                self.at = found.end()
        except Broken as error:
            raise Broken(str(error), self.at if error.at is None else error.at) from None
        return program

    def _skip_space(self) -> bool:
        """Whether anything follows."""
        space = _SPACE.match(self.text, self.at)
        assert space
        self.at = space.end()
        return self.at < len(self.text)

    def _unexpected(self) -> Broken:
        if not self._skip_space():
            return Broken("the file ends inside a function", len(self.text.rstrip()))
        if self.text.startswith("/*", self.at):
            return Broken("this comment is never closed")
        line = self.text[self.at : self.at + 200].partition("\n")[0]
        return Broken(f"cannot read {quoted(line)}" + ("; run the C preprocessor first" if line[0] == "#" else ""))

    def _function(self, header: re.Match[str]) -> None:
        name = header["name"]
        definition = Definition(name, header["kind"] == "entry", "weak" in header["linkage"])
        self.names.add(name, Variable(name, "func"))
        self.names.enter()
        definition.returns = self._parameters(header, "returns")
        definition.parameters = self._parameters(header, "parameters")
        self.at = header.end()
        while (found := _IN_HEADER.match(self.text, self.at)) and not _ends_header(found[1]):
            self._skip_space()
            if directive := found[1]:
                numbers = [integer(each) for each in re.findall(r"\w+", found[2])]
                if directive not in _NUMBERS and directive not in _FLAGS:
                    self._program.unknown.append(f".{directive}")
                elif directive in _NUMBERS and not (0 < len(numbers) <= _NUMBERS[directive] and min(numbers) >= 0):
                    raise Broken(f"cannot read {quoted(found[0])}")
                definition.directives[directive] = numbers
            self.at = found.end()
        self._skip_space()
        if self.text.startswith("{", self.at):
            if name in self._program.definitions:
                raise Broken(f"the function {quoted(name)} is defined twice", header.start())
            self._program.definitions[name] = definition
            definition.body = self.body(has_repeats=True)
        elif self.text.startswith(";", self.at):
            self.at += 1
        elif not self.text.startswith(".", self.at):
            raise self._unexpected()
        self.names.leave()

    def _parameters(self, header: re.Match[str], group: str) -> list[Register | Variable]:
        declared, start = [], header.start(group) + 1
        for part in split((header[group] or "")[1:-1]):
            self.at = start + len(part) - len(part.lstrip())
            declared += self.names.declare(part)
            start += len(part) + 1
        return declared

    def body(self, has_repeats: bool = False) -> list[Statement | Repeat | Label]:
        """From an opening brace to the one that closes it."""
        text, names, outside, match = self.text, self.names, self.names.scope, _IN_BODY.match
        body: list[Statement | Repeat | Label] = []
        # A label may be named before it is defined.
        references: list[Reference] = []
        location: Location | None = None
        while found := match(text, self.at):
            kind = found.lastgroup or ""
            self.at = found.start(kind)
            if kind == "instruction":
                body.append(self._statement(found, location, references))
            elif kind == "label":
                if (name := found["name"]) in names.scope.labels:
                    raise Broken(f"the label {quoted(name)} is defined twice")
                label = names.scope.labels[name] = Label(name, marks_code=not found["lists"])
                if found["lists"] == "branchtargets":
                    label.members = []
                    references += [(label.members, names.scope, each, self.at) for each in _targets(found["members"])]
                elif not found["lists"]:
                    body.append(label)
            elif kind == "declaration":
                names.declare(found[kind])
            elif kind == "open":
                names.enter()
            elif kind == "close":
                names.leave()
            elif kind == "unknown":
                self._program.unknown.append(found[kind])
            self.at = found.end()
            if names.scope is outside:
                break
            if has_repeats:
                location = self._run(body, location)
        else:
            raise self._unexpected()
        for naming, scope, name, at in references:
            try:
                naming.append(label := scope.label(name))
            except Broken as error:
                raise Broken(str(error), at) from None
            label.is_target = True
        return body

    def _run(self, body: list[Statement | Repeat | Label], location: Location | None) -> Location | None:
        """Adds the repeats that follow to `body`, and gives the place that holds after them."""
        source, at, meaning, patterns = self.text, self.at, self.names.known.__getitem__, self._patterns
        try:
            while found := _IN_RUN.match(source, at):
                text, mnemonic, listed, place = found.groups()
                if place:
                    location = self._lines.follow(place)
                else:
                    parts: list[Any] = _MENTION.split(listed)
                    named = list(map(meaning, parts[1::2]))
                    parts[1::2] = [each.type if type(each) is Register else each for each in named]
                    if (pattern := patterns.get(key := (mnemonic, *parts))) is None:
                        slots, operands = self.names.operands_apart(_MENTION.split(listed))
                        pattern = patterns[key] = Statement(mnemonic, operands, text, found.start(1), slots=slots)
                    body.append(Repeat(pattern, named, text, location))
                at = found.end()
        finally:
            self.at = at
            self._skip_space()
        return location

    def _statement(self, found: re.Match[str], location: Location | None, references: list[Reference]) -> Statement:
        text, guard_name, head, listed = found.group("instruction", "guard", "head", "operands")
        names, mnemonic = self.names, "".join(found["mnemonic"].split())
        guard = names.operand(guard_name) if guard_name else None
        if guard_name and not (isinstance(guard, Register) and guard.type == "pred"):
            raise Broken(f"the guard {quoted(guard_name)} is no predicate")
        assert guard is None or isinstance(guard, Register)
        if head == "bra" or head == "brx":
            first, _, target = listed.rpartition(",")
            operands = names.operands(first)
            references.append((operands, names.scope, target.strip(), self.at))
        elif head == "call":
            operands = self._call(listed)
        else:
            operands = names.operands(listed)
        return Statement(mnemonic, operands, " ".join(text.split()), self.at, location, guard, bool(found["negation"]))

    def _call(self, listed: str) -> list[Operand]:
        """The results, the callee and the arguments. What an indirect call may reach is left out."""
        parts = [part.strip() for part in split(listed)]

        def group() -> Vector:
            is_there = parts and parts[0].startswith("(") and parts[0].endswith(")")
            return Vector(tuple(self.names.operands(parts.pop(0)[1:-1])) if is_there else ())

        results = group()
        callee = self.names.operand(parts.pop(0) if parts else "")
        arguments = group()
        if len(parts) > isinstance(callee, Register):
            raise Broken(f"cannot read {quoted(parts[-1])}")
        return [results, callee, arguments]


def _ends_header(directive: str | None) -> bool:
    """A declaration of a function may lack its semicolon."""
    return directive in "extern visible weak common entry func global const shared file section alias".split()


def _targets(listed: str) -> list[str]:
    names = []
    for part in map(str.strip, listed.split(",")):
        family = re.fullmatch(rf"({NAME})\s*<(\d{{1,5}})>", part)
        names += [f"{family[1]}{number}" for number in range(int(family[2]))] if family else [part]
        if len(names) > _MAX_TARGETS:
            raise Broken(f"there are more branch targets than the limit of {_MAX_TARGETS:,}")
    return names
