"""The solver's verdicts against trying every input, on integers of three bits."""

import random
from itertools import product

from warplog.ir import parse
from warplog.transforms.rewrite.proof import Prover
from warplog.transforms.rewrite.surroundings import Knowledge, Surroundings
from warplog.transforms.rewrite.terms import Replacement

POISON = None
FLAGS = {"add": "nsw nuw", "sub": "nsw nuw", "mul": "nsw nuw", "shl": "nsw nuw", "or": "disjoint"}
FLAGS |= dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), "exact")
OPCODES = [*FLAGS, "and", "xor", "urem", "srem", "smin", "umax", "usub.sat", "uadd.sat", "fshl", "fshr", "select"]


class Undefined(Exception):
    pass


def signed(number):
    return number - 8 * (number > 3)


def apply(opcode, flag, a, b):
    """By the LangRef."""
    if opcode in ("udiv", "sdiv", "urem", "srem") and (not b or (opcode[0] == "s" and b == 7 and a in (4, POISON))):
        raise Undefined
    if opcode == "select":
        return POISON if a is POISON else b if a < 3 else 1
    if a is POISON or b is POISON or (opcode in ("shl", "lshr", "ashr") and b > 2):
        return POISON
    if flag == "nsw" or opcode in ("sdiv", "srem", "ashr", "smin"):
        a, b = signed(a), signed(b)
    exact = {
        **{"add": a + b, "sub": a - b, "mul": a * b, "and": a & b, "or": a | b, "xor": a ^ b},
        **{"smin": min(a, b), "umax": max(a, b), "usub.sat": max(a - b, 0), "uadd.sat": min(a + b, 7)},
        **{"fshl": (a * 8 + 5 << b % 3) // 8, "fshr": a * 8 + 5 >> b % 3, "shl": a * 2**b},
        **dict.fromkeys(("lshr", "ashr"), a // 2**b),
        **dict.fromkeys(("udiv", "sdiv"), b and int(a / b)),
        **dict.fromkeys(("urem", "srem"), b and a - b * int(a / b)),
    }[opcode]
    divisor = b if "div" in opcode else 2**b
    holds = {"nsw": -4 <= exact < 4, "nuw": 0 <= exact < 8, "disjoint": not a & b, "exact": exact * divisor == a}
    return exact % 8 if holds.get(flag, True) else POISON


def line(name, opcode, flag, a, b):
    if opcode == "select":
        return f"{name}.c = icmp ult i3 {a}, 3\n{name} = select i1 {name}.c, i3 {b}, i3 1"
    if opcode in ("smin", "umax", "usub.sat", "uadd.sat", "fshl", "fshr"):
        return f"{name} = call i3 @llvm.{opcode}.i3(i3 {a}, {'i3 5, ' * opcode.startswith('fsh')}i3 {b})"
    return f"{name} = {opcode} {flag} i3 {a}, {b}"


def step(rng, name, operands):
    opcode = rng.choice(OPCODES)
    flag = rng.choice(["", *FLAGS.get(opcode, "").split()])
    return name, opcode, flag, rng.choice(operands), rng.choice([*operands, rng.randrange(8), rng.randrange(3)])


def outcome(steps, x, y):
    known = {"%x": x, "%y": y}
    for name, opcode, flag, a, b in steps:
        known[name] = apply(opcode, flag, known.get(a, a), known.get(b, b))
    return known[name]


def refines(old, new):
    for x, y in product([*range(8), POISON], repeat=2):
        try:
            expected = outcome(old, x, y)
        except Undefined:
            continue
        try:
            if outcome(new, x, y) != expected and expected is not POISON:
                return False
        except Undefined:
            return False
    return True


def test_a_rewrite_is_proved_if_it_is_right_and_refuted_if_not():
    rng, cases = random.Random(1), {True: [], False: []}
    while min(map(len, cases.values())) < 120:
        old = [step(rng, "%a", ["%x", "%y"]), step(rng, "%old", ["%a"])]
        new = [step(rng, "%new", ["%x", "%y"])]
        cases[refines(old, new)].append((old, new))
    chosen = [(is_right, *case) for is_right, found in cases.items() for case in found[:120]]
    bodies = ("\n".join(line(*each) for each in old + new) for _, old, new in chosen)
    text = "".join(f"define i3 @f{at}(i3 %x, i3 %y) {{\n{body}\nret i3 %old\n}}\n" for at, body in enumerate(bodies))
    prover = Prover(has_poison=True)
    for (is_right, *case), function in zip(chosen, parse(text.encode(), "f.ll").functions, strict=True):
        instructions = function.blocks[0].instructions
        made = [each for each in instructions[:-1] if each.result.name.startswith("%new")]
        replacement = Replacement(instructions[-1].operands[0], made[-1].result, made, "", "")
        around = Surroundings(function, Knowledge())
        verdict = prover.at_first_sight(replacement, around) or prover.in_earnest(replacement, around)
        assert (verdict.unproved, not verdict.refuted) == ("", is_right), case
