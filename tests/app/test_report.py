"""The page, driven in headless Chromium, and the views for notebooks."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

import warplog as api
from tests.support import explained
from tests.support.cli import warplog
from warplog import ir
from warplog.corpus.measuring import compiled
from warplog.results.file_view import file_view
from warplog.run import analysis_of
from warplog.views.explain.code import Listing
from warplog.views.report import page as page_builder
from warplog.views.report.layout import drawing_order

DATASETS = Path(__file__).parents[2] / "datasets"
QUICK = ("--no-measure", "--select", "spill")
LOADS = "".join(
    f"%a{n} = getelementptr <4 x i32>, ptr addrspace(1) %at, i32 {64 * n}\n"
    f"%v{n} = load <4 x i32>, ptr addrspace(1) %a{n}\n%s{n + 1} = xor <4 x i32> %s{n}, %v{n}\n"
    for n in range(8)
)
CAUSES = f"""{explained.wide_kernel(40).replace("amdgpu_kernel void @wide", "void @callee")}
define amdgpu_kernel void @caller() "target-cpu"="gfx90a" {{
  call void @callee()
  ret void
}}
define amdgpu_kernel void @loader(ptr addrspace(1) %p, <4 x i32> %s0) "target-cpu"="gfx90a" {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %id
  {LOADS}
  store <4 x i32> %s8, ptr addrspace(1) %at
  ret void
}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = explained.write_all(tmp_path_factory.mktemp("reported"))
    (folder / "wide.ll").write_text(explained.wide_kernel(168))
    (folder / "markup.ll").write_text(explained.WITH_MARKUP)
    for name in ("search.ll", "irreducible.ll", "nbody.ll"):
        shutil.copy(DATASETS / name, folder)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return api.analyze(folder)


@pytest.fixture(scope="module")
def report(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    assert warplog("report", folder, "-o", path, *QUICK).status == 0
    return path


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_api.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page with no network. Any error, dialog or further request fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1500, "height": 900})
    page, faults = context.new_page(), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, faults.append)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def open_page(path):
        page.goto(path.as_uri())
        page.wait_for_selector("#functions tr.chosen")
        return page

    yield open_page
    context.close()
    assert not faults


def choose(page, file, function):
    row = page.locator("#functions tbody tr", has_text=file).filter(has=page.get_by_text(function, exact=True))
    row.click()
    page.wait_for_selector(f"#functions tr.chosen[data-index='{row.get_attribute('data-index')}']")


def column(page, key):
    return page.locator(f"#functions td[data-column={key}]").all_text_contents()


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    raise AssertionError(f"Tab never reaches {selector}")


def is_inside(page, inner, outer):
    part, whole = (page.locator(each).bounding_box() for each in (inner, outer))
    return whole["y"] <= part["y"] and part["y"] + part["height"] <= whole["y"] + whole["height"] + 1


def chosen_line(page):
    """Code out of view is not laid out, and has no text until a frame after it is scrolled to."""
    return page.wait_for_function("() => document.querySelector('.line.chosen').innerText").json_value()


def live(page, bank="vector"):
    rows = page.locator(f"#live [data-bank={bank}] tr.value").all_inner_texts()
    return {row.split()[0]: int(row.split()[1]) for row in rows}


def test_the_table_sorts_and_filters(visit, report):
    page = visit(report)
    vector = list(map(int, column(page, "vector")))
    assert vector == sorted(vector, reverse=True)
    assert page.inner_text("#name") == "wide"
    assert "wide.ll · amdgcn gfx90a" in page.inner_text("#origin")
    assert "40 fewer vector registers, by the estimate" in page.inner_text("#figures")
    page.click("th:has-text('Est. vector')")
    assert list(map(int, column(page, "vector"))) == sorted(vector)
    page.click("th:has-text('Function')")
    assert column(page, "name") == sorted(column(page, "name"))
    page.fill("#filter", "nbody")
    assert column(page, "name") == ["nbody", "pull"]
    page.check("#kernels-only")
    assert column(page, "name") == ["nbody"]
    page.fill("#filter", " NBODY.ll  pull ")
    assert column(page, "name") == [] and "hides 1 matching function" in page.inner_text("#unmatched")
    page.click("#unmatched button")
    assert column(page, "name") == ["pull"] and not page.is_visible("#unmatched")
    page.fill("#filter", "pull search")
    assert page.inner_text("#unmatched") == "No function matches."


