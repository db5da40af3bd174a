"""`warplog relations`."""

from typing import Annotated

import typer

from warplog.cli.commands import options
from warplog.cli.terminal import TableFormat, print_table, printable, write


def relations(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Describe this relation in full.")] = None,
    rules: options.Rules = None,
    format: options.Format = TableFormat.TABLE,
) -> None:
    """List the relations, or say what one means, which formats have it and what it depends on."""
    from warplog.errors import unknown
    from warplog.reference import entries
    from warplog.rulebook.ruleset import Ruleset, read_sources

    found = entries(Ruleset.shipped().extended(read_sources(rules)))
    if name is not None and name not in found:
        raise unknown("relation", name, found)
    chosen = list(found.values()) if name is None else [found[name]]
    if format == TableFormat.TABLE:
        text = chosen[0].text() if name else "\n".join(f"{each.signature}\n    {each.summary}" for each in chosen)
        write("".join(f"{printable(line)}\n" for line in text.split("\n")))
        return

    import pyarrow as pa

    rows = [vars(each) | {"depends_on": ", ".join(each.depends_on), "vocabularies": None} for each in chosen]
    print_table(pa.Table.from_pylist(rows).drop_columns("vocabularies"), format)
