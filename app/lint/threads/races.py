"""Proves that no two threads meet, or finds two that do."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement

from warplog.lint.threads import barriers
from warplog.lint.threads.collisions import Collision, collisions, described
from warplog.lint.threads.events import Access, Sync
from warplog.lint.threads.inquiry import Finding, Inquiry, Result, unrelated
from warplog.lint.threads.meetings import Family, families, meeting
from warplog.lint.threads.ordering import Ordering
from warplog.lint.threads.pair import Pair
from warplog.lint.threads.phrases import UNPLACED, doubt
from warplog.lint.threads.prover import BUDGET, QUESTION_STEPS, SEARCH_STEPS
from warplog.lint.threads.terms import Term, trust_in

_STEPS_PER_PAIR, _STEPS_PER_QUESTION, _STEPS_PER_TERM = 20, 2_500, 30
_MAX_FAILED_REPLAYS = 8
# These happen at another time or place than their operands say.
_LOOSE = frozenset({"masked", "matrix", "collective", "image"})


class Races:
    def __init__(self, inquiry: Inquiry, suspects: Collection[int], doubtful: Sequence[Sync]) -> None:
        self.findings: dict[int, Finding] = {}
        self.unknown: dict[str, int] = {}
        """For each reason, an instruction that it applies to."""
        self._inquiry, self._trace, self._t, self._failures = inquiry, inquiry.trace, inquiry.t, 0
        self._layout = 0
        trace, syncs = inquiry.trace, inquiry.trace.all(Sync)
        accesses = [each for each in trace.all(Access) if each.instruction in suspects]
        self._note_limits(accesses, syncs, doubtful)
        if trace.launch.is_graphics:
            return
        if self.unknown:
            inquiry.prover.renew(SEARCH_STEPS)
        in_wave = [each for each in syncs if each.role == "wave_barrier"] if trace.launch.knows_wave else []
        parted = barriers.doubtful(inquiry, in_wave, in_wave=True) if accesses else []
        self._in_wave = Ordering([each for each in in_wave if each not in parted])
        waits = [each for each in syncs if each.role == "barrier"]
        self._in_group = cache(lambda spaces: Ordering([each for each in waits if spaces.issubset(each.marks)]))
        for object_, own in sorted(self._by_object(accesses).items(), key=lambda item: not trace.is_shared(item[0])):
            for same_group in (True,) if trace.is_shared(object_) else (True, False):
                self._check(object_, own, same_group)

    @property
    def result(self) -> Result:
        return Result(list(self.findings.values()), self.unknown)

    def _note_limits(self, accesses: Sequence[Access], syncs: Sequence[Sync], doubtful: Sequence[Sync]) -> None:
        """What stands in the way of a proof, whatever the addresses are."""
        writes = [each for each in accesses if each.is_write]
        for sync in syncs:
            if sync.role == "unknown" and (
                writes or self._trace.code["unknown_access"][sync.instruction] != [("read",)]
            ):
                self.unknown.setdefault("it has an operation whose accesses are not known", sync.instruction)
        for access in accesses:
            if "asynchronous" in access.marks:
                self.unknown.setdefault("nothing says when an asynchronous access ends", access.instruction)
        if writes and self._trace.launch.is_graphics:
            self.unknown.setdefault("nothing says which invocations of this stage run", writes[0].instruction)
        if writes and doubtful:
            self.unknown.setdefault("a barrier may be reached by only part of a group", doubtful[0].instruction)
        if writes and self._trace.assumptions:
            pair = self._inquiry.pair(None, True)
            if self._inquiry.prover.ask(pair.everything_given()).holds is False:
                self.unknown.setdefault("its assumptions rule out every launch", self._trace.assumptions[0].instruction)

    def _by_object(self, accesses: Sequence[Access]) -> dict[int, list[Access]]:
        """An access to something unknown counts for each object of its space."""
        trace, found = self._trace, dict[int, list[Access]]()
        for access in accesses:
            for object_ in trace.objects_of(access):
                found.setdefault(object_, []).append(access)
        lost = found.get(trace.unknown_object.low, [])
        for object_, own in found.items():
            space = "shared" if trace.is_shared(object_) else "global"
            own += [each for each in lost if each not in own and each.space in (space, "generic")]
        return found

    def _spaces(self, object_: int, accesses: Sequence[Access]) -> frozenset[str]:
        """Those that a barrier must order, to order the accesses to this object."""
        if object_ != self._trace.unknown_object.low:
            return frozenset({"shared" if self._trace.is_shared(object_) else "global"})
        named = {each.space for each in accesses}
        return frozenset(space for space in ("shared", "global") if named & {space, "generic"})

    def _check(self, object_: int, accesses: Sequence[Access], same_group: bool) -> None:
        inquiry, proof = self._inquiry, self._inquiry.pair(None, same_group)
        if proof.are_apart is self._t.false or not any(each.is_write for each in accesses):
            return
        self._layout = inquiry.layout(accesses)
        ordering = self._in_group(self._spaces(object_, accesses)) if same_group else None
        every = families(self._trace, object_, accesses, [ordering, self._in_wave] if ordering else [])
        for a, b in _conflicting(every):
            size = len(self._t)
            if inquiry.prover.is_spent and self.unknown:
                return
            if inquiry.prover.is_spent:
                self.unknown[BUDGET] = a.first.instruction
                inquiry.prover.renew(SEARCH_STEPS)
            if not ordering or ordering.may_follow(a.first, b.first) or ordering.may_follow(b.first, a.first):
                self._decide(object_, accesses, a, b, proof, ordering)
            inquiry.prover.spend(_STEPS_PER_PAIR + _STEPS_PER_TERM * (len(self._t) - size))

    def _question(
        self, pair: Pair, object_: int, a: Family, b: Family, ordering: Ordering | None, is_refined: bool
    ) -> Term:
        self._inquiry.prover.spend(_STEPS_PER_QUESTION)
        t, meets = self._t, meeting(pair, object_, a, b, is_refined)
        if not ordering or meets is t.false:
            return meets
        in_wave = t.implies(pair.share_wave, self._in_wave.unordered(pair, a.first, b.first))
        return t.all([meets, ordering.unordered(pair, a.first, b.first), in_wave])

    def _decide(
        self, object_: int, accesses: Sequence[Access], a: Family, b: Family, proof: Pair, ordering: Ordering | None
    ) -> None:
        obstacle, holds = self._obstacle(a) or self._obstacle(b), None
        # Once the kernel cannot be free, only a witness is worth the steps.
        if is_settled := bool(self.unknown or self.findings):
            is_reported = all(each.instruction in self.findings for each in a.members)
            if obstacle or is_reported or self._failures >= _MAX_FAILED_REPLAYS:
                return
        elif (holds := self._may_meet(proof, object_, a, b, ordering)) is False:
            return
        else:
            self._inquiry.prover.renew(SEARCH_STEPS)
        reason = obstacle or self._search(object_, accesses, a, b, proof.same_group, ordering)
        if not is_settled:
            self.unknown[BUDGET if holds is None and not obstacle else reason] = a.first.instruction

    def _may_meet(self, proof: Pair, object_: int, a: Family, b: Family, ordering: Ordering | None) -> bool | None:
        """None if the budget runs out."""
        inquiry, is_unplaced = self._inquiry, a.base is None or b.base is None
        # What holds of addresses from memory is proved soon or never.
        steps = QUESTION_STEPS // (5 if any(each.base is None or each.base.trust for each in (a, b)) else 1)

        def ask(question: Term) -> bool | None:
            return (is_unplaced and inquiry.holds_at_once(proof, question)) or inquiry.ask(proof, question, steps).holds

        if (holds := ask(self._question(proof, object_, a, b, ordering, False))) is False:
            return False
        refined = self._question(proof, object_, a, b, ordering, True)
        return refined is not self._t.false and holds and ask(refined)

    def _obstacle(self, family: Family) -> str | None:
        """Why there can be no witness."""
        first = family.first
        if "image" in first.marks:
            return "the coordinates of image accesses are not compared"
        if first.object is self._trace.unknown_object:
            return "an access is to an unknown object"
        if family.base is None or not _LOOSE.isdisjoint(first.marks):
            return UNPLACED
        conditions = min(trust_in(each.guard) for each in family.members)
        return doubt("an address", trust_in([family.base, first.object])) or doubt("a condition", conditions)

    def _search(
        self,
        object_: int,
        accesses: Sequence[Access],
        a: Family,
        b: Family,
        same_group: bool,
        ordering: Ordering | None,
    ) -> str:
        """Gives the reason why the verdict stays open, unless it finds an error."""
        inquiry = self._inquiry
        reason = f"threads may meet only for some {inquiry.circumstances}"
        for size, severity in inquiry.sizes:
            pair = inquiry.pair(size, same_group, False, self._layout)
            if inquiry.ask(pair, self._question(pair, object_, a, b, ordering, False)).holds is False:
                continue
            for model in inquiry.models(pair, self._question(pair, object_, a, b, ordering, True)):
                reason = "two threads may meet, but no run shows it"
                if self._confirm(pair, model, accesses, a, b, severity):
                    return "threads meet for a launch or arguments that it may not be meant for"
                self._failures += 1
        return reason

    def _confirm(
        self, pair: Pair, model: Mapping[Term, int], accesses: Sequence[Access], a: Family, b: Family, severity: str
    ) -> bool:
        inquiry = self._inquiry
        starts, longer = inquiry.starts(pair, model), inquiry.trips_needed(pair, model, [a.first, b.first])
        wanted = {each for each in accesses if _LOOSE.isdisjoint(each.marks)}

        def met(arguments: Mapping[Term, int]) -> dict[tuple[int, int], Collision]:
            changed = (start._replace(arguments={**start.arguments, **arguments}) for start in starts)
            return collisions(inquiry, *(inquiry.replay(start, wanted, longer, b.first.is_write) for start in changed))

        assert pair.setting
        found = met({})
        # The same threads must meet for other sizes and strides, or it was by chance.
        again = met(unrelated(pair.setting.arguments, 1)) if found and pair.setting.arguments else found
        found = {key: each for key, each in found.items() if key in again}
        is_global = any(not self._trace.is_shared(each.write.object) for each in found.values())
        usual = met(inquiry.open_arguments) if is_global and inquiry.open_arguments else found
        for key, collision in found.items():
            # In global memory, what needs particular arguments is often ruled out by the caller.
            is_usual = key in usual and not (is_global and inquiry.is_patterned(collision.write.access))
            finding = described(inquiry, usual.get(key, collision), severity if is_usual else "warning")
            if key[0] not in self.findings or self.findings[key[0]].severity > finding.severity:
                self.findings[key[0]] = finding
        return bool(found)


def _conflicting(every: Sequence[Family]) -> Iterator[tuple[Family, Family]]:
    """The first writes."""
    writes = [each for each in every if each.first.is_write]
    reads = [each for each in every if not each.first.is_write]
    pairs = ((a, b) for a in writes for b in reads), combinations_with_replacement(writes, 2)
    return ((a, b) for each in pairs for a, b in each if "atomic" not in a.first.marks or "atomic" not in b.first.marks)
