"""What each instruction does to memory and to other threads, for a file of PTX and for inline assembly alike.

Positions here count operands as they are written: the destination is one, and so is a vector or an address.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from warplog.ir.details import NO_DETAIL, UNKNOWN_SIZE, Atomic, Detail, Fence, Step, Touch
from warplog.ir.operations import Effect, Trait
from warplog.ir.ptx.mnemonics import Mnemonic, parts_of
from warplog.ir.ptx.syntax import Address, Broken, Operand, Vector
from warplog.ir.ptx.types import BITS, SPACES
from warplog.ir.types import Space

Shape = tuple[int | str, ...]
"""For each operand: its integer, or whether it is an `address`, a `vector` or another `value`."""

ANYTHING = frozenset({Effect.READS, Effect.WRITES, Effect.UNKNOWN, Effect.CONVERGENT})
_READS, _WRITES = frozenset({Effect.READS, Effect.TRAPS}), frozenset({Effect.WRITES, Effect.TRAPS})
ORDERED = frozenset({Effect.READS, Effect.WRITES, Effect.VOLATILE})
_TOGETHER = frozenset({Effect.CONVERGENT})
_BARRIER = frozenset({Effect.BARRIER, Effect.CONVERGENT, Effect.READS, Effect.WRITES})
_STATEFUL = frozenset({Effect.WRITES})
_VARYING, _UNIFORM = frozenset({Trait.VARYING}), frozenset({Trait.UNIFORM})


class Meaning(NamedTuple):
    results: int = 1
    """How many of the first operands it writes."""
    effects: frozenset[Effect] = frozenset()
    traits: frozenset[Trait] = frozenset()
    detail: Detail = NO_DETAIL
    form: str = "other"
    accumulates: bool = False
    """It also reads what it writes."""


def meaning_of(mnemonic: str, operands: Sequence[Operand]) -> Meaning:
    """Of anything but a branch, a call or a return."""
    return _meaning(mnemonic, tuple(map(_shape, operands)))


def placed(detail: Detail, places: Mapping[int, tuple[int, int | None]]) -> Detail:
    """With the positions of an instruction's own operands. `places` has each one's position and offset."""

    def position(index: int | None) -> int | None:
        return places[index][0] if index is not None and index in places else None

    def moved(touch: Touch) -> Touch:
        address, offset = places[touch.address]
        distance = None if touch.offset is None else offset
        return touch._replace(
            address=address, offset=distance, stored=position(touch.stored), length=position(touch.length)
        )

    if detail.step:
        detail = detail._replace(step=detail.step._replace(base=places[detail.step.base][0]))
    return detail._replace(touches=tuple(map(moved, detail.touches))) if detail.touches else detail


def _shape(operand: Operand) -> int | str:
    if isinstance(operand, int):
        return operand
    return "address" if isinstance(operand, Address) else "vector" if isinstance(operand, Vector) else "value"


@lru_cache(maxsize=4096)
def _meaning(text: str, shape: Shape) -> Meaning:
    mnemonic = parts_of(text)
    describe = next((each for pattern, each in _TABLE if pattern.match(text)), None)
    try:
        meaning = describe(mnemonic, shape) if describe else None
        for touch in meaning.detail.touches or () if meaning else ():
            if shape[touch.address] != "address" and touch.offset is not None:
                raise Broken(f"operand {touch.address + 1} of {text} must be an address in brackets")
            if max(touch.stored or 0, touch.length or 0) >= len(shape):
                raise IndexError
        if meaning and meaning.results + bool(meaning.detail.step) > len(shape):
            raise IndexError
    except IndexError:
        raise Broken(f"{text} lacks an operand or a type") from None
    if meaning and mnemonic.has("aligned"):
        return meaning._replace(effects=meaning.effects | _TOGETHER)
    # A destination comes first, and is never in brackets.
    writes = bool(shape) and shape[0] in ("value", "vector")
    return meaning or Meaning(int(writes), ANYTHING, frozenset({Trait.VARYING, Trait.UNLISTED}))


# ---- Memory ----

_SCOPES = {"cta": "group", "cluster": "cluster", "gpu": "device", "gl": "device", "sys": "system"}
_UPDATES = {"cas": "compare_exchange", "exch": "exchange", "inc": "increment", "dec": "decrement"} | {
    name: name for name in ("add", "min", "max", "and", "or", "xor")
}


def _scope(mnemonic: Mnemonic, otherwise: str) -> str:
    return next((_SCOPES[word] for word in mnemonic.words if word in _SCOPES), otherwise)


def _ordering(mnemonic: Mnemonic, otherwise: str = "relaxed") -> str:
    return next((word for word in mnemonic.words if word in ("relaxed", "acquire", "release", "acq_rel")), otherwise)


def _fences(scope: str) -> tuple[Fence, ...]:
    return Fence(scope, Space.SHARED), Fence(scope, Space.GLOBAL)


def _whole(mnemonic: Mnemonic, address: int, kind: str, stored: int | None = None) -> Touch:
    """Of as many bytes as its type has. Which memory holds a parameter depends on the function."""
    size = mnemonic.lanes * -(-BITS[mnemonic.types[-1]] // 8)
    return Touch(address, kind, size, size, space=SPACES.get(mnemonic.space), stored=stored)


def _transfer(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    if not mnemonic.is_familiar:
        return None
    is_load = mnemonic.head != "st"
    form, touch = ("load", _whole(mnemonic, 1, "read")) if is_load else ("store", _whole(mnemonic, 0, "write", 1))
    detail, effects = Detail(touches=(touch,)), _READS if is_load else _WRITES
    if mnemonic.has("volatile", "mmio"):
        detail, effects = detail._replace(access_properties=("volatile",)), ORDERED
    if ordering := _ordering(mnemonic, ""):
        detail, effects = detail._replace(atomic=Atomic(form, ordering, _scope(mnemonic, "device"))), ORDERED
    never_changes = effects == _READS and (mnemonic.has("nc") or mnemonic.space == "const")
    return Meaning(int(is_load), effects, frozenset({Trait.INVARIANT} if never_changes else ()), detail, form)


def _update(mnemonic: Mnemonic) -> Atomic:
    name = next((_UPDATES[word] for word in mnemonic.words if word in _UPDATES), "other")
    kind = mnemonic.types[-1] if mnemonic.types else "u32"
    if name in ("add", "min", "max"):
        name = f"f{name}" if "f" in kind else name if name == "add" else f"{kind[0].replace('b', 'u')}{name}"
    return Atomic(name, _ordering(mnemonic), _scope(mnemonic, "device"))


def _atomic(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    is_later = mnemonic.has("async")
    if not mnemonic.is_familiar and not is_later:
        return None
    place, atomic = int(mnemonic.head == "atom"), _update(mnemonic)
    stored = {"exchange": place + 1, "compare_exchange": place + 2}.get(atomic.operation)
    touches = _whole(mnemonic, place, "read"), _whole(mnemonic, place, "write", stored)
    detail = Detail(touches=touches, access_properties=("asynchronous",) * is_later, atomic=atomic)
    return Meaning(place, ORDERED | {Effect.TRAPS}, _VARYING, detail, "atomic")


def _accessing(
    opcode: str | None, *touches: Touch, properties: str = "", atomic: Atomic | None = None, results: int = 0
) -> Meaning:
    """A copy that signals an mbarrier does not count as an access to it."""
    effects = frozenset[Effect]().union(*(_READS if touch.kind == "read" else _WRITES for touch in touches))
    detail = Detail(opcode, touches=touches, access_properties=tuple(properties.split()), atomic=atomic)
    if "matrix" in properties:
        return Meaning(results, effects | _TOGETHER, _VARYING, detail)
    return Meaning(results, effects, frozenset(), detail)


def _copy(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    size = shape[2] if isinstance(shape[2], int) else UNKNOWN_SIZE
    is_partial = len(shape) - mnemonic.has("L2::cache_hint") > 3 and shape[3] != size
    return _accessing(
        "async_copy",
        Touch(0, "write", size, max(size, 1), space=Space.SHARED),
        Touch(1, "read", size, max(size, 1), space=Space.GLOBAL),
        properties="asynchronous" + " masked" * is_partial,
    )


def _bulk_copy(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    """The map of a tensor stands for the tensor, as a handle does for an image."""
    touches = []
    for position, kind in enumerate(("write", "read")):
        space = SPACES.get(mnemonic.spaces[position])
        if not mnemonic.has("tensor"):
            touches.append(Touch(position, kind, align=16, space=space, length=2))
        else:
            touches.append(Touch(position, kind, offset=0 if space is Space.SHARED else None, space=space))
    properties = "asynchronous" + " masked" * mnemonic.has("cp_mask")
    if not mnemonic.has("reduce"):
        return _accessing("async_copy", *touches, properties=properties)
    touches.append(touches[0]._replace(kind="read"))
    return _accessing("async_copy", *touches, properties=properties, atomic=_update(mnemonic))


def _store_later(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    return _accessing("async_copy", _whole(mnemonic, 0, "write", 1), properties="asynchronous")


def _fill(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    return _accessing(None, Touch(0, "write", align=8, space=SPACES.get(mnemonic.space), length=1))


def _multimem(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    """One address names memory on several devices."""
    is_load = mnemonic.has("ld_reduce")
    kinds = ("read",) if is_load else ("write",) if mnemonic.has("st") else ("read", "write")
    touches = (Touch(int(is_load), kind, space=SPACES.get(mnemonic.space)) for kind in kinds)
    return _accessing(None, *touches, atomic=_update(mnemonic) if mnemonic.has("red") else None, results=is_load)


def _tensor_map(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    written = Touch(0, "write", 128, space=SPACES.get(mnemonic.space))
    if mnemonic.has("replace"):
        return _accessing(None, written, properties="masked")
    return _accessing(None, written, Touch(1, "read", 128, space=Space.SHARED), properties="matrix")


def _discard(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    return _accessing(None, Touch(0, "write", space=SPACES.get(mnemonic.space), length=1))


def _cancel(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    return _accessing(None, Touch(0, "write", 16, 16, space=SPACES.get(mnemonic.space)), properties="asynchronous")


def _image(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    opcode = {"suld": "image_read", "sust": "image_write", "sured": "image_atomic"}.get(mnemonic.head, "sample")
    kinds = {"sust": ("write",), "sured": ("read", "write")}.get(mnemonic.head, ("read",))
    is_load = "write" not in kinds
    touches = (Touch(int(is_load), kind, offset=None, space=Space.GLOBAL) for kind in kinds)
    atomic = _update(mnemonic) if len(kinds) == 2 else None
    return _accessing(opcode, *touches, properties="image", atomic=atomic, results=int(is_load))


# ---- Matrices ----


def _matrix_transfer(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    is_load = mnemonic.head == "ldmatrix" or mnemonic.has("load")
    touch = Touch(int(is_load), "read" if is_load else "write", offset=None, space=SPACES.get(mnemonic.space))
    properties = "matrix"
    if mnemonic.head != "wmma":  # A lane names a row, and with under four matrices only some lanes do.
        touch = touch._replace(bytes=16, align=16, offset=0)
        properties += "" if mnemonic.has("x4") else " masked"
    return _accessing("matrix_load" if is_load else "matrix_store", touch, properties=properties, results=int(is_load))


def _flops(mnemonic: Mnemonic, lanes: int) -> int | None:
    size = re.search(r"\.m(\d{1,3})n(\d{1,3})k(\d{1,3})", mnemonic.text)
    if not size or "s32" in mnemonic.types:
        return None
    # Each group of eight lanes does one such product.
    products = 4 if mnemonic.head == "mma" and size[0] == ".m8n8k4" and "f16" in mnemonic.types else 1
    return 2 * products * int(size[1]) * int(size[2]) * int(size[3]) // lanes


def _multiply(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    return Meaning(1, _TOGETHER, _VARYING, Detail("matrix_multiply", _flops(mnemonic, 32)))


def _described(shape: Shape, positions: Sequence[int]) -> tuple[Touch, ...]:
    """A descriptor is an integer with an address of shared memory among its bits."""
    chosen = (position for position in positions if shape[position] not in ("vector", "address"))
    return tuple(Touch(position, "read", offset=None, space=Space.SHARED) for position in chosen)


def _multiply_in_group(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    meaning = _accessing("matrix_multiply", *_described(shape, (1, 2)), properties="matrix asynchronous", results=1)
    keeps_sum = shape[5 if mnemonic.has("sp") else 3] != 0
    return meaning._replace(detail=meaning.detail._replace(flops=_flops(mnemonic, 128)), accumulates=keeps_sum)


def _tensor_core(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    """Tensor memory is no part of the program's memory: no pointer leads there."""
    match mnemonic.words[0].partition("::")[0]:
        case "mma" | "cp" as verb:
            touches = _described(shape, (1, 2) if verb == "mma" else (1,))
            opcode = "matrix_multiply" if verb == "mma" else "async_copy"
            return _accessing(opcode, *touches, properties="asynchronous")._replace(effects=ORDERED)
        case "alloc":
            return _accessing(None, Touch(0, "write", 4, 4, space=SPACES.get(mnemonic.space)), properties="matrix")
        case "commit":
            return _signal(mnemonic, 0, 0)
        case "ld":
            return Meaning(1 + mnemonic.has("red"), ORDERED | _TOGETHER, _VARYING, Detail("matrix_load", touches=()))
        case "st":
            return Meaning(0, ORDERED | _TOGETHER, detail=Detail("matrix_store", touches=()))
        case "wait" | "fence":
            return Meaning(0, _STATEFUL, detail=Detail("wait", touches=()))
        case "dealloc" | "relinquish_alloc_permit" | "shift":
            return Meaning(0, _STATEFUL, detail=Detail(touches=()))
    return None


