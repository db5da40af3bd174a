"""LLVM IR with a SPIR-V triple, written as a Vulkan shader: spirv-val judges its form, and lavapipe its behaviour."""

from pathlib import Path
from random import Random

import pytest

from tests.support.cli import warplog as cli
from tests.support.generator_graphs import arbitrary, dominators, structured
from tests.support.spirv import needs_spirv_tools, validate
from tests.support.vulkan import lavapipe, needs_lavapipe
from warplog.lowering.module import lower_each

pytestmark = needs_spirv_tools

FUEL = 20
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
TWO_ENTRIES = [[1, 2], [2, 3], [1, 3], []]
NESTED = [[1], [2], [3], [3, 4], [2, 5], [1, 6], []]
GRAPHS = [TWO_ENTRIES, NESTED, *(shape(Random(seed), 8) for seed in range(6, 11) for shape in (arbitrary, structured))]


def shader(graph):
    """Each block mixes its number into a hash, which picks the next block. A thread is a group, and has one word."""
    blocks = sorted(dominators(graph))
    text = f"""target triple = "spirv-unknown-vulkan1.3-compute"
@name = private constant [5 x i8] c"data\\00"
define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {{
entry:
  %thread = call i32 @llvm.spv.thread.id.i32(i32 0)
  %data = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %own = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %data, i32 %thread)
  %start = load i32, ptr addrspace(11) %own
  br label %b0
"""
    for block in blocks:
        sources = [source for source in blocks for target in graph[source] if target == block]
        hashes, fuels = (", ".join(f"[ %{name}{each}, %pick{each} ]" for each in sources) for name in "hf")
        default, *others = [f"%b{each}" for each in graph[block]] or ["%exit"]
        cases = " ".join(f"i32 {number}, label {each}" for number, each in enumerate(others, 1))
        way = f"switch i32 %way{block}, label {default} [ {cases} ]" if graph[block] else "unreachable"
        text += f"""b{block}:
  %in{block} = phi i32 {hashes or "[ %start, %entry ]"}
  %fuel{block} = phi i32 {fuels or f"[ {FUEL}, %entry ]"}
  %times{block} = mul i32 %in{block}, 1664525
  %h{block} = add i32 %times{block}, {block}
  %f{block} = sub i32 %fuel{block}, 1
  %high{block} = lshr i32 %h{block}, 16
  %way{block} = urem i32 %high{block}, {len(others) + 1}
  %spent{block} = icmp eq i32 %f{block}, 0
"""
        text += f"  br i1 %spent{block}, label %exit, label %pick{block}\npick{block}:\n  {way}\n" * bool(graph[block])
        text += "  br label %exit\n" * (not graph[block])
    results = ", ".join(f"[ %h{each}, %b{each} ]" for each in blocks)
    return f"{text}exit:\n  %result = phi i32 {results}\n  store i32 %result, ptr addrspace(11) %own\n  ret void\n}}\n"


def walk(graph, word):
    block = 0
    for _ in range(FUEL):
        word = (word * 1664525 + block) % 2**32
        if not graph[block]:
            break
        block = graph[block][(word >> 16) % len(graph[block])]
    return word


@pytest.fixture(scope="module")
def shaders(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("shader") / "main.ll" for _ in GRAPHS]
    for path, graph in zip(paths, GRAPHS, strict=True):
        path.write_text(shader(graph))
    return [each.data_for("main.spv") for each in lower_each(paths)]


def test_any_control_flow_gives_a_valid_shader(shaders):
    for binary in shaders:
        validate(binary)


@needs_lavapipe
def test_the_shader_computes_what_the_ir_does(shaders):
    words = [Random(each).getrandbits(32) for each in range(32)]
    for graph, binary in zip(GRAPHS, shaders, strict=True):
        assert lavapipe().run(binary, words, groups=len(words)) == [walk(graph, each) for each in words], graph


def test_the_object_of_a_spirv_triple_is_a_spv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/main.ll").write_text(shader(TWO_ENTRIES))
    assert cli("lower", "in/main.ll", "-o", "one.spv", "--emit", "obj").status == 0
    assert cli("lower", "in", "-o", "out", "--emit", "obj").status == 0
    validate(Path("one.spv").read_bytes())
    assert Path("out/main.spv").read_bytes() == Path("one.spv").read_bytes()
