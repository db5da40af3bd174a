"""Holds what the rules say of objects, groups and phases against a kernel that runs lane by lane."""

from collections import Counter, defaultdict
from contextlib import suppress

import numpy as np

from tests.support.executor import calls
from tests.support.executor.accesses import flat
from tests.support.executor.group import Group, _Cut
from tests.support.executor.memory import PRIVATE, SHARED
from tests.support.passes import drive
from warplog.ir import TypeKind, ValueKind
from warplog.rules.program import shipped
from warplog.transforms.analyses import Analyses

RELATIONS = ("touches", "varies_in_group", "group_divergent_block", "barrier_phase")
# The operands that are addresses, and what is done through them.
_ACCESSES = {"load": [(0, "read")], "store": [(1, "write")], "atomic": [(0, "read"), (0, "write")]}
_COPIES = {"memcpy": [(0, "write"), (1, "read")], "memmove": [(0, "write"), (1, "read")], "memset": [(0, "write")]}
# The executor puts objects over twice as far apart.
_REACH = 1 << 18


class ThreadClaims:
    def __init__(self, module):
        self.module = module
        results = drive(Analyses(module, shipped(), None).read(*RELATIONS, "call", "accesses.descends"))
        # What a known library function reads for its own ends is no access of its caller.
        self.named = {each for each, _ in results.rows("call")} - {row[1] for row in results.rows("accesses.descends")}
        self.touched, self.starts = defaultdict(set), defaultdict(set)
        for instruction, target, kind in results.rows("touches"):
            self.touched[instruction, kind].add(target)
        for function, start, space, access, _ in results.rows("barrier_phase"):
            self.starts[access, space].add((function, start))
        self.varying = {value for (value,) in results.rows("varies_in_group")}
        self.parted = {block for block, _ in results.rows("group_divergent_block")}
        self.tested = {name: set() for name in RELATIONS}
        self.contradicted = {}

    def run(self, kernel, launch):
        """Nothing counts from the first undefined behaviour on."""
        group = _Watched(self, kernel, launch)
        with np.errstate(all="ignore"), suppress(_Cut):
            calls.describe_launch(group)
            group.start(kernel)

    def counts(self):
        return Counter({name: len(keys) for name, keys in self.tested.items()})


def _unlaned(addresses):
    """The executor gives each lane's private memory its own flat addresses, where hardware has one for all."""
    return np.where(addresses >> 61 == 1, PRIVATE + addresses % 2**32, addresses)


class _Watched(Group):
    def __init__(self, claims, kernel, launch):
        super().__init__(claims.module, kernel, launch)
        self._claims, self._kernel = claims, kernel
        self._objects, self._stack, self._phase, self._is_in_step = {}, [], {}, True
        every = [each for function in claims.module.functions for each in function.instructions()]
        self._all_return = all(each.opcode != "unreachable" for each in every)
        self._globals = {value for each in every for value in each.operands if value.kind is ValueKind.GLOBAL}

    def start(self, kernel):
        arguments = list(self.arguments(kernel))
        named = [(value, self._constants[value]) for value in self._globals]
        for value, lanes in [*zip(kernel.arguments, arguments, strict=True), *named]:
            self._place(value, lanes)
        self.call(kernel, self.everyone, *arguments)

    def _place(self, value, lanes):
        if value.type.kind is TypeKind.POINTER:
            self._objects[int(_unlaned(flat(self, lanes, value.type))[0, 0])] = value, len(self._stack)

    def require_defined(self, value, mask, fault):
        super().require_defined(value, mask, fault)
        if self.outcome.undefined:
            raise _Cut

    def _judge(self, relation, key, holds, seen):
        self._claims.tested[relation].add(key)
        if not holds:
            name = getattr(key, "text", None) or key.name
            self._claims.contradicted.setdefault(key, f"{self._kernel.name}: {relation} of {name.strip()}: {seen}")

    def function_of(self, instruction):
        compute, callee = super().function_of(instruction), instruction.operation.callee or ""
        accesses = _ACCESSES.get(instruction.opcode) or _COPIES.get(callee.partition(".")[2].partition(".")[0], ())

        def watched(mask, *operands):
            for position, kind in accesses if self._claims.named.isdisjoint(self._stack) else ():
                addresses = flat(self, operands[position], instruction.operands[position].type)[mask, 0]
                self._check_access(instruction, kind, np.unique(_unlaned(addresses)))
            if callee == "llvm.amdgcn.s.barrier" or callee.startswith("llvm.nvvm.barrier"):
                self._phase, self._is_in_step = {}, self._is_in_step and mask.all()
            self._stack.append(instruction)
            found = compute(mask, *operands)
            self._stack.pop()
            if instruction.opcode == "alloca":
                self._place(instruction.result, found)
            elif instruction.text and instruction.results:
                self._check_value(instruction.result, mask, found)
            return found

        return watched

    def _check_access(self, instruction, kind, addresses):
        for address in {int(addresses[0]), int(addresses[-1])}:
            near = (address + _REACH) // (4 * _REACH) * 4 * _REACH
            if abs(address - near) >= _REACH or near not in self._objects:
                continue
            target, depth = self._objects[near]
            for each in [*self._stack[depth:], instruction]:
                claimed = self._claims.touched[each, kind]
                self._judge("touches", each, target in claimed or None in claimed, f"it {kind}s {target.name}")
            space = "shared" if near >> 60 == SHARED >> 60 else "global"
            if near >> 61 != 1 and self._is_in_step and (kind == "write" or self._claims.starts[instruction, space]):
                starts = self._claims.starts[instruction, space]
                self._phase[space] = self._phase.get(space, starts) & starts
                self._judge("barrier_phase", instruction, self._phase[space], "it shares no start with its phase")

    def _check_value(self, value, mask, lanes):
        if value not in self._claims.varying:
            defined = _unlaned(lanes.bits[mask & ~lanes.taints().any(1)])
            self._judge("varies_in_group", value, (defined == defined[:1]).all(), "its threads differ")

    def _run_block(self, function, block, mask, values):
        for phi in block.phis:
            self._check_value(phi.result, mask, values[phi.result])
        if self._all_return and block not in self._claims.parted:
            self._judge("group_divergent_block", block, mask.all(), "some threads are missing")
        return super()._run_block(function, block, mask, values)
