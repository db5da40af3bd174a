"""Parsing, verifying and printing by LLVM, with its complaints traced to a file and a line."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from warplog.ir.errors import IRError
from warplog.ir.llvm import disguises
from warplog.ir.llvm.disguises import Novelty
from warplog.ir.llvm.worker import LLVMError, run_isolated

BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
MAX_QUOTED = 200
# Each costs a few more parses.
MAX_DISGUISES = 64
BROKEN_DEBUG = "fault in the debug information"
# The parser's complaints about a word. Any other, such as of a name or of a type, says that the module is broken.
_UNREADABLE = re.compile("error: (expected|unterminated|invalid|unknown|floating point constant|.*intrinsic)")
# The verifier's complaint about a signature, or about an operand that later releases need not have as a constant.
_MISFIT = re.compile(r"(?m)^(?:[Ii]ntrinsic|immarg).*\n(?:.*\n)??.*?@(llvm\.(?!newer\.)[\w.]+)")


class Printed(NamedTuple):
    text: str
    fault: str = ""
    """What the verifier says."""
    novelties: tuple[Novelty, ...] = ()


class _Stuck(NamedTuple):
    """Where the parser gave up."""

    line: int
    column: int
    rest: int
    """The bytes from there to the end of the line."""
    message: str


def decode(data: bytes, path: str) -> str | bytes:
    """The text of a module, or its bitcode."""
    if data.startswith(BITCODE_MAGIC):
        return data
    if b"\0" in data:
        raise IRError.at(path, None, "neither LLVM bitcode nor LLVM IR as UTF-8 text: it holds a zero byte")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise IRError.at(path, data.count(b"\n", 0, error.start) + 1, "the text is not UTF-8") from None


def canonical_text(source: str | bytes, path: str) -> str:
    """The verified module as this LLVM prints it."""
    return _checked(_print_and_verify, source, path).text


def accepted(source: str | bytes, path: str) -> Printed:
    """The same, of any release's text: what this LLVM does not know is disguised, and bad debug information passes."""
    return _checked(_print_and_verify if isinstance(source, bytes) else _disguise_and_verify, source, path)


def _checked(printer: Callable[[Any], Printed], source: str | bytes, path: str) -> Printed:
    try:
        printed = run_isolated(printer, source)
    except LLVMError as error:
        raise _parse_error(str(error), source, path) from None
    if printed.fault:
        raise _verifier_error(printed.fault, source, printed.text, path)
    return printed


def to_bitcode(text: str) -> bytes:
    return run_isolated(_bitcode, text)


def without_switches(text: str) -> str:
    """Each becomes a tree of branches."""
    return run_isolated(_lower_switches, text)


def load(source: str | bytes) -> Any:
    """An llvmlite module. Only for functions that run in the worker."""
    import llvmlite.binding as llvm

    # Types keep their names only in a context of their own.
    return (llvm.parse_assembly if isinstance(source, str) else llvm.parse_bitcode)(source, llvm.create_context())


def _print_and_verify(source: str | bytes) -> Printed:
    with load(source) as module:
        try:
            module.verify()
        except RuntimeError as error:
            return Printed(str(module), str(error))
        return Printed(str(module))


def _disguise_and_verify(text: str) -> Printed:
    novelties: list[Novelty] = []
    outcome = _attempt(text)
    first_on_line: dict[int, _Stuck] = {}
    for _ in range(MAX_DISGUISES):
        if isinstance(outcome, _Stuck) and not _UNREADABLE.search(outcome.message):
            raise RuntimeError(outcome.message)
        if isinstance(outcome, _Stuck):
            first_on_line.setdefault(outcome.line, outcome)
            line = text.split("\n", outcome.line)[outcome.line - 1]
            offers = disguises.for_parse_error(text, line, len(line.encode()[: outcome.column].decode(errors="ignore")))
        elif name := _MISFIT.search(outcome.fault):
            offers = disguises.for_intrinsic(text, name[1])
        else:
            break
        for offered, novelty in offers:
            if offered != text and _is_further(following := _attempt(offered), outcome):
                text, outcome = offered, following
                novelties += [novelty] if novelty and novelty not in novelties else []
                break
        else:
            break
    if isinstance(outcome, _Stuck):
        raise RuntimeError(first_on_line.get(outcome.line, outcome).message)
    if outcome.fault and (bare := disguises.without_debug_information(outcome.text)) != outcome.text:
        if isinstance(stripped := _attempt(bare), _Stuck) or stripped.fault:
            return outcome if isinstance(stripped, _Stuck) else stripped
        return Printed(outcome.text, "", (*novelties, Novelty(BROKEN_DEBUG, outcome.fault.split("\n")[0][:MAX_QUOTED])))
    return outcome._replace(novelties=tuple(novelties))


