"""What instructions do to memory and threads, in a file of PTX and as inline assembly."""

import re

import pytest

from tests.support.ptx import analyzed, kernel, rows
from warplog.ir import Effect, Trait, parse
from warplog.ir.details import NO_DETAIL

TILE = ".shared .align 16 .b8 tile[4096];"
SET_UP = """ld.param.u64 %rd9, [a]; cvta.to.global.u64 %rd1, %rd9; mov.u32 %r1, tile; ld.param.u32 %r2, [n];
    setp.eq.s32 %p1, %r2, 0; shr.u32 %r9, %r1, 4; cvt.u64.u32 %rd8, %r9; or.b64 %rd2, %rd8, 0x4000000000000000;"""
# The same four, as the operands of an `asm` call that may write %r5 and %r6.
OPERANDS = {"%r5": "$0", "%r6": "$1", "%rd1": "$2", "%r1": "$3", "%r2": "$4", "%p1": "$5", "%rd2": "$6"}
MODULE = """target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global [4096 x i8] undef
define ptx_kernel void @k(ptr addrspace(1) %a, i32 %n) "target-cpu"="sm_90" {{
  %p1 = icmp eq i32 %n, 0
  %r1 = ptrtoint ptr addrspace(3) @tile to i32
  %r9 = lshr i32 %r1, 4
  %rd2 = zext i32 %r9 to i64
{}
  ret void
}}
"""
READ_A, WRITE_A, READ_TILE, WRITE_TILE = ("a", "read"), ("a", "write"), ("tile", "read"), ("tile", "write")
TOUCHES = {
    "@%p1 ld.global.nc.v2.b32 {%r5, %r6}, [%rd1+8]": {READ_A},
    "st.shared::cta.b32 [%r1], %r2": {WRITE_TILE},
    "atom.global.add.u32 %r5, [%rd1], 1": {READ_A, WRITE_A},
    "red.shared.max.s32 [%r1+4], %r2": {READ_TILE, WRITE_TILE},
    "cp.async.cg.shared.global [%r1+16], [%rd1], 16, %r2": {READ_A, WRITE_TILE},
    "cp.async.bulk.global.shared::cta.bulk_group [%rd1], [%r1], 64": {READ_TILE, WRITE_A},
    "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r5, %r6}, [%r1]": {READ_TILE},
    "wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r5, %r6}, %rd2, %rd2, 0, 1, 1, 0, 0": {READ_TILE},
    "mbarrier.init.shared.b64 [%r1], 1": {WRITE_TILE},
    "tex.1d.v2.f16x2.s32 {%r5, %r6}, [%rd1, {%r2}]": {READ_A},
    "cp.async.wait_group 0": set(),
    "tcgen05.ld.sync.aligned.32x32b.x2.b32 {%r5, %r6}, [%r2]": set(),
    "frob.global [%rd1]": {("", "read"), ("", "write")},
}
BARRIERS = {
    "bar.sync 0": ("group", set()),
    "barrier.cta.sync.aligned 2, 64": ("group", {"named", "counted"}),
    "bar.arrive 0, 64": ("group", {"arrive", "counted"}),
    "bar.red.popc.u32 %r5, 0, !%p1": ("group", set()),
    "bar.warp.sync 0xffffffff": ("wave", set()),
    "bar.warp.sync %r2": ("wave", {"counted"}),
    "barrier.cluster.wait": ("cluster", {"wait"}),
    "mbarrier.arrive.shared.b64 _, [%r1]": ("group", {"arrive", "named", "counted"}),
}
DIVERGES = {
    "mov.u32 %r5, %tid.y": True,
    "mov.u32 %r5, %ctaid.x": False,
    "add.s32 %r5, %r2, 1": False,
    "ld.global.u32 %r5, [%rd1]": False,
    "ld.u32 %r5, [%rd2]": True,
    "atom.global.exch.b32 %r5, [%rd1], 0": True,
    "shfl.sync.up.b32 %r5, %r2, 1, 0, -1": True,
    "vote.sync.ballot.b32 %r5, %p1, -1": False,
}


