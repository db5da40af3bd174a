"""Turns the text of one layer into a checked program."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from warplog.engine import cache, core
from warplog.engine.diagnostics import Diagnostic, Report
from warplog.engine.errors import suggestion
from warplog.engine.language import binding, inlining, lowering, magic, types
from warplog.engine.language import syntax as s
from warplog.engine.language.components import Instantiator, Placed, Scope
from warplog.engine.language.includes import Reader
from warplog.engine.language.inference import NUMERIC
from warplog.engine.language.names import BASE, Resolver
from warplog.engine.program import Layer, Program
from warplog.engine.relation import Column, Relation
from warplog.engine.source import Location, Source
from warplog.engine.strata import shortest_path, strata


def check(
    sources: Sequence[Source],
    include_dirs: tuple[Path, ...],
    *,
    macros: Sequence[str] = (),
    version: str | None = None,
    base: Program | None = None,
    visible: Collection[str] = (),
    extensible: Collection[str] = (),
) -> Program:
    """Given the engine's `version`, the syntax of each file is kept in the cache."""
    report = Report()
    reader = Reader(include_dirs, base.once if base else (), report, macros, version)
    items = [item for source in sources for item in reader.read(source)]
    report.raise_errors()
    earlier = base.layers if base else ()
    instantiator = Instantiator([layer.templates for layer in earlier], report)
    placed = instantiator.flatten(items)
    report.raise_errors()

    layer = Layer(tuple(reader.sources), templates=instantiator.templates)
    if base:
        layer.types, layer.branches = dict(earlier[-1].types), dict(earlier[-1].branches)
        layer.macros = dict(earlier[-1].macros)
        layer.relations = {name: name for name in earlier[0].relations if name in visible or name in extensible}
        layer.relations |= {name: id for name, id in earlier[-1].relations.items() if base.definitions[id].layer}
    else:
        layer.types = {name: types.Type(name, 0, "primitive") for name in types.PRIMITIVES}
    checker = _Checker((*earlier, layer), base, extensible, report)
    checker.run(placed)
    report.raise_errors(recovered_too=True)
    if not base and any(pragma.key == "magic-transform" for pragma in layer.pragmas):
        magic.specialize(checker.definitions, checker.unsupported)
    return Program(
        relations={name: checker.definitions[id] for name, id in layer.relations.items()},
        warnings=report.diagnostics(),
        digest=cache.digest([base.digest if base else "", *macros, *(source.text for source in reader.sources)]),
        definitions=checker.definitions,
        unsupported=checker.unsupported,
        extended=frozenset(checker.extended),
        layers=checker.layers,
        include_dirs=include_dirs,
        once=frozenset(reader.once),
    )


def _unsupported(call: core.Call) -> str | None:
    if call.function == "ord" and call.kind not in NUMERIC:
        return "ord of a symbol or record, whose value depends on the order in which Soufflé meets them"
    if call.function == "autoinc":
        return "autoinc() or $, whose value depends on Soufflé's order of evaluation"
    if call.function == "recursive_iteration_cnt":
        return "recursive_iteration_cnt()"
    return "user-defined functors" if call.function.startswith("@") else None


class _Names(Resolver):
    def __init__(self, checker: _Checker, scope: Scope) -> None:
        super().__init__(checker.layers, scope)
        self._checker = checker
        self._report = checker.report

    def relation(self, atom: s.Atom | s.Directive) -> Relation | None:
        if id := self.relation_id(atom.relation):
            return self._checker.definitions.get(id)
        names = [*self.layers[self.scope.layer].relations]
        names += [name.removeprefix(prefix) for prefix in self.scope.prefixes for name in self.layers[-1].relations]
        hint = suggestion(atom.relation, names) or "; declare it with .decl"
        self._report.error(atom.location, f"unknown relation '{atom.relation}'{hint}")
        return None

    def type(self, name: s.Name) -> types.Type | None:
        if not (found := self.find_type(name.text)):
            text = self.scope.substitute(name.text)[0]
            usual = {"int": "number", "integer": "number", "string": "symbol", "str": "symbol"}.get(text.lower(), text)
            self._report.error(name.location, f"unknown type '{text}'{suggestion(usual, self.layers[-1].types)}")
        return found

    def branch(self, record: s.Record) -> types.Branch | None:
        name = record.branch or ""
        if not (found := self.find_branch(name)):
            self._report.error(record.location, f"unknown branch '{name}'{suggestion(name, self.layers[-1].branches)}")
        return found

    def functor(self, call: s.Call) -> None:
        if call.function[1:] not in self._checker.functors:
            self._report.error(call.location, f"unknown functor '{call.function}'")


