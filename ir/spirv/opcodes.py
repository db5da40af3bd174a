"""The shared names of the instructions that passes know only as `other` or as a `call`."""

import re
from functools import lru_cache

from warplog.ir.spirv.site import Site
from warplog.ir.spirv.threads import SCOPES


def _table(**names: str) -> dict[str, str]:
    return {name: opcode.rstrip("_") for opcode, spellings in names.items() for name in spellings.split()}


_CORE = _table(
    construct="CompositeConstruct CompositeConstructReplicateEXT",
    convert="CopyLogical QuantizeToF16 SatConvertSToU SatConvertUToS ConvertFToBF16INTEL ConvertBF16ToFINTEL "
    "RoundFToTF32INTEL ConvertUToAccelerationStructureKHR",
    neg="SNegate",
    not_="Not LogicalNot",
    smod="SMod",
    fmod="FMod",
    fma="FmaKHR",
    dot="Dot",
    integer_dot="SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat",
    add_overflow="IAddCarry",
    sub_overflow="ISubBorrow",
    mul_overflow="UMulExtended SMulExtended",
    vector_times_scalar="VectorTimesScalar",
    matrix_times_scalar="MatrixTimesScalar",
    vector_times_matrix="VectorTimesMatrix",
    matrix_times_vector="MatrixTimesVector",
    matrix_times_matrix="MatrixTimesMatrix",
    matrix_multiply="CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV",
    outer_product="OuterProduct",
    transpose="Transpose",
    any="Any",
    all="All",
    fclass="IsNan IsInf IsFinite IsNormal SignBitSet",
    bit_insert="BitFieldInsert",
    sbit_extract="BitFieldSExtract",
    ubit_extract="BitFieldUExtract",
    bit_reverse="BitReverse",
    popcount="BitCount",
    integer_math="BitwiseFunctionINTEL GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract "
    "GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB ImageSparseTexelsResident",
    sampled_image="SampledImage",
    image="Image",
    image_query="ImageQueryFormat ImageQueryOrder ImageQuerySizeLod ImageQuerySize ImageQueryLod ImageQueryLevels "
    "ImageQuerySamples",
    texel_pointer="ImageTexelPointer",
    array_length="ArrayLength UntypedArrayLengthKHR",
    address_test="GenericPtrMemSemantics",
    memcpy="CopyMemory CopyMemorySized",
    async_copy="GroupAsyncCopy",
    image_write="ImageWrite",
    ballot="GroupNonUniformBallot SubgroupBallotKHR",
    lane_elect="GroupNonUniformElect",
    lifetime="LifetimeStart LifetimeStop",
    derivative="DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse",
    lane_count="GroupNonUniformBallotBitCount",
    assume="AssumeTrueKHR",
    expect="ExpectKHR",
    wait="GroupWaitEvents",
    clock="ReadClockKHR",
    demote="DemoteToHelperInvocation",
    emit="EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive SetMeshOutputsEXT",
)
_FAMILIES = {
    "barrier": r"ControlBarrier.*",
    "sample": r"Image(Sparse)?(Sample.*Lod|(Dref)?Gather)",
    "image_read": r"Image(Sparse)?(Fetch|Read)",
    "matrix_load": r"CooperativeMatrixLoad.*|SubgroupBlockReadINTEL",
    "matrix_store": r"CooperativeMatrixStore.*|SubgroupBlockWriteINTEL",
    "ray": r"(RayQuery|HitObject|Trace|ExecuteCallable|ReportIntersection).*",
    "lane_shuffle": r"(Subg|G)roup.*(Shuffle|Rotate|QuadBroadcast|QuadSwap).*",
    "lane_broadcast": r"(Subg|G)roup.*(Broadcast|FirstInvocation|ReadInvocation).*",
    "lane_vote": r"(Subg|G)roup.*(All|Any).*",
}
_ELEMENTARY = "sqrt exp exp2 log log2 pow sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"
_COMMON = f"{_ELEMENTARY} floor ceil round fract modf frexp ldexp fma step smoothstep length distance cross normalize"
_SAME_IN_GLSL = f"{_COMMON} fabs fsign fmin fmax fclamp smin smax sclamp umin umax uclamp roundeven determinant"
_SAME_IN_OPENCL = f"{_COMMON} fabs fmin fmax fclamp mix rsqrt cbrt exp10 log10 erf sincos copysign clz ctz popcount"
# By set, and by the name in lower case.
_EXTENDED = {
    "GLSL.std.450": {name: name for name in f"{_SAME_IN_GLSL} faceforward reflect refract".split()}
    | _table(
        ftrunc="trunc",
        abs="sabs",
        sign="ssign",
        rsqrt="inversesqrt",
        inverse="matrixinverse",
        modf="modfstruct",
        frexp="frexpstruct",
        mix="fmix",
        fmin="nmin",
        fmax="nmax",
        fclamp="nclamp",
        find_lsb="findilsb",
        find_msb="findsmsb findumsb",
        interpolate="interpolateatcentroid interpolateatsample interpolateatoffset",
    ),
    "OpenCL.std": {name: name for name in f"{_SAME_IN_OPENCL} rotate prefetch".split()}
    | {f"{sign}_{name}": sign + name for sign in "su" for name in ("min", "max", "clamp", "add_sat", "sub_sat")}
    | _table(
        ftrunc="trunc",
        roundeven="rint",
        fsign="sign",
        fmin="fmin_common",
        fmax="fmax_common",
        frem="fmod",
        fdiv="divide",
        rcp="recip",
        pow="powr pown",
        fma="mad",
        abs="s_abs",
        smulhi="s_mul_hi",
        umulhi="u_mul_hi",
        mul24="s_mul24 u_mul24",
        mad24="s_mad24 u_mad24",
        bit_select="bitselect",
        print="printf",
        call="select shuffle shuffle2",
    ),
    "SPV_AMD_gcn_shader": {"timeamd": "clock"},
    "SPV_AMD_shader_ballot": _table(
        lane_shuffle="swizzleinvocationsamd swizzleinvocationsmaskedamd writeinvocationamd", lane_count="mbcntamd"
    ),
    "SPV_AMD_shader_explicit_vertex_parameter": {"interpolateatvertexamd": "interpolate"},
    "SPV_AMD_shader_trinary_minmax": {"fmid3amd": "fmedian"},
}


