"""What `lint` does with findings, shown on a check of the user's own."""

import csv
import io
import json
import os
import shutil
from pathlib import Path

import pytest

import warplog as api
from tests.support import built, explained
from tests.support.cli import warplog
from warplog.corpus import allocations
from warplog.lint.threads import solver

RULES = """
finding(i, "division", "error", "a division") :- opcode(i, "sdiv").
finding(i, "remainder", "note", "a remainder") :- opcode(i, "srem").
finding_place(i, "division", other, "the divisor") :- opcode(i, "sdiv"), operand(i, 1, v), def(other, v).
"""
DIVIDES, TAKES_REST = "\ta = é / b;", "    a = a % b;"


def build(lines, name="k", copies=1, debug=True, functions=("f",)):
    """A source, and IR with `copies` instructions for each operator in it."""
    Path(f"{name}.c").write_text("\n".join(["int b = a + 1;", *lines, ""]), encoding="utf-8")
    text = ['target triple = "amdgcn-amd-amdhsa"']
    for number, function in enumerate(functions, 10):

        def at(line, column, scope=number):
            return f", !dbg !DILocation(line: {line}, column: {column}, scope: !{scope})" * debug

        text += [f"define void @{function}(i32 %a) {f'!dbg !{number}' * debug} {{", f"%b = add i32 %a, 1{at(1, 11)}"]
        for line, code in enumerate(lines, 2):
            for mark, opcode in ((b" / ", "sdiv"), (b" % ", "srem")):
                if (column := code.encode().find(mark) + 2) > 1:
                    text += [f"%v{line}.{n} = {opcode} i32 %a, %b{at(line, column)}" for n in range(copies)]
        text += ["ret void", "}"]
        text += [f'!{number} = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)']
    text += [
        "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}",
        "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)",
        f'!1 = !DIFile(filename: "{name}.c", directory: "{Path.cwd()}")',
        '!2 = !{i32 2, !"Debug Info Version", i32 3}',
    ]
    Path(f"{name}.ll").write_text("\n".join(text))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, inline_workers):
    monkeypatch.chdir(tmp_path)
    Path("mine.dl").write_text(RULES)
    build([DIVIDES, TAKES_REST])


def lint(*arguments):
    chosen = () if "--select" in arguments else ("--select", "division,remainder")
    return warplog("lint", *arguments, "--rules", "mine.dl", *chosen)


def found(*arguments):
    return [(row["check"], row["line"]) for row in json.loads(lint(*arguments, "--format", "json").out)]


def test_a_finding_reads_as_a_compilers():
    status, out, err = lint("k.ll", "--select", "division")
    assert out.splitlines() == [
        "k.c:2:9: error: a division [division]",
        "     2 |  a = é / b;",
        "       |        ^",
        "k.c:1:11: note: the divisor",
        "     1 | int b = a + 1;",
        "       |           ^",
        "       = in f of k.ll",
    ]
    assert (status, err) == (1, "1 error, 0 warnings, 0 notes in 1 file\n")


@pytest.mark.parametrize(
    ("options", "status"),
    [("--ignore division", 0), ("--ignore division --fail-on note", 1), ("--fail-on never", 0), ("--fail-on x", 2)],
)
def test_the_exit_status_follows_the_worst_finding(options, status):
    assert lint("k.ll", *options.split()).status == status


def test_a_file_that_cannot_be_read_fails_the_gate_and_costs_only_itself():
    Path("broken.ll").write_text("define nonsense")
    status, out, err = lint(".", "--fail-on", "never")
    assert status == 1 and "a division" in out and "broken.ll:1" in err and "1 file could not be checked" in err
    warplog("analyze", ".", "--out", "../run-with-failure")
    assert lint("../run-with-failure", "--fail-on", "never").status == 1


def test_mistakes_are_named():
    assert "did you mean 'division'" in lint("k.ll", "--select", "divison").err
    assert "unknown function 'g'" in lint("k.ll", "--function", "g").err
    assert "unknown file 'x.ll'" in lint(".", "--file", "x.ll").err
    Path("mine.dl").write_text(RULES.replace('"note"', '"fatal"'))
    assert "'remainder' gives the severity 'fatal'" in lint("k.ll").err


