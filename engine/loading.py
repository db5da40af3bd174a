"""From rule text to a program. The parser is imported only when the cache has no answer."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from warplog.engine import cache as disk
from warplog.engine.deferred import Deferred
from warplog.engine.errors import EngineError
from warplog.engine.program import Program
from warplog.engine.source import Source


def load(
    sources: Iterable[Source],
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    cache: bool = False,
    macros: Sequence[str] = (),
) -> Program:
    """Parse and check a program. Raises RuleError with every mistake found.

    With `cache`, a program whose files have not changed is taken from the user's cache folder.
    `macros` are `NAME` or `NAME=TEXT`, for the preprocessor.
    """
    sources, folders = list(sources), tuple(map(Path, include_dirs))
    key = [*(f"{s.name} {s.path and s.path.absolute()} {s.text}" for s in sources), *map(os.path.abspath, folders)]
    key += [*macros, _engine_version()] if cache else ()
    stored: Program | None = disk.fetch("rules", key) if cache else None
    if stored and all(source in sources or _is_current(source) for source in stored.layers[0].sources):
        return stored

    from warplog.engine.language.checker import check

    program = check(sources, folders, macros=macros, version=_engine_version() if cache else None)
    if cache:
        _defer(program)
        disk.store("rules", key, program)
    return program


def _defer(program: Program) -> None:
    (layer,) = program.layers
    layer.clauses = Deferred(layer.clauses, layer.sources)
    for template in layer.templates.values():
        template.syntax.items = Deferred(template.syntax.items, layer.sources)
    for relation in program.definitions.values():
        relation.rules = Deferred(relation.rules, layer.sources) if relation.rules else ()


def extend(
    base: Program, sources: Iterable[Source], *, visible: Collection[str], extensible: Collection[str] = ()
) -> Program:
    """Add a layer that sees the `visible` base relations and may add rules to the `extensible` ones.

    Its own declarations hide earlier ones of the same name, in this layer and later ones only. One that has the name of
    an `extensible` relation also adds its rows to that.
    """
    from warplog.engine.language.checker import check

    return check(list(sources), base.include_dirs, base=base, visible=visible, extensible=extensible)


@functools.cache
def _engine_version() -> str:
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.glob("language/**/*.py"), here / "language/grammar.lark"])
    return disk.digest([sys.version, *(file.read_text(encoding="utf-8") for file in files)])


def _is_current(included: Source) -> bool:
    try:
        return included.path is not None and Source.read(included.path) == included
    except EngineError:
        return False
