"""Warnings about a word that a column of a shipped relation never holds, so that a rule would silently not match."""

import difflib
from collections.abc import Iterator

from warplog.engine import Diagnostic, Location, Program, Relation, core
from warplog.ir.vocabulary import SYNONYMS, vocabulary_of, words

_MOST_LISTED = 12

_Use = tuple[str, object, Location]
"""A vocabulary, a constant that should be in it, and where its atom or test starts."""


def stray_words(program: Program) -> list[Diagnostic]:
    """In the text of its last layer."""
    layer, sources = len(program.layers) - 1, set(program.layers[-1].sources)
    written = [each for each in program.definitions.values() if each.layer == layer or each.id in program.extended]
    rules = [rule for each in written for rule in (*each.rules, *each.subsumptions) if rule.location.source in sources]
    found = (
        Diagnostic(_place_of(word, location), _message(word, vocabulary), "warning")
        for rule in rules
        for vocabulary, word, location in _uses(program, rule)
        if isinstance(word, str) and word and word not in words(vocabulary)
    )
    return list(dict.fromkeys(found))


def vocabularies(relation: Relation) -> dict[int, str]:
    """By the position of each column that has one."""
    columns = () if relation.layer or "." in relation.name else enumerate(relation.columns)
    return {
        at: name for at, each in columns if each.kind == "symbol" and (name := vocabulary_of(relation.name, each.name))
    }


def _uses(program: Program, rule: core.Rule) -> Iterator[_Use]:
    atoms, holding = core.atoms(rule.body), {}
    places = [(rule.relation, rule.head, rule.location), *((a.relation, a.arguments, a.location) for a in atoms)]
    for id, terms, location in places:
        for at, vocabulary in vocabularies(program.definitions[id]).items():
            if isinstance(term := terms[at], core.Constant):
                yield vocabulary, term.value, location
            elif isinstance(term, str):
                holding[term] = vocabulary
    for test in core.walk(rule.body):
        if isinstance(test, core.Compare) and test.operator in ("=", "!="):
            for one, other in ((test.left, test.right), (test.right, test.left)):
                if isinstance(one, str) and one in holding and isinstance(other, core.Constant):
                    yield holding[one], other.value, test.location
    for atom in atoms:  # A list of words that the user wrote as facts.
        relation = program.definitions[atom.relation]
        if relation.location.source == rule.location.source and not relation.reads:
            for fact in relation.rules:
                for name, cell in zip(atom.arguments, fact.head, strict=True):
                    if isinstance(name, str) and name in holding and isinstance(cell, core.Constant):
                        yield holding[name], cell.value, fact.location


def _place_of(word: str, start: Location) -> Location:
    column = start.line_text.find(f'"{word}"', start.column - 1)
    column = column if column >= 0 else start.line_text.rfind(f'"{word}"')
    return start if column < 0 else start._replace(column=column + 1)


def _message(word: str, vocabulary: str) -> str:
    known = words(vocabulary)
    synonym = SYNONYMS.get(vocabulary, {}).get(word.lower(), word.lower())
    kinds = [each for each in known if each[1:] == synonym]  # As smin, umin and fmin.
    meant = [synonym] if synonym in known else kinds or difflib.get_close_matches(synonym, known, n=1, cutoff=0.7)
    if meant:
        hint = "did you mean " + " or ".join(f'"{each}"' for each in meant) + "?"
    elif len(known) <= _MOST_LISTED:
        hint = "there are " + ", ".join(known)
    else:
        hint = "`warplog relations NAME` lists the words of a relation"
    return f'"{word}" is no {vocabulary}; {hint}'
