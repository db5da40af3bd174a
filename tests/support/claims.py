"""Holds what the rules say of values, loops and addresses against a kernel that runs lane by lane."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

import numpy as np

from tests.support.executor import calls
from tests.support.executor.arithmetic import stem
from tests.support.executor.group import Group, _Cut
from tests.support.executor.values import Lanes, signed, wrap
from tests.support.passes import drive
from warplog.ir import TypeKind, Value
from warplog.ir.model import Launch as Declared
from warplog.rules.program import shipped
from warplog.transforms.analyses import Analyses

RELATIONS = ("value_range", "known_bits", "lane_stride", "trip_count", "iteration_count", "induction_step")
_BESIDE = ("loop_contains", "induction_variable", "stride_assumption")
_ADDRESS = {"load": 0, "store": 1, "atomic": 0, "amdgcn.raw.ptr.buffer.load": 1, "amdgcn.raw.ptr.buffer.store": 2}


def _address_of(instruction):
    """The position of the address, or of the offset in a buffer, which drops the accesses past its end."""
    return _ADDRESS.get(stem(instruction.operation.callee or instruction.opcode))


def declare(module, launch):
    """Tells the rules how `launch` starts each kernel."""
    for kernel in (each for each in module.functions if each.is_kernel):
        kernel.launch = Declared(launch.group_size(kernel, module.dialect.parser.outline), launch.groups)


class Claims:
    def __init__(self, module):
        self.module = module
        results = drive(Analyses(module, shipped(), None).read(*RELATIONS, *_BESIDE))
        self.assumed = {instruction for (instruction,) in results.rows("stride_assumption")}
        self.rows = {name: {key: rest for key, *rest in results.rows(name)} for name in RELATIONS}
        self.loops = defaultdict(set)
        for header, block in results.rows("loop_contains"):
            self.loops[header].add(block)
        self.adding = {value for value, _, opcode in results.rows("induction_variable") if opcode == "add"}
        self.tested = {name: set() for name in RELATIONS}
        self.contradicted = {}
        self.wrapped = set()
        """The accesses at which a 32-bit index wrapped between two lanes, as `stride_assumption` allows."""

    def run(self, kernel, launch):
        """Nothing counts from the first undefined behaviour on."""
        group = _Watched(self, kernel, launch)
        with np.errstate(all="ignore"), suppress(_Cut):
            calls.describe_launch(group)
            group.describe_library()
            group.call(kernel, group.everyone, *group.arguments(kernel))
        return group.outcome

    def counts(self):
        return Counter({name: len(keys) for name, keys in self.tested.items()})


class _Watched(Group):
    def __init__(self, claims, kernel, launch):
        super().__init__(claims.module, kernel, launch)
        self._claims, self._kernel = claims, kernel
        self._runs, self._ends = (defaultdict(lambda: np.zeros(self.size, int)) for _ in range(2))
        after = self.lanes[1:]
        self._follows = (after % self.wave_size != 0) & (after % self.sizes[0] != 0)

    def describe_library(self):
        """Unoptimized device libraries read the layout of the implicit arguments from a constant."""
        dialect = self.module.dialect
        if found := re.search(r"(@__oclc_ABI_version) = .* i32 (\d+)", "".join(dialect.parser.outline.gaps)):
            place = self._constants[Value(found[1], dialect.types.of("ptr addrspace(4)"))].bits[0]
            self.memory.store(place, dialect.types.of("i32"), Lanes(np.array([[int(found[2])]], np.uint64)))

    def require_defined(self, value, mask, fault):
        super().require_defined(value, mask, fault)
        if self.outcome.undefined:
            raise _Cut

    def call(self, function, mask, *arguments, is_outermost=False):
        for argument, lanes in zip(function.arguments, arguments, strict=False):
            self._check_value(argument, mask, lanes)
        return super().call(function, mask, *arguments)

    def function_of(self, instruction):
        compute = super().function_of(instruction)
        address = _address_of(instruction) if instruction in self._claims.rows["lane_stride"] else None
        promised = self._promised(instruction)

        def watched(mask, *operands):
            if address is not None:
                type_, place = instruction.operands[address].type, operands[address]
                is_made = place.bits[:, 0] < 2**31 if type_.kind is TypeKind.INT else True
                self._check_stride(instruction, mask & is_made, place, type_.bits)
            found = compute(mask, *operands)
            if instruction.results:
                found = promised(found)
                self._check_value(instruction.result, mask, found)
            return found

        return watched

    def _promised(self, instruction):
        """Made-up memory and made-up results may break a promised range, which gives poison."""
        text = instruction.text or ""
        if node := re.search(r"!range (!\d+)", text):
            ends = re.findall(r"i\d+ (-?\d+)", self.module.dialect.parser.outline.metadata[node[1]])
        elif own := re.search(r"range\(i\d+ (-?\d+), (-?\d+)\)", text.partition("@")[0]):
            ends = own.groups()
        else:
            return lambda found: found
        bits = instruction.result.type.scalar.bits
        pairs = [(int(low), int(high)) for low, high in zip(ends[::2], ends[1::2], strict=True)]
        return lambda found: found.poisoned(
            np.all([wrap(found.bits - low % 2**bits, bits) >= (high - low) % 2**bits for low, high in pairs], 0)
        )

    def _judge(self, relation, key, seen, holds):
        if len(seen):
            self._claims.tested[relation].add(key)
        if not holds.all():
            name = getattr(key, "text", None) or key.name
            said = f"{relation}({name.strip()}, {self._claims.rows[relation][key]}), but it is {seen[~holds][0]}"
            self._claims.contradicted.setdefault(key, f"{self._kernel.name}, seed {self.launch.seed}: {said}")

    def _check_value(self, value, mask, lanes):
        bounds, known = (self._claims.rows[name].get(value) for name in ("value_range", "known_bits"))
        if not (bounds or known):
            return
        words = lanes.bits[mask & (lanes.taints()[:, 0] == 0), 0]
        if bounds:
            numbers = signed(words, value.type.bits)
            self._judge("value_range", value, numbers, (bounds[0] <= numbers) & (numbers <= bounds[1]))
        if known:
            zeros, ones = (each % 2**64 for each in known)
            self._judge("known_bits", value, words, (words & zeros == 0) & (words & ones == ones))

    def _check_stride(self, instruction, mask, pointer, bits):
        (stride,) = self._claims.rows["lane_stride"][instruction]
        active, addresses = mask & (pointer.taints()[:, 0] == 0), pointer.bits[:, 0]
        steps = signed(wrap(np.diff(addresses), bits), bits)[self._follows & active[1:] & active[:-1]]
        is_wrap = (steps != stride) & ((steps - stride) % 2**32 == 0) & (instruction in self._claims.assumed)
        if is_wrap.any():
            self._claims.wrapped.add(instruction)
        self._judge("lane_stride", instruction, steps, (steps == stride) | is_wrap)

    def _take_edge(self, source, target, mask, values):
        is_back = source in self._claims.loops.get(target, ())
        before = {phi.result: values[phi.result] for phi in target.phis if is_back}
        super()._take_edge(source, target, mask, values)
        for phi in target.phis:
            self._check_value(phi.result, mask, values[phi.result])
        for value, old in before.items():
            if value in self._claims.adding and (step := self._claims.rows["induction_step"].get(value)):
                new, bits = values[value], value.type.bits
                gains = signed(wrap(new.bits - old.bits, bits), bits)[mask & (new.taints()[:, 0] == 0), 0]
                self._judge("induction_step", value, gains, (gains - step[0]) % 2 ** min(bits, 62) == 0)
        self._count_trips(source, target, mask)

    def _count_trips(self, source, target, mask):
        counted = self._claims.rows["trip_count"]
        for header in (each for each in self._runs if source in self._claims.loops[each]):
            self._ends[header] += mask * (header in source.successors)
            if target not in self._claims.loops[header]:
                for relation, seen in (("trip_count", self._runs), ("iteration_count", self._ends)):
                    (claimed,) = self._claims.rows[relation][header]
                    self._judge(relation, header, seen[header][mask], seen[header][mask] == claimed)
        if target in counted:
            if source not in self._claims.loops[target]:
                self._runs[target][mask] = self._ends[target][mask] = 0
            self._runs[target] += mask
            beyond = self._runs[target][mask & (self._runs[target] > counted[target][0])]
            self._judge("trip_count", target, beyond, beyond < 0)
