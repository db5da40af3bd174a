// Pressure along the code, with the occupancy steps, the loops, and the range of the chosen value.

const PLOT = { left: 38, right: 86, top: 10, bottom: 26, loopDepths: 5 };

class Plot {
  constructor(page) {
    this.page = page;
    this.svg = byId("plot");
    this.svg.addEventListener("pointerdown", (event) => {
      this.svg.setPointerCapture(event.pointerId);
      this.pressed = this.offset(event);
    });
    this.svg.addEventListener("pointermove", (event) => this.drag(this.offset(event)));
    this.svg.addEventListener("pointerup", (event) => this.release(this.offset(event)));
    this.svg.addEventListener("dblclick", () => this.zoom(Infinity));
    const zooms = { in: () => this.zoom(0.5), out: () => this.zoom(2), all: () => this.zoom(Infinity) };
    for (const [name, action] of Object.entries(zooms)) byId(`zoom-${name}`).addEventListener("click", action);
    const step = (direction) => () => page.chooseLine(page.line + direction * Math.ceil((this.to - this.from) / 200));
    const keys = { ArrowRight: step(1), ArrowLeft: step(-1), "+": zooms.in, "=": zooms.in, "-": zooms.out, 0: zooms.all };
    this.svg.addEventListener("keydown", onKeys(keys));
    new ResizeObserver(() => this.model && this.draw()).observe(this.svg.parentElement);
  }

  open(model) {
    Object.assign(this, { model, from: 0, to: Math.max(model.length, 1) });
    byId("plot-title").textContent = `32-bit registers along the code (${model.basis})`;
    this.draw();
  }

  // Shows `factor` times as many lines, around the chosen one.
  zoom(factor) {
    const all = Math.max(this.model.length, 1), lines = Math.min(Math.max(Math.round((this.to - this.from) * factor), 4), all);
    this.from = Math.min(Math.max(this.page.line - (lines >> 1), 0), all - lines);
    this.to = this.from + lines;
    this.draw();
  }

  offset(event) {
    return event.clientX - this.svg.getBoundingClientRect().left;
  }

  x(line) {
    return PLOT.left + (this.width * (Math.min(Math.max(line, this.from), this.to) - this.from)) / (this.to - this.from);
  }

  lineAt(x) {
    const line = Math.floor(this.from + ((x - PLOT.left) / this.width) * (this.to - this.from));
    return Math.min(Math.max(line, this.from), this.to - 1);
  }

  drag(x) {
    if (this.pressed === undefined) return;
    fill(this.dragged, { x: Math.min(x, this.pressed), width: Math.abs(x - this.pressed) }, []);
  }

  release(x) {
    if (this.pressed === undefined) return;
    const [left, right] = [Math.min(x, this.pressed), Math.max(x, this.pressed)];
    this.pressed = undefined;
    this.dragged.setAttribute("width", 0);
    if (right - left > 6) {
      [this.from, this.to] = [this.lineAt(left), this.lineAt(right) + 1];
      this.draw();
    } else {
      // Where a pixel stands for many lines, the one that was drawn is the fullest.
      const vector = this.model.pressure.vector;
      let best = this.lineAt(x);
      for (let line = best; line < this.lineAt(x + 1); line++) if (vector[line] > vector[best]) best = line;
      this.page.chooseLine(best);
    }
  }

