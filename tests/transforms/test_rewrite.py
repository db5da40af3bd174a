"""The pass `rewrite`: what it applies, what it proves, and what it refuses."""

import re
from pathlib import Path

import pytest

import warplog
from tests.support import spirv
from tests.support.cli import warplog as cli
from tests.support.executor import Launch, difference, run
from tests.support.vulkan import lavapipe, needs_lavapipe
from warplog.ir import parse
from warplog.transforms import analyses
from warplog.transforms.rewrite import driver, proof

EXAMPLES = Path(__file__).parents[2] / "examples"
SHIFT, DEAD_STORES = ((EXAMPLES / f"{name}.dl").read_text() for name in ("division_to_shift", "dead_stores"))
SIGNED_SHIFT = SHIFT.replace('"udiv"', '"sdiv"').replace('"lshr"', '"ashr"')


@pytest.fixture
def lower(tmp_path, monkeypatch):
    """Gives the output and the plan."""
    monkeypatch.chdir(tmp_path)

    def lowered(module, rules, passes="rewrite"):
        name = "f.ll" if isinstance(module, str) else "f.spv"
        Path(name).write_bytes(module.encode() if isinstance(module, str) else module)
        Path("mine.dl").write_text(rules)
        result = warplog.lower(name, passes, rules="mine.dl", measure=False)
        data = result.data_for(name)
        return data.decode() if isinstance(module, str) else data, list(
            zip(result.plan.action, result.plan.value, strict=True)
        )

    return lowered


def replacing(name, term):
    """A rule in which `%x` stands for that value, and `@i32` for that type."""
    values, types = (sorted(set(re.findall(rf"{mark}(\w+)", term))) for mark in "%@")
    atoms = [f'value_name(old, "{name}")', *(f'value_name(v_{each}, "%{each}")' for each in values)]
    atoms += [f'type_name(t_{each}, "{each}")' for each in types]
    term = re.sub(r"@(\w+)", r"t_\1", re.sub(r"%(\w+)", r"$Existing(v_\1)", term))
    return f"rewrite_replace(old, {term}) :- {', '.join(atoms)}.\n"


def erasing(text):
    return f'rewrite_erase(i) :- instruction_text(i, text), contains("{text}", text).\n'


def function(body, returned="i32 %r"):
    head = f"define {returned.rpartition(' ')[0]} @f(i32 %x, i32 %y, i1 %c, i1 %d, ptr %p, float %g)"
    return f"{head} {{\nentry:\n{body}\nret {returned}\n}}\n"


def test_with_no_rule_for_a_hook_nothing_is_evaluated(lower, monkeypatch):
    monkeypatch.setattr(analyses.Analyses, "read", None)
    assert lower(function("%r = udiv i32 %x, 8"), ".decl mine(v: Value)\nmine(v) :- divergent(v).")[1] == []


def test_a_division_becomes_a_shift_by_default(lower):
    text, plan = lower(function("%q = udiv i32 %x, 8\n%r = udiv i32 %q, 6"), SHIFT, None)
    assert "%q = lshr i32 %x, 3\n  %r = udiv i32 %q, 6" in text
    assert plan == [("replace (proved)", "%q = lshr(%x, 3)")]


def test_the_signed_shift_is_refused_with_a_negative_dividend_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f.ll").write_text(function("%v = load i32, ptr %p\n%r = sdiv i32 %v, 8"))
    Path("mine.dl").write_text(SHIFT + SIGNED_SHIFT.partition("exponent).\n\n")[2])
    result = cli("lower", "f.ll", "-o", "out.ll", "--rules", "mine.dl")
    found = re.search(r"mine.dl:17 is wrong: with %v = (-\d+), the value is (-?\d+) but the term is (-\d+)", result.err)
    dividend, old, new = map(int, found.groups())
    assert old == int(dividend / 8) != new == dividend >> 3
    assert result.status and not Path("out.ll").exists()


