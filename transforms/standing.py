"""Where compiled kernels stand, as `rules/passes/standing.dl` has it, and whether one version beats another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from warplog.engine import Program
from warplog.extract import extract
from warplog.ir import Function, Module
from warplog.ir.llvm.counts import Compiled, Counts
from warplog.transforms.results import Reading, Results, Row, fetch

_RELATIONS = "standing.resident", "standing.step", "standing.roomy_bound", "standing.tight_bound", "occupancy_bound"

# Any edit stirs the back end's choices by about this much, so that is no loss.
NOISE = 1.01
# A gain must be plain: these are the shares that may be left.
FEWER_INSTRUCTIONS, FEWER_ACCESSES = 0.98, 0.9


@dataclass(frozen=True)
class Standing:
    kernel: Function
    compiled: Compiled
    waves: int
    """In whole groups."""
    groups: int
    steps: Mapping[str, tuple[int, int]]
    """For the one resource that keeps more waves out: how much less of it would let how many run."""
    roomy_bound: int | None
    """The launch bound that would give a kernel that spills the most registers."""
    has_tight_bound: bool
    next_bound: tuple[int, int] | None
    """The two arguments of `__launch_bounds__` that would force the next step."""

    @property
    def counts(self) -> Counts:
        return self.compiled.counts._replace(occupancy=self.waves)

    def gains_over(self, old: "Standing") -> list[str]:
        new, before = self.counts, old.counts
        found = {
            "more waves": self.waves > old.waves,
            "fewer scratch accesses": new.scratch_accesses < FEWER_ACCESSES * before.scratch_accesses,
            "fewer instructions": new.instructions < FEWER_INSTRUCTIONS * before.instructions,
            "fewer waits": (new.waits or 0) < FEWER_ACCESSES * (before.waits or 0),
        }
        return [reason for reason, holds in found.items() if holds]

    def losses_to(self, old: "Standing") -> list[str]:
        """Waves hide each other's waiting and scalar work, but take turns at the vector unit."""
        new, before = self.compiled.counts, old.compiled.counts
        hidden = max(self.groups / max(old.groups, 1), 1)
        # A launch may have smaller groups than the bound, and then each wave counts.
        loses_wave = self.kernel.launch.group_size is None and new.occupancy < before.occupancy
        left_loops = new.waits is not None and new.scratch_accesses < before.scratch_accesses
        has_more_scratch = new.scratch > before.scratch or self.compiled.spilled > old.compiled.spilled
        found = {
            "fewer waves": self.groups < old.groups or loses_wave,
            "more scratch": new.scratch_accesses > before.scratch_accesses or (has_more_scratch and not left_loops),
            "more instructions": new.vector_instructions > NOISE * before.vector_instructions
            or new.instructions > NOISE * before.instructions * hidden,
            "more waits": (new.waits or 0) > NOISE * (before.waits or 0) * hidden,
        }
        return [cost for cost, holds in found.items() if holds]


def standings(
    module: Module, program: Program, kernels: Sequence[tuple[Function, Compiled]]
) -> Reading[list[Standing]]:
    """On a processor that the rules do not know, the back end's own count of waves stands."""
    stubs = [replace(kernel, arguments=[], blocks=[]) for kernel, _ in kernels]
    needs, spills = list[Row](), list[Row]()
    for stub, (_, each) in zip(stubs, kernels, strict=True):
        shared = each.shared_bytes + (stub.launch.shared_bytes or 0)
        needs.append((stub, "allocated", each.counts.registers, each.counts.sgprs, shared))
        spills.append((stub, "spilled_vector", each.spilled))
    results = Results(program, extract(Module(module.path, "built", stubs)))
    results = results.given(**{"waves.need": needs, "compiler_report": spills})
    yield from fetch(_RELATIONS, results)
    resident, steps, roomy, tight, bounds = map(results.by_function, _RELATIONS)
    found = []
    for stub, (kernel, compiled) in zip(stubs, kernels, strict=True):
        groups, waves = resident.get(stub, [(compiled.counts.occupancy,) * 2])[0]
        found.append(
            Standing(
                kernel,
                compiled,
                waves,
                groups,
                {resource: (less, more) for resource, less, more in steps.get(stub, ())},
                next((threads for (threads,) in roomy.get(stub, ())), None),
                stub in tight,
                next(((threads, minimum) for _, threads, minimum in bounds.get(stub, ())), None),
            )
        )
    return found
