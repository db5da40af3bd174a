"""Races, divergent barriers and overruns in compiled kernels. Each kernel's name says what must be found."""

import base64
import gzip
import json
import re
from random import Random

import pytest

import warplog as api
from tests.lint.test_checks import compile_to, pytestmark  # noqa: F401
from tests.support import witnesses
from tests.support.cli import warplog
from tests.support.executor import run
from warplog.ir import read
from warplog.lint.threads import prover

HEAD = """
#define SYNC (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \\
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define KERNEL(name) kernel void name(global int *p, global const int *in, int n)
#define T ((int)__builtin_amdgcn_workitem_id_x())
#define Y ((int)__builtin_amdgcn_workitem_id_y())
#define G ((int)__builtin_amdgcn_workgroup_id_x())
#define I (G * 128 + T)
"""

LAUNCHED = """
KERNEL(free_tree) {
    local int s[128]; s[T] = in[I]; SYNC;
    for (int d = 64; d > 0; d >>= 1) { if (T < d) s[T] += s[T + d]; SYNC; }
    if (T == 0) p[G] = s[0];
}
KERNEL(race_tree) {
    local int s[128]; s[T] = in[I]; SYNC;
    for (int d = n / 2; d > 0; d >>= 1) if (T < d) s[T] += s[T + d];
    SYNC;
    if (T == 0) p[G] = s[0];
}
KERNEL(free_double_buffer) {
    local int s[2][128]; int sum = 0;
    for (int k = 0; k < n; ++k) { s[k & 1][T] = in[k]; SYNC; sum += s[k & 1][127 - T]; }
    p[I] = sum;
}
KERNEL(race_next_trip) {
    local int s[128]; int sum = 0;
    for (int k = 0; k < n; ++k) { s[T] = in[k + T]; SYNC; sum += s[127 - T]; }
    p[I] = sum;
}
KERNEL(race_skipped_barrier) { local int s[128]; s[T] = in[I]; if (n > 4) SYNC; p[I] = s[T ^ 1]; }
KERNEL(free_guarded_barrier) { local int s[128]; s[T] = in[I]; if (n > 4) SYNC; if (n > 8) p[I] = s[T ^ 1]; }
KERNEL(free_strided) { for (int i = I; i < n; i += 512) p[i] += 1; }
KERNEL(race_strided) { for (int i = I; i < n; i += 256) p[i] += 1; }
KERNEL(race_between_groups) { p[I] = in[I]; SYNC; if (T == 0) p[I + 128] += 1; }
KERNEL(free_same_value) { p[I / 2] = in[I / 2] * n; }
KERNEL(unknown_read_back) { volatile local int s[1]; s[0] = n; p[I] = s[0]; }
KERNEL(race_other_value) { p[I / 2] = in[I]; }
KERNEL(free_atomic) { __atomic_fetch_add(p, in[I], __ATOMIC_RELAXED); }
KERNEL(race_with_atomic) { if (I == 3) p[1] = p[0]; __atomic_fetch_add(p, 1, __ATOMIC_RELAXED); }
KERNEL(race_bytes) { p[I] = 1; ((global char *)p)[4 * I + 5] = 2; }
KERNEL(free_assumed) { __builtin_assume(n >= 512); p[I] = in[I]; p[I + n] = 1; }
KERNEL(unknown_distance) { p[I] = in[I]; p[I + n] = 1; }
KERNEL(unknown_scatter) { p[in[I]] = I; }
KERNEL(unknown_by_contents) { if (in[I] == 7) p[0] = I; }
KERNEL(free_rows) { if (T < n) p[(long)G * n + T] = in[I]; }
KERNEL(free_hoisted) {
    local int s[128];
    if (T < 64) s[T] = in[I];
    p[I] = T < 64 ? s[127 - T] : 0;
    if (G == 9) p[I] = s[n];
}
KERNEL(race_before_exit) { if (n < 0) return; p[I / 2] = I; __builtin_amdgcn_endpgm(); }
KERNEL(race_in_wave) { local int s[128]; s[T] = in[I]; p[I] = s[T ^ 1]; }
KERNEL(free_in_wave) { local int s[128]; s[T] = in[I]; __builtin_amdgcn_wave_barrier(); p[I] = s[T ^ 1]; }
KERNEL(race_past_wave) { local int s[128]; s[T] = in[I]; __builtin_amdgcn_wave_barrier(); p[I] = s[T ^ 64]; }
KERNEL(unknown_flag) {
    if (I == 0) { p[1] = n; __atomic_store_n(p, 1, __ATOMIC_RELEASE); }
    if (I == 200) { while (!__atomic_load_n(p, __ATOMIC_ACQUIRE)); p[2] = p[1]; }
}
__attribute__((noinline)) void put(local int *to, int at, int value) { to[at] = value; }
KERNEL(free_by_call) { local int s[256]; put(s, T, in[I]); put(s, T + 128, 0); SYNC; p[I] = s[255 - T]; }
KERNEL(race_by_call) { local int s[256]; put(s, T, in[I]); put(s, T + 127, 0); SYNC; p[I] = s[255 - T]; }
"""


