"""A file's functions as LLVM's back end has them: before its register allocator, and the spill code after it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from warplog.corpus.batch import Batch, collector_paused
from warplog.extract import extract
from warplog.ir import IRError, Module
from warplog.results.analysis import Analysis
from warplog.results.evaluation import Evaluation
from warplog.results.file_view import FileView
from warplog.views.explain.code import Code, Listing, SourceLine
from warplog.views.explain.standing import Standing

PREFIX = "mir:"
"""Keeps the back end's registers apart from the values of the input, which have numbers too."""

_BEFORE_ALLOCATION, _AFTER_ALLOCATION = "greedy", "amdgpu-mark-last-scratch-load"
_SPILL_RELATIONS = ("spill_code.transfer", "spill_code.serves", "innermost_loop", "loop_parent", "back_edge")


class MachineCode(Code):
    def value_name(self, value: int) -> str:
        return PREFIX + super().value_name(value)


class Spill(NamedTuple):
    """The spill code for one source line, in registers: for what it computes, and for what it reads."""

    line: SourceLine | None
    stored: int
    reloaded: int
    in_loops: int
    quote: str


class Backend:
    """Compiles, through the cache, only when it is asked for code. Only the functions in `names` are analyzed."""

    def __init__(self, analysis: Analysis, view: FileView, names: Collection[str], relations: Collection[str]) -> None:
        self._analysis, self._view, self._names, self._relations = analysis, view, names, relations
        self._obstacle = ""

    def code(self, code: Code) -> MachineCode | None:
        """`code` as the allocator gets it. With None, `remark` has the reason."""
        is_wanted = bool(code.rows("allocation")) or (not code.is_kernel and self._view.facts["allocation"].num_rows)
        return _among(self._before, code) if is_wanted and self._applies(code) else None

    def remark(self, code: Code, standing: Standing) -> str:
        """A sentence about where the peak comes from, if a reader must know."""
        if self.code(code):
            return (
                "The machine IR is from warplog's LLVM, whose choices can differ from the build's." * standing.is_built
            )
        if self._format == "mir" or not code.extents:
            return ""
        if not self._applies(code):
            cause = "only LLVM IR for AMD has machine IR to show"
        elif not self._analysis.corpus.measures:
            cause = "nothing is compiled with --no-measure"
        else:
            cause = self._obstacle or "there is no machine IR for this function"
        return f"The peak is estimated from the IR, since {cause}."

    def spills(self, code: Code, standing: Standing) -> list[Spill] | None:
        """The worst first. None if there is nothing to look for, or the spill code cannot be had."""
        if self._format == "mir":
            return _spills(code) or None
        allocated = (
            _among(self._after, code) if standing.allocated and standing.spilled and self._applies(code) else None
        )
        return _spills(allocated) if allocated else None

    @property
    def _format(self) -> str | None:
        return self._analysis.done[self._view.file].format

    def _applies(self, code: Code) -> bool:
        return self._format == "llvm" and code.rows("target")[0][1] == "amdgcn"

    @cached_property
    def _before(self) -> Listing | None:
        return self._listing(_BEFORE_ALLOCATION, self._relations)

    @cached_property
    def _after(self) -> Listing | None:
        return self._listing(_AFTER_ALLOCATION, _SPILL_RELATIONS)

    @cached_property
    def _module(self) -> Module | None:
        corpus, status = self._analysis.corpus, self._analysis.done[self._view.file]
        if not corpus.measures:
            return None
        if (data := corpus.data_of(status)) is None:
            self._obstacle = "its file has changed or gone"
            return None
        return corpus.options_of(status).module(data, status.file)

    def _listing(self, stop_before: str, relations: Collection[str]) -> Listing | None:
        from warplog.corpus.measuring import compiled
        from warplog.ir.mir.reader import parse

        analysis, file = self._analysis, self._view.file
        with collector_paused():
            if self._module is None:
                return None
            try:
                machine = parse(compiled(self._module, stop_before=stop_before), "compiled.mir", self._names)
                facts = extract(machine).tables
            except IRError as error:
                self._obstacle = str(error).removeprefix(f"{file}: ")
                return None
        with Evaluation(analysis.rules, Batch.of({file: facts}), analysis.engine, analysis.bounds) as evaluation:
            tables = evaluation.raw(analysis.rules.program.definitions[name] for name in relations)
        derived = {relation.name: rows.remove_column(0) for relation, rows in tables.items()}
        return Listing(FileView(file, facts, analysis.rules, analysis, derived))


def spill_title(spills: Sequence[Spill], standing: Standing) -> str:
    if not spills:
        return "warplog's LLVM compiles this IR without the build's spills, so it cannot say what they are."
    return "What is spilled, in registers" + ", as warplog's LLVM compiles the IR" * standing.is_built


def _among(listing: Listing | None, code: Code) -> MachineCode | None:
    return MachineCode(listing, listing.names.index(code.name)) if listing and code.name in listing.names else None


def _spills(code: Code) -> list[Spill]:
    totals: defaultdict[SourceLine | None, Counter[str]] = defaultdict(Counter)
    for instruction, kind, registers in code.rows("spill_code.transfer"):
        line = code.sources.get(code.pairs("spill_code.serves").get(instruction, -1))
        totals[line].update({kind: registers, "loops": registers * bool(code.loops_around(code.block_of(instruction)))})
    found = [Spill(line, n["store"], n["load"], n["loops"], code.quote(line) or "") for line, n in totals.items()]
    return sorted(found, key=lambda each: (-each.in_loops, -each.stored - each.reloaded))
