"""Where AMDGPU's memory instructions have their addresses, and what their names say of the access."""

import re

from warplog.ir.mir.machine import Addressing
from warplog.ir.types import Space

SPACES = {1: Space.GLOBAL, 2: Space.SHARED, 3: Space.SHARED, 4: Space.CONSTANT, 5: Space.PRIVATE, 6: Space.CONSTANT}
SCOPES = {
    "": "system",
    "agent": "device",
    "cluster": "cluster",
    "workgroup": "group",
    "wavefront": "wave",
    "singlethread": "thread",
}


def _flat(family: str, space: Space) -> list[tuple[str, Addressing]]:
    return [
        (rf"{family}_LOAD.*_SADDR", Addressing(space, 0)),
        (rf"{family}_LOAD", Addressing(space, 0, offsets=(1,))),
        (rf"{family}_.*_SADDR", Addressing(space, 2, 1)),
        (rf"{family}_", Addressing(space, 0, 1, (2,))),
    ]


ADDRESSING: list[tuple[str, Addressing | None]] = [
    # These reach shared memory by way of M0, or two kinds of memory at once.
    (r".*_(?:LDS|ADDTID|GWS|APPEND|CONSUME|ORDERED|GS_REG|BVH|BLOCK|SRC2)", None),
    *_flat("GLOBAL", Space.GLOBAL),
    *_flat("FLAT", Space.GENERIC),
    (r"SCRATCH_LOAD.*_SVS", Addressing(Space.PRIVATE, 1)),
    (r"SCRATCH_LOAD.*_ST(?:_|$)", Addressing(Space.PRIVATE, 0, offsets=())),
    (r"SCRATCH_LOAD", Addressing(Space.PRIVATE, 0, offsets=(1,))),
    (r"SCRATCH_STORE.*_SVS", Addressing(Space.PRIVATE, 2, 0)),
    (r"SCRATCH_STORE.*_ST(?:_|$)", Addressing(Space.PRIVATE, 1, 0, ())),
    (r"SCRATCH_STORE", Addressing(Space.PRIVATE, 1, 0, (2,))),
    (r"T?BUFFER_LOAD", Addressing(Space.GLOBAL, None, properties=("checked",))),
    (r"T?BUFFER_", Addressing(Space.GLOBAL, None, 0, properties=("checked",))),
    (r"IMAGE_STORE", Addressing(Space.GLOBAL, None, 0, properties=("image",))),
    (r"IMAGE_", Addressing(Space.GLOBAL, None, properties=("image",))),
    (r"DS_(?:READ|WRITE|WRXCHG)2", Addressing(Space.SHARED, 0, properties=("masked",))),
    (r"DS_READ", Addressing(Space.SHARED, 0, offsets=(1,))),
    (r"DS_(?:CMPST|MSKOR|WRAP)", Addressing(Space.SHARED, 0, offsets=(3,))),
    (r"DS_", Addressing(Space.SHARED, 0, 1, (2,))),
    # Their offsets count bytes or words, as the processor has it.
    (r"S_(?:BUFFER_)?LOAD", Addressing(Space.CONSTANT, 0)),
    (r"SI_SPILL_[^S]\w*_RESTORE", Addressing(Space.PRIVATE, 0, offsets=(2,))),
    (r"SI_SPILL_[^S]\w*_SAVE", Addressing(Space.PRIVATE, 1, 0, (3,))),
    (r"G_(?:[SZ]EXT)?LOAD$|G_ATOMIC", Addressing(Space.GENERIC, 0, offsets=())),
    (r"G_STORE$", Addressing(Space.GENERIC, 1, 0, ())),
]

_WIDTH = re.compile(r"_(?:DWORD(?:X([0-9]+))?|[US]?(BYTE|SHORT)|[BUI]([0-9]+))(?:_|$)")
_UPDATES = {
    **{"CMPSWAP|CMPST|CMPXCHG": "compare_exchange", "SWAP|XCHG": "exchange", "RSUB|COND_SUB|CSUB|CLAMP|MSKOR": "other"},
    **{"FADD|ADD.*_B?F[0-9]": "fadd", "FSUB": "fsub", "FMIN|MIN.*_F[0-9]": "fmin", "FMAX|MAX.*_F[0-9]": "fmax"},
    **{"UMIN|MIN.*_U[0-9]": "umin", "UMAX|MAX.*_U[0-9]": "umax", "MIN": "smin", "MAX": "smax", "USUB": "other"},
    **{"INC": "increment", "DEC": "decrement", "NAND": "nand", "XOR": "xor", "_OR": "or", "AND": "and"},
    **{"_ADD": "add", "_SUB": "sub"},
}


def access_bytes(mnemonic: str) -> int | None:
    width = _WIDTH.search(mnemonic)
    if not width or "ATOMIC" in mnemonic:
        return None
    each = {"BYTE": 1, "SHORT": 2}[width[2]] if width[2] else int(width[3]) // 8 if width[3] else 4 * int(width[1] or 1)
    return each * 2 if re.match(r"DS_[A-Z]+2", mnemonic) else each


def atomic_update(mnemonic: str) -> str:
    return next((update for pattern, update in _UPDATES.items() if re.search(pattern, mnemonic)), "other")
