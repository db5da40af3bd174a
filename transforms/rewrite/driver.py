"""One round reads the hooks, checks all that they ask, and only then edits."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from warplog.engine import Derivation, Program, Session
from warplog.engine.diagnostics import UnsupportedError
from warplog.ir import Block, Function, Instruction, IRError, Value
from warplog.ir.dialect import Inexpressible
from warplog.ir.edit import erase, erase_unread, insert_before, replace_uses
from warplog.ir.operations import Effect
from warplog.transforms.context import Context, Step
from warplog.transforms.results import Reading, Results, fetch
from warplog.transforms.rewrite import surroundings, terms
from warplog.transforms.rewrite.surroundings import Knowledge, Surroundings
from warplog.transforms.rewrite.terms import Replacement, Terms, name_of

MAX_ROUNDS = 16
_ERASE, _REPLACE = "rewrite_erase", "rewrite_replace"
_ASKED = ("rewrites.erased", "rewrites.replaced")
_FAULTS = ("rewrites.undominated", "rewrites.still_read")
# Until the pass ends, this follows the name that a term takes over, so that a rule which names a value applies once.
_NEW = "'"
_PASSIVE = frozenset({Effect.READS, Effect.TRAPS, Effect.CONVERGENT, Effect.ALLOCATES, Effect.PINNED})


def has_rules(program: Program) -> bool:
    return not program.extended.isdisjoint((_ERASE, _REPLACE))


def rewrite(context: Context) -> Reading[None]:
    for number in range(MAX_ROUNDS + 1):
        # Rules may rest on what no other function does, so they always see the whole module.
        results = yield from context.analyses.read(*_ASKED)
        if not any(map(results.rows, _ASKED)):
            break
        if number == MAX_ROUNDS:
            context.messages.append(f"{context.module.path}: rewrite stopped after {number} rounds, with more to do")
            break
        yield from fetch([*terms.RELATIONS, *_FAULTS], results)
        yield from _Round(context, results).run()
        context.analyses.clear()
    for function in context.module.functions:
        for value in (result for each in function.instructions() for result in each.results):
            value.name = value.name.rstrip(_NEW)


class _Round:
    def __init__(self, context: Context, results: Results) -> None:
        self._context, self._results = context, results
        self._terms = Terms(results, context.dialect)
        self._erased = [instruction for instruction, _ in results.rows("rewrites.erased")]
        self._wanted: dict[Value, str] = {value: term for value, term, _ in results.rows("rewrites.replaced")}
        self._homes: dict[Value | Instruction, tuple[Function, Block]] = {}
        self._makers: dict[Value, Instruction] = {}
        for function in context.module.functions:
            self._homes.update(dict.fromkeys(function.arguments, (function, function.blocks[0])))
            for block in function.blocks:
                for instruction in block.instructions:
                    self._homes.update(dict.fromkeys((instruction, *instruction.results), (function, block)))
                    self._makers.update(dict.fromkeys(instruction.results, instruction))

    def run(self) -> Reading[None]:
        self._check_form()
        replacements = self._in_order([self._build(*each) for each in self._wanted.items()])
        doubts = (yield from self._prove(replacements)) if replacements else {}
        work = defaultdict[Function, tuple[list[Replacement], list[Instruction]]](lambda: ([], []))
        for each in replacements:
            verdict = f"unproved: {doubts[each.old]}" if doubts[each.old] else "proved"
            work[self._note(each.old, f"replace ({verdict})", f"{name_of(each.old)} = {each.text}")][0].append(each)
        for instruction in self._erased:
            work[self._note(instruction, "erase (unproved)", _text_of(instruction))][1].append(instruction)
        for function, (own, erased) in work.items():
            self._apply(function, own, erased)

    def _note(self, subject: Value | Instruction, action: str, text: str) -> Function:
        function, block = self._homes[subject]
        self._context.steps.append(Step(function.name, action, text, block.name, 0))
        return function

    # ---- Checks ----

    def _check_form(self) -> None:
        for value, term, _ in self._results.rows("rewrites.replaced"):
            if value not in self._homes:
                raise self._refusal(value, term, "only an argument or a result can be replaced")
            if (other := self._wanted[value]) != term:
                raise self._refusal(value, term, f"that contradicts {self._request(value, other)}")
        for value, read in self._results.rows("rewrites.undominated"):
            cause = "is the value itself" if read is value else "is not defined on every path to that place"
            raise self._refusal(value, self._wanted[value], f"{name_of(read)} {cause}")
        for instruction in self._erased:
            if Effect.CONTROL in instruction.operation.effects:
                raise self._refusal(instruction, None, "it ends its block")
        for instruction, reader in self._results.rows("rewrites.still_read"):
            who = f"`{_text_of(reader)}`" if reader else "the term of another rewrite"
            raise self._refusal(instruction, None, f"{who} reads its result")

    def _build(self, value: Value, term: str) -> Replacement:
        try:
            return self._terms.replacement(value, term)
        except Inexpressible as fault:
            raise self._refusal(value, term, str(fault)) from None

    def _in_order(self, replacements: Sequence[Replacement]) -> list[Replacement]:
        """Each after those whose values it reads. Phis of one block, and arguments, can read each other."""
        by_value = {each.old: each for each in replacements}
        needs = {each.old: [read for read in each.reads() if read in by_value] for each in replacements}
        try:
            return [by_value[value] for value in TopologicalSorter(needs).static_order()]
        except CycleError as error:
            value, other, *_ = error.args[1]
            cause = f"that contradicts {self._request(other, self._wanted[other])}, since each needs the other"
            raise self._refusal(value, self._wanted[value], cause) from None

    def _prove(self, replacements: Sequence[Replacement]) -> Reading[dict[Value, str]]:
        """For each value, why its rewrite is not proved, if it is not."""
        from warplog.transforms.rewrite.proof import Prover

        prover = Prover(self._context.dialect.has_poison)
        around = self._surroundings(replacements, Knowledge())
        verdicts = {each.old: prover.at_first_sight(each, around[each.old]) for each in replacements}
        if left := [each for each in replacements if not verdicts[each.old]]:
            yield from fetch(surroundings.RELATIONS, self._results)
            around = self._surroundings(left, Knowledge(self._results))
        for each in left:
            verdicts[each.old] = verdict = prover.in_earnest(each, around[each.old])
            if verdict.refuted:
                raise self._refusal(each.old, each.term, verdict.refuted)
        return {value: verdict.unproved for value, verdict in verdicts.items() if verdict}

    def _surroundings(self, replacements: Sequence[Replacement], known: Knowledge) -> Mapping[Value, Surroundings]:
        functions = {each.old: self._homes[each.old][0] for each in replacements}
        made = {function: Surroundings(function, known) for function in set(functions.values())}
        return {value: made[function] for value, function in functions.items()}

    # ---- Refusals ----

    def _refusal(self, subject: Value | Instruction, term: str | None, cause: str) -> IRError:
        home = self._homes.get(subject)
        instruction = self._makers.get(subject) if isinstance(subject, Value) else subject
        source = instruction.location if instruction else None
        place = f"function {home[0].name}{f' ({source.file}:{source.line})' if source else ''}: " if home else ""
        text = f"{place}nothing was written, because {self._request(subject, term)} is wrong: {cause}"
        return IRError.at(self._context.module.path, None, text)

    def _request(self, subject: Value | Instruction, term: str | None) -> str:
        number = next(row[-1] for name in _ASKED for row in self._results.rows(name) if row[0] is subject)
        if isinstance(subject, Instruction):
            return f"erasing `{_text_of(subject)}` by {self._rule(_ERASE, [number])}"
        assert term is not None
        old = _text_of(self._makers[subject]) if subject in self._makers else name_of(subject)
        return f"replacing `{old}` with `{self._terms.text(term)}` by {self._rule(_REPLACE, [number, term])}"

    def _rule(self, hook: str, row: Sequence[int | str]) -> str:
        program = self._context.program
        shipped = program.relation(hook, base=True).location.source
        places = [rule.location for rule in program.definitions[hook].rules if rule.location.source is not shipped]
        if len({(each.file, each.line) for each in places}) > 1:
            try:
                with Session(program, self._results.facts) as session:
                    found = session.why(hook, row, base=True)
                places = [found.location] if isinstance(found, Derivation) and found.location else places
            except UnsupportedError:
                pass  # Only Soufflé runs these rules, and it does not say which one gave a row.
        return "the rule at " + " or ".join(dict.fromkeys(f"{each.file}:{each.line}" for each in places))

    # ---- Edits ----

    def _apply(self, function: Function, replacements: Sequence[Replacement], erased: Collection[Instruction]) -> None:
        dialect = self._context.dialect
        additions = defaultdict[Instruction, list[Instruction]](list)
        removable = []
        for old, new, instructions, *_ in replacements:
            maker, block = self._makers.get(old), self._homes[old][1]
            is_early = maker is None or maker.opcode == "phi"
            anchor = next(each for each in block.instructions if each.opcode != "phi") if is_early else maker
            assert anchor
            additions[anchor] += instructions
            for instruction in instructions:
                dialect.copy_location(anchor, instruction)
            if instructions:
                new.name = old.name and old.name + _NEW
            removable += instructions + ([maker] if maker and maker.operation.effects <= _PASSIVE else [])
        insert_before(function, additions)
        replace_uses(function, {each.old: each.new for each in replacements})
        erase(function, erased, dialect)
        erase_unread(function, set(removable).difference(erased), dialect)


def _text_of(instruction: Instruction) -> str:
    text = instruction.text.partition(", !")[0].strip()
    return text or f"{instruction.opcode} {', '.join(map(name_of, instruction.operands))}"