# ---- Threads ----

_ALL_LANES = (-1, 2**32 - 1)


def _barrier(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    if not mnemonic.has("sync", "arrive", "wait", "red"):
        return None
    scope = "wave" if mnemonic.has("warp") else "cluster" if mnemonic.has("cluster") else "group"
    results, properties = int(mnemonic.has("red")), [word for word in ("arrive", "wait") if mnemonic.has(word)]
    if scope == "group":
        properties += ["named"] * (shape[results] != 0) + ["counted"] * (len(shape) > 1 + 2 * results)
    elif scope == "wave":
        properties += ["counted"] * (shape[0] not in _ALL_LANES)
    fences = () if mnemonic.has("relaxed") or (scope == "group" and mnemonic.has("arrive")) else _fences(scope)
    detail = Detail("barrier", touches=(), barrier=scope, barrier_properties=tuple(properties), fences=fences)
    return Meaning(results, _BARRIER, _UNIFORM, detail)


def _signal(mnemonic: Mnemonic, results: int, place: int, half: str = "arrive") -> Meaning:
    """Either half of a barrier that lies in shared memory."""
    scope, is_wait = _scope(mnemonic, "group"), half == "wait"
    kinds = ("read",) if is_wait else ("read", "write")
    detail = Detail(
        "barrier",
        touches=tuple(Touch(place, kind, 8, 8, space=SPACES.get(mnemonic.space)) for kind in kinds),
        barrier=scope,
        barrier_properties=(half, "named", "counted"),
        fences=() if mnemonic.has("relaxed") else _fences(scope),
        atomic=Atomic("load" if is_wait else "other", _ordering(mnemonic, "acquire" if is_wait else "release"), scope),
    )
    return Meaning(results, _BARRIER | ORDERED, _VARYING, detail)


def _memory_barrier(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    touch = Touch(0, "write", 8, 8, space=SPACES.get(mnemonic.space))
    if mnemonic.head == "cp":
        return _signal(mnemonic, 0, 0)
    match mnemonic.words[0]:
        case "init" | "inval":
            return _accessing(None, touch)
        case "expect_tx" | "complete_tx":
            atomic = Atomic("other", "relaxed", _scope(mnemonic, "group"))
            return _accessing(None, touch, touch._replace(kind="read"), atomic=atomic)
        case "arrive" | "arrive_drop":
            return _signal(mnemonic, 1, 1)
        case "test_wait" | "try_wait":
            return _signal(mnemonic, 1, 1, "wait")
        case "pending_count":
            return Meaning()
    return None


def _fence(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    """One that is restricted, or is between two ways to reach memory, orders no plain accesses."""
    is_partial = mnemonic.has("proxy", "mbarrier_init") or "sync_restrict" in mnemonic.text
    fences = () if is_partial else _fences(_scope(mnemonic, "device"))
    return Meaning(0, ORDERED, detail=Detail(touches=(), fences=fences), form="fence")


def _across_lanes(mnemonic: Mnemonic, shape: Shape) -> Meaning:
    opcode = {"vote": "lane_vote", "redux": "lane_reduce", "elect": "lane_elect"}
    is_ballot = mnemonic.has("ballot") or mnemonic.head in ("match", "activemask")
    detail = Detail("ballot" if is_ballot else opcode.get(mnemonic.head, "lane_shuffle"))
    # The lanes of a wave may name different masks, and then get different answers.
    is_whole = mnemonic.head in ("vote", "redux") and (isinstance(shape[-1], int) or not mnemonic.has("sync"))
    return Meaning(1, _TOGETHER, _UNIFORM if is_whole or mnemonic.head == "activemask" else _VARYING, detail)


# ---- The table ----

Describer = Callable[[Mnemonic, Shape], Meaning | None]


def _always(meaning: Meaning) -> Describer:
    return lambda mnemonic, shape: meaning


def _aside(opcode: str | None, results: int = 0) -> Describer:
    """It must stay where it is, and touches none of the program's memory."""
    return _always(Meaning(results, _STATEFUL, _VARYING if results else frozenset(), Detail(opcode, touches=())))


def _arithmetic(mnemonic: Mnemonic, shape: Shape) -> Meaning | None:
    """`arithmetic.py` spells out most of these."""
    opcode = {"prmt": "permute_bytes", "dp2a": "integer_dot", "dp4a": "integer_dot", "cvt": "convert"}
    is_integer = all(each[0] in "bsu" and "f" not in each for each in mnemonic.types)
    detail = Detail(opcode.get(mnemonic.head, "integer_math" if is_integer else None))
    return Meaning(detail=detail) if mnemonic.is_familiar else None


_ROWS: dict[str, Describer] = {
    r"st\.async": _store_later,
    r"st\.bulk": _fill,
    "ld|ldu|st": _transfer,
    "atom|red": _atomic,
    r"cp\.async\.(bulk\.)?(commit_group|wait_group|wait_all)|wgmma\.(fence|commit_group|wait_group)": _aside("wait"),
    r"cp\.async\.bulk\.prefetch|prefetchu?|applypriority": _aside("prefetch"),
    r"mbarrier|cp\.async\.mbarrier": _memory_barrier,
    r"(multimem\.)?cp(\.reduce)?\.async\.bulk": _bulk_copy,
    r"cp\.async\.c[ag]": _copy,
    r"multimem\.(ld_reduce|st|red)": _multimem,
    r"tensormap\.(replace|cp_fenceproxy)": _tensor_map,
    "discard": _discard,
    r"clusterlaunchcontrol\.try_cancel": _cancel,
    "tex|tld4|suld|sust|sured": _image,
    r"ldmatrix|stmatrix|wmma\.(load|store)": _matrix_transfer,
    r"mma|wmma\.mma": _multiply,
    r"wgmma\.mma_async": _multiply_in_group,
    "tcgen05": _tensor_core,
    "bar|barrier": _barrier,
    "fence|membar": _fence,
    "shfl|vote|match|redux|elect|activemask|movmatrix": _across_lanes,
    "griddepcontrol": _aside("wait"),
    "nanosleep|pmevent|brkpt|setmaxnreg|stackrestore": _aside("hint"),
    "stacksave": _aside("hint", 1),
    "trap": _aside("trap"),
    "txq|suq|istypep": _always(Meaning(detail=Detail("image_query"))),
    "isspacep|getctarank": _always(Meaning(detail=Detail("address_test"))),
    "mapa": _always(Meaning(detail=Detail(step=Step(1, None)))),
    r"createpolicy|clusterlaunchcontrol\.query_cancel": _always(Meaning()),
    "v(add|sub|absdiff|min|max|set)[24]?|vavrg[24]|vsh[lr]|vmad": _always(Meaning(detail=Detail("integer_math"))),
    """addc?|subc?|mul|madc?|mul24|mad24|sad|div|rem|abs|neg|min|max|popc|clz|bfind|fns|brev|bfe|bfi|szext|bmsk|dp[24]a
    |testp|copysign|fma|rcp|r?sqrt|sin|cos|lg2|ex2|tanh|setp?|selp|slct|and|x?or|c?not|lop3|shf|shl|shr|mov|prmt
    |cvta?""": _arithmetic,
}
_TABLE = [(re.compile(rf"(?:{start})(?:\.|$)", re.VERBOSE), describe) for start, describe in _ROWS.items()]