def test_copies_of_a_place_are_one_finding():
    build([DIVIDES], copies=3, functions=("f", "g"))
    assert found("k.ll") == found("k.ll", "--function", "g") == [("division", 2)]
    shutil.copy("k.ll", "other.ll")
    out = lint(".").out
    assert out.count("error:") == 1 and "and in 1 other function and 1 other file" in out
    assert found(".") == [("division", 2)] * 2


def test_only_the_kernels_that_run_a_chosen_function_are_solved(monkeypatch):
    racy = """%id = call i32 @llvm.amdgcn.workitem.id.x()
        store i32 %id, ptr addrspace(1) %p
        ret void"""
    Path("r.ll").write_text(f"""target triple = "amdgcn-amd-amdhsa"
        define void @helper(ptr addrspace(1) %p) {{ {racy} }}
        define amdgpu_kernel void @caller(ptr addrspace(1) %p) {{ call void @helper(ptr addrspace(1) %p) ret void }}
        define amdgpu_kernel void @other(ptr addrspace(1) %p) {{ {racy} }}""")
    solved, trace_of = Path("solved"), solver.trace_of

    def recorded(code, kernel, suspects):
        solved.write_text(f"{solved.read_text()} {kernel}")
        return trace_of(code, kernel, suspects)

    monkeypatch.setattr(solver, "trace_of", recorded)
    for name, place, kernel in (("caller", "helper", "1"), ("helper", "helper", "1"), ("other", "other", "2")):
        solved.write_text("")
        out = lint("r.ll", "--select", "race", "--function", name, "--format", "json").out
        assert [row["function"] for row in json.loads(out)] == [place] and solved.read_text().split() == [kernel]


def test_without_debug_information_the_instruction_is_the_place():
    build([DIVIDES], copies=3, debug=False)
    _, out, err = lint("k.ll")
    assert out.startswith("k.ll: f, %v2.0: error: a division [division]\n       | %v2.0 = sdiv i32 %a, %b\n")
    assert out.count("error:") == 1 and "2 more like it" in out and "-gline-tables-only" in err
    assert found("k.ll") == [("division", 0)] * 3


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ([DIVIDES + " // warplog: ignore[division] b is odd", DIVIDES], [3]),
        (["  /* warplog: ignore */", DIVIDES, DIVIDES], [4]),
        ([DIVIDES + " # Warplog: ignore race, division\r"], []),
        ([DIVIDES + " // warplog: ignore[race]", DIVIDES + " // warplog: ignore race"], [2, 3]),
        ([DIVIDES + ' say("warplog: ignore");'], [2]),
    ],
)
def test_a_comment_silences_its_line(lines, left):
    build(lines)
    assert [line for _, line in found("k.ll")] == left


@pytest.mark.parametrize("debug", [True, False])
@pytest.mark.parametrize(("format", "encoding"), [("csv", "utf-8-sig"), ("json", "utf-16")])
def test_a_baseline_survives_moved_lines_and_hides_no_new_finding(format, encoding, debug, monkeypatch):
    build([DIVIDES, TAKES_REST], debug=debug)
    baseline = Path(f"known.{format}").absolute()
    baseline.write_text(lint("k.ll", "--format", format).out, encoding=encoding, newline="\r\n")
    Path("elsewhere").mkdir()
    shutil.copy("mine.dl", "elsewhere")
    monkeypatch.chdir("elsewhere")
    build(["", TAKES_REST, "", "    " + DIVIDES], debug=debug)
    status, out, err = lint("k.ll", "--baseline", baseline)
    assert (status, out) == (0, "") and "2 silenced by the baseline" in err
    build([DIVIDES, TAKES_REST, DIVIDES], debug=debug)
    assert found("k.ll", "--baseline", baseline) == [("division", 4 * debug)]
    if debug:
        build(["a = 7 / b;"])
        assert found("k.ll", "--baseline", baseline) == [("division", 2)]


@pytest.mark.parametrize("text", ["", "[1]", '{"runs": []}', "[{", "file,function\nk.ll,f\n"])
def test_what_is_no_baseline_is_refused(text):
    Path("known").write_text(text)
    status, out, err = lint("k.ll", "--baseline", "known")
    assert (status, out) == (1, "") and err.startswith("known: ")


