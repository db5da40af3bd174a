"""Machine IR has the accesses that the LLVM IR had from which `llc` selected it."""

import shutil
import subprocess

import pytest

from tests.support.mir import mir_text
from warplog.testing import analyze_snippet, rows

RULES = """
.decl moved(space: symbol, kind: symbol, bytes: number, align: number)
moved(space, kind, bytes, align) :- access(at, address, kind, bytes, align), access_space(at, address, space).
.decl displaced(space: symbol, offset: number)
displaced(space, offset) :- access_displacement(at, address, offset), access_space(at, address, space).
"""
FUNCTION = """
target triple = "amdgcn-amd-amdhsa"
define void @f(ptr addrspace(1) %global, ptr addrspace(3) %shared, ptr addrspace(5) %private, ptr %any) {
  %a = getelementptr inbounds i8, ptr addrspace(1) %global, i64 48
  %wide = load <4 x i32>, ptr addrspace(1) %a, align 4
  %b = getelementptr inbounds i8, ptr addrspace(3) %shared, i32 64
  store <4 x i32> %wide, ptr addrspace(3) %b, align 16
  %byte = load volatile i8, ptr addrspace(5) %private
  store i8 %byte, ptr %any
  %old = atomicrmw umax ptr addrspace(3) %shared, i32 1 syncscope("workgroup") monotonic
  %was = cmpxchg ptr addrspace(1) %global, i64 1, i64 2 syncscope("agent") acquire monotonic
  store atomic i32 %old, ptr addrspace(1) %a release, align 4
  ret void
}
"""


@pytest.mark.skipif(not shutil.which("llc-22"), reason="needs llc-22")
@pytest.mark.parametrize(
    "options",
    [
        "-mcpu=gfx90a -stop-after=finalize-isel",
        "-mcpu=gfx1100 -stop-after=virtregrewriter,2",
        "-mcpu=gfx942 -global-isel -stop-after=irtranslator",
    ],
)
def test_selection_keeps_the_accesses(options):
    command = ["llc-22", *options.split(), "-o", "-"]
    text = subprocess.run(command, input=FUNCTION, capture_output=True, text=True, check=True).stdout
    run = analyze_snippet(text, RULES, suffix=".mir")
    assert rows(run, "moved") == {
        *(
            ("global", "read", 16, 4),
            ("shared", "write", 16, 16),
            ("private", "read", 1, 1),
            ("generic", "write", 1, 1),
        ),
        *(("shared", "read", 4, 4), ("shared", "write", 4, 4), ("global", "read", 8, 8), ("global", "write", 8, 8)),
        ("global", "write", 4, 4),
    }
    assert rows(run, "atomic", "operation", "ordering", "scope") == {
        ("umax", "relaxed", "group"),
        ("compare_exchange", "acquire", "device"),
        ("store", "release", "system"),
    }
    assert rows(run, "memory_access", "instruction", "address") == rows(run, "access", "instruction", "address")
    assert rows(run, "memory_access", "space") == rows(run, "moved", "space")
    assert ("volatile",) in rows(run, "access_property", "property") and not rows(run, "unknown_access")
    if "global-isel" not in options:
        assert {row for row in rows(run, "displaced") if row[1]} == {("global", 48), ("shared", 64)}


LINES = {
    "GLOBAL_STORE_DWORDX2_SADDR $vgpr0, $vgpr2_vgpr3, $sgpr4_sgpr5, 8, 0": ("$sgpr4", "write", 8, "global"),
    "$vgpr1 = BUFFER_LOAD_UBYTE_OFFEN $vgpr0, $sgpr8_sgpr9_sgpr10_sgpr11, 0, 0": ("$sgpr8", "read", 1, "global"),
    "BUFFER_STORE_DWORD_OFFEN $vgpr1, %stack.0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0 :: (store (s32), addrspace 5)": (
        "%stack.0",
        "write",
        4,
        "private",
    ),
    "$vgpr2_vgpr3 = DS_READ2_B32 $vgpr7, 0, 9, 0 :: (load (s32), addrspace 3), (load (s32), addrspace 3)": (
        "$vgpr7",
        "read",
        8,
        "shared",
    ),
    "$vgpr1 = IMAGE_LOAD_V1_V1 $vgpr0, $sgpr12_sgpr13_sgpr14_sgpr15, 1 :: (load (s32), addrspace 8)": (
        "$sgpr12",
        "read",
        -1,
        "global",
    ),
}


def test_the_address_of_each_family():
    others = ["GLOBAL_LOAD_LDS_DWORD $vgpr0_vgpr1, 0, 0 :: (load (s32)), (store (s32))", 'INLINEASM &"", 1']
    rules = """.decl seen(address: Value, kind: symbol, bytes: number, space: symbol)
        seen(address, kind, bytes, space) :- access(at, address, kind, bytes, _), access_space(at, address, space)."""
    run = analyze_snippet(mir_text("\n".join([*LINES, *others, "S_BARRIER"])), rules, suffix=".mir")
    assert rows(run, "seen") == set(LINES.values())
    assert not rows(run, "access_displacement")
    assert len(rows(run, "unknown_access", "instruction")) == len(others)
    assert rows(run, "barrier", "scope") == {("group",)}
