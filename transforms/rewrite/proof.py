"""Whether a term refines the integer that it replaces: it never traps, and is equal unless the old value is poison.

What is not computed from integers is an input, free within what the analyses know. A failure refutes the rewrite only
if no tie between the inputs that the solver cannot see, as through memory, could be what the rule relies on.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from warplog.ir import Value, ValueKind
from warplog.ir.operations import Effect
from warplog.ir.solver import Answer, Solver
from warplog.ir.types import TypeKind
from warplog.transforms.rewrite.formula import Formula, Node, is_integer, opcode_of, operands_of
from warplog.transforms.rewrite.semantics import any_of, number, resized
from warplog.transforms.rewrite.surroundings import Surroundings
from warplog.transforms.rewrite.terms import Replacement, name_of

STEPS = 5_000_000
"""Of the solver, for one question."""
# How many instructions are looked through: at first sight, in earnest, and behind each of the nearest conditions.
_NEAR, _FAR, _PER_CONDITION, _CONDITIONS = 8, 64, 8, 12
_SHOWN_INPUTS = 8
_BELOW = {"thread_id": "group_size", "group_id": "group_count", "lane_id": "wave_size", "wave_id": "wave_count"}
# Beside those that read memory, these can give any number.
_ARBITRARY = frozenset(
    """phi call asm builtin freeze extractelement extractvalue bitcast ptrtoint fptosi fptoui fcmp icmp convert
    lane_broadcast lane_shuffle ballot lane_vote lane_reduce lane_scan image_query array_length""".split()
)


class Verdict(NamedTuple):
    unproved: str = ""
    """Why it could not be decided."""
    refuted: str = ""
    """The inputs that show it."""


PROVED = Verdict()


class _Claim(NamedTuple):
    formula: Formula
    old: Node
    new: Node

    @property
    def failure(self) -> str:
        differs = any_of([self.new.poison, f"(distinct {self.old.bits.text} {self.new.bits.text})"])
        return any_of([*self.formula.traps, f"(and (not {self.old.poison}) {differs})"])

    def input_nodes(self) -> list[tuple[Value, Node]]:
        inputs = self.old.inputs | self.new.inputs
        return [(value, node) for value, node in self.formula.nodes.values() if value in inputs]


class Prover:
    def __init__(self, has_poison: bool) -> None:
        self._has_poison = has_poison
        solver = Solver()
        self._solve = cache(lambda script: solver.solve(script, STEPS, "bits"))

    def at_first_sight(self, replacement: Replacement, around: Surroundings) -> Verdict | None:
        """Most rewrites need no analysis, and no instruction behind those that their term reads."""
        old, _, made, *_ = replacement
        types = [old.type, *(operand.type for each in made for operand in each.operands)]
        if not all(map(is_integer, types)) or not all(map(operands_of, made)):
            has_floats = any(each.scalar.kind is TypeKind.FLOAT for each in types)
            return Verdict("floats" if has_floats else "not integers")
        for lane in range(max(old.type.count, 1)):
            formula = Formula(around, replacement, self._has_poison)
            formula.open([old], _NEAR, closed=replacement.reads())
            if (
                self._ask(_Claim(formula, formula.node(old, lane), formula.node(replacement.new, lane))).holds
                is not False
            ):
                return None
        return PROVED

    def in_earnest(self, replacement: Replacement, around: Surroundings) -> Verdict:
        verdicts = [self._judge(replacement, around, lane) for lane in range(max(replacement.old.type.count, 1))]
        return max(verdicts, key=lambda each: (bool(each.refuted), bool(each.unproved)))

    def _ask(self, claim: _Claim, *more: str) -> Answer:
        return self._solve(claim.formula.script(claim.failure, *more))

    def _judge(self, replacement: Replacement, around: Surroundings, lane: int) -> Verdict:
        claim = self._with_premises(replacement, around, lane)
        if not (answer := self._ask(claim)).holds:
            return PROVED if answer.holds is False else Verdict("budget")
        inputs = claim.input_nodes()
        defined = [f"(not {node.poison})" for _, node in inputs]
        ties = _likely_ties(claim, around)
        if doubt := _doubt(claim, replacement.old, around):
            agreement = claim.formula.script(f"(not {claim.failure})", *defined)
            if self._solve(agreement).holds is not False:
                return Verdict(doubt)
        elif ties and not (answer := self._ask(claim, *ties)).holds:
            return Verdict("memory" if answer.holds is False else "budget")
        small = [
            f"(bvult (bvadd {name} {number(16, width)}) {number(32, width)})"
            for _, ((name, width), *_) in inputs
            if width > 5
        ]
        plainer = (self._ask(claim, *ties, *wishes) for wishes in (defined + small, defined))
        model = next((each for each in plainer if each.holds), answer).model
        return Verdict(refuted=_counterexample(claim, replacement, around, lane, model))

    def _with_premises(self, replacement: Replacement, around: Surroundings, lane: int) -> _Claim:
        formula = Formula(around, replacement, self._has_poison)
        formula.open([replacement.old, *replacement.reads()], _FAR)
        conditions = list(islice(around.conditions(replacement.old), _CONDITIONS))
        for condition in conditions:
            formula.open([condition.value], _PER_CONDITION)
        claim = _Claim(formula, formula.node(replacement.old, lane), formula.node(replacement.new, lane))
        for value, literals, holds in conditions:
            (name, width), poison, _ = formula.node(value, 0)
            matches = any_of([f"(= {name} {number(each, width)})" for each in literals])
            formula.assume(f"(and (not {poison}) (= {matches} {str(holds).lower()}))")
        builtins = {around.known.builtins.get(value): node.bits for value, node in formula.nodes.values()}
        for builtin, bits in builtins.items():
            if builtin and (size := builtins.get((_BELOW.get(builtin[0], ""), builtin[1]))):
                formula.assume(f"(bvult {resized(bits, 64)} {resized(size, 64)})")
        return claim


def _doubt(claim: _Claim, old: Value, around: Surroundings) -> str:
    """Why a failure may be none that a run could show; empty if there is no reason."""
    inputs = [value for value, _ in claim.input_nodes()]
    makers = [around.makers[each] for each in inputs if each in around.makers]
    reading = [each for each in makers if Effect.READS in each.operation.effects]
    of_floats = [each for each in makers if any(one.type.scalar.kind is TypeKind.FLOAT for one in each.operands)]
    is_independent = all(
        each.kind is ValueKind.ARGUMENT or around.known.builtins.get(each, ("",))[0] in ("thread_id", "group_id")
        for each in inputs
    )
    is_opaque = around.source(old) in claim.old.inputs
    if not is_independent and (is_opaque or not claim.new.inputs <= claim.old.inputs):
        return "memory" if reading else "floats" if of_floats else "unknown inputs"
    if sum(each not in reading for each in of_floats) > 1:
        return "floats"
    if any(each.kind is ValueKind.UNDEFINED for each in claim.old.inputs):
        return "undef"
    computed = (each for each in makers if each not in reading and not operands_of(each))
    return next((opcode_of(each) for each in computed if opcode_of(each) not in _ARBITRARY), "")


def _likely_ties(claim: _Claim, around: Surroundings) -> list[str]:
    """Two loads of one address may always be equal, and so may a load and what was stored there."""
    first: dict[Hashable, str] = {}
    ties = []
    for (_, lane), (value, node) in claim.formula.nodes.items():
        if value not in claim.old.inputs | claim.new.inputs or not (maker := around.makers.get(value)):
            continue
        twins = [first.setdefault((around.shape(value), lane), node.bits.text)]
        if maker.opcode == "load" and (stored := around.last_stored(maker)) and is_integer(stored.type):
            known = claim.formula.nodes.get((around.identity(around.source(stored)), lane))
            twins += [known[1].bits.text] if known and known[1].bits.width == node.bits.width else []
        ties += [f"(= {node.bits.text} {twin})" for twin in twins if twin != node.bits.text]
    return ties


def _counterexample(
    claim: _Claim, replacement: Replacement, around: Surroundings, lane: int, model: Mapping[str, int]
) -> str:
    def shown(node: Node) -> str:
        name, width = node.bits
        bits = model.get(name, 0) if name[0] == "v" else int(name.split()[1][2:])
        if model.get(node.poison):
            return "poison"
        return str(bool(bits)).lower() if width == 1 else str(bits - (bits >> width - 1 << width))

    maker = around.makers.get(replacement.old)
    nearest: Sequence[Value] = [*(operands_of(maker) or ()), *replacement.reads()]
    nodes = claim.formula.nodes
    given = {
        each: found[1]
        for each in nearest
        for at in (0, lane)
        if (found := nodes.get((around.identity(around.source(each)), at)))
    }
    given |= {value: node for value, node in claim.input_nodes() if value not in given}
    settings = ", ".join(f"{name_of(value)} = {shown(node)}" for value, node in islice(given.items(), _SHOWN_INPUTS))
    traps = any(model.get(each) for each in claim.formula.traps)
    outcome = "the term's division is undefined" if traps else f"the term is {shown(claim.new)}"
    element = f"element {lane} of " if replacement.old.type.count else ""
    return f"{f'with {settings}, ' * bool(settings)}{element}the value is {shown(claim.old)} but {outcome}"
