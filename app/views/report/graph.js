// The control-flow graph, one block to a row, so that it stays readable at any size. Edges that skip ahead run down
// the left and edges back run up the right; loops are boxes around their blocks, and regions are brackets.

const GRAPH = { row: 30, box: 18, channel: 6, channels: 10, indent: 5, depths: 6, bracket: 5, character: 6.7, tabStops: 40 };

// Gives each span of rows the innermost free channel, short spans first. Spans with one `key` may share a channel.
function assignChannels(spans) {
  const taken = Array.from({ length: GRAPH.channels }, () => []);
  let used = 0;
  for (const span of [...spans].sort((one, other) => one.last - one.first - (other.last - other.first))) {
    const isFree = (rows) => {
      for (let row = span.first; row < span.last; row++) if ((rows[row] ?? span.key) !== span.key) return false;
      return true;
    };
    span.channel = (taken.findIndex(isFree) + GRAPH.channels) % GRAPH.channels;
    for (let row = span.first; row < span.last; row++) taken[span.channel][row] = span.key;
    used = Math.max(used, span.channel + 1);
  }
  return used;
}

class Graph {
  constructor(page) {
    Object.assign(this, { page, svg: byId("graph"), pane: byId("graph-scroll") });
    this.pane.addEventListener("scroll", () => this.draw());
    this.pane.addEventListener("keydown", onKeys({ ArrowDown: () => this.step(1), ArrowUp: () => this.step(-1) }));
    new ResizeObserver(() => page.model && this.mark()).observe(this.pane);
  }

  open(model) {
    const rowOf = [];
    model.order.forEach((block, row) => (rowOf[block] = row));
    const edges = model.blocks.successors.flatMap((targets, from) =>
      targets.map((to) => {
        const [first, last] = [Math.min(rowOf[from], rowOf[to]), Math.max(rowOf[from], rowOf[to])];
        const kind = rowOf[to] === rowOf[from] + 1 ? "next" : rowOf[to] > rowOf[from] ? "ahead" : "back";
        // The cases of a switch leave along one line, and the edges into one block arrive along one.
        return { from, to, first, last, kind, key: targets.length > 2 ? -1 - from : to };
      }),
    );
    const [ahead, back] = ["ahead", "back"].map((kind) => assignChannels(edges.filter((edge) => edge.kind === kind)));

    const loops = new Map(model.loops.map((loop) => [loop, { first: rowOf[loop.header], last: rowOf[loop.header] }]));
    for (const block of [...model.order].reverse()) {
      const loop = model.loopOf(block), own = loops.get(loop), outer = loops.get(model.loopAt.get(loop?.parent));
      if (own) own.last = Math.max(own.last, rowOf[block]);
      if (outer) outer.last = Math.max(outer.last, own.last);
    }
    const regions = model.regions.map((region) => ({
      region,
      first: rowOf[region.entry],
      last: region.blocks.reduce((last, block) => Math.max(last, rowOf[block]), rowOf[region.entry]),
      height: 0,
    }));
    for (const { region, last, height } of [...regions].reverse()) {
      const parent = regions[region.parent];
      if (parent) Object.assign(parent, { last: Math.max(parent.last, last), height: Math.max(parent.height, height + 1) });
    }
    const deepest = (items, depth) => Math.min(items.reduce((most, each) => Math.max(most, depth(each)), 0), GRAPH.depths);
    const brackets = deepest(regions, (each) => each.height + 1), depth = deepest(model.loops, (loop) => loop.depth);
    Object.assign(this, { model, rowOf, edges, ahead, back, loops, regions, brackets, depth });
    this.svg.setAttribute("height", model.order.length * GRAPH.row + 12);
    this.pane.scrollTop = 0;
    byId("place").textContent = "";
  }

  top(row) {
    return row * GRAPH.row + 12;
  }

  // To the next block that has a line.
  step(direction) {
    const { order, blockOf } = this.model;
    for (let row = this.rowOf[blockOf[this.page.line]] + direction; order[row] !== undefined; row += direction) {
      if (!this.choose([order[row]], "")) continue;
      this.svg.querySelector(".block.chosen").focus({ preventScroll: true });
      return;
    }
  }

  choose(blocks, words) {
    const line = this.model.fullest(blocks);
    byId("place").textContent = words;
    if (line >= 0) this.page.chooseLine(line);
    return line >= 0;
  }

  // The attributes of a shape that leads to the peak of its `blocks()`. In a large graph, Tab stops only near the choice.
  leading(key, block, blocks, words) {
    const click = () => this.choose(blocks(), words);
    const isStop = this.model.order.length <= GRAPH.tabStops || block === this.model.blockOf[this.page.line] || key[0] === "l";
    return { "data-key": key, role: "button", tabindex: isStop ? 0 : -1, click, keydown: onKeys({ Enter: click, " ": click }) };
  }

  mark() {
    const block = this.model.blockOf[this.page.line];
    if (block !== undefined) scrollToShow(this.pane, this.top(this.rowOf[block]), GRAPH.row);
    this.draw();
  }