def test_the_keyboard_does_all_that_the_mouse_does(visit, report):
    page = visit(report)
    tab_to(page, "th [data-key=name]")
    page.keyboard.press("Enter")
    assert focused(page) == "Function"
    tab_to(page, "a[href*='%2Fk.ll']")
    page.keyboard.press("Enter")
    page.wait_for_selector("#origin:has-text('/k.ll')")
    tab_to(page, "#plot")
    whole = page.get_attribute(".series.vector", "d")
    page.keyboard.press("+")
    assert page.get_attribute(".series.vector", "d") != whole
    for _ in range(8):
        page.keyboard.press("ArrowLeft")
        assert page.locator("#plot .cursor").count() == 1
    page.keyboard.press("0")
    assert page.get_attribute(".series.vector", "d") == whole and "%id = call" in chosen_line(page)
    tab_to(page, "#graph .loop")
    page.keyboard.press("Enter")
    assert "%t = xor" in chosen_line(page) and focused(page).startswith("Loop %loop")
    page.keyboard.press("ArrowUp")
    assert focused(page).startswith("%before")
    tab_to(page, "tr.value:has-text('%keep') td:first-child button")
    page.keyboard.press("Enter")
    assert focused(page) == "%keep" and page.locator(".block.held").count() == 5


def test_an_address_opens_its_function_or_says_that_it_is_gone(visit, report, folder, tmp_path):
    page = visit(report)
    choose(page, "nbody.ll", "pull")
    address, smaller = page.url.partition("#")[2], tmp_path / "smaller.html"
    assert warplog("report", folder / "nbody.ll", "-o", smaller, "--function", "nbody", *QUICK).status == 0
    page.goto(f"{smaller.as_uri()}#{address}")
    page.wait_for_selector("#name:text-is('pull')")
    for gone, words in ((address.replace("nbody.ll", "x.ll"), "no function pull in"), ("1", "names no file")):
        page.goto(f"{smaller.as_uri()}#{gone}")
        page.wait_for_selector(f"#absent:has-text('{words}')")
        assert not page.is_visible("#summary") and not page.is_visible("#plot")


def test_a_figure_leads_to_what_sets_it(visit, tmp_path):
    (tmp_path / "causes.ll").write_text(CAUSES)
    chosen = ("--function", "caller", "--function", "loader")
    assert warplog("report", tmp_path, "-o", tmp_path / "r.html", *chosen, *QUICK).status == 0
    page = visit(tmp_path / "r.html")
    choose(page, "causes.ll", "caller")
    page.click("#figures button.vector")
    page.wait_for_selector("#name:text-is('callee')")
    assert "40 vector registers (estimate): the peak" in page.inner_text("#live")
    choose(page, "causes.ll", "loader")
    figure = page.inner_text("#figures button.vector")
    page.click(".line >> nth=0")
    page.click("#figures button.vector")
    assert "= load" in chosen_line(page) and page.locator(".line.setting").count() == 8
    assert f"{figure} registers (estimate). The scheduler may start the 8 marked" in page.inner_text("#pinned")


@pytest.fixture(scope="module")
def sourced(tmp_path_factory):
    """A kernel with its source, under a long name, and a check that fires in it."""
    folder, name = tmp_path_factory.mktemp("sourced"), "kernels/attention/flash_attention_forward_kernel.cl"
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text("".join(f"step_{line}(secret < 1);\n" for line in range(1, 7)))
    (folder / "k.ll").write_text(explained.LLVM.replace("k.cl", name))
    (folder / "mine.dl").write_text('finding(i, "mine", "error", "a product") :- opcode(i, "mul").')
    options = ("--rules", folder / "mine.dl", "--select", "mine", "--no-measure")
    assert "holds 5 lines of 1 source file" in warplog("report", folder, "-o", folder / "r.html", *options).err
    assert warplog("report", folder, "-o", folder / "bare.html", "--no-source", *options).status == 0
    return folder


def test_a_page_leads_with_findings_and_shows_the_source(visit, sourced):
    page = visit(sourced / "r.html")
    assert column(page, "gravity") == ["1 error"] and "holds 5 lines" in page.inner_text("#source-notice")
    assert "a product [mine]\nstep_3(secret < 1);" in page.inner_text("#findings")
    page.click("#findings button")
    assert "%scale = mul" in chosen_line(page) and "step_3" in page.inner_text("#pinned")
    page.fill("#search", "STEP_6")
    assert "store" in chosen_line(page) and page.inner_text("#matches") == "1 of 1"
    page.click(".line:has-text('%more = ')", click_count=3)
    assert page.evaluate("getSelection().toString()").strip() == "%more = icmp ult i32 %next, %n"
    page = visit(sourced / "bare.html")
    assert "secret" not in page.text_content("body") and page.inner_text("#source-notice") == ""


