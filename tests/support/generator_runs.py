"""Takes generated functions through passes, and says which of them come out wrong."""

from functools import cache, lru_cache
from pathlib import Path
from random import Random

import llvmlite.binding as llvm

from tests.support import jit
from tests.support.executor import Launch, difference, run
from tests.support.generator import generate, module_text
from tests.support.generator_hazards import HAZARDS
from tests.support.passes import rows_of, run_passes
from warplog import ir
from warplog.engine import Source
from warplog.rulebook.library import shipped, with_rules
from warplog.transforms.context import Context
from warplog.transforms.pipeline import PASSES

PIPELINES = [*((name,) for name in PASSES), ("structurize", "allocas", "shuffles", "cse", "remat", "dce")]
# Low enough that `remat` has work in most functions.
REGISTERS = 3
# A module with no data layout has its triple's. With neither, it gets that of whatever runs it.
TARGETS = {"no target": "", "triple": f'target triple = "{llvm.get_process_triple()}"'}
# `rewrite` does only what rules ask.
EXAMPLES = [Path(__file__).parents[2] / "examples" / name for name in ("dead_stores.dl", "division_to_shift.dl")]
REWRITES = """
rewrite_replace(value, $Binary("add", $Existing(x), $Integer(type, -literal))) :-
    opcode(each, "sub"), operand(each, 0, x), operand(each, 1, y), integer_constant(y, literal), literal > 0,
    def(each, value), value_type(value, type).
"""
ONE_LANE = Launch(lanes=1, calls=12, argument_bits=(0, 32), memory_bits=(0, 32))


def with_hazards(seed):
    return generate(seed, hazards=Random(seed).sample(sorted(HAZARDS), 4))


@cache
def _rewriting():
    return with_rules(shipped(), [Source(REWRITES, "rewrites.dl"), *map(Source.read, EXAMPLES)])


def context_for(text, passes=()):
    program = _rewriting() if "rewrite" in passes else shipped()
    return Context(ir.parse(text.encode(), "test.ll"), program, max_registers=REGISTERS)


def written(context):
    return context.dialect.write(context.module).decode()


def unstructured_names(context):
    blocks = {block for block, _, _ in rows_of(context, "unstructured")}
    return [function.name for function in context.module.functions if not blocks.isdisjoint(function.blocks)]


@lru_cache(maxsize=2)
def _executed(text):
    module = ir.parse(text.encode(), "test.ll")
    return {function.name: run(module, function.name, ONE_LANE) for function in module.functions}


def differing(before, after):
    """By the host after LLVM's optimizer, which acts on promises, or by the executor, which knows undef and poison."""
    new, old = _executed(after), _executed(before)
    return {*jit.differing(before, after, optimize=True), *(name for name in old if difference(old[name], new[name]))}


def failing(functions, passes, target=""):
    """Those that behave differently afterwards, make a pass raise, or are left unstructured by `structurize`."""
    text = module_text(functions, target)
    context = context_for(text, passes)
    try:
        run_passes(context, passes)
        names = differing(text, written(context))
    except Exception:
        first, second = functions[: len(functions) // 2], functions[len(functions) // 2 :]
        return failing(first, passes, target) or failing(second, passes, target) if first else functions
    names.update(unstructured_names(context) if "structurize" in passes else ())
    return [function for function in functions if function.name in names]
