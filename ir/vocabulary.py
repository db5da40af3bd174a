"""The words that facts are written in, the same for every format.

A key that holds several words gives them one description. An opcode's says what its operands are.
"""

from collections.abc import Mapping

from warplog.ir.model import ValueKind
from warplog.ir.operations import Effect, Trait
from warplog.ir.types import Space, TypeKind

Vocabulary = Mapping[str, str]

BANKS = ("vector", "scalar", "predicate")

# Passes and writers know only these. Every reader gives each operation one of them.
_FORMS = {
    "br": "nothing, or a condition; its blocks are the target, or the true then the false one",
    "switch": "the selector, then a constant per case; its blocks are the default, then one per case",
    "ret": "nothing, or the result",
    "unreachable": "nothing",
    "exit": "any other way out of the function, such as discarding a fragment",
    "phi": "a value per predecessor; its blocks are those predecessors, each once",
    "call": "the arguments, then the callee if it is indirect",
    "asm": "the arguments",
    "alloca": "nothing, or an element count; it then holds an array, of length 0 if the count is no constant",
    "load": "the address",
    "store": "the value, then the address",
    "atomic": "the address, then the rest",
    "fence": "any",
    "getelementptr": "the base, then the indices",
    "select": "the condition, the true value, the false value",
    "extractelement": "the vector, the index",
    "insertelement": "the vector, the element, the index",
    "shufflevector": "two vectors",
    "extractvalue insertvalue": "the aggregate, then the new part",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp": "two integers",
    "fadd fsub fmul fdiv frem fcmp": "two floats",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast": "one value",
    "fneg freeze copy": "one value",
    "other": "anything else; `mnemonic` says what",
}

# A `Detail` gives these. More operands may follow those that are listed.
_NAMED = {
    "neg not abs sign": "an integer; `abs` leaves the lowest as it is",
    "popcount clz ctz": "an integer, whose ones, leading zeros or trailing zeros are counted",
    "find_lsb find_msb": "an integer; the result is the place of a bit, or -1",
    "bit_reverse byte_swap": "an integer",
    "smin smax umin umax": "two integers",
    "sclamp uclamp fclamp": "the value, the lowest, the highest",
    "smod fmod": "two numbers; the remainder has the divisor's sign",
    "smulhi umulhi": "two integers; the result is the upper half of their product",
    "mul24": "two integers, whose product is the result if both fit in 24 bits",
    "mad mad24": "as `mul` and `mul24`, then an integer to add",
    "sadd_sat uadd_sat ssub_sat usub_sat": "two integers; the result saturates",
    "add_overflow sub_overflow mul_overflow": "two integers; the result is the wrapped one, and what did not fit",
    "fshl fshr": "the upper half, the lower half, the distance",
    "rotate": "an integer, the distance to the left",
    "sbit_extract ubit_extract": "an integer, the first bit, the count",
    "bit_insert": "an integer, the new bits, the first bit, the count",
    "bit_select permute_bytes integer_dot integer_math": "integers, as the format orders them",
    "fabs fsign floor ceil ftrunc round roundeven fract saturate canonicalize": "a float",
    "sqrt rsqrt rcp cbrt exp exp2 exp10 log log2 log10 erf": "a float",
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh": "a float",
    "frexp modf sincos": "a float, then perhaps the address for a second result",
    "fmin fmax pow atan2 copysign ldexp step": "two numbers",
    "fma": "two floats to multiply and one to add, fused or not",
    "mix smoothstep fmedian": "three floats",
    "fclass": "floats that are tested for NaN, infinity or the like",
    "math": "those of any other function of floats",
    "convert pack unpack": "what is converted, in a way that no plain cast is",
    "construct": "the parts of a vector or an aggregate",
    "any all reduce": "a vector, whose elements are combined",
    "dot cross distance reflect refract faceforward outer_product": "vectors",
    "length normalize": "a vector",
    "vector_times_scalar matrix_times_scalar matrix_times_vector vector_times_matrix matrix_times_matrix": "as named",
    "transpose determinant inverse": "a matrix",
    "matrix_multiply": "each lane's share of matrices that the lanes multiply together",
    "memcpy": "the destination, the source, then perhaps the length; the two may overlap",
    "memset": "the destination, the byte, the length",
    "masked_load masked_store vector_load vector_store matrix_load matrix_store async_copy": "see `access`",
    "buffer_load buffer_store buffer_atomic": "see `access`",
    "sample image_read image_write image_atomic": "see `access`",
    "descriptor": "the address that a buffer's descriptor is made of",
    "image sampled_image image_query texel_pointer": "an image",
    "array_length prefetch address_test address_mask": "an address, which is not accessed",
    "lifetime": "the address of a variable; its `trait` says which end",
    "derivative interpolate": "what varies over fragments",
    "builtin": "see `builtin`",
    "barrier": "see `barrier`",
    "lane_broadcast lane_shuffle": "as the format orders them; the result is one lane's value, or another lane's",
    "lane_vote ballot lane_reduce lane_scan lane_elect lane_count": "as the format orders them; they span a wave",
    "group_collective group_scan": "as the format orders them; the first gives one result to the whole group",
    "assume": "a condition that is true",
    "expect": "a value, which is also the result",
    "wait hint": "any; it waits for earlier accesses, or only steers the compiler or the hardware",
    "clock print trap demote emit ray": "any",
}

