"""Puts a user's what-if to `rules/registers/whatif.dl`, and says why when it has no answer."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from warplog.engine import Source
from warplog.errors import RunError, unknown
from warplog.results.analysis import Analysis
from warplog.rulebook.sheets import Sheet

_FISSION_RULES = """
.decl split_loop(header: Block)
.decl split_part(instruction: Instruction, role: symbol)
.input split_loop, split_part
.decl split_member(header: Block, instruction: Instruction, role: symbol)
split_member(header, instruction, role) :-
    split_loop(header),
    loop_contains(header, block),
    instruction_block(instruction, block),
    split_part(instruction, role).
fission_moved(header, instruction) :- split_member(header, instruction, "moved").
fission_copied(header, instruction) :- split_member(header, instruction, "copied").
"""


def fusion(analysis: Analysis, first: str, second: str) -> pa.Table:
    _require_loops(analysis, first, second)
    rows = analysis.shipped("fusion_candidate").filter((pc.field("first") == first) & (pc.field("second") == second))
    if not rows.num_rows:
        raise RunError(
            f"the loops at {first} and {second} cannot be fused: the second must directly follow the first and read "
            "none of its results, and each must have one exit and one latch"
        )
    return _with_legality(rows, analysis, "fusion_obstacle", first=first)


def fission(analysis: Analysis, header: str, moved: Iterable[str], copied: Iterable[str]) -> pa.Table:
    _require_loops(analysis, header)
    roles = dict.fromkeys(copied, "copied")
    for name in moved:
        if roles.setdefault(name, "moved") != "moved":
            raise RunError(f"{name} cannot be both moved and copied")
    if "moved" not in roles.values():
        raise RunError("a split must move at least one instruction")
    inputs = {
        "split_loop": [Sheet("the loop", pa.table({"header": [header]}))],
        "split_part": [Sheet("the split", pa.table({"instruction": list(roles), "role": list(roles.values())}))],
    }
    split = analysis.with_rules([Source(_FISSION_RULES, "<fission>")], inputs)
    if missing := roles.keys() - set(split.table("split_member").column("instruction").to_pylist()):
        raise RunError(f"the loop at {header} has no instruction {', '.join(sorted(missing))}")
    for conflict in split.shipped("fission_conflict").to_pylist():
        raise RunError(
            "{file}: in part {part} of the loop at {header} in {function}, {reader} needs {value}, which only the "
            "other part computes; copy it, or keep the two together".format(**conflict)
        )
    rows = split.shipped("fission_pressure").filter(pc.field("header") == header)
    return _with_legality(rows, split, "fission_obstacle", header=header)


def _with_legality(rows: pa.Table, analysis: Analysis, relation: str, **loop: str) -> pa.Table:
    """Adds `legal` and `obstacles`. Both are null for a run that was stored without the facts about memory."""
    places = [(each["file"], each["function"]) for each in rows.to_pylist()]
    texts: list[str | None] = [None] * len(places)
    if all("operation_access" in each.batch.facts for each in analysis.evaluations(analysis.rules)):
        found = defaultdict(list)
        for each in analysis.shipped(relation).to_pylist():
            if loop.items() <= each.items():
                at = f" at {each['instruction']}" if each["instruction"] else ""
                found[each["file"], each["function"]].append(each["reason"] + at)
        texts = [", ".join(sorted(found[place])) for place in places]
    obstacles = pa.array(texts, pa.string())
    return rows.append_column("legal", pc.equal(obstacles, pa.scalar(""))).append_column("obstacles", obstacles)


def _require_loops(analysis: Analysis, *headers: str) -> None:
    known = set(map(str, analysis.shipped("loop").column("header").to_pylist()))
    for header in headers:
        if header not in known:
            raise unknown("loop header", header, known)
