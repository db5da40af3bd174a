"""What varies in a group, and the phases between barriers, on small kernels."""

import pytest

from tests.support import generator_threads
from tests.support.executor import Launch
from tests.support.thread_claims import ThreadClaims
from warplog.ir import parse
from warplog.testing import analyze_snippet, rows

G, S, P = "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(5)"
SYNC = "call void @llvm.amdgcn.s.barrier()"
HEAD = f"""target triple = "amdgcn-amd-amdhsa"
@tile = addrspace(3) global [64 x i32] undef
define i32 @half(i32 %ignored, i32 %x) {{
  store i32 %ignored, {S} @tile
  %odd = trunc i32 %x to i1
  br i1 %odd, label %one, label %other
one:
  ret i32 1
other:
  ret i32 2
}}
define void @set({P} %place, i32 %x) {{
  store i32 %x, {P} %place
  ret void
}}
define void @update() {{
  %write = atomicrmw add {S} @tile, i32 1 monotonic
  ret void
}}
define void @sync() {{
  {SYNC}
  ret void
}}
define void @sync_if(i1 %wanted) {{
start:
  br i1 %wanted, label %waits, label %done
waits:
  {SYNC}
  br label %done
done:
  ret void
}}
"""
ARRAY = f"""%array = alloca [4 x i32], addrspace(5)
%any = getelementptr i32, {P} %array, i32 %n
%last = getelementptr i32, {P} %array, i32 3
"""


def analyzed(body):
    return analyze_snippet(f"""{HEAD}define amdgpu_kernel void @k({G} %out, i32 %n, i1 %same) {{
entry:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%some = icmp ult i32 %t, %n
{body}
ret void
}}""")


def packed(type_, length, operation, result):
    vector = f"<{length} x {type_}>"
    cast = "bitcast i32 %{} to " + type_
    return f"""%x = {cast.format("t")}\n%y = {cast.format("n")}
    %one = insertelement {vector} zeroinitializer, {type_} %x, i32 0
    %two = insertelement {vector} %one, {type_} %y, i32 1
    %all = {operation} {vector} %two, %two
    %swapped = shufflevector <{length} x {result}> %all, <{length} x {result}> poison, <2 x i32> <i32 1, i32 0>
    %varies = extractelement <2 x {result}> %swapped, i32 1
    %agreed = extractelement <2 x {result}> %swapped, i32 0"""


# Each defines %varies and %agreed.
VALUES = {
    "waves": """%varies = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %t)
        %agreed = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %n)""",
    "ballot": "%varies = call i64 @llvm.amdgcn.ballot.i64(i1 %same)\n%agreed = call i32 @llvm.amdgcn.workgroup.id.x()",
    "memory": f"%varies = load atomic i32, {S} @tile monotonic, align 4\n%agreed = load i32, {S} @tile",
    "call_site": "%varies = call i32 @half(i32 %n, i32 %t)\n%agreed = call i32 @half(i32 %t, i32 %n)",
    "variable": f"""%v = alloca i32, addrspace(5)\nstore i32 %t, {P} %v\n%varies = load i32, {P} %v
        store i32 %n, {P} %v\n%agreed = load i32, {P} %v""",
    "array": f"""{ARRAY}store i32 %n, {P} %any\n%agreed = load i32, {P} %last
        %more = alloca [4 x i32], addrspace(5)\n%own = getelementptr i32, {P} %more, i32 %t
        store i32 0, {P} %own\n%varies = load i32, {P} %more""",
    "written_by_some": f"""{ARRAY}call void @set({P} %last, i32 %n)\nbr i1 %some, label %then, label %after
        then:\nstore i32 1, {P} %array\nbr label %after
        after:\n%varies = load i32, {P} %array\n%agreed = load i32, {P} %last""",
    "called_by_some": f"""{ARRAY}br i1 %some, label %then, label %after
        then:\ncall void @set({P} %last, i32 %n)\n%agreed = add i32 %n, 1\nbr label %after
        after:\n%varies = load i32, {P} %last""",
    "last_trip": f"""%v = alloca i32, addrspace(5)\nbr label %l
        l:\n%agreed = phi i32 [ 0, %entry ], [ %next, %l ]\n%next = add i32 %agreed, 1\nstore i32 %next, {P} %v
        %go = icmp ult i32 %next, %t\nbr i1 %go, label %l, label %e\ne:\n%varies = load i32, {P} %v""",
    "loaded_vector": f"""%at = getelementptr i32, {G} %out, i32 %t\n%own = load <2 x i32>, {G} %at
        %common = load <2 x i32>, {G} %out
        %both = shufflevector <2 x i32> %own, <2 x i32> %common, <2 x i32> <i32 1, i32 2>
        %varies = extractelement <2 x i32> %both, i32 0\n%agreed = extractelement <2 x i32> %both, i32 1""",
    "integers": packed("i32", 2, "sdiv", "i32"),
    "many_integers": packed("i32", 8, "mul", "i32"),
    "floats": packed("float", 4, "fadd", "float"),
    "conditions": packed("i32", 2, "icmp slt", "i1").replace("%two, %two", "%two, splat (i32 7)"),
}


@pytest.mark.parametrize("name", VALUES)
def test_what_varies(name):
    assert {each for (each,) in rows(analyzed(VALUES[name]), "varies_in_group")} & {"%varies", "%agreed"} == {"%varies"}