  // Only what is in view is drawn.
  draw() {
    const { model, pane } = this, width = pane.clientWidth, margin = GRAPH.indent * this.depth + 4;
    this.left = 8 + GRAPH.channel * this.ahead + margin;
    this.right = Math.max(width - 10 - GRAPH.bracket * this.brackets - GRAPH.channel * this.back - margin, this.left + 70);
    const first = Math.max(Math.floor(pane.scrollTop / GRAPH.row) - 20, 0), last = first + pane.clientHeight / GRAPH.row + 40;
    const inView = (span) => span.first <= last && span.last >= first;
    this.svg.setAttribute("width", width);
    show(this.svg, [
      [...this.loops].filter(([, span]) => inView(span)).map(([loop, span]) => this.loop(loop, span)),
      this.regions.filter(inView).map((each) => this.region(each, margin)),
      this.edges.filter(inView).map((edge) => this.edge(edge, margin)),
      model.order.slice(first, last).map((block) => this.block(block)),
    ]);
  }

  loop(loop, { first, last }) {
    const reach = GRAPH.indent * (this.depth + 1 - Math.min(loop.depth, GRAPH.depths)), pad = loop.depth > 1 ? 3 : 5;
    const place = loop.source ? ` at ${loop.source}` : "";
    const words = `Loop ${this.model.blocks.name[loop.header]}${place}, depth ${loop.depth}: ${counted(loop.peak, "vector register")} (${this.model.basis})`;
    const box = {
      class: "loop", rx: 6, x: this.left - reach, width: this.right - this.left + 2 * reach,
      y: this.top(first) - pad, height: (last - first) * GRAPH.row + GRAPH.box + 2 * pad, "fill-opacity": this.model.heatOf(loop),
    };
    const blocks = () => this.model.order.slice(first, last + 1);
    return shape("rect", { ...box, ...this.leading(`l${loop.header}`, loop.header, blocks, words) }, shape("title", {}, words));
  }

  region({ region, first, last, height }, margin) {
    const { name } = this.model.blocks;
    const x = this.right + margin + GRAPH.channel * this.back + 3 + GRAPH.bracket * Math.min(height, GRAPH.depths - 1);
    const liveOut = region.liveOut.join(", ") + (region.moreLiveOut ? ` and ${region.moreLiveOut} more` : "");
    const words =
      `Region from ${name[region.entry]} to ${name[region.exit]}: ${counted(region.peak, "vector register")} (${this.model.basis}). ` +
      `Live out: ${liveOut || "nothing"}`;
    const blocks = () => {
      const inside = new Set([region]), { regions } = this.model;
      for (const each of regions) if (inside.has(regions[each.parent])) inside.add(each);
      return [...inside].flatMap((each) => each.blocks);
    };
    const bracket = { class: "region", d: `M${x} ${this.top(first)}h4V${this.top(last) + GRAPH.box}h-4` };
    const leading = this.leading(`r${region.entry}-${region.exit}`, region.entry, blocks, words);
    return shape("path", { ...bracket, ...leading }, shape("title", {}, words));
  }

  edge({ from, to, kind, channel }, margin) {
    const [start, end] = [this.top(this.rowOf[from]), this.top(this.rowOf[to])];
    const out = margin + GRAPH.channel * channel;
    const d = {
      next: `M${this.left + 26} ${start + GRAPH.box}V${end}m-3 -5l3 5l3 -5`,
      ahead: `M${this.left} ${start + 13}h${-out - 4}V${end + 5}H${this.left}m-5 -3l5 3l-5 3`,
      back: `M${this.right} ${start + 13}h${out + 4}V${end + 5}H${this.right}m5 -3l-5 3l5 3`,
    }[kind];
    const isChosen = [from, to].includes(this.model.blockOf[this.page.line]);
    return shape("path", { class: `edge${this.model.blocks.divergent[from] ? " divergent" : ""}${isChosen ? " chosen" : ""}`, d });
  }

  block(block) {
    const { blocks, blockOf } = this.model, { line, value } = this.page;
    const name = blocks.name[block], first = blocks.first[block], end = blocks.end[block];
    const x = this.left, y = this.top(this.rowOf[block]), width = this.right - this.left;
    const room = Math.floor((width - 48) / GRAPH.character);
    const style = [
      "block",
      blocks.divergent[block] && "divergent",
      blockOf[line] === block && "chosen",
      value?.spans.some((span) => span.start < 2 * end && span.stop > 2 * first) && "held",
    ];
    const words = `${name}: ${counted(blocks.peak[block], "vector register")} (${this.model.basis})`;
    return shape(
      "g",
      { class: style.filter(Boolean).join(" "), ...this.leading(`b${block}`, block, () => [block], "") },
      shape("title", {}, blocks.divergent[block] ? `${words}; ends in a divergent branch` : words),
      shape("rect", { class: "box", x, y, width, height: GRAPH.box, rx: 3 }),
      shape("rect", { class: "heat", x, y, width: (width * blocks.peak[block]) / this.model.highest, height: GRAPH.box, rx: 3 }),
      shape("text", { class: "mark", x: x + 4, y: y + 13 }, blocks.divergent[block] ? "◆" : ""),
      shape("text", { x: x + 15, y: y + 13 }, name.length > room ? `${name.slice(0, Math.max(room - 1, 1))}…` : name),
      shape("text", { x: this.right - 4, y: y + 13, "text-anchor": "end" }, blocks.peak[block]),
    );
  }
}
