"""The registers and instructions of AMDGPU, as LLVM 22 names them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from warplog.ir.details import Detail
from warplog.ir.mir.amdgpu_memory import ADDRESSING, SCOPES, SPACES, access_bytes, atomic_update
from warplog.ir.mir.machine import HIGH_HALF, LOW_HALF, WHOLE_PIECE, Behaviour, Machine, Physical, RegisterClass
from warplog.ir.operations import Effect, Trait

_FILES = {
    "vgpr": (1024, Physical("vector")),
    "agpr": (256, Physical("vector")),
    "sgpr": (106, Physical("scalar")),
    "ttmp": (16, Physical("scalar", 0, reserved=True, survives_calls=True)),
}
_TUPLE_PIECES = {*range(1, 13), 16, 32}
_HALVES = {"lo16": LOW_HALF, "hi16": HIGH_HALF}

_STATE = Physical("scalar", 0, reserved=True, survives_calls=True)
_STATE_PAIRS = [
    *("exec", "flat_scr", "xnack_mask", "tba", "tma", "src_flat_scratch_base"),
    *("src_shared_base", "src_shared_limit", "src_private_base", "src_private_limit"),
]
_STATE_WORDS = [
    *("mode", "sgpr_null", "sgpr_null_hi", "lds_direct", "asynccnt", "tensorcnt", "pc_reg"),
    *("src_scc", "src_vccz", "src_execz", "src_pops_exiting_wave_id", "sp_reg", "fp_reg", "private_rsrc_reg"),
]
_REGISTERS = {
    **{f"{file}{number}": each for file, (count, each) in _FILES.items() for number in range(count)},
    **{f"{pair}_{half}": _STATE for pair in _STATE_PAIRS for half in ("lo", "hi")},
    **dict.fromkeys(_STATE_WORDS, _STATE),
    "vcc_lo": Physical("scalar"),
    "vcc_hi": Physical("scalar"),
    "m0": Physical("scalar", 0, reserved=True),
    "scc": Physical("predicate", 0, bits=1),
}
_PAIRS = {
    **{pair: (f"{pair}_lo", f"{pair}_hi") for pair in (*_STATE_PAIRS, "vcc")},
    **dict.fromkeys(("sgpr_null64", "sgpr_null128", "sgpr_null256"), ("sgpr_null", "sgpr_null_hi")),
}


@lru_cache(maxsize=4096)
def _parts(name: str) -> list[tuple[str, int]] | None:
    if name in _REGISTERS:
        return [(name, WHOLE_PIECE)]
    if name in _PAIRS:
        return [(part, WHOLE_PIECE) for part in _PAIRS[name]]
    whole, _, half = name.rpartition("_")
    if half in _HALVES and whole in _REGISTERS:
        return [(whole, _HALVES[half])]
    names = name.split("_")
    file = name[:4]
    if file not in _FILES or len(names) not in _TUPLE_PIECES or not all(map(_REGISTERS.__contains__, names)):
        return None
    first = int(names[0][4:])
    consecutive = names == [f"{file}{first + piece}" for piece in range(len(names))]
    return [(part, WHOLE_PIECE) for part in names] if consecutive else None


# TableGen derives further classes, such as `av_64_with_sub0_in_vgpr_32`; they start with the name of a wider one.
_CLASS = re.compile(
    r"(?:(vgpr|agpr|av|vreg|areg|vs|vregorlds)|sgpr|sreg|ttmp|(?:gfx_)?ccr_sgpr|sregorlds|pseudo_sreg)"
    r"_(?:lo|hi)?([0-9]{1,4})(?:_\w+)?"
)
_OTHER_CLASSES = {
    "vreg_1": RegisterClass("predicate", 1),  # a divergent boolean, before it becomes a mask in scalar registers
    "scc_class": RegisterClass("predicate", 1),
    "m0_class": RegisterClass("scalar", 32),
}


@lru_cache(maxsize=256)
def _register_class(name: str) -> RegisterClass | None:
    match = _CLASS.fullmatch(name)
    if match and (int(match[2]) == 16 or int(match[2]) / 32 in _TUPLE_PIECES):
        return RegisterClass("vector" if match[1] else "scalar", int(match[2]))
    return _OTHER_CLASSES.get(name)


_SUBREGISTERS = {
    **{
        "_".join(f"sub{first + piece}" for piece in range(count)): (4**count - 1) << 2 * first
        for count in _TUPLE_PIECES
        for first in range(33 - count)
    },
    **{f"sub{piece}_{half}": mask << 2 * piece for piece in range(1, 32) for half, mask in _HALVES.items()},
    **_HALVES,
}


def _named(file: str, *numbers: Iterable[int]) -> frozenset[str]:
    return frozenset(f"{file}{number}" for each in numbers for number in each)


_SAVED_VGPRS = _named("vgpr", *(range(first, first + 8) for first in range(40, 256, 16)))
_SAVED_AGPRS = _named("agpr", range(32, 256))
_SAVED_SGPRS = _named("sgpr", range(30, 40), range(48, 56), range(64, 72), range(80, 88), range(96, 106))
_SAVED_GRAPHICS_SGPRS = _named("sgpr", range(4, 32), range(64, 106))
_VGPRS, _AGPRS = _named("vgpr", range(1024)), _named("agpr", range(256))
_PRESERVED = {
    "csr_amdgpu": _SAVED_VGPRS | _SAVED_SGPRS,
    "csr_amdgpu_gfx90ainsts": _SAVED_VGPRS | _SAVED_SGPRS | _SAVED_AGPRS,
    "csr_amdgpu_si_gfx": _SAVED_VGPRS | _SAVED_GRAPHICS_SGPRS,
    "csr_amdgpu_si_gfx_gfx90ainsts": _SAVED_VGPRS | _SAVED_GRAPHICS_SGPRS | _SAVED_AGPRS,
    "csr_amdgpu_si_gfx_sgprs": _SAVED_GRAPHICS_SGPRS,
    "csr_amdgpu_vgprs": _SAVED_VGPRS,
    "csr_amdgpu_agprs": _SAVED_AGPRS,
    "csr_amdgpu_sgprs": _SAVED_SGPRS,
    "csr_amdgpu_cs_chainpreserve": _named("vgpr", range(8, 256)),
    "csr_amdgpu_noregs": frozenset[str](),
    "amdgpu_allvgprs": _VGPRS,
    "amdgpu_allagprs": _AGPRS,
    "amdgpu_allvectorregs": _VGPRS | _AGPRS,
    "amdgpu_allallocatablesregs": _named("sgpr", range(106)) | {"vcc_lo", "vcc_hi"},
}

_CONTROL = frozenset({Effect.CONTROL})
_VARYING = frozenset({Trait.VARYING})
_CALL = frozenset({Effect.UNKNOWN, Effect.READS, Effect.WRITES})
_BARRIER = Behaviour(effects=frozenset({Effect.BARRIER, Effect.CONVERGENT, Effect.WRITES}))
_FENCE = frozenset({Effect.READS, Effect.WRITES, Effect.VOLATILE})
_TOUCHES_NOTHING = Detail(touches=())
_MEMORY = r"(?:GLOBAL|FLAT|SCRATCH|T?BUFFER|IMAGE|DS|S|S_BUFFER|S_SCRATCH)_"


def _barrier(*properties: str) -> Behaviour:
    return _BARRIER._replace(detail=Detail("barrier", barrier="group", barrier_properties=properties))


_BEHAVIOURS = [
    (r"S_BRANCH|S_SETPC_B64$", Behaviour("br", _CONTROL, falls_through=False)),
    (r"S_CBRANCH_EXEC|SI_(?:IF|ELSE|(?:WATERFALL_)?LOOP)$", Behaviour("br", _CONTROL, traits=_VARYING)),
    (r"S_CBRANCH", Behaviour("br", _CONTROL)),
    (r"S_ENDPGM|SI_RETURN|S_SETPC_B64_return|SI_WHOLE_WAVE_FUNC_RETURN", Behaviour("ret", _CONTROL, False)),
    (r"SI_TCRETURN|SI_CS_CHAIN_TC", Behaviour("call", _CALL | _CONTROL, falls_through=False)),
    (r"(?:G_)?SI_CALL|S_SWAPPC|S_CALL", Behaviour("call", _CALL)),
    (r"S_CMOVK?_", Behaviour(predicated=True)),
    (r"S_BARRIER$", _barrier()),
    (r"S_BARRIER_SIGNAL", _barrier("arrive")),
    (r"S_BARRIER_WAIT", _barrier("wait")),
    (r"S_BARRIER", _BARRIER),
    (r"ATOMIC_FENCE", Behaviour("fence", _FENCE, detail=_TOUCHES_NOTHING)),
    (
        r"V_(?:READ|WRITE)\w*LANE|V_PERMLANE|V_SET_INACTIVE|DS_(?:B?PERMUTE|SWIZZLE)|WAVE_|V_\w+_dpp",
        Behaviour(effects=frozenset({Effect.CONVERGENT})),
    ),
    # A scalar register is spilled to a lane of a vector register.
    (r"SI_SPILL_S\w+_RESTORE", Behaviour("load", frozenset({Effect.READS}), detail=_TOUCHES_NOTHING)),
    (r"SI_SPILL_S\w+_SAVE", Behaviour("store", frozenset({Effect.WRITES}), detail=_TOUCHES_NOTHING)),
    (_MEMORY + "ATOMIC", Behaviour("atomic", frozenset({Effect.READS, Effect.WRITES, Effect.VOLATILE}))),
    (_MEMORY + r"(?:LOAD|READ|SAMPLE|GATHER)|SI_SPILL_\w+_RESTORE", Behaviour("load", frozenset({Effect.READS}))),
    (_MEMORY + r"(?:STORE|WRITE)|SI_SPILL_\w+_SAVE", Behaviour("store", frozenset({Effect.WRITES}))),
    (r"[SV]_MOV_B(?:16|32|64)|AV_MOV", Behaviour("copy")),
    (r"S_(?:[GS]ETREG|MEM(?:REAL)?TIME|SENDMSG|GETPC|GET_)", Behaviour(effects=frozenset({Effect.UNKNOWN}))),
    (r"[SV]_", Behaviour()),
]


AMDGPU = Machine(
    architecture="amdgcn",
    registers=_REGISTERS,
    parts=_parts,
    register_class=_register_class,
    register_banks={"_": "vector", "vgpr": "vector", "agpr": "vector", "sgpr": "scalar", "vcc": "predicate"},
    pointer_bits=lambda space: {2: 32, 3: 32, 5: 32, 6: 32, 7: 160, 8: 128, 9: 192}.get(space, 64),
    subregister=_SUBREGISTERS.get,
    preserved=_PRESERVED,
    reserving_keys=(
        *("scratchRSrcReg", "frameOffsetReg", "stackPtrOffsetReg", "wwmReservedRegs"),
        *("vgprForAGPRCopy", "sgprForEXECCopy", "longBranchReservedReg"),
    ),
    behaviours=_BEHAVIOURS,
    addressing=ADDRESSING,
    spaces=SPACES,
    scopes=SCOPES,
    access_bytes=access_bytes,
    atomic_update=atomic_update,
)