def test_every_way_gives_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.undo()  # With real workers.
    monkeypatch.chdir(tmp_path)
    build([TAKES_REST, DIVIDES], name="second")
    rows = json.loads(lint("k.ll", "second.ll", "--format", "json").out)
    assert len(rows) == 4
    assert list(rows[0])[:8] == "file function check severity source line column message".split()
    as_text = [{name: str(cell) for name, cell in row.items()} for row in rows]
    assert list(csv.DictReader(io.StringIO(lint("k.ll", "second.ll", "--format", "csv", "-j", "2").out))) == as_text
    warplog("analyze", "k.ll", "second.ll", "--out", "run")
    assert json.loads(lint("run", "--format", "json").out) == rows
    assert api.analyze(["k.ll", "second.ll"], "mine.dl").lint("division,remainder").to_dict("records") == rows
    assert api.open("run", "mine.dl").lint(["division", "remainder"], jobs=2).to_dict("records") == rows
    run = api.analyze("k.ll", "mine.dl")
    assert {"division", "remainder"} <= set(run["finding"]["check"]) and "%b" in set(run["finding_place"]["other"])


def sarif():
    build([DIVIDES], name="a kernel")
    build([DIVIDES], name="bare", debug=False)
    Path("broken.ll").write_text("define nonsense")
    return json.loads(lint("a kernel.ll", "bare.ll", "broken.ll", "--format", "sarif").out)


def test_sarif_has_places_that_code_scanning_can_open():
    (run,) = sarif()["runs"]
    placed, bare = run["results"]
    where = {"artifactLocation": {"uri": "a%20kernel.c"}, "region": {"startLine": 2, "startColumn": 8}}
    assert placed["locations"][0]["physicalLocation"] == where and placed["level"] == "error"
    assert placed["relatedLocations"][0]["message"]["text"] == "the divisor"
    assert run["tool"]["driver"]["rules"][placed["ruleIndex"]]["id"] == "division"
    assert bare["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": "bare.ll"}}
    assert run["invocations"][0]["executionSuccessful"] is False
    build(["", DIVIDES], name="a kernel")
    (moved,) = json.loads(api.analyze("a kernel.ll", "mine.dl").sarif("division"))["runs"][0]["results"]
    assert moved["partialFingerprints"] == placed["partialFingerprints"] != bare["partialFingerprints"]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of OASIS's schema")
def test_sarif_passes_its_schema():
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema.validate(sarif(), schema, format_checker=jsonschema.FormatChecker())


def test_spills_are_found_in_ir_and_in_binaries_and_say_their_basis():
    text = explained.held_kernel(150, 1024)
    Path("s.ll").write_text(text)
    Path("t.s").write_bytes(built.assembly(text))
    for arguments, words in (("s.ll", "the compiler"), ("t.s", "the compiler"), ("s.ll --no-measure", "estimate")):
        (row,) = json.loads(lint(*arguments.split(), "--select", "spill", "--format", "json").out)
        assert (row["function"], row["severity"]) == ("k", "warning") and words in row["message"]
    Path("s.ll").write_text(explained.held_kernel(150, 256))
    assert lint("s.ll", "--select", "spill").out == ""


def test_the_summary_counts_verdicts_and_lists_the_unknown_on_request():
    body = "%i = load i32, ptr addrspace(1) %p\n%t = call i32 @llvm.amdgcn.workitem.id.x()\n%s = mul i32 %i, %t\n"
    body += "%at = getelementptr i32, ptr addrspace(3) @k_tile, i32 %s\nstore i32 %t, ptr addrspace(3) %at"
    Path("s.ll").write_text(built.module(built.kernel(live=0, shared=1024, body=body)))
    status, out, err = lint("s.ll", "--select", "race")
    assert (status, out) == (0, "") and "0 kernels proved free, 0 with a race, 1 unknown" in err
    assert "unknown: k: " not in err
    assert "unknown: k: " in lint("s.ll", "--select", "race", "--show-unknown").err


def test_a_check_that_is_left_out_compiles_nothing(monkeypatch):
    compiled = []
    monkeypatch.setattr(
        allocations, "measured_rows", lambda *_: compiled.append(1) or {n: [] for n in allocations.FACTS}
    )
    Path("s.ll").write_text(built.module(built.kernel()))
    run = api.analyze("s.ll")
    run.lint(ignore="spill")
    assert not compiled
    run.lint("spill")
    assert compiled
