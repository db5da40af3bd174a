// The listing, with the source text between its lines. All rows exist, so that they can be selected and searched;
// the browser lays out only the chunks in view. Figures are drawn from attributes, and so are not copied.

const CODE_ROW = 18;
const CODE_CHUNK = 200;

class Listing {
  constructor(page) {
    Object.assign(this, { page, pane: byId("code") });
    const step = (lines) => () => page.chooseLine(page.line + lines);
    const keys = { ArrowDown: step(1), ArrowUp: step(-1), PageDown: step(10), PageUp: step(-10), End: step(Infinity), Home: step(-Infinity) };
    this.pane.addEventListener("keydown", onKeys(keys));
    this.pane.addEventListener("click", (event) => {
      const row = event.target.closest("[data-line]");
      if (row && getSelection().isCollapsed) page.chooseLine(Number(row.dataset.line));
    });
    byId("search").addEventListener("input", () => this.search(0));
    byId("search").addEventListener("keydown", onKeys({ Enter: (event) => this.search(event.shiftKey ? -1 : 1) }));
    new ResizeObserver(() => page.model && this.reveal()).observe(this.pane);
  }

  open(model) {
    Object.assign(this, { model, lines: [], rowOf: [], quoted: [], chosen: null, value: null });
    const rows = [], setting = new Set(model.setting?.loads);
    model.blocks.first.forEach((first, block) => {
      rows.push(this.label(block));
      let source;
      for (let line = first; line < model.blocks.end[block]; line++) {
        if (model.quoteOf(line) && source !== model.source[line]) {
          source = model.source[line];
          this.quoted[line] = model.quoteOf(line);
          rows.push(element("div", { class: "quote", "data-line": line, "data-place": model.placeOf(line) }, this.quoted[line]));
        }
        this.rowOf[line] = rows.length;
        rows.push((this.lines[line] = this.line(line, setting.has(line))));
      }
    });
    const chunks = [];
    for (let at = 0; at < rows.length; at += CODE_CHUNK) {
      const part = rows.slice(at, at + CODE_CHUNK);
      chunks.push(element("div", { class: "chunk", style: `height:${part.length * CODE_ROW}px` }, part));
    }
    const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);
    byId("code-rows").style.width = `${26 + Math.max(longest(model.text), longest(model.quotes) + longest(model.sources))}ch`;
    show(byId("code-rows"), chunks);
    byId("search").value = byId("matches").textContent = "";
    this.pane.scrollTo(0, 0);
  }

  mark() {
    const { line, value } = this.page;
    this.chosen?.classList.remove("chosen");
    (this.chosen = this.lines[line])?.classList.add("chosen");
    if (value !== this.value) {
      this.value = value;
      const [writers, readers] = [new Set(value?.writers), new Set(value?.readers)];
      this.lines.forEach(({ classList }, at) => {
        classList.toggle("held", Boolean(value) && this.model.isLive(value, at));
        classList.toggle("writes", writers.has(at));
        classList.toggle("reads", readers.has(at));
      });
    }
    this.reveal();
  }

  reveal() {
    if (this.page.line >= 0) scrollToShow(this.pane, this.rowOf[this.page.line] * CODE_ROW, CODE_ROW);
  }

  // Goes to the match at or after the chosen line, the next one, or the one before.
  search(direction) {
    const wanted = byId("search").value.trim().toLowerCase(), { line } = this.page;
    const fits = (text, at) => (`${text}\n${this.quoted[at] ?? ""}`.toLowerCase().includes(wanted) ? [at] : []);
    const found = wanted ? this.model.text.flatMap(fits) : [];
    const next = direction < 0 ? (found.findLast((at) => at < line) ?? found.at(-1)) : (found.find((at) => at >= line + direction) ?? found[0]);
    byId("matches").textContent = !wanted ? "" : found.length ? `${found.indexOf(next) + 1} of ${found.length}` : "no match";
    if (found.length) this.page.chooseLine(next);
  }

  label(block) {
    const loop = this.model.loopOf(block), { name } = this.model.blocks;
    const remark = !loop ? "" : loop.header === block ? `  starts a loop of depth ${loop.depth}` : `  in loop ${name[loop.header]}`;
    return element("div", { class: "label" }, name[block], element("span", { class: "faint" }, remark));
  }

  line(line, isSetting) {
    const { pressure, text } = this.model, source = this.model.sourceOf(line);
    return element(
      "div",
      { class: isSetting ? "line setting" : "line", "data-line": line, "data-vector": pressure.vector[line] },
      element("span", { class: "counts", "data-scalar": pressure.scalar[line], "data-predicate": pressure.predicate[line] }),
      element("span", { class: "source", title: source, "data-number": source && `:${source.split(/[: ]/).pop()}` }),
      text[line],
    );
  }
}
