"""What recomputing frees is held against the pressure of the same code, really recomputed."""

from random import Random

from warplog.testing import analyze_snippet, rows

HEAD = 'target triple = "amdgcn-amd-amdhsa"\n'
WIDE = 40


def program(seed):
    """Each value's operands, which are none for a load; and the values that are read after the peak."""
    rng, operands = Random(seed), {}
    for name in (f"%v{number}" for number in range(16)):
        is_load = len(operands) < 2 or rng.random() < 0.25
        operands[name] = [] if is_load else [rng.choice(list(operands)), rng.choice([*operands, "%n", "%n", "7"])]
    return operands, rng.sample(list(operands), 9)


def kernel(seed, freed=()):
    operands, read = program(seed)
    before = [
        f"{name} = " + (f"sub i32 {', '.join(each)}" if each else "load volatile i32, ptr addrspace(3) null")
        for name, each in operands.items()
    ]
    after, again = [], {}

    def at_hand(name):
        if name not in operands or (name in read and name not in freed):
            return name
        assert operands[name], "a load cannot be repeated"
        if name not in again:
            after.append(f"{name}.again = sub i32 {', '.join(map(at_hand, operands[name]))}")
            again[name] = f"{name}.again"
        return again[name]

    for name in read:
        after.append(f"store volatile i32 {at_hand(name)}, ptr addrspace(3) null")
    wide = f"<{WIDE} x i32>"
    peak = [
        f"%wide = load volatile {wide}, ptr addrspace(3) null",
        f"store volatile {wide} %wide, ptr addrspace(3) null",
    ]
    return "\n".join([f"define amdgpu_kernel void @k{seed}(i32 %n) {{", *before, *peak, *after, "ret void\n}\n"])


def peaks(run):
    return {
        name: peak for name, bank, peak in rows(run, "own_pressure", "function", "bank", "peak") if bank == "vector"
    }


def test_recomputing_frees_what_the_rows_say_and_no_other_value_can_be():
    seeds = range(20)
    run = analyze_snippet(HEAD + "".join(map(kernel, seeds)))
    found = rows(run, "freed_by_recomputing", "function", "value", "registers")
    freed = {seed: {value for name, value, _ in found if name == f"k{seed}"} for seed in seeds}
    after = peaks(analyze_snippet(HEAD + "".join(kernel(seed, freed[seed]) for seed in seeds)))
    for name, peak in peaks(run).items():
        assert peak - after[name] == sum(registers for each, _, registers in found if each == name)

    def is_lost(name, operands, read):
        needed = [each for each in operands[name] if each in operands and each not in read]
        return not operands[name] or any(is_lost(each, operands, read) for each in needed)

    for seed in seeds:
        operands, read = program(seed)
        assert freed[seed] == {name for name in read if not is_lost(name, operands, read)}
    joined = rows(run, "remat_candidate", "function", "value") & rows(run, "live_at_peak", "function", "value")
    assert 0 < len(found) < len(joined)