def _analyzed(path, source, level="-O2", **launch):
    compiled = compile_to(path, HEAD + source, level)
    return api.analyze(compiled, measure=False, **launch), compiled


def _verdicts(analysis):
    return dict(analysis["race_verdict"][["function", "verdict"]].values.tolist())


def _unknown(analysis, check):
    return {row.function: row.reason for row in analysis["check_unknown"].itertuples() if row.check == check}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_verdicts_and_their_witnesses(tmp_path, level):
    analysis, compiled = _analyzed(tmp_path / "launched", LAUNCHED, level, group_size=128, groups=4)
    verdicts = _verdicts(analysis)
    expected = {name: name.split("_")[0] for name in re.findall(r"KERNEL\((\w+)", LAUNCHED)}
    assert verdicts == expected
    assert set(_unknown(analysis, "race")) == {name for name in verdicts if name.startswith("unknown")}
    assert analysis["race_assumption"].empty
    module, found = read(compiled), list(witnesses.witnesses(analysis["race_witness"]))
    # The executor takes a wave's barrier for the group's.
    plain = [(kernel, threads) for kernel, threads in found if kernel != "race_past_wave"]
    assert len(plain) >= 9
    assert [kernel for kernel, threads in plain if not witnesses.is_confirmed(module, kernel, threads)] == []


def test_a_false_witness_is_not_confirmed(tmp_path):
    analysis, compiled = _analyzed(tmp_path / "one", "KERNEL(k) { p[T / 2] = in[T]; }", group_size=128, groups=1)
    [(kernel, (first, second))] = witnesses.witnesses(analysis["race_witness"])
    assert witnesses.is_confirmed(read(compiled), kernel, [first, second])
    assert not witnesses.is_confirmed(read(compiled), kernel, [first, second | {("thread", 0): first["thread", 0] ^ 2}])


