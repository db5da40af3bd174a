"""The shipped rules, and users' rules laid over them."""

from collections.abc import Iterable
from pathlib import Path

from warplog.engine import Program, Source, extend
from warplog.engine.diagnostics import in_order
from warplog.rulebook.stray_words import stray_words
from warplog.rules.program import shipped as shipped

# A declaration whose comment has this line takes rules from users' files.
HOOK_MARK = "Hook:"


def public_names(program: Program | None = None) -> list[str]:
    """The shipped relations that users see: those with a `///` comment, outside any component."""
    relations = (program or shipped()).definitions.values()
    return sorted(each.name for each in relations if each.doc and not each.layer and "." not in each.name)


def with_rules(program: Program, sources: Iterable[Source]) -> Program:
    """Add one layer of users' rules. Its declarations hide the shipped ones of the same name, and feed the hooks."""
    layer = list(sources)
    if not layer:
        return program
    public = public_names(program)
    hooks = [name for name in public if HOOK_MARK in program.definitions[name].doc]
    extended = extend(program, layer, visible=public, extensible=hooks)
    extended.warnings = in_order([*extended.warnings, *stray_words(extended)])
    return extended


def load_rules(paths: Iterable[str | Path] = ()) -> Program:
    return with_rules(shipped(), (Source.read(Path(path)) for path in paths))