BRANCH = "%t = icmp {} i32 %x, 0\nbr i1 %t, label %a, label %b\nb:\nret i32 0\na:\n%r = sdiv i32 %x, 4"
ASHR = '$Binary("ashr", %x, $Integer(@i32, 2))'
LOOP = """br label %loop
loop:
%i = phi i32 [ {}, %entry ], [ %n, %loop ]
%r = sdiv i32 %i, 4
%n = add nsw i32 %i, 1
%t = icmp slt i32 %n, 100
br i1 %t, label %loop, label %done
done:"""
VERDICTS = {
    "a flag": ("%s = shl nsw i32 %x, 1\n%r = ashr i32 %s, 1", "%x", "proved"),
    "no flag": ("%s = shl i32 %x, 1\n%r = ashr i32 %s, 1", "%x", "refused"),
    "a branch": (BRANCH.format("sge"), ASHR, "proved"),
    "the other branch": (BRANCH.format("slt"), ASHR, "refused"),
    "a range": (LOOP.format(0), ASHR.replace("%x", "%i"), "proved"),
    "a range with negatives": (LOOP.format(-3), ASHR.replace("%x", "%i"), "refused"),
    "poison from an unused operand": ("%r = and i32 %x, 0", '$Binary("sub", %y, %y)', "refused"),
    "a new division": ("%r = mul i32 %x, 1", '$Binary("udiv", $Binary("mul", %x, %y), %y)', "refused"),
    "a minimum": ("%t = icmp slt i32 %y, %x\n%r = select i1 %t, i32 %y, i32 %x", '$Binary("smin", %x, %y)', "proved"),
    "a variable": ("%a = alloca i32\nstore i32 %x, ptr %a\n%r = load i32, ptr %a", "%x", "proved"),
    "another value than the variable's": (
        "%a = alloca i32\nstore i32 %x, ptr %a\n%r = load i32, ptr %a",
        "%y",
        "refused",
    ),
    "memory": ("store i32 %x, ptr %p\n%r = load i32, ptr %p", "%x", "unproved: memory"),
    "two loads": (
        "%a = load i32, ptr %p\n%b = load i32, ptr %p\n%r = sub i32 %a, %b",
        "$Integer(@i32, 0)",
        "unproved: memory",
    ),
    "what no memory allows": (
        "%v = load i8, ptr %p\n%w = zext i8 %v to i32\n%r = and i32 %w, %x",
        "$Integer(@i32, -1)",
        "refused",
    ),
    "floats": (
        "%r = fptosi float %g to i32",
        '$Cast("fptosi", @i32, $Binary("fmul", %g, $Float(@float, 1.0)))',
        "unproved: floats",
    ),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_verdicts(lower, name):
    body, term, verdict = VERDICTS[name]
    if verdict == "refused":
        with pytest.raises(warplog.IRError, match=r"mine\.dl:1 is wrong: with .* but the term"):
            lower(function(body), replacing("%r", term))
    else:
        assert [action for action, _ in lower(function(body), replacing("%r", term))[1]] == [f"replace ({verdict})"]


def test_a_spent_budget_leaves_it_unproved(lower, monkeypatch):
    monkeypatch.setattr(proof, "STEPS", 2000)
    module = function("%q = udiv i32 %x, %y\n%m = mul i32 %q, %y\n%r = sub i32 %x, %m")
    text, plan = lower(module, replacing("%r", '$Binary("urem", %x, %y)'))
    assert "%r = urem i32 %x, %y" in text and plan[0][0] == "replace (unproved: budget)"


DIAMOND = """%one = add i32 %x, 1
br i1 %c, label %a, label %b
a:
%side = add i32 %x, 1
br label %b
b:
%i = phi i32 [ %one, %entry ], [ %side, %a ]
%j = phi i32 [ %one, %entry ], [ %side, %a ]
%r = add i32 %i, %j"""
REFUSALS = {
    "the value is a i32, and the term a i1": replacing("%r", "%c"),
    "'add' does not take a i32 and a float": replacing("%r", '$Binary("add", %x, %g)'),
    "$Binary cannot be 'lsh'": replacing("%r", '$Binary("lsh", %x, %x)'),
    "'zext' does not turn a i32 into a i32": replacing("%r", '$Cast("zext", @i32, %x)'),
    "4294967296 is no i32": replacing("%r", "$Integer(@i32, 4294967296)"),
    "names a value or a type that the module does not have": replacing("%r", "$Existing(as(999, Value))"),
    "%side is not defined on every path": replacing("%i", "%side"),
    "%r is not defined on every path": replacing("%i", "%r"),
    "%r is the value itself": replacing("%r", '$Binary("or", %r, %r)'),
    "only an argument or a result": replacing("1", "%x"),
    "by the rule at mine.dl:2": replacing("%i", "%one") + replacing("%i", "%j"),
    "each needs the other": replacing("%i", "%j") + replacing("%j", "%i"),
    "`%r = add i32 %i, %j` reads its result": erasing("%j = "),
    "the term of another rewrite reads": erasing("%j = ") + erasing("%r = ") + replacing("%r", "%j"),
    "it ends its block": erasing("ret"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_rule(lower, cause):
    with pytest.raises(warplog.IRError, match=r"nothing was written.* by the rule at mine\.dl:\d") as refusal:
        lower(function(DIAMOND), REFUSALS[cause])
    assert cause in str(refusal.value)


def test_phis_and_arguments_are_replaced_after_the_last_phi(lower):
    rules = replacing("%i", '$Binary("xor", %j, $Integer(@i32, 0))') + replacing("%j", '$Binary("or", %one, %one)')
    text, _ = lower(function(DIAMOND), rules.replace(":- ", ':- opcode(phi, "phi"), def(phi, old), '))
    assert "phi" not in text and text.index("or i32 %one") < text.index("xor i32 %j")


def test_rounds_go_on_until_nothing_changes_or_to_the_limit(lower, monkeypatch):
    chain = function("%a = add i32 %x, 1\n%b = add i32 %a, 1\n%e = add i32 %b, 1\n%r = add i32 %e, 1")
    rules = """rewrite_replace(v, $Binary("add", $Existing(x), $Integer(t, m + n))) :-
        opcode(i, "add"), def(i, v), value_type(v, t), operand(i, 0, u), operand(i, 1, k), integer_constant(k, n),
        opcode(j, "add"), def(j, u), operand(j, 0, x), operand(j, 1, l), integer_constant(l, m)."""
    assert "%r = add i32 %x, 4" in lower(chain, rules)[0]
    monkeypatch.setattr(driver, "MAX_ROUNDS", 1)
    assert "rewrite stopped after 1 rounds" in warplog.lower("f.ll", "rewrite", rules="mine.dl").messages[0]


STORES = """target triple = "amdgcn-amd-amdhsa"
declare void @unknown()
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca i32, addrspace(5)
  store i32 101, ptr addrspace(5) %a
  store i32 2, ptr addrspace(5) %a
  %v = load i32, ptr addrspace(5) %a
  store i32 103, ptr addrspace(5) %a
  store i32 104, ptr addrspace(1) %p
  store i32 5, ptr addrspace(1) %p
  %w = load i32, ptr addrspace(1) %q
  store i32 6, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  store volatile i32 7, ptr addrspace(1) %p
  store i32 8, ptr addrspace(1) %p
  store i8 9, ptr addrspace(1) %p
  call void @unknown()
  store i8 10, ptr addrspace(1) %p
  %s = add i32 %v, %w
  %h = udiv i32 %s, 4
  store i32 %h, ptr addrspace(1) %q
  ret void
}"""


def test_the_examples_remove_only_dead_stores_and_keep_the_behaviour(lower):
    text, plan = lower(STORES, DEAD_STORES + SHIFT)
    assert re.findall(r"store (?:volatile )?i\d+ (\d+)", text) == [*"256789", "10"]
    assert [action for action, _ in plan] == ["replace (proved)", *["erase (unproved)"] * 3]
    # The executor takes every store to global memory for an output.
    seen = STORES.replace("store i32 104, ptr addrspace(1) %p", "")
    before, after = (run(parse(each.encode(), "f.ll"), "k", Launch(seed=1)) for each in (seen, text))
    assert difference(before, after) is None


SHADER = """#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Words { uint words[]; };
void main() {
    uint lane = gl_GlobalInvocationID.x, x = words[lane];
    uint dead = 77u;
    dead = x / 8u;
    int signed = int(x) / 4;
    ivec2 pair = ivec2(x, lane) * ivec2(4);
    float real = float(x & 255u) * 2.0;
    words[lane] = dead + uint(signed + pair.x + pair.y) + uint(real);
    dead = 78u;
}"""
# Each of these is right, and makes the builder convert between signed and unsigned types, or declare something new.
SPIRV_TERMS = """
rewrite_replace(v, $Binary("mul", $Binary("udiv", $Existing(x), $Integer(t, 1)), $Select(yes, four, $Existing(x)))) :-
    opcode(i, "mul"), def(i, v), value_type(v, t), operand(i, 0, x), operand(i, 1, k), constant_element(k, 0, _),
    def(j, x), opcode(j, "construct"), four = $Integer(t, 4), yes = $Compare("ule", $Existing(x), $Integer(t, -1)).
rewrite_replace(v, $Binary("fsub", $Existing(x), $Unary("fneg", $Binary("fdiv", $Existing(x), one)))) :-
    opcode(i, "fmul"), def(i, v), value_type(v, t), operand(i, 0, x),
    one = $Cast("uitofp", t, $Compare("olt", $Float(t, -0.5), $Existing(x))).
"""


@spirv.needs_glslang
@spirv.needs_spirv_tools
def test_spirv_is_rewritten_and_refused_as_llvm_is(lower):
    shader = spirv.compile_glsl(SHADER, "comp")
    binary, plan = lower(shader, SHIFT + DEAD_STORES)
    spirv.validate(binary)
    assert sorted(action for action, _ in plan) == [*["erase (unproved)"] * 2, "replace (proved)"]
    assert "OpUDiv" not in spirv.disassemble(binary)
    with pytest.raises(warplog.IRError, match=r"is wrong: with %\d+ = -\d"):
        lower(shader, SIGNED_SHIFT)


@spirv.needs_glslang
@spirv.needs_spirv_tools
@needs_lavapipe
def test_rewritten_spirv_computes_the_same(lower):
    shader = spirv.compile_glsl(SHADER, "comp")
    binary, plan = lower(shader, SHIFT + DEAD_STORES + SPIRV_TERMS)
    spirv.validate(binary)
    assert [action for action, _ in plan].count("replace (proved)") == 2 and "FDiv" in spirv.disassemble(binary)
    words = [0, 1, 9, 255, 2**31, 2**32 - 1, 2**32 - 9, 123456789]
    assert lavapipe().run(binary, words) == lavapipe().run(shader, words) != words
