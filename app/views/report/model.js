// One function, as `details.py` packs it. Line n reads at point 2n, and has its results at 2n + 1.

class Model {
  constructor(summary, details) {
    Object.assign(this, details);
    this.summary = summary;
    this.basis = this.isCompiled ? "in machine IR, before allocation" : "estimate";
    this.length = this.text.length;
    this.blockOf = new Int32Array(this.length);
    this.blocks.end = this.blocks.first.map((_, block) => this.blocks.first[block + 1] ?? this.length);
    this.blocks.first.forEach((first, block) => this.blockOf.fill(block, first, this.blocks.end[block]));

    let base = 0;
    this.values = details.values.name.map((name, index) => {
      const { type, bank, ranges, writers, readers } = details.values;
      base += details.values.base[index];
      const spans = [];
      for (let at = 0; at < ranges[index].length; at += 3) {
        const start = ranges[index][at] + 2 * base;
        spans.push({ start, stop: start + ranges[index][at + 1], registers: ranges[index][at + 2] });
      }
      const lines = (offsets) => offsets[index].map((offset) => offset + base);
      return { index, name, type: type[index], bank: BANKS[bank[index]], spans, writers: lines(writers), readers: lines(readers) };
    });

    this.highest = this.blocks.peak.reduce((a, b) => Math.max(a, b), 1);
    this.loopAt = new Map(this.loops.map((loop) => [loop.header, loop]));
    for (const block of this.order) {
      const loop = this.loopAt.get(block);
      if (loop) loop.depth = (this.loopAt.get(loop.parent)?.depth ?? 0) + 1;
    }
  }

  loopOf(block) {
    return this.loopAt.get(this.blocks.loop[block]);
  }

  sourceOf(line) {
    return this.sources[this.source?.[line]] ?? "";
  }

  quoteOf(line) {
    return this.quotes[this.source?.[line]] ?? "";
  }

  // Of a finding's place. Machine IR has other instructions, so there its source line must do.
  lineOf({ instruction, source }) {
    if (!this.isCompiled) return instruction - this.first;
    return this.sources.includes(source) ? this.source.indexOf(this.sources.indexOf(source)) : -1;
  }

  // Where the figure for `bank` is set.
  settingLine(bank) {
    if (bank !== "vector" || !this.setting) return this.peaks[bank]?.line ?? 0;
    return this.setting.loads[0] ?? this.fullest([this.setting.block]);
  }

  // The first line with the most vector registers in these blocks, or -1.
  fullest(blocks) {
    const { vector } = this.pressure;
    let best = -1;
    for (const block of blocks) {
      for (let line = this.blocks.first[block]; line < this.blocks.end[block]; line++) {
        if (best < 0 || vector[line] > vector[best]) best = line;
      }
    }
    return best;
  }

  // How near a loop's peak is to the function's, as an opacity.
  heatOf(loop) {
    return (0.04 + 0.26 * (loop.peak / this.highest) ** 2).toFixed(2);
  }

  // The source line without its folders, or else the position in the block.
  placeOf(line) {
    return this.sourceOf(line).split("/").pop() || this.positionOf(line);
  }

  positionOf(line) {
    const block = this.blockOf[line];
    return `${this.blocks.name[block]}:${line - this.blocks.first[block]}`;
  }

  // All the phis of a block share its first point.
  pointsOf(line) {
    const block = this.blockOf[line], first = this.blocks.first[block];
    return line < first + this.blocks.phis[block] ? [2 * first] : [2 * line, 2 * line + 1];
  }

  // What fills `bank` at the fuller of the line's points, widest first.
  liveAt(line, bank) {
    let fullest = { registers: -1 };
    for (const point of this.pointsOf(line)) {
      const live = [];
      for (const value of this.values) {
        const registers = value.bank === bank ? registersAt(value, point) : 0;
        if (registers) live.push({ value, registers });
      }
      const registers = live.reduce((sum, each) => sum + each.registers, 0);
      if (registers > fullest.registers) fullest = { registers, live };
    }
    fullest.live.sort((one, other) => other.registers - one.registers);
    return fullest;
  }

  isLive(value, line) {
    return this.pointsOf(line).some((point) => registersAt(value, point));
  }
}

function registersAt(value, point) {
  let registers = 0;
  for (const span of value.spans) if (span.start <= point && point < span.stop) registers += span.registers;
  return registers;
}