UNLAUNCHED = """
KERNEL(error_race) { local int s[128]; s[T] = in[I]; p[I] = s[127 - T]; }
KERNEL(warning_race) { p[G * 64 + T] = in[T] + G; }
KERNEL(none_tile) { local int s[8][17]; s[Y][T] = in[T]; SYNC; if (T == 0 && Y == 0) p[G] = s[n][n]; }
KERNEL(none_stride) { p[G * n + T] = in[T] + G; }
KERNEL(none_row_length) { for (int j = 0; j < n; ++j) p[T * 16 + j] = in[j] + T; }
KERNEL(error_barrier) { local int s[128]; if (I >= n) return; s[T] = in[I]; SYNC; p[I] = s[T ^ 1]; }
KERNEL(error_barrier_in_loop) { local int s[128]; for (int i = T; i < 200; i += 128) { s[T] = i; SYNC; } p[I] = s[0]; }
KERNEL(none_even_loop) {
    local int s[128];
    for (int i = T % 128; i < 256; i += 128) { SYNC; s[T] = in[i]; SYNC; }
    p[I] = s[0];
}
KERNEL(none_taking_turns) { local int s[128]; if (T >= 64) SYNC; s[T] = in[I]; SYNC; if (T < 64) SYNC; p[I] = s[T]; }
KERNEL(warning_barrier) { local int s[128]; s[T] = 1; if (in[T]) SYNC; p[I] = s[T]; }
KERNEL(none_asserted) { local int s[128]; if (I >= n) __builtin_trap(); s[T] = in[I]; SYNC; p[I] = s[T ^ 1]; }
KERNEL(error_bounds) { local int s[128]; s[T] = in[I]; SYNC; p[I] = s[T + 1]; }
KERNEL(error_bounds_private) { int a[90]; for (int i = 0; i < 90; ++i) a[i] = in[i]; p[T] = a[T + 80]; }
KERNEL(none_bounded_by_caller) { local int s[16]; if (T < n) s[T] = in[T]; SYNC; if (T == 0) p[G] = s[0]; }
KERNEL(none_index_in_memory) { local int s[128]; s[T] = T; SYNC; p[I] = s[in[I]]; }
"""


def test_with_no_launch_an_error_holds_at_the_size_that_the_kernel_implies(tmp_path):
    findings = _analyzed(tmp_path / "unlaunched", UNLAUNCHED)[0].lint("race,divergent-barrier,out-of-bounds")
    checks = {"race": "race", "barrier": "divergent-barrier", "bounds": "out-of-bounds"}
    names = [name.split("_") for name in re.findall(r"KERNEL\((\w+)", UNLAUNCHED) if not name.startswith("none")]
    found = set(zip(findings["function"], findings["severity"], findings["check"], strict=True))
    assert found == {("_".join(words), words[0], checks[words[1]]) for words in names}
    messages = dict(zip(findings["function"], findings["message"], strict=True))
    assert "in groups of 128" in messages["warning_race"] and "s[128]" in messages["error_bounds"]


def _statement(rng, depth, counters):
    index = rng.choice(["T", "T", "63 - T", "T ^ 1", "T + 64", "2 * T", "2 * T + 1", "(T + 1) % 64"])
    if counters and rng.random() < 0.5:
        index = f"({index}) + {rng.choice([1, 64, 128])} * {rng.choice(counters)}"
    if depth and (kind := rng.random()) < 0.4:
        counter = f"k{depth}"
        head = rng.choice(["= 0; @ < 3; ++@", "= 0; @ < n; ++@", "= 2; @ > 0; @ >>= 1"]).replace("@", counter)
        inner = [*counters, counter] if kind < 0.3 else counters
        body = " ".join(_statement(rng, depth - 1, inner) for _ in range(rng.randint(1, 3)))
        return f"for (int {counter} {head}) {{ {body} }}" if kind < 0.3 else f"if (n > 2) {{ {body} }}"
    guard = rng.choice(["", "", "if (T < 16) ", "if (T % 2) "])
    return rng.choice(["SYNC;", "SYNC;", f"{guard}s[{index}] = T;", f"{guard}sum += s[{index}];"])


def test_generated_kernels_race_just_where_running_them_shows_it(tmp_path):
    rng, source = Random(5), ""
    for number in range(24):
        body = " ".join(_statement(rng, 2, []) for _ in range(4))
        start = "__builtin_assume(n == 3); volatile local int s[640]; int sum = 0;"
        start += " for (int i = 0; i < 10; ++i) s[64 * i + T] = 0; SYNC;"
        source += f"KERNEL(k{number}) {{ {start} {body} p[T] = sum; }}\n"
    analysis, compiled = _analyzed(tmp_path / "generated", source, "-O0", group_size=64, groups=1)
    module, launch = read(compiled), witnesses.Given(numbers=_ONE_GROUP)
    verdicts = _verdicts(analysis)
    decided = {name: verdict for name, verdict in verdicts.items() if verdict != "unknown"}
    assert decided == {name: "race" if run(module, name, launch).races else "free" for name in decided}
    assert len(decided) >= 22
    assert 4 < list(verdicts.values()).count("race") < 20