def as_asm(statement, name="%r5"):
    template = re.sub(r"%\w+\d", lambda found: OPERANDS[found[0]], statement)
    arguments = "ptr addrspace(1) %a, i32 %r1, i32 %n, i1 %p1, i64 %rd2"
    return f'  {name} = call {{i32, i32}} asm sideeffect "{template};", "=r,=r,l,r,r,b,l"({arguments})'


@pytest.fixture(params=["file", "inline"])
def facts(request, tmp_path):
    """Gives the rows of a relation for each of some statements."""

    def run(statements):
        if request.param == "file":
            result = analyzed(tmp_path, kernel(SET_UP + ";\n".join(statements) + ";", before=TILE))
            texts = {each: each for each in statements}
        else:
            calls = [as_asm(each, f"%v{number}") for number, each in enumerate(statements)]
            result = analyzed(tmp_path, MODULE.format("\n".join(calls)), "k.ll")
            texts = {each: f"%v{number} = " for number, each in enumerate(statements)}

        def of(relation, *columns):
            found = rows(result, relation, "instruction", *columns)
            plain = [(text, tuple(re.sub(r"^(%(?=a)|@|nan$|None$)", "", cell) for cell in row)) for text, *row in found]
            return {each: {row for text, row in plain if text.startswith(texts[each])} for each in statements}

        return result, of

    return run


def test_the_objects_that_are_read_and_written(facts):
    _, of = facts(TOUCHES)
    assert of("touches", "object", "kind") == TOUCHES


def test_the_size_place_condition_and_order_of_an_access(facts):
    load, _, atomic, reduction, copy, bulk, *_ = TOUCHES
    _, of = facts(TOUCHES)
    sizes, offsets = of("access", "bytes"), of("access_displacement", "offset")
    assert [sizes[each] for each in (load, copy, bulk)] == [{("8",)}, {("16",)}, {("64",)}]
    assert offsets[load] == {("8",)} and offsets[copy] == {("16",), ("0",)}
    assert {each: found for each, found in of("access_condition", "condition").items() if found} == {load: {("%p1",)}}
    assert of("access_property", "property")[copy] == {("asynchronous",), ("masked",)}
    updates = of("atomic", "operation", "scope")
    assert (updates[atomic], updates[reduction]) == ({("add", "device")}, {("smax", "device")})


def test_barriers(facts):
    _, of = facts(BARRIERS)
    scopes, properties = of("barrier", "scope"), of("barrier_property", "property")
    assert {each: (*scopes[each].pop(), {word for (word,) in properties[each]}) for each in BARRIERS} == BARRIERS


def test_divergence(facts):
    run, of = facts(DIVERGES)
    divergent, results = rows(run, "divergent", "value"), of("def", "value")
    assert {each: bool(results[each] & divergent) for each in DIVERGES} == DIVERGES


def test_a_guarded_barrier_is_behind_a_branch_and_a_mask_may_be_in_a_register(tmp_path):
    body = "mov.u32 %r1, %tid.x; mov.u32 %r2, -1; setp.eq.s32 %p1, %r1, 0; @%p1 bar.warp.sync %r2;"
    run = analyzed(tmp_path, kernel(body))
    ((block,),) = rows(run, "divergent_block", "block")
    assert ("@%p1 bar.warp.sync %r2", block) in rows(run, "instruction_block", "instruction", "block")
    assert rows(run, "barrier", "scope") == {("wave",)} and run["barrier_property"].empty


