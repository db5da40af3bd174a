"""What LLVM IR means on each GPU target: its address spaces, and how its intrinsics behave across lanes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from warplog.ir.model import Target
from warplog.ir.operations import Trait
from warplog.ir.types import Space


@dataclass(frozen=True)
class Architecture:
    """Each tuple holds patterns for what follows `prefix` in an intrinsic's name, up to a dot or the end."""

    spaces: Mapping[int, Space] = field(default_factory=dict)
    prefix: str | None = None
    uniform: tuple[str, ...] = ()
    varying: tuple[str, ...] = ()
    lanewise: tuple[str, ...] = ()
    """Equal operands give equal results in every lane."""
    barriers: tuple[str, ...] = ()


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.replace(".", r"\.").replace("*", ".*").replace("?", "[^.]*") for word in text.split())


AMDGCN = Architecture(
    spaces={1: Space.GLOBAL, 2: Space.SHARED, 3: Space.SHARED, 4: Space.CONSTANT, 5: Space.PRIVATE, 6: Space.CONSTANT}
    | dict.fromkeys((7, 8, 9), Space.GLOBAL),
    prefix="llvm.amdgcn.",
    uniform=_words("""readfirstlane readlane ballot icmp fcmp if.break wave.reduce wave.id s.get? s.mem?time
        s.sendmsg.rtn"""),
    varying=_words("""workitem.id mbcnt interp lds ds permlane? mov.dpp? update.dpp writelane mfma smfmac wmma swmmac
        *atomic ps.live live.mask wqm inverse.ballot set.inactive init.whole.wave global.load.tr? if else loop"""),
    lanewise=_words("""workgroup.id cluster dispatch implicitarg implicit.buffer kernarg queue groupstaticsize
        wavefrontsize is.shared is.private image raw struct s.buffer.load make.buffer rcp rsq sqrt sin cos log exp2 tanh
        fract frexp ldexp class fmed3 fma fmad fmul fdiv div trig.preop cube? cvt mul mulhi ?bfe sffbh perm
        alignbyte lerp sad msad qsad mqsad ?dot? bitop3 softwqm strict wwm"""),
    barriers=_words("s.barrier wave.barrier"),
)

NVPTX = Architecture(
    spaces={
        1: Space.GLOBAL,
        3: Space.SHARED,
        4: Space.CONSTANT,
        5: Space.PRIVATE,
        7: Space.SHARED,
        101: Space.CONSTANT,
    },
    prefix="llvm.nvvm.",
    uniform=_words("barrier0 barrier.cta.red activemask"),
    varying=_words("""read.ptx.sreg.tid read.ptx.sreg.lane? read.ptx.sreg.clock? read.ptx.sreg.globaltimer atomic shfl
        vote match redux elect wmma mma ldmatrix mbarrier"""),
    lanewise=_words("""read.ptx.sreg.?ctaid read.ptx.sreg.ntid read.ptx.sreg.warpsize read.ptx.sreg.?warpid
        read.ptx.sreg.?smid read.ptx.sreg.gridid read.ptx.sreg.?cluster? ldg ldu tex tld4 txq suld suq add mul? div
        fma? fmin fabs rcp rsqrt sqrt sin cos ex2 lg2 floor ceil round trunc saturate sad prmt idp? ?2? isspacep
        reflect"""),
    barriers=_words("barrier? bar"),
)

_SPIR = Architecture(spaces={0: Space.PRIVATE, 1: Space.GLOBAL, 2: Space.CONSTANT, 3: Space.SHARED})
ARCHITECTURES = {"amdgcn": AMDGCN, "nvptx64": NVPTX, "nvptx": NVPTX}
ARCHITECTURES |= dict.fromkeys(("spir", "spir64", "spirv32", "spirv64"), _SPIR)

# Of LLVM's own intrinsics, those that compute from their operands alone.
_GENERIC_LANEWISE = _words("""abs [su]min [su]max [su]cmp sqrt pow? sin? cos? tan? a?sin acos atan? exp? log? ldexp
    frexp modf fma fmuladd fabs min? max? copysign floor ceil trunc l?rint nearbyint l?round? round? rint canonicalize
    is.fpclass bitreverse bswap ctpop ctlz cttz fsh[lr] [su]add [su]sub [su]mul [su]shl [su]div fpto? vector ptrmask
    expect objectsize is.constant ssa.copy launder strip arithmetic.fence experimental.constrained convert invariant""")
_OPENCL_BARRIER = re.compile(r"(_Z\d+)?(work_group_|sub_group_)?barrier(j|$)")

KERNEL_CONVENTIONS = frozenset({"amdgpu_kernel", "ptx_kernel", "spir_kernel"})
SHADER_CONVENTIONS = frozenset(f"amdgpu_{stage}" for stage in ("vs", "ls", "hs", "es", "gs", "ps", "cs"))


def _matches(patterns: tuple[str, ...], name: str) -> bool:
    return bool(patterns and re.match(rf"(?:{'|'.join(patterns)})(?:\.|$)", name))


def lane_traits(architecture: Architecture, intrinsic: str) -> set[Trait]:
    """For an intrinsic that has a result."""
    if architecture.prefix and intrinsic.startswith(architecture.prefix):
        name = intrinsic.removeprefix(architecture.prefix)
        if _matches(architecture.uniform, name):
            return {Trait.UNIFORM}
        if _matches(architecture.varying, name):
            return {Trait.VARYING}
        if _matches(architecture.lanewise, name):
            return set()
    elif _matches(_GENERIC_LANEWISE, intrinsic.removeprefix("llvm.")):
        return set()
    return {Trait.VARYING, Trait.UNLISTED}


def is_barrier(architecture: Architecture, callee: str) -> bool:
    if architecture.prefix and callee.startswith(architecture.prefix):
        return _matches(architecture.barriers, callee.removeprefix(architecture.prefix))
    return bool(_OPENCL_BARRIER.match(callee))


def target_of(architecture: str, attributes: str) -> Target:
    named = re.search(r'"target-cpu"="([^"]*)"', attributes)
    processor = named[1] if named else ""
    if architecture == "amdgcn":
        chosen = re.search(r"\+wavefrontsize(32|64)", attributes)
        default = 32 if re.match(r"gfx1\d(\d\d|-)", processor) else 64
        return Target(architecture, processor, int(chosen[1]) if chosen else default)
    return Target(architecture, processor, 32 if ARCHITECTURES.get(architecture) is NVPTX else 1)