VOCABULARIES: Mapping[str, Vocabulary] = {
    "opcode": _FORMS | _NAMED,
    "predicate": {
        "eq ne slt sle sgt sge ult ule ugt uge": "of integers, signed or unsigned; the last four also of floats",
        "oeq one olt ole ogt oge ord": "of floats, false for a NaN",
        "ueq une uno": "of floats, true for a NaN",
        "true false": "whatever the floats are",
    },
    "effect": {" ".join(Effect): "see `effect`"},
    "trait": {" ".join(Trait): "see `trait`"},
    "space": {" ".join(Space): "see `pointer_space`"},
    "value kind": {" ".join(ValueKind): "see `value_kind`"},
    "type kind": {" ".join(TypeKind): "see `type_kind`"},
    "flag": {
        "nsw nuw": "it does not wrap, as signed or as unsigned",
        "exact": "it divides or shifts with no remainder",
        "disjoint": "the operands of an `or` share no bit",
        "nneg": "its operand is not negative",
        "samesign": "its operands have the same sign",
        "inbounds nusw": "the address stays in its object, or its offset does not wrap as signed",
        "nnan ninf nsz arcp contract afn reassoc": "as LLVM's fast-math flags",
        "noundef": "its result is never undefined or poison",
        "derivatives": "it takes derivatives of its coordinates, from the neighbouring fragments",
    },
    "access kind": {"read write": "an atomic update is both"},
    "access property": {
        "masked": "some lanes or bytes may be left out",
        "checked": "what is out of bounds is dropped, and its indices are unsigned",
        "strided": "it leaves gaps among its bytes, as a column of a matrix may",
        "image": "it reaches texels, by their coordinates",
        "matrix": "the lanes of a wave make it together",
        "collective": "the threads of a group make it together",
        "asynchronous": "it may happen at any time until it is waited for",
        "volatile nontemporal": "as in LLVM",
    },
    "builtin": {
        "thread_id group_id global_id": "the thread in its group, the group in the launch, the thread in the launch",
        "group_size group_count global_size": "how many there are of those",
        "group_remainder": "the threads of a last group that is not full; the other sizes take it for 0",
        "global_offset": "the first `global_id`",
        "thread_index global_index": "the ids in all dimensions as one number, with x running fastest",
        "lane_id wave_id": "the thread in its wave, the wave in its group",
        "wave_size wave_count": "how many there are of those",
        "cluster_id cluster_count": "the cluster of groups in the launch, and how many there are",
        "group_in_cluster cluster_size": "the group in its cluster, and how many there are",
        "dimensions": "how many dimensions the launch has",
    },
    "scope": {"thread wave group cluster device system": "each holds those before it"},
    "barrier property": {
        "arrive": "it does not wait for the others",
        "wait": "it waits for threads that arrived by another instruction",
        "named": "it is one of several that a group can use at once",
        "counted": "only some of the scope's threads may take part",
    },
    "atomic operation": {
        "load store exchange compare_exchange": "moves",
        "add sub and nand or xor smin smax umin umax": "of integers",
        "increment decrement": "wrapping at a bound",
        "fadd fsub fmin fmax": "of floats",
        "other": "anything else",
    },
    "ordering": {"relaxed acquire release acq_rel seq_cst": "as in C++; `relaxed` where the input does not say"},
}

# A column of a shipped relation holds the vocabulary of its own name, or the one given here.
_COLUMNS = {
    ("value_kind", "kind"): "value kind",
    ("type_kind", "kind"): "type kind",
    ("access", "kind"): "access kind",
    ("unknown_access", "kind"): "access kind",
    ("touches", "kind"): "access kind",
    ("access_property", "property"): "access property",
    ("builtin", "name"): "builtin",
    ("builtin_element", "name"): "builtin",
    ("barrier_property", "property"): "barrier property",
    ("atomic", "operation"): "atomic operation",
}

# What other tools call things, for telling a user the word that they meant.
SYNONYMS: Mapping[str, Mapping[str, str]] = {
    "opcode": {
        **dict.fromkeys(("gep", "accesschain", "access_chain"), "getelementptr"),
        **dict.fromkeys(("atomicrmw", "cmpxchg"), "atomic"),
        **{"branch": "br", "return": "ret", "fmuladd": "fma", "minnum": "fmin", "maxnum": "fmax", "ctpop": "popcount"},
        **{"memmove": "memcpy", "mfma": "matrix_multiply", "mma": "matrix_multiply", "shuffle": "lane_shuffle"},
    },
    "space": {"local": "shared", "lds": "shared", "workgroup": "shared", "scratch": "private", "flat": "generic"},
    "scope": {"workgroup": "group", "block": "group", "cta": "group", "warp": "wave", "subgroup": "wave"},
    "builtin": {"local_id": "thread_id", "tid": "thread_id", "local_size": "group_size", "num_groups": "group_count"},
    "access kind": {"load": "read", "store": "write"},
}


def words(vocabulary: str) -> list[str]:
    return " ".join(VOCABULARIES[vocabulary]).split()


def vocabulary_of(relation: str, column: str) -> str | None:
    """For a column of symbols in a shipped relation."""
    return column if column in VOCABULARIES else _COLUMNS.get((relation, column))
