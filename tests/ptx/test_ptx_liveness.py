"""SSA form keeps the liveness of the registers, on random control flow."""

from random import Random

import pytest

from tests.support.ptx import HEADER, REGISTERS, analyzed, liveness_differences, naive_liveness

STATEMENTS = [
    "mov.u32 R, 7;",
    "mov.u32 R, %tid.x;",
    "add.s32 R, R, R;",
    "mad.lo.s32 R, R, 4, R;",
    "setp.lt.and.s32 P|%p0, R, R, !P;",
    "selp.b32 R, R, R, P;",
    "mov.u32 R, tile;",
    "ld.shared.v2.b32 {R, %r0}, [R+8];",
    "st.shared.v2.b32 [R], {R, R};",
    "atom.shared.add.u32 R, [R], R;",
    "shfl.sync.bfly.b32 R|P, R, 1, 31, -1;",
    "bar.sync R;",
    "{ .reg .b32 %r1; mov.u32 %r1, R; add.s32 %r2, %r1, 1; }",
]


def function(name, rng):
    count, lines = rng.randrange(2, 9), []
    for block in range(count):
        lines.append(f"L{block}:")
        for text in rng.choices(STATEMENTS, k=rng.randrange(1, 6)):
            lines.append(rng.choice(["", "", "@P ", "@!P "]) * (text[0] != "{") + text)
        targets = [f"L{rng.randrange(count)}" for _ in range(3)]
        table = f"T{block}: .branchtargets {', '.join(targets)};\nbrx.idx R, T{block};"
        lines.append(
            rng.choice(["", "@P ret;", table, *(f"{guard}bra {targets[0]};" for guard in ("", "@P ", "@!P "))])
        )
    names = {"R": "%r", "P": "%p"}
    body = "".join(f"{names[each]}{rng.randrange(1, 6)}" if each in names else each for each in "\n".join(lines))
    return f".entry {name}()\n{{\n{REGISTERS}{body}\nret;\n}}\n"


@pytest.mark.parametrize("seed", range(2))
def test_liveness_is_that_of_the_registers(seed, tmp_path):
    rng = Random(seed)
    text = HEADER + ".shared .align 16 .b8 tile[64];\n" + "".join(function(f"k{at}", rng) for at in range(80))
    compared, differences = liveness_differences(tmp_path / "k.ptx", analyzed(tmp_path, text))
    assert compared > 200 and differences == []


def test_the_naive_solver_keeps_what_a_guard_may_not_replace():
    body = "mov.u32 %r1, 1; mov.u32 %r2, 2; setp.eq.s32 %p1, %r1, 0; bra L; L: @%p1 mov.u32 %r1, 3; mov.u32 %r2, 4;"
    text = f"{HEADER}.entry k() {{ {REGISTERS} {body} st.shared.v2.b32 [%r3], {{%r1, %r2}}; ret; }}"
    assert naive_liveness(text, "k") == {0: set(), 4: {"%r1", "%p1"}}
