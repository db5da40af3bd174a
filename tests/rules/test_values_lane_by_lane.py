"""What the rules say of values, held against random kernels that run."""

from functools import cache

from tests.support import generator_integers
from tests.support.claims import RELATIONS, Claims, declare
from tests.support.executor import Launch
from warplog.ir import parse
from warplog.testing import analyze_snippet, rows

LAUNCH = Launch(seed=3, lanes=96, steps=1_000)


def run_all(claims):
    for kernel in (each for each in claims.module.functions if each.is_kernel):
        claims.run(kernel, LAUNCH)
    return list(claims.contradicted.values())


@cache
def generated():
    module = parse(generator_integers.module(seed=7, kernels=12).encode(), "generated.ll")
    declare(module, LAUNCH)
    return module


def test_no_row_is_contradicted():
    claims = Claims(generated())
    assert run_all(claims) == []
    assert min(claims.counts()[name] for name in RELATIONS if name != "induction_step") >= 5


def test_wrong_rows_are_noticed():
    claims, relations = Claims(generated()), ("value_range", "lane_stride", "trip_count")
    for name in relations:
        claims.rows[name] = {key: [first + 1, *rest] for key, (first, *rest) in claims.rows[name].items()}
    found = " ".join(run_all(claims))
    assert [name for name in relations if name not in found] == []


# The rules know nothing of `%big` and `%minus`, so they cannot see that the first of these indices wrap.
WRAPPING = {
    "signed": "%s = add i32 %x, %big; %r = sext i32 %s to i64",
    "unsigned": "%s = add nsw i32 %x, %minus; %r = zext i32 %s to i64",
    "cut": "%w = zext i32 %x to i64; %s = add i64 %w, %wide; %r = and i64 %s, 4294967295",
    "shifted": "%w = zext i32 %x to i64; %s = add i64 %w, %wide; %t = shl i64 %s, 32; %r = ashr i64 %t, 32",
    "chosen": "%s = add i32 %x, %big; %t = select i1 %true, i32 %s, i32 %x; %r = sext i32 %t to i64",
}
PROVED = {
    "bounded": "%s = mul i32 %x, 3; %r = zext i32 %s to i64",
    "promised": "%s = add nsw i32 %x, %minus; %r = sext i32 %s to i64",
    "wide": "%w = zext i32 %x to i64; %r = add i64 %w, %wide",
    "uniform": "%r = sext i32 %big to i64",
}
LOADING = """define amdgpu_kernel void @{}(ptr addrspace(1) %out) {{
%x = call i32 @llvm.amdgcn.workitem.id.x(); %big = freeze i32 2147483640; %minus = freeze i32 -5
%wide = freeze i64 {}; %true = freeze i1 true; {}
%at = getelementptr i8, ptr addrspace(1) %out, i64 %r; %got = load i8, ptr addrspace(1) %at; ret void
}}
"""


def test_the_strides_that_a_run_breaks_are_those_that_are_assumed():
    text = 'target triple = "amdgcn-amd-amdhsa"\n' + "".join(
        LOADING.format(name, 2**31 - 5 if name == "shifted" else -5, body).replace("; ", "\n")
        for name, body in (WRAPPING | PROVED).items()
    )
    claims, run = Claims(parse(text.encode(), "wraps.ll")), analyze_snippet(text)
    assert run_all(claims) == [] and claims.counts()["lane_stride"] == len(WRAPPING | PROVED)
    broken = {each.name for each in claims.module.functions if claims.wrapped & set(each.blocks[0].instructions)}
    assert {name for (name,) in rows(run, "stride_assumption", "function")} == broken == WRAPPING.keys()
