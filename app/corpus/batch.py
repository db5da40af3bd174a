"""The facts of several files, which one evaluation serves."""

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

import pyarrow as pa

from warplog.corpus.allocations import allocation_rows, measured_rows
from warplog.engine import Relation
from warplog.engine.tables import by_key
from warplog.extract import extract
from warplog.extract.tables import TableBuilder, stacked
from warplog.reading import NO_OPTIONS, ReadingOptions
from warplog.results.columns import LazyTables, keyed, with_keys
from warplog.results.columns import Tables as Tables
from warplog.results.names import Names
from warplog.results.nested import entities_in, entity_of

_NAMING_ON_DEMAND = {"value_name": ("Value", "Instruction", "Unit"), "region": ("Region",)}


class Batch:
    """`facts` has a table for each input relation, with a first column that indexes `files`."""

    def __init__(self, files: Sequence[str], facts: Tables) -> None:
        self.files = files
        self.facts = facts

    @classmethod
    def of(cls, modules: Mapping[str, Tables]) -> "Batch":
        """From each file's own tables."""
        each = list(modules.values())
        return cls(list(modules), LazyTables(each[0], partial(_keyed_fact, each)))

    @cached_property
    def names(self) -> Names:
        return Names(self.files, self.facts)

    def per_file(self, tables: Tables | None = None) -> dict[str, Tables]:
        """The facts, or other tables of this batch, as each file's own."""
        whole = self.facts if tables is None else tables
        pieces: dict[str, list[pa.Table]] = {}

        def loader(key: int) -> Callable[[str], pa.Table]:
            def load(name: str) -> pa.Table:
                if name not in pieces:
                    pieces[name] = by_key(whole[name], len(self.files))
                return pieces[name][key]

            return load

        return {file: LazyTables(whole, loader(key)) for key, file in enumerate(self.files)}

    def only(self, files: Collection[str]) -> "Batch":
        if all(file in files for file in self.files):
            return self
        return Batch.of({file: tables for file, tables in self.per_file().items() if file in files})


def _keyed_fact(modules: Sequence[Tables], name: str) -> pa.Table:
    builders = [each for each in modules if isinstance(each, TableBuilder)]
    return (
        with_keys(*stacked(name, builders))
        if len(builders) == len(modules)
        else keyed([each[name] for each in modules])
    )


def facts_that_name(relations: Iterable[Relation]) -> set[str]:
    """Of the facts that are built only on demand, those that `Names` reads for these relations."""
    columns = [column for relation in relations for column in relation.columns]
    entities = {entity for column in columns for entity in (entity_of(column), *entities_in(column))}
    return {fact for fact, named in _NAMING_ON_DEMAND.items() if not entities.isdisjoint(named)}


def module_facts(
    data: bytes, path: str, options: ReadingOptions = NO_OPTIONS, wanted: Collection[str] | None = None
) -> Tables:
    """Some tables are built when they are first read, which may raise IRError.

    Given the facts that are `wanted`, it raises that at once, and leaves out the costly ones among the rest.
    """
    with collector_paused():
        module = options.module(data, path, for_facts=True)
        rows = measured_rows(data, path, options) if options.measure else allocation_rows(module, module.built)
        module.notes |= rows
        tables = extract(module, defer_text=wanted is not None).tables
        if wanted is not None and isinstance(tables, TableBuilder):
            tables.settle(wanted)
        # Branches make the model cyclic. Without them it is freed at once, and the collector has nothing to walk.
        for function in () if module.listing else module.functions:
            for block in function.blocks:
                block.instructions.clear()
        del module
        return tables


@contextmanager
def collector_paused() -> Iterator[None]:
    """A model is very many objects that are all in use, and the collector would walk them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
