"""The special registers, such as `%tid` and `%clock`."""

import re
from functools import lru_cache

from warplog.ir.details import Builtin, Detail
from warplog.ir.operations import Trait
from warplog.ir.ptx.meanings import ORDERED, Meaning
from warplog.ir.ptx.syntax import Special

SPECIAL = re.compile(
    r"""%(n?(tid|warpid|ctaid|smid|clusterid)|laneid|gridid|is_explicit_cluster|cluster_n?cta(id|rank)
    |lanemask_(eq|[lg][et])|clock(_hi|64)?|pm[0-7](_64)?|envreg\d\d?|globaltimer(_lo|_hi)?|current_graph_exec
    |reserved_smem_offset_(begin|end|cap|[01])|(total|aggr|dynamic)_smem_size)""",
    re.VERBOSE,
)
_WIDE = ("64", "globaltimer", "gridid", "current_graph_exec")
_BUILTINS = {
    "%tid": "thread_id",
    "%ntid": "group_size",
    "%ctaid": "group_id",
    "%nctaid": "group_count",
    "%laneid": "lane_id",
    "%clusterid": "cluster_id",
    "%nclusterid": "cluster_count",
    "%cluster_ctaid": "group_in_cluster",
    "%cluster_nctaid": "cluster_size",
}
_MOST_THREADS, _MOST_GROUPS = (1024, 1024, 64), (2**31 - 1, 65535, 65535)
_COUNTS = {"%tid": _MOST_THREADS, "%ntid": _MOST_THREADS, "%ctaid": _MOST_GROUPS, "%nctaid": _MOST_GROUPS}


def special_bits(special: Special) -> int:
    return 1 if special.name == "%is_explicit_cluster" else 64 if special.name.endswith(_WIDE) else 32


@lru_cache(maxsize=256)
def special_meaning(special: Special) -> Meaning:
    name, dimension = special.name, "xyzw".find(special.component)
    if name.startswith(("%clock", "%globaltimer", "%pm")):
        return Meaning(1, ORDERED, frozenset({Trait.VARYING}), Detail("clock", touches=()))
    traits = frozenset({Trait.VARYING} if name.startswith(("%tid", "%lane")) else ())
    if name not in _BUILTINS or dimension == 3:
        return Meaning(traits=traits, detail=Detail("builtin"))
    bounds = (0, 31) if name == "%laneid" else None
    if name in _COUNTS:
        most = _COUNTS[name][dimension]
        bounds = (1, most) if name.startswith("%n") else (0, most - 1)
    detail = Detail("builtin", bounds=bounds, builtins=(Builtin(_BUILTINS[name], dimension),))
    return Meaning(traits=traits, detail=detail)