def _attempt(text: str) -> Printed | _Stuck:
    try:
        return _print_and_verify(text)
    except RuntimeError as error:
        if not (place := re.search(r"<string>:(\d+):(\d+): error", str(error))):
            raise
        line, column = int(place[1]), int(place[2]) - 1
        return _Stuck(line, column, len(text.split("\n", line)[line - 1].encode()) - column, str(error))


def _is_further(new: Printed | _Stuck, old: Printed | _Stuck) -> bool:
    if not isinstance(new, _Stuck):
        return True
    # Intrinsics and names are looked up once all is parsed, so such an error comes after any other.
    is_late = "intrinsic" in new.message or "undefined" in new.message
    if not isinstance(old, _Stuck):
        return False
    return (is_late and new.message != old.message) or (new.line, -new.rest) > (old.line, -old.rest)


def _bitcode(text: str) -> bytes:
    with load(text) as module:
        return bytes(module.as_bitcode())


def _lower_switches(text: str) -> str:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    with load(text) as module, llvm.Target.from_default_triple().create_target_machine() as any_machine:
        passes = llvm.create_new_module_pass_manager()
        passes.add_lower_switch_pass()
        passes.run(module, llvm.create_pass_builder(any_machine, llvm.create_pipeline_tuning_options()))
        return str(module)


def _parse_error(message: str, source: str | bytes, path: str) -> IRError:
    if found := re.search(r"<string>:(\d+:\d+): error: (.*)", message):
        return IRError.at(path, found[1], f"not valid LLVM IR: {found[2][:MAX_QUOTED]}")
    cause = " ".join(message.removeprefix("LLVM bitcode parsing error").split())[: 2 * MAX_QUOTED]
    if isinstance(source, str):
        return IRError.at(path, None, f"not valid LLVM IR: {cause}")
    advice = "Text of any release is read: make it with that LLVM's `llvm-dis`, or compile with `-S -emit-llvm`"
    return IRError.at(path, None, f"the bitcode is cut short, damaged or from an LLVM newer than 22: {cause}. {advice}")


def _verifier_error(fault: str, source: str | bytes, printed: str, path: str) -> IRError:
    cause, *details = fault.strip().split("\n")
    # Only the first complaint counts. It quotes the offending instruction last.
    quoted: list[str] = []
    for detail in details:
        if detail[:1].isupper():
            break
        if detail.startswith("  "):
            quoted.append(re.split(r", ![a-z]", detail.strip())[0])
    if not quoted or (at := printed.find(f"  {quoted[-1]}")) < 0:
        return IRError.at(path, None, f"invalid LLVM IR: {' '.join([cause, *details[:1]])[: 2 * MAX_QUOTED]}")
    instruction = quoted[-1]
    function = re.findall(r'^define .*?(@"[^"]*"|@[^(]+)\(', printed[:at], re.MULTILINE)[-1:]
    line = None
    if isinstance(source, str) and function:
        name, words = re.escape(function[0]), r"\s*".join(map(re.escape, instruction.split()))
        header = re.search(rf"^\s*define .*{name}\(", source, re.MULTILINE)
        if header:
            exact = re.compile(words).search(source, header.end())
            line = source.count("\n", 0, exact.start() if exact else header.end()) + 1
    where = "".join(f" in {name}" for name in function)
    return IRError.at(path, line, f"invalid LLVM IR{where}: {cause.rstrip('!')}: {instruction[:MAX_QUOTED]}")