@pytest.mark.parametrize("width", [960, 1280, 1400])
def test_no_place_or_legend_is_cut_off(visit, sourced, width):
    page = visit(sourced / "r.html")
    page.set_viewport_size({"width": width, "height": 800})
    cut = page.evaluate("""() => [...document.querySelectorAll("h3 *, #live .link, #live td:last-child")]
        .filter((node) => {
            const [box, pane] = [node, node.closest(".pane")].map((each) => each.getBoundingClientRect());
            return box.right > pane.right || (node.clientWidth && node.scrollWidth > node.clientWidth);
        }).map((node) => node.textContent)""")
    assert cut == [] and page.evaluate("document.documentElement.scrollWidth") == width


def test_what_is_chosen_stays_in_view(visit, tmp_path):
    (tmp_path / "k.ll").write_text(explained.held_kernel(300, 256))
    assert warplog("report", tmp_path, "-o", tmp_path / "r.html", *QUICK).status == 0
    page = visit(tmp_path / "r.html")
    page.click("tr.value:has-text('%v250') td >> nth=0")
    page.click("#zoom-in", click_count=4)
    page.click("#pinned .link:text-is('k.cl:6')")
    assert "%v250" in chosen_line(page) and page.locator("#plot .cursor").count() == 1
    page.click("#pinned .link:text-is('k.cl:2')")
    assert is_inside(page, "tr.value.chosen", "#live") and is_inside(page, ".line.chosen", "#code")
    page.press("#code", "End")
    assert "%v250 is not live here" in page.inner_text("#pinned")
    assert page.evaluate("window.find('%v7 = load')")


def test_clicking_through_a_kernel(visit, report):
    page = visit(report)
    choose(page, "/k.ll", "k")
    assert "%t = xor" in chosen_line(page)
    assert live(page) == {"%keep": 4, "%scale": 1, "%sum": 1, "%t": 1}
    assert page.locator("#plot .series").count() == 3

    page.click("tr.value:has-text('%keep') td >> nth=0")
    held = [text.split(":")[0] for text in page.locator(".block.held title").all_text_contents()]
    assert held == ["%entry", "%before", "%loop", "%after", "%done"]
    page.click("tr.value:has-text('%keep') button:has-text('k.cl:6')")
    assert "store <4 x i32> %keep" in chosen_line(page)
    assert live(page) == {"%keep": 4}

    page.click(".line:has-text('%at = ')")
    assert live(page) == {"%at": 2, "%id": 1}
    page.keyboard.press("ArrowDown")
    assert live(page) == {"%keep": 4, "%id": 1}
    page.click("#plot", position={"x": 40, "y": 60})
    assert "%id = call" in chosen_line(page)

    assert page.locator(".block.divergent").count() == page.locator("#graph .loop").count() == 1
    page.click(".block.divergent")
    assert "%t = xor" in chosen_line(page)
    page.locator("#graph .region").last.dispatch_event("click")
    assert page.inner_text("#place").startswith("Region from %loop to %after")


@pytest.mark.parametrize(("file", "function"), [("k.mir", "k"), ("k.spvasm", "k"), ("nbody.ll", "nbody")])
def test_the_live_values_of_every_line_add_up_to_its_pressure(visit, report, run, file, function):
    page = visit(report)
    choose(page, file, function)
    pressure = run.filter(file=file, function=function)["instruction_pressure"]
    shown = page.evaluate("""() => Array.from(document.querySelectorAll(".line"), (_, line) => {
        document.querySelector(`.line[data-line="${line}"]`).click();
        const cells = (bank) => [...document.querySelectorAll(`[data-bank=${bank}] tr.value .number`)];
        return ["predicate", "scalar", "vector"].map((bank) => cells(bank).reduce((n, td) => n + +td.textContent, 0));
    }).flat()""")
    assert shown == pressure["registers"].tolist()


def test_a_page_shows_what_was_allocated_and_spilled(visit, tmp_path):
    (tmp_path / "k.ll").write_text(explained.held_kernel(160, 1024))
    (tmp_path / "built.s").write_bytes(compiled(ir.read(tmp_path / "k.ll")))
    assert warplog("report", tmp_path, "-o", tmp_path / "r.html", "--select", "spill").status == 0
    page = visit(tmp_path / "r.html")
    assert column(page, "allocated") == ["128", "128"] and column(page, "limit") == ["registers"] * 2
    assert all(int(each) > 30 for each in column(page, "spilled")) and "[spill]" in page.inner_text("#findings")
    choose(page, "k.ll", "k")
    assert re.search(r"Allocated\s+128 vector.*k.cl:2: \d+ stored", page.inner_text("#figures"), re.DOTALL)
    assert "machine IR" in page.inner_text("#plot-title")
    assert 160 <= sum(live(page).values()) <= 162
    assert all(name.startswith("mir:") for name in live(page))
    choose(page, "built.s", "k")
    assert "no instructions" in page.inner_text("#notes")
    assert not page.is_visible("#plot")
    with pytest.raises(api.RunError, match="no instructions"):
        api.analyze(tmp_path / "built.s").pressure_plot("k")