@lru_cache(maxsize=4096)
def opcode_name(name: str) -> str | None:
    """What the name of a `Site` alone tells. None if its form says it all, or if there is no shared name."""
    set_name, _, name = name.rpartition(".")
    if set_name:
        return _of_extended(set_name, name.lower())
    return _CORE.get(name) or next(
        (opcode for opcode, pattern in _FAMILIES.items() if re.fullmatch(pattern, name)), None
    )


def shared_name(site: Site) -> str | None:
    if "SaturatedConversion" in site.decorations:
        return "convert"
    name = opcode_name(site.name)
    if not name and (how := site.enumerants("GroupOperation")):
        name = "lane_reduce" if "Reduce" in how[0] else "lane_scan"
    spans_lanes = name and name.startswith(("lane_", "ballot"))
    has_scope = site.name.startswith("Group") and not site.name.endswith(("QuadAllKHR", "QuadAnyKHR"))
    return "group_collective" if spans_lanes and has_scope and SCOPES.get(site.operands[0].literal) != "wave" else name


def _of_extended(set_name: str, name: str) -> str | None:
    if set_name not in _EXTENDED or name.isdigit():
        return "print" if name == "debugprintf" else None
    if known := _EXTENDED[set_name].get(re.sub("^(native|half|fast)_", "", name)):
        return known
    if family := re.match("pack|unpack|v(load|store)", name):
        return f"vector_{family[1]}" if family[1] else family[0]
    # The sets are closed, and their other instructions are arithmetic on values.
    return "integer_math" if re.match("[su]_|imix|[su]m..3amd", name) else "math"
