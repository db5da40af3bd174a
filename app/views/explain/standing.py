"""Where a kernel stands: what was allocated, whether it spills, how many waves run, and what would change that."""

from collections.abc import Iterator
from typing import NamedTuple

from warplog import symbols
from warplog.cli.terminal import counted
from warplog.views.explain.code import Code

STANDING_RELATIONS = (
    *("allocation", "allocation_source", "spills", "spill_remedy", "register_cap", "assumption"),
    *("occupancy", "occupancy_basis", "occupancy_limit", "occupancy_group", "occupancy_gain", "occupancy_bound"),
    "waves.open_step",
)

_LIMITS = {"registers": "registers", "shared": "shared memory"}
_CAPS = {"processor": "the processor", "group_size": "its group size", "bound": "its launch bound"}


class Occupancy(NamedTuple):
    waves: int
    headroom: int
    to_next: int


class Standing:
    def __init__(self, code: Code) -> None:
        self._code = code
        ((_, self._architecture, self._processor, _),) = code.rows("target")
        self.target = f"{self._architecture} {self._processor}".strip()
        self.allocated: dict[str, int] = {resource: amount for _, resource, amount in code.rows("allocation")}
        self.occupancy = next((Occupancy(*figures) for _, *figures in code.rows("occupancy")), None)
        self.basis: str | None = next((basis for _, basis in code.rows("occupancy_basis")), None)
        self.spilled: int = next((registers for *_, registers in code.rows("spills")), 0)
        """Estimated, unless something is `allocated`."""
        lowest = [name for _, name, waves in code.rows("occupancy_limit") if (waves,) == (self.occupancy or ())[:1]]
        self.limits: list[str] = ["waves"] if "waves" in lowest else lowest

    def figures(self) -> Iterator[tuple[str, str]]:
        """A label and its words for each. One that rests on the estimate says so."""
        if self.allocated:
            yield "Allocated", self._allocation()
            yield "Spills", self._spills()
        if not self._code.is_kernel:
            return
        if self.spilled and not self.allocated:
            yield "Estimated spills", f"{_registers(self.spilled)} over {self._cap()}"
        yield "Occupancy" if self.allocated else "Estimated occupancy", self._occupancy()
        by_estimate = "" if self.allocated else ", by the estimate"
        if self.spilled:
            # ptxas may spill and yet leave registers unused.
            unused = [cap - self.allocated.get("vector", cap) for _, cap, _ in self._code.rows("register_cap")]
            words = f"about {_less('vector', max(self.spilled - max([0, *unused]), 1))} at the peak"
            # Triton spreads the same block over fewer threads, so each would need as many more.
            for _, threads, registers in self._code.rows("spill_remedy") if not self._is_triton else ():
                words += f", or __launch_bounds__({threads}) and groups no larger, which allows {registers}"
            yield "To stop spilling", words + by_estimate
        if gains := self._code.rows("occupancy_gain"):
            # Allocated registers leave out those that spill, which must go too.
            hidden = {"vector": self.spilled} if self.allocated else {}
            less = " and ".join(_less(name, amount + hidden.get(name, 0)) for _, _, name, amount in reversed(gains))
            yield f"To run {self._waves(gains[0][1])}", less + by_estimate
            for _, _, threads, minimum in self._code.rows("occupancy_bound") if not self.spilled else ():
                yield "", f"{self._bound(threads, minimum)} tells the compiler to fit them; it may spill to do so"

    def assumptions(self) -> list[str]:
        return [f"Assumed: {symbols.in_words(reason)}." for _, reason in self._code.rows("assumption")]

    @property
    def is_built(self) -> bool:
        """Whether the figures are a binary's. Another compiler made that, and ours may choose differently."""
        return any(source == "the build" for _, source in self._code.rows("allocation_source"))

    @property
    def limit_words(self) -> str:
        """What limits its occupancy. Empty where only the slots for waves do."""
        return " and ".join(_LIMITS[each] for each in self.limits if each in _LIMITS)

    @property
    def knows_spills(self) -> bool:
        """For one that is `allocated`. A binary may not say what its scratch holds."""
        reported = (figure for _, figure, _ in self._code.rows("compiler_report"))
        return not self.allocated["scratch_bytes"] or "spilled_vector" in reported

    @property
    def _is_triton(self) -> bool:
        return bool(self._code.listing.view.build)

    def _allocation(self) -> str:
        given = self.allocated
        parts = [_registers(given["vector"])]
        if given.get("accumulator"):
            parts[0] += f" ({given['accumulator']} of them accumulators)"
        if "scalar" in given:
            parts.append(f"{given['scalar']} scalar")
        parts.append(f"{counted(given['shared_bytes'], 'byte')} of shared memory")
        return ", ".join(parts) + "".join(f"; from {source}" for _, source in self._code.rows("allocation_source"))

    def _spills(self) -> str:
        scratch = f"{counted(self.allocated['scratch_bytes'], 'byte')} of scratch per lane"
        if self.spilled:
            return f"{_registers(self.spilled)}, in {scratch}" + f", past {self._cap()}" * bool(self._cap())
        if not self.allocated["scratch_bytes"]:
            return "none"
        if self.knows_spills:
            return f"none, but private arrays or calls take {scratch}"
        return f"not known; spills, private arrays or calls take {scratch}"

    def _cap(self) -> str:
        return next((f"the {cap} that {_CAPS[cause]} allows" for _, cap, cause in self._code.rows("register_cap")), "")

    def _occupancy(self) -> str:
        if self.occupancy is None:
            return "not known for this target" if self._processor else "not known; name the processor with --target"
        waves, headroom, _ = self.occupancy
        causes = self.limit_words
        if not waves:
            excess = f"needs more {causes} than the processor has" if causes else "is too large"
            return f"none: a group {excess}, so it cannot be launched"
        words = f"{self._waves(waves)} per {'SIMD' if self._architecture == 'amdgcn' else 'SM'}"
        for _, threads, shared_bytes in self._code.rows("occupancy_group"):
            words += f" in groups of {threads:,}"
            if shared_bytes and not self.allocated:
                words += f" with {counted(shared_bytes, 'byte')} of shared memory"
        words += f", limited by {causes}" if causes else ", the most that its groups and bounds allow"
        return words + f"; room for {_registers(headroom, 'more ')}" * (headroom >= 0)

    def _waves(self, count: int) -> str:
        return counted(count, "wave" if self._architecture == "amdgcn" else "warp")

    def _bound(self, threads: int, minimum: int) -> str:
        if not self._is_triton:
            return f"__launch_bounds__({threads}, {minimum})"
        if self._architecture == "amdgcn":
            return f"waves_per_eu={minimum}"
        assert self.occupancy
        better = [cap for _, waves, cap in self._code.rows("waves.open_step") if waves > self.occupancy.waves]
        return f"maxnreg={max(better)}"


def _less(resource: str, amount: int) -> str:
    if resource == "shared_bytes":
        return f"{counted(amount, 'byte')} less shared memory"
    return counted(amount, f"fewer {resource} register")


def _registers(count: int, adjective: str = "") -> str:
    return counted(count, f"{adjective}vector register")
