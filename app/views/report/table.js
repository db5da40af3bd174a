// The sortable table of functions.

const SEVERITIES = ["error", "warning", "note"];
const COLUMNS = [
  { key: "name", title: "Function" },
  { key: "file", title: "File" },
  { key: "gravity", title: "Findings", isNumber: true, isOptional: true, hint: "A kernel's include those of its callees" },
  { key: "allocated", title: "Allocated vector", isNumber: true, isOptional: true },
  { key: "spilled", title: "Spilled", isNumber: true, isOptional: true, hint: "Vector registers that the compiler keeps in scratch" },
  { key: "waves", title: "Occupancy", isNumber: true, hint: "Waves per SIMD, or warps per SM" },
  { key: "limit", title: "Limited by" },
  { key: "basis", title: "By registers", hint: "Whether the occupancy rests on allocated or on estimated registers" },
  { key: "target", title: "Target" },
  { key: "build", title: "Triton build", isOptional: true },
  { key: "scratch", title: "Scratch bytes", isNumber: true, isOptional: true, hint: "For each lane: spills, private arrays and calls" },
  { key: "toNext", title: "To next step", isNumber: true, hint: "Vector registers to give up for more occupancy" },
  { key: "vector", title: "Est. vector", isNumber: true },
  { key: "scalar", title: "Est. scalar", isNumber: true },
  { key: "predicate", title: "Est. predicate", isNumber: true },
  { key: "instructions", title: "Instructions", isNumber: true },
  { key: "blocks", title: "Blocks", isNumber: true },
];
const ROWS_AT_ONCE = 200;

class FunctionTable {
  constructor(functions) {
    Object.assign(this, { functions, direction: -1, limit: ROWS_AT_ONCE, chosen: null });
    for (const each of functions) {
      each.gravity = each.severities.reduce((sum, count) => sum * 1e4 + Math.min(count, 9999)) || null;
      const words = [each.name, each.symbol, each.file, each.target, each.build, ...each.findings.map(({ check }) => check)];
      each.words = words.join("\n").toLowerCase();
    }
    const has = (key) => functions.some((each) => each[key] || each[key] === 0);
    this.columns = COLUMNS.filter((column) => !column.isOptional || has(column.key));
    const isPressing = functions.some(({ severities: [errors, warnings] }) => errors + warnings);
    this.key = isPressing ? "gravity" : has("allocated") ? "allocated" : "vector";
    const step = (sibling) => (event) => event.target.closest("tr")?.[sibling]?.querySelector("a").focus();
    const arrows = onKeys({ ArrowDown: step("nextSibling"), ArrowUp: step("previousSibling") });
    byId("functions").querySelector("tbody").addEventListener("keydown", arrows);
    const kernels = functions.filter((each) => each.kernel).length;
    byId("kernels-only").checked = kernels > 0 && functions.length - kernels > 10;
    for (const id of ["filter", "kernels-only"]) byId(id).addEventListener("input", () => this.restart());
    byId("more").addEventListener("click", () => {
      const next = this.limit;
      this.limit += 5 * ROWS_AT_ONCE;
      this.draw();
      byId("functions").querySelectorAll("a")[next].focus();
    });
    this.draw();
  }

  restart() {
    this.limit = ROWS_AT_ONCE;
    byId("functions").scrollTop = 0;
    this.draw();
  }

  sortBy(column) {
    this.direction = column.key === this.key ? -this.direction : column.isNumber ? -1 : 1;
    this.key = column.key;
    this.restart();
  }

  mark(summary) {
    const pane = byId("functions"), isNew = summary !== this.chosen;
    this.chosen = summary;
    for (const row of pane.querySelectorAll("tbody tr")) {
      const isChosen = row.classList.toggle("chosen", Number(row.dataset.index) === summary?.index);
      if (isChosen && isNew) scrollToShow(pane, row.offsetTop, row.offsetHeight);
    }
  }

  matching() {
    const words = byId("filter").value.toLowerCase().split(/\s+/);
    return this.functions.filter((each) => words.every((word) => each.words.includes(word)));
  }

  visible() {
    const { key, direction } = this, kernelsOnly = byId("kernels-only").checked;
    return this.matching()
      .filter((each) => each.kernel || !kernelsOnly)
      .sort(({ [key]: one }, { [key]: other }) => (one === null) - (other === null) || direction * ((one > other) - (one < other)));
  }

  unmatched(shown) {
    if (!byId("filter").value.trim()) return [];
    const hidden = this.matching().length - shown;
    if (!hidden) return shown ? [] : ["No function matches."];
    const reveal = () => {
      byId("kernels-only").focus();
      byId("kernels-only").click();
    };
    return [`“Kernels only” hides ${counted(hidden, "matching function")}. `, link("Show all", reveal)];
  }

  cell(each, { key, isNumber }) {
    const attributes = { "data-column": key, class: isNumber ? "number" : undefined, title: isNumber ? undefined : (each[key] ?? "") };
    if (key === "name") return element("td", attributes, element("a", { href: addressOf(each) }, each.name));
    if (key !== "gravity") return element("td", attributes, each[key]?.toLocaleString("en"));
    const count = (name, at) => (each.severities[at] ? [" ", element("span", { class: name }, counted(each.severities[at], name))] : []);
    return element("td", attributes, SEVERITIES.flatMap(count).slice(1));
  }

  draw() {
    const rows = this.visible(), table = byId("functions");
    const heading = (column) => {
      const order = column.key !== this.key ? undefined : this.direction > 0 ? "ascending" : "descending";
      const style = column.isNumber ? "number" : undefined;
      const attributes = { class: style, title: column.hint, "aria-sort": order, click: () => this.sortBy(column) };
      return element("th", attributes, element("button", { "data-key": column.key }, column.title));
    };
    const row = (each) => {
      const click = (event) => event.target.closest("a") || (location.hash = addressOf(each));
      const cells = this.columns.map((column) => this.cell(each, column));
      return element("tr", { "data-index": each.index, class: each.packed ? undefined : "bare", click }, cells);
    };
    show(table.querySelector("thead"), [element("tr", {}, this.columns.map(heading))]);
    show(table.querySelector("tbody"), rows.slice(0, this.limit).map(row));
    show(byId("unmatched"), this.unmatched(rows.length));
    byId("more").hidden = rows.length <= this.limit;
    byId("more").textContent = `Show more (${(rows.length - this.limit).toLocaleString("en")} left)`;
    this.mark(this.chosen);
  }
}