def test_what_the_launch_settles_does_not_vary():
    text = f"""{HEAD}define amdgpu_kernel void @k() {{
      %x = call i32 @llvm.amdgcn.workitem.id.x()
      %y = call i32 @llvm.amdgcn.workitem.id.y()
      %inside = icmp ult i32 %x, 256
      ret void
    }}"""
    for size, varying in ((256, {"%x"}), ((512, 2), {"%x", "%y", "%inside"})):
        found = rows(analyze_snippet(text, group_size=size), "varies_in_group", "function", "value")
        assert {value for function, value in found if function == "k"} == varying


def test_a_barrier_gives_the_whole_group_one_vote():
    run = analyze_snippet("""target triple = "nvptx64-nvidia-cuda"
    define ptx_kernel void @k() {
      %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %any = call i32 @llvm.nvvm.barrier0.or(i32 %t)
      ret void
    }""")
    assert rows(run, "varies_in_group") & {("%t",), ("%any",)} == {("%t",)}


def guarded(condition, body, otherwise="br label %after"):
    return f"br i1 {condition}, label %then, label %else\nthen:\n{body}\nbr label %after\nelse:\n{otherwise}\nafter:"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (guarded("%some", SYNC), {"%then", "%else"}),
        (guarded("%same", SYNC), set()),
        (guarded("%some", SYNC, "call void @llvm.trap()\nunreachable"), {"%else"}),
        (guarded("%some", SYNC, "ret void"), {"%then", "%else", "%after"}),
        ("call void @sync_if(i1 %same)", set()),
        ("call void @sync_if(i1 %same)\ncall void @sync_if(i1 %some)", {"%waits"}),
        (guarded("%some", "call void @sync_if(i1 true)"), {"%then", "%else", "%start", "%waits", "%done"}),
    ],
)
def test_the_blocks_that_only_some_threads_reach(body, expected):
    run = analyzed(body)
    launched = {function for function, _ in rows(run, "runs_in", "function", "kernel")}
    found = {row[1:] for row in rows(run, "group_divergent_block", "function", "block", "branch") if row[0] in launched}
    assert {block for block, _ in found} == expected
    assert {(branch,) for _, branch in found} <= rows(run, "group_divergent_branch")


WRITE, READ = f"%write = atomicrmw add {S} @tile, i32 1 monotonic", f"%read = load i32, {S} @tile"


def looped(body):
    return f"br label %l\nl:\n{body}\nbr i1 %same, label %l, label %e\ne:"


def halves(between):
    return f"call void @llvm.amdgcn.s.barrier.signal(i32 -1)\n{between}\ncall void @llvm.amdgcn.s.barrier.wait(i16 -1)"


def in_global(first, second, third):
    """A write and a read of global memory, with barriers that order these spaces around them."""
    write, read = (each.replace(f"{S} @tile", f"{G} %out") for each in (WRITE, READ))
    return "\n".join([fenced(first), write, fenced(second), read, fenced(third)])


def fenced(space):
    scope = f'!{{!"amdgpu-synchronize-as", !"{space}"}}'
    return f'fence syncscope("workgroup") release, !mmra {scope}\n{SYNC}'


@pytest.mark.parametrize(
    ("body", "together"),
    [
        (f"{WRITE}\n{READ}", True),
        (f"{WRITE}\n{SYNC}\n{READ}", False),
        (f"{WRITE}\ncall void @llvm.amdgcn.wave.barrier()\n{READ}", True),
        (f"{WRITE}\n{fenced('local')}\n{READ}", False),
        (f"{WRITE}\n{fenced('global')}\n{READ}", True),
        (in_global("local", "global", "local"), False),
        (in_global("local", "local", "global"), True),
        (in_global("global", "local", "local"), True),
        (guarded("%some", WRITE, f"{READ}\nbr label %after"), True),
        (f"{WRITE}\n{halves('')}\n{READ}", False),
        (f"{halves(WRITE)}\n{READ}", True),
        (f"{halves('call void @update()')}\n{READ}", True),
        (looped(f"{WRITE}\n{SYNC}\n{READ}"), True),
        (looped(f"{WRITE}\n{SYNC}\n{READ}\n{SYNC}"), False),
        (f"call void @sync()\n{WRITE}\ncall void @sync()\n{READ}\ncall void @sync()", False),
        (f"{WRITE}\ncall void @sync_if(i1 %same)\n{READ}", True),
    ],
)
def test_whether_a_barrier_lies_between(body, together):
    assert (("%write", "%read") in rows(analyzed(body), "no_barrier_between")) == together


def test_a_phase_says_which_loop_it_went_round():
    found = rows(analyzed(looped(f"{WRITE}\n{SYNC}\n{READ}")), "barrier_phase", "function", "start", "access", "loop")
    assert {row[1:] for row in found if row[0] == "k"} == {
        ("", "%write", ""),
        ("%l:1", "%read", ""),
        ("%l:1", "%write", "%l"),
    }


def claims_about(seeds):
    return ThreadClaims(parse(generator_threads.module(seeds).encode(), "generated.ll"))


def contradictions(claims):
    for kernel in (each for each in claims.module.functions if each.is_kernel):
        claims.run(kernel, Launch(1, lanes=128, steps=1500))
    return list(claims.contradicted.values())


def test_no_claim_is_contradicted_by_running_random_kernels():
    claims = claims_about(range(25))
    assert contradictions(claims) == []
    assert min(claims.counts().values()) > 50


def test_the_run_notices_wrong_claims():
    claims = claims_about(range(12))
    for each in (claims.touched, claims.varying, claims.parted, claims.starts):
        each.clear()
    noticed = " ".join(contradictions(claims))
    assert [name for name in ("touches", "varies_in_group", "group_divergent_block") if name not in noticed] == []