class _Checker:
    def __init__(
        self, layers: tuple[Layer, ...], base: Program | None, extensible: Collection[str], report: Report
    ) -> None:
        self.layers = layers
        self.report = report
        self.definitions = dict(base.definitions) if base else {}
        self.unsupported = dict(base.unsupported) if base else {}
        self.extended = set(base.extended) if base else set()
        self.functors: set[str] = set()
        self._layer = layers[-1]
        self._number = len(layers) - 1
        self._extensible = extensible
        self._clauses: list[tuple[s.Clause, Scope]] = []
        self._layer.clauses = self._clauses
        self._drafts: list[inlining.Draft] = []
        self._rules: dict[str, list[core.Rule]] = {}
        self._subsumptions: dict[str, list[core.Rule]] = {}
        self._has_clauses: set[str | None] = set()

    def run(self, placed: Sequence[Placed]) -> None:
        self._declare_types([(item, scope) for item, scope in placed if isinstance(item, s.TypeDeclaration)])
        for item, scope in placed:
            if isinstance(item, s.Declaration):
                self._declare(item, scope)
            elif isinstance(item, s.Foreign):
                self.functors.add(item.name)
            elif isinstance(item, s.Pragma):
                self._layer.pragmas.append(item)
        for item, scope in placed:
            if isinstance(item, s.Directive):
                self._direct(item, scope)
            elif isinstance(item, s.Clause):
                self._clause(item, scope)
        self._warn_of_lone_variables()
        for name in self._extensible:
            self._feed_hook(name)
        self._finish_rules()
        for id in {**self._rules, **self._subsumptions}:
            self._attach_rules(id)
        self._check_stratified()
        for id, relation in self.definitions.items():
            is_new = relation.layer == self._number
            if is_new and not (id in self._has_clauses or relation.is_input or "overridable" in relation.qualifiers):
                self.report.warn(relation.location, f"relation '{relation.name}' has no rules, so it is empty")

    def _warn_of_lone_variables(self) -> None:
        by_body: dict[int, dict[int, s.Clause]] = {}  # A component's clauses come once for each instance.
        for clause, _ in self._clauses:
            by_body.setdefault(id(clause.body), {})[id(clause)] = clause
        for clauses in by_body.values():
            lowering.warn_of_lone_variables(list(clauses.values()), self.report)

    def _refuse(self, id: str, location: Location, construct: str) -> None:
        diagnostic = Diagnostic(location, f"the embedded engine does not support {construct}")
        if diagnostic not in self.unsupported.get(id, ()):
            self.unsupported[id] = (*self.unsupported.get(id, ()), diagnostic)

    def _declare_types(self, declarations: Sequence[tuple[s.TypeDeclaration, Scope]]) -> None:
        declared = []
        for syntax, scope in declarations:
            name = scope.qualify(scope.substitute(syntax.name)[0])
            previous = self._layer.types.get(name)
            if previous and (previous.layer == self._number or previous.form == "primitive"):
                self.report.error(syntax.location, f"type '{name}' is already declared")
                continue
            self._layer.types[name] = types.Type(name, self._number, syntax.form)
            declared.append((self._layer.types[name], syntax, scope))
        types.define(declared, lambda name, scope: _Names(self, scope).type(name), self.report)
        for type, syntax, _ in declared:
            for branch in type.branches:
                if branch.name in self._layer.branches and self._layer.branches[branch.name].owner.layer == type.layer:
                    self.report.error(syntax.location, f"branch '{branch.name}' is already declared")
                self._layer.branches[branch.name] = branch

    def _declare(self, syntax: s.Declaration, scope: Scope) -> None:
        types.check_distinct(syntax.attributes, self.report)
        resolved = [(attribute.name, _Names(self, scope).type(attribute.type)) for attribute in syntax.attributes]
        columns = tuple(Column.of(name, type) for name, type in resolved if type)
        if syntax.delta_of and (traced := _Names(self, scope).relation(s.Atom(syntax.location, syntax.delta_of, ()))):
            columns = (*traced.columns, Column.of("iteration", self.layers[0].types["unsigned"]))
        relation = Relation(scope.qualify(syntax.name), columns, syntax.doc, syntax.location, self._number)
        relation.qualifiers, relation.choice = syntax.qualifiers, syntax.choice
        if previous := self.definitions.get(relation.id):
            self.report.error(syntax.location, f"'{relation.name}' is already declared, at {previous.location}")
            return
        self._layer.relations[relation.name] = relation.id
        if len(columns) < len(resolved):
            return  # The name stays known, so that its uses draw no further errors.
        self.definitions[relation.id] = relation
        if "eqrel" in syntax.qualifiers and (len(columns) != 2 or columns[0].type != columns[1].type):
            self.report.error(syntax.location, "an eqrel relation has two columns of one type")
        for name in itertools.chain(*syntax.choice):
            if name not in dict(resolved):
                self.report.error(syntax.location, f"the choice-domain names '{name}', which is not a column")
        if syntax.delta_of:
            self._refuse(relation.id, syntax.location, "debug_delta")
        if syntax.choice:
            self._refuse(relation.id, syntax.location, "choice-domain")
        if any(attribute.is_lattice for attribute in syntax.attributes):
            self._refuse(relation.id, syntax.location, "lattices")

    def _direct(self, directive: s.Directive, scope: Scope) -> None:
        if not (relation := _Names(self, scope).relation(directive)):
            return
        if directive.action in ("input", "limitsize") and relation.layer != self._number:
            message = f"'{relation.name}' is not declared here, so it cannot take .{directive.action}"
            self.report.error(directive.location, message)
        elif directive.action == "limitsize":
            self._refuse(relation.id, directive.location, ".limitsize")
        self.definitions[relation.id] = replace(relation, directives=(*relation.directives, directive))

    def _clause(self, clause: s.Clause, scope: Scope) -> None:
        names = _Names(self, scope)
        self._clauses.append((clause, scope))
        id = names.relation_id(clause.head.relation)
        self._has_clauses.add(id)
        head = self.definitions.get(id or "")
        if head and head.layer == 0 < self._number and head.name not in self._extensible:
            message = f"'{head.name}' is built in and takes no more rules; declare your own with .decl to hide it"
            self.report.error(clause.location, message)
            return
        if clause.dominator and names.relation_id(clause.dominator.relation) != id:
            self.report.error(clause.dominator.location, "both sides of '<=' must be the same relation")
            return
        bodies = list(itertools.islice(lowering.alternatives(clause.body), lowering.MAX_ALTERNATIVES + 1))
        if len(bodies) > lowering.MAX_ALTERNATIVES:
            self.report.error(clause.location, f"a rule may have at most {lowering.MAX_ALTERNATIVES} alternatives")
            return
        for body in bodies:
            step = lowering.Lowering(names, self.report)
            if rule := step.rule(clause, body):
                self._drafts.append(inlining.Draft(rule, step.places, clause.dominator is not None))
                for call, location in step.calls:
                    if construct := _unsupported(call):
                        self._refuse(rule.relation, location, construct)

    def _feed_hook(self, name: str) -> None:
        """Whoever declares a hook's name means the hook, which therefore gets the rows."""
        own, hook = self.definitions.get(self._layer.relations[name]), self.definitions[name]
        if not own or own.layer != self._number:
            return
        pairs = zip(own.columns, hook.columns, strict=False)
        if len(own.columns) != len(hook.columns) or not all(a.declared.is_within(b.declared) for a, b in pairs):
            message = f"'{name}' is the hook {hook.signature}; give it those types, or choose another name"
            self.report.error(own.location, message)
            return
        row = tuple(s.Variable(own.location, column.name) for column in hook.columns)
        head, body = s.Atom(own.location, BASE + name, row), s.Atom(own.location, name, row)
        self._clause(s.Clause(own.location, head, body, own.location.line_text.strip()), Scope(self._number))

    def _finish_rules(self) -> None:
        self._layer.macros |= inlining.find_macros(self._drafts, self.definitions, self._layer.macros)
        for id in self._layer.macros.keys() & {draft.rule.relation for draft in self._drafts}:
            self._refuse(id, self.definitions[id].location, "listing an inline relation that leaves columns unbound")
        for draft in self._drafts:
            if draft.rule.relation in self._layer.macros:
                continue
            for expanded in inlining.expand(draft.rule, self._layer.macros, self.report):
                rule = binding.bind_aggregates(expanded)
                binding.check_bound(rule, draft.places, self.report)
                (self._subsumptions if draft.subsumes else self._rules).setdefault(rule.relation, []).append(rule)
                for atom in core.atoms(rule.body):
                    if atom.relation in self._layer.macros:
                        self.report.error(atom.location, "an aggregate cannot hold this inline relation")

    def _attach_rules(self, id: str) -> None:
        """An earlier layer's relation is copied, since that layer's program must not change."""
        relation = self.definitions[id] = replace(self.definitions[id])
        if relation.layer == 0 < self._number:
            self.extended.add(id)
        relation.rules = (*relation.rules, *self._rules.get(id, ()))
        relation.subsumptions += tuple(self._subsumptions.get(id, ()))
        rules = (*relation.rules, *relation.subsumptions)
        relation.reads = tuple(dict.fromkeys(atom.relation for rule in rules for atom in core.atoms(rule.body)))

    def _check_stratified(self) -> None:
        def reads(id: str) -> tuple[str, ...]:
            return self.definitions[id].reads

        changed = {**self._rules, **self._subsumptions}
        for stratum in strata(changed, reads):
            members = set(stratum)
            for id in stratum if members & changed.keys() else ():
                relation = self.definitions[id]
                for literal in (part for rule in (*relation.rules, *relation.subsumptions) for part in rule.body):
                    for atom in core.atoms([literal]):
                        if atom.relation in members and (atom.negated or atom is not literal):
                            path = [id, *shortest_path(atom.relation, id, reads)]
                            cycle = " -> ".join(self.definitions[member].name for member in path)
                            what = "negation" if atom is literal else "aggregation"
                            self.report.error(atom.location, f"{what} inside a recursive cycle: {cycle}")