def test_built_ins_and_the_work_of_a_matrix_product(tmp_path):
    product = "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r3, %r4}, {%r1, %r1}, {%r2}, {%r2, %r2}"
    run = analyzed(
        tmp_path, kernel(f"mov.u32 %r1, %tid.z; mov.u32 %r2, %nctaid.y; {product}; fma.rn.f16x2 %r5, %r1, %r1, %r1;")
    )
    assert rows(run, "builtin", "value", "name", "dimension") == {
        ("%r1", "thread_id", "2"),
        ("%r2", "group_count", "1"),
    }
    assert rows(run, "declared_range", "value", "low", "high") == {("%r1", "0", "63"), ("%r2", "1", "65535")}
    assert rows(run, "flops", "amount") == {("64",), ("4",)}


def operation(statement):
    (function,) = parse(MODULE.format(as_asm(statement)).encode(), "k.ll").functions
    return next(each.operation for each in function.instructions() if each.opcode == "asm")


def test_an_address_is_followed_inside_the_assembly():
    found = operation("{ .reg .b64 t; cvta.global.u64 t, %rd1; add.s64 t, t, 32; @!%p1 st.u32 [t+4], %r2; }")
    ((position, kind, size, _, offset, *_),) = found.detail.touches
    assert (position, kind, size, offset) == (0, "write", 4, 36) and found.detail.access_properties == ("masked",)
    assert found.detail.touches[0].condition is None
    assert found.effects == {Effect.WRITES, Effect.TRAPS, Effect.PINNED}


def test_what_assembly_loads_from_one_address_is_the_same_in_the_group(tmp_path):
    calls = [as_asm("ld.global.u32 %r5, [%rd1]", "%loaded"), as_asm("mov.u32 %r5, %warpid", "%warp")]
    calls += [f"  %{name}0 = extractvalue {{i32, i32}} %{name}, 0" for name in ("loaded", "warp")]
    varying = rows(analyzed(tmp_path, MODULE.format("\n".join(calls)), "k.ll"), "varies_in_group", "value")
    assert ("%warp0",) in varying and ("%loaded0",) not in varying


@pytest.mark.parametrize(
    "statement",
    [
        "{ .reg .b64 t; xor.b64 t, %rd1, 8; st.global.u32 [t], 0; }",
        "{ L: st.global.u32 [%rd1], 0; add.s64 %rd1, %rd1, 4; @%p1 bra L; }",
        "st.shared.u32 [elsewhere], 0",
        "@%p1 exit",
        "ld.global.u32 %r5",
    ],
)
def test_assembly_that_is_not_understood_may_do_anything(statement):
    found = operation(statement)
    assert Effect.UNKNOWN in found.effects and Trait.VARYING in found.traits and found.detail == NO_DETAIL


def test_a_library_function_and_a_small_struct_are_seen_through(tmp_path):
    before = """.extern .func _Z7barrierj(.param .b32 flags);
        .func put(.param .b64 to, .param .align 8 .b8 pair[8]) { .reg .b32 %r<4>; .reg .b64 %rd<3>;
        ld.param.b64 %rd1, [to]; ld.param.b32 %r1, [pair+4]; mov.u32 %r2, %tid.x; add.s32 %r3, %r1, %r2;
        mad.wide.s32 %rd2, %r3, 12, %rd1; st.global.b32 [%rd2], 0; ret; }"""
    body = """.param .b32 flags; st.param.b32 [flags], 1; call _Z7barrierj, (flags);
        .param .b64 to; .param .align 8 .b8 pair[8]; ld.param.u64 %rd1, [a]; ld.param.u32 %r1, [n];
        st.param.b64 [to], %rd1; st.param.v2.b32 [pair], {0, %r1}; call put, (to, pair);"""
    run = analyzed(tmp_path, kernel(body, before=before))
    assert rows(run, "fence", "scope", "space") == {("group", "shared")}
    assert ("st.global.b32 [%rd2], 0", "a") in rows(run, "touches", "instruction", "object")
    assert rows(run, "lane_stride", "instruction", "bytes") == {("st.global.b32 [%rd2], 0", "12")}