def test_names_stay_text_on_the_page(visit, report):
    page = visit(report)
    page.click("#functions tr:has-text('markup.ll')")
    page.wait_for_selector("#name:has-text('onerror')")
    assert page.text_content("#name") == explained.MARKUP
    for part in ("#code", "#graph", "#live"):
        assert "</script><img" in page.text_content(part)
    assert page.locator("img").count() == 0


def test_a_page_that_would_be_too_large_says_what_it_left_out(visit, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(page_builder, "MAX_BYTES", 5000)
    result = warplog("report", folder, "-o", tmp_path / "small.html", *QUICK)
    left_out = int(re.search(r"the code of (\d+) functions", result.err)[1])
    page = visit(tmp_path / "small.html")
    assert page.locator("tr.bare").count() == left_out < len(column(page, "name"))
    assert f"the code of {left_out} functions" in page.inner_text("#omissions")
    assert page.is_visible("#plot")
    page.locator("tr.bare").first.click()
    page.wait_for_selector("#notes:has-text('left out')")
    assert not page.is_visible("#plot")


def test_a_stored_run_gives_the_same_page(folder, report, tmp_path):
    def data(path):
        return re.search(r'type="application/json">(.*?)</script>', path.read_text())[1]

    assert warplog("analyze", folder, "--out", tmp_path / "run").status == 0
    assert warplog("report", tmp_path / "run", "-o", tmp_path / "stored.html", *QUICK).status == 0
    assert data(tmp_path / "stored.html") == data(report)


def test_a_run_of_the_first_release_gives_a_page(visit, tmp_path):
    shutil.copytree(Path(__file__).parent / "old_runs/3547a92/run", tmp_path / "run")
    assert warplog("report", tmp_path / "run", "-o", tmp_path / "r.html", "--no-measure").status == 0
    assert visit(tmp_path / "r.html").is_visible("#plot")


def test_a_failed_file_is_named_and_an_input_is_never_replaced(visit, tmp_path):
    (tmp_path / "k.mir").write_text(explained.MIR)
    (tmp_path / "broken.mir").write_text("not machine IR")
    assert warplog("report", tmp_path, "-o", tmp_path / "r.html").status == 1
    page = visit(tmp_path / "r.html")
    page.click("summary:has-text('1 file gave no results')")
    assert "broken.mir:1: not machine IR" in page.inner_text("#omissions")
    assert warplog("report", tmp_path / "k.mir", "-o", tmp_path / "k.mir").status == 2
    assert (tmp_path / "k.mir").read_text() == explained.MIR


@pytest.mark.parametrize("name", ["search", "irreducible"])
def test_blocks_are_drawn_in_order_with_each_loop_in_one_piece(run, name):
    code = Listing(file_view(analysis_of(run), f"{name}.ll")).find(name)
    order, position = drawing_order(code), code.pairs("block_order")
    assert sorted(order) == list(code.extents)
    assert all(order.index(a) < order.index(b) for a, b in code.rows("succ") if position[a] < position[b])
    for (header,) in code.rows("loop"):
        rows = sorted(order.index(block) for each, block in code.rows("loop_contains") if each == header)
        assert rows == list(range(order.index(header), order.index(header) + len(rows)))


def test_a_notebook_shows_a_summary_and_a_plot(run):
    summary = run._repr_html_()
    assert re.search(r"<td>wide</td><td>[^<]*wide.ll</td><td>168</td>", summary)
    assert "estimated" in summary
    assert "<img" not in summary
    assert "&lt;img" in summary
    drawing = ElementTree.fromstring(run.pressure_plot(explained.MARKUP)._repr_svg_())
    assert "vector: peak 7" in "".join(drawing.itertext())
    assert {each.get("class") for each in drawing} >= {"vector", "scalar", "predicate"}
    with pytest.raises(api.RunError, match="3 files fit"):
        run.pressure_plot("k")


def test_graphs_come_back_as_networkx(run):
    graph = run.control_flow_graph("k", file="k.mir")
    assert isinstance(graph, nx.DiGraph)
    assert list(graph.edges(data="back_edge")) == [
        ("bb.0", "bb.1", False),
        ("bb.1", "bb.1", True),
        ("bb.1", "bb.2", False),
    ]
    assert graph.nodes["bb.1"].items() >= {"vector": 7, "loop": "bb.1", "divergent_branch": True}.items()
    calls = run.call_graph("nbody.ll")
    assert list(calls.edges) == [("nbody", "pull")]
    assert dict(calls.nodes(data="kernel")) == {"nbody": True, "pull": False}
