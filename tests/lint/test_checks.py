"""The checks on compiled sources: the examples of the manual, and what must and must not be reported beside them."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import warplog as api
from warplog.lint.checks import described_checks

pytestmark = pytest.mark.skipif(
    not (shutil.which("clang-22") and shutil.which("glslangValidator")), reason="needs clang-22 and glslangValidator"
)

PAGE = (Path(__file__).parents[2] / "docs/checks.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^## (\S+)\n.*?^```diff\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


def compile_to(path, source, level="-O2", processor="gfx90a"):
    """Gives the file with the IR."""
    if source.startswith("#version"):
        written, output = path.with_suffix(".comp" if "local_size" in source else ".frag"), path.with_suffix(".spv")
        command = ["glslangValidator", "-V", "-g"]
    else:
        written, output = path.with_suffix(".cl"), path.with_suffix(".ll")
        command = f"clang-22 --target=amdgcn-amd-amdhsa -mcpu={processor} -nogpulib {level} -S -emit-llvm".split()
        command.append("-gline-tables-only")
    written.write_text(source)
    subprocess.run([*command, written, "-o", output], check=True, capture_output=True)
    return output


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for check, example in EXAMPLES.items():
        for version, dropped in (("bug", "+"), ("fix", "-")):
            lines = [line[1:] for line in example.splitlines() if not line.startswith(dropped)]
            compile_to(folder / f"{check}_{version}", "\n".join(lines))
    findings = api.analyze(folder).lint()
    return findings.assign(name=[Path(each).stem for each in findings["file"]])


@pytest.mark.parametrize("check", described_checks())
def test_the_manuals_bug_is_found_and_its_fix_is_clean(manual, check):
    bug, fix = (manual[manual["name"] == f"{check}_{version}"] for version in ("bug", "fix"))
    severity = re.search(rf"## {check}\n\nAn? (\w+)", PAGE)[1]
    assert (check, severity) in set(zip(bug["check"], bug["severity"], strict=True))
    assert check not in set(fix["check"]) and "error" not in set(fix["severity"])


MARKED = """
#define T int t = get_local_id(0)
kernel void products(global float *p, int a, int b, local float *tile) {
    T;
    p[a * b + t] = 1;  // index-overflow
    p[(a & 255) * (b & 1023) + t] = 2;
    p[a / b * b + t] = 3;
    p[(b * p[0] > 0 ? t : 0) + (a * a & 63)] = 4;
    tile[b * b + t] = 5;
    p[a - (a >> 1) * b] = 6;
    p[(int)get_group_id(1) * (int)get_num_groups(0)] = 7;
}
kernel void rows(global float *p, int y, int z, int width, int depth) {
    T;
    p[y * width + t] = 1;  // index-overflow
    p[z * width + t] = 2;
    p[y * depth + t] = 3;  // index-overflow
    p[(z + 1) * width + t] = 4;
    p[(z + 2) * depth + t] = 5;
    p[(z + 3) * depth + t] = 6;
}
kernel void narrow(global float *p, int y, int width, uint z, uint depth) {
    p[mad24(y, width, 1)] = 1;
    p[(y << 8 >> 8) * (width << 8 >> 8)] = 2;
    p[(z & 0xffffff) * (depth & 0xffffff)] = 3;
    p[(y >> 8) * (width >> 8)] = 4;  // index-overflow
}
__attribute__((reqd_work_group_size(1, 64, 1))) kernel void one_wide(global float *p) { p[64 * get_global_id(0)] = 1; }
__attribute__((reqd_work_group_size(2, 32, 1))) kernel void two_wide(global float *p) {
    p[64 * get_global_id(0)] = 1;  // uncoalesced
}
typedef struct { float x, y, z; } Point;
kernel void gaps(global Point *whole, global Point *part, global float *wide, global float *out) {
    T;
    float sum = whole[t].x + whole[t].y + whole[t].z;
    sum += part[t].y;  // uncoalesced
    sum += wide[64 * t];  // uncoalesced
    out[255 - t] = sum;
}
kernel void doubles(global float *p, global double *q, int n) {
    T;
    double total = 0;
    for (int i = 0; i < n; ++i) total += p[i];
    p[t] = total;
    p[t + 256] = p[t + 512] * q[t];
    q[t] = p[t + 768] * 0.1;
    p[t + 1024] = p[t + 1280] * 0.1 / 0.7;  // double-precision
    p[t + 1536] = p[t + 1792] > 0.1;  // double-precision
}
kernel void arrays(global int *p) {
    T;
    int fixed[8], moving[64];
    for (int i = 0; i < 8; ++i) fixed[i] = p[i];
    for (int i = 0; i < 64; ++i) moving[i] = p[i + 8];
    for (int i = 0; i < 8; ++i) p[t] += fixed[7 - i];
    p[t] += moving[t & 63];  // private-array
}
"""
MARKED_SHADER = """#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { float level; };
layout(location = 0) in vec2 at;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 colour;
vec4 fetch(vec2 where) {
    return texture(image, where);  // divergent-derivative
}
void main() {
    colour = texture(image, at);
    if (level > 0.0) colour += texture(image, at * 2.0);
    if (material == 1 || gl_FrontFacing) colour += texture(image, at * 3.0);
    if (at.x > 0.5) {
        colour += texture(image, vec2(level));
        colour += fetch(at);
        if (material == 2)
            colour.x += dFdx(at.y);  // divergent-derivative
    }
    if (at.y < 0.1) discard;
    colour += texture(image, at * 4.0);
}
"""


def test_only_the_marked_lines_are_reported(tmp_path):
    sources = {"plain": (MARKED, "-O0"), "optimized": (MARKED, "-O2"), "shader": (MARKED_SHADER, "")}
    expected = Counter()
    for name, (source, level) in sources.items():
        compile_to(tmp_path / name, source, level)
        lines = enumerate(source.splitlines(), 1)
        expected.update((name, number, line.partition("// ")[2]) for number, line in lines if "// " in line)
    run = api.analyze(tmp_path)
    findings = run.lint({check for *_, check in expected})
    assert Counter((Path(row.file).stem, row.line, row.check) for row in findings.itertuples()) == expected
    assert len(run.filter(file="plain.ll")["needless_double"]) == 3
    assert all(name.endswith("arrays") for name in run["dynamic_index"]["function"])


def test_messages_name_objects_as_the_source_does(tmp_path):
    source = """kernel void k(global float *p, int n) {
        local float tile[64]; int t = get_local_id(0);
        tile[t / 2 * 32] = p[t * 64]; barrier(CLK_LOCAL_MEM_FENCE); p[t + n * n] = tile[t];
    }"""
    findings = api.analyze(compile_to(tmp_path / "k", source), group_size=64).lint(ignore="spill")
    said = {check: " ".join(rows["message"]) for check, rows in findings.groupby("check")}
    assert "of 'tile' " in said["bank-conflict"] and " tile[" in said["out-of-bounds"]
    assert "of argument 1 " in said["uncoalesced"] and "widen argument 2 to" in said["index-overflow"]


# An element type and its bytes, an index, and who takes part; each reads the same in C and in Python.
PATTERNS = [
    ("float", 4, "x * 32 + y", "1"),
    ("float", 4, "x * 33 + y + n", "1"),
    ("float", 4, "x * 2 + y * 32 + n", "1"),
    ("float", 4, "y * 32", "1"),
    ("float", 4, "x * 32", "x < 3"),
    ("float", 4, "x * 32 + y * 64", "x == n"),
    ("float", 4, "x * 32 + (x ^ y)", "1"),
    ("float", 4, "(x % 4) * 64 + (x >> 2)", "1"),
    ("short", 2, "x + y * 16", "1"),
    ("double", 8, "x + y * 16", "1"),
    ("double", 8, "x * 4", "1"),
    ("float4", 16, "x + y * 16", "1"),
    ("float4", 16, "x * 8", "1"),
]


def turns(size, index, condition):
    """By counting the words that each bank must take, in groups of 16 by 16."""
    together, banks = 128 // max(size, 4), {}
    for lane in range(32):
        names = {"x": lane % 16, "y": lane // 16, "n": 0}
        if eval(condition, names) and "n" not in condition:
            start = eval(index, names) * size
            for word in range(start // 4, (start + size + 3) // 4):
                banks.setdefault((lane // together, word % 32), set()).add(word)
    return max(map(len, banks.values()), default=1)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_degree_of_a_bank_conflict_is_what_counting_gives(tmp_path, level):
    kernels = [
        f"kernel void k{number}(local {kind} *tile, {kind} value, int n) {{"
        f"int x = get_local_id(0), y = get_local_id(1); if ({condition}) tile[{index}] = value; }}"
        for number, (kind, _, index, condition) in enumerate(PATTERNS)
    ]
    findings = api.analyze(compile_to(tmp_path / "k", "\n".join(kernels), level), group_size=(16, 16)).lint(
        "bank-conflict"
    )
    degrees = {row.line - 1: int(row.message.partition("-")[0]) for row in findings.itertuples()}
    assert [degrees.get(number, 1) for number in range(len(PATTERNS))] == [turns(*each[1:]) for each in PATTERNS]


def test_the_banks_are_the_processors_and_neighbours_make_one_access(tmp_path):
    source = """
    kernel void every_other(local float *tile) { tile[2 * get_local_id(0)] = 1; }
    kernel void pairs(local float *tile) { int t = get_local_id(0); tile[2 * t] = 1; tile[2 * t + 1] = t; }
    """
    for processor in ("gfx942", "gfx950"):
        compile_to(tmp_path / processor, source, "-O0", processor)
    findings = api.analyze(tmp_path).lint("bank-conflict")
    assert [(Path(row.file).stem, row.line) for row in findings.itertuples()] == [("gfx942", 2)]
