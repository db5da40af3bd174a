"""The reference of the relations, from their commented declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from warplog.engine import Relation
from warplog.ir.formats import FORMATS
from warplog.ir.vocabulary import VOCABULARIES
from warplog.rulebook.ruleset import FIXED_SET, Ruleset, place_of
from warplog.rulebook.stray_words import vocabularies
from warplog.rules.program import SOLVER_MARK

ALL_FORMATS = ", ".join(FORMATS)
_FORMATS = re.compile(r"^Formats: (.*?)\.?$", re.MULTILINE)
_EXPERIMENTAL = re.compile(r"^Experimental\.$", re.MULTILINE)

_INTRODUCTION = """\
# Relations

Every relation here can be printed with `warplog query`, read as `run[name]`, and used in your own rules with no
include. `warplog relations NAME` prints one entry. This page is generated from the declarations in `rules/`:
`python -m warplog.reference > docs/relations.md`.

A result table starts with `file` and `function`, and then has the relation's own columns. A column's type says how it
is shown:

| Type | Shown as |
| - | - |
| `Function` | Its name, without `@` |
| `Block`, `Value` | As in the input: `%x` and `%7` in LLVM IR, `%12` in SPIR-V, `bb.3` and `$vgpr0` in machine IR |
| `Instruction` | The name of its result, or else `BLOCK:POSITION`, counted from 0 |
| `Unit` | Its value, or the 32-bit piece of a machine register |
| `Type` | As the input spells it |
| `Region` | Its number |
| A record or an algebraic type | As in Soufflé, with the entities in it shown as above |

In rules, each of these is a number that is unique within its file. A *fact* comes from the file, and a *derived*
relation from the rules. `analyze --out` keeps the rows of those marked *stored*; the rest are derived when asked for.
One that is marked *experimental* may change or go in a later release. All others keep their columns and their meaning.
The [vocabularies](#vocabularies) at the end list the words that columns of symbols hold.
[Components](components.md) give data flow, taint and slices in a few lines.
"""


@dataclass(frozen=True)
class Entry:
    name: str
    signature: str
    kind: str
    meaning: str
    formats: str
    depends_on: tuple[str, ...]
    """The nearest relations that a user can see: private helpers are looked through."""
    place: str
    vocabularies: dict[str, str]
    """By column."""

    @property
    def summary(self) -> str:
        return re.split(r"(?<=\.)\s", self.meaning, maxsplit=1)[0]

    def text(self) -> str:
        details = {"Kind": self.kind, "Formats": self.formats, "Depends on": ", ".join(self.depends_on)}
        lines = [f"{label + ':':<12}{text}" for label, text in (details | {"Declared": self.place}).items() if text]
        listed = [
            f"The words of `{column}`:"
            + "".join(f"\n  {some}: {meaning}" for some, meaning in VOCABULARIES[name].items())
            for column, name in self.vocabularies.items()
        ]
        return "\n\n".join(filter(None, [self.signature, self.meaning, "\n".join(lines), *listed]))

    def markdown(self) -> str:
        links = ", ".join(f"[`{name}`](#{name})" for name in self.depends_on)
        details = f"{self.kind.capitalize()}. Formats: {self.formats}." + (f" Depends on {links}." if links else "")
        for column, name in self.vocabularies.items():
            details += f" `{column}` is one of [these words](#words-for-{name.replace(' ', '-')})."
        return f"### {self.name}\n\n`{self.signature}`\n\n{self.meaning}\n\n{details}\n"


def entries(rules: Ruleset) -> dict[str, Entry]:
    visible = rules.visible()
    shown = {relation.id for relation in visible.values()}
    return {name: _entry(rules, visible[name], shown) for name in sorted(visible)}


def _entry(rules: Ruleset, relation: Relation, shown: set[str]) -> Entry:
    doc = "\n".join(line.strip() for line in relation.doc.splitlines())
    formats = _FORMATS.search(doc)
    kind = "input" if relation.layer and relation.is_input else "fact" if relation.is_input else "derived"
    return Entry(
        relation.name,
        relation.signature,
        kind + ", stored" * (relation.name in FIXED_SET) + ", experimental" * bool(_EXPERIMENTAL.search(doc)),
        " ".join(_EXPERIMENTAL.sub("", _FORMATS.sub("", SOLVER_MARK.sub("", doc))).split()),
        formats[1] if formats else ALL_FORMATS,
        _visible_dependencies(rules, relation, shown),
        place_of(relation.location),
        {relation.columns[at].name: name for at, name in vocabularies(relation).items()},
    )


def _visible_dependencies(rules: Ruleset, relation: Relation, shown: set[str]) -> tuple[str, ...]:
    reached = rules.program.behind(relation.reads, lambda each: each.id in shown)
    return tuple(sorted(each.name for each in reached if each.id in shown and each.id != relation.id))


def page() -> str:
    rules = Ruleset.shipped()
    found = entries(rules)
    by_file: dict[str, list[Entry]] = {}
    for relation in sorted(rules.visible().values(), key=lambda each: each.location.line):
        by_file.setdefault(found[relation.name].place.split(":")[0], []).append(found[relation.name])
    files = sorted(by_file, key=lambda name: (not name.startswith("rules/schema/"), name.count("/"), name))
    index = [f"| `{name}` | {', '.join(f'[{each.name}](#{each.name})' for each in by_file[name])} |" for name in files]
    sections = [f"## {name}\n\n" + "\n".join(each.markdown() for each in by_file[name]) for name in files]
    return "\n".join([_INTRODUCTION, "| File | Relations |", "| - | - |", *index, "", *sections, *_vocabulary_lines()])


def _vocabulary_lines() -> Iterator[str]:
    yield "## Vocabularies\n"
    yield "A word in a rule that its column never holds draws a warning. An opcode's line gives its operands.\n"
    for name, vocabulary in VOCABULARIES.items():
        yield f"### Words for {name}\n\n| Words | Meaning |\n| - | - |"
        yield "".join(f"| `{some.replace(' ', '`, `')}` | {meaning} |\n" for some, meaning in vocabulary.items())


if __name__ == "__main__":
    print(page(), end="")