  draw() {
    const { model } = this, box = this.svg.getBoundingClientRect();
    this.width = Math.max(box.width - PLOT.left - PLOT.right, 1);
    this.floor = box.height - PLOT.bottom;
    const highest = Math.max(4, ...BANKS.map((bank) => model.pressure[bank].reduce((a, b) => Math.max(a, b), 0)));
    const stepAbove = Math.min(...model.summary.steps.map(([, limit]) => limit).filter((limit) => limit >= highest));
    const top = 1.06 * (stepAbove <= 1.7 * highest ? stepAbove : highest);
    const y = (registers) => this.floor - ((this.floor - PLOT.top) * registers) / top;
    const rule = (registers, style) =>
      shape("line", { class: style, x1: PLOT.left, x2: PLOT.left + this.width, y1: y(registers), y2: y(registers) });

    const nodes = [], tick = 2 ** Math.max(Math.ceil(Math.log2(top / 5)), 0);
    for (let registers = 0; registers <= top; registers += tick) {
      nodes.push(rule(registers, "grid"), shape("text", { x: PLOT.left - 6, y: y(registers) + 4, "text-anchor": "end" }, registers));
    }
    let labelled = -Infinity;
    for (const [waves, limit] of model.summary.steps) {
      if (limit > top || y(limit) - labelled < 11) continue;
      labelled = y(limit);
      const label = `≤${limit}: ${waves} ${model.summary.target.startsWith("nvptx") ? "warp" : "wave"}${waves > 1 ? "s" : ""}`;
      nodes.push(rule(limit, "step"), shape("text", { x: PLOT.left + this.width + 3, y: y(limit) + 4, style: "font-size:10px" }, label));
    }
    for (const bank of [...BANKS].reverse()) {
      const outline = this.outline(model.pressure[bank], y);
      if (bank === "vector") nodes.push(shape("path", { class: "area vector", d: `${outline}V${this.floor}H${PLOT.left}Z` }));
      nodes.push(shape("path", { class: `series ${bank}`, d: outline }));
    }
    this.marks = shape("g");
    this.dragged = shape("rect", { class: "drag", y: PLOT.top, height: Math.max(this.floor - PLOT.top, 0) });
    show(this.svg, [nodes, this.loopBands(), this.marks, this.dragged]);
    this.drawMarks();
  }

  // Steps, each as high as the fullest of the lines that share its pixel.
  outline(pressure, y) {
    const stride = Math.max(Math.floor((this.to - this.from) / this.width), 1);
    let path = `M${PLOT.left} ${y(pressure[this.from] ?? 0)}`;
    for (let line = this.from; line < this.to; line += stride) {
      const highest = pressure.slice(line, line + stride).reduce((a, b) => Math.max(a, b), 0);
      path += `V${y(highest).toFixed(1)}H${this.x(line + stride).toFixed(1)}`;
    }
    return path;
  }

  loopBands() {
    const { blocks } = this.model;
    const paths = new Map();
    blocks.first.forEach((first, block) => {
      const loop = this.model.loopOf(block);
      if (!loop) return;
      const band = `M${this.x(first)} ${this.floor + 6}H${this.x(blocks.end[block])}v${4 * Math.min(loop.depth, PLOT.loopDepths)}H${this.x(first)}Z`;
      paths.set(loop, (paths.get(loop) ?? "") + band);
    });
    const label = shape("text", { x: PLOT.left - 4, y: this.floor + 17, "text-anchor": "end" }, "loops");
    const bands = [...paths].map(([loop, d]) => shape("path", { class: "loop", d, "fill-opacity": 0.15 + 2 * this.model.heatOf(loop) }));
    return bands.length ? [...bands, label] : [];
  }

  mark() {
    const { line } = this.page;
    if (line < this.from || line >= this.to) this.zoom(1);
    else this.drawMarks();
  }

  drawMarks() {
    const { line, value } = this.page, nodes = [];
    for (const { start, stop } of value?.spans ?? []) {
      const left = this.x(start / 2), width = this.x(stop / 2) - left;
      if (width) nodes.push(shape("rect", { class: "span", x: left, width: Math.max(width, 1), y: this.floor + 1, height: 3 }));
    }
    if (line >= this.from && line < this.to) {
      const x = this.x(line + 0.5);
      nodes.push(shape("line", { class: "cursor", x1: x, x2: x, y1: 2, y2: this.floor }));
    }
    show(this.marks, nodes);
    show(byId("legend"), BANKS.map((bank) => element("span", { class: bank }, `━ ${bank} ${this.model.pressure[bank][line] ?? ""}`)));
  }
}