_ONE_GROUP = {("argument", 2): 3} | {
    (name, axis): number
    for name, numbers in {"size": (64, 1, 1), "groups": (1, 1, 1), "group": (0, 0, 0)}.items()
    for axis, number in enumerate(numbers)
}


SHADER = """#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Row { uint at[]; };
layout(push_constant) uniform Given { Row row; uint64_t address; uint count; };
shared uint tile[64];
uint mirrored(uint t) { return tile[63u - t]; }
void main() { uint t = gl_LocalInvocationID.x; BODY }
"""
SHADER_BODIES = {
    "tile[t] = t; barrier(); if (t < count) row.at[t] = mirrored(t);": "free",
    "tile[t] = t; if (t < count) row.at[t] = mirrored(t);": "race",
    "row.at[t / 2u] = t;": "race",
    "Row(address).at[t / 2u] = t;": "unknown",
}


def test_shaders_with_helpers_and_buffers_by_address(tmp_path):
    for number, body in enumerate(SHADER_BODIES):
        compile_to(tmp_path / f"s{number}", SHADER.replace("BODY", body))
    assert list(api.analyze(tmp_path)["race_verdict"].sort_values("file")["verdict"]) == list(SHADER_BODIES.values())


HIDDEN = """
__attribute__((const)) int elsewhere(void);
KERNEL(no_id) { p[0] += 1; }
KERNEL(id_by_call) { p[0] = elsewhere(); }
KERNEL(group_by_assembly) { int g; __asm("s_mov_b32 %0, s8" : "=s"(g)); p[T] = g; }
"""


def test_a_kernel_that_shows_no_id_is_not_taken_for_one_thread(tmp_path):
    verdicts = _verdicts(_analyzed(tmp_path / "hidden", HIDDEN)[0])
    assert verdicts == dict.fromkeys(["no_id", "id_by_call", "group_by_assembly"], "unknown")


UNDECIDED = """
__attribute__((noinline)) int down(int k) { if (k > 3) SYNC; return k ? 3 * down(k - 1) + down(k / 2) : 0; }
KERNEL(recursive) { p[I] = down(T); }
KERNEL(irreducible) {
    local int s[16];
    if (in[T]) goto inside;
    while (n--) { s[T + n] = 1; inside: SYNC; }
}
KERNEL(by_atomic) { if (__atomic_fetch_add(p, 1, __ATOMIC_RELAXED)) SYNC; }
KERNEL(by_memory) { local int s[128]; s[T] = T; SYNC; p[I] = s[in[I]]; }
KERNEL(by_caller) { local int s[128]; s[T] = T; SYNC; p[I] = s[n]; }
KERNEL(late) { int a[1500]; for (int i = 0; i < 2000; ++i) a[i] = in[i]; p[I] = a[T]; }
KERNEL(proved) { local int s[128]; if (T + T < 2 * T + n) SYNC; s[T] = T; SYNC; p[I] = s[127 - T]; }
KERNEL(found) { local int s[128]; if (T) SYNC; s[T + 1] = T; p[I] = s[in[I]]; }
"""


