"""The results of an analysis, as DataFrames."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from warplog.cli.terminal import counted
from warplog.corpus.status import status_table
from warplog.engine import Source
from warplog.files import StrPath, as_text, path_list
from warplog.results.analysis import Analysis
from warplog.rulebook.sheets import from_frames

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from warplog.views.report.notebook import Plot


class Run:
    """Some IR files, their facts, and rules over them. `warplog.analyze` and `warplog.open` give one."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def __getitem__(self, relation: str) -> pd.DataFrame:
        """The rows of a relation: `file`, `function`, then its own columns, in the input's names."""
        return self._analysis.table(relation).to_pandas()

    def __contains__(self, relation: object) -> bool:
        return relation in self.relations

    def __iter__(self) -> Iterator[str]:
        return iter(self.relations)

    @property
    def relations(self) -> list[str]:
        """The names that `run[name]` and `run.sql` know."""
        return self._analysis.names()

    @property
    def status(self) -> pd.DataFrame:
        """A row for each file: whether it is `done`, `failed` or `pending`, and the cause of a failure."""
        frame = status_table(self._analysis.files).to_pandas()
        return frame.astype({"functions": "Int64", "instructions": "Int64"})

    def query(self, rules: str, inputs: Mapping[str, pd.DataFrame] | None = None) -> Run:
        """A run with more rules over the same facts. `inputs` fills the relations that they mark `.input`."""
        analysis = self._analysis.with_rules([Source(rules, "<query>")], from_frames(inputs))
        for warning in analysis.warnings:
            warnings.warn(str(warning), stacklevel=2)
        return Run(analysis)

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> pd.DataFrame:
        """DuckDB's SQL, with each relation as a table. `parameters` fill the query's `?` or `$name`."""
        from warplog.results.sql import run_sql

        table = run_sql(self._analysis, query, parameters)
        # Arrow would convert all the columns of one name to the type of one of them.
        frame = table.rename_columns([str(position) for position in range(table.num_columns)]).to_pandas()
        return frame.set_axis(table.column_names, axis="columns")

    def filter(self, *, file: StrPath | Iterable[StrPath] = (), function: str | Iterable[str] = ()) -> Run:
        """A run of these files and functions alone. Nothing else is loaded or evaluated."""
        return Run(self._analysis.filtered(list(map(as_text, path_list(file))), name_list(function)))

    def lint(
        self,
        select: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        *,
        baseline: StrPath | None = None,
        jobs: int = 1,
    ) -> pd.DataFrame:
        """The findings of `warplog lint`: a row for each file and place in the source, less the silenced ones."""
        from warplog.lint.driver import lint_run
        from warplog.lint.findings import as_table

        return as_table(lint_run(self._analysis, select, ignore, baseline, jobs).findings).to_pandas()

    def sarif(
        self,
        select: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        *,
        baseline: StrPath | None = None,
        jobs: int = 1,
    ) -> str:
        """The same findings as the text of a SARIF file."""
        from warplog.lint.driver import lint_run
        from warplog.lint.sarif import sarif_text

        return sarif_text(lint_run(self._analysis, select, ignore, baseline, jobs))

    def why(self, fact: str) -> str:
        """How the rules derive a row such as `live_in(%loop, %x)`, or where each of them stops. `_` fits anything."""
        from warplog.views.why import why

        return why(self._analysis, fact)

    def write_baseline(self, path: StrPath, measures: str | Iterable[str] = ()) -> None:
        """A CSV file of each kernel's figures, for `diff`. One that is there keeps its allowances."""
        from warplog.views.diff.baseline import write_baseline

        for warning in write_baseline(self._analysis, path, name_list(measures)):
            warnings.warn(warning, stacklevel=2)

    def pressure_plot(self, function: str, file: StrPath | None = None) -> Plot:
        """A function's estimated registers along its code. A notebook shows it; `.svg` is its text."""
        from warplog.views.report.notebook import pressure_plot

        return pressure_plot(self.filter(file=file or ())._analysis, function)

    def control_flow_graph(self, function: str, file: StrPath | None = None) -> nx.DiGraph[str]:
        """A function's blocks, by name. Each has its estimated peak in each bank, its `loop` and `divergent_branch`."""
        from warplog.views.report.graphs import control_flow_graph

        return control_flow_graph(self.filter(file=file or ())._analysis, function)

    def call_graph(self, file: StrPath | None = None) -> nx.DiGraph[str]:
        """A file's functions, by name, and their direct calls. Each has `kernel`, and its estimate for each bank."""
        from warplog.views.report.graphs import call_graph

        return call_graph(self.filter(file=file or ())._analysis)

    def _repr_html_(self) -> str:
        from warplog.views.report.notebook import summary_html

        return summary_html(self._analysis)

    def fusion(self, first: str, second: str) -> pd.DataFrame:
        """The estimated peak of each bank if the loops with these headers were fused, wherever they are adjacent."""
        from warplog.views.whatif import fusion

        return fusion(self._analysis, first, second).to_pandas()

    def fission(self, header: str, *, moved: Iterable[str], copied: Iterable[str] = ()) -> pd.DataFrame:
        """The estimated peaks if a new loop with `moved` and `copied` ran first, and then the old one less `moved`."""
        from warplog.views.whatif import fission

        return fission(self._analysis, header, moved, copied).to_pandas()

    def __repr__(self) -> str:
        files, done = self._analysis.files, self._analysis.done
        return f"<warplog.Run of {counted(len(files), 'file')}, {len(done):,} done>"


def name_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def analysis_of(run: Run) -> Analysis:
    """For the package's own use."""
    return run._analysis
