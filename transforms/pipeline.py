"""The passes by name, and running a list of them over a module."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from warplog.ir import IRError
from warplog.ir.edit import Snapshot
from warplog.ir.verifier import verify
from warplog.transforms.allocas import allocas
from warplog.transforms.calls import with_groups
from warplog.transforms.context import Context
from warplog.transforms.cse import cse
from warplog.transforms.dce import dce
from warplog.transforms.meter import Bar
from warplog.transforms.remat import remat
from warplog.transforms.results import Reading
from warplog.transforms.rewrite import has_rules, rewrite
from warplog.transforms.shuffles import shuffles
from warplog.transforms.structurize import structurize

PASSES: dict[str, Callable[[Context], Reading[None]]] = {
    "rewrite": rewrite,
    "structurize": structurize,
    "cse": cse,
    "remat": remat,
    "allocas": allocas,
    "shuffles": shuffles,
    "dce": dce,
}
DEFAULT_PASSES = ("rewrite", "structurize", "cse", "remat", "dce")
# The user asks for what these do, whatever it costs.
NEVER_UNDONE = frozenset({"rewrite", "structurize"})
# These run only on request, so it is enough that they lose nothing.
_NEED_NO_GAIN = frozenset({"allocas", "shuffles"})
_VIOLATIONS = {
    "undominated_use": "reads a value whose definition does not dominate it",
    "phi_label_mismatch": "does not list exactly its block's predecessors",
}


def stages(context: Context, names: Sequence[str]) -> list[Reading[None]]:
    """To be run in order. Raises `IRError`, as they do, rather than leave an invalid module."""
    names = [name for name in names if name != "rewrite" or has_rules(context.program)]
    if not names:
        return []
    for function in context.module.functions:
        if cause := context.dialect.why_frozen(function):
            raise IRError.at(context.module.path, None, f"function {function.name}: {cause}")
    inputs = list(map(Snapshot.of, context.module.functions))
    bar = Bar.NO_LOSS if _NEED_NO_GAIN.intersection(names) else Bar.GAIN if "remat" in names else Bar.SAME_CODE
    return [*(_run_pass(context, name, bar) for name in names), _finish(context, bar, inputs)]


def _run_pass(context: Context, name: str, bar: Bar) -> Reading[None]:
    if name in NEVER_UNDONE:
        yield from context.settle(bar)
    before = list(map(Snapshot.of, context.module.functions))
    if context.module.functions:
        yield from PASSES[name](context)
    for snapshot in before:
        if not snapshot.is_current():
            context.editors.setdefault(snapshot.function, []).append(name)
    if name in NEVER_UNDONE:
        yield from context.impose(name)


def _finish(context: Context, bar: Bar, inputs: Sequence[Snapshot]) -> Reading[None]:
    yield from context.settle(bar)
    yield from _validate(context, inputs)


def _validate(context: Context, inputs: Sequence[Snapshot]) -> Reading[None]:
    changed = [snapshot.function for snapshot in inputs if not snapshot.is_current()]
    if not changed:
        return
    verify(replace(context.module, functions=changed))
    results = yield from context.analyses.read(*_VIOLATIONS, of=with_groups(context.module, changed))
    for relation, fault in _VIOLATIONS.items():
        for instruction, *_ in results.rows(relation):
            function = next(each for each in changed if instruction in each.instructions())
            cause = f"nothing was written, because `{instruction.text or instruction.opcode}` {fault}"
            raise IRError.at(context.module.path, None, f"function {function.name}: {cause}")
