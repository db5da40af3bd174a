"""Which checks there are, as the rules of `finding` say, and which of them to run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from warplog.engine import Program, Relation
from warplog.engine.core import Constant, atoms
from warplog.errors import unknown
from warplog.rules.program import shipped

FINDING, PLACE, UNPLACED = "finding", "finding_place", "findings.unplaced"


@dataclass(frozen=True)
class Selection:
    selected: frozenset[str] = frozenset()
    """None selects all."""
    ignored: frozenset[str] = frozenset()

    @classmethod
    def given(cls, program: Program, select: str | Iterable[str] = (), ignore: str | Iterable[str] = ()) -> "Selection":
        """A misspelt name is an error, unless a user's rule computes its check's name."""
        selection = cls(_names(select), _names(ignore))
        heads = [rule.head[1] for rule in program.definitions[FINDING].rules]
        known = [str(head.value) for head in heads if isinstance(head, Constant)]
        if len(known) == len(heads) and (strays := (selection.selected | selection.ignored).difference(known)):
            raise unknown("check", min(strays), known)
        return selection

    def __contains__(self, check: str) -> bool:
        return check not in self.ignored and (not self.selected or check in self.selected)

    @property
    def asks_solver(self) -> bool:
        return any(check in self for check in ("race", "divergent-barrier", "out-of-bounds"))

    def unwanted(self) -> list[Relation]:
        """The relations through which the shipped checks that are left out would report."""
        return [each for check, each in _parts(FINDING, PLACE, UNPLACED) if check not in self]


def described_checks() -> dict[str, str]:
    """The shipped ones."""
    return {check: " ".join(each.doc.split()) for check, each in _parts(FINDING)}


def _parts(*gatherers: str) -> Iterator[tuple[str, Relation]]:
    base = shipped()
    for name in gatherers:
        for rule in base.definitions[name].rules:
            if isinstance(check := rule.head[1], Constant):
                yield from ((str(check.value), base.definitions[atom.relation]) for atom in atoms(rule.body))


def _names(lists: str | Iterable[str]) -> frozenset[str]:
    words = (word.strip() for each in ([lists] if isinstance(lists, str) else lists) for word in each.split(","))
    return frozenset(filter(None, words))