def test_each_check_says_which_kernels_it_left_undecided(tmp_path):
    analysis, compiled = _analyzed(tmp_path / "k", UNDECIDED, "-O0", group_size=128, groups=4)
    barriers, bounds = (_unknown(analysis, check) for check in ("divergent-barrier", "out-of-bounds"))
    assert set(barriers) == {"recursive", "irreducible", "by_atomic"}
    assert set(bounds) == {"irreducible", "by_memory", "by_caller", "late"}
    assert "recursive" in barriers["recursive"] and "several entries" in bounds["irreducible"]
    assert "contents of memory" in bounds["by_memory"] and "an argument" in bounds["by_caller"]
    with pytest.warns(UserWarning, match="unknown: out-of-bounds in 4 kernels;"):
        analysis.lint("out-of-bounds")
    options = "--select divergent-barrier,out-of-bounds --group-size 128 --groups 4 --format sarif --show-unknown"
    _, out, err = warplog("lint", compiled, *options.split())
    assert "Unknown: divergent-barrier in 3 kernels, out-of-bounds in 4 kernels\n" in err and "[race]" not in err
    assert f"unknown: by_caller: {bounds['by_caller']} [out-of-bounds]" in err
    notes = json.loads(out)["runs"][0]["invocations"][0]["toolExecutionNotifications"]
    assert {(each["associatedRule"]["id"], each["locations"][0]["logicalLocations"][0]["name"]) for each in notes} == {
        *(("divergent-barrier", name) for name in barriers),
        *(("out-of-bounds", name) for name in bounds),
    }


def test_a_spent_budget_leaves_every_check_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(prover.Prover, "is_spent", True)
    monkeypatch.setattr("warplog.results.sessions.is_supervised", lambda: True)  # So that it is solved in this process.
    source = "KERNEL(k) { local int s[128]; if (T) SYNC; s[T + 1] = T; p[I] = s[T]; }"
    analysis = _analyzed(tmp_path / "k", source, group_size=128, groups=4)[0]
    assert _unknown(analysis, "divergent-barrier") == _unknown(analysis, "out-of-bounds") == {"k": prover.BUDGET}
    assert _verdicts(analysis) == {"k": "unknown"}


ASSUMING = """
KERNEL(one_group) { p[T] += 1; }
KERNEL(one_row) { p[(long)G * 256 + T] += 1; }
KERNEL(reads_only) { if (in[T]) __builtin_amdgcn_s_sleep(1); }
"""


def test_a_proof_names_the_axes_that_it_takes_for_size_one(tmp_path, inline_workers):
    analysis, compiled = _analyzed(tmp_path / "k", ASSUMING)
    assert set(_verdicts(analysis).values()) == {"free"}
    assert sorted(analysis["race_assumption"][["function", "reason"]].values.tolist()) == [
        ["one_group", "a group has one thread along y and z"],
        ["one_group", "there is one group along x, y and z"],
        ["one_row", "a group has one thread along y and z"],
        ["one_row", "there is one group along y and z"],
    ]
    err = warplog("lint", compiled, "--select", "race", "--show-unknown").err
    assert "3 kernels proved free (2 of them only if" in err and "assumed: one_group: there is one group along x" in err
    assert _verdicts(api.analyze(compiled, measure=False, group_size=64, groups=2))["one_group"] == "race"
    warplog("report", compiled, "--no-measure", "--select", "race", "-o", tmp_path / "page.html")
    packed = re.search(r"H4sI[\w+/=]+", (tmp_path / "page.html").read_text(encoding="utf-8"))[0]
    assert b"by proof, if a group has one thread along y and z and there" in gzip.decompress(base64.b64decode(packed))


def test_a_barrier_for_global_memory_does_not_order_an_unknown_shared_object(tmp_path):
    source = """KERNEL(%s) {
        local int *s = (local int *)(size_t)n;
        if (T == 0) *s = 1;
        barrier(%s);
        if (*s) __builtin_amdgcn_s_sleep(1);
    }"""
    source = source % ("wrong", "CLK_GLOBAL_MEM_FENCE") + source % ("right", "CLK_LOCAL_MEM_FENCE")
    verdicts = _verdicts(_analyzed(tmp_path / "k", source, group_size=128, groups=1)[0])
    assert verdicts == {"wrong": "unknown", "right": "free"}
